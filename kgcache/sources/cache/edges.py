"""A source's cached edges: the files imported, and the answers of its live service."""

import time
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import msgspec
import sqlite_utils
from msgspec import Struct

from kgcache.caching import cached_property
from kgcache.sources.cache.edge_files import Imports, Row, batches
from kgcache.store.database import Database


class Edge(NamedTuple):
    relation: str
    target: str
    weight: float
    origin: str


class Answers(Struct, frozen=True):
    """How much one live service has answered, and when."""

    origin: str
    subjects: int
    edges: int
    oldest: str
    newest: str


def _create(db: sqlite_utils.Database) -> None:
    # An answer with no edges is a row too: "no parents" is worth remembering.
    db.execute("CREATE TABLE answers (subject TEXT PRIMARY KEY, edges TEXT, origin TEXT, date TEXT)")
    db.execute("CREATE TABLE outages (origin TEXT PRIMARY KEY, since REAL)")


class EdgeCache:
    """The imports of one source, and a database of what its live service has answered."""

    def __init__(self, home: Path, source: str) -> None:
        self.source = source
        self.imports = Imports(home, source)
        self._live_path = self.imports.folder / "live.db"

    @cached_property
    def _live(self) -> Database:
        return Database(self._live_path, [_create])

    def edges(self, subjects: Collection[str]) -> dict[str, list[Edge]]:
        """The `distinct` edges of each subject that was imported or asked about."""
        found = defaultdict(list, imported_edges(self.imports, subjects))
        for marks, batch in batches(subjects):
            query = f"SELECT subject, edges, origin, date FROM answers WHERE subject IN ({marks})"
            for subject, edges, origin, date in self._live.rows(query, *batch):
                answer = msgspec.json.decode(edges, type=list[tuple[str, str, float]])
                found[subject] += [Edge(*edge, f"{self.source}: {origin} on {date[:10]}") for edge in answer]
        return {subject: distinct(edges) for subject, edges in found.items()}

    def remember(self, subjects: Sequence[str], rows: Sequence[Row], origin: str) -> None:
        """Store a complete answer about `subjects`, in place of any earlier one."""
        edges: Mapping[str, list[object]] = {subject: [] for subject in subjects}
        for subject, *edge in dict.fromkeys(rows):
            edges[subject].append(edge)
        date = datetime.now(UTC).isoformat(timespec="microseconds")
        with self._live.write() as db:
            db.conn.executemany(
                "REPLACE INTO answers VALUES (?, ?, ?, ?)",
                [(subject, msgspec.json.encode(edges[subject]).decode(), origin, date) for subject in edges],
            )
            db.execute("DELETE FROM outages WHERE origin = ?", [origin])

    def answered_before(self, date: datetime) -> list[str]:
        """The subjects whose answers are older than `date`, oldest first."""
        query = "SELECT subject FROM answers WHERE date < ? ORDER BY date, subject"
        return [subject for (subject,) in self._live.rows(query, date.isoformat(timespec="microseconds"))]

    def answers(self) -> list[Answers]:
        if not self._live_path.exists():  # opening it would create it, and listing must leave no trace
            return []
        query = """
            SELECT origin, count(*), sum(json_array_length(edges)), min(date), max(date)
            FROM answers GROUP BY origin ORDER BY origin
        """
        return [Answers(*row) for row in self._live.rows(query)]

    def forget(self, origin: str) -> None:
        """Drop the answers of one live service."""
        with self._live.write() as db:
            db.execute("DELETE FROM answers WHERE origin = ?", [origin])

    def note_outage(self, origin: str) -> None:
        with self._live.write() as db:
            db.execute("REPLACE INTO outages VALUES (?, ?)", [origin, time.time()])

    def was_down(self, origin: str, within: float) -> bool:
        """Whether the service failed in the last `within` seconds, and has not answered since."""
        query = "SELECT 1 FROM outages WHERE origin = ? AND since > ?"
        return bool(self._live.rows(query, origin, time.time() - within))


def imported_edges(imports: Imports, subjects: Collection[str]) -> dict[str, list[Edge]]:
    """The `distinct` edges of each subject that was imported."""
    found = defaultdict(list)
    for file, (subject, relation, target, weight) in imports.rows(subjects):
        found[subject].append(Edge(relation, target, weight, f"{imports.folder.name}: {file}"))
    return {subject: distinct(edges) for subject, edges in found.items()}


def distinct(edges: list[Edge]) -> list[Edge]:
    """The edges, heaviest first. An edge that several origins give counts once, at its greatest weight."""
    heaviest: dict[tuple[str, str], Edge] = {}
    for edge in sorted(edges, key=lambda edge: (-edge.weight, edge)):
        heaviest.setdefault((edge.relation, edge.target), edge)
    return list(heaviest.values())

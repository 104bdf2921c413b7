"""Imported edges: one SQLite file for each file imported, named by that file's checksum.

Each is written under a temporary name, renamed when whole, and never changed again. So an import
needs no journal, holds no lock that a build wants, and leaves no trace if it is cut short.
"""

import os
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct

from kgcache.errors import StoreError
from kgcache.progress import Progress
from kgcache.store import inventory

Row = tuple[str, str, str, float]
"""Subject, relation, target and weight."""

EDITION = 3
"""It rises when a reader keeps more of a file, which makes it worth importing the file again."""

_VERSION = 1
_BATCH = 500  # well below SQLite's limit on parameters


class Import(Struct, frozen=True):
    """The description of one imported file."""

    name: str
    sha256: str
    date: str
    edges: int
    skipped: int
    """The number of valid rows that say nothing about classes, or are in another language."""
    invalid: int
    faults: tuple[str, ...]
    """What is wrong with the first few invalid lines, or which cycles were cut."""
    edition: int = 1
    """The `EDITION` of the readers that made it."""

    @property
    def id(self) -> str:
        return self.sha256[:12]


Stage = Callable[[Iterable[Row], Callable[[int], Import]], Import]
"""Writes a file's rows under a temporary name. Its second argument describes the file, given their number."""


def batches(subjects: Collection[str]) -> Iterator[tuple[str, list[str]]]:
    """Slices of `subjects`, each with its SQL placeholders."""
    listed = list(subjects)
    for start in range(0, len(listed), _BATCH):
        batch = listed[start : start + _BATCH]
        yield ",".join("?" * len(batch)), batch


class Imports:
    """The imported files of one source."""

    def __init__(self, home: Path, source: str) -> None:
        self.folder = home / "sources" / source

    def describe(self) -> list[Import]:
        """Every import, the oldest first."""
        found = [about for about, _ in self._read("SELECT 1", [])]
        return sorted(found, key=lambda about: (about.date, about.name))

    def ids(self) -> list[str]:
        """The ids are read from the files' names, so that even a damaged import can be removed."""
        return sorted(path.stem for path in self.folder.glob("*.edges"))

    def remove(self, id: str) -> None:
        with self._writing():
            inventory.remove(self._path(id))

    def rows(self, subjects: Collection[str]) -> Iterator[tuple[str, Row]]:
        """The rows about `subjects`, each with the name of the file that it came from."""
        for marks, batch in batches(subjects):
            for about, rows in self._read(f"SELECT * FROM edges WHERE subject IN ({marks})", batch):
                yield from ((about.name, row) for row in rows)

    def related(self, about: Import, relation: str) -> list[Row]:
        """All the rows of one relation in one import."""
        found = self._read("SELECT * FROM edges WHERE relation = ?", [relation], [about.id])
        return [row for _, rows in found for row in rows]

    @contextmanager
    def adding(self, progress: Progress) -> Iterator[Stage]:
        """Files staged in the block join the cache when it ends without an error."""
        staged: list[tuple[Path, Import]] = []

        def stage(rows: Iterable[Row], describe: Callable[[int], Import]) -> Import:
            part = self.folder / f"{len(staged)}.part"
            staged.append((part, _write(part, rows, describe, progress)))
            return staged[-1][1]

        with self._writing():
            self.folder.mkdir(parents=True, exist_ok=True)
            with self._locked(progress):
                self._remove_parts()  # an import that was killed may have left some
                try:
                    yield stage
                    for part, about in staged:
                        inventory.record(part.replace(self._path(about.id)), about.name)
                finally:
                    self._remove_parts()

    def _path(self, id: str) -> Path:
        return self.folder / f"{id}.edges"

    def _remove_parts(self) -> None:
        for part in self.folder.glob("*.part"):
            part.unlink()

    @contextmanager
    def _locked(self, progress: Progress) -> Iterator[None]:
        lock = FileLock(self.folder / "import.lock")
        while not lock.is_locked:
            try:
                lock.acquire(timeout=0.5)
            except Timeout:
                progress("Waiting for another import", 0, None)
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.OperationalError, OSError) as error:
            raise StoreError(
                f"Cannot write to {self.folder}: {error}. The cache is as it was. "
                "Check that the folder (KGCACHE_HOME) is writable and that its disk has room."
            ) from error

    def _read(
        self, query: str, parameters: list[str], ids: list[str] | None = None
    ) -> Iterator[tuple[Import, list[Row]]]:
        for id in ids or self.ids():
            path = self._path(id)
            cure = f"Run `kgcache sources remove {self.folder.name} {id}` and import its file again."
            try:
                with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as db:
                    if db.execute("PRAGMA user_version").fetchone()[0] > _VERSION:
                        raise StoreError(f"{path} is from a newer kgcache. {cure}")
                    about = msgspec.json.decode(db.execute("SELECT * FROM about").fetchone()[0], type=Import)
                    yield about, db.execute(query, parameters).fetchall()
            except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
                if path.exists():  # a file that was just removed is not damaged
                    raise StoreError(f"{path} is damaged ({error}). {cure}") from error


def _write(path: Path, rows: Iterable[Row], describe: Callable[[int], Import], progress: Progress) -> Import:
    with closing(sqlite3.connect(path)) as db:
        db.executescript(f"""
            PRAGMA journal_mode = OFF;
            PRAGMA synchronous = OFF;
            PRAGMA cache_size = -32768;
            PRAGMA user_version = {_VERSION};
            CREATE TABLE about (json TEXT);
            CREATE TABLE edges (subject TEXT, relation TEXT, target TEXT, weight REAL);
        """)
        about = describe(db.executemany("INSERT INTO edges VALUES (?, ?, ?, ?)", rows).rowcount)
        progress(f"Indexing {about.name}", 0, None)
        db.execute("CREATE INDEX subjects ON edges (subject)")  # one sort at the end is the faster way
        db.execute("INSERT INTO about VALUES (?)", [msgspec.json.encode(about).decode()])
        db.commit()
    with path.open("rb+") as file:
        os.fsync(file)  # the content must reach the disk before the file is renamed
    return about

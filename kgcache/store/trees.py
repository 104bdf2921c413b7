"""Stored trees, as rows that hold a summary and a packed document.

Trees with one id answer alike, but may differ in options and evidence, as when a guess is confirmed. Each such
edition is kept, and a name remembers its own. The first goes by the id itself.
"""

import json
import zlib
from typing import Any, TypedDict

from kgcache.errors import Conflict, DamagedStore, InvalidInput
from kgcache.store.database import Database
from kgcache.store.named import NamedStore

DEFAULT = "default"

_EDITION = """SELECT coalesce(edition, id) FROM tree_names WHERE name = ?1
    UNION ALL SELECT id FROM trees WHERE id = ?1
    UNION ALL SELECT edition FROM tree_editions WHERE edition = ?1 LIMIT 1"""
_BODY = """SELECT CAST(body AS BLOB) FROM trees WHERE id = ?1
    UNION ALL SELECT CAST(body AS BLOB) FROM tree_editions WHERE edition = ?1"""
_OWN_SUMMARY = (
    "SELECT edition, CAST(summary AS BLOB) FROM tree_names JOIN tree_editions USING (edition) WHERE name = ?"
)


class Coverage(TypedDict):
    """How many of the objects were placed, how many of those by a guess, and how many no source knows."""

    placed: int
    guessed: int
    unknown: int
    unknown_names: list[str]


class TreeSummary(TypedDict):
    id: str
    edition: str
    name: str | None
    names: list[str]
    created: str
    depth: int
    objects: int
    classes: list[int]
    sources: list[str]
    coverage: Coverage
    folded: list[int]
    licences: list[str]
    policies: list[str]
    """The policies that use it, by name, or by id if they have none."""


class TreeStore(NamedStore[TreeSummary]):
    def __init__(self, database: Database) -> None:
        super().__init__(database, "tree", "trees", TreeSummary)

    def write(self, id: str, edition: str, body: bytes, summary: object) -> None:
        """Store a packed document as an edition of `id`, in place of any there."""
        with self._database.write() as db:
            if edition == id:
                self._put(id, summary, body=body)
            else:
                row = {"edition": edition, "id": id, "summary": json.dumps(summary), "body": body}
                db.table("tree_editions").upsert(row, pk="edition")

    def has_summary(self, edition: str, summary: object) -> bool:
        sql = """SELECT summary = ?2 AND typeof(created) = 'text' FROM trees WHERE id = ?1
            UNION ALL SELECT summary = ?2 FROM tree_editions WHERE edition = ?1"""
        return self._database.rows(sql, edition, json.dumps(summary)) == [(1,)]

    def editions(self) -> list[tuple[str, str]]:
        """Every id with each of its editions, the first ones first."""
        return [(id, id) for id in self.ids()] + self._database.rows("SELECT id, edition FROM tree_editions")

    def edition(self, ref: str) -> str:
        """What to read for a name, an id or an edition. Like `find`, it asks the file every time."""
        if not isinstance(ref, str):
            raise InvalidInput(f"`tree` must be a name or an id, not {type(ref).__name__}.")
        rows = self._database.rows(_EDITION, ref) if ref.isprintable() else []
        return rows[0][0] if rows else self.resolve(ref)

    def read(self, ref: str) -> bytes:
        for (body,) in self._database.rows(_BODY, self.edition(ref)):
            try:
                return zlib.decompress(body or b"")
            except zlib.error as error:
                raise self._damaged(ref) from error
        raise self._deleted(ref)

    def drop_loose_names(self) -> list[str]:
        with self._database.write() as db:  # a name whose edition is gone takes the first
            db.execute(
                "UPDATE tree_names SET edition = NULL WHERE edition NOT IN (SELECT edition FROM tree_editions)"
            )
            return super().drop_loose_names()

    def _damaged(self, ref: str) -> DamagedStore:
        return DamagedStore(f"The stored tree {ref!r} is damaged. Build or import it again, which mends it.")

    def _fields(self, id: str, name: str | None, stored: bytes) -> Any:
        ((edition, own),) = self._database.rows(_OWN_SUMMARY, name) or [(id, stored)]
        return json.loads(own) | {"edition": edition, "policies": self.users(id)}

    def users(self, id: str) -> list[str]:
        """The policies that use a tree."""
        sql = "SELECT coalesce(name, id) FROM policies LEFT JOIN policy_names USING (id) WHERE tree = ?"
        return sorted(user for (user,) in self._database.rows(sql, id))

    def _check_deletion(self, id: str, unnamed: bool) -> None:
        if not self.find(DEFAULT):
            raise Conflict("The default tree cannot be deleted.")
        if unnamed and (users := self.users(id)):
            raise Conflict(f"The policy {users[0]!r} uses this tree. Delete the policy first.")


def pack(text: bytes) -> bytes:
    return zlib.compress(text, level=1)

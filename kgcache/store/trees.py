"""Stored trees, as rows that hold a summary and a compressed document.

Trees with one id give the same answers, but may differ in options and evidence, as when a user confirms a guess.
Each such *edition* is kept, and a name remembers which one it points at. The first edition is known by the id itself.

An id can come to stand for another edition, if the tree is deleted and built again. Whatever remembers a tree must
therefore use its *digest*, which always stands for the same content.
"""

import hashlib
import json
import zlib
from contextlib import suppress
from typing import Any, TypedDict

from kgcache.errors import Conflict, DamagedStore, InvalidInput, NotFound
from kgcache.store.database import Database
from kgcache.store.named import NamedStore

DEFAULT = "default"

# Later editions are named by a hash of their content, which serves as their digest. A first edition that an earlier
# release stored has no digest and uses its id. That is safe, because anything stored in its place will have one.
_DIGEST = """SELECT coalesce(edition, digest, id) FROM tree_names LEFT JOIN tree_digests USING (id) WHERE name = ?1
    UNION ALL SELECT coalesce(digest, id) FROM trees LEFT JOIN tree_digests USING (id) WHERE id = ?1
    UNION ALL SELECT digest FROM tree_digests WHERE digest = ?1
    UNION ALL SELECT edition FROM tree_editions WHERE edition = ?1 LIMIT 1"""
_BODY = """SELECT CAST(body AS BLOB) FROM trees
    WHERE id = coalesce((SELECT id FROM tree_digests WHERE digest = ?1), ?1)
    UNION ALL SELECT CAST(body AS BLOB) FROM tree_editions WHERE edition = ?1"""
_ONCE_NAMED = """SELECT 1 FROM tree_history
    WHERE name = ?1 AND (id = ?2 OR id IN (SELECT id FROM tree_editions WHERE edition = ?2))"""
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


class BuiltTree(TreeSummary, total=False):
    notes: list[str]
    """What the corrections did besides what they asked for, such as dissolving a class."""


class TreeStore(NamedStore[TreeSummary]):
    def __init__(self, database: Database) -> None:
        super().__init__(database, "tree", "trees", TreeSummary)

    def write(self, id: str, edition: str, body: bytes, summary: object) -> None:
        """Store a compressed document as an edition of `id`, overwriting that edition if it exists."""
        with self._database.write() as db:
            if edition == id:
                self._put(id, summary, body=body)
                digest = hashlib.sha256(body).hexdigest()[:32]
                db.execute("REPLACE INTO tree_digests VALUES (?, ?)", [id, digest])
            else:
                row = {"edition": edition, "id": id, "summary": json.dumps(summary), "body": body}
                db.table("tree_editions").upsert(row, pk="edition")

    def has_summary(self, edition: str, summary: object) -> bool:
        sql = """SELECT summary = ?2 AND typeof(created) = 'text' FROM trees WHERE id = ?1
            UNION ALL SELECT summary = ?2 FROM tree_editions WHERE edition = ?1"""
        return self._database.rows(sql, edition, json.dumps(summary)) == [(1,)]

    def editions(self) -> list[tuple[str, str]]:
        """All (id, edition) pairs, beginning with the first editions."""
        return [(id, id) for id in self.ids()] + self._database.rows("SELECT id, edition FROM tree_editions")

    def digest(self, ref: str) -> str:
        """The digest of what a name, an id or an edition stands for now. `read` takes it as a `ref` too."""
        if not isinstance(ref, str):
            raise InvalidInput(f"`tree` must be a name or an id, not {type(ref).__name__}.")
        rows = self._database.rows(_DIGEST, ref) if ref.isprintable() else []
        return rows[0][0] if rows else self.digest(self.resolve(ref))

    def was_named(self, ref: str, name: str) -> bool:
        """Whether `name` points, or has pointed, at the tree with this id or edition."""
        with suppress(NotFound):
            ref = self.resolve(ref)
        return bool(self._database.rows(_ONCE_NAMED, name, ref))

    def read(self, ref: str) -> bytes:
        for (body,) in self._database.rows(_BODY, self.digest(ref)):
            try:
                return zlib.decompress(body or b"")
            except zlib.error as error:
                raise self._damaged(ref) from error
        raise self._deleted(ref)

    def drop_dangling_names(self) -> list[str]:
        with self._database.write() as db:  # a name whose edition is gone falls back to the first
            db.execute(
                "UPDATE tree_names SET edition = NULL WHERE edition NOT IN (SELECT edition FROM tree_editions)"
            )
            return super().drop_dangling_names()

    def _damaged(self, ref: str) -> DamagedStore:
        return DamagedStore(f"The stored tree {ref!r} is damaged. Build or import it again, which mends it.")

    def _fields(self, id: str, name: str | None, stored: bytes) -> Any:
        ((edition, own),) = self._database.rows(_OWN_SUMMARY, name) or [(id, stored)]
        return json.loads(own) | {"edition": edition, "policies": self.users(id)}

    def users(self, id: str) -> list[str]:
        """The policies that use a tree."""
        sql = "SELECT coalesce(name, id) FROM policies LEFT JOIN policy_names USING (id) WHERE tree = ?"
        return sorted(user for (user,) in self._database.rows(sql, id))

    def _deleting(self, id: str, unnamed: bool) -> None:
        if not self.find(DEFAULT):
            raise Conflict("The default tree cannot be deleted.")
        if unnamed and (users := self.users(id)):
            raise Conflict(f"The policy {users[0]!r} uses this tree. Delete the policy first.")
        with self._database.write() as db:  # the name is free, so it starts afresh
            db.execute("DELETE FROM tree_history WHERE name NOT IN (SELECT name FROM tree_names)")


def pack(text: bytes) -> bytes:
    return zlib.compress(text, level=1)

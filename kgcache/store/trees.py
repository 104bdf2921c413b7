"""Stored trees, as rows that hold a summary and a packed document.

Trees with one id answer alike, but may differ in options and evidence, as when a guess is confirmed. Each such
edition is kept, and a name remembers its own. The first goes by the id itself.
"""

import hashlib
import json
import zlib
from typing import Any, TypedDict, cast

from kgcache.errors import Conflict, InvalidInput, NotFound
from kgcache.store.database import Database
from kgcache.store.shelf import Shelf

DEFAULT = "default"

_EDITION = """SELECT coalesce(edition, id) FROM tree_names WHERE name = ?1
    UNION ALL SELECT id FROM trees WHERE id = ?1
    UNION ALL SELECT edition FROM tree_editions WHERE edition = ?1 LIMIT 1"""
_BODY = "SELECT body FROM trees WHERE id = ?1 UNION ALL SELECT body FROM tree_editions WHERE edition = ?1"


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


class TreeStore(Shelf):
    def __init__(self, database: Database) -> None:
        super().__init__(database, "tree", "trees")

    def write(self, name: str | None, id: str, text: bytes, summary: object, replace: bool) -> TreeSummary:
        """Store a document under its id, and point `name` at it. A tree that loses its name stays."""
        body = zlib.compress(text, level=1)  # before the write lock is taken
        with self._database.write() as db:
            first = self._database.rows(_BODY, id)
            self._put(name, id, summary, replace, body=body)
            if name is not None:
                edition = hashlib.sha256(text).hexdigest()[:32] if first and first != [(body,)] else None
                if edition:
                    row = {"edition": edition, "id": id, "summary": json.dumps(summary), "body": body}
                    db.table("tree_editions").insert(row, ignore=True)
                db.table("tree_names").update(name, {"edition": edition})
            return self.summary(name or id)

    def edition(self, ref: str) -> str:
        """What to read for a name, an id or an edition. Like `find`, it asks the file every time."""
        if not isinstance(ref, str):
            raise InvalidInput(f"`tree` must be a name or an id, not {type(ref).__name__}.")
        rows = self._database.rows(_EDITION, ref) if ref.isprintable() else []
        return rows[0][0] if rows else self.resolve(ref)

    def read(self, ref: str) -> bytes:
        for (body,) in self._database.rows(_BODY, self.edition(ref)):
            try:
                return zlib.decompress(body)
            except zlib.error as error:
                raise self._database.damaged(f"tree {ref!r}: {error}") from error
        raise NotFound(f"The tree {ref!r} has just been deleted.")

    def summary(self, ref: str) -> TreeSummary:
        return self._as_edition(self._summary(ref), ref)

    def page(self, limit: int = -1, offset: int = 0) -> list[TreeSummary]:
        """Summaries, oldest first."""
        return [self._as_edition(summary, summary["name"]) for summary in self._page(limit, offset)]

    def _as_edition(self, summary: dict[str, Any], ref: str | None) -> TreeSummary:
        sql = "SELECT edition, summary FROM tree_names JOIN tree_editions USING (edition) WHERE name = ?"
        ((edition, own),) = self._database.rows(sql, ref) or [(summary["id"], "{}")]
        return cast(TreeSummary, {"id": summary["id"], "edition": edition} | summary | json.loads(own))

    def _check_deletion(self, id: str, unnamed: bool) -> None:
        if not self.find(DEFAULT):
            raise Conflict("The default tree cannot be deleted.")
        users = self._database.rows(
            "SELECT coalesce(name, id) FROM policies LEFT JOIN policy_names USING (id) WHERE tree = ?", id
        )
        if unnamed and users:
            raise Conflict(f"The policy {users[0][0]!r} uses this tree. Delete the policy first.")

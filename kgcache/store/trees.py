"""Stored trees.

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
from kgcache.trees import document
from kgcache.trees.tree import Tree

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

    def put(self, name: str | None, tree: Tree, *, replace: bool = False) -> TreeSummary:
        """Store `tree` under its id, and point `name` at it. A tree that loses its name stays."""
        if name is None and self.find(tree.id):  # only a name can bring a new edition
            return self.summary(tree.id)
        text = document.dumps(tree)
        body, summary = zlib.compress(text, level=1), _describe(tree)  # before the write lock is taken
        with self._database.write() as db:
            first = self._database.rows(_BODY, tree.id)
            self._put(name, tree.id, summary, replace, body=body)
            if name is not None:
                edition = hashlib.sha256(text).hexdigest()[:32] if first and first != [(body,)] else None
                if edition:
                    row = {"edition": edition, "id": tree.id, "summary": json.dumps(summary), "body": body}
                    db.table("tree_editions").insert(row, ignore=True)
                db.table("tree_names").update(name, {"edition": edition})
            return self.summary(name or tree.id)

    def edition(self, ref: str) -> str:
        """What to read for a name, an id or an edition. Like `find`, it asks the file every time."""
        if not isinstance(ref, str):
            raise InvalidInput(f"`tree` must be a name or an id, not {type(ref).__name__}.")
        rows = self._database.rows(_EDITION, ref) if ref.isprintable() else []
        return rows[0][0] if rows else self.resolve(ref)

    def get(self, ref: str) -> Tree:
        for (body,) in self._database.rows(_BODY, self.edition(ref)):
            try:
                return document.loads(zlib.decompress(body), trusted=True)
            except (zlib.error, InvalidInput) as error:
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


def _describe(tree: Tree) -> dict[str, object]:
    unknown = [entry.name for entry in tree.objects if entry.concept is None and not entry.kept]
    return {
        "depth": tree.depth,
        "objects": len(tree.objects),
        "classes": [len(layer) for layer in tree.layers],
        "sources": tree.options.sources,
        "coverage": Coverage(
            placed=len(tree.objects) - len(unknown),
            guessed=sum(entry.evidence.guessed for entry in tree.objects),
            unknown=len(unknown),
            unknown_names=unknown[:100],
        ),
        "folded": tree.folded,
        "licences": tree.licences,
    }

"""Stored trees."""

import zlib
from typing import TypedDict, cast

from kgcache.errors import Conflict, InvalidInput, NotFound
from kgcache.store.database import Database
from kgcache.store.shelf import Shelf
from kgcache.trees import document
from kgcache.trees.tree import Tree

DEFAULT = "default"


class Coverage(TypedDict):
    """How many of the objects were placed, how many of those by a guess, and how many no source knows."""

    placed: int
    guessed: int
    unknown: int
    unknown_names: list[str]


class TreeSummary(TypedDict):
    id: str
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
        body = None if self.find(tree.id) else _pack(tree)  # packed before the write lock is taken
        with self._database.write():
            if body is None and not self.find(tree.id):
                body = _pack(tree)
            self._put(name, tree.id, _describe(tree), replace, body=body)
            return self.summary(name or tree.id)

    def get(self, ref: str) -> Tree:
        for (body,) in self._database.rows("SELECT body FROM trees WHERE id = ?", self.resolve(ref)):
            try:
                return document.loads(zlib.decompress(body), trusted=True)
            except (zlib.error, InvalidInput) as error:
                raise self._database.damaged(f"tree {ref!r}: {error}") from error
        raise NotFound(f"The tree {ref!r} has just been deleted.")

    def summary(self, ref: str) -> TreeSummary:
        return cast(TreeSummary, self._summary(ref))

    def page(self, limit: int = -1, offset: int = 0) -> list[TreeSummary]:
        """Summaries, oldest first."""
        return cast(list[TreeSummary], self._page(limit, offset))

    def _check_deletion(self, id: str, unnamed: bool) -> None:
        if not self.find(DEFAULT):
            raise Conflict("The default tree cannot be deleted.")
        users = self._database.rows(
            "SELECT coalesce(name, id) FROM policies LEFT JOIN policy_names USING (id) WHERE tree = ?", id
        )
        if unnamed and users:
            raise Conflict(f"The policy {users[0][0]!r} uses this tree. Delete the policy first.")


def _pack(tree: Tree) -> bytes:
    return zlib.compress(document.dumps(tree), level=1)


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

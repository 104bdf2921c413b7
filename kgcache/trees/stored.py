"""Trees in the store."""

from kgcache.errors import InvalidInput
from kgcache.store.trees import Coverage, TreeStore, TreeSummary
from kgcache.trees import document
from kgcache.trees.tree import Tree


class StoredTrees(TreeStore):
    def put(self, name: str | None, tree: Tree, *, replace: bool = False) -> TreeSummary:
        """Store `tree` under its id, and point `name` at it."""
        if name is None and self.find(tree.id):  # only a name can bring a new edition
            return self.summary(tree.id)
        return self.write(name, tree.id, document.dumps(tree), _describe(tree), replace)

    def get(self, ref: str) -> Tree:
        text = self.read(ref)
        try:
            return document.loads(text, trusted=True)
        except InvalidInput as error:
            raise self._database.damaged(f"tree {ref!r}: {error}") from error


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

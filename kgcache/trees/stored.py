"""Trees in the store."""

from contextlib import suppress

from kgcache.errors import DamagedStore, InvalidInput, NotFound
from kgcache.names import normalize
from kgcache.store.named import check_name
from kgcache.store.trees import Coverage, TreeStore, TreeSummary, pack
from kgcache.trees.formats import document
from kgcache.trees.spec import TreeSpec
from kgcache.trees.tree import Tree


class StoredTrees(TreeStore):
    def put(self, name: str | None, tree: Tree, *, replace: bool = False) -> TreeSummary:
        """Store `tree` under its id, and point `name` at it. A tree that loses its name stays."""
        if name is None:  # only a name can bring a new edition
            with suppress(NotFound, DamagedStore):
                self.read(tree.id)
                return self.summary(tree.id)
        body, checksum = pack(document.dumps(tree)), document.checksum(tree)  # before the lock is taken
        with self._database.write():
            edition = tree.id
            with suppress(NotFound, DamagedStore):  # a damaged first edition gives way to this one
                if document.checksum(self.get(tree.id)) != checksum:
                    edition = checksum[:32]
            self.write(tree.id, edition, body, _describe(tree))
            if name is not None:
                self._name(name, tree.id, replace, edition=None if edition == tree.id else edition)
            return self.summary(name or tree.id)

    def get(self, ref: str) -> Tree:
        text = self.read(ref)
        try:
            return document.loads(text, trusted=True)
        except InvalidInput as error:
            raise self._damaged(ref) from error

    def check_free(self, name: str, spec: TreeSpec, replace: bool) -> None:
        """Refuse a taken name before the build, unless `spec` may only be repeating the tree that has it."""
        check_name(name)
        with suppress(NotFound, DamagedStore):
            if not replace and self.find(name) and not _may_build(spec, self.get(name)):
                raise self._taken(name)

    def mend(self, id: str, edition: str) -> bool:
        """Check an edition's document, and write its summary anew if that is wrong. Returns whether it was."""
        with self._database.write():
            tree = self.get(edition)
            if tree.id != id:
                raise self._damaged(edition)
            if wrong := not self.has_summary(edition, _describe(tree)):
                self.restore(edition, tree)
            return wrong

    def restore(self, edition: str, tree: Tree) -> None:
        self.write(tree.id, edition, pack(document.dumps(tree)), _describe(tree))


def _may_build(spec: TreeSpec, tree: Tree) -> bool:
    """False when the names or the options that `spec` gives show that it asks for another tree."""
    from kgcache.trees.building.edges import (
        user_id,  # it loads the graph library, which abstracting does without
    )

    listed, options = tree.listed.keys(), tree.options
    asked = set(map(normalize, (*spec.objects, *spec.keep, *spec.senses)))
    if (
        not asked <= listed
        or spec.nouns not in (None, options.nouns)
        or (spec.depth or tree.depth) < tree.depth
    ):
        return False
    if spec.base:
        return True
    if any(node.level if spec.sets else node.members for node in tree.nodes.values()):
        return False  # ConceptNet's classes are of the other kind
    own = {name for edge in spec.edges for name in edge}
    possible = asked | set(map(normalize, (*own, *spec.parents, *spec.parents.values())))
    sources = [spec.source] if isinstance(spec.source, str) else spec.source or ["wordnet"]
    return (bool(spec.texts) or listed <= possible) and (
        set(map(user_id, own)) <= tree.nodes.keys() if own else set(sources) == set(options.sources)
    )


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

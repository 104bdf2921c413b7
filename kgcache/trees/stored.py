"""Trees in the store."""

from collections.abc import Callable
from contextlib import suppress

from kgcache.errors import Conflict, DamagedStore, InvalidInput, NotFound
from kgcache.names import normalize
from kgcache.store.named import check_name
from kgcache.store.trees import Coverage, TreeStore, TreeSummary, pack
from kgcache.trees.formats import document
from kgcache.trees.spec import TreeSpec
from kgcache.trees.tree import Tree

_ATTEMPTS = 32  # of an edit, while other edits of the same name keep finishing first


class StoredTrees(TreeStore):
    def put(self, name: str | None, tree: Tree, *, replace: bool = False) -> TreeSummary:
        """Store `tree` under its id, and point `name` at it. A tree that loses its name is kept."""
        if name is None:  # a later edition could not be found without a name
            with suppress(NotFound, DamagedStore):
                self.read(tree.id)
                return self.summary(tree.id)
        body = pack(document.dumps(tree))  # before the lock is taken
        with self._database.write():
            edition = tree.id
            with suppress(NotFound, DamagedStore):  # if the first edition is damaged, this one replaces it
                if self.get(tree.id).checksum != tree.checksum:
                    edition = tree.checksum[:32]
            self.write(tree.id, edition, body, _describe(tree))
            if name is not None:
                self._name(name, tree.id, replace, edition=None if edition == tree.id else edition)
            return self.summary(name or tree.id)

    def derive(
        self,
        name: str,
        base: str | None,
        make: Callable[[str | None], Tree],
        *,
        replace: bool = False,
        is_copy: bool = False,
        on_stored: Callable[[TreeSummary], None] = lambda _: None,
    ) -> TreeSummary:
        """Store under `name` the tree that `make` derives from `base`, without undoing another writer's edit.

        `make` is given the digest of the base, and runs with no lock held. If `base` is the name itself and the
        name changes meanwhile, the edit is made again on the newer tree. If `base` is the id of a tree that has
        lost the name, the edit is a conflict, unless it `is_copy`: asking for no change at all is how one goes back.
        `on_stored` is called within the transaction that stores the tree.
        """
        check_name(name)
        for _ in range(_ATTEMPTS):
            digest = self.digest(base) if base else None
            tree = make(digest)
            with self._database.write():
                if not (replace and base and digest and self._would_undo(name, base, digest, tree, is_copy)):
                    on_stored(summary := self.put(name, tree, replace=replace))
                    return summary
            if base != name:
                break
        raise Conflict(
            f"The tree {name!r} has been changed since the version that this edit began from. Nothing was stored. "
            f"Make the edit again with {name!r} as its base, or save it under another name."
        )

    def holds(self, ref: str, tree: Tree) -> bool:
        """Whether `ref` stands for exactly this tree, with the same options and evidence."""
        with suppress(NotFound, DamagedStore):
            return self.get(ref).checksum == tree.checksum
        return False

    def _would_undo(self, name: str, base: str, digest: str, tree: Tree, is_copy: bool) -> bool:
        """Whether pointing `name` at `tree` would discard a change that was made to the name after `base`."""
        if not self.find(name):
            return base == name
        if self.digest(name) == digest:
            return False
        if base == name:
            return not self.holds(name, tree)
        if is_copy or self.has_name(base) or not self.was_named(base, name):
            return False
        return not self.holds(name, tree)  # repeating the last edit changes nothing

    def get(self, ref: str) -> Tree:
        text = self.read(ref)
        try:
            return document.loads(text, trusted=True)
        except InvalidInput as error:
            raise self._damaged(ref) from error

    def check_free(self, name: str, spec: TreeSpec, replace: bool) -> None:
        """Refuse a taken name before any work is done, unless `spec` might build the very tree that has the name."""
        check_name(name)
        with suppress(NotFound, DamagedStore):
            if not replace and self.find(name) and not _may_build(spec, self.get(name)):
                raise self._taken(name)

    def mend(self, id: str, edition: str) -> bool:
        """Check an edition's document, and rewrite its summary if that is wrong. Returns whether it was wrong."""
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
    # Imported here because it loads networkx, which a server that only abstracts does not need.
    from kgcache.trees.building.edges import user_id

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
        return False  # one has ConceptNet's sets and the other its clusters
    own = {name for edge in spec.edges for name in edge}
    moved = {name for move in spec.all_moves() for name in (move.name, move.to or "")}
    possible = asked | set(map(normalize, own | moved))
    sources = [spec.source] if isinstance(spec.source, str) else spec.source or ["wordnet"]
    return (bool(spec.texts) or listed <= possible) and (
        set(map(user_id, own)) <= tree.nodes.keys() if own else set(sources) == set(options.sources)
    )


def _describe(tree: Tree) -> dict[str, object]:
    unknown = list(tree.coverage.unknown)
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

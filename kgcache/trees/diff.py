"""What differs between two trees."""

from msgspec import Struct
from msgspec.structs import replace

from kgcache.trees.groupings import LayerMatch, match_layers
from kgcache.trees.tree import Entry, Tree


class Place(Struct, frozen=True):
    """Where one tree has an object."""

    concept: str | None
    classes: tuple[tuple[str, ...], ...]
    """The ids of its class at each layer; none if it is kept."""
    labels: tuple[str, ...]
    kept: bool


class Change(Struct, frozen=True):
    name: str
    before: Place
    after: Place


class Diff(Struct, frozen=True):
    before: str
    after: str
    depth: tuple[int, int]
    added: list[str]
    removed: list[str]
    changed: list[Change]
    """Objects of both trees whose concept or classes differ. Across sources, those that are grouped differently."""
    unchanged: int
    classes_added: list[str]
    classes_removed: list[str]
    nouns: tuple[str, str]
    anchors_changed: int
    """WordNet concepts under which unlisted objects are placed differently."""
    layers: list[LayerMatch]


def diff(a: Tree, b: Tree) -> Diff:
    """What `b` changes in `a`."""
    before, after = _Places(a), _Places(b)
    shared = [(entry, b.listed[key]) for key, entry in a.listed.items() if key in b.listed]
    changes = (Change(new.name, before.of(old), after.of(new)) for old, new in shared)
    layers = match_layers(a, b, shared)
    if a.options.sources == b.options.sources:
        changed = [change for change in changes if change.before != change.after]
        # An object whose classes are as they were has not moved, whatever has come or gone around it.
        moved = {change.name for change in changed}
        layers = [replace(match, regrouped=[n for n in match.regrouped if n in moved]) for match in layers]
    else:  # one source's ids say nothing of another's
        moved = {name for match in layers for name in match.regrouped}
        changed = [c for c in changes if c.name in moved or c.before.kept != c.after.kept]
    return Diff(
        before=a.id,
        after=b.id,
        depth=(a.depth, b.depth),
        added=[entry.name for key, entry in b.listed.items() if key not in a.listed],
        removed=[entry.name for key, entry in a.listed.items() if key not in b.listed],
        changed=changed,
        unchanged=len(shared) - len(changed),
        classes_added=sorted(after.class_ids - before.class_ids),
        classes_removed=sorted(before.class_ids - after.class_ids),
        nouns=(a.options.nouns, b.options.nouns),
        anchors_changed=len({concept for concept, _ in before.anchors ^ after.anchors}),
        layers=layers,
    )


class _Places:
    """A tree's answers in ids and labels, since an index means nothing in another tree."""

    def __init__(self, tree: Tree) -> None:
        paths = [tree.classes(leaf) for leaf in range(len(tree.layers[0]))]
        self._ids = [tuple(c.ids for c in path) for path in paths]
        self._labels = [tuple(c.label for c in path) for path in paths]
        self.class_ids = {id for layer in tree.layers for c in layer for id in c.ids}
        self.anchors = {(concept, self._ids[leaf]) for concept, leaf in tree.anchors.items()}

    def of(self, entry: Entry) -> Place:
        if entry.kept:
            return Place(entry.concept, (), (), kept=True)
        return Place(entry.concept, self._ids[entry.leaf], self._labels[entry.leaf], kept=False)

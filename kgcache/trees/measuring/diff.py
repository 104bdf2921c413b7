"""What differs between two trees: where each has its objects, and whether they group them alike."""

from collections import Counter
from collections.abc import Sequence
from math import comb

from msgspec import Struct
from msgspec.structs import replace

from kgcache.trees.tree import Entry, Tree

Ids = tuple[str, ...]
Overlaps = Counter[tuple[Ids, Ids]]
"""How many objects each class of one layer shares with each class of another."""


class LayerMatch(Struct, frozen=True):
    """Two layers that are compared. If the trees were cut in different ways, these are the two most alike."""

    before: int
    after: int
    agreement: float
    """The F1 score of the pairs of objects that share a class. It is 1 if the two layers group them alike."""
    regrouped: list[str]
    """Each class is paired with one class of the other layer. These objects are not in both classes of a pair."""


class Position(Struct, frozen=True):
    """An object's concept and classes in one tree."""

    concept: str | None
    classes: tuple[tuple[str, ...], ...]
    """The ids of its class at each layer. This is empty if the name is kept."""
    labels: tuple[str, ...]
    kept: bool


class Change(Struct, frozen=True):
    name: str
    before: Position
    after: Position


class Diff(Struct, frozen=True):
    before: str
    after: str
    depth: tuple[int, int]
    added: list[str]
    removed: list[str]
    changed: list[Change]
    """Objects whose concept or classes differ. For trees of different sources, those that are grouped differently."""
    unchanged: int
    classes_added: list[str]
    classes_removed: list[str]
    nouns: tuple[str, str]
    anchors_changed: int
    """The number of WordNet concepts under which unlisted objects are placed differently."""
    layers: list[LayerMatch]


def diff(a: Tree, b: Tree) -> Diff:
    """What `b` changes in `a`."""
    before, after = _Answers(a), _Answers(b)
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


class _Answers:
    """A tree's answers in ids and labels, since an index means nothing in another tree."""

    def __init__(self, tree: Tree) -> None:
        paths = [tree.classes(leaf) for leaf in range(len(tree.layers[0]))]
        self._ids = [tuple(c.ids for c in path) for path in paths]
        self._labels = [tuple(c.label for c in path) for path in paths]
        self.class_ids = {id for layer in tree.layers for c in layer for id in c.ids}
        self.anchors = {(concept, self._ids[leaf]) for concept, leaf in tree.anchors.items()}

    def of(self, entry: Entry) -> Position:
        if entry.kept:
            return Position(entry.concept, (), (), kept=True)
        return Position(entry.concept, self._ids[entry.leaf], self._labels[entry.leaf], kept=False)


def match_layers(a: Tree, b: Tree, shared: Sequence[tuple[Entry, Entry]]) -> list[LayerMatch]:
    """Compare the groupings of the `shared` objects. The root's layer is left out, as it has only one class."""
    shared = [(old, new) for old, new in shared if not (old.kept or new.kept)]
    leaves = Counter((old.leaf, new.leaf) for old, new in shared)
    paths = {(old, new): (a.classes(old), b.classes(new)) for old, new in leaves}

    def match(before: int, after: int) -> tuple[float, dict[tuple[int, int], tuple[Ids, Ids]], Overlaps]:
        classes = {key: (old[before - 1].ids, new[after - 1].ids) for key, (old, new) in paths.items()}
        overlaps: Overlaps = Counter()
        for key, objects in leaves.items():
            overlaps[classes[key]] += objects
        return _agreement(overlaps), classes, overlaps

    matches = []
    for layer in range(1, min(a.depth, b.depth) if shared else 0):
        others = sorted(range(1, max(a.depth, b.depth)), key=lambda other: abs(other - layer))
        if _cut(a) == _cut(b):
            # A correction can shift a layer's classes into the next one, which would then seem the most alike.
            others = [layer]
        candidates = [(layer, other) if a.depth <= b.depth else (other, layer) for other in others]
        before, after = max(candidates, key=lambda layers: match(*layers)[0])
        agreement, classes, overlaps = match(before, after)
        paired = _pair_off(overlaps)
        regrouped = [new.name for old, new in shared if classes[old.leaf, new.leaf] not in paired]
        matches.append(LayerMatch(before, after, agreement, regrouped))
    return matches


def _cut(tree: Tree) -> tuple[object, ...]:
    """How a tree's layers were chosen. A correction leaves this as it is."""
    return tree.depth, tree.options.cuts, tree.root


def _agreement(overlaps: Overlaps) -> float:
    sizes: Counter[tuple[int, Ids]] = Counter()
    for classes, objects in overlaps.items():
        sizes.update(dict.fromkeys(enumerate(classes), objects))
    in_each = sum(comb(size, 2) for size in sizes.values())
    return 2 * sum(comb(objects, 2) for objects in overlaps.values()) / in_each if in_each else 1.0


def _pair_off(overlaps: Overlaps) -> set[tuple[Ids, Ids]]:
    """Give each class at most one partner: itself if both trees have it, or else the one that it overlaps most."""
    partners: dict[Ids, Ids] = {}
    taken = set()
    for old, new in sorted(overlaps, key=lambda pair: (pair[0] != pair[1], -overlaps[pair], pair)):
        if old not in partners and new not in taken:
            partners[old] = new
            taken.add(new)
    return set(partners.items())

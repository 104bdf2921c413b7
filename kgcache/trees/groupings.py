"""Whether two trees put the same objects together, whatever their classes are called."""

from collections import Counter
from collections.abc import Sequence
from math import comb

from msgspec import Struct

from kgcache.trees.tree import Entry, Tree

Ids = tuple[str, ...]
Overlaps = Counter[tuple[Ids, Ids]]
"""How many objects each class of one layer shares with each class of another."""


class LayerMatch(Struct, frozen=True):
    """A layer of the tree that has fewer, and the layer most like it in the other."""

    before: int
    after: int
    agreement: float
    """The F1 of the pairs of objects that share a class: 1 if the two layers group alike."""
    regrouped: list[str]
    """With the two layers' classes paired off, the objects that are not in a pair."""


def match_layers(a: Tree, b: Tree, shared: Sequence[tuple[Entry, Entry]]) -> list[LayerMatch]:
    """Compare the groupings of the `shared` objects. A root groups nothing, so it is no layer to match."""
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
        candidates = [(layer, other) if a.depth <= b.depth else (other, layer) for other in others]
        before, after = max(candidates, key=lambda layers: match(*layers)[0])
        agreement, classes, overlaps = match(before, after)
        paired = _pair_off(overlaps)
        regrouped = [new.name for old, new in shared if classes[old.leaf, new.leaf] not in paired]
        matches.append(LayerMatch(before, after, agreement, regrouped))
    return matches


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

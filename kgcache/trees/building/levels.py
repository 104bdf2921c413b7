"""`auto` layers for a tree that is not WordNet's: one of clusters, or of an ontology's classes.

Each class gets a level, no higher than its parent's, and some levels become layers.
"""

from collections import Counter
from collections.abc import Collection, Mapping

from kgcache.sources.source import BASIC
from kgcache.trees.building.collapse import DEPTH
from kgcache.trees.building.draft import Draft
from kgcache.trees.building.edges import USER
from kgcache.trees.measuring.bits import entropy
from kgcache.trees.tree import Options

_DEEPEST = 40  # classes below this depth share the lowest level
_USEFUL = 0.05  # bits that a layer must abstract away
_LONG = 20  # objects, from which a layer that merges none of them is no use


def cut_by_levels(draft: Draft, options: Options) -> bool:
    """Choose all the classes afresh, if the tree is of this kind, and say whether it is."""
    nodes, index, homes = draft.nodes, draft.lexicon.wordnet, draft.homes()
    foreign = sum(count for id, count in homes.items() if id in index or nodes[id].members)
    if (
        options.collapse != "auto"
        or USER in options.sources
        or 2 * foreign >= homes.total()
        or draft.root in index
    ):
        return False

    held = draft.sizes(homes).keys() - {draft.root}
    classes = {draft.parent(id) for id in held} | {id for id in held if draft.parent(id) == draft.root}
    classes = {id for id in classes - {draft.root} if id not in index or index.is_category(id)}
    clusters = {id for id in held if nodes[id].level}
    most = (options.depth or DEPTH) - 1
    if 2 * len(clusters) > len(classes):
        levels = _levels(draft, classes | clusters, BASIC + 1, stated=True)
        kept = _nearest_basic(_entropies(draft, homes, levels), most)
    else:
        levels = _levels(draft, classes, _DEEPEST, stated=False)
        kept = _spread(_entropies(draft, homes, levels), homes, most)
    for id, own in levels.items():
        draft.set_top(id, sum(level <= own for level in kept) + (id == draft.root))
    return True


def _levels(draft: Draft, classes: Collection[str], highest: int, stated: bool) -> dict[str, int]:
    """A class that states no level lies one below the class above it. Other nodes have 0."""
    order, below = draft.downward()[1:], {draft.root: highest}
    levels = {draft.root: highest + 1}
    for id in order:
        free = below[draft.parent(id)]
        levels[id] = ((stated and draft.nodes[id].level) or free) if id in classes else 0
        below[id] = max(levels[id] - 1, 1) if levels[id] else free
    for id in reversed(order):
        if levels[parent := draft.parent(id)]:
            levels[parent] = max(levels[parent], levels[id])
    return levels


def _entropies(draft: Draft, homes: Mapping[str, int], levels: Mapping[str, int]) -> dict[int, float]:
    """Of the objects' classes at each level, the lowest first."""
    found, order = {}, draft.downward()[1:]
    for level in sorted({level for id, level in levels.items() if level and id != draft.root}):
        counts = Counter(homes)
        for id in reversed(order):
            if levels[id] < level and id in counts:
                counts[draft.parent(id)] += counts.pop(id)
        found[level] = entropy(sorted(counts.values()))
    return found


def _nearest_basic(entropies: Mapping[int, float], most: int) -> list[int]:
    distinct: dict[float, int] = {}  # levels that divide the objects alike are one
    for level in sorted(entropies, key=lambda level: abs(level - BASIC)):
        distinct.setdefault(round(entropies[level], 9), level)
    return list(distinct.values())[:most]


def _spread(entropies: Mapping[int, float], homes: Mapping[str, int], most: int) -> list[int]:
    """Drop the level that abstracts least, until few enough are left. Of equals, the lower names things better."""
    kept, detail = list(entropies), entropy(sorted(homes.values()))
    while len(kept) > min(most, 1):
        bits = [entropies[level] for level in kept]
        # The lowest classes are what the objects are, so they stay unless they merge none.
        before = detail if len(homes) >= _LONG and detail - bits[0] < _USEFUL else float("inf")
        gains = [lower - own for lower, own in zip([before, *bits], bits, strict=False)]
        gains[-1] = min(gains[-1], bits[-1])  # the root follows it
        if len(kept) <= most and min(gains) >= _USEFUL:
            break
        del kept[gains.index(min(gains))]
    return kept

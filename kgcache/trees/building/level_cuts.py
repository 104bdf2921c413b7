"""The `auto` layers of a tree that is made of ConceptNet's clusters or of an ontology's classes.

Each class gets a level that is no higher than its parent's, and some of the levels become layers.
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
_MIN_GAIN_BITS = 0.05  # the fewest bits that a layer must abstract away
_LONG_LIST = 20  # in a list of this many objects or more, a layer that merges none of them is dropped


def cut_by_levels(draft: Draft, options: Options) -> bool:
    """If the tree is of this kind, choose all its classes afresh. Returns whether it is."""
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
    """The level of each node. A class that states none lies one below the class above it, and other nodes have 0."""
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
    """The entropy of the objects' classes at each level, from the lowest level up."""
    found, order = {}, draft.downward()[1:]
    for level in sorted({level for id, level in levels.items() if level and id != draft.root}):
        counts = Counter(homes)
        for id in reversed(order):
            if levels[id] < level and id in counts:
                counts[draft.parent(id)] += counts.pop(id)
        found[level] = entropy(sorted(counts.values()))
    return found


def _nearest_basic(entropies: Mapping[int, float], most: int) -> list[int]:
    """Keep the levels that are nearest to the basic level, at which people name things."""
    distinct: dict[float, int] = {}  # levels that divide the objects in the same way count once
    for level in sorted(entropies, key=lambda level: abs(level - BASIC)):
        distinct.setdefault(round(entropies[level], 9), level)
    return list(distinct.values())[:most]


def _spread(entropies: Mapping[int, float], homes: Mapping[str, int], most: int) -> list[int]:
    """Drop the level that abstracts least until few enough are left. In a tie, the lower level is the one to keep."""
    kept, detail = list(entropies), entropy(sorted(homes.values()))
    while len(kept) > min(most, 1):
        bits = [entropies[level] for level in kept]
        # The lowest classes say what the objects are, so they stay unless they merge no objects.
        before = detail if len(homes) >= _LONG_LIST and detail - bits[0] < _MIN_GAIN_BITS else float("inf")
        gains = [lower - own for lower, own in zip([before, *bits], bits, strict=False)]
        gains[-1] = min(gains[-1], bits[-1])  # the highest level must also differ from the root
        if len(kept) <= most and min(gains) >= _MIN_GAIN_BITS:
            break
        del kept[gains.index(min(gains))]
    return kept

"""Layers for a tree of clusters, whose source has said how coarse each class is."""

from kgcache.sources.source import BASIC
from kgcache.trees.collapse import DEPTH
from kgcache.trees.draft import Draft
from kgcache.trees.tree import Options


def cut_by_levels(draft: Draft, options: Options) -> bool:
    """Make a layer of each level, or of those nearest the basic one, and say whether the tree is of that kind."""
    nodes, homes = draft.nodes, draft.homes()
    held = draft.sizes(homes).keys() - {draft.root}
    classes = [id for id in held if nodes[id].level]
    others = {draft.parent(id) for id in held} - {draft.root, *classes}
    if options.collapse != "auto" or len(classes) <= len(others):
        return False

    # Another source's class lies a level below its parent, and no class lies below its own subclass.
    order, levels = draft.downward()[1:], {draft.root: BASIC + 2}
    for id in order:
        levels[id] = nodes[id].level or (max(levels[draft.parent(id)] - 1, 1) if id in others else 0)
    for id in reversed(order):
        levels[draft.parent(id)] = max(levels[draft.parent(id)], levels[id])

    cuts: dict[tuple[str, ...], int] = {}  # levels that divide the objects alike are one
    for level in sorted(range(1, BASIC + 2), key=lambda level: abs(level - BASIC)):
        cut = (next(id for id in draft.path(home) if levels[id] >= level) for home in homes)
        cuts.setdefault(tuple(cut), level)
    kept = [level for cut, level in cuts.items() if set(cut) != {draft.root}][: (options.depth or DEPTH) - 1]
    for id, own in levels.items():
        draft.set_top(id, sum(level <= own for level in kept) + (id == draft.root))
    return True

"""Fitting the layers to some moves: each target becomes a class, and each moved class fits below its target."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from kgcache.errors import InvalidInput
from kgcache.trees.building.draft import Draft


def fit_layers(draft: Draft, moved: Collection[str], targets: Collection[str], fixed: Iterable[str]) -> None:
    """Set the `top` of the nodes concerned, once the `moved` nodes follow their `targets`.

    The objects `fixed` were not moved by name. A folded target stays folded if some of them already lay below it,
    because they would change class. A moved class with no layer left below its target is dissolved.
    """
    order = _refuse_cycles(draft, moved)
    nodes, before = draft.nodes, {id: node.top for id, node in draft.nodes.items()}
    occupied = {draft.home(draft.objects[key]) for key in fixed}
    for id in reversed(order):
        if id in occupied and id not in moved:
            occupied.add(draft.parent(id))
    promoted = {id for id in targets if not draft.is_class(id) and id not in occupied}
    if promoted and draft.depth == 1:
        draft.set_top(draft.root, 2)

    # The `top` of the highest class strictly below each node, counting the classes about to be made.
    below: dict[str, int] = defaultdict(int)
    for id in reversed(order[1:]):
        own = below[id] + 1 if id in promoted else before[id] or below[id]
        below[draft.parent(id)] = max(below[draft.parent(id)], own)

    above = {draft.root: draft.root}  # the nearest class above each node
    ceilings: dict[str, int] = {}  # the highest `top` at which each node still shows the class above it
    carried = set(moved)
    for id in order[1:]:
        parent = draft.parent(id)
        above[id] = parent if draft.is_class(parent) else above[parent]
        ceiling = ceilings[id] = 1 if nodes[above[id]].members else nodes[above[id]].top - 1
        if parent in carried:
            carried.add(id)
        if id in promoted:
            # A new class merges into its parent at the same layer as the last of its siblings does.
            draft.set_top(id, max(1, min(ceiling, max(below[id] + 1, below[above[id]]))))
        elif id in carried and before[id]:
            if id not in moved:
                # It stays below the class that held it before, and beside the classes that stood beside it.
                wider = next(up for up in draft.path(parent) if before[up] > before[id] or up in moved)
                ceiling = nodes[wider].top - 1 if before[wider] > before[id] else ceilings[wider]
            draft.set_top(id, max(0, min(before[id], ceiling)))


def _refuse_cycles(draft: Draft, moved: Collection[str]) -> list[str]:
    """Return every node after its parent. A node that the root does not lead to lies on a cycle, or below one."""
    order = draft.downward()
    if len(order) == len(draft.nodes):
        return order
    id, walk = min(draft.nodes.keys() - set(order)), dict[str, int]()
    while id not in walk:
        walk[id] = len(walk)
        id = draft.parent(id)
    id = max(list(walk)[walk[id] :], key=moved.__contains__)
    raise cycle(draft.label(id), None if id == draft.parent(id) else draft.label(draft.parent(id)))


def cycle(moved: str, target: str | None) -> InvalidInput:
    """The error for a class that is moved under one within it, or with no `target` under itself."""
    where = "itself" if target is None else f"{target!r}, which lies within it"
    return InvalidInput(f"{moved!r} cannot be moved under {where}: that would make a cycle.")

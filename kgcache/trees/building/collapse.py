"""Decides which nodes are classes, and up to which layer."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Container, Iterable
from itertools import count, islice

from msgspec.structs import replace

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.lexicon import ENGLISH
from kgcache.trees.building.draft import Draft
from kgcache.trees.building.edges import is_own_tree, own_layers
from kgcache.trees.building.entropy_cuts import informative_cuts
from kgcache.trees.tree import Options, Tree

DEPTH = 6
"""The most layers that `auto` keeps, unless it is told otherwise."""


def collapse(draft: Draft, options: Options) -> None:
    """Choose all the classes afresh."""
    tops = _tops(draft, options)
    for id, node in draft.nodes.items():
        if node.top != tops.get(id, 0):
            draft.set_top(id, tops.get(id, 0))


def extend(draft: Draft, options: Options, untouched: Iterable[str]) -> None:
    """Give new objects the classes that a fresh collapse would, where that changes no `untouched` object."""
    held = draft.sizes(Counter(draft.home(draft.objects[key]) for key in untouched))
    fresh = [id for id in draft.sizes(draft.homes()) if id not in held and not draft.is_class(id)]
    if not fresh:
        return
    tops = _tops(draft, replace(options, depth=draft.depth if options.collapse == "auto" else None))
    depths = draft.depths()
    for id in sorted(tops.keys() & fresh, key=depths.__getitem__):
        ceiling = next(draft.nodes[above].top for above in draft.path(id) if draft.is_class(above)) - 1
        draft.set_top(id, max(0, min(ceiling, tops[id] + draft.depth - tops[draft.root])))


def _tops(draft: Draft, options: Options) -> dict[str, int]:
    """The `top` of each node that is to be a class. The `top` of the root is the number of layers."""
    homes = {id: n for id, n in draft.homes().items() if not draft.nodes[id].members}
    own = is_own_tree(options.sources)
    most = options.depth or (DEPTH if options.collapse == "auto" and not own else limits.LAYERS)
    if options.collapse == "auto":
        # Users chose their own classes, so none is folded unless there are too many levels.
        tops = own_layers(draft, homes) if own else {}
        if not tops or tops[draft.root] > most:
            tops = informative_cuts(draft, homes, most)
    else:
        tops = _by_depth(draft, homes, _folds(options))
        if tops[draft.root] > most:
            raise InvalidInput(
                f"This leaves {tops[draft.root]:,} layers, and at most {most} may be kept. "
                "Fold more depths, or let collapse be auto."
            )

    # A tree of ConceptNet's sets needs a layer for each step that its objects can climb.
    climbs = sum(step not in _folds(options) for step in range(1, _longest_climb(draft) + 1))
    lift = min(climbs + 1, most) - tops[draft.root]
    return {id: top + max(lift, 0) for id, top in tops.items()}


def steps(options: Options, depth: int) -> list[int]:
    """How far above an object's concept each layer of ConceptNet sets lies."""
    return list(islice((step for step in count(1) if step not in _folds(options)), depth - 1))


def folded(tree: Tree) -> tuple[int, ...]:
    """The depths of the concept graph that no layer stands for.

    Those are the depths that the user named, unless the cuts are `auto`. Then the classes of a layer may lie at
    several depths, and the layers stand for the depths at which the most objects have a class.
    """
    if tree.options.collapse != "auto":
        return _folds(tree.options)
    draft = Draft(ENGLISH, tree.root, tree.nodes, tree.listed)
    depths, homes = draft.depths(), draft.homes()
    holds: Counter[str] = Counter()
    for leaf, objects in Counter(entry.leaf for entry in tree.objects if not entry.kept).items():
        holds.update(dict.fromkeys((found.id for found in tree.classes(leaf)), objects))
    shown: Counter[int] = Counter()
    for id, size in draft.sizes(homes).items():
        if id != draft.root and size > homes[id]:
            shown[depths[id]] += max(holds[id] - homes[id], 0)
    kept = sorted(+shown, key=lambda depth: (-shown[depth], depth))[: tree.depth - 1]
    return tuple(sorted(shown.keys() - set(kept)))


def _folds(options: Options) -> tuple[int, ...]:
    return () if isinstance(options.collapse, str) else options.collapse


def _by_depth(draft: Draft, homes: dict[str, int], folds: Container[int]) -> dict[str, int]:
    """The paper's layers, with a cut at each depth. A shallow leaf is its own class until a cut passes above it."""
    depths, used = draft.depths(), draft.sizes(homes)
    inner = {draft.parent(id) for id in used} | {draft.root}
    deepest = max((depths[id] for id in homes), default=0)
    cuts = [0, *(depth for depth in range(1, deepest) if depth not in folds)]
    return {
        id: top
        for id in {*used, draft.root}
        if ((id in inner and depths[id] not in folds) or id in homes)
        and (top := len(cuts) - bisect_left(cuts, depths[id]))
    }


def _longest_climb(draft: Draft) -> int:
    """The most steps that any object can take through ConceptNet's sets."""
    climbs: dict[str, int] = {}
    for id in draft.downward():
        if draft.nodes[id].members:
            climbs[id] = climbs.get(draft.parent(id), -1) + 1
    return min(max(climbs.values(), default=0), DEPTH - 1)

"""A user's own tree, from [child, parent] pairs."""

from collections.abc import Iterable, Sequence

from kgcache.errors import InvalidInput
from kgcache.files.account import some
from kgcache.files.hierarchies import LAYER_MARK
from kgcache.lexicon import Lexicon
from kgcache.lexicon.links import Evidence
from kgcache.names import normalize
from kgcache.sources.encoder.stored import ENCODER
from kgcache.trees.building.draft import Draft
from kgcache.trees.spec import spellings
from kgcache.trees.tree import Entry, Node

USER = "user"
"""The source of a user's own classes, and the origin of their edges."""

_SHOWN = 10


def is_own_tree(order: Sequence[str]) -> bool:
    """Whether all of a tree's classes are the user's. The encoder brings none of its own."""
    return tuple(order) in ((USER,), (USER, ENCODER))


def user_id(name: str) -> str:
    """The id of a user's class.

    >>> user_id("Kitchen utensils")
    'user:kitchen_utensils'
    """
    return "user:" + normalize(name).replace(" ", "_")


def from_edges(lexicon: Lexicon, edges: Sequence[tuple[str, str]]) -> Draft:
    """The draft of a user's own tree. Its leaves are the objects, except those whose names mark them as classes."""
    written = spellings(name for edge in edges for name in edge)
    parents = parent_of(edges)
    roots = sorted(written.keys() - parents.keys())
    if len(roots) > 1:
        raise InvalidInput(
            f"The edges have {len(roots):,} roots: {some([written[root] for root in roots], most=_SHOWN)}. "
            "A tree has one, so give them a common parent, or check their spelling."
        )
    labels = {key: LAYER_MARK.sub("", name) for key, name in written.items()}
    nodes = {
        user_id(key): Node(label, (user_id(parents[key]),), (USER,)) if key in parents else Node(label)
        for key, label in labels.items()
    }
    given = Evidence("a leaf of your edges")
    leaves = [key for key in sorted(parents.keys() - parents.values()) if labels[key] == written[key]]
    return Draft(
        lexicon, user_id(roots[0]), nodes, {k: Entry(written[k], user_id(k), evidence=given) for k in leaves}
    )


def own_layers(draft: Draft, homes: Iterable[str]) -> dict[str, int]:
    """The `top` of each of a user's classes. It is one less than its parent's, unless its name gives its layer.

    A stated layer is raised if it is too low for the classes under it, as can happen in an edited export.
    """
    stated = {id: int(m[1]) for id in draft.nodes if (m := LAYER_MARK.search(id.replace("_", " ")))}
    order, least = draft.downward(), dict.fromkeys(homes, 0) | {draft.root: 1} | stated
    for id in reversed(order[1:]):
        if id in least:
            least[draft.parent(id)] = max(least.get(draft.parent(id), 0), least[id] + 1)
    tops = {draft.root: max(least[draft.root], 1)}
    for id in order[1:]:
        if least.get(id):
            tops[id] = least[id] if id in stated else tops[draft.parent(id)] - 1
    return tops


def parent_of(edges: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Each child's one parent, by normalized name."""
    parents: dict[str, str] = {}
    for child, parent in sorted(edges):
        if parents.setdefault(normalize(child), normalize(parent)) != normalize(parent):
            raise InvalidInput(
                f"{child!r} has two parents, {parents[normalize(child)]!r} and {parent!r}. In a tree it has one."
            )
    refuse_cycles(parents)
    return parents


def refuse_cycles(parents: dict[str, str]) -> None:
    """Each name is followed up only as far as one already seen. `nx.find_cycle` takes quadratic time on a chain."""
    walk_of: dict[str, str] = {}
    for start in sorted(parents):
        name = start
        while name in parents and name not in walk_of:
            walk_of[name] = start
            name = parents[name]
        if walk_of.get(name) == start:
            cycle = [name]
            while len(cycle) == 1 or cycle[-1] != name:
                cycle.append(parents[cycle[-1]])
            raise InvalidInput(f"There is a cycle: {some(cycle, ' → ', _SHOWN)}. Remove one of its edges.")

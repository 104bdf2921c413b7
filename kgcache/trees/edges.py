"""A user's own tree, from [child, parent] pairs."""

import re
from collections.abc import Iterable, Sequence

import networkx as nx

from kgcache.errors import InvalidInput
from kgcache.lexicon import Lexicon
from kgcache.lexicon.links import Evidence
from kgcache.names import normalize
from kgcache.trees.draft import Draft
from kgcache.trees.spec import spellings
from kgcache.trees.tree import Entry, Node

USER = "user"
"""The source of a user's own classes, and the origin of their edges."""

_SHOWN = 10
_LAYER_NOTE = re.compile(r"(?<=\S) \(layer \d+\)$")  # how an export tells namesakes apart


def user_id(name: str) -> str:
    """The id of a user's class.

    >>> user_id("Kitchen utensils")
    'user:kitchen_utensils'
    """
    return "user:" + normalize(name).replace(" ", "_")


def from_edges(lexicon: Lexicon, edges: Sequence[tuple[str, str]]) -> Draft:
    """The leaves are the objects."""
    written = spellings(name for edge in edges for name in edge)
    parents = parent_of(edges)
    graph = nx.DiGraph(sorted(parents.items()))
    roots = sorted(written.keys() - parents.keys())
    if len(roots) > 1:
        raise InvalidInput(
            f"The edges have {len(roots):,} roots: {_some(written[root] for root in roots)}. "
            "A tree has one, so give them a common parent, or check their spelling."
        )
    labels = {key: _LAYER_NOTE.sub("", name) for key, name in written.items()}
    nodes = {
        user_id(key): Node(label, (user_id(parents[key]),), (USER,)) if key in parents else Node(label)
        for key, label in labels.items()
    }
    given = Evidence("a leaf of your edges")
    leaves = (key for key, children in graph.in_degree if not children)
    return Draft(
        lexicon, user_id(roots[0]), nodes, {k: Entry(written[k], user_id(k), evidence=given) for k in leaves}
    )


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
    """Follows each name up only as far as one already seen, as `nx.find_cycle` is quadratic on a chain."""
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
            raise InvalidInput(f"There is a cycle: {_some(cycle, ' → ')}. Remove one of its edges.")


def _some(names: Iterable[str], separator: str = ", ") -> str:
    shown = [repr(name) for name in names]
    return separator.join(shown if len(shown) <= _SHOWN else [*shown[:_SHOWN], "…"])

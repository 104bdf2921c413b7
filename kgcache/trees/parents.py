"""Among a concept's parents, the one that suits the list."""

from collections import Counter
from collections.abc import Iterable

import networkx as nx

from kgcache.trees.worth import breadth

_LOYALTY = 4  # how much better another parent must fit than the one that the source prefers
_SMOOTHING = (
    30  # concepts added to every class's breadth, so that one neighbour in a tiny class is not decisive
)


def ranked_parents(graph: "nx.DiGraph[str]", concepts: Iterable[str]) -> dict[str, list[str]]:
    """Each node's parents, the best first.

    A parent fits by how densely the other listed concepts fill a class that only it leads to: a spoon is
    cutlery among forks and knives, and a container among jars and tins.
    """
    parents = {id: list(graph.successors(id)) for id in graph}
    forks = [id for id, found in parents.items() if len(found) > 1]
    if not forks:
        return parents

    above: dict[str, set[str]] = {}
    for id in reversed(list(nx.topological_sort(graph))):
        above[id] = {id}.union(*(above[parent] for parent in parents[id]))
    listed = Counter(id for concept in set(concepts) for id in above[concept])

    for id in forks:
        shared = set.intersection(*(above[parent] for parent in parents[id]))
        fit = {
            parent: max(
                ((listed[c] - listed[id]) / (breadth(c) + _SMOOTHING) for c in above[parent] - shared),
                default=-1,
            )
            for parent in parents[id]
        }
        fit[parents[id][0]] *= _LOYALTY
        parents[id].sort(key=fit.__getitem__, reverse=True)
    return parents

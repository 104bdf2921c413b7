"""The paper's classes: from a term's many parents to nested sets of superclasses.

A parent is chosen by its weight and by agreement: how many other objects have it, and how much else
they have in common with this one. So among fruit an apple is no computer brand, however heavy that edge.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import networkx as nx

from kgcache.progress import Progress
from kgcache.sources.cache.edges import Edge
from kgcache.sources.conceptnet.graph import Graph

Terms = tuple[str, ...]
Candidates = dict[str, float]
"""The weight behind each candidate parent of a set."""

SIZE = 5
STEPS = 5

_PARENTS = 100  # Only so many of a term's heaviest parents are considered.
# At each step, the share of the best score that a parent needs. It rises so that higher layers merge more.
_SHARE = (0.2, 0.3, 0.4, 0.5, 0.6)
_ALONE = 1e-3  # The agreement of a parent that no other object has.
_INTANGIBLE = 0.3  # The factor on a parent that cannot be a tangible thing.


def climb(terms: Iterable[str], graph: Graph, progress: Progress) -> dict[Terms, tuple[Terms, list[Edge]]]:
    """For each set on the way up from `terms`, the set above it and the edges that lead there.

    A set is given its parent once, at whichever layer it is first met, which is why sets nest.
    """
    above: dict[Terms, tuple[Terms, list[Edge]]] = {}
    followed: nx.DiGraph[str] = nx.DiGraph()  # An edge that would close a cycle is never added.
    level: Counter[Terms] = Counter((term,) for term in set(terms))
    for step in range(STEPS):
        members = sorted({member for terms in level for member in terms})
        graph.load(members)
        progress("Choosing superclasses", step, STEPS)
        followed.add_nodes_from(members)
        edges = {member: _upward(member, graph, followed) for member in members}
        scores = _scores({terms: _candidates(terms, edges, graph) for terms in sorted(level)}, level)
        for terms in sorted(level.keys() - above.keys()):
            parents, used = _choose(terms, scores[terms], _SHARE[step], edges, followed)
            if used:
                above[terms] = parents, used
        below, level = level, Counter()
        for terms, objects in below.items():
            level[above[terms][0] if terms in above else terms] += objects
    return above


def _upward(term: str, graph: Graph, followed: "nx.DiGraph[str]") -> list[Edge]:
    """A term's edges that do not lead back down."""
    return [
        edge for edge in graph.untagged(term)[:_PARENTS] if not _closes_cycle(term, edge.target, followed)
    ]


def _closes_cycle(term: str, parent: str, followed: "nx.DiGraph[str]") -> bool:
    if followed.has_edge(term, parent):
        return False
    return parent == term or (parent in followed and nx.has_path(followed, parent, term))


def _candidates(terms: Terms, edges: Mapping[str, list[Edge]], graph: Graph) -> Candidates:
    candidates: Candidates = defaultdict(float)
    for term in terms:
        if not edges[term]:
            candidates[term] += 1  # A term with no parent stays in the set above.
        for edge in edges[term]:
            candidates[edge.target] += edge.weight * (
                1 if graph.can_be_tangible(edge.target) else _INTANGIBLE
            )
    return candidates


def _scores(candidates: Mapping[Terms, Candidates], objects: Mapping[Terms, int]) -> dict[Terms, Candidates]:
    """Weight × √(other objects with that parent) × (their mean cosine similarity to this set)²."""
    holders = Counter(parent for weights in candidates.values() for parent in weights)
    vectors = {}
    for terms, weights in candidates.items():
        length = math.hypot(*weights.values())
        vectors[terms] = {
            parent: weight / length for parent, weight in weights.items() if holders[parent] > 1
        }

    # Summing each parent's vectors once avoids comparing every pair of sets.
    sharers: Counter[str] = Counter()
    sums: dict[str, Candidates] = defaultdict(lambda: defaultdict(float))
    for terms, vector in vectors.items():
        for parent in vector:
            sharers[parent] += objects[terms]
            for other, value in vector.items():
                sums[parent][other] += objects[terms] * value

    def agreement(terms: Terms, parent: str) -> float:
        own, vector = objects[terms], vectors[terms]
        if parent not in vector:
            return _ALONE
        others = sharers[parent] - own
        similarity = sum(value * (sums[parent][key] - own * value) for key, value in vector.items()) / others
        return _ALONE + math.sqrt(others) * similarity**2

    return {
        terms: {parent: weight * agreement(terms, parent) for parent, weight in weights.items()}
        for terms, weights in candidates.items()
    }


def _choose(
    terms: Terms,
    scores: Candidates,
    share: float,
    edges: Mapping[str, list[Edge]],
    followed: "nx.DiGraph[str]",
) -> tuple[Terms, list[Edge]]:
    chosen: list[str] = []
    used: list[Edge] = []
    for parent in sorted(scores, key=lambda parent: (-scores[parent], parent)):
        if len(chosen) == SIZE or (used and scores[parent] < share * scores[chosen[0]]):
            break
        ways = [
            (term, edge)
            for term in terms
            for edge in edges[term]
            if edge.target == parent and not _closes_cycle(term, parent, followed)
        ]
        if ways or (parent in terms and not edges[parent]):
            chosen.append(parent)
            used += [edge for _, edge in ways]
            followed.add_edges_from((term, parent) for term, _ in ways)
    return tuple(sorted(chosen)), used

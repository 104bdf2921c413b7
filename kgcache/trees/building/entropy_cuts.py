"""The `auto` layers of a WordNet tree, chosen so that each layer abstracts away about as many bits as the next.

Classes are added one at a time from the root down, and a cut is the classes added so far, so cuts nest.
Everyday categories come first, one rank at a time: artifact, then clothing, then footwear. After each rank, a
class that is much larger than its neighbours is split by the concepts that tell most about its objects.
"""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Mapping
from heapq import heapify, heappop, heappush
from itertools import pairwise
from math import log2

from kgcache.names import normalize
from kgcache.trees.building.draft import Draft
from kgcache.trees.building.edges import USER
from kgcache.trees.measuring.bits import entropy

_MAX_BITS = 10.5
"""The most bits to spread over the layers. With more, the first layer of a long list would merge little."""
_MIN_STEP_BITS = 0.8
"""The fewest bits to aim for between two layers, so that a short list gets fewer layers."""
_MIN_GAIN_BITS = 0.3
"""The fewest bits that a layer must abstract away to be worth a network of its own."""
_DOMINANT_SHARE = 2 / 3
"""The first rank is no layer if one of its classes holds more than this share of the objects."""
_RARE_WORD_WEIGHT = 0.25
"""The share of a concept's information that counts if its name is not a common word."""

Candidates = dict[str, tuple[float, int]]
"""Concepts that are not everyday categories, each with the weight of its information and its depth."""


def informative_cuts(draft: Draft, homes: Mapping[str, int], most: int) -> dict[str, int]:
    """The highest layer of each class, for at most `most` layers. `homes` counts the objects on each node."""
    if not homes:
        return {draft.root: 1}
    detail = min(entropy(sorted(homes.values())), _MAX_BITS)
    step = max(detail / most, _MIN_STEP_BITS)
    targets = [step * layer for layer in range(1, most) if layer <= 2 or step * (layer + 0.5) < detail]
    partition = _Partition(draft, homes)
    ends = partition.grow(until=step * (len(targets) + 0.5))
    # The second rank (food, clothing, vehicle) is the one that people sort by. It replaces the nearest
    # target, and it is preferred to any other rank that divides the list in the same way.
    if targets and len(ends) > 1 and (kinds := partition.entropies[ends[1]]) >= _MIN_STEP_BITS:
        targets = sorted([kinds, *sorted(targets, key=lambda target: abs(target - kinds))[1:]])
    cuts = _choose(targets, ends[1:2] + (ends[partition.has_dominant_class :] or ends), partition.entropies)
    tops = {id: len(cuts) - bisect_left(cuts, number) for number, id in enumerate(partition.order, 1)}
    return {id: top for id, top in tops.items() if top} | {draft.root: len(cuts) + 1}


def _choose(targets: list[float], ends: list[int], entropies: list[float]) -> list[int]:
    """Choose a cut near each target entropy, as a number of classes. Whole ranks read best, so they are preferred."""
    ranks = [end for end in ends if end]
    cuts: list[int] = []
    for target in targets if ranks else ():
        cut = min(ranks, key=lambda end: round(abs(entropies[end] - target), 9))
        if not cuts or entropies[cut] - entropies[cuts[-1]] >= _MIN_GAIN_BITS:
            cuts.append(cut)
    while 1 < len(cuts) < len(targets):
        low, high = max(pairwise(entropies[cut] for cut in cuts), key=lambda gap: gap[1] - gap[0])
        cut = bisect_left(entropies, (low + high) / 2)
        if min(entropies[cut] - low, high - entropies[cut]) < _MIN_STEP_BITS:
            break
        insort(cuts, cut)
    return cuts


class _Partition:
    """A partition of the objects that gets finer as classes are added."""

    def __init__(self, draft: Draft, homes: Mapping[str, int]) -> None:
        self._draft = draft
        self._free = dict(draft.sizes(homes))  # how many objects below each node no class below it has taken
        self._total = self._free[draft.root]
        self._classes = {draft.root}
        self.order: list[str] = []
        self.entropies = [0.0]
        """Item n is the entropy of the partition by the first n classes."""
        self.has_dominant_class = False
        """Whether one class of the first rank holds most of the objects."""

    def grow(self, until: float) -> list[int]:
        """Add classes until the entropy passes `until`. Returns how many there were at the end of each rank."""
        categories, concepts = self._candidates()
        ends = []
        others: Candidates = {}
        for rank in range(len(categories) + 1):
            for id in sorted(categories.get(rank, ()), key=lambda id: (-self._free[id], id)):
                self._add(id)
            if rank == 0:  # only unknown names should stay at the root
                for id in sorted(concepts[0]):
                    if self._draft.parent(id) == self._draft.root and self._free[id]:
                        self._add(id)
            others |= concepts.get(rank, {})
            typical = self._total / 2 ** self.entropies[-1]
            self._split(others, least=typical / 2, until=until)
            ends.append(len(self.order))
            if rank == 0:
                self.has_dominant_class = (
                    max(self._free[id] for id in self._classes) > _DOMINANT_SHARE * self._total
                )
            if self.entropies[-1] > until:
                return ends
        # Past the last category, each halving of the smallest class allowed counts as a rank.
        while typical > 2 and self.entropies[-1] <= until:
            typical /= 2
            self._split(others, least=typical / 2, until=until)
            ends.append(len(self.order))
        return ends

    def _candidates(self) -> tuple[dict[int, list[str]], dict[int, Candidates]]:
        """The categories and the other concepts, by rank. A node's rank is the number of categories above it."""
        draft, index = self._draft, self._draft.lexicon.wordnet
        inner = {draft.parent(id) for id in self._free}
        categories: dict[int, list[str]] = defaultdict(list)
        concepts: dict[int, Candidates] = defaultdict(dict)
        below = {draft.root: 0}  # the rank of a node's children
        for id, depth in draft.depths().items():
            if id == draft.root or id not in self._free:
                continue
            parent, word = draft.parent(id), normalize(draft.nodes[id].label)
            rank = below[id] = below[parent]
            alone = rank > 1 and self._free[id] == 1 and id not in inner  # it would abstract nothing
            if alone or word == normalize(draft.nodes[parent].label):
                continue
            # An ontology's classes, and a user's, were all made to sort things into.
            if index.is_category(id) if id in index else id in inner:
                categories[rank].append(id)
                below[id] += 1
            elif (
                id in inner or self._free[id] > 1 or (parent == draft.root and not id.startswith(f"{USER}:"))
            ):
                concepts[rank][id] = (1 if index.is_labelled(word) else _RARE_WORD_WEIGHT), depth
        return categories, concepts

    def _split(self, others: Candidates, least: float, until: float) -> None:
        """Add the most informative concepts that hold at least `least` objects. In a tie, the deepest wins.

        A concept's gain only falls as others are added, so only the best one in the heap needs computing again.
        """
        least = max(least, 2)

        def ranked(id: str) -> tuple[float, int, str]:
            return -round(others[id][0] * self._gain(id), 9), -others[id][1], id

        heap = [ranked(id) for id in others if self._free[id] >= least and id not in self._classes]
        heapify(heap)
        while heap and self.entropies[-1] <= until:
            stale = heappop(heap)
            gain, _, id = current = ranked(stale[2])
            if gain < 0 and self._free[id] >= least:
                if current == stale:
                    self._add(id)
                else:
                    heappush(heap, current)

    def _gain(self, id: str) -> float:
        """The bits, over all objects, that making `id` a class would add."""
        own = self._free[id]
        whole = self._free[next(above for above in self._draft.path(id) if above in self._classes)]
        return sum(part * log2(whole / part) for part in (own, whole - own) if part)

    def _add(self, id: str) -> None:
        self.entropies.append(self.entropies[-1] + self._gain(id) / self._total)
        self.order.append(id)
        for above in self._draft.path(self._draft.parent(id)):
            self._free[above] -= self._free[id]
            if above in self._classes:
                break
        self._classes.add(id)

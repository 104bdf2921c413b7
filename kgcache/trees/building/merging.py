"""Adding one source's answer to a draft, so that all sources share one hierarchy.

A concept's ancestors are followed up to the first one that the tree already has under the same name, and the
concept is attached there. In a tree whose root is WordNet's, that one may be any of WordNet's classes.
"""

from collections.abc import Sequence
from itertools import chain

from msgspec.structs import replace

from kgcache.caching import cached_property
from kgcache.lexicon.wordnet import WordNet
from kgcache.names import normalize
from kgcache.sources.source import Mined
from kgcache.trees.building.draft import Draft
from kgcache.trees.tree import Node

JOINED = "kgcache"
"""The origin of an edge that joins one source's classes to another's, or to the root."""

_KINDS = 10
_SUPPORT = 3.0  # The log odds that a sense gains when one of the source's other classes is above it.


def add_mined(draft: Draft, mined: Mined, concepts: Sequence[str]) -> None:
    """Add `concepts` and what is above them. Nodes that the draft already has stay as they are."""
    graph, equivalents = mined.graph, _Equivalents(draft, mined)
    waiting = sorted(set(concepts), reverse=True)
    while waiting:
        if (id := waiting.pop()) in draft.nodes:
            continue
        if id not in graph:  # It is a class of WordNet's, or a sense that WordNet had ranked second.
            add_from_wordnet(draft, id)
            continue
        data = graph.nodes[id]
        edges = {equivalents.of(parent) or parent: graph.edges[id, parent]["origin"] for parent in graph[id]}
        if equivalent := equivalents.of(id) or equivalents.above(id):
            edges = {equivalent: next(iter(edges.values()), JOINED)}
        waiting += edges
        edges = edges or {draft.root: JOINED}
        gloss = "" if id in draft.lexicon.wordnet else data.get("gloss", "")
        members, level = tuple(data.get("members", ())), 0 if equivalent else data.get("level", 0)
        draft.nodes[id] = Node(
            data["label"], tuple(edges), tuple(edges.values()), gloss, members, level=level
        )
    for id, level in graph.nodes(data="level"):
        if (
            level
            and (equivalent := equivalents.of(id)) in draft.nodes
            and draft.root not in draft.lexicon.wordnet
        ):
            draft.nodes[equivalent] = replace(draft.nodes[equivalent], level=level)


def add_from_wordnet(draft: Draft, concept: str) -> None:
    """Add a WordNet concept and all its ancestors to the draft."""
    index = draft.lexicon.wordnet
    for id in index.ancestors(concept):
        parents = tuple(index.parents(id))
        origins = ("wordnet",) * len(parents) or (JOINED,)
        draft.nodes.setdefault(id, Node(index.label(id), parents or (draft.root,), origins))


def kinds(mined: Mined, id: str) -> list[str]:
    """The words for what a source says that a concept is, the nearest or likeliest first."""
    graph = mined.graph
    found = list(graph.nodes[id].get("kinds", ()))
    while len(found) < _KINDS and "kinds" not in graph.nodes[id] and graph[id]:
        found.append(graph.nodes[id := next(iter(graph[id]))]["label"])
    return [normalize(word) for word in found]


def support(index: WordNet, sense: str, words: Sequence[str]) -> int:
    """How many of `words` may mean a class above a WordNet concept."""
    above = set(index.ancestors(sense)[1:])
    return sum(not above.isdisjoint(index.odds(word)) for word in words)


class _Equivalents:
    """Finds the classes of the tree that are the same as a source's nodes."""

    def __init__(self, draft: Draft, mined: Mined) -> None:
        self._draft, self._mined, self._index = draft, mined, draft.lexicon.wordnet
        self._inner = {node.parents[0] for node in draft.nodes.values() if node.parents} - {draft.root}
        self._found: dict[str, str | None] = {}
        self._clusters = {id for id in self._inner if draft.nodes[id].level}

    def of(self, id: str) -> str | None:
        """The class of another source that is the same as the class `id`."""
        if id not in self._found:
            data = self._mined.graph.nodes[id]
            apart = "members" in data or not self._mined.graph.in_degree(id)
            self._found[id] = None if apart or id in self._draft.nodes else self._namesake(id, data["label"])
        return self._found[id]

    def above(self, id: str) -> str | None:
        """For a concept that may be of several kinds, the likeliest kind that is a class of the tree."""
        words = kinds(self._mined, id) if "kinds" in self._mined.graph.nodes[id] else []
        index = self._index
        if self._draft.root in index:
            supported = (self._sense(word, [other for other in words if other != word]) for word in words)
            return next(filter(None, chain(supported, map(index.everyday_sense, words))), None)
        classes = (self._classes[word] for word in words if word in self._classes)
        return next((equivalent for equivalent in classes if equivalent in self._clusters), None)

    @cached_property
    def _classes(self) -> dict[str, str]:
        nodes = self._draft.nodes
        return {normalize(nodes[id].label): id for id in sorted(self._inner) if not nodes[id].members}

    def _namesake(self, id: str, label: str) -> str | None:
        index, word = self._index, normalize(label)
        if self._draft.root in index:
            return None if id in index else self._sense(word, kinds(self._mined, id))
        equivalent = self._classes.get(word)
        if (
            equivalent is None
            or equivalent.partition(":")[0] == id.partition(":")[0]
            or (id in index and equivalent in index)
        ):
            return None
        # Of a word's senses, only the everyday one is what another source means by it.
        senses = [concept for concept in (id, equivalent) if concept in index]
        return (
            equivalent
            if all(index.is_category(s) or s == index.everyday_sense(word) for s in senses)
            else None
        )

    def _sense(self, word: str, others: Sequence[str]) -> str | None:
        """The sense of `word` that has `others` among its ancestors. If none has, only a category is safe to take."""
        index = self._index
        odds = index.odds(word)
        backing = {sense: support(index, sense, others) for sense in odds}
        sense = max(odds, key=lambda sense: odds[sense] + _SUPPORT * min(backing[sense], 2), default=None)
        return sense if sense and (backing[sense] or index.is_category(sense)) else None

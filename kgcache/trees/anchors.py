"""Anchors: the WordNet concepts by which an unlisted object finds its class in any kind of tree."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Mapping

from kgcache.names import fold
from kgcache.progress import silent
from kgcache.sources.wordnet.index import wordnet
from kgcache.sources.wordnet.source import WordNetSource
from kgcache.trees.draft import Draft
from kgcache.trees.layers import Layers
from kgcache.trees.tree import ROOT, climb

_VOTERS = 3_000
_MAJORITY = 0.5
_BREADTH = 8_000  # a wider concept, such as artifact, says too little about what belongs with it

Mark = tuple[int, str]
"""A layer and one of a class's ids there."""


def anchors(draft: Draft, layers: Layers) -> dict[str, int]:
    index = wordnet()
    # Below a class, only a node with a choice of parents can lead elsewhere than WordNet would.
    own = {
        id: layers.leaves[id]
        for id, node in draft.nodes.items()
        if (node.top or len(node.parents) > 1) and id in layers.leaves and id != draft.root and id in index
    }
    if draft.root not in index:
        own = _by_vote(draft, layers) | {id: leaf for id, leaf in own.items() if leaf != ROOT}
    return dict(sorted(own.items()))


def _by_vote(draft: Draft, layers: Layers) -> dict[str, int]:
    """Each listed name, and each class's label, votes for its class at every WordNet concept above it.

    So when the listed fruit and bread are in a user's class "groceries", an unseen cheese goes there too.
    """
    index = wordnet()
    classes = {fold(found.label): leaf for leaf, found in enumerate(layers.classes[0]) if len(found.ids) == 1}
    voters = {name: leaf for name, leaf in (classes | layers.objects).items() if leaf != ROOT and name}
    names = sorted(voters, key=lambda name: (zlib.crc32(name.encode()), name))[:_VOTERS]
    known = {name: draft.objects[name].concept for name in names if name in draft.objects}
    senses = {name: concept for name, concept in known.items() if concept and concept in index}

    votes: dict[str, Counter[int]] = defaultdict(Counter)
    for name, link in sorted(WordNetSource().mine(names, senses, silent).links.items()):
        for concept in index.ancestors(link.concept):
            votes[concept][voters[name]] += 1

    marks = {leaf: _marks(layers, leaf) for leaf in {voters[name] for name in names}}
    # A class may also be chosen for the sake of those below it.
    wider = {
        leaf: [layers.leaves[id] for _, id in found if id in draft.nodes and draft.nodes[id].top]
        for leaf, found in marks.items()
    }
    marks |= {leaf: _marks(layers, leaf) for leaves in wider.values() for leaf in leaves}
    winners = {
        concept: _winner(ballot, {*ballot, *(other for leaf in ballot for other in wider[leaf])}, marks)
        for concept, ballot in votes.items()
        if index.breadth(concept) <= _BREADTH
    }
    return {
        concept: leaf
        for concept, leaf in winners.items()
        if {winners.get(parent, ROOT) for parent in index.parents(concept)} != {leaf}
    }


def _marks(layers: Layers, leaf: int) -> list[Mark]:
    return [(layer, id) for layer, found in enumerate(climb(layers.classes, leaf)[:-1]) for id in found.ids]


def _winner(ballot: Counter[int], candidates: set[int], marks: Mapping[int, list[Mark]]) -> int:
    """The class whose marks most voters share: the narrowest that holds a majority, or else the most typical."""
    shared: Counter[Mark] = Counter()
    for leaf, votes in ballot.items():
        shared.update(dict.fromkeys(marks[leaf], votes))
    needed = _MAJORITY * ballot.total()
    return max(sorted(candidates), key=lambda leaf: sum(shared[mark] - needed for mark in marks[leaf]))

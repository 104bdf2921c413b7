"""Anchors: the WordNet concepts by which an unlisted object finds its class in any kind of tree."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Mapping

from kgcache.lexicon.wordnet import WordNet
from kgcache.names import normalize
from kgcache.progress import silent
from kgcache.sources.wordnet.source import WordNetSource
from kgcache.trees.building.draft import Draft
from kgcache.trees.building.layers import Layers
from kgcache.trees.tree import ROOT, climb

_VOTERS = 3_000  # Of a longer list, only a sample votes.
_REACH = 800  # One vote can decide for a concept with so many concepts below it.
_MOST_VOTES = 10  # More votes than this do not reach any further.

Feature = tuple[str, int]
"""What objects can have in common. It is a class's id with 0, or a term of a ConceptNet set with its layer."""


def anchors(draft: Draft, layers: Layers) -> dict[str, int]:
    """WordNet's own classes are their own anchors. Any other class gets anchors from the votes of its objects."""
    index = draft.lexicon.wordnet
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
    index = draft.lexicon.wordnet
    classes = {
        normalize(found.label): leaf for leaf, found in enumerate(layers.classes[0]) if len(found.ids) == 1
    }
    voters = {name: leaf for name, leaf in (classes | layers.objects).items() if leaf != ROOT and name}
    names = sorted(voters, key=lambda name: (zlib.crc32(name.encode()), name))[:_VOTERS]
    known = {name: draft.objects[name].concept for name in names if name in draft.objects}
    senses = {name: concept for name, concept in known.items() if concept and concept in index}

    votes: dict[str, Counter[int]] = defaultdict(Counter)
    for name, link in sorted(WordNetSource(lexicon=draft.lexicon).mine(names, senses, silent).links.items()):
        for concept in index.ancestors(link.concept):
            votes[concept][voters[name]] += 1

    features = {leaf: _features(draft, layers, leaf) for leaf in {voters[name] for name in names}}
    # Voters who disagree on their own class may agree on one above it.
    wider = {
        leaf: {leaf, *(layers.leaves[id] for id, layer in found if not layer)}
        for leaf, found in features.items()
    }
    features |= {leaf: _features(draft, layers, leaf) for leaf in set().union(*wider.values())}
    winners = {
        concept: _winner(tally, {other for leaf in tally for other in wider[leaf]}, features)
        for concept, tally in votes.items()
        if _reaches(index, tally.total(), concept)
    }
    return {
        concept: leaf
        for concept, leaf in winners.items()
        if {winners.get(parent, ROOT) for parent in index.parents(concept)} != {leaf}
    }


def _reaches(index: WordNet, votes: int, concept: str) -> bool:
    """Whether so many votes can decide for a whole concept. One apple does for food, but nothing does for artifacts."""
    narrow = index.is_category(concept) and any(map(index.is_category, index.ancestors(concept)[1:]))
    return narrow or index.breadth(concept) <= _REACH * min(votes, _MOST_VOTES)


def _features(draft: Draft, layers: Layers, leaf: int) -> set[Feature]:
    return {
        (id, 0 if id in draft.nodes and draft.nodes[id].top else layer)
        for layer, found in enumerate(climb(layers.classes, leaf)[:-1], 1)
        for id in found.ids
    }


def _winner(tally: Counter[int], candidates: set[int], features: Mapping[int, set[Feature]]) -> int:
    """The narrowest class that holds a majority, or else the one whose features are most widely shared."""
    holders: Counter[Feature] = Counter()
    for leaf, votes in tally.items():
        holders.update(dict.fromkeys(features[leaf], votes))
    voters = tally.total()

    def support(leaf: int) -> tuple[int, int, int]:
        return sum(2 * holders[feature] - voters for feature in features[leaf]), -len(features[leaf]), -leaf

    return max(candidates, key=support)

"""What each object is, by all its ways up at once: a weight for each term that they pass."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

from kgcache.lexicon.wordnet import WordNet
from kgcache.progress import Progress
from kgcache.sources.conceptnet.graph import Graph
from kgcache.sources.conceptnet.terms import Sense, label

Profile = Mapping[str, float]

EVERYDAY = 10.0
"""How much more a parent counts when it suits the object's everyday sense: a keg's vessel is no boat."""

_STEPS = 3
_PARENTS = 10  # the likeliest of a sense's parents, which are followed
_DECAY = 0.7  # for each step after the first
_OWN = 0.5  # of the term itself, which makes "fruit" like the apples below it
_FAINT = 0.005
_TAG_TERMS = {"body": "body_part", "object": "natural_object"}
_TAG_WEIGHTS = {"artifact": 0.05}  # nearly everything is one


def profiles(
    terms: Sequence[str], graph: Graph, index: WordNet, everyday: float, progress: Progress
) -> dict[str, Profile]:
    """The chance that a walk from each term passes another. A tag is an ancestor too: a `wn/food` is food."""
    meanings = cache(lambda term: index.odds(label(term)).keys())
    classes = {term: _everyday_classes(index, term) for term in terms}

    def step(term: str, sense: Sense) -> dict[Sense, float]:
        weights = Counter(
            {
                parent: weight * (1 if meanings(parent.term).isdisjoint(classes[term]) else everyday)
                for parent, weight in graph.parents(sense).items()
            }
        ).most_common(_PARENTS)
        total = sum(weight for _, weight in weights)
        return {parent: weight / total for parent, weight in weights}

    found = {term: defaultdict[str, float](float) for term in terms}
    walks = {term: {Sense(term): 1.0} for term in terms}
    for number in range(_STEPS):
        progress("Reading superclasses", number, _STEPS)
        graph.load(sense.term for walk in walks.values() for sense in walk)
        for term, walk in walks.items():
            reached: dict[Sense, float] = defaultdict(float)
            for sense, chance in walk.items():
                for parent, share in step(term, sense).items():
                    reached[parent] += chance * share
            for parent, chance in reached.items():
                found[term][parent.term] += chance
                if (kind := parent.tag.removeprefix("wn/")) != parent.tag:
                    found[term][_TAG_TERMS.get(kind, kind)] += chance * _TAG_WEIGHTS.get(kind, 1)
            walks[term] = {parent: chance * _DECAY for parent, chance in reached.items() if chance > _FAINT}
    return {term: {t: w for t, w in found[term].items() if w > _FAINT} | {term: _OWN} for term in terms}


def _everyday_classes(index: WordNet, term: str) -> set[str]:
    """By WordNet's own hypernyms as well as the mended ones, since ConceptNet copied the former."""
    found = [sense] if (sense := index.everyday_sense(label(term))) else []
    for below in found:
        found += {*index.parents(below), *index.hypernyms(below)}.difference(found)
    return set(found)

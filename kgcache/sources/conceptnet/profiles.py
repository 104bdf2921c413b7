"""An object's profile: a weight for each of its ancestors, summed over all paths that lead to it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

from kgcache.lexicon.wordnet import WordNet
from kgcache.progress import Progress
from kgcache.sources.conceptnet.graph import Graph
from kgcache.sources.conceptnet.terms import Sense, label

Profile = Mapping[str, float]

EVERYDAY = 10.0
"""How much more a parent counts if it suits the object's everyday sense. A keg is a vessel, but not a boat."""

_STEPS = 3
_PARENTS = 10  # Only so many of a sense's likeliest parents are followed.
_DECAY = 0.7  # Each step after the first multiplies a weight by this.
_OWN = 0.5  # The weight of the term itself, which makes "fruit" similar to the apples below it.
_NEGLIGIBLE = 0.005
_TAG_TERMS = {"body": "body_part", "object": "natural_object"}
_TAG_WEIGHTS = {"artifact": 0.05}  # Nearly everything is an artifact, so that tag tells little.


def profiles(
    terms: Sequence[str], graph: Graph, index: WordNet, everyday: float, progress: Progress
) -> dict[str, Profile]:
    """The chance that a random walk up from each term passes another. A sense tag such as `wn/food` counts too."""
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
            walks[term] = {
                parent: chance * _DECAY for parent, chance in reached.items() if chance > _NEGLIGIBLE
            }
    return {term: {t: w for t, w in found[term].items() if w > _NEGLIGIBLE} | {term: _OWN} for term in terms}


def _everyday_classes(index: WordNet, term: str) -> set[str]:
    """The ancestors of a term's everyday sense. WordNet's unmended ones count too, since ConceptNet copied those."""
    found = [sense] if (sense := index.everyday_sense(label(term))) else []
    for below in found:
        found += {*index.parents(below), *index.hypernyms(below)}.difference(found)
    return set(found)

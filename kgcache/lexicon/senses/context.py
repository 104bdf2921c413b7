"""What a list of names is about, and so which senses and parents suit it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from math import log

from kgcache.lexicon.wordnet import ROOT, WordNet

PRIOR_NAMES = 1.0
"""How many names the usual mix of categories counts for, when it is blended with the list's own mix."""
STRAYS = 0.3
"""The share of any list that is taken to be unrelated to the rest."""
MOST_LIFT = 20.0
"""The most by which a list can multiply a sense's odds.

Without a cap one sausage, being a rare thing, would turn the dog listed beside it into a frankfurter.
"""
PREFERRED_PARENT = 1.0
"""The log odds that the list must overcome to change a concept's parent."""
THEMED = 10_000
"""A list of more concepts than this is a dictionary, whose mix says nothing about any one of them."""

Votes = Mapping[str, float]


class Context:
    """Each name votes for its categories. A concept fits the list if its categories win more votes than usual."""

    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
        self._tally: dict[str, float] = {}
        self._lineages: dict[str, tuple[tuple[str, float], ...]] = {ROOT: ((ROOT, 1.0),)}

    def votes_for(self, shares: Mapping[str, float]) -> Votes:
        """Turn a name's probabilities for concepts into votes for all the categories above them."""
        votes: dict[str, float] = defaultdict(float)
        for concept, share in shares.items():
            for category, _ in self._lineage(concept):
                votes[category] += share
        return votes

    def count(self, cast: Iterable[Votes]) -> None:
        """Add up the votes of all names, in place of any earlier count."""
        self._tally = defaultdict(float)
        for votes in cast:
            for category, share in votes.items():
                self._tally[category] += share

    def fit(self, concept: str, own: Votes) -> float:
        """The log of how much likelier the list makes `concept`, leaving out the name's `own` votes.

        Each step down from the root compares a category's share of the list with its usual share. The smoothing
        lets a category keep its parent's fit when the parent has no votes.
        """
        lift, above = 1.0, None
        for category, usual in self._lineage(concept):
            votes = max(self._tally.get(category, 0) - own.get(category, 0), 0)
            if above is not None:
                lift *= (votes / usual + PRIOR_NAMES) / (above + PRIOR_NAMES)
            above = votes
        return log(STRAYS + (1 - STRAYS) * min(lift, MOST_LIFT))

    def category(self, concept: str) -> str:
        return self._lineage(concept)[-1][0]

    def _lineage(self, concept: str) -> tuple[tuple[str, float], ...]:
        """The categories from the root down to `concept`, each with the share of its parent that it usually has."""
        if concept not in self._lineages:
            index = self._wordnet
            lineage = self._lineage(index.parents(concept)[0])
            if index.is_category(concept):
                share = (index.familiarity(concept) + 1) / (index.familiarity(lineage[-1][0]) + 1)
                lineage = (*lineage, (concept, share))
            self._lineages[concept] = lineage
        return self._lineages[concept]


def suit_parents(
    index: WordNet, concepts: Iterable[str], parents: Mapping[str, list[str]]
) -> dict[str, list[str]]:
    """Order each concept's parents so that the one that best suits the listed `concepts` comes first."""
    context, listed = Context(index), Counter(concepts)
    context.count([context.votes_for(listed)] if len(listed) <= THEMED else [])
    below: Counter[str] = Counter()
    for concept, count in listed.items():
        while parents[concept]:
            below[concept] += count
            concept = parents[concept][0]

    def ordered(concept: str, several: list[str]) -> list[str]:
        own = context.votes_for({concept: below[concept]})
        fits = {up: context.fit(up, own) + PREFERRED_PARENT * (up == several[0]) for up in several}
        return sorted(several, key=lambda up: (not index.is_tangible(up), -fits[up]))

    return {concept: ordered(concept, ups) if len(ups) > 1 else ups for concept, ups in parents.items()}

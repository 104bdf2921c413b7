"""Choosing each name's sense: its everyday odds, plus its own words, plus glosses, plus the list."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from math import exp

from kgcache.sources.source import Evidence, Link
from kgcache.sources.wordnet.clues import Scores, gloss_words, with_own_words
from kgcache.sources.wordnet.company import Ballot, Company
from kgcache.sources.wordnet.index import wordnet
from kgcache.sources.wordnet.reading import Reading

SHORT_LIST = 20
"""A list this short is usually about one thing. In a longer one, a match is more often chance."""
GLOSSED = 1.0
"""The log odds that a sense gains, in a short list, when its gloss names another of the objects."""
ROUNDS = 2
HOPELESS = -7.0
RUNNERS_UP = 3


@dataclass
class _Choice:
    """One name's senses, with their log odds after each kind of evidence."""

    reading: Reading
    everyday: Scores
    worded: Scores
    glossed: Scores
    final: Scores

    @classmethod
    def begin(cls, reading: Reading, heads: set[str], focus: float) -> "_Choice":
        everyday = wordnet().odds(reading.head)
        worded = with_own_words(everyday, reading)
        floor = max(worded.values()) + HOPELESS
        glossed = {sense: score for sense, score in worded.items() if score > floor}
        if len(glossed) > 1:
            own = set(wordnet().lemmas(reading.head))
            for sense in glossed:
                glossed[sense] += focus * GLOSSED * bool((gloss_words(sense) - own) & heads)
        return cls(reading, everyday, worded, glossed, glossed)

    def weigh(self, company: Company, own: Ballot, weight: float) -> None:
        if len(self.glossed) > 1:
            self.final = {s: score + weight * company.fit(s, own) for s, score in self.glossed.items()}

    def shares(self) -> Scores:
        """Probabilities, the likeliest first; of equals, the first in WordNet's order."""
        total = sum(map(exp, self.final.values()))
        ranked = sorted(self.final.items(), key=lambda item: -item[1])
        return {sense: exp(score) / total for sense, score in ranked}

    def link(self, company: Company) -> Link:
        (concept, confidence), *others = self.shares().items()
        reason = f"{self.reading.reason}, in {self._why(concept, company)}"
        runners_up = tuple((sense, round(share, 2)) for sense, share in others[:RUNNERS_UP])
        guessed = self.reading.guessed or wordnet().is_approximate(self.reading.head)
        return Link(concept, Evidence(reason, guessed, round(confidence, 2), runners_up))

    def _why(self, concept: str, company: Company) -> str:
        """The first kind of evidence that was enough."""
        if len(self.worded) == 1 and wordnet().is_approximate(self.reading.head):
            return "its nearest class (model-labelled)"
        if len(self.worded) == 1 and wordnet().is_supplied(self.reading.head):
            return "the sense of its synonym (model-labelled)"
        if len(self.worded) == 1:
            return "its only sense"
        if concept == _best(self.everyday):
            return "its everyday sense" + " (model-labelled)" * wordnet().is_labelled(self.reading.head)
        if concept == _best(self.worded):
            return f"the sense that suits {' '.join(self.reading.aside or self.reading.modifiers)!r}"
        if concept == _best(self.glossed):
            return "the sense whose gloss names another listed object"
        return f"the sense that suits the other objects ({wordnet().label(company.category(concept))})"


def choose(readings: Mapping[str, Reading], given: Collection[str]) -> dict[str, Link]:
    """Link each of `readings`, in a list that also holds the concepts `given`."""
    focus = SHORT_LIST / max(SHORT_LIST, len(readings) + len(given))
    heads = {wordnet().lemmas(reading.head)[-1] for reading in readings.values()}
    choices = {name: _Choice.begin(reading, heads, focus) for name, reading in readings.items()}
    company = Company()
    fixed = [company.ballot({concept: 1.0}) for concept in given]
    for _ in range(ROUNDS):  # senses decide the votes, and the votes the senses
        ballots = [company.ballot(choice.shares()) for choice in choices.values()]
        company.count(fixed + ballots)
        for choice, own in zip(choices.values(), ballots, strict=True):
            choice.weigh(company, own, weight=1 + focus / 2)
    return {name: choice.link(company) for name, choice in choices.items()}


def _best(scores: Scores) -> str:
    return max(scores, key=scores.__getitem__)

"""Choosing a sense for each name in a list.

The log odds of a sense are the sum of four terms: how usual it is, how well it suits the name's own words,
whether its gloss names another listed object, and how well it suits the list's categories.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from math import exp

from msgspec.structs import replace

from kgcache.lexicon.links import Evidence, Link
from kgcache.lexicon.names.modifiers import Scores
from kgcache.lexicon.names.phrases import NounPhrase
from kgcache.lexicon.senses.clues import Clues
from kgcache.lexicon.senses.context import Context, Votes
from kgcache.lexicon.wordnet import WordNet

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

    wordnet: WordNet
    phrase: NounPhrase
    everyday: Scores
    worded: Scores
    glossed: Scores
    final: Scores

    @classmethod
    def begin(cls, wordnet: WordNet, phrase: NounPhrase, heads: set[str], focus: float) -> "_Choice":
        clues, odds = Clues(wordnet), wordnet.odds(phrase.head)
        everyday = {sense: odds[sense] for sense in odds if sense in (phrase.senses or odds)}
        worded = clues.weigh(everyday, phrase)
        floor = max(worded.values()) + HOPELESS
        glossed = {sense: score for sense, score in worded.items() if score > floor}
        if len(glossed) > 1:
            own = set(wordnet.lemmas(phrase.head))
            for sense in glossed:
                glossed[sense] += focus * GLOSSED * bool((clues.gloss_words(sense) - own) & heads)
        return cls(wordnet, phrase, everyday, worded, glossed, glossed)

    def weigh(self, context: Context, own: Votes, weight: float) -> None:
        if len(self.glossed) > 1:
            self.final = {s: score + weight * context.fit(s, own) for s, score in self.glossed.items()}

    def shares(self) -> Scores:
        """The probability of each sense, the likeliest first. Ties keep WordNet's order."""
        total = sum(map(exp, self.final.values()))
        ranked = sorted(self.final.items(), key=lambda item: -item[1])
        return {sense: exp(score) / total for sense, score in ranked}

    def link(self, context: Context) -> Link:
        (concept, confidence), *others = self.shares().items()
        reason = f"{self.phrase.reason}, in {self._why(concept, context)}"
        runners_up = tuple((sense, round(share, 2)) for sense, share in others[:RUNNERS_UP])
        guessed = self.phrase.guessed or self.wordnet.is_approximate(self.phrase.head)
        return Link(concept, Evidence(reason, guessed, round(confidence, 2), runners_up))

    def _why(self, concept: str, context: Context) -> str:
        """Describe the first kind of evidence that was enough to choose `concept`."""
        if len(self.worded) == 1 and self.wordnet.is_approximate(self.phrase.head):
            return "its nearest class (model-labelled)"
        if len(self.worded) == 1 and self.wordnet.is_supplied(self.phrase.head):
            return "the sense of its synonym (model-labelled)"
        if len(self.worded) == 1:
            return "the only sense that they share" if self.phrase.senses else "its only sense"
        if concept == _best(self.everyday):
            return "its everyday sense" + " (model-labelled)" * self.wordnet.is_labelled(self.phrase.head)
        if concept == _best(self.worded):
            return f"the sense that suits {' '.join(self.phrase.hints or self.phrase.modifiers)!r}"
        if concept == _best(self.glossed):
            return "the sense whose gloss names another listed object"
        return f"the sense that suits the other objects ({self.wordnet.label(context.category(concept))})"


def choose(wordnet: WordNet, phrases: Mapping[str, NounPhrase], given: Collection[str]) -> dict[str, Link]:
    """Link each of `phrases`, in a list that also holds the concepts `given`."""
    focus = SHORT_LIST / max(SHORT_LIST, len(phrases) + len(given))
    clues, links = Clues(wordnet), {}
    for name, phrase in phrases.items():
        if other := clues.other_concept(phrase):
            links[name] = Link(
                other[1], Evidence(f"what {other[0]!r} makes of {phrase.head!r}", guessed=True)
            )
    phrases = {name: phrase for name, phrase in phrases.items() if name not in links}
    phrases = _apart_from_namesakes(wordnet, phrases)
    given = [*given, *(link.concept for link in links.values())]
    heads = {wordnet.lemmas(phrase.head)[-1] for phrase in phrases.values()}
    choices = {name: _Choice.begin(wordnet, phrase, heads, focus) for name, phrase in phrases.items()}
    context = Context(wordnet)
    fixed = [context.votes_for({concept: 1.0}) for concept in given]
    for _ in range(ROUNDS):  # The senses decide the votes, and the votes then revise the senses.
        votes = [context.votes_for(choice.shares()) for choice in choices.values()]
        context.count(fixed + votes)
        for choice, own in zip(choices.values(), votes, strict=True):
            choice.weigh(context, own, weight=1 + focus / 2)
    return links | {name: choice.link(context) for name, choice in choices.items()}


def _apart_from_namesakes(wordnet: WordNet, phrases: Mapping[str, NounPhrase]) -> dict[str, NounPhrase]:
    """A plain name does not take the sense that a hint gives its namesake: "cardigan" beside "Cardigan (corgi)"."""
    taken = set()
    for phrase in phrases.values():
        if phrase.hints:
            sense = _best(Clues(wordnet).weigh(wordnet.odds(phrase.head), phrase))
            if sense != wordnet.everyday_sense(phrase.head):
                taken.add((phrase.head, sense))

    def apart(phrase: NounPhrase) -> NounPhrase:
        if not taken or phrase.hints or phrase.modifiers or phrase.senses:
            return phrase
        odds = wordnet.odds(phrase.head)
        free = tuple(sense for sense in odds if (phrase.head, sense) not in taken)
        return replace(phrase, senses=free) if len(free) < len(odds) else phrase

    return {name: apart(phrase) for name, phrase in phrases.items()}


def _best(scores: Scores) -> str:
    return max(scores, key=scores.__getitem__)

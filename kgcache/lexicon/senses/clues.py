"""What a name's own words say about its sense. Scores are log odds."""

import re

from kgcache.lexicon.names.likeness import likeness
from kgcache.lexicon.names.modifiers import Modifiers, Scores
from kgcache.lexicon.names.phrases import NounPhrase
from kgcache.lexicon.wordnet import PAIRS, WordNet

HINT = 12.0
"""What a hint in brackets adds. No list outweighs it, so "crane (machine)" is a machine even among birds."""
NARROWER = 1.0
PAIRED = 1.5
"""What a plural adds to a sense that is worn in pairs: pumps are often shoes, and a pump seldom is."""
FARTHER = 0.5
"""The weight of an earlier modifier, relative to the one nearest the head."""

_WORD = re.compile(r"[a-z]{3,}")
# The information, in nats, that a shared class must exceed. Any two things are physical entities.
_TELLING = 1.0


class Clues:
    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet, self._modifiers = wordnet, Modifiers(wordnet)

    def weigh(self, odds: Scores, phrase: NounPhrase) -> Scores:
        """The log odds of each sense once the name's modifiers and hints are taken into account."""
        is_plural = phrase.head not in self._wordnet.lemmas(phrase.head)[-1:]
        if is_plural and not self._wordnet.means(phrase.head, PAIRS):
            odds = {sense: odds[sense] + PAIRED * self._is_paired(sense) for sense in odds}
        narrower = self._narrower(odds, phrase) if phrase.modifiers else []
        if len(odds) > 1:
            said = [self._modifiers.evidence(word, phrase.head) for word in reversed(phrase.modifiers)]
            hinted = self._hinted(odds, phrase)
            odds = {
                sense: score
                + max(
                    (FARTHER ** bool(at) * one.get(sense, 0) for at, one in enumerate(filter(None, said))),
                    default=0,
                )
                + HINT * (sense in hinted)
                for sense, score in odds.items()
            }
        narrower += self._narrower(odds, phrase) if phrase.modifiers else []
        return odds | dict.fromkeys(narrower, max(odds.values()) + NARROWER)

    def other_concept(self, phrase: NounPhrase) -> tuple[str, str] | None:
        """A modifier that makes the name mean none of its head's senses, and the concept that it gives."""
        if not phrase.modifiers or phrase.hints:
            return None
        if concept := self._modifiers.implied(phrase.modifiers[-1], phrase.head):
            return phrase.modifiers[-1], concept
        return likeness(self._wordnet, phrase.attributes, phrase.head)

    def _is_paired(self, sense: str) -> bool:
        return not PAIRS.isdisjoint(self._wordnet.ancestors(sense))

    def gloss_words(self, sense: str) -> set[str]:
        words = _WORD.findall(self._wordnet.gloss(sense).lower())
        return {*words, *(word.removesuffix("s") for word in words)}

    def _hinted(self, odds: Scores, phrase: NounPhrase) -> list[str]:
        """The senses that a hint in brackets points to.

        It first tries those that are a kind of the hint, then those whose category or gloss mentions it, and
        last those that share the most specific class with it.
        """
        if not phrase.hints:
            return []
        index, whole = self._wordnet, " ".join(phrase.hints)
        words = [whole] if index.lemmas(whole) else [word for word in phrase.hints if len(word) > 2]
        kinds = {kind for word in words for kind in index.odds(word)}
        if senses := [sense for sense in odds if not kinds.isdisjoint(index.ancestors(sense))]:
            return senses
        labels = {
            sense: " ".join(map(index.label, filter(index.is_category, index.ancestors(sense))))
            for sense in odds
        }
        # "Sports" finds sports equipment.
        if senses := [sense for sense in odds if set(words) & set(labels[sense].split())]:
            return senses
        forms = {form for word in words for form in index.lemmas(word)} - {*index.lemmas(phrase.head)}
        things = [sense for sense in odds if index.is_tangible(sense)]
        if senses := [sense for sense in things if forms & self.gloss_words(sense)]:
            return senses
        likeness = {
            sense: max(
                (
                    self._modifiers.closeness(word, sense)
                    + self._modifiers.evidence(word, phrase.head).get(sense, 0)
                    for word in words
                ),
                default=0,
            )
            for sense in things
        }
        return [sense for sense in things if likeness[sense] == max(likeness.values()) > _TELLING]

    def _narrower(self, odds: Scores, phrase: NounPhrase) -> list[str]:
        """The senses of the last modifier that are themselves a kind of the head.

        WordNet has a sense of "cotton" that is a thread, and it suits "cotton thread" better than any thread
        does.
        """
        index, modifier, best = self._wordnet, phrase.modifiers[-1], max(odds.values())
        if index.is_adjective(modifier) and not index.is_object(modifier):
            return []
        head = index.lemmas(phrase.head)[-1]
        return [
            sense
            for sense in filter(index.is_tangible, index.odds(modifier))
            if any(odds.get(parent) == best for parent in index.parents(sense))
            or head in index.lemmas(index.gloss(sense).partition(" ")[0])  # "coins made of gold"
        ]

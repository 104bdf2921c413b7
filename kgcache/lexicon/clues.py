"""What a name's own words, and the glosses of its senses, say about its sense. Scores are log odds."""

import re
from collections.abc import Sequence

from kgcache.lexicon.phrases import CUTS, FOOD, NounPhrase
from kgcache.lexicon.wordnet import WordNet

MODIFIER = 4.0
"""Enough to overturn an everyday sense: "plant pot"."""
ASIDE = 8.0
NARROWER = 1.0
SUITED = 1.0
"""The lead of the sense that the encoder chose. It is small, so that a gloss or the list can overrule it."""

_WORD = re.compile(r"[a-z]{3,}")
_ORGANISM = "wn:organism.n.01"
_STATES = """baked barbecued boiled boneless braised breaded canned chopped cooked cubed cured diced dried
    filleted fried frozen grilled leftover marinated minced peeled pickled poached raw roast roasted
    salted sauteed shredded sliced smoked steamed stewed thawed tinned uncooked"""
_PREPARED = {*_STATES.split(), *CUTS}
Scores = dict[str, float]


class Clues:
    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet

    def with_own_words(self, odds: Scores, phrase: NounPhrase) -> Scores:
        """`odds` moved by the name's modifiers and its words in brackets."""
        if len(odds) > 1 and phrase.modifiers:
            odds = odds | (
                self._as_food(odds)
                if any(map(self._prepares, phrase.modifiers))
                else self._suited(odds, phrase)
            )
            words = [word for word in phrase.modifiers if CUTS.isdisjoint(self._wordnet.lemmas(word))]
            odds = {sense: score + MODIFIER * self._clue(words, sense) for sense, score in odds.items()}
        if len(odds) > 1 and phrase.aside:
            odds = {sense: score + ASIDE * self._aside(phrase.aside, sense) for sense, score in odds.items()}
        return odds | self._narrower(odds, phrase) if phrase.modifiers else odds

    def gloss_words(self, sense: str) -> set[str]:
        words = _WORD.findall(self._wordnet.gloss(sense).lower())
        return {*words, *(word.removesuffix("s") for word in words)}

    def _suited(self, odds: Scores, phrase: NounPhrase) -> Scores:
        """The sense to which the last telling modifier turns the head."""
        senses = (self._wordnet.suited_sense(word, phrase.head) for word in reversed(phrase.modifiers))
        return next(({sense: SUITED} for sense in senses if sense and sense in odds), {})

    def _prepares(self, word: str) -> bool:
        return not _PREPARED.isdisjoint([word, *self._wordnet.lemmas(word)])

    def _as_food(self, odds: Scores) -> Scores:
        """A living thing that has been cut, cooked or preserved is food: "half chicken", "canned crab"."""
        index = self._wordnet
        if _ORGANISM not in index.ancestors(max(odds, key=odds.__getitem__)):
            return {}
        return {sense: score + MODIFIER for sense, score in odds.items() if FOOD in index.ancestors(sense)}

    def _clue(self, words: Sequence[str], sense: str) -> float:
        """How well the best of `words` points at `sense`, from 0 to 1."""
        index, best = self._wordnet, 0.0
        ancestors = index.ancestors(sense)
        for word in words:
            if not index.is_object(word) and index.cue(word) in ancestors:  # "fried" is said of food
                return 1.0
            meaning = index.everyday_sense(word)
            if not meaning or index.is_adjective(word) or meaning in ancestors:  # a dog toy is no dog
                continue
            if meaning in map(index.everyday_sense, self.gloss_words(sense)):
                return 1.0
            if next(filter(index.is_category, index.ancestors(meaning)), None) in ancestors:
                best = 0.5
        return best

    def _aside(self, words: Sequence[str], sense: str) -> float:
        """Unlike a modifier, a word in brackets may say what the thing is."""
        index = self._wordnet
        kinds = {kind for word in words for kind in index.odds(word)}
        return self._clue(words, sense) if kinds.isdisjoint(index.ancestors(sense)) else 1.0

    def _narrower(self, odds: Scores, phrase: NounPhrase) -> Scores:
        """Senses of the last modifier that are kinds of the head: one sense of "cotton" is a thread."""
        index, modifier, best = self._wordnet, phrase.modifiers[-1], max(odds.values())
        if index.is_adjective(modifier) and not index.is_object(modifier):
            return {}
        head = index.lemmas(phrase.head)[-1]
        return {
            sense: best + NARROWER
            for sense in filter(index.is_tangible, index.odds(modifier))
            if any(odds.get(parent) == best for parent in index.parents(sense))
            or head in index.lemmas(index.gloss(sense).partition(" ")[0])  # "coins made of gold"
        }

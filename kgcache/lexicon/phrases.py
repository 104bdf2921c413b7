"""Which words of a name say what the thing is: "socks" in "dirty blue socks"."""

import re
from dataclasses import dataclass, replace
from itertools import takewhile

from kgcache.lexicon.spelling import Spelling
from kgcache.lexicon.wordnet import WordNet
from kgcache.names import normalize

FOOD = "wn:food.n.01"
CUTS = {"chunk", "clove", "cube", "floret", "half", "piece", "quarter", "segment", "slice", "sprig", "square"}
CUTS |= {"stalk", "stick", "strip", "wedge"}
"""After a food, these are portions of it, whatever else they may be: a lemon wedge is no sandwich."""

_SHAPES = {"ball", "bar", "bouquet", "coil", "head", "loaf", "reel", "roll", "sheet", "spool", "tube"}
"""These are portions only before "of": a roll of tape is tape, but a bread roll is a roll."""
_ASIDE = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
_ARTICLES = {"a", "an", "the", "some"}
_PREPOSITIONS = {"of", "with", "without", "for", "in", "on", "from", "to", "at", "under"}
_LONGEST_COMPOUND = 4
_FAR_FETCHED = -3.0  # log odds
_PERSON, _ARTIFACT = "wn:person.n.01", "wn:artifact.n.01"
_COLOURS = {"wn:color.n.01"}
_MEASURES = {"wn:container.n.01", "wn:indefinite_quantity.n.01", "wn:helping.n.01", "wn:block.n.01"}
_GROUPS = {"wn:collection.n.01", "wn:indefinite_quantity.n.01", "wn:helping.n.01", "wn:part.n.02"}


@dataclass(frozen=True)
class NounPhrase:
    head: str
    """The noun or compound that names the thing, as the index knows it."""
    reason: str
    guessed: bool = False
    modifiers: tuple[str, ...] = ()
    """The name's other words."""
    aside: tuple[str, ...] = ()
    """Words in brackets, which are there to tell senses apart: "bat (animal)"."""


class PhraseParser:
    def __init__(self, wordnet: WordNet, spelling: Spelling) -> None:
        self._wordnet, self._spelling = wordnet, spelling

    def parse(self, name: str) -> NounPhrase | None:
        """Find the head of a name, or None if no word of it resembles a noun.

        >>> from kgcache.lexicon import Lexicon
        >>> names = "Dirty blue socks", "slice of bread", "AlarmClock 1", "tomatoe"
        >>> [phrase.head for phrase in map(Lexicon().phrases.parse, names)]
        ['socks', 'bread', 'alarm clock', 'tomato']
        """
        name = normalize(name)
        if self._wordnet.lemmas(name) and (head := self._known(name.split())):
            return NounPhrase(head, "the whole name")
        aside = _WORD.findall(" ".join(_ASIDE.findall(name)))
        phrase = self._phrase(_WORD.findall(_ASIDE.sub(" ", name)))
        if phrase and aside and (head := self._known([*aside, phrase.head])):
            return replace(phrase, head=head, reason=f"the compound {head!r}")
        return replace(phrase, aside=tuple(aside)) if phrase else self._phrase(aside)

    def _phrase(self, words: list[str]) -> NounPhrase | None:
        """The head comes before the first preposition, unless it only measures out what follows "of"."""
        if len(words) > 1 and words[0] in _ARTICLES:
            words = words[1:]
        if head := self._known(words):
            return NounPhrase(head, "the whole name")
        at = next((at for at, word in enumerate(words[1:-1], 1) if word in _PREPOSITIONS), None)
        whole = self._head_noun(words)
        if at is None or (whole and words[at] in whole.head.split()):  # "old chest of drawers"
            return whole
        before = self._head_noun(words[:at])
        after = self._head_noun(list(takewhile(lambda word: word not in _PREPOSITIONS, words[at + 1 :])))
        if before and after and words[at] == "of":
            if head := self._known([after.head, before.head]):  # a bottle of wine is a wine bottle
                return NounPhrase(
                    head, f"the compound {head!r}", modifiers=before.modifiers + after.modifiers
                )
            if self._is_thing(after.head) and self._measures(before.head):
                before = None
        if not (phrase := before or after):
            return None
        others = tuple(word for word in words if word not in {*phrase.head.split(), *_PREPOSITIONS})
        return replace(phrase, guessed=True, modifiers=others)

    def _head_noun(self, words: list[str]) -> NounPhrase | None:
        """The last noun, unless it is a mere portion or group of the one before: "apple slices", "swing set"."""
        nouns = filter(None, (self._ending(words, end) for end in range(len(words), 0, -1)))
        last = next(nouns, None)
        if last is None:
            return None
        group = not self._wordnet.is_object(last.head) and self._may_be(last.head, _GROUPS)
        if group or self._is_among(last.head, CUTS):
            earlier = next(nouns, None)
            if earlier and self._is_thing(earlier.head) and (group or self._is_food(earlier.head)):
                return replace(earlier, guessed=True)
        return last

    def _ending(self, words: list[str], end: int) -> NounPhrase | None:
        """The longest known compound that ends at `end`, or else a guess at the word there."""
        index, last = self._wordnet, words[end - 1]
        # What follows a noun to tell it from its twins is no noun itself: "shelf b", "door left".
        tag = end > 1 and (len(last) == 1 or index.is_adjective(last)) and not index.is_object(last)
        for start in range(max(0, end - _LONGEST_COMPOUND), end - tag):
            if head := self._known(words[start:end]):
                others = (*words[:start], *words[end:])
                return NounPhrase(
                    head, f"the head noun {head!r}", not all(map(self._describes, others)), others
                )
        if tag or not (guessed := self._spelling.guess(last)):
            return None
        head, how = guessed
        head = (end > 1 and self._known([words[end - 2], head])) or head
        return NounPhrase(head, f"its {how} {head!r}", True, (*words[: end - 1], *words[end:]))

    def _known(self, words: list[str]) -> str | None:
        """The lemma, or plural of one, that `words` spell."""
        index, phrase = self._wordnet, " ".join(words)
        plural = phrase + "s"
        listed = len(phrase) > 4 and index.senses(plural) and index.is_object(plural)
        if listed and self._is_thing(plural) and not self._is_thing(phrase):
            return plural  # WordNet has "pliers" and "scrambled eggs" in the plural only
        head = phrase if index.lemmas(phrase) else self._spelling.respaced(phrase)
        if head and len(words) == 2 and index.is_adjective(words[0]) and self._is_artifact(words[1]):
            # Read literally: a wet blanket is no spoilsport, nor a blue bottle a bluebottle.
            return head if (self._is_thing(head) if head == phrase else self._is_artifact(head)) else None
        return head

    def _describes(self, word: str) -> bool:
        """Does it leave the noun the same kind of thing? Adjectives, participles and colours do."""
        participle = word.endswith("ed") and not self._wordnet.lemmas(word)
        return participle or self._wordnet.is_adjective(word) or self._may_be(word, _COLOURS)

    def _measures(self, noun: str) -> bool:
        """Before "of", does it only say how much there is?"""
        return (
            not self._wordnet.is_object(noun)
            or self._may_be(noun, _MEASURES)
            or self._is_among(noun, CUTS | _SHAPES)
        )

    def _is_among(self, noun: str, lemmas: set[str]) -> bool:
        return not lemmas.isdisjoint(self._wordnet.lemmas(noun))

    def _is_food(self, noun: str) -> bool:
        """Is it an object that may be eaten, in a sense that is not far-fetched?"""
        index = self._wordnet
        likely = (sense for sense, odds in index.odds(noun).items() if odds > _FAR_FETCHED)
        return index.is_object(noun) and any(FOOD in index.ancestors(sense) for sense in likely)

    def _may_be(self, noun: str, classes: set[str]) -> bool:
        index = self._wordnet
        return any(not classes.isdisjoint(index.ancestors(sense)) for sense in index.odds(noun))

    def _is_thing(self, noun: str) -> bool:
        """Is its everyday sense tangible, and no person?"""
        sense = self._wordnet.everyday_sense(noun)
        return (
            sense is not None
            and self._wordnet.is_tangible(sense)
            and _PERSON not in self._wordnet.ancestors(sense)
        )

    def _is_artifact(self, noun: str) -> bool:
        sense = self._wordnet.everyday_sense(noun)
        return (
            sense is not None
            and self._wordnet.is_object(noun)
            and _ARTIFACT in self._wordnet.ancestors(sense)
        )

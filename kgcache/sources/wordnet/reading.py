"""Which words of a name say what the thing is: "socks" in "dirty blue socks"."""

import re
from dataclasses import dataclass, replace
from itertools import takewhile

from kgcache.names import fold
from kgcache.sources.wordnet.index import wordnet
from kgcache.sources.wordnet.spelling import guess, respaced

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
class Reading:
    head: str
    """The noun or compound that names the thing, as the index knows it."""
    reason: str
    guessed: bool = False
    modifiers: tuple[str, ...] = ()
    """The name's other words."""
    aside: tuple[str, ...] = ()
    """Words in brackets, which are there to tell senses apart: "bat (animal)"."""


def read(name: str) -> Reading | None:
    """Find the head of a name, or None if no word of it resembles a noun.

    >>> [read(name).head for name in ("Dirty blue socks", "slice of bread", "AlarmClock 1", "tomatoe")]
    ['socks', 'bread', 'alarm clock', 'tomato']
    """
    name = fold(name)
    if wordnet().lemmas(name) and (head := _known(name.split())):
        return Reading(head, "the whole name")
    aside = _WORD.findall(" ".join(_ASIDE.findall(name)))
    reading = _phrase(_WORD.findall(_ASIDE.sub(" ", name)))
    if reading and aside and (head := _known([*aside, reading.head])):
        return replace(reading, head=head, reason=f"the compound {head!r}")
    return replace(reading, aside=tuple(aside)) if reading else _phrase(aside)


def _phrase(words: list[str]) -> Reading | None:
    """The head comes before the first preposition, unless it only measures out what follows "of"."""
    if len(words) > 1 and words[0] in _ARTICLES:
        words = words[1:]
    if head := _known(words):
        return Reading(head, "the whole name")
    at = next((at for at, word in enumerate(words[1:-1], 1) if word in _PREPOSITIONS), None)
    whole = _head_noun(words)
    if at is None or (whole and words[at] in whole.head.split()):  # "old chest of drawers"
        return whole
    before = _head_noun(words[:at])
    after = _head_noun(list(takewhile(lambda word: word not in _PREPOSITIONS, words[at + 1 :])))
    if before and after and words[at] == "of":
        if head := _known([after.head, before.head]):  # a bottle of wine is a wine bottle
            return Reading(head, f"the compound {head!r}", modifiers=before.modifiers + after.modifiers)
        if _is_thing(after.head) and _measures(before.head):
            before = None
    if not (reading := before or after):
        return None
    others = tuple(word for word in words if word not in {*reading.head.split(), *_PREPOSITIONS})
    return replace(reading, guessed=True, modifiers=others)


def _head_noun(words: list[str]) -> Reading | None:
    """The last noun, unless it is a mere portion or group of the one before: "apple slices", "swing set"."""
    nouns = filter(None, (_ending(words, end) for end in range(len(words), 0, -1)))
    last = next(nouns, None)
    if last is None:
        return None
    group = not wordnet().is_object(last.head) and _may_be(last.head, _GROUPS)
    if group or _is_among(last.head, CUTS):
        earlier = next(nouns, None)
        if earlier and _is_thing(earlier.head) and (group or _is_food(earlier.head)):
            return replace(earlier, guessed=True)
    return last


def _ending(words: list[str], end: int) -> Reading | None:
    """The longest known compound that ends at `end`, or else a guess at the word there."""
    index, last = wordnet(), words[end - 1]
    # What follows a noun to tell it from its twins is no noun itself: "shelf b", "door left".
    tag = end > 1 and (len(last) == 1 or index.is_adjective(last)) and not index.is_object(last)
    for start in range(max(0, end - _LONGEST_COMPOUND), end - tag):
        if head := _known(words[start:end]):
            others = (*words[:start], *words[end:])
            return Reading(head, f"the head noun {head!r}", not all(map(_describes, others)), others)
    if tag or not (guessed := guess(last)):
        return None
    head, how = guessed
    head = (end > 1 and _known([words[end - 2], head])) or head
    return Reading(head, f"its {how} {head!r}", True, (*words[: end - 1], *words[end:]))


def _known(words: list[str]) -> str | None:
    """The lemma, or plural of one, that `words` spell."""
    index, phrase = wordnet(), " ".join(words)
    plural = phrase + "s"
    listed = len(phrase) > 4 and index.senses(plural) and index.is_object(plural)
    if listed and _is_thing(plural) and not _is_thing(phrase):
        return plural  # WordNet has "pliers" and "scrambled eggs" in the plural only
    head = phrase if index.lemmas(phrase) else respaced(phrase)
    if head and len(words) == 2 and index.is_adjective(words[0]) and _is_artifact(words[1]):
        # Read literally: a wet blanket is no spoilsport, nor a blue bottle a bluebottle.
        return head if (_is_thing(head) if head == phrase else _is_artifact(head)) else None
    return head


def _describes(word: str) -> bool:
    """Does it leave the noun the same kind of thing? Adjectives, participles and colours do."""
    participle = word.endswith("ed") and not wordnet().lemmas(word)
    return participle or wordnet().is_adjective(word) or _may_be(word, _COLOURS)


def _measures(noun: str) -> bool:
    """Before "of", does it only say how much there is?"""
    return not wordnet().is_object(noun) or _may_be(noun, _MEASURES) or _is_among(noun, CUTS | _SHAPES)


def _is_among(noun: str, lemmas: set[str]) -> bool:
    return not lemmas.isdisjoint(wordnet().lemmas(noun))


def _is_food(noun: str) -> bool:
    """Is it an object that may be eaten, in a sense that is not far-fetched?"""
    index = wordnet()
    likely = (sense for sense, odds in index.odds(noun).items() if odds > _FAR_FETCHED)
    return index.is_object(noun) and any(FOOD in index.ancestors(sense) for sense in likely)


def _may_be(noun: str, classes: set[str]) -> bool:
    index = wordnet()
    return any(not classes.isdisjoint(index.ancestors(sense)) for sense in index.odds(noun))


def _is_thing(noun: str) -> bool:
    """Is its everyday sense tangible, and no person?"""
    sense = wordnet().everyday_sense(noun)
    return sense is not None and wordnet().is_tangible(sense) and _PERSON not in wordnet().ancestors(sense)


def _is_artifact(noun: str) -> bool:
    sense = wordnet().everyday_sense(noun)
    return sense is not None and wordnet().is_object(noun) and _ARTIFACT in wordnet().ancestors(sense)

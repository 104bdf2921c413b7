"""Heads whose neighbours decide what they are: a measure, a portion, a recipient, or a thing in another sense."""

import re
from collections.abc import Container
from typing import NamedTuple

from kgcache.caching import Memoized
from kgcache.lexicon import Lexicon
from kgcache.lexicon.names.modifiers import CLEANER
from kgcache.lexicon.names.portions import DISTANCES, GRID, SOME
from kgcache.lexicon.wordnet import ARTIFACT, BEINGS, FOOD
from kgcache.lexicon.words.tags import Tag, tags_named
from kgcache.lexicon.words.verbs import CLEANING, CONSUMING, GIVING, SWIMMING, WETTING
from kgcache.text.mentions.compounds import Heads
from kgcache.text.mentions.glossary import NO_HINTS
from kgcache.text.mentions.rules import pattern, slot
from kgcache.text.mentions.tagger import Tagged, Token
from kgcache.text.mentions.tokens import LONGEST_MODIFIER


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


_WATERS = "wn:body_of_water.n.01"
_DRY = {ARTIFACT, "wn:natural_object.n.01", "wn:plant.n.02"}
_FOR_DRINK = {FOOD, "wn:bottle.n.01", "wn:can.n.01", "wn:jar.n.01", "kg:kitchenware", "wn:appliance.n.02"}
_FOR_DRINK |= {"kg:medical_supplies", "wn:furniture.n.01", "wn:room.n.01"}
_ON_WATER = _words("across beneath through under")
_CLAUSE_WORDS = 14
_STOPS, _CLAUSE_STARTS = tags_named("stop"), tags_named("clause")
_PREPOSITIONS, _VERBS = tags_named("preposition"), tags_named("verb present participle gerund")
_MODIFIERS = tags_named("any_noun any_adjective gerund prefix")
_ADJECTIVES, _OF = tags_named("any_adjective"), Tag.OF.value
_OBJECTS = tags_named("object")
_LENGTHS = DISTANCES | GRID
_EXTENTS = _words("across ahead apart away behind deep high long tall thick wide")
_WORN = _words("don her his my pair pairs wear wearing wears wore worn your")

_TWO_OBJECTS = re.compile(
    pattern("clause")
    + f"{slot('verb/noun_or_verb/verb_or_noun')}{slot('article')}?"
    + f"(?P<nouns>{slot('any_noun/any_adjective')}{{2,6}})(?={slot('clause')})"
)
_BARE_PHRASE = re.compile(f"{Tag.OF}{slot('any_adjective/gerund/prefix')}{{0,3}}{slot('any_noun')}{{1,4}}")
_NO_ADVERBIAL = tags_named("clause verb present copula have noun_or_verb verb_or_noun")


class Sense(NamedTuple):
    """A name in another sense than its everyday one."""

    name: str
    concept: str
    phrase: str
    """The name together with the word that decides its sense."""


Meaning = str | Sense


class Readings:
    def __init__(self, lexicon: Lexicon, listed: Container[str]) -> None:
        self._lexicon, self._listed = lexicon, listed
        self._modified = Memoized(self._modify, 200)
        self._as_object = Memoized(self._make_object, 200)
        self._portions = Memoized[tuple[str, str], bool](lambda pair: lexicon.portions.before_of(*pair), 0)

    def with_recipients(self, tagged: Tagged, tags: str, heads: Heads) -> str:
        """End a noun phrase at the recipient of the next thing, so that "feed dog sandwich" has two objects."""
        tokens = tagged.tokens
        for verb in tagged.cues:
            if tokens[verb].word in GIVING and (match := _TWO_OBJECTS.match(tags, verb - 1)):
                before_last = range(match.start("nouns"), match.end("nouns") - 1)
                within = {
                    at for last in range(*match.span()) if last in heads for at in range(heads[last][0], last)
                }
                animate = [at for at in before_last if at not in within and self._is_animate(tokens[at])]
                # In "give hill orc scout ration", the recipient is the whole run of words that name beings.
                if at := next((at for at in animate if at + 1 not in animate), None):
                    tags = f"{tags[:at]}{Tag.HEAD}{tags[at + 1 :]}"
        return tags

    def read(self, tokens: list[Token], tags: str, heads: Heads, at: int) -> tuple[int, Meaning | None]:
        """Read a head of one token. Returns the first token of its mention and its meaning, or None for no
        mention.
        """
        token = tokens[at]
        name, hints = token.name, token.hints or NO_HINTS
        if name and tags[at + 1] == _OF and (phrase := _BARE_PHRASE.match(tags, at + 1)):
            thing = heads[last][2] if (last := phrase.end() - 1) in heads else tokens[last].name
            if thing and self._portions[name, thing]:
                return at, None
        if token.word in _LENGTHS and _is_distance(tokens, tags, at):
            return at, None
        if hints.worn and _is_worn(tokens, tags, at):
            return at, token.word

        if name and hints.substance and (concept := self._unconsumed(tokens, tags, at, hints.substance)):
            use = f"cleaning {name}" if concept == CLEANER else name
            return at, Sense(use, concept, use)

        first, modifier = at, hints.modifier
        if modifier is None and _OF in tags[at - 2 : at]:
            modifier = _portion_before(tokens, tags, at)
        if modifier is None and tags[at - 1] in _MODIFIERS:
            before = tokens[at - 1]
            first, _, modifier = heads.get(at - 1) or (at - 1, at - 1, before.name or before.word)
        if (
            modifier is None
            or len(modifier) > LONGEST_MODIFIER
            or not (head := name or hints.portion or hints.noun)
        ):
            return at, name
        meaning, is_portion = self._modified[modifier, head]
        if is_portion:
            return first, meaning
        return at, meaning if name else hints.noun and self._as_object[modifier, hints.noun]

    def _modify(self, pair: tuple[str, str]) -> tuple[Meaning, bool]:
        """What a name means after a modifier, and whether that is some of the modifier: "a platinum bar"."""
        modifier, name = pair
        if implied := self._implied(pair):
            return implied, False
        outranks = modifier in self._listed or name not in self._listed
        if is_portion := outranks and self._lexicon.portions.after(modifier, name):
            modifier, name = name, modifier
        sense = self._lexicon.modifiers.sense(modifier, name)
        phrase = " ".join(pair)
        return Sense(name, sense, phrase) if sense else name, is_portion

    def _make_object(self, pair: tuple[str, str]) -> Sense | None:
        """What a noun that is no object by itself means after a modifier: "fish stock"."""
        concept = self._lexicon.modifiers.as_object(*pair)
        return self._implied(pair) or (Sense(pair[1], concept, " ".join(pair)) if concept else None)

    def _implied(self, pair: tuple[str, str]) -> Sense | None:
        concept, phrase = self._lexicon.modifiers.implied(*pair), " ".join(pair)
        return Sense(phrase, concept, phrase) if concept else None

    def _unconsumed(self, tokens: list[Token], tags: str, at: int, substance: str) -> str | None:
        """The concept of a food or drink, if its clause shows that no one is to eat or drink it."""
        uses = CLEANING if substance == CLEANER else WETTING
        if (
            tokens[at + 1].word in ("for", "to")
            and tokens[at + 2].word in uses
            and _is_purpose(tokens, tags, at + 2)
        ):
            return substance
        if substance == CLEANER:  # Sauces are also poured, rubbed and sprayed on food.
            return substance if _is_cleaned_with(tokens, tags, at) else None
        is_water = _WATERS in self._lexicon.wordnet.odds(tokens[at].word)
        if is_water and tokens[at - 1].word == "the" and tokens[at - 2].word in _ON_WATER:
            return _WATERS
        has_preposition = False
        for before in range(at - 1, max(at - _CLAUSE_WORDS, 0), -1):
            word, tag = tokens[before].word, tags[before]
            if tag in _STOPS or word in CONSUMING:
                break
            if tag in _PREPOSITIONS:
                has_preposition = True
                if word == "with" and self._holds_no_drink(tokens[before - 1]):
                    return substance
            elif tag in _VERBS or tags[before - 1] in _CLAUSE_STARTS:
                is_its_object = tag not in _ADJECTIVES and _OF not in tags[before:at]  # not "clean water"
                if word in SWIMMING and has_preposition and is_water:
                    return _WATERS
                if word in WETTING and (has_preposition or is_its_object):
                    return substance
                if word == "pour" and tokens[at + 1].word in ("on", "onto", "over"):
                    return substance if any(map(self._holds_no_drink, tokens[at + 2 : at + 5])) else None
                if tag == Tag.VERB:
                    break
        return None

    def _holds_no_drink(self, token: Token) -> bool:
        index = self._lexicon.wordnet
        return (
            token.name is not None
            and index.means(token.name, _DRY)
            and not index.means(token.name, _FOR_DRINK)
        )

    def _is_animate(self, token: Token) -> bool:
        return token.name is not None and self._lexicon.wordnet.means(token.word, BEINGS)


def _portion_before(tokens: list[Token], tags: str, at: int) -> str | None:
    """The portion before "of", if there is one. "Slices" makes the bird in "slices of fresh turkey" a meat."""
    of = at - 2 if tags[at - 1] in _ADJECTIVES else at - 1
    return hints.portion if tags[of] == _OF and (hints := tokens[of - 1].hints) else None


def _is_purpose(tokens: list[Token], tags: str, verb: int) -> bool:
    """Whether a verb after "for" or "to" says what the liquid is for.

    It does in "water for washing" and "water to wash the car", but not in "take water to clean sink".
    """
    return tokens[verb].word.endswith("ing") or tags[verb + 1] in _OBJECTS


def _is_cleaned_with(tokens: list[Token], tags: str, at: int) -> bool:
    """Whether someone cleans with this liquid.

    They do in "scrub the floor with white vinegar", but not in "wash the plate with the ketchup".
    """
    preposition = at - 2 if tags[at - 1] in _MODIFIERS else at - 1
    if tokens[preposition].word != "with":
        return False
    for before in range(preposition - 1, max(at - _CLAUSE_WORDS, 0), -1):
        is_verb = tags[before] in _VERBS and tags[before - 1] not in _OBJECTS  # not "the washed bowl"
        if is_verb or tags[before - 1] in _CLAUSE_STARTS or tags[before] in _STOPS:
            return tokens[before].word in CLEANING
    return False


def _is_distance(tokens: list[Token], tags: str, at: int) -> bool:
    """Whether a unit of length measures a distance here.

    It does in "a wall 3 steps ahead" and "2 tiles to the north", but not in "three steps lead up".
    """
    if tags[at - 1] != Tag.NUMBER and tokens[at - 1].word not in SOME:
        return False
    if tokens[at + 1].word in _EXTENTS or tags[at + 1] == Tag.DIRECTION:
        return True
    if tokens[at].word in GRID:
        return tags[at + 1] == Tag.TO and any(token.tag == Tag.DIRECTION for token in tokens[at + 2 : at + 4])
    return tokens[at - 1].word.isdecimal() or tags[at + 1] not in _NO_ADVERBIAL


def _is_worn(tokens: list[Token], tags: str, at: int) -> bool:
    """Whether a word such as "glasses" names something to wear here.

    It does in "a pair of glasses" and "put on the glasses", and when it stands alone.
    """
    words = [token.word for token in tokens[max(0, at - 4) : at]]
    if "\n" in words:
        words = words[len(words) - words[::-1].index("\n") :]
    is_alone = not words and tags[at + 1] == Tag.LINE_BREAK
    return (
        is_alone
        or not _WORN.isdisjoint(words[-3:])
        or any(phrase in " ".join(words) for phrase in ("put on", "take off"))
    )

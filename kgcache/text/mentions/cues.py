"""Words that overrule the usual reading of a head some way off.

They mark a likeness ("a stuffed brown bear"), a title ("a Game Boy") or the shape that something is given ("cut
it into cubes"). Few texts have any, so the tagger notes where they stand, and other heads cost nothing more.
"""

import re
from collections.abc import Mapping, Sequence

from kgcache.caching import Memoized
from kgcache.lexicon import Lexicon
from kgcache.lexicon.names.likeness import WORDS, likeness
from kgcache.lexicon.names.portions import AMOUNTS, CUTS
from kgcache.lexicon.names.titles import HONORIFICS, JOINERS
from kgcache.lexicon.wordnet import FOOD
from kgcache.lexicon.words.tags import Tag, tags_named
from kgcache.lexicon.words.verbs import SHAPING
from kgcache.text.mentions.compounds import Heads
from kgcache.text.mentions.readings import Meaning, Sense
from kgcache.text.mentions.rules import pattern, slot
from kgcache.text.mentions.tagger import Tagged, Token
from kgcache.text.mentions.tokens import LONGEST_MODIFIER
from kgcache.trees.tree import Entry

Decided = dict[int, tuple[int, int, Meaning | None]]
"""Maps a head to the first and last token of its mention and to its meaning, which is None for no mention."""

_UP_TO_HEAD = re.compile(
    f"{Tag.APOSTROPHE_S}?{slot('modifier/any_noun/participle/direction')}{{0,5}}{slot('any_noun')}"
)
_OBJECT = "any_noun/any_adjective/prefix/object/demonstrative/number/of/adverb/conjunction/comma"
_RESULT = re.compile(
    f"(?:{slot('verb/present/participle/gerund/verb_or_noun/past_or_noun')}|{pattern('any_noun', after='clause')})"
    f"{slot(_OBJECT)}{{0,8}}{Tag.PREPOSITION}?(?P<into>{Tag.PREPOSITION})(?P<article>{Tag.INDEFINITE})?"
    f"{slot('modifier/number/any_noun/conjunction/comma')}{{0,6}}{slot('any_noun')}"
)
"""A verb, its object, perhaps a particle, a preposition and a bare or indefinite phrase: "cut it up into cubes"."""
_FIGURES = {"bit", "circle", "cone", "disc", "disk", "log", "ring", "round", "triangle", "tube"}
_SHAPES = AMOUNTS | CUTS | _FIGURES
_VESSELS = {"wn:container.n.01", "kg:kitchenware", "wn:appliance.n.02", FOOD}
_STOPS, _NOUNS = tags_named("stop"), tags_named("any_noun")
_REACH = 10  # tokens


class Cues:
    def __init__(self, lexicon: Lexicon, listed: Mapping[str, Entry]) -> None:
        self._wordnet, self._listed = lexicon.wordnet, listed
        self._likenesses = Memoized(self._likeness, 200)
        self._titles = Memoized[tuple[str, ...], bool](lexicon.titles.is_title, 0)

    def overrule(self, tagged: Tagged, tags: str, compounds: Heads) -> Decided:
        """`compounds`, with the heads that cues decide."""
        tokens = tagged.tokens
        decided: Decided = {**compounds}
        for at in tagged.cues:
            token = tokens[at]
            if token.word in SHAPING:
                self._result(tokens, tags, at, decided)
            elif token.word in WORDS:
                self._likeness_at(tokens, tags, compounds, at, decided)
            if token.is_capitalised and token.name and _may_end_title(tokens, at):
                for word in self._title(tokens, tags, compounds, at):
                    decided[word] = word, word, None
        return decided

    def _likeness_at(
        self, tokens: list[Token], tags: str, compounds: Heads, at: int, decided: Decided
    ) -> None:
        """Decide the head of the phrase that a word such as "toy" stands in, if it names a likeness."""
        if tokens[at].word == "plush" and tags[at - 1] in _NOUNS and tags[at + 1] not in _NOUNS:
            at -= 1  # "zebra plush"
        if not (phrase := _UP_TO_HEAD.match(tags, at + 1)):
            return
        head = phrase.end() - 1
        first, last, name = compounds.get(head) or (head, head, tokens[head].name or tokens[head].word)
        # A name that holds the cue has its own meaning: "toy poodle", or a listed "toy truck".
        if first > at and head - name.count(" ") > at and tags[at] not in _STOPS:
            modifiers = " ".join([token.word for token in tokens[at:first]]).replace(" 's", "'s")
            if sense := self._likenesses[f"{modifiers}:{name}"]:
                decided[head] = first, last, sense

    def _likeness(self, written: str) -> Sense | None:
        """The likeness that modifiers and a head make. They come as one string, which is the quickest key."""
        modifiers, _, head = written.partition(":")
        if not (found := likeness(self._wordnet, modifiers.split(), head)):
            return None
        phrase = f"{found[0]} {head}"
        return Sense(phrase, found[1], phrase)

    def _title(self, tokens: list[Token], tags: str, compounds: Heads, at: int) -> Sequence[int]:
        """The positions of the title that ends at a capitalised word, if one does."""
        if at in compounds or (tags[at + 1] in _NOUNS and tokens[at + 1].is_capitalised):
            return ()
        first = _start_of_capitals(tokens, tags, at)
        if first == at and (tags[at - 1] in _STOPS or tokens[at].word in self._listed):
            return ()
        words = tuple(token.word for token in tokens[first : at + 1])
        return (
            range(first, at + 1) if max(map(len, words)) <= LONGEST_MODIFIER and self._titles[words] else ()
        )

    def _result(self, tokens: list[Token], tags: str, verb: int, decided: Decided) -> None:
        """What something is cut or rolled into is a shape of it, and no second object."""
        if not (phrase := _RESULT.match(tags, verb)):
            return
        index, at_preposition = self._wordnet, phrase.start("into")
        is_into = tokens[at_preposition].word == "into"
        if not is_into and tokens[at_preposition].word != "in":
            return
        is_food = any(it.name and index.means(it.name, {FOOD}) for it in tokens[verb + 1 : at_preposition])
        for at in range(at_preposition + 1, phrase.end()):
            lemmas = index.lemmas(word := tokens[at].word)
            is_plural = word not in lemmas[-1:]
            if not _SHAPES.isdisjoint(lemmas):
                is_result = is_plural or (is_into and bool(phrase["article"]))
            else:  # Food may be cut into nearly anything: coins, ribbons, stars.
                is_shape = is_food or index.may_be(word, {"wn:shape.n.02"})
                is_result = is_into and is_plural and is_shape and not index.means(word, _VESSELS)
            if lemmas and is_result:
                decided[at] = at, at, None


def _may_end_title(tokens: list[Token], at: int) -> bool:
    """A quick test that most capitalised words fail: a title has several words, or is a plural."""
    before = tokens[at - 1]
    return (
        before.is_capitalised
        or tokens[at].word[-1] == "s"
        or (before.word in JOINERS and tokens[at - 2].is_capitalised)
    )


def _start_of_capitals(tokens: list[Token], tags: str, last: int) -> int:
    """The first of the capitalised words that end at `last`. A single joiner may stand between two of them."""
    first = last
    while first > max(last - _REACH, 2):
        joiner = tokens[first - 1].word if tokens[first - 1].word in JOINERS else None
        before = first - 2 if joiner else first - 1
        if not tokens[before].is_capitalised or tokens[before].word in JOINERS:
            break
        opens_sentence = tags[before - 1] in _STOPS and tokens[before - 2].word not in HONORIFICS
        if (
            (opens_sentence and tags[before] not in _NOUNS)  # Its capital means nothing.
            or (joiner == "." and tokens[before].word not in HONORIFICS)
            or joiner == "and"  # It mostly joins two things.
        ):
            break
        first = before
    return first

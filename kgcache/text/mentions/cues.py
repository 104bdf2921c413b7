"""Words that overrule the usual reading of a head some way off.

They mark a likeness ("a stuffed brown bear"), a title ("a Game Boy") or the shape that something is given ("cut
it into cubes"). Few texts have any, so the tagger notes where they stand, and other heads cost nothing more.
"""

import re
from collections.abc import Mapping, Sequence

from kgcache.lexicon import Lexicon
from kgcache.lexicon.likeness import WORDS, likeness
from kgcache.lexicon.portions import AMOUNTS, CUTS
from kgcache.lexicon.tags import Tag, tags_named
from kgcache.lexicon.titles import HONORIFICS, JOINERS
from kgcache.lexicon.wordnet import FOOD
from kgcache.text.memo import LONGEST_KEY, Memo
from kgcache.text.mentions.compounds import Heads
from kgcache.text.mentions.readings import Meaning, Sense, inflected
from kgcache.text.mentions.rules import slot
from kgcache.text.mentions.tagger import Tagged, Token
from kgcache.trees.tree import Entry

Decided = dict[int, tuple[int, int, Meaning | None]]
"""By the position of a head: the first and last token of its mention, and its meaning, or None for no mention."""

_UP_TO_HEAD = re.compile(f"{slot('modifier/any_noun/participle/direction')}{{0,5}}{slot('any_noun')}")
_RESULT = re.compile(
    f"(?P<article>{Tag.INDEFINITE})?{slot('modifier/number/any_noun/conjunction/comma')}{{0,6}}{slot('any_noun')}"
)
_SHAPING = inflected(
    """bend bent break broke broken carve chop crumble crumple crush cut dice divide fold form grate mince mold mould
    press quarter rip roll saw separate shape shatter shred slice smash snap snip split tear tore torn twist"""
)
_SHAPES = (
    AMOUNTS | CUTS | {"bit", "circle", "cone", "disc", "disk", "log", "ring", "round", "triangle", "tube"}
)
_VESSELS = {"wn:container.n.01", "kg:kitchenware", "wn:appliance.n.02", FOOD}
_STOPS, _NOUNS = tags_named("stop"), tags_named("any_noun")
_CLAUSE_STARTS = tags_named("clause")
_REACH = 10  # tokens


class Cues:
    def __init__(self, lexicon: Lexicon, listed: Mapping[str, Entry]) -> None:
        self._wordnet, self._listed = lexicon.wordnet, listed
        self._likenesses = Memo(self._likeness, size=1024)
        self._titles = Memo[tuple[str, ...], bool](lexicon.titles.is_title, size=1024)

    def overrule(self, tagged: Tagged, tags: str, compounds: Heads) -> Decided:
        """`compounds`, with the heads that cues decide."""
        tokens, decided = tagged.tokens, Decided(compounds)
        for at in tagged.cues:
            token = tokens[at]
            if token.word == "into":
                self._result(tokens, tags, at, decided)
                continue
            if token.word in WORDS:
                self._likeness_at(tokens, tags, compounds, at, decided)
            if token.is_capitalised:
                decided.update(
                    (word, (word, word, None)) for word in self._title(tokens, tags, compounds, at)
                )
        return decided

    def _likeness_at(
        self, tokens: list[Token], tags: str, compounds: Heads, at: int, decided: Decided
    ) -> None:
        if tokens[at].word == "plush" and tags[at - 1] in _NOUNS and tags[at + 1] not in _NOUNS:
            at -= 1  # "zebra plush"
        if not (phrase := _UP_TO_HEAD.match(tags, at + 1)) or tags[at] in _STOPS:
            return
        head = phrase.end() - 1
        first, last, name = compounds.get(head) or (head, head, tokens[head].name or tokens[head].word)
        # A name that holds the cue has its own meaning: "toy poodle", or a listed "toy truck".
        if first > at and head - name.count(" ") > at:
            words = (*(token.word for token in tokens[at:first]), name)
            if max(map(len, words)) <= LONGEST_KEY and (sense := self._likenesses[words]):
                decided[head] = first, last, sense

    def _likeness(self, words: tuple[str, ...]) -> Sense | None:
        if not (found := likeness(self._wordnet, words[:-1], words[-1])):
            return None
        phrase = f"{found[0]} {words[-1]}"
        return Sense(phrase, found[1], phrase)

    def _title(self, tokens: list[Token], tags: str, compounds: Heads, at: int) -> Sequence[int]:
        """The positions of the title that ends at a capitalised word, if one does."""
        if at in compounds or (tags[at + 1] in _NOUNS and tokens[at + 1].is_capitalised):
            return ()
        first = _start_of_capitals(tokens, tags, at)
        if first == at and (tags[at - 1] in _STOPS or tokens[at].word in self._listed):
            return ()
        words = tuple(token.word for token in tokens[first : at + 1])
        return range(first, at + 1) if max(map(len, words)) <= LONGEST_KEY and self._titles[words] else ()

    def _result(self, tokens: list[Token], tags: str, into: int, decided: Decided) -> None:
        """What something is cut or rolled into is a shape of it, and no second object."""
        if not (phrase := _RESULT.match(tags, into + 1)) or not (
            clause := _since_shaping(tokens, tags, into)
        ):
            return
        index = self._wordnet
        is_food = any(token.name and index.means(token.name, {FOOD}) for token in clause)
        for at in range(*phrase.span()):
            lemmas = index.lemmas(word := tokens[at].word)
            is_plural = word not in lemmas[-1:]
            if not (lemmas and tags[at] in _NOUNS and (is_plural or phrase["article"])):
                continue
            is_shape = is_plural and (is_food or index.may_be(word, {"wn:shape.n.02"}))
            if not _SHAPES.isdisjoint(lemmas) or (is_shape and not index.means(word, _VESSELS)):
                decided[at] = at, at, None


def _start_of_capitals(tokens: list[Token], tags: str, last: int) -> int:
    """The first of the capitalised words that end at `last`. A single joiner may stand between two of them."""
    first = last
    while first > max(last - _REACH, 2):
        joiner = tokens[first - 1].word if tokens[first - 1].word in JOINERS else None
        before = first - 2 if joiner else first - 1
        if not tokens[before].is_capitalised or tokens[before].word in JOINERS:
            break
        opens_sentence = tags[before - 1] in _STOPS and tokens[before - 2].word not in HONORIFICS
        is_entity = tokens[before - 1].word == "\n" and not opens_sentence
        if (
            (opens_sentence and tags[before] not in _NOUNS)  # Its capital means nothing.
            or (joiner == "." and tokens[before].word not in HONORIFICS)
            or (joiner == "and" and not is_entity)  # In a sentence it mostly joins two things.
        ):
            break
        first = before
    return first


def _since_shaping(tokens: list[Token], tags: str, into: int) -> list[Token]:
    """The tokens from a verb of cutting or shaping up to "into", or none if the clause has another verb."""
    for at in range(into - 1, max(into - _REACH, 0), -1):
        if tokens[at].word in _SHAPING and (tags[at] != Tag.PARTICIPLE or tags[at + 1] not in _NOUNS):
            is_noun = tags[at] in _NOUNS and tags[at - 1] not in _CLAUSE_STARTS
            if not is_noun or tokens[at].word == "cut":
                return tokens[at:into]
        if tags[at] in _STOPS or tags[at] == Tag.VERB:
            break
    return []

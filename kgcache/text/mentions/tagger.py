"""Turning a text into tagged tokens. Each run of characters between spaces is analysed once and then cached."""

import re
from functools import partial, reduce
from operator import iadd
from sys import getsizeof

from msgspec import Struct

from kgcache.caching import Memoized
from kgcache.lexicon.names import likeness
from kgcache.lexicon.words.addresses import addresses
from kgcache.lexicon.words.tags import Tag, tags_named
from kgcache.lexicon.words.verbs import GIVING, SHAPING
from kgcache.text.mentions.glossary import Branch, Glossary, Hints
from kgcache.text.mentions.tokens import key, split

_CUES = likeness.WORDS | GIVING | SHAPING
_LAST_SPACE = re.compile(" (?! )")
# A word that ends a hyphenated one is a noun if it can be, else an adjective: "mail-box", "built-in".
_AFTER_HYPHEN = dict.fromkeys(tags_named("any_noun modal_or_noun adverb_or_noun"), Tag.NOUN.value)
_AFTER_HYPHEN |= dict.fromkeys(tags_named("any_plural"), Tag.PLURAL.value)
_AFTER_HYPHEN |= {tag: tag for tag in tags_named("unknown number head")}


class Token(Struct, gc=False):
    """A `Word` as it stands in a text."""

    word: str
    """Normalized."""
    tag: str
    size: int
    width: int
    """Its size with the gap after it."""
    name: str | None
    longer: dict[str, Branch]
    hints: Hints | None
    is_informative: bool
    is_capitalised: bool = False
    is_cue: bool = False
    """It may overrule how a phrase nearby is read. See `cues`."""


class Tagged(Struct, gc=False):
    tokens: list[Token]
    tags: str
    offsets: list[int]
    beginnings: list[int]
    """The positions of the tokens that, with the next one, begin a name or a phrasal verb."""
    cues: list[int]


class Tagger:
    def __init__(self, glossary: Glossary) -> None:
        self._chunks = Memoized(partial(_tokenize, glossary), _chunk_bytes)

    def tag(self, text: str) -> Tagged:
        chunks = _LAST_SPACE.split(text) if "  " in text else text.split(" ")
        tokens: list[Token] = reduce(iadd, map(self._chunks.__getitem__, chunks), [])
        offsets: list[int] = []
        beginnings, cues, offset = [], [], 0
        longer: dict[str, Branch] = {}
        for token in tokens:
            if longer and token.word in longer:
                beginnings.append(len(offsets) - 1)
            if token.is_cue:
                cues.append(len(offsets))
            longer = token.longer
            offsets.append(offset)
            offset += token.width
        return Tagged(tokens, "".join([token.tag for token in tokens]), offsets, beginnings, cues)


def _chunk_bytes(tokens: tuple[Token, ...]) -> int:
    return 50 + sum([120 + getsizeof(token.word) for token in tokens])


def _tokenize(glossary: Glossary, chunk: str) -> tuple[Token, ...]:
    tokens: list[Token] = []
    hyphenated, offset = False, 0
    spans = {} if chunk.isalpha() else dict(addresses(chunk))
    end_of_address = 0
    for written, gap in split(chunk + " "):
        word, size = key(written), len(written)
        known, start = glossary.words[word], offset
        offset += size + len(gap)
        if start < (end_of_address := spans.get(start, end_of_address)):
            longer = known.longer if start in spans else {}  # The tree may list the whole address.
            tokens.append(Token(word, Tag.ADDRESS.value, size, size + len(gap), None, longer, None, False))
            hyphenated = False
            continue
        tag, name = known.tag, known.name if written == word else glossary.capitalized(written) or known.name
        if hyphenated:
            tag = _AFTER_HYPHEN.get(tag, Tag.ADJECTIVE.value)
            if tag != Tag.NUMBER:  # "apple_1" is an apple with a label
                tokens[-1].tag = Tag.PREFIX.value
        hyphenated = bool(gap.strip())
        token = Token(word, tag, size, size + len(gap), name, known.longer, known.hints, known.is_informative)
        token.is_capitalised = written[0].isupper()
        token.is_cue = word in _CUES or (name is not None and written.istitle())
        tokens.append(token)
    return tuple(tokens)

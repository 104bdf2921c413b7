"""Text as tagged tokens. Each run of characters between spaces is worked out once, then looked up."""

import re
from functools import partial, reduce
from operator import iadd

from msgspec import Struct

from kgcache.lexicon.tags import Tag, tags_named
from kgcache.text.memo import Memo
from kgcache.text.mentions.glossary import Branch, Glossary, Hints
from kgcache.text.mentions.tokens import key, split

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
    is_telling: bool


class Tagged(Struct, gc=False):
    tokens: list[Token]
    tags: str
    offsets: list[int]
    beginnings: list[int]
    """The tokens that begin a name together with the next."""


class Tagger:
    def __init__(self, glossary: Glossary) -> None:
        self._chunks = Memo(partial(_tokenize, glossary), size=4096)

    def tag(self, text: str) -> Tagged:
        chunks = _LAST_SPACE.split(text) if "  " in text else text.split(" ")
        tokens: list[Token] = reduce(iadd, map(self._chunks.__getitem__, chunks), [])
        offsets: list[int] = []
        beginnings, offset = [], 0
        longer: dict[str, Branch] = {}
        for token in tokens:
            if longer and token.word in longer:
                beginnings.append(len(offsets) - 1)
            longer = token.longer
            offsets.append(offset)
            offset += token.width
        return Tagged(tokens, "".join([token.tag for token in tokens]), offsets, beginnings)


def _tokenize(glossary: Glossary, chunk: str) -> tuple[Token, ...]:
    tokens: list[Token] = []
    hyphenated = False
    for written, gap in split(chunk + " "):
        word = key(written)
        known = glossary.words[word]
        tag, name = known.tag, known.name if written == word else glossary.capitalized(written) or known.name
        if hyphenated:
            tag = _AFTER_HYPHEN.get(tag, Tag.ADJECTIVE.value)
            if tag != Tag.NUMBER:  # "apple_1" is an apple with a label
                tokens[-1].tag = Tag.PREFIX.value
        hyphenated = bool(gap.strip())
        size = len(written)
        tokens.append(
            Token(word, tag, size, size + len(gap), name, known.longer, known.hints, known.is_telling)
        )
    return tuple(tokens)

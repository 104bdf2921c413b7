"""Text as tagged tokens. Each run of characters between spaces is worked out once, then looked up."""

import re
from functools import partial, reduce
from operator import iadd

from msgspec import Struct

from kgcache.text.glossary import Branch, Glossary
from kgcache.text.memo import Memo
from kgcache.text.tokens import key, split

_LAST_SPACE = re.compile(" (?! )")
# A word that ends a hyphenated one is a noun if it can be, else an adjective: "mail-box", "built-in".
_AFTER_HYPHEN = dict.fromkeys("nNVpAGqcw", "n") | dict.fromkeys("sZz", "s") | {"U": "U", "#": "#", "!": "!"}


class Token(Struct, gc=False):
    """A `Word` as it stands in a text."""

    word: str
    """Folded."""
    tag: str
    size: int
    width: int
    """Its size with the gap after it."""
    name: str | None
    longer: dict[str, Branch]


class Reader:
    def __init__(self, glossary: Glossary) -> None:
        self._chunks = Memo(partial(_tokenize, glossary), size=4096)

    def read(self, text: str) -> list[Token]:
        chunks = _LAST_SPACE.split(text) if "  " in text else text.split(" ")
        return reduce(iadd, map(self._chunks.__getitem__, chunks), [])


def _tokenize(glossary: Glossary, chunk: str) -> list[Token]:
    tokens: list[Token] = []
    hyphenated = False
    for written, gap in split(chunk + " "):
        word = key(written)
        known = glossary.words[word]
        tag = known.tag
        if hyphenated:
            tag = _AFTER_HYPHEN.get(tag, "a")
            if tag != "#":  # "apple_1" is an apple with a label
                tokens[-1].tag = "h"
        hyphenated = bool(gap.strip())
        tokens.append(Token(word, tag, len(written), len(written) + len(gap), known.name, known.longer))
    return tokens

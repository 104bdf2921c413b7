"""Words, numbers and punctuation, in any script."""

import re
import unicodedata

from kgcache import limits
from kgcache.caching import Memoized
from kgcache.names import normalize

LONGEST_MODIFIER = 40
"""A longer word says nothing about the noun after it."""
_LONGEST_WORD = 4 * limits.NAME_CHARS  # room for decomposed accents
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "HALFWIDTH KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")
_SHAPES = {"s": "sS", "'": "'’", "-": "-_\u2010\u2011", "\n": "\n\r\t\v\f\x85\u2028\u2029"}


def _shape(code: int) -> str:
    """The class of a character for the tokeniser. `re` alone cannot tell combining marks from punctuation."""
    character = chr(code)
    for shape, characters in _SHAPES.items():
        if character in characters:
            return shape
    if character.isspace():
        return " "
    if character.isdecimal():
        return "9"
    if character.isalpha():
        return "!" if unicodedata.name(character, "").startswith(_UNSPACED) else "a"
    return "^" if unicodedata.category(character)[0] == "M" else "!"


_shapes = Memoized(_shape, value_bytes=0)
_TOKEN = re.compile(
    r"""
    (   (?<=[as^9]) 's (?![as^])                    # a possessive, or "is"
    |   [as][as^]* (?: '(?!s(?![as^])) [as][as^]* )*  # a word, with any other contraction
    |   9+
    |   \n[\n ]*
    |   .\^*                                        # punctuation, or a letter of a script without spaces
    )
    (?: (?<=[as^9]) (-) (?=[as9]) | [ ]* )
    """,
    re.VERBOSE,
)


def split(text: str) -> list[tuple[str, str]]:
    """Each token with the gap after it: spaces, or a hyphen within a word. Together they are the text.

    >>> split("a chef's T-shirt!")
    [('a', ' '), ('chef', ''), ("'s", ' '), ('T', '-'), ('shirt', ''), ('!', '')]
    """
    if text.isascii() and (word := text.removesuffix(" ")).isalpha():  # as most are
        return [(word, text[len(word) :])]
    matches = _TOKEN.finditer(text.translate(_shapes))
    return [(text[match.start() : match.end(1)], text[match.end(1) : match.end()]) for match in matches]


def split_name(name: str) -> list[tuple[str, str]]:
    """The tokens of a listed name, which is one line and does not begin or end with a gap."""
    return split(" ".join(name.split()).strip(" -_"))


def key(token: str) -> str:
    """The form in which a token is matched against names. All line breaks have one form, which no name contains."""
    if token.isspace():
        return "\n"
    # Normalising a long run of accents takes quadratic time, and no name is as long.
    return normalize(token) if len(token) <= _LONGEST_WORD else token

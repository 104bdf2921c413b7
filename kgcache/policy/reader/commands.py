"""Split a command into a verb and any number of names. Only English function words separate them."""

import re
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from kgcache.names import normalize

ARTICLES = frozenset({"a", "an", "some", "the"})
LINKS = frozenset(
    "about across against and around at behind beside between by down for from in inside into near off on "  # noqa: SIM905
    "onto out over through to toward towards under up upon using with".split()
)
"""The words that separate a command's names. "of" is not among them, because it joins the parts of one name."""
_WORD = re.compile(r"\w+(?:'\w+)?")


class Command(NamedTuple):
    text: str
    verb: str
    """The first word, followed by the words that separate the names."""
    names: tuple[str, ...]
    first: str
    """The name of the thing that it handles, or "" if it has no name."""
    last: str
    """What it is aimed at: its last name, or else its last word, as in "go up"."""
    key: int
    """The hash under which memory counts it."""


@lru_cache(4_096)
def parse(text: str) -> Command:
    """
    >>> parse("Put the wet sock in/on shelf 2")[1:3]
    ('put in on', ('wet sock', 'shelf 2'))
    """
    verb: list[str] = []
    phrases: list[list[str]] = [[]]
    for word in words(text):
        if not verb or word in LINKS:
            verb.append(word)
            phrases.append([])
        elif word not in ARTICLES:
            phrases[-1].append(word)
    names = tuple(" ".join(phrase) for phrase in phrases if phrase)
    first, last = (names[0], names[-1]) if names else ("", "".join(verb[-1:]))
    return Command(text, " ".join(verb), names, first, last, key(text))


def key(*parts: str) -> int:
    return crc32("\n".join(parts).encode(errors="replace"))


def words(text: str) -> list[str]:
    return _WORD.findall(normalize(text))


@lru_cache(4_096)
def kind_of(name: str) -> str:
    """A name without its number. Things that differ only by number are of one kind.

    >>> kind_of("shelf 2"), kind_of("2")
    ('shelf', '2')
    """
    return " ".join(word for word in name.split() if not word.isdecimal()) or name


@lru_cache(4_096)
def head_of(name: str) -> str:
    """
    >>> head_of("brass keys 2")
    'keys'
    """
    return kind_of(name).rpartition(" ")[2]


@lru_cache(4_096)
def is_named_for(name: str, thing: str) -> bool:
    """
    >>> is_named_for("key holder", "brass keys"), is_named_for("red apple", "apple")
    (True, False)
    """
    head = head_of(thing).removesuffix("s")
    return head in name and any(word.removesuffix("s") == head for word in kind_of(name).split()[:-1])

"""Read a command as a verb and any number of names. Only English function words part them, never the linker."""

import re
from functools import lru_cache
from typing import NamedTuple

from kgcache.names import normalize

READ_CHARS = 200
"""A longer command is read no further, which bounds the work and the memory that one can take."""

ARTICLES = frozenset({"a", "an", "some", "the"})
LINKS = frozenset(
    "about across against and around at behind beside between by down for from in inside into near off on "  # noqa: SIM905
    "onto out over through to toward towards under up upon using with".split()
)
""""of" is left out: it joins one name."""
_WORD = re.compile(r"\w+(?:'\w+)?")


class Command(NamedTuple):
    text: str
    verb: str
    names: tuple[str, ...]

    @property
    def first(self) -> str:
        return self.names[0] if self.names else ""

    @property
    def last(self) -> str:
        """What it is aimed at: its last name, or else its last word, as in "go up"."""
        return self.names[-1] if self.names else self.verb.rpartition(" ")[2]


def parse(text: str) -> Command:
    """
    >>> parse("Put the wet sock in/on shelf 2")[1:]
    ('put in on', ('wet sock', 'shelf 2'))
    """
    return _parse(text[:READ_CHARS])


@lru_cache(4_096)
def _parse(text: str) -> Command:
    verb: list[str] = []
    names: list[list[str]] = [[]]
    for word in _WORD.findall(normalize(text)[:READ_CHARS]):
        if not verb or word in LINKS:
            verb.append(word)
            names.append([])
        elif word not in ARTICLES:
            names[-1].append(word)
    return Command(text, " ".join(verb), tuple(" ".join(name) for name in names if name))


def words(text: str) -> list[str]:
    return _WORD.findall(normalize(text))


def is_named_for(name: str, thing: str) -> bool:
    """
    >>> is_named_for("key holder", "brass keys"), is_named_for("red apple", "apple")
    (True, False)
    """
    head = kind_of(thing).rpartition(" ")[2].removesuffix("s")
    return any(word.removesuffix("s") == head for word in kind_of(name).split()[:-1])


@lru_cache(4_096)
def kind_of(name: str) -> str:
    """
    >>> kind_of("shelf 2"), kind_of("2")
    ('shelf', '2')
    """
    return " ".join(word for word in name.split() if not word.isdecimal()) or name

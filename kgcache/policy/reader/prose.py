"""Read a game's texts under φ: where they name a thing, and the words around it."""

import re
from functools import lru_cache
from typing import NamedTuple

from kgcache.policy.reader.commands import ARTICLES, words
from kgcache.text.abstractor import Abstractor
from kgcache.trees.tree import ROOT, Entry

Facts = tuple[str, ...]
"""Named features. One that ends in `@k` is seen by layers 0 to k alone, since φ hides it from those above."""

READ_CHARS = 4_000
"""A longer text is read no further."""
_CLAUSE_CHARS = 300
_CLAUSE = re.compile(r"[^.,;:!?\n]+")
_EDGE, _OBJECT = "|", "_"
_AHEAD, _NAMES = 3, 64


class Clause(NamedTuple):
    words: tuple[str, ...]
    """Without articles."""
    masked: tuple[str, ...]
    """The same, with `_` for each word of a mention."""
    facts: Facts


class Sighting(NamedTuple):
    """A name in a text."""

    clause: int
    before: str
    after: tuple[str, ...]


class Text:
    def __init__(self, clauses: list[Clause]) -> None:
        self.clauses = clauses
        self._around: dict[tuple[str, str], Facts] = {}
        self._starts: dict[str, list[tuple[int, int]]] = {}
        for number, clause in enumerate(clauses):
            for at, word in enumerate(clause.words):
                self._starts.setdefault(word, []).append((number, at))

    def around(self, source: str, name: str) -> Facts:
        """The words beside its first two sightings, such as "room <see" and "room >closed"."""
        if (facts := self._around.get((source, name))) is None:
            found = [
                (source, f"{source} <{b}", *(f"{source} >{w}" for w in a)) for _, b, a in self.find(name)[:2]
            ]
            facts = tuple(dict.fromkeys(fact for sighting in found for fact in sighting))
            if len(self._around) < _NAMES:
                self._around[source, name] = facts
        return facts

    def find(self, name: str) -> list[Sighting]:
        wanted, found = tuple(name.split()), []
        for number, at in self._starts.get(wanted[0], ())[:16]:
            written, masked, _ = self.clauses[number]
            if written[at : (end := at + len(wanted))] == wanted:
                found.append(
                    Sighting(number, masked[at - 1] if at else _EDGE, (*masked[end:], _EDGE)[:_AHEAD])
                )
        return found


class Prose:
    """It keeps what it has read, since a game repeats itself. Threads may share one."""

    def __init__(self, abstractor: Abstractor) -> None:
        self._abstractor = abstractor
        self._text, self._clause = lru_cache(128)(self._read_text), lru_cache(2_048)(self._read_clause)
        self.title = lru_cache(256)(self._title)
        self.identity = lru_cache(2_048)(self._identity)

    def read(self, text: str) -> Text:
        return self._text(text[:READ_CHARS])

    def _title(self, place: str) -> Facts:
        return self._read_clause(place).facts

    def _identity(self, name: str) -> Facts:
        """A name's words and classes. Its modifiers stay at every layer: "wet" decides where a thing belongs."""
        *modifiers, head = name.split()
        # After a determiner, the linker cannot take the name for a command.
        found = self._abstractor.find(phrase := f"the {name}")
        if not found:
            return (*modifiers, head)
        start, end, entry = found[-1]
        mention = words(phrase[start:end])
        whole = (f"{name}@0",) if modifiers else ()
        return (*words(f"{phrase[4:start]} {phrase[end:]}"), *whole, *self._classes(mention, entry))

    def _read_text(self, text: str) -> Text:
        clauses = (self._clause(part.strip()[:_CLAUSE_CHARS]) for part in _CLAUSE.findall(text))
        return Text([clause for clause in clauses if clause.words])

    def _read_clause(self, text: str) -> Clause:
        written: list[str] = []
        masked: list[str] = []
        facts: list[str] = []
        done = 0
        for start, end, entry in (*self._abstractor.find(text), (len(text), len(text), None)):
            plain = [word for word in words(text[done:start]) if word not in ARTICLES]
            mention = [word for word in words(text[start:end]) if word not in ARTICLES]
            written += plain + mention
            masked += plain + [_OBJECT] * len(mention)
            facts += plain + (self._classes(mention, entry) if entry else [])
            done = end
        return Clause(tuple(written), tuple(masked), tuple(facts))

    def _classes(self, mention: list[str], entry: Entry) -> list[str]:
        if entry.kept:
            return mention
        tree = self._abstractor.tree
        path = enumerate(zip(tree.layers, tree.classes(entry.leaf), strict=True), 1)
        tops = {id: k for k, (layer, node) in path if node is not layer[ROOT] for id in node.ids}
        return [*(f"{word}@0" for word in mention), *(f"{id}@{k}" for id, k in tops.items())]


def top_layer(fact: str) -> int | None:
    """The highest layer that sees it, or None if all do.

    >>> top_layer("peach@0"), top_layer("wn:food.n.01@3"), top_layer("wet")
    (0, 3, None)
    """
    _, at, top = fact.rpartition("@")
    return int(top) if at else None


def title(description: str) -> str:
    """What a place is called. Text games open a description with it, as a heading or a sentence.

    >>> title("-= Kitchen =-\\nA mess."), title("You are in the hall. It is dark.")
    ('kitchen', 'you are in the hall')
    """
    named = (words(clause[0][:_CLAUSE_CHARS]) for clause in _CLAUSE.finditer(description, 0, READ_CHARS))
    return " ".join(next(filter(None, named), ()))[:100]

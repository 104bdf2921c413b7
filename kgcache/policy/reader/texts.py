"""Parse a game's texts, to find where they name a thing and which words stand around it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from kgcache.lexicon import ENGLISH
from kgcache.policy.reader.commands import ARTICLES, words
from kgcache.text.abstractor import Abstractor
from kgcache.trees.tree import ROOT, Entry

Facts = tuple[str, ...]
"""Named features. A fact that ends in `@k` is seen only by layers 0 to k, since φ hides it from those above."""

_CLAUSE = re.compile(r"[^.,;:!?\n]+")
_EDGE, _OBJECT = "|", "_"
_WORDS_AFTER = 3
_CACHED_TEXT_CHARS, _CACHED_CLAUSE_CHARS = 4_000, 300
"""Longer texts are parsed anew each time, which bounds the size of the caches."""


class Mention(NamedTuple):
    start: int
    end: int
    """Both count the clause's words."""
    entry: Entry


class Occurrence(NamedTuple):
    """A place where a text names a thing."""

    clause: int
    before: str
    after: str


class Clause(NamedTuple):
    words: tuple[str, ...]
    """Its words, without articles."""
    masked: tuple[str, ...]
    """The same words, with `_` for each that belongs to a mention."""
    facts: Facts
    mentions: tuple[Mention, ...]
    line: str
    """Its words with a space before and after each, to search in."""

    def occurrence(self, number: int, start: int, end: int) -> Occurrence:
        before = self.masked[start - 1] if start else _EDGE
        return Occurrence(number, before, self.masked[end] if end < len(self.masked) else _EDGE)


class Meaning(NamedTuple):
    """What the linker makes of a name."""

    facts: Facts
    """Its words and classes. Every layer sees its modifiers, because "wet" decides where a thing belongs."""
    modifiers: tuple[str, ...] = ()
    concept: str | None = None
    classes: frozenset[str] = frozenset()
    """Its classes in the tree, and all of its concept's ancestors in WordNet."""


class Text:
    def __init__(self, clauses: list[Clause]) -> None:
        self.clauses = clauses
        self._whole = _EDGE.join(["", *[clause.line for clause in clauses], ""])
        self._words = set(self._whole.split())
        self._masked = [_EDGE]
        """The masked word for each word of `_whole`."""
        for clause in clauses:
            self._masked += clause.masked
            self._masked.append(_EDGE)

    def around(self, source: str, name: str) -> Facts:
        """The words beside the first two occurrences of a name, such as "room <see" and "room >closed"."""
        if not self._words.issuperset(own := name.split()):  # Most names are not in a given text.
            return ()
        if (wanted := f" {name} ") not in self._whole and not (wanted := self._reordered(set(own))):
            return ()
        whole, masked, at = self._whole, self._masked, -1
        windows: list[tuple[str, ...]] = []
        while len(windows) < 2 and (at := whole.find(wanted, at + 1)) >= 0:
            before = whole.count(" ", 0, at)
            end = before + wanted.count(" ")
            windows.append((masked[before], *masked[end : end + _WORDS_AFTER]))
        return _context_facts(source, *windows)

    def _reordered(self, own: set[str]) -> str:
        """The same words in the text's order, as "parrot egg" is for "egg parrot", or "" if it lacks them.

        A name with a number is never reordered, since "2 cups" is not "cups 2".
        """
        if any(map(str.isdecimal, own)):
            return ""
        runs = (c.words[at : at + len(own)] for c in self.clauses for at in range(len(c.words)))
        return next((f" {' '.join(run)} " for run in runs if own == set(run)), "")

    def about(self, concept: str) -> str:
        """The lines of the clauses that mention a concept."""
        return "\n".join(c.line for c in self.clauses if any(m.entry.concept == concept for m in c.mentions))

    def find(self, name: str, most: int) -> list[Occurrence]:
        """The first places where the name stands as it is spelled."""
        whole, wanted, at, found = self._whole, f" {name} ", -1, list[Occurrence]()
        while len(found) < most and (at := whole.find(wanted, at + 1)) >= 0:
            number, start = whole.count(_EDGE, 1, at), whole.count(" ", whole.rfind(_EDGE, 0, at), at)
            found.append(self.clauses[number].occurrence(number, start, start + name.count(" ") + 1))
        return found

    def find_synonyms(self, meaning: Meaning) -> Iterator[Occurrence]:
        """Where the name's concept is mentioned in other words, but after the same modifiers."""
        for number, clause in enumerate(self.clauses if meaning.concept else ()):
            for start, end, entry in clause.mentions:
                first = max(0, start - len(meaning.modifiers))
                if entry.concept == meaning.concept and clause.words[first:start] == meaning.modifiers:
                    yield clause.occurrence(number, first, end)

    def find_classes(self, meaning: Meaning) -> Iterator[Occurrence]:
        """Where a class of the name is mentioned, as "fruit" is for an apple."""
        for number, clause in enumerate(self.clauses):
            for start, end, entry in clause.mentions:
                if entry.concept in meaning.classes:
                    yield clause.occurrence(number, start, end)


class TextParser:
    """It caches what it has parsed, because a game repeats itself. Threads may share one."""

    def __init__(self, abstractor: Abstractor) -> None:
        self._abstractor = abstractor
        self._cached_text, self._cached_clause = lru_cache(128)(self._text), lru_cache(2_048)(self._clause)
        self.meaning = lru_cache(2_048)(self._meaning)

    def text(self, text: str) -> Text:
        return self._cached_text(text) if len(text) <= _CACHED_TEXT_CHARS else self._text(text)

    def clause(self, text: str) -> Clause:
        return self._cached_clause(text) if len(text) <= _CACHED_CLAUSE_CHARS else self._clause(text)

    def name_facts(self, name: str) -> Facts:
        return self.meaning(name).facts

    def _meaning(self, name: str) -> Meaning:
        # After a determiner, the linker cannot mistake the name for a command.
        found = self._abstractor.find(phrase := f"the {name}")
        if not found:
            return Meaning(tuple(name.split()))
        start, end, entry = found[-1]
        modifiers = tuple(words(f"{phrase[4:start]} {phrase[end:]}"))
        whole = (f"{name}@0",) if " " in name else ()
        facts = (*modifiers, *whole, *self._mention_facts(words(phrase[start:end]), entry))
        classes = set(self._top_layers(entry))
        if entry.concept and entry.concept in ENGLISH.wordnet:
            # People also use the classes that the lexicon's tidier hierarchy leaves out, such as "utensil".
            ancestors = ENGLISH.wordnet.ancestors(entry.concept)
            classes.update(ancestors, *map(ENGLISH.wordnet.hypernyms, ancestors))
        return Meaning(facts, modifiers, entry.concept, frozenset(classes - {entry.concept}))

    def _text(self, text: str) -> Text:
        parts = _CLAUSE.findall(text)
        parse = (
            self._cached_clause if max(map(len, parts), default=0) <= _CACHED_CLAUSE_CHARS else self.clause
        )
        return Text([clause for clause in map(parse, map(str.strip, parts)) if clause.words])

    def _clause(self, text: str) -> Clause:
        written: list[str] = []
        masked: list[str] = []
        facts: list[str] = []
        mentions: list[Mention] = []
        done = 0
        for start, end, entry in (*self._abstractor.find(text), (len(text), len(text), None)):
            plain = [word for word in words(text[done:start]) if word not in ARTICLES]
            mention = [word for word in words(text[start:end]) if word not in ARTICLES]
            written += plain + mention
            masked += plain + [_OBJECT] * len(mention)
            facts += plain
            if entry:
                facts += self._mention_facts(mention, entry)
                mentions.append(Mention(len(written) - len(mention), len(written), entry))
            done = end
        return Clause(tuple(written), tuple(masked), tuple(facts), tuple(mentions), f" {' '.join(written)} ")

    def _mention_facts(self, mention: list[str], entry: Entry) -> list[str]:
        if entry.kept:
            return mention
        return [
            *(f"{word}@0" for word in mention),
            *(f"{id}@{k}" for id, k in self._top_layers(entry).items()),
        ]

    def _top_layers(self, entry: Entry) -> dict[str, int]:
        """Each of an object's classes but the root, with the highest layer at which it is the object's class."""
        tree = self._abstractor.tree
        path = enumerate(zip(tree.layers, tree.classes(entry.leaf), strict=True), 1)
        return {id: k for k, (layer, node) in path if node is not layer[ROOT] for id in node.ids}


@lru_cache(4_096)
def _context_facts(source: str, *windows: Facts) -> Facts:
    """A window is the word before a name and those after it. They count as far as the end of the clause."""
    facts: list[str] = []
    for before, *after in windows:
        end = after.index(_EDGE) + 1 if _EDGE in after else None
        facts += source, f"{source} <{before}", *(f"{source} >{word}" for word in after[:end])
    return tuple(dict.fromkeys(facts))


def top_layer(fact: str) -> int | None:
    """The highest layer that sees a fact, or None if all do.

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
    clauses = (words(clause[0]) for clause in _CLAUSE.finditer(description))
    return " ".join(next(filter(None, clauses), ()))

"""The names that can be mentioned, a tree's own and WordNet's, however they are inflected or spelt."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from itertools import chain

from msgspec import Struct

from kgcache.lexicon import Lexicon
from kgcache.text.memo import Memo
from kgcache.text.tokens import key, split_name
from kgcache.trees.tree import Entry

_SHORTEST_PART = 3
_LONGEST_RUN_TOGETHER = 30
_DIMINUTIVE = re.compile(r"(.{3,}?)(?:(?<=(.))\2)?ies?")  # hoodie, doggies


class Branch(Struct, gc=False):
    """A node in a trie of names, word by word."""

    name: str | None = None
    """The normalized name that ends here."""
    longer: "dict[str, Branch]" = {}


_NO_NAMES: dict[str, Branch] = {}  # shared, since most words begin none


class Word(Struct, gc=False):
    tag: str
    name: str | None
    """The name that it is by itself."""
    longer: dict[str, Branch]
    """The names that it begins, by their next word."""


class Glossary:
    """Each first word's names are gathered when it is met, so a glossary of any size is quick to make."""

    def __init__(self, lexicon: Lexicon, listed: Mapping[str, Entry], all_nouns: bool) -> None:
        self._wordnet, self._inflection = lexicon.wordnet, lexicon.inflection
        self._word_classes = lexicon.word_classes
        self._listed = listed
        self._all_nouns = all_nouns
        self._sorted = sorted(listed)
        # Outside ASCII the normalized name does not show where its first word ends, so bisection would miss it.
        self._by_first_word: dict[str, list[str]] = {}
        for name, entry in listed.items():
            if not entry.name.isascii():
                for written, _ in split_name(entry.name)[:1]:
                    self._by_first_word.setdefault(key(written), []).append(name)
        self.words = Memo(self._word, size=4096)

    def _word(self, word: str) -> Word:
        tag, root = self._word_classes.tag(word, is_name=False), Branch()
        for words, name in chain(self._spellings(word), self._written_apart(word) if tag in "nN" else ()):
            if words[:1] == [word]:
                branch = root
                for following in words[1:]:
                    branch = branch.longer.setdefault(following, Branch())
                branch.name = branch.name or name
        if alone := root.name or (self._coined(word) if tag == "U" else self._unlisted(word)):
            root.longer.setdefault(word, Branch())  # so that a repeated noun is noticed
            tag = self._word_classes.tag(word, is_name=True)
        return Word(tag, alone, root.longer or _NO_NAMES)

    def _spellings(self, word: str) -> Iterator[tuple[list[str], str]]:
        """Names as words, best claim first: listed as written, listed in another form, then WordNet's."""
        firsts = [word, *self._inflection.singulars(word), *self._inflection.plurals(word)] if word else []
        listed = [(_words(self._listed[name].name), name) for first in firsts for name in self._from(first)]
        yield from listed
        for words, name in listed:
            yield [word for word in words if word], name  # without loose dashes, which fold to nothing
            yield from ((form, name) for form in self._inflect(words, singular=self._has_singular(name)))
        lexical = chain.from_iterable(map(self._wordnet.compounds, firsts))
        spelt = [(_words(name), name) for name in lexical if self._takes_compound(name)]
        yield from spelt
        for words, name in spelt:
            yield from ((form, name) for form in self._inflect(words, singular=False))

    def _written_apart(self, first: str) -> Iterator[tuple[list[str], str]]:
        """Names of one word that two nouns spell: "pork chop" for "porkchop". But a blue bottle is no fly."""
        if len(first) < _SHORTEST_PART:
            return
        listed = self._between(first + "a", first + "{")
        for name in dict.fromkeys([*listed, *self._wordnet.object_names(first)]):
            last = name[len(first) :]
            is_noun = (
                len(last) >= _SHORTEST_PART
                and self._word_classes.is_common(last)
                and self._wordnet.senses(last)
            )
            if is_noun and (name in self._listed or not self._yields(name, last)):
                yield from (([first, form], name) for form in (last, *self._inflection.plurals(last)))

    def _from(self, word: str) -> list[str]:
        """The listed names whose first token may be `word`."""
        if word[-1].isalpha():  # then no letter comes next
            names = self._between(word, word + "a") + self._between(word + "{", word + "\x80")
        else:
            names = self._between(word, word + "\x80")
        return names + self._by_first_word.get(word, [])

    def _between(self, low: str, high: str) -> list[str]:
        return self._sorted[bisect_left(self._sorted, low) : bisect_left(self._sorted, high)]

    def _has_singular(self, name: str) -> bool:
        """A listed "socks" also covers a sock, but "glasses" for the eyes does not cover a glass."""
        forms = self._inflection.singulars(name)
        concept, senses = self._listed[name].concept, self._wordnet.senses
        return not forms or concept not in senses(name) or any(concept in senses(form) for form in forms)

    def _admits(self, noun: str) -> bool:
        """Is it a mention, although the tree does not list it?"""
        is_object = self._wordnet.is_object
        modifiers, _, head = noun.rpartition(" ")
        # "an open door" is a door, whatever else WordNet says it is.
        return is_object(noun) or (self._all_nouns and not (modifiers and is_object(head)))

    def _takes_compound(self, name: str) -> bool:
        head = name.rpartition(" ")[2]
        return name not in self._listed and self._admits(name) and not self._yields(name, head)

    def _yields(self, compound: str, head: str) -> bool:
        """Is it a kind of its listed head? If so the tree's word decides: "red onion", but not "hot dog"."""
        index = self._wordnet
        if not any(
            form in self._listed
            for form in (head, *self._inflection.plurals(head), *self._inflection.singulars(head))
        ):
            return False
        sense = index.everyday_sense(compound)
        kinds = {kind for lemma in index.lemmas(head) for kind in index.senses(lemma)}
        return sense is not None and not kinds.isdisjoint(index.ancestors(sense))

    def _unlisted(self, word: str) -> str | None:
        """Its base form, unless the plural has a sense of its own: "shoe", but "glasses"."""
        index = self._wordnet
        if not (lemmas := index.lemmas(word)) or not self._admits(word):
            return None
        sense = index.everyday_sense(word)
        return next(
            (base for base in lemmas if base != word and index.everyday_sense(base) == sense), lemmas[0]
        )

    def _coined(self, word: str) -> str | None:
        """The name in a word that WordNet lacks: a diminutive, or words run together."""
        if len(word) > _LONGEST_RUN_TOGETHER:
            return None
        if (match := _DIMINUTIVE.fullmatch(word)) and self._word_classes.is_common(match[1]):
            return self._known(match[1])
        cuts = [
            cut
            for cut in range(1, len(word) - _SHORTEST_PART + 1)
            if self._word_classes.is_common(word[:cut])
        ]
        for cut in cuts:  # alarmclock
            if name := self._known(f"{word[:cut]} {word[cut:]}"):
                return name
        firsts = [
            cut for cut in cuts if cut >= _SHORTEST_PART or (cut > 1 and self._wordnet.is_object(word[:cut]))
        ]
        seconds = [
            cut
            for first in firsts
            for cut in range(first + _SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
            if self._word_classes.is_common(word[first:cut])
        ]
        for cut in firsts + seconds:  # handsoap, handtowelholder
            if (name := self._known(word[cut:])) and self._word_classes.is_common(name):
                return name
        return None

    def _known(self, written: str) -> str | None:
        for form in (written, *self._inflection.singulars(written), *self._inflection.plurals(written)):
            if form in self._listed and (len(form) <= len(written) or self._has_singular(form)):
                return form
        return self._unlisted(written)

    def _inflect(self, words: list[str], singular: bool) -> Iterator[list[str]]:
        """A name in the plural, and perhaps the singular: "tea cups", "chests of drawers", "cups 2"."""
        for at, word in enumerate(words):
            after = "".join(words[at + 1 : at + 2])
            if word.isalpha() and (
                at == len(words) - 1 or after in ("of", "in", "with") or after.isdecimal()
            ):
                for form in (
                    *self._inflection.plurals(word),
                    *(self._inflection.singulars(word) if singular else ()),
                ):
                    yield [*words[:at], form, *words[at + 1 :]]


def _words(name: str) -> list[str]:
    return [key(written) for written, _ in split_name(name)]

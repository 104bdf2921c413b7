"""The name that a written word is: one that the tree lists, or else one of WordNet's."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from kgcache.lexicon import Lexicon
from kgcache.lexicon.tags import Tag
from kgcache.trees.tree import Entry

SHORTEST_PART = 3
_LONGEST_RUN_TOGETHER = 30
_DIMINUTIVE = re.compile(r"(.{3,}?)(?:(?<=(.))\2)?ies?")  # hoodie, doggies


class Coined(NamedTuple):
    """A word that WordNet lacks, as the words that it is made of."""

    name: str | None = None
    modifier: str | None = None
    """The name or word before it: "soap" in "soapbar"."""
    last: str = ""


class Lookup:
    def __init__(self, lexicon: Lexicon, listed: Mapping[str, Entry], all_nouns: bool) -> None:
        self._lexicon, self._wordnet, self._inflection = lexicon, lexicon.wordnet, lexicon.inflection
        self._listed, self._all_nouns = listed, all_nouns

    def unlisted(self, word: str) -> str | None:
        """Its base form, unless the plural mostly has a sense of its own, or the tree lists that sense."""
        index = self._wordnet
        if not (lemmas := index.lemmas(word)) or not self._admits(word):
            return None
        sense = index.everyday_sense(word)
        is_plural = index.is_plain_plural(word) and all(e.concept != sense for e in self._listed.values())
        bases = (base for base in lemmas if base != word)
        return next((base for base in bases if is_plural or index.everyday_sense(base) == sense), lemmas[0])

    def unlisted_compounds(self, first: str) -> list[str]:
        """Those that begin with a word, and are mentions of their own."""
        names = self._wordnet.compounds(first, objects_only=not self._all_nouns)
        unlisted = (name for name in names if name not in self._listed and self._admits(name))
        return [name for name in unlisted if not self.yields(name, name.rpartition(" ")[2])]

    def coined(self, word: str) -> Coined:
        """A diminutive, or words run together."""
        words = self._lexicon.word_classes
        if len(word) > _LONGEST_RUN_TOGETHER:
            return Coined()
        if (match := _DIMINUTIVE.fullmatch(word)) and words.is_common(match[1]):
            return Coined(self._known(match[1]))
        for cut in range(1, len(word) - SHORTEST_PART + 1):  # alarmclock
            if words.is_common(word[:cut]) and (name := self._known(f"{word[:cut]} {word[cut:]}")):
                return Coined(name)
        parts = self._lexicon.spelling.parted(
            word, lambda it: self._known(it) or self._lexicon.portions.form(it)
        )
        if parts and words.tag(parts[-1], is_name=False) == Tag.PARTICIPLE:  # applesliced
            parts.pop()
        if not parts:
            return Coined()
        name, before = self._ending(parts)
        return Coined(name, self._ending(before)[0] or "".join(before[-1:]) or None, parts[-1])

    def has_singular(self, name: str) -> bool:
        """A listed "socks" also covers a sock, but "glasses" for the eyes does not cover a glass."""
        forms = self._inflection.singulars(name)
        concept, senses = self._listed[name].concept, self._wordnet.senses
        return not forms or concept not in senses(name) or any(concept in senses(form) for form in forms)

    def yields(self, compound: str, head: str) -> bool:
        """Is it a kind of its listed head? If so the tree's word decides: "red onion", but not "hot dog"."""
        index = self._wordnet
        forms = (head, *self._inflection.plurals(head), *self._inflection.singulars(head))
        if not any(form in self._listed for form in forms):
            return False
        return index.means(compound, {kind for lemma in index.lemmas(head) for kind in index.senses(lemma)})

    def _admits(self, noun: str) -> bool:
        """Is it a mention, although the tree does not list it?"""
        is_object = self._wordnet.is_object
        modifiers, _, head = noun.rpartition(" ")
        if is_object(noun):
            return not (modifiers and self._lexicon.phrases.is_figurative(noun))
        # "an open door" is a door, whatever else WordNet says it is.
        return self._all_nouns and not (modifiers and is_object(head))

    def _ending(self, words: list[str]) -> tuple[str | None, list[str]]:
        """The longest name that ends `words`, and the words before it or before the last."""
        for start in range(len(words)):
            if name := self._known(" ".join(words[start:])):
                return name, words[:start]
        return None, words[:-1]

    def _known(self, written: str) -> str | None:
        for form in (written, *self._inflection.singulars(written), *self._inflection.plurals(written)):
            if form in self._listed and (len(form) <= len(written) or self.has_singular(form)):
                return form
        return self.unlisted(written)

"""Finding the name that a written word stands for, among the tree's names and then among WordNet's."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from kgcache.lexicon import Lexicon
from kgcache.lexicon.words.tags import Tag
from kgcache.trees.tree import Entry

SHORTEST_PART = 3
_LONGEST_RUN_TOGETHER = 30
_DIMINUTIVE = re.compile(r"(.{3,}?)(?:(?<=(.))\2)?ies?")  # hoodie, doggies


class Segmented(NamedTuple):
    """A word that WordNet lacks, split into the words that it is made of."""

    name: str | None = None
    modifier: str | None = None
    """The name or word before it: "soap" in "soapbar"."""
    last: str = ""


class Lookup:
    def __init__(self, lexicon: Lexicon, listed: Mapping[str, Entry], all_nouns: bool) -> None:
        self._lexicon, self._wordnet, self._inflection = lexicon, lexicon.wordnet, lexicon.inflection
        self._listed, self._all_nouns = listed, all_nouns

    def unlisted(self, word: str) -> str | None:
        """WordNet's name for a word, or None if the word is no mention.

        This is its singular, unless the plural usually has a sense of its own or the tree lists that sense.
        """
        index = self._wordnet
        if not (lemmas := index.lemmas(word)) or not self._is_mention(word):
            return None
        sense = index.everyday_sense(word)
        is_plural = index.is_plain_plural(word) and all(e.concept != sense for e in self._listed.values())
        bases = (base for base in lemmas if base != word)
        return next((base for base in bases if is_plural or index.everyday_sense(base) == sense), lemmas[0])

    def unlisted_compounds(self, first: str) -> list[str]:
        """WordNet's compounds that begin with a word and are mentions in their own right."""
        names = self._wordnet.compounds(first, objects_only=not self._all_nouns)
        return [
            name
            for name in names
            if name not in self._listed
            and self._is_mention(name)
            and not self.defers_to_head(name, name.rpartition(" ")[2])
        ]

    def segmented(self, word: str) -> Segmented:
        """Read an unknown word as a diminutive, or as several words run together."""
        words = self._lexicon.word_classes
        if len(word) > _LONGEST_RUN_TOGETHER:
            return Segmented()
        if (match := _DIMINUTIVE.fullmatch(word)) and words.is_common(match[1]):
            return Segmented(self._known(match[1]))
        for cut in range(1, len(word) - SHORTEST_PART + 1):  # alarmclock
            if words.is_common(word[:cut]) and (name := self._known(f"{word[:cut]} {word[cut:]}")):
                return Segmented(name)
        parts = self._lexicon.spelling.segment(
            word, lambda it: self._known(it) or self._lexicon.portions.form(it)
        )
        if parts and words.tag(parts[-1], is_name=False) == Tag.PARTICIPLE:  # applesliced
            parts.pop()
        if not parts:
            return Segmented()
        name, before = self._ending(parts)
        return Segmented(name, self._ending(before)[0] or "".join(before[-1:]) or None, parts[-1])

    def has_singular(self, name: str) -> bool:
        """Whether a listed plural covers its singular too. "Socks" does, but "glasses" for the eyes does not."""
        forms = self._inflection.singulars(name)
        concept, senses = self._listed[name].concept, self._wordnet.senses
        return not forms or concept not in senses(name) or any(concept in senses(form) for form in forms)

    def defers_to_head(self, compound: str, head: str) -> bool:
        """Whether a compound is a kind of its head and the tree lists that head, which then decides its class.

        A red onion is a kind of onion, but a hot dog is not a kind of dog.
        """
        index = self._wordnet
        forms = (head, *self._inflection.plurals(head), *self._inflection.singulars(head))
        if not any(form in self._listed for form in forms):
            return False
        return index.means(compound, {kind for lemma in index.lemmas(head) for kind in index.senses(lemma)})

    def _is_mention(self, noun: str) -> bool:
        """Whether a noun that the tree does not list is a mention."""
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

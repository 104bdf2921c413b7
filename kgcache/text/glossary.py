"""The names that can be mentioned, a tree's own and WordNet's, however they are inflected or spelt."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cache

from msgspec import Struct

from kgcache.names import fold
from kgcache.sources.wordnet.index import wordnet
from kgcache.text import lexicon
from kgcache.text.inflection import plurals, singulars
from kgcache.text.memo import Memo
from kgcache.text.tokens import split
from kgcache.trees.tree import Entry

_SHORTEST_PART = 3
_LONGEST_RUN_TOGETHER = 30


class Branch(Struct, gc=False):
    """A node in a trie of names, word by word."""

    name: str | None = None
    """The folded name that ends here."""
    longer: "dict[str, Branch]" = {}


@cache
def _nouns() -> list[str]:
    return sorted(noun for noun in wordnet().nouns() if not noun.isalpha())


def _compounds(word: str) -> list[str]:
    nouns = _nouns()
    return nouns[bisect_left(nouns, word) : bisect_left(nouns, word + "a")] if word else []


def words_of(name: str) -> list[str]:
    return [fold(token) for token, _ in split(name)]


class Glossary:
    """Each first word's names are gathered when it is met, so a glossary of any size is quick to make."""

    def __init__(self, listed: Mapping[str, Entry], all_nouns: bool) -> None:
        self.listed = listed
        self._all_nouns = all_nouns
        self._sorted = sorted(listed)
        # Folding can move the end of a word that is not ASCII, so these names cannot be found by bisection.
        self._by_first_word: dict[str, list[str]] = {}
        for name, entry in listed.items():
            if not entry.name.isascii():
                self._by_first_word.setdefault(words_of(entry.name.strip())[0], []).append(name)
        self.starting = Memo(self._starting, size=4096)

    def _starting(self, word: str) -> Branch:
        """The trie of the names that `word` may begin. Its own name is what the word means alone."""
        root = Branch()
        firsts = [word, *singulars(word), *plurals(word)]
        listed = [name for first in firsts for name in self._listed_from(first)]
        lexical = [name for first in firsts for name in _compounds(first) if self._admits(name)]
        spellings = [(words_of(self.listed[name].name.strip()), name) for name in listed]
        spellings += [(form, name) for words, name in spellings for form in self._other_forms(words, name)]
        for name in lexical:
            if not self._yields(name):
                words = words_of(name)
                spellings += [(form, name) for form in (words, *_inflect(words, singular=False))]
        for words, name in spellings:
            if words[0] == word:
                branch = root
                for following in words[1:]:
                    branch = branch.longer.setdefault(following, Branch())
                branch.name = branch.name or name
        root.name = root.name or self._unlisted(word)
        return root

    def _listed_from(self, word: str) -> list[str]:
        """The listed names in which no letter follows `word`."""
        names = self._by_first_word.get(word, [])
        for low, high in ((word, word + "a"), (word + "{", word + "\x80")) if word else ():
            names = names + self._sorted[bisect_left(self._sorted, low) : bisect_left(self._sorted, high)]
        return names

    def _other_forms(self, words: list[str], name: str) -> Iterator[list[str]]:
        """A listed name in the other number, and without the dashes that folding drops."""
        if "" in words and any(words):
            yield [word for word in words if word]
        concept, index = self.listed[name].concept, wordnet()
        # "glasses" for the eyes has no singular; "socks" has.
        only_plural = concept in index.senses(name) and not any(
            concept in index.senses(singular) for singular in singulars(name)
        )
        yield from _inflect(words, singular=not only_plural)

    def _admits(self, lemma: str) -> bool:
        """Is this noun a mention, although no tree lists it?"""
        index = wordnet()
        if index.is_object(lemma):
            return True
        # "an open door" is a door, whatever else WordNet says it is.
        modifiers, _, head = lemma.rpartition(" ")
        return self._all_nouns and not (modifiers and index.is_object(head))

    def _yields(self, compound: str) -> bool:
        """Is it a kind of its listed head? If so the tree's word decides: "red onion", but not "hot dog"."""
        index, head = wordnet(), compound.rpartition(" ")[2]
        if not any(form in self.listed for form in (head, *plurals(head))):
            return False
        sense = index.everyday_sense(compound)
        return sense is not None and not set(index.senses(head)).isdisjoint(index.ancestors(sense))

    def _unlisted(self, word: str) -> str | None:
        if lemmas := wordnet().lemmas(word):
            return lemmas[0] if self._admits(word) else None
        if len(word) > _LONGEST_RUN_TOGETHER or lexicon.closed_tag(word):
            return None
        return self._run_together(word) if lexicon.open_tag(word, False) == "U" else None

    def _run_together(self, word: str) -> str | None:
        """The compound ("alarmclock") or else the head ("handsoap") of two words written as one."""
        cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
        for cut in (*range(1, len(word) - _SHORTEST_PART + 1),):
            if name := self._known(f"{word[:cut]} {word[cut:]}"):
                return name
        for cut in cuts:
            modifier, head = word[:cut], word[cut:]
            if lexicon.is_common(modifier) and (name := self._known(head)) and lexicon.is_common(name):
                return name
        return None

    def _known(self, written: str) -> str | None:
        for form in (written, *singulars(written), *plurals(written)):
            if form in self.listed:
                return form
        lemmas = wordnet().lemmas(written)
        return lemmas[0] if lemmas and self._admits(written) else None


def _inflect(words: list[str], singular: bool) -> Iterator[list[str]]:
    """A name in the plural, and perhaps the singular: at its last word, or the last before a preposition."""
    tags = [lexicon.closed_tag(word) for word in words]
    for at, word in enumerate(words):
        if tags[at] in (None, "c", "w") and tags[at + 1 : at + 2] in ([], ["f"], ["P"], ["#"]):
            for form in (*plurals(word), *(singulars(word) if singular else ())):
                yield [*words[:at], form, *words[at + 1 :]]

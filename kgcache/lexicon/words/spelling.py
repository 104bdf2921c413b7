"""Finding the lemma for a word that WordNet spells differently, or lacks."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from math import prod

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kgcache.lexicon.wordnet import PERSON, WordNet, singulars
from kgcache.lexicon.words.word_classes import WordClasses

_NOT_LETTER = re.compile(r"[\W_]+")
_DIMINUTIVE = re.compile(r"(.{3,}?)(?:ies?|y|lets?|ettes?)")
# The shortest words that are corrected for one typing error and for two. A single error turns most short words
# into other words.
_SHORTEST = {1: 5, 2: 8}
_SHORTEST_PART, _MOST_PARTS, _LONGEST_RUN = 3, 4, 30


class Spelling:
    def __init__(self, wordnet: WordNet, word_classes: WordClasses) -> None:
        self._wordnet, self._word_classes = wordnet, word_classes
        self._objects = lru_cache(maxsize=64)(self._objects_from)

    def respaced(self, phrase: str) -> str | None:
        """The object written with the same letters: "alarm clock" for "alarmclock", "t shirt" for "tshirts"."""
        letters = _NOT_LETTER.sub("", phrase)
        objects = self._objects(letters[0]) if letters else {}
        found = (objects.get(len(form), {}).get(form) for form in (letters, *singulars(letters)))
        return next(filter(None, found), None)

    def guess(self, word: str) -> tuple[str, str] | None:
        """The object that an unknown word most likely names, and why."""
        if lemma := self._split(word):
            return lemma, "spelling"
        if lemma := self._collective(word):
            return lemma, "stem"
        if lemma := self.nearest(word, 1):
            return lemma, "nearest spelling"
        if lemma := self._stem(word):
            return lemma, "stem"
        if lemma := self.nearest(word, 2):
            return lemma, "nearest spelling"
        return None

    def segment(self, word: str, is_name: Callable[[str], object] | None = None) -> list[str]:
        """Split an unknown word into the words that it runs together.

        The last noun must pass `is_name`, which by default accepts the name of any object.

        >>> from kgcache.lexicon import Lexicon
        >>> [Lexicon().spelling.segment(word) for word in ("toiletpaperhanger", "applesliced", "zorkmid")]
        [['toilet', 'paper', 'hanger'], ['apple', 'sliced'], []]
        """
        index = self._wordnet

        def head(parts: list[str]) -> str:
            return parts[-2] if parts[-1].endswith("ed") and not index.lemmas(parts[-1]) else parts[-1]

        def oddness(parts: list[str]) -> tuple[bool, int, int]:
            return (
                index.means(head(parts), {PERSON}),
                len(parts),
                -prod(self._word_classes.uses(part) + 1 for part in parts),
            )

        found = self._segmentations(word, _MOST_PARTS) if len(word) <= _LONGEST_RUN else ()
        things = (parts for parts in found if len(parts) > 1 and (is_name or index.is_object)(head(parts)))
        return min(things, key=oddness, default=[])

    def halves(self, word: str) -> list[tuple[str, str]]:
        """Each way to write a word as two, of which the first may be a letter.

        >>> from kgcache.lexicon import Lexicon
        >>> [Lexicon().spelling.halves(word) for word in ("teapot", "tshirt", "zorkmid")]
        [[('tea', 'pot')], [('t', 'shirt')], []]
        """
        is_common, pairs = self._word_classes.is_common, []
        for cut in range(1, min(len(word), _LONGEST_RUN) - _SHORTEST_PART + 1):
            first, last = word[:cut], word[cut:]
            is_first = is_common(first) if cut > 1 else first != "a" and len(last) > _SHORTEST_PART
            if is_first and (is_common(last) or self._wordnet.senses(last)):
                pairs.append((first, last))
        return pairs

    def _segmentations(self, word: str, most: int) -> Iterator[list[str]]:
        if self._is_part(word):
            yield [word]
        for cut in range(2, len(word) - _SHORTEST_PART + 1) if most > 1 else ():
            if self._is_part(word[:cut]):
                yield from ([word[:cut], *rest] for rest in self._segmentations(word[cut:], most - 1))

    def _is_part(self, word: str) -> bool:
        """Whether a word may be a part of a longer one. Rare short words mostly occur inside others by chance."""
        if len(word) < _SHORTEST_PART or (len(word) > 5 and not self._word_classes.is_common(word)):
            return self._wordnet.is_object(word)
        return self._word_classes.is_common(word)

    def _split(self, word: str) -> str | None:
        """Any noun that is `word` with a space in it: "bar code"."""
        cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
        return next(filter(self._wordnet.lemmas, (f"{word[:cut]} {word[cut:]}" for cut in cuts)), None)

    def nearest(self, word: str, slips: int) -> str | None:
        """The most familiar object whose name is at most `slips` typing errors away."""
        if len(word) < _SHORTEST[slips]:
            return None
        index, objects = self._wordnet, self._objects(word[0])
        found = [
            (distance, lemmas[letters])
            for form in (word, *singulars(word))
            for length in range(len(form) - slips, len(form) + slips + 1)
            if (lemmas := objects.get(length))
            for letters, distance, _ in process.extract(
                form, list(lemmas), scorer=OSA.distance, score_cutoff=slips, limit=None
            )
        ]
        ranked = (
            (distance, -index.familiarity(index.everyday_sense(lemma) or ""), lemma)
            for distance, lemma in found
        )
        return min(ranked)[-1] if found else None

    def _collective(self, word: str) -> str | None:
        """The object of which "shelving" or "ducting" is a quantity."""
        stem = word.removesuffix("ing")
        stems = (stem + "e", stem, stem.removesuffix("v") + "f") if len(word) > len(stem) > 3 else ()
        return next(filter(self._wordnet.is_thing, stems), None)

    def _stem(self, word: str) -> str | None:
        """The object that a diminutive comes from: "frog" in "froggy"."""
        if match := _DIMINUTIVE.fullmatch(word):
            stem = match[1]
            stems = [stem, stem + "e", stem[:-1]] if stem[-1] == stem[-2] else [stem, stem + "e"]
            return next(filter(self._wordnet.is_object, stems), None)
        return None

    def _objects_from(self, initial: str) -> dict[int, dict[str, str]]:
        """The objects that begin with a letter, by their length and then by their letters.

        People seldom mistype the first letter, and trusting it keeps the search quick.
        """
        found: dict[int, dict[str, str]] = {}
        for lemma in self._wordnet.object_names(initial):
            letters = _NOT_LETTER.sub("", lemma)
            found.setdefault(len(letters), {}).setdefault(letters, lemma)
        return found

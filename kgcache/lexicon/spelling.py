"""The lemma behind a word that WordNet spells otherwise, or lacks."""

import re
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kgcache.lexicon.wordnet import WordNet, singulars

_NOT_LETTER = re.compile(r"[\W_]+")
_DIMINUTIVE = re.compile(r"(.{3,}?)(?:ies?|y|lets?|ettes?)")
# One slip turns most short words into some other word, so only longer ones are corrected.
_SHORTEST = {1: 5, 2: 8}
_SHORTEST_PART = 3


class Spelling:
    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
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
        if lemma := self._nearest(word, 1):
            return lemma, "nearest spelling"
        if lemma := self._last_part(word) or self._stem(word):
            return lemma, "part"
        if lemma := self._nearest(word, 2):
            return lemma, "nearest spelling"
        return None

    def _split(self, word: str) -> str | None:
        """Any noun that is `word` with a space in it: "bar code"."""
        cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
        return next(filter(self._wordnet.lemmas, (f"{word[:cut]} {word[cut:]}" for cut in cuts)), None)

    def _nearest(self, word: str, slips: int) -> str | None:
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

    def _last_part(self, word: str) -> str | None:
        """The object that ends two words run together: "box" in "sandwichbox"."""
        index = self._wordnet
        for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
            first, last = word[:cut], word[cut:]
            if index.is_object(last) and (index.lemmas(first) or index.is_adjective(first)):
                return last
        return None

    def _stem(self, word: str) -> str | None:
        """The object that a diminutive comes from: "frog" in "froggy"."""
        if match := _DIMINUTIVE.fullmatch(word):
            stem = match[1]
            stems = [stem, stem + "e", stem[:-1]] if stem[-1] == stem[-2] else [stem, stem + "e"]
            return next(filter(self._wordnet.is_object, stems), None)
        return None

    def _objects_from(self, initial: str) -> dict[int, dict[str, str]]:
        """Length → letters → lemma. A slip is seldom in the first letter, and trusting it makes search cheap."""
        found: dict[int, dict[str, str]] = {}
        for lemma in self._wordnet.object_names(initial):
            letters = _NOT_LETTER.sub("", lemma)
            found.setdefault(len(letters), {}).setdefault(letters, lemma)
        return found

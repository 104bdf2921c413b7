"""The parts of speech that a word may have, from WordNet's counts (`scripts/build_word_classes.py`)."""

import lzma
from functools import cached_property
from pathlib import Path

from kgcache.lexicon.function_words import CONTRACTIONS, FUNCTION_WORDS
from kgcache.lexicon.wordnet import WordNet

_NOUN, _VERB, _ADJECTIVE, _ADVERB = range(4)
_RARE = 5  # a noun reading is rare when another is this many times likelier
_LAST_LATIN = "\u024f"
_GUESSES = (("ly", "R"), ("ed", "e"), ("ing", "g"))  # for a word that WordNet lacks


class WordClasses:
    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet

    @cached_property
    def _weights(self) -> dict[str, str]:
        return _table("weights")

    @cached_property
    def _irregular(self) -> dict[str, str]:
        return _table("irregular")

    def _weight(self, word: str, part: int) -> int:
        row = self._weights.get(word)
        return int(row.split()[part]) if row else 0

    def _inflected(self, word: str, part: int, *endings: str) -> int:
        """The weight of the likeliest base form of `word`, if it has one of the endings."""
        if not word.endswith(endings):
            return 0
        bases = []
        for ending in endings:
            if word.endswith(ending) and len(stem := word.removesuffix(ending)) > 1:
                bases += [stem, self._irregular.get(word, stem)]
                if ending != "s":
                    bases += [stem + "e", stem.removesuffix("i") + "y" * stem.endswith("i")]
        return max((self._weight(base, part) for base in bases), default=0)

    def is_adjective(self, word: str) -> bool:
        """May it be an adjective or a participle?"""
        return bool(self._weight(word, _ADJECTIVE) or self._inflected(word, _VERB, "ed", "ing"))

    def is_common(self, word: str) -> bool:
        """Has it been seen in tagged text, or several senses, or another use than as a noun?"""
        return word in self._weights or (word.endswith("ing") and self.is_adjective(word))

    def tag(self, word: str, is_name: bool) -> str:
        """The tag of a normalized token, as `kgcache.text.grammar` lists them.

        A name keeps its noun reading however rare; other words lose theirs to a much likelier one.

        >>> tag = WordClasses(WordNet()).tag
        >>> [tag(word, True) for word in ("the", "table", "sink", "orange", "tables", "zorkmid")]
        ['D', 'N', 'V', 'A', 'Z', 'n']
        """
        if word in FUNCTION_WORDS:
            return FUNCTION_WORDS[word]
        if word.isdecimal():
            return "w" if is_name else "#"
        if not word[:1].isalpha() or word[0] > _LAST_LATIN:
            return "!" if is_name else "."  # English grammar says nothing of it
        if len(word) == 1:
            return "r"
        if "'" in word:
            for ending, contraction in CONTRACTIONS.items():
                if word.endswith(ending):
                    return FUNCTION_WORDS.get(word.removesuffix("n't"), contraction)
        return self._open_tag(word, is_name)

    def _open_tag(self, word: str, is_name: bool) -> str:
        lemmas = self._wordnet.lemmas(word)
        noun = max((self._weight(lemma, _NOUN) or 1 for lemma in lemmas), default=int(is_name))
        verb = self._weight(word, _VERB)
        adjective = self._weight(word, _ADJECTIVE) or self._inflected(word, _ADJECTIVE, "er", "est") * (
            not is_name
        )
        adverb = self._weight(word, _ADVERB)
        present = 0 if word.endswith("ss") else self._inflected(word, _VERB, "s", "es")
        gerund = self._inflected(word, _VERB, "ing")
        past = self._inflected(word, _VERB, "ed") or self._weight(self._irregular.get(word, ""), _VERB)

        others = {"a": adjective, "R": adverb, "v": verb, "x": present, "g": gerund, "e": past}
        likeliest = max(others, key=others.__getitem__)
        if not others[likeliest] and not noun:
            return next((tag for ending, tag in _GUESSES if word.endswith(ending)), "U")
        if not noun or (not is_name and others[likeliest] > 2 * noun):
            return "u" if likeliest in "av" and adjective and _RARE * verb > adjective else likeliest
        if present:
            return "z" if present > noun else "Z"
        if lemmas not in ([], [word]) and not past and not verb:
            return "s"
        if gerund:
            return "G" if gerund > _RARE * noun else "A"
        if past > noun:
            return "y" if word.endswith("ed") and adjective else "p"
        if _RARE * (adjective + adverb) > noun and 2 * (adjective + adverb) >= verb:
            return "y" if adjective + adverb > _RARE * noun else "A"
        if verb:
            return "V" if verb > 2 * noun else "N"
        return "n"


def _table(name: str) -> dict[str, str]:
    text = lzma.decompress((Path(__file__).parent / "data" / f"{name}.tsv.xz").read_bytes()).decode()
    cells = text.replace("\n", "\t").split("\t")
    return dict(zip(cells[::2], cells[1::2], strict=True))

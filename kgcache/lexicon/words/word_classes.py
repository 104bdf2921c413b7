"""The parts of speech that a word may have, from WordNet's counts (`scripts/build_word_classes.py`)."""

import lzma
from pathlib import Path
from typing import NamedTuple

from kgcache.caching import cached_property
from kgcache.lexicon.wordnet import WordNet
from kgcache.lexicon.words.function_words import CONTRACTIONS, FUNCTION_WORDS
from kgcache.lexicon.words.tags import Tag
from kgcache.lexicon.words.verbs import PREPOSITIONAL

_RARE = 5  # A reading is rare when another is this many times likelier.
_ADVERBIAL = {"away", "back", "down", "off", "out", "up"}
_OTHERS = (Tag.ADJECTIVE, Tag.ADVERB, Tag.VERB, Tag.PRESENT, Tag.GERUND, Tag.PARTICIPLE)
_LAST_LATIN = "\u024f"
# The tag of an unknown word, by its ending.
_GUESSES = (("ly", Tag.ADVERB), ("ed", Tag.PARTICIPLE), ("ing", Tag.GERUND))


class Uses(NamedTuple):
    """How often SemCor has a word in each part of speech, plus one for each of its senses."""

    noun: int = 0
    verb: int = 0
    adjective: int = 0
    adverb: int = 0


_UNUSED = Uses()


class WordClasses:
    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet

    def is_adjective(self, word: str) -> bool:
        """Whether it may be an adjective or a participle."""
        return bool(self.counts(word).adjective or self._of_stem(word, "ed", "ing").verb)

    def uses(self, word: str) -> int:
        """How common the word or its stem is. A noun that has one sense and is not in SemCor counts 0."""
        return (
            sum(self.counts(word)) or self._of_stem(word, "s").noun or self._of_stem(word, "ed", "ing").verb
        )

    def is_common(self, word: str) -> bool:
        return self.uses(word) > 0

    def counts(self, word: str) -> Uses:
        return self._weights.get(word, _UNUSED)

    def particles(self, word: str) -> list[str]:
        """The next words that show it to be a verb, where a verb may stand: "switch off", "check whether".

        A word that is seldom a verb is not made one by a preposition or a clause: "a cup and box in the sink".
        """
        counts, following = self.counts(word), self._particles.get(word, "").split()
        if 3 * counts.verb < counts.noun:
            following = [particle for particle in following if particle in _ADVERBIAL]
        return following + PREPOSITIONAL.get(word, [])

    def tag(self, word: str, is_name: bool) -> Tag:
        """The tag of a normalized token.

        A name keeps its noun reading however rare; other words lose theirs to a much likelier one.

        >>> tag = WordClasses(WordNet()).tag
        >>> [tag(word, True).name for word in ("the", "table", "sink", "zorkmid")]
        ['DETERMINER', 'NOUN_OR_VERB', 'VERB_OR_NOUN', 'NOUN']
        """
        if word in FUNCTION_WORDS:
            return FUNCTION_WORDS[word]
        if word in ("go", "come") and not is_name:
            return Tag.GO
        if word.isdecimal():
            return Tag.ADVERB_OR_NOUN if is_name else Tag.NUMBER
        if not word[:1].isalpha() or word[0] > _LAST_LATIN:
            return Tag.HEAD if is_name else Tag.BOUNDARY  # English grammar says nothing about other scripts.
        if len(word) == 1:
            return Tag.DIRECTION
        if "'" in word:
            for ending, contraction in CONTRACTIONS.items():
                if word.endswith(ending):
                    return FUNCTION_WORDS.get(word.removesuffix("n't"), contraction)
        return self._open_tag(word, is_name)

    def _open_tag(self, word: str, is_name: bool) -> Tag:
        lemmas, own = self._wordnet.lemmas(word), self.counts(word)
        noun = max([self.counts(lemma).noun or 1 for lemma in lemmas] or [int(is_name)])
        verb, adverb = own.verb, own.adverb
        adjective = own.adjective or (0 if is_name else self._of_stem(word, "er", "est").adjective)
        present = 0 if word.endswith("ss") else self._of_stem(word, "s", "es").verb
        gerund = self._of_stem(word, "ing").verb
        # A word that is a verb in its own right is not a regular past tense: "seed" does not come from "see".
        past = (0 if verb else self._of_stem(word, "ed").verb) or self.counts(
            self._irregular.get(word, "")
        ).verb

        others = (adjective, adverb, verb, present, gerund, past)
        most = max(others)
        if not most and not noun:
            return next((tag for ending, tag in _GUESSES if word.endswith(ending)), Tag.UNKNOWN)
        if not noun or (not is_name and most > 2 * noun):
            likeliest = _OTHERS[others.index(most)]
            if likeliest in (Tag.ADJECTIVE, Tag.VERB) and 0 < adjective < _RARE * verb:
                return Tag.ADJECTIVE_OR_VERB
            # A count of 1 is a single sense that SemCor never uses, as with the adverb "small".
            return Tag.ADJECTIVE_OR_ADVERB if likeliest == Tag.ADJECTIVE and adverb > 1 else likeliest
        if present:
            return Tag.VERB_OR_PLURAL if present > noun else Tag.PLURAL_OR_VERB
        if lemmas not in ([], [word]) and not past and not verb:
            return Tag.PLURAL
        if gerund:
            return Tag.GERUND_OR_NOUN if gerund > _RARE * noun else Tag.NOUN_OR_ADJECTIVE
        if past > noun:
            return Tag.ADJECTIVE_OR_NOUN if word.endswith("ed") and adjective else Tag.PAST_OR_NOUN
        if _RARE * (adjective + adverb) > noun and 2 * (adjective + adverb) >= verb:
            return Tag.ADJECTIVE_OR_NOUN if adjective + adverb > _RARE * noun else Tag.NOUN_OR_ADJECTIVE
        if verb:
            return Tag.VERB_OR_NOUN if verb > 2 * noun else Tag.NOUN_OR_VERB
        return Tag.NOUN

    def _of_stem(self, word: str, *endings: str) -> Uses:
        """For each part of speech, the uses of the likeliest base form of a word that has one of the `endings`."""
        if not word.endswith(endings):
            return _UNUSED
        stems = []
        for ending in endings:
            if word.endswith(ending) and len(stem := word.removesuffix(ending)) > 1:
                stems += [stem, self._irregular.get(word, stem)]
                if ending != "s":
                    stems += [stem + "e", stem.removesuffix("i") + "y" * stem.endswith("i")]
        return Uses(*map(max, zip(*map(self.counts, stems), strict=True))) if stems else _UNUSED

    @cached_property
    def _weights(self) -> dict[str, Uses]:
        rows = _table("weights")
        parsed = {row: Uses(*map(int, row.split())) for row in set(rows.values())}  # Most words share a few.
        return dict(zip(rows, map(parsed.__getitem__, rows.values()), strict=True))

    @cached_property
    def _particles(self) -> dict[str, str]:
        return _table("particles")

    @cached_property
    def _irregular(self) -> dict[str, str]:
        return _table("irregular")


def _table(name: str) -> dict[str, str]:
    text = lzma.decompress((Path(__file__).parents[1] / "data" / f"{name}.tsv.xz").read_bytes()).decode()
    cells = text.replace("\n", "\t").split("\t")
    return dict(zip(cells[::2], cells[1::2], strict=True))

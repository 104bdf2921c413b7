"""The parts of speech that a word may have, from WordNet's counts (`scripts/build_word_classes.py`)."""

import lzma
from functools import cache
from pathlib import Path

from kgcache.sources.wordnet.index import wordnet
from kgcache.text.english import CONTRACTIONS, FUNCTION_WORDS

_NOUN, _VERB, _ADJECTIVE, _ADVERB = range(4)
_LAST_LATIN = "\u024f"


@cache
def _table(name: str) -> dict[str, str]:
    text = lzma.decompress((Path(__file__).parent / "data" / f"{name}.tsv.xz").read_bytes()).decode()
    cells = text.replace("\n", "\t").split("\t")
    return dict(zip(cells[::2], cells[1::2], strict=True))


def _weight(word: str, part: int) -> int:
    row = _table("weights").get(word)
    return int(row.split()[part]) if row else 0


def _inflected(word: str, part: int, *endings: str) -> int:
    """The weight of the likeliest base form of `word`, if it has one of the endings."""
    bases = []
    for ending in endings:
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) > 1:
            bases += [stem, _table("irregular").get(word, stem)]
            if ending != "s":
                bases += [stem + "e", stem.removesuffix("i") + "y" * stem.endswith("i")]
    return max((_weight(base, part) for base in bases), default=0)


def is_adjective(word: str) -> bool:
    """May it be an adjective or a participle?"""
    return bool(_weight(word, _ADJECTIVE) or _inflected(word, _VERB, "ed", "ing"))


def is_common(word: str) -> bool:
    """Has it been seen in tagged text, or several senses, or another use than as a noun?"""
    return word in _table("weights")


def closed_tag(word: str) -> str | None:
    """The tag of a function word, a number or punctuation; None for any other word."""
    if tag := FUNCTION_WORDS.get(word):
        return tag
    if word.isdecimal():
        return "#"
    if not word[:1].isalpha():
        return "."
    if len(word) == 1 and word.isascii():
        return "r"
    for ending, tag in CONTRACTIONS.items():
        if word.endswith(ending):
            return FUNCTION_WORDS.get(word.removesuffix("n't"), tag)
    return None


def open_tag(word: str, is_name: bool) -> str:
    """The tag of any other word, as `kgcache.text.grammar` lists them.

    A name keeps its noun reading however rare; other words lose theirs to a much likelier one.

    >>> [open_tag(word, True) for word in ("table", "sink", "orange", "tables", "zorkmid")]
    ['N', 'V', 'A', 'Z', 'n']
    """
    lemmas = wordnet().lemmas(word)
    noun = max((_weight(lemma, _NOUN) or 1 for lemma in lemmas), default=int(is_name))
    verb = _weight(word, _VERB)
    adjective = _weight(word, _ADJECTIVE) or (0 if noun else _inflected(word, _ADJECTIVE, "er", "est"))
    adverb = _weight(word, _ADVERB)
    present = 0 if word.endswith("ss") else _inflected(word, _VERB, "s", "es")
    gerund = _inflected(word, _VERB, "ing")
    past = _inflected(word, _VERB, "ed") or _weight(_table("irregular").get(word, ""), _VERB)

    if not is_name and 2 * noun < max(verb, adjective, adverb, present, gerund, past):
        noun = 0
    if not noun:
        readings = {"a": adjective, "R": adverb, "v": verb, "x": present, "g": gerund, "e": past}
        tag = max(readings, key=readings.__getitem__)
        if not readings[tag]:
            return _unknown_tag(word)
        return "u" if tag in "av" and adjective and verb else tag
    if present:
        return "z" if present > noun else "Z"
    if word.endswith("s") and lemmas not in ([], [word]):
        return "s"
    if gerund:
        return "G"
    if past > noun:
        return "p"
    if 4 * (adjective + adverb) > noun and adjective + adverb >= verb / 2:
        return "A"
    if verb:
        return "V" if verb > noun else "N"
    return "n"


def _unknown_tag(word: str) -> str:
    if word[0] > _LAST_LATIN:
        return "."  # English grammar says nothing of it
    for ending, tag in (("ly", "R"), ("ed", "e"), ("ing", "g")):
        if word.endswith(ending):
            return tag
    return "U"

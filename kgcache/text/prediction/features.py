"""What two names can have in common: classes, WordNet's concepts, words and spelling."""

import re
import struct
from array import array
from collections.abc import Iterable, Sequence
from functools import cache
from hashlib import blake2b
from math import exp, hypot, log
from unicodedata import category

from msgspec import Struct

from kgcache.caching import Memoized
from kgcache.lexicon.wordnet import ROOT, WordNet

GROUPS = ("categories", "senses", "parts", "definitions", "words", "attributes", "spelling")
"""The groups of features that the lexicon gives. One more group follows for each layer of the tree."""

GROUP_SHIFT = 56
"""A feature's id is a hash with the number of its group above this bit, so sorted ids are sorted by group."""

_CATEGORIES, _SENSES, _PARTS, _DEFINITIONS, _WORDS, _ATTRIBUTES, _SPELLING = range(len(GROUPS))

_HAN = "\u3400-\u9fff"
# `re` counts no combining mark as a letter, although scripts such as Devanagari write their vowels with them.
_MARKS = "".join(mark for mark in map(chr, range(0x300, 0x3100)) if category(mark).startswith("M"))
_LETTER = rf"[^\W\d_{_HAN}]"
WORD = re.compile(rf"{_LETTER}+(?:[{_MARKS}]+{_LETTER}*|'{_LETTER}+)*|[{_HAN}]")
"""Chinese has no spaces, but each of its characters has a meaning, and so counts as a word."""

_UNLIKELY = -6.0  # A sense with lower log odds than this is ignored.
_DECAY = (1.0, 0.6, 0.6**2)  # How much each definition counts, from a concept's own upward.

Values = dict[int, float]
"""The values of some features, by their ids."""


class Features(Struct, gc=False):
    """A sparse vector over some consecutive groups. Its arrays are held as bytes, which are quickest to join."""

    ids: bytes
    """int64, one for each feature."""
    values: bytes
    """float64, one for each feature."""
    squares: bytes
    """float64, the squared length of each group."""


def joined(parts: Sequence[Features]) -> Features:
    return Features(
        b"".join([part.ids for part in parts]),
        b"".join([part.values for part in parts]),
        b"".join([part.squares for part in parts]),
    )


class Featurizer:
    """Many names share a concept or a word, so what follows from one is cached. Results must not be changed."""

    def __init__(self, wordnet: WordNet) -> None:
        self.wordnet = wordnet
        self.categories = Memoized(self._find_categories, 100)
        """The everyday categories at or above a concept, the nearest first."""
        self.singulars = Memoized[str, str](lambda word: (wordnet.lemmas(word) or [word])[-1], 60)
        self._category_features = Memoized[tuple[str, ...], Features](
            lambda categories: _alike(_ids(_CATEGORIES, categories)), _bytes
        )
        self._senses = Memoized(self._possible_ancestors, _bytes)
        self._ancestors = Memoized(self._find_ancestors, _dict_bytes)
        self._narrowness = Memoized(self._find_narrowness, 24)
        self._defining = Memoized(self._defining_words, _dict_bytes)
        self._definitions = Memoized(self._definition, lambda ids: 60 + 8 * len(ids))
        self._nouns = Memoized(self._defining_noun, 32)

    def features(self, key: str, words: Sequence[str], head: str, concept: str | None) -> list[Features]:
        """Each of `GROUPS` for a name whose head noun is last in `words`.

        A group has the length 1, except that every attribute counts in full.
        """
        index, attributes = self.wordnet, []
        parts = self._ancestors[concept]
        for word in words[:-1]:
            if index.is_object(word):
                parts = parts | self._ancestors[index.everyday_sense(word)]
            if word.endswith("ed") or index.is_adjective(word):
                attributes.append(word)
        return [
            self._category_features[self.categories[concept]],
            self._senses[head if concept else ""],
            _scaled(parts),
            _scaled(self._defining[concept] | dict.fromkeys(_ids(_DEFINITIONS, words), 1.0)),
            _alike(_ids(_WORDS, words or [key])),
            _alike(_ids(_ATTRIBUTES, attributes), len(attributes) ** 0.5),
            _alike([*{id for word in words for id in _spellings[word]}]),
        ]

    def _find_categories(self, concept: str | None) -> tuple[str, ...]:
        return tuple(filter(self.wordnet.is_category, self.wordnet.ancestors(concept))) if concept else ()

    def _find_ancestors(self, concept: str | None) -> Values:
        """The concept and all above it, but for the root, as features of the group "parts"."""
        if concept is None or concept == ROOT:
            return {}
        index = self.wordnet
        # The narrower a concept is, the more it means that two names share it.
        found = {_PARTS << GROUP_SHIFT | _hash(concept): self._narrowness[index.breadth(concept)]}
        for parent in index.parents(concept):
            found |= self._ancestors[parent]
        return found

    def _find_narrowness(self, breadth: int) -> float:
        """From 0 for the root to almost 1."""
        narrowness: float = (1 - log(breadth + 1) / log(self.wordnet.breadth(ROOT) + 1)) ** 0.5
        return narrowness

    def _possible_ancestors(self, noun: str) -> Features:
        """The ancestors of every likely sense, which hedges against a wrong choice among them."""
        found: Values = {}
        for sense, odds in self.wordnet.odds(noun).items():
            if odds > _UNLIKELY:
                share = exp(odds / 2)
                for id, weight in self._ancestors[sense].items():
                    found[id] = found.get(id, 0.0) + weight * share
        regrouped = (_SENSES - _PARTS) << GROUP_SHIFT
        return _scaled({id + regrouped: weight for id, weight in found.items()})

    def _defining_words(self, concept: str | None) -> Values:
        """They tell what the hierarchy does not, such as that flour and yeast are both for baking."""
        found: Values = {}
        for id, weight in zip(self.wordnet.ancestors(concept) if concept else (), _DECAY, strict=False):
            found = dict.fromkeys(self._definitions[id], weight) | found  # The nearest definition counts.
        return found

    def _definition(self, concept: str) -> tuple[int, ...]:
        """The ids of the nouns in a concept's label and definition."""
        index = self.wordnet
        definition = index.gloss(concept).partition('"')[0]  # The examples of use that follow are in quotes.
        words = WORD.findall(f"{index.label(concept)} {definition}".lower())
        return tuple(filter(None, map(self._nouns.__getitem__, words)))

    def _defining_noun(self, word: str) -> int | None:
        index = self.wordnet
        is_noun = (
            len(word) > 2 and (lemmas := index.lemmas(word)) and (len(word) > 3 or index.is_object(word))
        )
        return _DEFINITIONS << GROUP_SHIFT | _hash(lemmas[-1]) if is_noun else None


featurizer = cache(Featurizer)
"""The one `Featurizer` of a WordNet index."""


def class_features(ids: Sequence[Sequence[str]], layers: int, length: float) -> Features:
    """A group for each of a tree's layers, given the `ids` of a name's classes from the first layer up."""
    padded = [*ids, *[()] * (layers - len(ids))]
    return joined([_alike(_ids(group, keys), length) for group, keys in enumerate(padded, len(GROUPS))])


def _scaled(group: Values) -> Features:
    """One group, at the length 1."""
    length = hypot(*group.values())
    values = array("d", [value / length for value in group.values()])
    return Features(array("q", [*group]).tobytes(), values.tobytes(), _FLOAT.pack(bool(group)))


def _alike(ids: list[int], length: float = 1.0) -> Features:
    """One group, whose features all have the same value."""
    if not ids:
        return _EMPTY
    values = _FLOAT.pack(length / len(ids) ** 0.5) * len(ids)
    return Features(array("q", ids).tobytes(), values, _FLOAT.pack(length**2))


def _spelling(word: str) -> list[int]:
    """Every run of four characters, where a space marks each end of the word."""
    padded = f" {word} "
    return [_SPELLING << GROUP_SHIFT | _hash(padded[at : at + 4]) for at in range(len(padded) - 3)]


def _ids(group: int, keys: Iterable[str]) -> list[int]:
    prefix = group << GROUP_SHIFT
    return [prefix | _hashes[key] for key in keys]


def _hash(key: str) -> int:
    """The same in every process, unlike `hash`."""
    return int.from_bytes(blake2b(key.encode(), digest_size=GROUP_SHIFT // 8).digest())


def _bytes(features: Features) -> int:
    return 180 + 2 * len(features.ids)


def _dict_bytes(values: Values) -> int:
    return 200 + 70 * len(values)


_FLOAT = struct.Struct("d")
_EMPTY = Features(b"", b"", _FLOAT.pack(0))
_spellings = Memoized(_spelling, lambda ids: 90 + 40 * len(ids))
_hashes = Memoized(_hash, 32)

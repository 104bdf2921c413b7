"""What two names can have in common: classes, WordNet's concepts, words and spelling."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import blake2b
from itertools import chain
from math import exp, hypot, log

import numpy as np
from numpy.typing import NDArray

from kgcache.lexicon.wordnet import ROOT as ENTITY
from kgcache.lexicon.wordnet import WordNet
from kgcache.pacing import paced
from kgcache.sources.encoder.model import Encoder, Vectors
from kgcache.text.memo import Memo
from kgcache.trees.tree import Class

GROUPS = ("categories", "senses", "parts", "definitions", "words", "attributes", "spelling")
"""The groups of features that the lexicon gives. One more group follows for each layer of the tree."""

GROUP_SHIFT = 56
"""A feature's id is a hash with the number of its group above this bit, so sorted ids are sorted by group."""

_CATEGORIES, _SENSES, _PARTS, _DEFINITIONS, _WORDS, _ATTRIBUTES, _SPELLING = range(len(GROUPS))

Features = dict[int, float]
"""The values of some features, by their ids."""

WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
_FIRST_CLAUSE = re.compile('[;"]')
_DEFINITION_WORDS = 14
# How much a whole description, the name in it and the name's modifiers each count when vectors are compared.
_POOLING = np.sqrt(np.array([[0.6], [0.2], [0.2]], np.float32))
_OWN_CLASS = 3.0  # The value of a class that WordNet would not have given, which no other feature repeats.
_UNLIKELY = -6.0  # A sense with lower log odds than this is ignored.
_HEIGHT, _DECAY = 3, 0.6  # How many definitions count, from a concept's own upward, and how they fade.


@dataclass(eq=False)
class Reading:
    """How a name is understood. Requests share it, so it must not be changed."""

    wordnet: WordNet
    key: str
    """The normalized name."""
    head: str
    """The noun or compound that names the thing."""
    words: tuple[str, ...]
    """Each in its singular. The head noun is last."""
    concept: str | None
    """In WordNet, if it has one for the name."""
    classes: tuple[Class, ...]
    """From the first layer up to, but without, the root."""
    has_own_class: bool
    """Whether the tree gives it another class than WordNet would, as a user's tree or a correction does."""

    @property
    def categories(self) -> tuple[str, ...]:
        """The everyday categories above its concept, the nearest first."""
        return _categories(self.wordnet, self.concept)

    @cached_property
    def description(self) -> tuple[str, str, str]:
        """The text that the encoder reads, and its two prefixes: the name, and the name without its last word.

        The class and the definition settle the sense, as in "tuna (seafood): important warm-water fatty fish".
        """
        kinds = [class_.label for class_ in self.classes] or list(map(self.wordnet.label, self.categories))
        text = f"{self.key} ({kinds[0]})" if kinds else self.key
        if self.concept:
            definition = _FIRST_CLAUSE.split(self.wordnet.gloss(self.concept))[0]
            text += f": {' '.join(definition.split()[:_DEFINITION_WORDS])}"
        return text, self.key, self.key.rpartition(" ")[0]

    @cached_property
    def features(self) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """A sparse vector, as ids and values.

        It is made on first use, since most examples of a large request are never compared with an object.
        """
        index, concept, modifiers = self.wordnet, self.concept, self.words[:-1]
        parts, spelling = dict(_ancestors(index, concept, _PARTS)), Features()
        for word in filter(index.is_object, modifiers):
            parts |= _ancestors(index, index.everyday_sense(word), _PARTS)
        for word in self.words:
            spelling |= _spellings[word]
        groups = [
            _each(_CATEGORIES, self.categories),
            _possible_ancestors(index, self.head) if concept else {},
            parts,
            _defining_words(index, concept) | _each(_DEFINITIONS, self.words),
            _each(_WORDS, self.words or [self.key]),
            _each(_ATTRIBUTES, [it for it in modifiers if it.endswith("ed") or index.is_adjective(it)]),
            spelling,
            *(_each(group, class_.ids) for group, class_ in enumerate(self.classes, len(GROUPS))),
        ]
        # Each group is scaled to the length 1, except that every attribute counts in full.
        lengths = np.array([hypot(*group.values()) for group in groups])
        lengths[_ATTRIBUTES] = 1.0
        if self.has_own_class:
            lengths[len(GROUPS) :] /= _OWN_CLASS
        values = np.fromiter(chain.from_iterable(map(dict.values, groups)), np.float64)
        values /= lengths.repeat(list(map(len, groups)))
        return np.fromiter(chain.from_iterable(groups), np.int64), values.astype(np.float32)


def embed(encoder: Encoder, names: Sequence[Reading]) -> Vectors:
    """One vector for each of the names, of which there is at least one."""
    found = np.empty((len(names), *encoder.pool(*names[0].description).shape), np.float32)
    for row, name in enumerate(paced(names)):
        found[row] = encoder.pool(*name.description)
    found *= _POOLING
    return found.reshape(len(names), -1)


def singular(index: WordNet, word: str) -> str:
    return (index.lemmas(word) or [word])[-1]


# Many names share a concept or a word, so what follows from one is cached. The caches are keyed by WordNet's own
# concepts and nouns, or by short words, and take about 15 MB when they are full. Their results must not be changed.


@lru_cache(maxsize=2_048)
def _categories(index: WordNet, concept: str | None) -> tuple[str, ...]:
    return tuple(filter(index.is_category, index.ancestors(concept))) if concept else ()


@lru_cache(maxsize=2_048)
def _ancestors(index: WordNet, concept: str | None, group: int) -> Features:
    """The concept and all above it, but for the root."""
    above = index.ancestors(concept) if concept else ()
    return {group << GROUP_SHIFT | _hashes[id]: weight for id in above if (weight := _narrowness(index, id))}


@lru_cache(maxsize=4_096)
def _narrowness(index: WordNet, concept: str) -> float:
    """From 0 for the root to almost 1. The narrower a concept is, the more it means that two names share it."""
    narrowness: float = (1 - log(index.breadth(concept) + 1) / log(index.breadth(ENTITY) + 1)) ** 0.5
    return narrowness


@lru_cache(maxsize=1_024)
def _possible_ancestors(index: WordNet, noun: str) -> Features:
    """The ancestors of every likely sense, which hedges against a wrong choice among them."""
    found: Features = {}
    for sense, odds in index.odds(noun).items():
        if odds > _UNLIKELY:
            for id, weight in _ancestors(index, sense, _SENSES).items():
                found[id] = found.get(id, 0.0) + weight * exp(odds / 2)
    return found


@lru_cache(maxsize=1_024)
def _defining_words(index: WordNet, concept: str | None) -> Features:
    """They tell what the hierarchy does not, such as that flour and yeast are both for baking."""
    found: Features = {}
    for height, id in enumerate(index.ancestors(concept)[:_HEIGHT] if concept else ()):
        found = (
            dict.fromkeys(_definition(index, id), _DECAY**height) | found
        )  # The nearest definition counts.
    return found


@lru_cache(maxsize=4_096)
def _definition(index: WordNet, concept: str) -> tuple[int, ...]:
    """The ids of the nouns in a concept's label and definition."""
    definition = index.gloss(concept).partition('"')[0]  # The examples of use that follow it are in quotes.
    words = (word for word in WORD.findall(f"{index.label(concept)} {definition}".lower()) if len(word) > 2)
    nouns = (word for word in words if index.is_object(word) or (len(word) > 3 and index.lemmas(word)))
    return tuple(_each(_DEFINITIONS, (singular(index, noun) for noun in nouns)))


def _spelling(word: str) -> Features:
    """Every run of four characters, where a space marks each end of the word."""
    padded = f" {word} "
    return _each(_SPELLING, [padded[at : at + 4] for at in range(len(padded) - 3)])


def _each(group: int, keys: Iterable[str]) -> Features:
    """A feature of the value 1 for each of the keys."""
    prefix = group << GROUP_SHIFT
    return {prefix | _hashes[key]: 1.0 for key in keys}


def _hash(key: str) -> int:
    """The same in every process, unlike `hash`."""
    return int.from_bytes(blake2b(key.encode(), digest_size=GROUP_SHIFT // 8).digest())


_spellings, _hashes = Memo(_spelling, size=2_048), Memo(_hash, size=16_384)

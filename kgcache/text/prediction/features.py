"""What two names can have in common: classes, WordNet's concepts, words and spelling."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import blake2b
from math import exp, hypot, log

import numpy as np
from numpy.typing import NDArray

from kgcache.lexicon import Lexicon
from kgcache.lexicon.wordnet import ROOT as ENTITY
from kgcache.lexicon.wordnet import WordNet
from kgcache.names import normalize
from kgcache.pacing import paced
from kgcache.sources.encoder.model import Encoder, Vectors
from kgcache.text.abstractor import Abstractor
from kgcache.trees.placement import anchored
from kgcache.trees.tree import ROOT, Class

GROUPS = ("categories", "senses", "parts", "definitions", "words", "attributes", "spelling")
"""The groups of features that the lexicon gives. One more group follows for each layer of the tree."""

GROUP_SHIFT = 56
"""A feature's id is a hash with the number of its group above this bit, so sorted ids are sorted by group."""

_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
_FIRST_CLAUSE = re.compile('[;"]')
_DEFINITION_WORDS = 14
_POOLING = np.sqrt(
    np.array([[0.6], [0.2], [0.2]], np.float32)
)  # The weights of a description and its prefixes.
_OWN_CLASS = 3.0  # The value of a class that WordNet would not have given, which no other feature repeats.
_UNLIKELY = -6.0  # A sense with lower log odds than this is ignored.
_DEFINITIONS, _DECAY = 3, 0.6  # How many definitions count, from a concept's own upward, and how they fade.
_BATCH = 1_000
_REMEMBERED = 4_096  # names, which take about 15 MB


@dataclass(frozen=True, eq=False)
class Reading:
    """How a name is understood."""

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

    @cached_property
    def categories(self) -> list[str]:
        """The everyday categories above its concept, the nearest first."""
        above = self.wordnet.ancestors(self.concept) if self.concept else ()
        return list(filter(self.wordnet.is_category, above))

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
        """A sparse vector, as ids and values."""
        index, modifiers = self.wordnet, self.words[:-1]
        parts = [self.concept, *(index.everyday_sense(word) for word in modifiers if index.is_object(word))]
        padded = [f" {word} " for word in self.words]
        value = _OWN_CLASS if self.has_own_class else 1.0
        groups = [
            _unit(dict.fromkeys(self.categories, 1.0)),
            _unit(_possible_ancestors(index, self.head) if self.concept else {}),
            _unit({id: weight for part in parts if part for id, weight in _ancestors(index, part).items()}),
            _unit(_defining_words(index, self.concept) | dict.fromkeys(self.words, 1.0)),
            _unit(dict.fromkeys(self.words or [self.key], 1.0)),
            {word: 1.0 for word in modifiers if index.is_adjective(word) or word.endswith("ed")},
            _unit({word[at : at + 4]: 1.0 for word in padded for at in range(len(word) - 3)}),
            *(dict.fromkeys(class_.ids, value / len(class_.ids) ** 0.5) for class_ in self.classes),
        ]
        ids = [number << GROUP_SHIFT | _hash(key) for number, group in enumerate(groups) for key in group]
        return np.array(ids, np.int64), np.array([v for group in groups for v in group.values()], np.float32)


def embed(encoder: Encoder, names: Sequence[Reading]) -> Vectors:
    """One vector for each of the names, of which there is at least one."""
    found = np.empty((len(names), *encoder.pool(*names[0].description).shape), np.float32)
    for row, name in enumerate(paced(names)):
        found[row] = encoder.pool(*name.description)
    found *= _POOLING
    return found.reshape(len(names), -1)


_readings: dict[tuple[str, str], Reading] = {}
"""By tree id and name. Threads share it with no lock, since at worst two of them read the same name."""


def are_read(tree: str, names: Iterable[str]) -> bool:
    """Whether all of `names` have been read lately with the tree of this id, so that they cost nothing now."""
    return all((tree, name) in _readings for name in names)


def read_names(abstractor: Abstractor, lexicon: Lexicon, names: Sequence[str]) -> list[Reading]:
    """Read each name as a noun phrase. No name's reading depends on the others."""
    tree = abstractor.tree.id
    found = {name: reading for name in names if (reading := _readings.get((tree, name)))}
    new = list(dict.fromkeys(name for name in names if name not in found))
    for start in range(0, len(new), _BATCH):
        if len(_readings) >= _REMEMBERED:
            _readings.clear()
        for entity in paced(abstractor.entities(new[start : start + _BATCH])["entities"]):
            name = entity["name"]
            reading = _read(abstractor, lexicon, name, entity["concept"], entity["classes"], "kept" in entity)
            found[name] = _readings[tree, name] = reading
    return [found[name] for name in names]


def _read(
    abstractor: Abstractor, lexicon: Lexicon, name: str, concept: str | None, ids: list[list[str]], kept: bool
) -> Reading:
    index, tree, key = lexicon.wordnet, abstractor.tree, normalize(name)
    words, phrase = _WORD.findall(key), lexicon.phrases.parse(name)
    last = phrase.head.rpartition(" ")[2] if phrase else ""
    # A head that is not written in the name is only the nearest spelling, which is too weak to go by.
    head = phrase.head if phrase and (not phrase.guessed or last in words) else ""
    if concept is None or concept not in index:
        concept = index.everyday_sense(head)
    expected = anchored(index, tree, concept) if concept else ROOT
    leaf = tree.leaves[tuple(ids[0])] if ids else ROOT if kept else expected
    root = tree.layers[-1][ROOT].ids
    classes = tuple(class_ for class_ in tree.classes(leaf) if class_.ids != root)
    is_own = bool(classes) and (leaf != expected or classes[0].ids[0] not in index)
    singulars = dict.fromkeys(_singular(index, word) for word in sorted(words, key=last.__eq__))
    return Reading(index, key, head, tuple(singulars), concept, classes, is_own)


def _singular(index: WordNet, word: str) -> str:
    return (index.lemmas(word) or [word])[-1]


@lru_cache(maxsize=2_048)
def _ancestors(index: WordNet, concept: str) -> dict[str, float]:
    """The concept and all above it. The narrower one is, the more it means to share it."""
    whole = log(index.breadth(ENTITY) + 1)
    weights = {id: (1 - log(index.breadth(id) + 1) / whole) ** 0.5 for id in index.ancestors(concept)}
    return {id: weight for id, weight in weights.items() if weight}


def _possible_ancestors(index: WordNet, noun: str) -> dict[str, float]:
    """The ancestors of every likely sense, which hedges against a wrong choice among them."""
    found: dict[str, float] = {}
    for sense, odds in index.odds(noun).items():
        for id, weight in _ancestors(index, sense).items() if odds > _UNLIKELY else ():
            found[id] = found.get(id, 0.0) + weight * exp(odds / 2)
    return found


def _defining_words(index: WordNet, concept: str | None) -> dict[str, float]:
    """They tell what the hierarchy does not, such as that flour and yeast are both for baking."""
    found: dict[str, float] = {}
    for height, id in enumerate(index.ancestors(concept)[:_DEFINITIONS] if concept else ()):
        for word in _definition(index, id):
            found.setdefault(word, _DECAY**height)
    return found


@lru_cache(maxsize=4_096)
def _definition(index: WordNet, concept: str) -> Iterable[str]:
    text = (
        index.label(concept) + " " + index.gloss(concept).partition('"')[0]
    )  # The examples of use are in quotes.
    words = (word for word in _WORD.findall(text.lower()) if len(word) > 2)
    return [_singular(index, w) for w in words if index.is_object(w) or (len(w) > 3 and index.lemmas(w))]


def _unit(values: Mapping[str, float]) -> dict[str, float]:
    length = hypot(*values.values())
    return {key: value / length for key, value in values.items()}


@lru_cache(maxsize=16_384)
def _hash(key: str) -> int:
    """The same in every process, unlike `hash`."""
    return int.from_bytes(blake2b(key.encode(), digest_size=GROUP_SHIFT // 8).digest())

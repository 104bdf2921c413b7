"""The vectors that each layer sees of a phrase."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from kgcache.limits import MIB
from kgcache.policy.embeddings import Embeddings, Vector
from kgcache.policy.history.commands import PHRASE_BYTES, Phrase, Words

_CACHE_BYTES = 16 * MIB


class Vocabulary:
    """A random vector means nothing until it is trained on, so a word that is not in `met` gets the zero vector."""

    def __init__(self, embeddings: Embeddings, layers: int, met: Iterable[str] = ()) -> None:
        self.embeddings, self.layers, self.met = embeddings, layers, set(met)
        entry = PHRASE_BYTES + 8 * layers * embeddings.size
        self._vectors = lru_cache(_CACHE_BYTES // entry)(self._compute)
        self._word = lru_cache(_CACHE_BYTES // entry)(embeddings.phrase)

    def meet(self, phrases: Iterable[Phrase]) -> None:
        """Note the words of phrases that are about to be trained on."""
        words = set[str]()
        for phrase in phrases:
            words.update(phrase.modifiers, *phrase.classes[: self.layers])
        if not words <= self.met:
            self.met |= words
            self._vectors.cache_clear()

    def vectors(self, phrases: Iterable[Phrase]) -> Vector:
        """[phrases, layers, 2, size]: the head at each layer, and the modifiers, which are the same at all."""
        return np.array([self._vectors(phrase) for phrase in phrases])

    def _compute(self, phrase: Phrase) -> Vector:
        vectors = np.zeros((self.layers, 2, self.embeddings.size), np.float32)
        classes = phrase.classes[: self.layers]
        # Layer k sees the head's class and those above it, which follow from it because layers nest.
        for members, top in {members: k for k, members in enumerate(classes) if members}.items():
            vectors[: top + 1, 0] += self._sum(members) / len(members)
        vectors[:, 1] = self._sum(phrase.modifiers)
        return vectors

    def _sum(self, words: Words) -> Vector:
        known = (word for word in words if word in self.met or self.embeddings.knows(word))
        return sum(map(self._word, known), np.zeros(self.embeddings.size, np.float32))

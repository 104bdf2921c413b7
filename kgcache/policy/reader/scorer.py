"""The reader's networks in numpy, which is all that acting needs."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from kgcache.limits import MIB
from kgcache.policy.reader.features import Part, View

Floats = NDArray[np.float32]

_CACHE_BYTES, _PART_BYTES, _CACHED_FACTS = 16 * MIB, 2_000, 64
_CHUNK_NUMBERS = 1 << 20
"""Rows are scored in chunks of about this many numbers, which bounds the memory that the largest step takes."""


def shapes(features: int, layers: int, hidden: int) -> dict[str, tuple[int, ...]]:
    return {
        "table": (features, layers, hidden),
        "body.weight": (layers, hidden, hidden),
        "body.bias": (layers, 1, hidden),
        "head.weight": (layers, hidden, 2),
        "head.bias": (layers, 1, 2),
    }


def names_of(part: Part) -> list[str]:
    role, facts = part
    return [f"{role}: {fact}" for fact in facts]


class Scorer:
    """Scores a step's commands. A feature that training never met counts for nothing."""

    def __init__(self, features: Sequence[str], weights: Mapping[str, Floats]) -> None:
        self._ids, self._weights = {name: id for id, name in enumerate(features)}, weights
        _, self._layers, self._hidden = weights["table"].shape
        self._width = self._layers * self._hidden
        self._table = weights["table"].reshape(-1, self._width)
        self._cached = lru_cache(_CACHE_BYTES // (_PART_BYTES + 4 * self._width))(self._embed)

    def score(self, view: View) -> Floats:
        """[layers, commands, 2]: each layer's logit and Q-value."""
        return self._pooled(view, head=True)

    def hidden(self, view: View) -> Floats:
        """[layers, commands, hidden]."""
        return self._pooled(view, head=False)

    def _pooled(self, view: View, head: bool) -> Floats:
        weights, seen = self._weights, [*view.parts, *view.state]
        cacheable = max(map(len, map(itemgetter(1), seen))) <= _CACHED_FACTS
        vectors = np.array([*map(self._cached if cacheable else self._vector, seen)])
        parts, state = vectors[: len(view.parts)], vectors[len(view.parts) :].sum(0)
        outputs, chunk = [], max(1, _CHUNK_NUMBERS // max(len(parts), self._width))
        for start in range(0, len(view.rows), chunk):
            rows = view.rows[start : start + chunk]
            uses = np.zeros((len(rows), len(parts)), np.float32)
            uses[np.arange(len(rows)).repeat([*map(len, rows)]), [*chain.from_iterable(rows)]] = 1
            first = np.maximum(uses @ parts + state, 0).reshape(len(rows), self._layers, -1).swapaxes(0, 1)
            second = np.maximum(first @ weights["body.weight"] + weights["body.bias"], 0)
            outputs.append(second @ weights["head.weight"] + weights["head.bias"] if head else second)
        return np.maximum.reduceat(np.concatenate(outputs, 1), view.starts, 1)

    def _vector(self, part: Part) -> Floats:
        return self._cached(part) if len(part[1]) <= _CACHED_FACTS else self._embed(part)

    def _embed(self, part: Part) -> Floats:
        ids = [id for name in names_of(part) if (id := self._ids.get(name)) is not None]
        vector: Floats = self._table[ids].sum(0, np.float32)
        return vector

"""The reader's networks in numpy, which is all that acting needs."""

from array import array
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import count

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
        weights, cached, embed = self._weights, self._cached, self._embed
        seen = [
            cached(part) if len(part[1]) <= _CACHED_FACTS else embed(part) for part in view.parts + view.state
        ]
        vectors = np.ndarray((len(seen), self._width), np.float32, b"".join(seen))
        outputs, chunk = [], max(1, _CHUNK_NUMBERS // max(vectors.shape))
        for start in range(0, len(view.rows), chunk):
            sums = _uses(view.rows[start : start + chunk], len(view.parts), len(view.state)) @ vectors
            first = np.maximum(sums, 0, out=sums).reshape(len(sums), self._layers, -1).swapaxes(0, 1)
            second = first @ weights["body.weight"]
            second += weights["body.bias"]
            np.maximum(second, 0, out=second)
            outputs.append(second @ weights["head.weight"] + weights["head.bias"] if head else second)
        rows = np.concatenate(outputs, 1) if len(outputs) > 1 else outputs[0]
        return np.maximum.reduceat(rows, view.starts, 1) if len(view.rows) > len(view.starts) else rows

    def _embed(self, part: Part) -> bytes:
        """The sum of a part's vectors. Bytes are joined in a fraction of the time that arrays are stacked in."""
        ids = [id for name in names_of(part) if (id := self._ids.get(name)) is not None]
        vector: Floats = self._table[ids].sum(0, np.float32)
        return vector.tobytes()


def _uses(rows: Sequence[tuple[int, ...]], parts: int, shared: int) -> Floats:
    """[rows, parts + shared]: 1 where a row uses a part. Every row uses the shared ones.

    >>> _uses([(0,), (1, 1)], parts=2, shared=1).tolist()
    [[1.0, 0.0, 1.0], [0.0, 1.0, 1.0]]
    """
    width = parts + shared
    cells = (array("f", [0]) * parts + array("f", [1]) * shared) * len(rows)
    for start, row in zip(count(0, width), rows):
        for part in row:
            cells[start + part] = 1.0
    return np.ndarray((len(rows), width), np.float32, cells)

"""The labelled examples, and finding those that are most like an object when there are too many to use at once."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import log

import numpy as np

from kgcache.caching import cached_property
from kgcache.names import normalize
from kgcache.pacing import paced
from kgcache.sources.encoder.model import Vectors
from kgcache.text.prediction.reader import Reading
from kgcache.text.prediction.regression import Floats, Indices

_NEAREST = 40
_PER_KEY, _KEYS = 6, 8  # Further neighbours for each of an object's rarest words and classes.
_ENCODER = 20.0  # What a cosine of 1 counts for, beside the log rarity of each shared word or class.


class Labelled:
    """The samples, gathered by name. Their order has no effect."""

    def __init__(self, samples: Sequence[tuple[str, str]]) -> None:
        self.samples = len(samples)
        self.labels = sorted({label for _, label in samples})
        numbers = {label: number for number, label in enumerate(self.labels)}
        spellings: dict[str, str] = {}
        tallies: dict[str, dict[int, int]] = {}
        for name, label in paced(sorted(samples)):
            spellings[key := normalize(name)] = name
            tally, number = tallies.setdefault(key, {}), numbers[label]
            tally[number] = tally.get(number, 0) + 1
        self.names: list[str] = []
        self.positions: dict[str, int] = {}
        self.tallies: list[dict[int, int]] = []
        """For each name, how many samples give it each label."""
        self.totals: list[int] = []
        rates = [0.0] * len(self.labels)
        # Ties between neighbours go by position, so the order must not favour one kind of name.
        for _, key in sorted([(zlib.crc32(key.encode()), key) for key in tallies]):
            self.positions[key] = len(self.names)
            self.names.append(spellings[key])
            self.tallies.append(tally := tallies[key])
            self.totals.append(total := sum(tally.values()))
            for number, count in tally.items():
                rates[number] += count / (total * len(tallies))
        self.base_rates: Floats = np.array(rates)
        """Each label's share of the names. A name counts once, however often it is repeated."""

    def shares(self, positions: Sequence[int]) -> tuple[list[int], Floats]:
        """The labels that some names have, and a (name, label) table of each name's labels as shares."""
        numbers = sorted({number for position in positions for number in self.tallies[position]})
        columns = dict(zip(numbers, range(len(numbers)), strict=True))
        table = np.zeros((len(positions), len(numbers)))
        for row, position in enumerate(positions):
            for number, count in self.tallies[position].items():
                table[row, columns[number]] = count / self.totals[position]
        return numbers, table


class Neighbours:
    """An inverted index of the examples' words and classes."""

    def __init__(self, examples: Sequence[Reading], vectors: Vectors | None) -> None:
        self._examples, self._vectors = examples, vectors

    def of(self, name: Reading, vector: Vectors | None, without: int | None = None) -> list[int]:
        """The examples most like `name`, and a few that share each of its words and classes.

        The latter keep "dirty socks" in view for "dirty mug", however many clean mugs there are.
        """
        count = len(self._examples)
        holders = sorted((self._index[key] for key in _keys(name) if key in self._index), key=len)
        likeness = np.linspace(1e-6, 0, count)
        if self._vectors is not None and vector is not None:
            likeness += _ENCODER * (self._vectors @ vector)
        for positions in holders:
            likeness[positions] += log(1 + count / len(positions))
        if without is not None:
            likeness[without] = -np.inf
        found = set(_highest(likeness, _NEAREST).tolist())
        for positions in holders[:_KEYS]:
            found.update(positions[_highest(likeness[positions], _PER_KEY)].tolist())
        return sorted(found - {without})

    @cached_property
    def _index(self) -> dict[str, Indices]:
        holders = defaultdict(list)
        for position, example in enumerate(paced(self._examples)):
            for key in _keys(example):
                holders[key].append(position)
        return {key: np.array(positions) for key, positions in holders.items()}


def _keys(name: Reading) -> Iterator[str]:
    return iter(
        dict.fromkeys([f"={name.key}", *name.words, name.concept or "", *name.classes.ids, *name.categories])
    )


def _highest(values: Floats, count: int) -> Indices:
    return np.argpartition(values, -count)[-count:] if len(values) > count else np.arange(len(values))

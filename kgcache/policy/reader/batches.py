"""Played steps packed into arrays, from which any batch can be drawn quickly."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgcache.policy.reader.features import Part, View
from kgcache.policy.reader.scorer import names_of

Ints = NDArray[np.integer]

ADVISED, ALIKE = 2, 1
"""A command's mark. It is alike if it is untried, and only its target differs from one that the teacher wants."""


class Bags(NamedTuple):
    """Lists of numbers, stored end to end with their sizes."""

    items: Ints
    sizes: Ints

    @classmethod
    def of(cls, lists: Sequence[Sequence[int]]) -> "Bags":
        return cls(np.fromiter(chain.from_iterable(lists), np.int32), np.fromiter(map(len, lists), np.int32))

    @property
    def starts(self) -> Ints:
        starts: Ints = self.sizes.cumsum() - self.sizes
        return starts

    def take(self, which: Ints) -> "Bags":
        sizes = self.sizes[which]
        shifts = self.starts[which] - (sizes.cumsum() - sizes)
        return Bags(self.items[np.arange(sizes.sum()) + shifts.repeat(sizes)], sizes)


class Batch(NamedTuple):
    features: Ints
    """The rows of the table that the batch uses, each once."""
    parts: Bags
    """Each part, as indices into `features`."""
    states: Bags
    """Each step's state, as indices into `parts`."""
    rows: Bags
    """Each row, as indices into `parts`."""
    cells: Ints
    """For each row, its command's place in the flattened `admissible`."""
    admissible: NDArray[np.bool_]
    """[steps, most commands]."""


class Packed(NamedTuple):
    parts: Bags
    states: Bags
    rows: Bags
    commands: Bags
    """For each step, the command of each of its rows."""
    marks: Bags
    """For each step, the mark of each of its commands."""

    @classmethod
    def of(
        cls,
        views: Sequence[View],
        marks: Sequence[Sequence[int]],
        index: Callable[[Counter[str]], Mapping[str, int]],
    ) -> "Packed":
        """`index` is told how often each fact occurs, and returns the numbers of those that are to be kept."""
        parts: dict[Part, int] = {}
        states, rows, commands, uses = [], [], [], Counter[int]()
        for view in views:
            states.append([parts.setdefault(part, len(parts)) for part in view.state])
            used = dict.fromkeys(chain.from_iterable(view.rows))
            numbers = {i: parts.setdefault(view.parts[i], len(parts)) for i in used}
            rows += [[numbers[i] for i in dict.fromkeys(row)] for row in view.rows]
            commands.append(
                np.arange(len(view.starts)).repeat(np.diff([*view.starts, len(view.rows)])).tolist()
            )
            uses.update([*states[-1], *numbers.values()])
        names, counts = [names_of(part) for part in parts], Counter[str]()
        for number, count in uses.items():
            for name in names[number]:
                counts[name] += count
        ids = index(counts)
        features = [[ids[name] for name in part if name in ids] for part in names]
        return cls(*map(Bags.of, (features, states, rows, commands, marks)))

    @property
    def steps(self) -> int:
        return len(self.states.sizes)

    @property
    def labelled(self) -> Ints:
        """The steps at which some command was advised."""
        return np.unique(np.arange(self.steps).repeat(self.marks.sizes)[self.marks.items == ADVISED])

    def batch(
        self,
        steps: Ints,
        table_rows: Ints | None = None,
        dropout: float = 0.0,
        rng: np.random.Generator | None = None,
    ) -> Batch:
        """`table_rows` gives each fact's row, or −1 if it has none. With `rng`, `dropout` of the facts are hidden."""
        numbers, sizes = Bags(np.arange(len(self.rows.sizes)), self.commands.sizes).take(steps)
        states, rows = self.states.take(steps), self.rows.take(numbers)
        used, items = np.unique(np.concatenate([states.items, rows.items]), return_inverse=True)
        facts, lengths = self.parts.take(used)
        facts = facts if table_rows is None else table_rows[facts]
        kept = (facts >= 0) & (rng.random(len(facts)) >= dropout if rng else True)
        parts = Bags(
            facts[kept], np.bincount(np.arange(len(used)).repeat(lengths)[kept], minlength=len(used))
        )
        features, places = np.unique(parts.items, return_inverse=True)
        counts, cut = self.marks.sizes[steps], len(states.items)
        return Batch(
            features,
            Bags(places, parts.sizes),
            Bags(items[:cut], states.sizes),
            Bags(items[cut:], rows.sizes),
            np.arange(len(steps)).repeat(sizes) * counts.max() + self.commands.items[numbers],
            np.arange(counts.max()) < counts[:, None],
        )

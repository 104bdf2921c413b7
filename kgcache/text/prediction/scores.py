"""The scores of all labels from one fit, and the reasons for them."""

from collections.abc import Iterator, Sequence

import numpy as np

from kgcache.text.prediction.answers import Reason, Support
from kgcache.text.prediction.examples import Labelled
from kgcache.text.prediction.features import GROUPS, Reading
from kgcache.text.prediction.regression import Fit, Floats, Indices, Weights

_SUPPORTS = 3
_WORDS = GROUPS.index("words")  # The groups before this one are WordNet's.


class Scores:
    """A fit on the examples at `positions`, which may have only some of the labels, with scores for all labels."""

    def __init__(
        self, labelled: Labelled, positions: list[int], shared: Floats, objects: int, weights: Weights
    ) -> None:
        self._labelled, self._positions, rates = labelled, positions, labelled.base_rates
        self._numbers, self.shares = labelled.shares(positions)
        self.fit = Fit(shared, self.shares - rates[self._numbers], objects, weights)
        learned, self.named = self.fit.scores()
        self.additions: Floats = learned + self.named
        """(object, label). What the fit adds to each base rate. `named` is the part of it that labels' names give."""
        if len(self._numbers) < len(rates):  # Every neighbour counts against a label that none of them has.
            self.additions = -self.fit.influence.sum(axis=1, keepdims=True) * rates
            self.additions[:, self._numbers] = learned
            self.named = np.zeros_like(self.additions)

    def reasons(self, labels: Indices, layers: int, readings: Sequence[Reading]) -> Iterator[Reason]:
        """Why each object scores as it does for its one of `labels`."""
        labelled, rows, rates = self._labelled, np.arange(len(labels)), self._labelled.base_rates[labels]
        shares = self.shares @ np.equal.outer(self._numbers, labels)
        parts, named = self.fit.parts(shares - rates), self.named[rows, labels]
        scores = rates + self.additions[rows, labels]
        table = np.column_stack([scores, scores - named - parts.sum(axis=1), named, parts]).round(9).tolist()
        support = (self.fit.influence * (self.fit.likeness > 0) * (shares - rates).clip(0).T).round(9)
        strongest = (-support).argsort(axis=1, kind="stable")[:, :_SUPPORTS]
        names = [labelled.names[position] for position in self._positions]
        for reading, (score, baseline, label_name, *part), examples, weights in zip(
            readings, table, strongest.tolist(), support[rows[:, None], strongest].tolist(), strict=True
        ):
            position = labelled.positions.get(reading.key)
            yield Reason(
                score,
                baseline,
                part[len(GROUPS) : len(GROUPS) + layers],
                round(sum(part[:_WORDS]), 9),
                round(sum(part[_WORDS : len(GROUPS)]), 9),
                sum(part[len(GROUPS) + layers :], 0.0),
                label_name,
                [
                    Support(names[at], weight)
                    for at, weight in zip(examples, weights, strict=True)
                    if weight > 0
                ],
                0 if position is None else sum(labelled.tallies[position].values()),
            )

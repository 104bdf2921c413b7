"""The scores of all labels from one fit, and the reasons for them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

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
        self.fit = Fit(shared, self.shares - rates.take(self._numbers), objects, weights)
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
        targets = self.shares @ np.equal.outer(self._numbers, labels) - rates
        parts, named = self.fit.parts(targets), self.named[rows, labels]
        scores = rates + self.additions[rows, labels]
        totals = parts @ _reported(parts.shape[1], layers)
        table = np.concatenate([[scores, named, scores - named - parts.sum(axis=1)], totals.T])

        # An example supports a label if it has that label, resembles the object, and raises the score.
        support = (self.fit.influence * (self.fit.likeness > 0) * np.maximum(targets, 0).T).round(9)
        strongest = (-support).argsort(axis=1, kind="stable")[:, :_SUPPORTS]
        names = [labelled.names[position] for position in self._positions]
        for reading, row, examples, weights in zip(
            readings, table.round(9).T.tolist(), strongest.tolist(), support.tolist(), strict=True
        ):
            score, label_name, baseline, wordnet, words, encoder, *by_layer = row
            supports = [Support(names[at], weights[at]) for at in examples if weights[at] > 0]
            position = labelled.positions.get(reading.key)
            seen = 0 if position is None else sum(labelled.tallies[position].values())
            yield Reason(score, baseline, by_layer, wordnet, words, encoder, label_name, supports, seen)


@lru_cache(maxsize=64)
def _reported(groups: int, layers: int) -> Floats:
    """(group, share). It adds up the groups' parts to the shares of WordNet, words, the encoder and each layer."""
    shares = [0] * _WORDS + [1] * (len(GROUPS) - _WORDS) + [*range(3, 3 + layers), 2]
    return np.eye(3 + layers)[shares[:groups]]

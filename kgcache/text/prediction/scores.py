"""The scores of all labels from one fit, and the reasons for them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from kgcache.text.prediction.answers import Reason, Support
from kgcache.text.prediction.examples import Labelled
from kgcache.text.prediction.features import GROUPS
from kgcache.text.prediction.reader import Reading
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
        targets = self.shares.dot(np.array(self._numbers)[:, None] == labels) - rates
        parts = self.fit.parts(targets)
        terms = np.concatenate([[rates + self.additions[rows, labels], self.named[rows, labels]], parts])
        table = terms.T.dot(_reported(len(parts), layers)).round(9).tolist()

        # An example supports a label if it has that label, resembles the object, and raises the score.
        support = (self.fit.influence * (self.fit.likeness > 0) * np.maximum(targets, 0).T).round(9)
        strongest = (-support).argsort(axis=1, kind="stable")[:, :_SUPPORTS].tolist()
        names, positions = labelled.names, self._positions
        for reading, row, examples, weights in zip(readings, table, strongest, support.tolist(), strict=True):
            score, label_name, baseline, wordnet, words, encoder, *by_layer = row
            supports = [Support(names[positions[at]], weights[at]) for at in examples if weights[at] > 0]
            position = labelled.positions.get(reading.key)
            seen = 0 if position is None else labelled.totals[position]
            yield Reason(score, baseline, by_layer, wordnet, words, encoder, label_name, supports, seen)


@lru_cache(maxsize=64)
def _reported(groups: int, layers: int) -> Floats:
    """(term, field). It turns the score, the label's name and each group's part into the fields of a `Reason`."""
    score, label_name, baseline, wordnet, words, encoder, *by_layer = np.eye(6 + layers)
    shares = [*[wordnet] * _WORDS, *[words] * (len(GROUPS) - _WORDS), *by_layer, encoder][:groups]
    # The baseline is what the other terms leave of the score.
    return np.array([score + baseline, *(field - baseline for field in (label_name, *shares))])

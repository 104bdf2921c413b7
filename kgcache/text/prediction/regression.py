"""Kernel ridge regression from a few examples, with every part of every score accounted for.

An object's score for a label is a sum of one term for each feature that it has, each with a Gaussian prior.
The posterior mean is k(x, X) (K + λI)⁻¹ Y, where k is a weighted count of what two names share, and Y is
one-hot less its mean. The weights are averaged over a few hypotheses, by how well each explains the examples.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgcache.sources.encoder.model import Vectors
from kgcache.text.prediction.features import GROUP_SHIFT, GROUPS, Reading

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


class Weights(NamedTuple):
    """The prior variances, where that of the noise is 1. `benchmarks/fit_prediction.py` finds them."""

    lexicon: tuple[float, ...]
    """One for each of `GROUPS`."""
    layers: float
    """Shared out among the tree's layers."""
    encoder: float
    label_names: float
    """The score that a label gains for each unit of likeness between its own name and the object."""


PLAIN = Weights((0.19, 0.29, 0.19, 0.45, 0.13, 0.30, 0.18), layers=0.10, encoder=0.0, label_names=0.2)
ENCODED = Weights((0.19, 0.23, 0.15, 0.15, 0.11, 0.38, 0.13), layers=0.13, encoder=2.25, label_names=0.43)

_BIAS = 1.5  # The variance of a term that all objects share.
_FAVOUR = 8.0  # How much a hypothesis raises the weights of the features that it favours.
_LOG_PRIORS = np.array([0.0, -1.5, -1.5])  # Of the fitted weights, "by class" and "by word".
_WORDS = [GROUPS.index("words"), GROUPS.index("attributes")]
_PARTS, _DEFINITIONS = GROUPS.index("parts"), GROUPS.index("definitions")


@dataclass
class Fit:
    """The regression on some examples, applied to some objects.

    The rows of `similarities` are the examples, then the objects, then any labels' names.
    """

    similarities: Floats
    """(group, row, row). The groups are the lexicon's, one for each layer, and the encoder if it is used."""
    targets: Floats
    """(example, label). Each example's labels as shares, less the base rates."""
    objects: int
    weights: Weights

    def __post_init__(self) -> None:
        groups, rows, _ = self.similarities.shape
        n, m = len(self.targets), self.objects
        self._variances = _hypotheses(self.weights, groups)
        flat = self.similarities.reshape(groups, -1)
        self._kernels: Floats = (self._variances @ flat).reshape(-1, rows, rows)
        biased = self._kernels[:, : n + m, :n] + _BIAS
        biased.reshape(len(biased), -1)[:, : n * n : n + 1] += 1  # the noise, on the examples' diagonal
        covariances: Floats = biased[:, :n]
        self._inverses: Floats = np.linalg.inv(covariances).astype(np.float64, copy=False)
        self._posterior = _posterior(covariances, self._inverses, self.targets)
        each = biased[:, n:] @ self._inverses
        self.influence: Floats = (self._posterior @ each.reshape(len(each), -1)).reshape(m, n)
        """(object, example). The weight of each example's labels in each object's scores."""
        lengths = np.sqrt(self._kernels[0].diagonal())
        self.likeness: Floats = self._kernels[0, n : n + m, :n] / lengths[:n] / lengths[n : n + m, None]
        """(object, example). Their cosine, under the fitted weights."""

    def scores(self) -> tuple[Floats, Floats]:
        """(object, label). What the examples add to each base rate, and what the labels' own names add."""
        n, m = len(self.targets), self.objects
        learned, likeness = self.influence @ self.targets, self.similarities[:, : n + m, n + m :]
        if not likeness.size:
            return learned, np.zeros_like(learned)
        # The likeness to a label's name is the prior mean, so the examples explain only what it leaves.
        prior = likeness[-1] if self.weights.encoder else likeness[_PARTS] + likeness[_DEFINITIONS]
        left = prior[n:] - self.influence @ prior[:n]
        return learned, self.weights.label_names * (left - left.sum(axis=1, keepdims=True) / left.shape[1])

    def parts(self, targets: Floats) -> Floats:
        """(object, group). Each group's part of a score, given (example, object) targets of one label for each.

        The rest of the score is the bias's.
        """
        n, m = len(self.targets), self.objects
        duals = self._inverses @ targets
        by_group = (self._variances.T * self._posterior) @ duals.reshape(len(duals), -1)
        parts: Floats = (self.similarities[:, :n, n : n + m] * by_group.reshape(-1, n, m)).sum(axis=1).T
        return parts

    def leave_one_out(self) -> Floats:
        """(example, label). What the other examples add to each example's base rates, in closed form."""
        scaled = self._inverses / self._inverses.diagonal(axis1=1, axis2=2)[:, :, None]
        mixed = (self._posterior @ scaled.reshape(len(scaled), -1)).reshape(scaled.shape[1:])
        others: Floats = self.targets - mixed @ self.targets
        return others


def similarities(names: Sequence[Reading], layers: int, vectors: Vectors | None) -> Floats:
    """(group, name, name). What each two names share within each group of features."""
    count, groups = len(names), len(GROUPS) + layers
    each_ids, each_values = zip(*[name.features for name in names], strict=True)
    ids, values = np.concatenate(each_ids), np.concatenate(each_values)
    rows = np.arange(count).repeat(list(map(len, each_ids)))
    lengths = np.bincount((ids >> GROUP_SHIFT) * count + rows, values * values, groups * count)

    # Only a feature that occurs twice needs a column: any other counts on the diagonal alone.
    order = ids.argsort()
    ids = ids[order]
    repeats = np.zeros(len(ids) + 1, bool)
    np.equal(ids[1:], ids[:-1], out=repeats[1:-1])
    # `shared` marks every occurrence of such a feature, and `first` the first occurrence of each.
    shared, first = repeats[:-1] | repeats[1:], repeats[1:] > repeats[:-1]
    columns, order = ids[first], order[shared]
    matrix = np.zeros((len(columns), count))
    matrix[first.cumsum()[shared] - 1, rows[order]] = values[order]

    found = np.zeros((groups + (vectors is not None), count, count))
    bounds = (columns >> GROUP_SHIFT).searchsorted(np.arange(groups + 1)).tolist()
    for group in range(groups):
        if bounds[group] < bounds[group + 1]:
            block = matrix[bounds[group] : bounds[group + 1]]
            block.T.dot(block, found[group])
    found.reshape(len(found), -1)[:groups, :: count + 1] = lengths.reshape(groups, count)
    if vectors is not None:
        exact = vectors.astype(np.float64)
        np.dot(exact, exact.T, out=found[-1])
    return found


@lru_cache(maxsize=64)
def _hypotheses(weights: Weights, groups: int) -> Floats:
    """(hypothesis, group). The fitted weights, then those that favour the tree's classes, and the words."""
    encoder = [weights.encoder] if weights.encoder else []
    layers = groups - len(GROUPS) - len(encoder)
    variances = np.array([[*weights.lexicon, *[weights.layers / max(layers, 1)] * layers, *encoder]] * 3)
    variances[1, len(GROUPS) : len(GROUPS) + layers] *= _FAVOUR
    variances[2, _WORDS] *= _FAVOUR
    return variances


def _posterior(covariances: Floats, inverses: Floats, targets: Floats) -> Floats:
    """Each hypothesis's probability, by its marginal likelihood at the scale that suits it best."""
    misfit = inverses.reshape(len(inverses), -1) @ (targets @ targets.T).ravel()
    # The labels' columns are far from independent, so together they count as one.
    evidence = _LOG_PRIORS - (len(targets) * np.log(misfit + 1e-12) + np.linalg.slogdet(covariances)[1]) / 2
    odds: Floats = np.exp(evidence - evidence.max())
    return odds / float(odds.sum())

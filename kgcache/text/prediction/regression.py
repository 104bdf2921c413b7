"""Kernel ridge regression from a few examples, with every part of every score accounted for.

An object's score for a label is a sum of one term for each feature that it has, each with a Gaussian prior.
The posterior mean is k(x, X) (K + λI)⁻¹ Y, where k is a weighted count of what two names share, and Y is
one-hot less its mean. The weights are averaged over a few hypotheses, by how well each explains the examples.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import exp, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgcache import limits
from kgcache.sources.encoder.model import Vectors
from kgcache.text.prediction.features import GROUP_SHIFT, GROUPS, joined
from kgcache.text.prediction.reader import Reading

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
_LOG_PRIORS = (0.0, -1.5, -1.5)  # Of the fitted weights, "by class" and "by word".
_WORDS = [GROUPS.index("words"), GROUPS.index("attributes")]
_FIRST_IDS = np.arange(len(GROUPS) + limits.LAYERS) << GROUP_SHIFT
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
        kernels: Floats = self._variances.dot(self.similarities.reshape(groups, -1)).reshape(-1, rows, rows)
        lengths = np.sqrt(kernels[0].diagonal())
        self.likeness: Floats = kernels[0, n : n + m, :n] / lengths[:n] / lengths[n : n + m, None]
        """(object, example). Their cosine, under the fitted weights."""
        kernels += _BIAS
        kernels.reshape(len(kernels), -1)[:, : n * rows : rows + 1] += 1  # the noise of the examples
        covariances = kernels[:, :n, :n]
        self._inverses: Floats = np.linalg.inv(covariances).astype(np.float64, copy=False)
        self._weighted = self._inverses * _posterior(covariances, self._inverses, self.targets)[:, None, None]
        """(hypothesis, example, example). Each inverse, times the probability of its hypothesis."""
        across = kernels[:, :n, n : n + m].reshape(len(kernels) * n, m)
        self.influence: Floats = across.T.dot(self._weighted.reshape(-1, n))
        """(object, example). The weight of each example's labels in each object's scores."""

    def scores(self) -> tuple[Floats, Floats]:
        """(object, label). What the examples add to each base rate, and what the labels' own names add."""
        n, m = len(self.targets), self.objects
        learned, likeness = self.influence.dot(self.targets), self.similarities[:, : n + m, n + m :]
        if not likeness.size:
            return learned, np.zeros_like(learned)
        # The likeness to a label's name is the prior mean, so the examples explain only what it leaves.
        prior = likeness[-1] if self.weights.encoder else likeness[_PARTS] + likeness[_DEFINITIONS]
        left = prior[n:] - self.influence.dot(prior[:n])
        return learned, self.weights.label_names * (left - left.sum(axis=1, keepdims=True) / left.shape[1])

    def parts(self, targets: Floats) -> Floats:
        """(group, object). Each group's part of a score, given (example, object) targets of one label for each.

        The rest of the score is the bias's.
        """
        n, m = len(self.targets), self.objects
        duals = self._weighted.reshape(-1, n).dot(targets).reshape(-1, n * m)
        by_group = self._variances.T.dot(duals).reshape(-1, n, m)
        parts: Floats = (self.similarities[:, :n, n : n + m] * by_group).sum(axis=1)
        return parts

    def leave_one_out(self) -> Floats:
        """(example, label). What the other examples add to each example's base rates, in closed form."""
        mixed = (self._weighted / self._inverses.diagonal(axis1=1, axis2=2)[:, :, None]).sum(axis=0)
        others: Floats = self.targets - mixed.dot(self.targets)
        return others


def similarities(names: Sequence[Reading], layers: int, vectors: Vectors | None) -> Floats:
    """(group, name, name). What each two names share within each group of features."""
    count, groups = len(names), len(GROUPS) + layers
    each = [name.features() for name in names]
    features = joined(each)
    ids, values = np.frombuffer(features.ids, np.int64), np.frombuffer(features.values)
    rows = np.arange(count).repeat([len(own.ids) // ids.itemsize for own in each])

    # Only a feature that occurs twice needs a column: any other counts on the diagonal alone.
    order = ids.argsort()
    ids = ids[order]
    repeats = np.zeros(len(ids) + 1, bool)
    np.equal(ids[1:], ids[:-1], out=repeats[1:-1])
    (shared,), (firsts,) = (repeats[:-1] | repeats[1:]).nonzero(), (repeats[1:] > repeats[:-1]).nonzero()
    order, columns = order[shared], ids[firsts]
    matrix = np.zeros((len(columns), count))
    matrix[columns.searchsorted(ids[shared]), rows[order]] = values[order]

    found = np.zeros((groups + (vectors is not None), count, count))
    bounds = columns.searchsorted(_FIRST_IDS[: groups + 1]).tolist()
    for group in range(groups):
        if bounds[group] < bounds[group + 1]:
            block = matrix[bounds[group] : bounds[group + 1]]
            block.T.dot(block, found[group])
    found.reshape(len(found), -1)[:groups, :: count + 1] = (
        np.frombuffer(features.squares).reshape(count, groups).T
    )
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
    misfits = inverses.reshape(len(inverses), -1).dot(targets.dot(targets.T).ravel()).tolist()
    volumes = np.linalg.slogdet(covariances)[1].tolist()
    # The labels' columns are far from independent, so together they count as one.
    evidence = [
        prior - (len(targets) * log(misfit + 1e-12) + volume) / 2
        for prior, misfit, volume in zip(_LOG_PRIORS, misfits, volumes, strict=True)
    ]
    best = max(evidence)
    odds = [exp(each - best) for each in evidence]
    total = sum(odds)
    return np.array([each / total for each in odds])

"""Means with 95% confidence intervals, and tests of whether a difference is more than noise."""

from collections.abc import Sequence
from math import sqrt

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike
from scipy.stats import t

ALPHA = 0.05
_ROUNDING = 1e-12


class Estimate(Struct, frozen=True):
    mean: float
    seeds: int
    margin: float | None = None
    """Half the width of the confidence interval. One seed gives none."""
    p: float | None = None
    """The two-sided p-value for a true mean of zero."""


def estimate(values: ArrayLike) -> Estimate:
    """Estimate a mean from one value for each seed, or from a row for each seed with a column for each game.

    With one column this is Student's interval. With more, seeds and games are crossed random effects: the
    variance that comes from the choice of games is added, with Satterthwaite's degrees of freedom. Otherwise
    seeds that happen to agree would make a difference on one game look certain.

    >>> round(estimate([0.1, 0.2, 0.3]).margin, 3)
    0.248
    >>> estimate([[1, 0, 0, 0, 0]] * 3).p > ALPHA
    True
    """
    table = np.asarray(values, float)
    table = table.reshape(len(table), -1)
    (seeds, games), mean = table.shape, float(table.mean())
    if seeds < 2:
        return Estimate(mean, seeds)
    by_seed, by_game = table.mean(axis=1), table.mean(axis=0)
    variances = [(by_seed.var(ddof=1) / seeds, seeds - 1)]
    if games > 1:
        residual = np.square(table - by_seed[:, None] - by_game + mean).sum() / ((seeds - 1) * (games - 1))
        # The residual is part of both variances, and is counted once.
        variances.append((max(0, by_game.var(ddof=1) - residual / seeds) / games, games - 1))
    total = sum(variance for variance, _ in variances)
    if sqrt(total) < _ROUNDING:
        return Estimate(mean, seeds, 0.0, float(abs(mean) < _ROUNDING))
    freedom = total**2 / sum(variance**2 / degrees for variance, degrees in variances)
    margin, p = t.ppf(1 - ALPHA / 2, freedom) * sqrt(total), 2 * t.sf(abs(mean) / sqrt(total), freedom)
    return Estimate(mean, seeds, float(margin), float(p))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjust p-values for the number of comparisons, by Holm's step-down method.

    >>> holm([0.04, 0.01, 0.03])
    [0.06, 0.03, 0.06]
    """
    adjusted, highest = [0.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = highest = min(1.0, max(highest, (len(p_values) - rank) * p_values[index]))
    return adjusted

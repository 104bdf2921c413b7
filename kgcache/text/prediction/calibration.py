"""From scores to probabilities that come true about as often as they say.

A score estimates a probability, but is shrunk toward the label's base rate. The evidence for a label is
roughly the log of the ratio between the two, and a factor, the sharpness, undoes the shrinkage. How large
that should be depends on how well the labels can be predicted at all, which leaving examples out measures.
"""

from collections.abc import Iterable

import numpy as np

from kgcache.text.prediction.regression import Floats

_SOFTNESS = 0.2  # Evidence is linear in scores below this, which may be negative, and logarithmic above.
_SHARPNESS = np.geomspace(0.1, 12, 18)
_USUAL, _SPREAD = 5.4, 0.6  # A log-normal prior on the sharpness.
_LOG_PRIOR = -((np.log(_SHARPNESS / _USUAL) / _SPREAD) ** 2) / 2
_FEW = 8  # With this many examples for each label, leaving one out counts half.


def evidence(base_rates: Floats, additions: Floats) -> Floats:
    """(object, label). It is 0 where the examples add nothing to the base rate."""
    found: Floats = np.arcsinh((base_rates + additions) / _SOFTNESS) - np.arcsinh(base_rates / _SOFTNESS)
    return found


def probabilities(base_rates: Floats, evidence: Floats) -> Floats:
    """Bayes' rule along the last axis, given sharpened evidence."""
    odds: Floats = base_rates * np.exp(evidence)  # Evidence is a logarithm, so this cannot overflow.
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds


def sharpness(base_rates: Floats, held_out: Iterable[tuple[Floats, Floats]], examples: int) -> float:
    """The posterior mean, given batches of left-out examples: what the others add, and their true labels."""
    likelihood = np.zeros(len(_SHARPNESS))
    for additions, truth in held_out:
        predicted = probabilities(base_rates, _SHARPNESS[:, None, None] * evidence(base_rates, additions))
        likelihood += np.log(predicted + 1e-9).reshape(len(_SHARPNESS), -1).dot(truth.ravel())
    # To leave out one of a label's two examples makes the task much harder than it is, so that says little.
    each = examples / len(base_rates)
    posterior = _LOG_PRIOR + likelihood * max(each**2 / (each**2 + _FEW**2), examples / (examples + 400))
    weights = np.exp(posterior - max(posterior.tolist()))
    return float(weights.dot(_SHARPNESS)) / sum(weights.tolist())

"""The information theory that layers are cut and judged by. Everything is in bits."""

from collections.abc import Collection, Iterable
from math import ceil, lgamma, log, log2


def entropy(counts: Collection[int]) -> float:
    """
    >>> entropy([2, 1, 1])
    1.5
    """
    total = sum(counts)
    return sum((count / total * log2(total / count) for count in counts if count), 0.0)


def fano_floor(uncertainty: float, labels: int) -> float:
    """The least error P with H(P) + P log(K − 1) ≥ H(Y | φ): no policy that sees only φ does better.

    >>> round(fano_floor(0.5, 2), 3), fano_floor(0, 5), round(fano_floor(2, 4), 3)
    (0.11, 0.0, 0.75)
    """
    if uncertainty <= 0 or labels < 2:
        return 0.0
    low, high = 0.0, 1 - 1 / labels
    for _ in range(60):
        error = (low + high) / 2
        bound = error * log2((labels - 1) / error) - (1 - error) * log2(1 - error)
        low, high = (error, high) if bound < uncertainty else (low, error)
    return low


def prequential_bits(classes: Iterable[Collection[int]], labels: int) -> float:
    """The cost of sending labels one at a time, each coded by the earlier ones of its class.

    A label seen c times among a class's n has probability (c + 1/K) / (n + 1). The product of these
    depends on each class's label counts alone, so the order of the samples does not matter.

    >>> round(prequential_bits([[2]], 2), 3)  # 1/2, then 3/4
    1.415
    """
    prior = 1 / labels
    nats = sum(
        lgamma(sum(counts) + 1) - sum(lgamma(count + prior) - lgamma(prior) for count in counts)
        for counts in classes
    )
    return nats / log(2)


def rule_bits(table: float, exceptions: int, samples: int, labels: int) -> float:
    """The length of a rule: the bits of its `table`, and for each exception those of its sample and its label."""
    return table + exceptions * (log2(samples) + log2(max(labels - 1, 1)))


def occam_bound(bits: float, samples: int, delta: float) -> float:
    """The most that a rule of `bits` which fits all `samples` errs on new ones, with probability 1 − δ."""
    return (bits * log(2) + log(1 / delta)) / samples


def samples_needed(bits: float, error: float, delta: float) -> int:
    """How many samples bring the Occam bound of a rule of `bits` down to `error`."""
    return ceil(occam_bound(bits, 1, delta) / error)

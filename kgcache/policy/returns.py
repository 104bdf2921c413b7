"""What an episode's rewards say of each step."""

from collections.abc import Sequence


def advantages(rewards: Sequence[float], values: Sequence[float], gamma: float, gae: float) -> list[float]:
    """Generalised advantage estimates. The last of `values` is 0 if the game ended, and else an estimate.

    >>> advantages([0, 1], [0.5, 0.5, 0], gamma=1, gae=1)
    [0.5, 0.5]
    """
    estimates, ahead = [], 0.0
    for t in reversed(range(len(rewards))):
        ahead = rewards[t] + gamma * values[t + 1] - values[t] + gamma * gae * ahead
        estimates.append(ahead)
    return estimates[::-1]

"""How an episode ended, by the same rules for a Gymnasium environment, a recording and a log."""

from collections.abc import Mapping
from typing import Any

from kgclient.batches import unwrapped

WON_KEYS = ("won", "success", "is_success", "tasksuccess")
"""Where TextWorld, ALFWorld, TextWorldExpress and Gymnasium's environments say that an episode is won."""


def stated_win(info: Mapping[str, Any]) -> bool | None:
    """What the game itself says, if it says anything."""
    return next((bool(info[key]) for key in WON_KEYS if info.get(key) is not None), None)


def full_score(env: Any, info: Mapping[str, Any]) -> float | None:
    """The most that an episode can earn: a `max_score`, or else Gymnasium's `reward_threshold`."""
    candidates = (
        info.get("max_score"),
        getattr(unwrapped(env), "max_score", None),
        getattr(getattr(env, "spec", None), "reward_threshold", None),
    )
    return next((float(it) for it in candidates if hasattr(it, "__float__") and it > 0), None)  # type: ignore


def is_won(
    stated: bool | None, score: float, max_score: float | None, ended: bool, last_reward: float
) -> bool:
    """The game's own word counts first, then its full score. Without either, a win is an ending that is rewarded.

    `ended` means that the game came to its own end, and was not cut off.

    >>> is_won(None, score=2, max_score=3, ended=True, last_reward=1)
    False
    >>> is_won(None, score=0.9, max_score=None, ended=True, last_reward=1)
    True
    """
    if stated is not None:
        return stated
    if max_score:
        return score >= max_score * (1 - 1e-6)  # ten rewards of 0.1 add up to a little less than 1
    return ended and last_reward > 0

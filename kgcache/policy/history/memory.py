"""An agent's history of one episode, small enough to travel with every request."""

from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from kgcache.policy.memory import PolicyId

KEYS = 3_000
"""The most keys that a memory holds, at 8 bytes each. Those unused for longest are dropped first."""
_MAX_COUNT = 63
_MAX_STEPS = 1 << 31

Key = Annotated[int, Meta(ge=0, lt=1 << 32)]
Count = Annotated[int, Meta(ge=0, le=_MAX_STEPS)]


class Keys(NamedTuple):
    """Hashes of what a command is made of. A part that it lacks is 0."""

    command: Key = 0
    verb: Key = 0
    thing: Key = 0
    place: Key = 0
    pair: Key = 0


class History(Struct, array_like=True):
    policy: PolicyId = ""
    steps: Count = 0
    rewards: Count = 0
    """How many steps earned a reward."""
    waited: Count = 0
    """The steps since the last reward."""
    state: Key = 0
    """A hash of the last step's commands."""
    last: Keys = Keys()
    played: dict[Key, Annotated[int, Meta(ge=1, le=_MAX_COUNT)]] = {}
    earned: dict[Key, Annotated[int, Meta(ge=-1, le=1)]] = {}
    """For each key, the sign of the latest reward or penalty for a command that contained it."""

    def record(self, reward: float) -> None:
        """Note that `last` was played in `state`, and what it earned."""
        self.steps = min(self.steps + 1, _MAX_STEPS)
        self.rewards = min(self.rewards + (reward > 0), _MAX_STEPS)
        self.waited = 0 if reward > 0 else min(self.waited + 1, _MAX_STEPS)
        for key in filter(None, (*self.last, self.state ^ self.last.command)):
            self.played[key] = min(self.played.pop(key, 0) + 1, _MAX_COUNT)
            if reward:
                self.earned[key] = 1 if reward > 0 else -1
        while len(self.played) > KEYS:
            oldest = next(iter(self.played))
            del self.played[oldest]
            self.earned.pop(oldest, None)

    def __post_init__(self) -> None:
        if len(self.played) > KEYS or not self.earned.keys() <= self.played.keys():
            raise ValueError("its counts do not agree")

"""Play a Gymnasium text environment. Its texts are found by the wrapper's rules, in `kgclient.fields`."""

import inspect
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from kgcache.errors import InvalidInput
from kgcache.policy.game import Turn
from kgclient.batches import Game, unwrapped
from kgclient.fields import FIELDS, Fields, Place, as_text, flattened
from kgclient.outcomes import full_score, is_won, stated_win


class GymnasiumGame:
    """The game that `env` starts when it is reset with `seed`. Many games may share one environment."""

    def __init__(
        self, env: Any, seed: int, name: str, places: Mapping[str, Place], max_score: float | None = None
    ) -> None:
        self.name, self.content = name, ""
        self._env, self._seed, self._given_max = env, seed, max_score
        self._fields = Fields(places, required=["commands"])
        self._kind = type(unwrapped(env)).__name__

    def reset(self) -> Turn:
        parameters = inspect.signature(self._env.reset).parameters
        seeded = "seed" in parameters or any(it.kind is it.VAR_KEYWORD for it in parameters.values())
        result = self._env.reset(seed=self._seed) if seeded else self._env.reset()
        observation, info = self._unpacked("reset", result, "observation", "info")
        self._max_score = self._given_max or full_score(self._env, info)
        self._score, self._goal, self._optional = 0.0, "", set[str]()
        turn = self._turn(observation, info, done=False)
        self._optional = set(FIELDS) - {"commands"}  # A goal, for example, may be stated only at the start.
        if not turn.commands:
            raise InvalidInput(f"{self._kind} lists no admissible command at its first step.")
        return turn

    def step(self, command: str) -> Turn:
        takes_index = hasattr(getattr(self._env, "action_space", None), "n")
        result = self._env.step(self._commands.index(command) if takes_index else command)
        observation, reward, terminated, truncated, info = self._unpacked(
            "step", result, "observation", "reward", "terminated", "truncated", "info"
        )
        if not hasattr(reward, "__float__"):
            raise InvalidInput(
                f"{self._kind}.step returned the reward {reward!r:.60}, which is not a number."
            )
        self._score += (reward := float(reward))
        if self._max_score is None and self._score > 1 + 1e-6:
            warnings.warn(
                f"{self._kind} states no max_score, so its scores are sums of rewards and not shares of 1. "
                "Put `max_score` in its info, or add ,max_score=N to its name.",
                stacklevel=1,
            )
        won = is_won(stated_win(info), self._score, self._max_score, bool(terminated), reward)
        turn = self._turn(observation, info, done=bool(terminated or truncated))
        return turn._replace(reward=reward, won=won)

    def walkthrough(self) -> Sequence[str]:
        """What the environment's own `walkthrough()` returns just after a reset, if it has that method."""
        method = getattr(unwrapped(self._env), "walkthrough", None)
        if not callable(method):
            return ()
        self.reset()
        return list(method())

    def _unpacked(self, method: str, result: Any, *parts: str) -> tuple[Any, ...]:
        if isinstance(result, tuple) and len(result) == len(parts) and isinstance(result[-1], Mapping):
            return result
        kinds = [type(part).__name__ for part in (result if isinstance(result, tuple) else [result])]
        raise InvalidInput(
            f"{self._kind}.{method} returned ({', '.join(kinds)}). A Gymnasium environment's returns "
            f"({', '.join(parts)}), where the info is a dictionary."
        )

    def _turn(self, observation: Any, info: Any, done: bool) -> Turn:
        game = Game(observation, info, info)
        try:
            found = self._fields.find(self._env, game)
            if not done:  # Only the last step may leave the commands out.
                self._fields.check_start(self._env, game, {*found, *self._optional})
        except (LookupError, TypeError) as error:
            raise InvalidInput(
                f"{self._kind}: {error} On the command line, add the field to the name, as in ,commands=KEY."
            ) from error
        self._commands = tuple(flattened(found.get("commands", [])))
        self._goal = as_text(found.get("goal", "")) or self._goal
        text, description, inventory = (
            as_text(found.get(it, "")) for it in ("text", "description", "inventory")
        )
        scores = self._score, self._max_score or 1
        return Turn(text, description, inventory, self._commands, 0.0, *scores, done, self._goal)

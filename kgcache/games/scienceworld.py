"""Play ScienceWorld tasks."""

import sys
from typing import Any

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.games.java import Engines
from kgcache.games.options import Options
from kgcache.policy.game import Turn


def _start() -> Any:
    from scienceworld import ScienceWorldEnv

    return ScienceWorldEnv(envStepLimit=sys.maxsize)


_ENGINES = Engines("scienceworld", _start)


class ScienceGame:
    """One variation of a task. A failed episode, which the engine scores −100, keeps the score that it had."""

    def __init__(self, task: str, variation: int, simplify: str = "") -> None:
        self.name, self.content = f"{task}-{variation}", simplify
        self._task, self._variation, self._simplify = task, variation, simplify.replace("+", ",")

    def reset(self) -> Turn:
        self._score = 0
        observation, info = self._load(walkthrough=False).reset()
        return self._turn(observation, info, done=False)

    def step(self, command: str) -> Turn:
        observation, _, done, info = _ENGINES.of(self).step(command)
        if done:
            self.close()
        return self._turn(observation, info, done)

    def walkthrough(self) -> list[str]:
        commands: list[str] = self._load(walkthrough=True).get_gold_action_sequence()
        self.close()
        return commands

    def close(self) -> None:
        _ENGINES.take_back(self)

    def variations(self, fold: str) -> list[int]:
        numbers: list[int] = getattr(self._load(walkthrough=False), f"get_variations_{fold}")()
        self.close()
        return numbers

    def _load(self, walkthrough: bool) -> Any:
        engine = _ENGINES.lend(self)
        try:
            engine.load(self._task, self._variation, self._simplify, walkthrough)
        except ValueError as error:
            self.close()
            raise InvalidInput(f"ScienceWorld refuses {self._task}: {error}") from None
        return engine

    def _turn(self, observation: str, info: Any, done: bool) -> Turn:
        reward = info["score"] - self._score
        self._score = info["score"] if info["score"] >= 0 else self._score
        # Every pair of things makes several commands. Where they are too many for `act`, the shortest stay.
        commands = tuple(sorted(sorted(set(info["valid"]), key=lambda c: (len(c), c))[: limits.COMMANDS]))
        texts = observation, info["look"], info["inv"]
        return Turn(*texts, commands, reward, self._score, 100, done, info["taskDesc"])


def named_games(task: str, options: Options) -> list[ScienceGame]:
    simplify, fold, numbers = options.text("simplify"), options.fold(), options.span()
    options.refuse_others()
    variations = ScienceGame(task, 0, simplify).variations(fold)[numbers.start : numbers.stop]
    return [ScienceGame(task, variation, simplify) for variation in variations]

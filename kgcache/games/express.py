"""Play TextWorldExpress games."""

import sys
from typing import Any

from kgcache.errors import InvalidInput
from kgcache.games.java import Engines
from kgcache.games.options import FIRST_SEEDS, Options
from kgcache.policy.game import Turn

UNOBSTRUCTED = "includeDoors=0,limitInventorySize=0"
"""The options for games with no doors and no limit on the inventory, which published work uses."""


def _start() -> Any:
    from textworld_express import TextWorldExpressEnv

    return TextWorldExpressEnv(envStepLimit=sys.maxsize)


_ENGINES = Engines("textworld-express", _start)


class ExpressGame:
    """One seed of a task. `options` are the engine's own, as in `numLocations=3,includeDoors=0`.

    The engine scores a failure as −1. Here it scores 0, as in published work, and its reward stays negative.
    """

    def __init__(self, task: str, options: str, fold: str, seed: int) -> None:
        self.name, self.content = f"{task}-{fold}-{seed}", options
        self._task, self._options, self._fold, self._seed = task, options, fold, seed

    def reset(self) -> Turn:
        return _turn(self._load(walkthrough=False))

    def step(self, command: str) -> Turn:
        turn = _turn(_ENGINES.of(self).step(command)[3])
        if turn.done:
            self.close()
        return turn

    def walkthrough(self) -> list[str]:
        self._load(walkthrough=True)
        commands: list[str] = _ENGINES.of(self).getGoldActionSequence()
        self.close()
        return commands

    def close(self) -> None:
        _ENGINES.take_back(self)

    def _load(self, walkthrough: bool) -> Any:
        engine = _ENGINES.lend(self)
        try:
            return engine.reset(self._seed, self._fold, self._task, self._options, walkthrough)[1]
        except ValueError as error:
            self.close()
            raise InvalidInput(
                f"TextWorldExpress refuses {self._task}: {' '.join(str(error).split())}"
            ) from None


def _turn(info: Any) -> Turn:
    texts = info["observation"], info["look"], info["inventory"]
    # The engine shuffles the commands, and lists a few of them twice.
    commands = tuple(sorted(set(info["validActions"])))
    return Turn(
        *texts, commands, info["reward"], max(info["score"], 0), 1, info["done"], info["taskDescription"]
    )


def named_games(task: str, options: Options) -> list[ExpressGame]:
    fold, numbers = options.fold(), options.span()
    joined = ",".join(f"{name}={value}" for name, value in options.others().items())
    return [ExpressGame(task, joined, fold, FIRST_SEEDS[fold] + number) for number in numbers]

"""Play ScienceWorld tasks."""

import logging
import sys
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from kgcache.errors import InvalidInput
from kgcache.games.java import Engines
from kgcache.games.options import Options
from kgcache.games.scienceworld.walkthrough import admissible_path
from kgcache.policy.game import Turn
from kgcache.settings import Settings
from kgcache.store.atomic import atomic_write

log = logging.getLogger(__name__)


def _start() -> Any:
    from scienceworld import ScienceWorldEnv

    engine = ScienceWorldEnv(envStepLimit=sys.maxsize)
    # The engine fetches its thousands of commands from Java one by one. In one piece they come several times faster.
    engine.get_valid_action_object_combinations = lambda: [
        option["action"] for option in engine.get_valid_action_object_combinations_with_templates()
    ]
    return engine


_ENGINES = Engines("scienceworld", _start)


class ScienceGame:
    """One variation of a task. The engine scores a failure as −100, but here the episode keeps its score."""

    def __init__(self, task: str, variation: int, simplify: str = "") -> None:
        self.name, self.content = f"{task}-{variation}", simplify
        self._task, self._variation, self._simplify = task, variation, simplify.replace("+", ",")

    def reset(self) -> Turn:
        self._score = 0
        # This is what the engine's own reset does, except that it would load the task a second time.
        observation, _, _, info = self._load(walkthrough=False).step("look around")
        return self._turn(observation, info, done=False)

    def step(self, command: str) -> Turn:
        observation, _, done, info = _ENGINES.of(self).step(command)
        if done:
            self.close()
        return self._turn(observation, info, done)

    def walkthrough(self) -> list[str]:
        """The engine's gold path, as admissible commands. The task may be won before its last steps.

        Finding the commands takes seconds, so they are kept in the data folder.
        """
        folder = Settings().home / "games" / f"scienceworld-{version('scienceworld')}"
        path = folder / quote(f"{self.name} {self._simplify}.txt", safe="")
        if not path.exists():
            gold = self._load(walkthrough=True).get_gold_action_sequence()
            # Loaded anew, or else the engine would search for a gold path again at each replay.
            found = admissible_path(self._load(walkthrough=False), gold)
            self.close()
            folder.mkdir(parents=True, exist_ok=True)
            with atomic_write(path) as file:
                file.write("\n".join(found or ()).encode())
        if not (commands := path.read_text(encoding="utf-8").splitlines()):
            log.warning(
                "%s has no walkthrough: a step of its gold path equals no admissible command.", self.name
            )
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
        commands = tuple(sorted(set(info["valid"])))
        texts = observation, info["look"], info["inv"]
        return Turn(*texts, commands, reward, self._score, 100, done, info["taskDesc"])


def named_games(task: str, options: Options) -> list[ScienceGame]:
    simplify, fold, numbers = options.text("simplify"), options.fold(), options.span()
    options.refuse_others()
    variations = ScienceGame(task, 0, simplify).variations(fold)[numbers.start : numbers.stop]
    return [ScienceGame(task, variation, simplify) for variation in variations]

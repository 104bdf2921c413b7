"""Play a compiled story on TextWorld itself."""

from pathlib import Path
from typing import Any

from kgcache.policy.game import Turn


class StockEngine:
    def __init__(self, story: Path, observe: bool, describe: bool) -> None:
        import textworld

        infos = textworld.EnvInfos(description=describe, inventory=describe, admissible_commands=True)
        self._env = textworld.start(str(story), infos)
        self._observe = observe
        self._score = 0

    def reset(self) -> Turn:
        state = self._env.reset()
        self._score = state.score
        return self._turn(state)

    def step(self, command: str) -> Turn:
        return self._turn(self._env.step(command)[0])

    def _turn(self, state: Any) -> Turn:
        reward, self._score = state.score - self._score, state.score
        done = bool(state.done)
        views = ("", "") if done else (state.description or "", state.inventory or "")
        observation = state.feedback if self._observe else ""
        commands = tuple(state.admissible_commands)
        return Turn(observation, *views, commands, reward, state.score, state.max_score, done)

"""Play TextWorld games."""

from pathlib import Path
from typing import Any, NamedTuple

from kgcache.games.compiler import compile_game


class Turn(NamedTuple):
    """What a player sees after a command. `reward` is the change in score."""

    observation: str
    description: str
    inventory: str
    commands: tuple[str, ...]
    reward: int
    score: int
    max_score: int
    done: bool


class Game:
    def __init__(self, path: Path | str, home: Path | None = None, *, describe: bool = True) -> None:
        self.path = Path(path)
        self.name = self.path.stem
        self._home, self._describe = home, describe
        self._env: Any = None
        self._score = 0

    def reset(self) -> Turn:
        if self._env is None:
            import textworld

            infos = textworld.EnvInfos(
                description=self._describe, inventory=self._describe, admissible_commands=True
            )
            self._env = textworld.start(str(compile_game(self.path, self._home)), infos)
        self._score = 0
        return self._turn(self._env.reset())

    def step(self, command: str) -> Turn:
        return self._turn(self._env.step(command)[0])

    def _turn(self, s: Any) -> Turn:
        reward, self._score = s.score - self._score, s.score
        commands = tuple(s.admissible_commands)
        return Turn(
            s.feedback, s.description or "", s.inventory or "", commands, reward, s.score, s.max_score, bool(s.done)
        )


def load_games(folder: Path | str, home: Path | None = None, *, describe: bool = True) -> list[Game]:
    return [Game(path, home, describe=describe) for path in sorted(Path(folder).glob("*.json"))]

"""Play TextWorld games."""

import hashlib
from functools import cached_property
from pathlib import Path

import msgspec

from kgcache.errors import InvalidInput
from kgcache.games.textworld.compiler import compile_game, rules_of
from kgcache.games.textworld.engines import CachedEngine, StockEngine
from kgcache.games.textworld.solver import solve
from kgcache.policy.game import Turn


class _Task(msgspec.Struct):
    objective: str | None = None
    metadata: dict[str, msgspec.Raw] = {}


class Game:
    """A TextWorld `.json` game, compiled under `home` at its first `reset`. It plays one episode at a time.

    Text that an agent does not read is best not asked for: without `describe` a turn's goal, description
    and inventory are empty, and without `observe` its observation. Without `cache`, TextWorld plays every step.
    """

    def __init__(
        self,
        path: Path | str,
        home: Path | None = None,
        *,
        observe: bool = True,
        describe: bool = True,
        cache: bool = True,
    ) -> None:
        self.path = Path(path)
        self.name = self.path.stem
        self._home, self._observe, self._describe, self._cache = home, observe, describe, cache
        self._engine: CachedEngine | StockEngine | None = None
        self._played: list[str] = []

    def reset(self) -> Turn:
        self._engine = self._cached or self._stock
        self._played = []
        return self._engine.reset()._replace(goal=self._goal)

    def step(self, command: str) -> Turn:
        """Play any one-line command, admissible or not."""
        if self._engine is None:
            raise InvalidInput(f"The game {self.name} is not under way. Call reset() to start an episode.")
        if not command.isprintable():
            raise InvalidInput(f"The command {command[:80]!r} is not one line of printable text.")
        turn = self._engine.step(command)
        if turn is None:  # the cache cannot follow, so TextWorld takes the episode over
            self._engine = self._stock
            self._stock.reset()
            for earlier in self._played:
                self._stock.step(earlier)
            turn = self._stock.step(command)
        self._played.append(command)
        if turn.done:
            self._engine = None
        return turn._replace(goal=self._goal)

    def walkthrough(self) -> list[str]:
        """The one that it was made with, or else one from its rules."""
        if written := self._task.metadata.get("walkthrough"):
            return msgspec.json.decode(written, type=list[str] | None) or []
        return solve(rules) if (rules := rules_of(self._story)) else []

    @cached_property
    def content(self) -> str:
        return hashlib.sha256(self.path.read_bytes()).hexdigest()

    @cached_property
    def _task(self) -> _Task:
        return msgspec.json.decode(self._story.with_suffix(".json").read_bytes(), type=_Task)

    @property
    def _goal(self) -> str:
        return (self._task.objective or "") if self._describe else ""

    @cached_property
    def _story(self) -> Path:
        return compile_game(self.path, self._home)

    @cached_property
    def _stock(self) -> StockEngine:
        return StockEngine(self._story, self._observe, self._describe)

    @cached_property
    def _cached(self) -> CachedEngine | None:
        rules = rules_of(self._story) if self._cache else None
        return CachedEngine(self._story, rules, self._observe, self._describe) if rules else None


def game_files(folder: Path | str) -> list[Path]:
    """A folder's `.json` games in order of name, or the one game that `folder` is."""
    folder = Path(folder)
    if folder.is_file():
        return [folder]
    if not folder.is_dir():
        raise InvalidInput(f"There is no folder {folder}. Make games with: kgcache games generate {folder}")
    if paths := sorted(path for path in folder.iterdir() if path.suffix.lower() == ".json"):
        return paths
    below = sorted({str(path.parent) for path in folder.glob("*/*.json")})
    hint = f" Name one of: {', '.join(below[:5])}." if below else ""
    raise InvalidInput(f"{folder} holds no TextWorld .json games.{hint}")


def load_games(
    folder: Path | str,
    home: Path | None = None,
    *,
    observe: bool = True,
    describe: bool = True,
    cache: bool = True,
) -> list[Game]:
    return [Game(path, home, observe=observe, describe=describe, cache=cache) for path in game_files(folder)]

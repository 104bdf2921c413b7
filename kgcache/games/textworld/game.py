"""Play TextWorld games."""

import hashlib
from pathlib import Path

from kgcache.caching import cached_property
from kgcache.errors import InvalidInput
from kgcache.games.textworld.compiler import compile_game
from kgcache.games.textworld.definition import Definition, not_a_game, read_definition
from kgcache.games.textworld.simulator import Simulator, house_of
from kgcache.games.textworld.solver import admissible_only, solve
from kgcache.games.textworld.stock import StockEngine
from kgcache.games.textworld.world import House
from kgcache.policy.game import Turn


class Game:
    """A TextWorld `.json` game. It plays one episode at a time.

    Our simulator plays it where it can. Otherwise, or without `cache`, the game is compiled under `home` and
    TextWorld plays it. Text that an agent does not read is best not asked for: without `describe` a turn's goal,
    description and inventory are empty, and without `observe` its observation is.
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
        self._engine: Simulator | StockEngine | None = None
        self._played: list[str] = []

    def reset(self) -> Turn:
        self._engine = self._simulator or self._stock
        self._played = []
        return self._engine.reset()._replace(goal=self._goal)

    def step(self, command: str) -> Turn:
        """Play any one-line command, admissible or not."""
        if self._engine is None:
            raise InvalidInput(f"The game {self.name} is not under way. Call reset() to start an episode.")
        if not command.isprintable():
            raise InvalidInput(f"The command {command[:80]!r} is not one line of printable text.")
        turn = self._engine.step(command)
        if turn is None:  # the simulator cannot follow, so TextWorld takes the episode over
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
        """The walkthrough that the game was made with, or else one found by search."""
        written = self._definition.metadata.walkthrough or []
        if self._house is None:
            return written
        return admissible_only(self._house, written) if written else solve(self._house)

    @cached_property
    def content(self) -> str:
        return hashlib.sha256(self.path.read_bytes()).hexdigest()

    @cached_property
    def _definition(self) -> Definition:
        return read_definition(self.path)

    @property
    def _goal(self) -> str:
        return self._definition.goal if self._describe else ""

    @cached_property
    def _house(self) -> House | None:
        try:
            return house_of(self._definition)
        except (LookupError, ValueError) as error:
            # Its facts name things that it lacks, or it has no player.
            raise not_a_game(self.path, error) from None

    @cached_property
    def _stock(self) -> StockEngine:
        return StockEngine(compile_game(self.path, self._home), self._observe, self._describe)

    @cached_property
    def _simulator(self) -> Simulator | None:
        return Simulator(self._house, self._observe, self._describe) if self._cache and self._house else None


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

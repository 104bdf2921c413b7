"""Play ALFWorld's `game.tw-pddl` files, on our interpreter or on the stock engine."""

import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import msgspec

from kgcache.caching import cached_property
from kgcache.errors import InvalidInput, MissingExtra
from kgcache.games.alfworld.pddl import Expression, write
from kgcache.games.alfworld.room import TASK_MARKER, Commands, Room, read_room
from kgcache.games.alfworld.tasks import Task, plan, task_of
from kgcache.policy.game import Turn

PATTERN = "*.tw-pddl"


@dataclass(eq=False)
class AlfworldGame:
    """A task in a room. Its turns have no description or inventory, and the win is its only reward."""

    room: Room
    name: str
    condition: Expression
    """The PDDL goal."""
    goal: str | None = None
    """The sentence that states the task, if it is not the one in the file."""
    hide_goal: bool = False
    """Leave `Turn.goal` empty, so that the task stands only in the first observation, as the engine gives it."""

    @property
    def task(self) -> Task | None:
        return task_of(self.condition)

    @property
    def content(self) -> str:
        return f"{self.room.digest} {write(self.condition)} {self.goal} {self.hide_goal}"

    def with_goal(self, goal: str, label: object, task: Task | None = None) -> Self:
        """A game in the same room with another sentence, and perhaps another task. `label` extends its name."""
        condition = task.condition() if task else self.condition
        return replace(self, name=f"{self.name}#{label}", condition=condition, goal=goal)

    def reset(self) -> Turn:
        self._world = self.room.start.copy()
        return self._turn(self._open(self.room.opening), *self._look())

    def step(self, command: str) -> Turn:
        self._check_under_way("_world")
        if (found := self._admissible.get(command.strip())) is None:
            return self._turn("Nothing happens.", *self._look())
        self._world.apply(*found)
        return self._turn(self.room.reply(*found, self._world), *self._look())

    def walkthrough(self) -> list[str]:
        return plan(self.room, task) if (task := self.task) else []

    def close(self) -> None:
        for episode_state in ("_world", "_admissible", "_engine"):
            vars(self).pop(episode_state, None)

    def _check_under_way(self, episode_state: str) -> None:
        if episode_state not in vars(self):
            raise InvalidInput(f"The game {self.name} is not under way. Call reset() to start an episode.")

    def _look(self) -> tuple[tuple[str, ...], bool]:
        """The admissible commands, and whether the game is won."""
        self._admissible: Commands = self.room.admissible(self._world)
        return tuple(sorted(self._admissible)), self._world.holds(self.condition, {})

    def _open(self, opening: str) -> str:
        """Put this game's sentence in the file's first observation."""
        scene, marker, goal = opening.partition(TASK_MARKER)
        self._shown_goal = "" if self.hide_goal else self.goal or goal.strip()
        return f"{scene}{marker} {self.goal}" if self.goal else opening

    def _turn(self, observation: str, commands: tuple[str, ...], won: bool) -> Turn:
        return Turn(observation, "", "", commands, int(won), int(won), 1, won, self._shown_goal)


class StockAlfworldGame(AlfworldGame):
    """The same game on ALFWorld's own engine, which is far slower."""

    def reset(self) -> Turn:
        arguments = sys.argv
        try:
            state = self._engine.reset()
        finally:
            sys.argv = arguments  # the engine's PDDL translator overwrites them
        return self._turn(self._open(state.feedback), tuple(state.admissible_commands), bool(state.won))

    def step(self, command: str) -> Turn:
        self._check_under_way("_engine")
        state = self._engine.step(command)[0]
        return self._turn(state.feedback, tuple(state.admissible_commands), bool(state.won))

    @cached_property
    def _engine(self) -> Any:
        try:
            import textworld
            from alfworld.agents.environment.alfred_tw_env import AlfredDemangler
        except ImportError:
            raise MissingExtra.named("alfworld") from None
        file = self.room.file
        if self.condition is not self.room.goal_condition:
            problem = f"{file.pddl_problem.rpartition('(:goal')[0]}(:goal {write(self.condition)}))"
            file = msgspec.structs.replace(file, pddl_problem=problem)
        infos = textworld.EnvInfos(admissible_commands=True, won=True)
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "game.tw-pddl")).write_bytes(msgspec.json.encode(file))
            return textworld.start(str(path), infos, wrappers=[AlfredDemangler(shuffle=False)])


def engine_of(stock: bool) -> type[AlfworldGame]:
    return StockAlfworldGame if stock else AlfworldGame


def load_games(
    folder: Path, *, stock: bool = False, current_wording: bool = False, hide_goal: bool = False
) -> list[AlfworldGame]:
    """The solvable games at or anywhere under `folder`, in order of path. Each is named after its two folders."""
    paths = [folder] if folder.is_file() else sorted(folder.rglob(PATTERN))
    return [
        engine_of(stock)(
            room, "/".join(path.resolve().parent.parts[-2:]), room.goal_condition, hide_goal=hide_goal
        )
        for path in paths
        if (room := read_room(path, current_wording)).file.solvable
    ]

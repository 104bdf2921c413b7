"""The room that a `game.tw-pddl` file describes. Games with different tasks can share one room."""

import hashlib
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import msgspec
from cachebox import FIFOCache

from kgcache.caching import cached_property
from kgcache.errors import InvalidInput, MissingExtra
from kgcache.games.alfworld.narrator import Narrator
from kgcache.games.alfworld.pddl import Action, Binding, World, actions_of, parse, section, typed

Commands = dict[str, tuple[Action, Binding]]

TASK_MARKER = "Your task is to:"
_CACHED_COMMAND_SETS = 1_000


class GameFile(msgspec.Struct):
    pddl_domain: str
    pddl_problem: str
    grammar: str
    solvable: bool | None = True


class Room:
    """A game file's things, rules and wording."""

    def __init__(self, file: GameFile) -> None:
        self.file = file
        problem = parse(file.pddl_problem)
        self._types = typed(section(problem, ":objects"))
        self._facts = [tuple(fact) for fact in section(problem, ":init") if fact[0] != "="]
        self.goal_condition = ["and", *section(problem, ":goal")]
        self.actions = _actions(file.pddl_domain)
        self._narrator = Narrator(file.grammar, {id for fact in self._facts for id in fact[1:]})
        self.digest = hashlib.sha256(msgspec.json.encode(file)).hexdigest()[:24]
        self._commands: FIFOCache[object, Commands] = FIFOCache(_CACHED_COMMAND_SETS)

    @cached_property
    def start(self) -> World:
        """The facts at the start. An episode changes a copy of them."""
        return World.of(self._types, self._facts)

    @cached_property
    def opening(self) -> str:
        return self._narrator.expand("#intro#", self.start, {})

    def admissible(self, world: World) -> Commands:
        """The commands that can be played, each with its action and that action's arguments."""
        admissible: Commands = {}
        for name, action in self.actions.items():
            # An action's commands depend only on the facts that its precondition reads.
            key = name, *map(world.extent, action.reads)
            if (commands := self._commands.get(key)) is None:
                commands = {self.command(action, b, world): (action, b) for b in world.applicable(action)}
                self._commands[key] = commands
            admissible |= commands
        return admissible

    def command(self, action: Action, binding: Binding, world: World) -> str:
        return self._narrator.expand(self._narrator.commands[action.name], world, binding)

    def reply(self, action: Action, binding: Binding, world: World) -> str:
        return self._narrator.expand(self._narrator.replies[action.name], world, binding).lstrip()


def read_room(path: Path, current_wording: bool = False) -> Room:
    """Read a game file. With `current_wording` it gets the rules and grammar that ALFWorld's downloads have today.

    Older files say `put X in/on Y` where today's say `move X to Y`.
    """
    try:
        file = msgspec.json.decode(path.read_bytes(), type=GameFile)
        if current_wording:
            goal = file.grammar.partition(TASK_MARKER)[2].partition("\n")[0].strip().removesuffix('"')
            file = msgspec.structs.replace(packaged_game(file.pddl_problem, goal), solvable=file.solvable)
        return Room(file)
    except (OSError, msgspec.DecodeError, ValueError, LookupError, StopIteration) as error:
        raise InvalidInput(f"{path} is not an ALFWorld game: {error!r:.200}.") from None


def packaged_game(problem: str, goal: str = "") -> GameFile:
    """A PDDL problem under the rules and grammar of the installed `alfworld` package."""
    return GameFile(
        _packaged("alfred.pddl"), problem, _packaged("alfred.twl2").replace("UNKNOWN GOAL.", goal)
    )


@lru_cache(4)
def _actions(domain: str) -> dict[str, Action]:
    return {action.name: action for action in actions_of(parse(domain))}


@cache
def _packaged(name: str) -> str:
    """Read one of the `alfworld` package's files without importing it, since that makes a folder for downloads."""
    if (spec := find_spec("alfworld")) is None or spec.origin is None:
        raise MissingExtra.named("alfworld")
    return (Path(spec.origin).parent / "data" / name).read_text(encoding="utf-8")

"""Play ALFWorld's `game.tw-pddl` files."""

import hashlib
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import msgspec

from kgcache.errors import InvalidInput, MissingExtra
from kgcache.games.alfworld.narrator import Narrator
from kgcache.games.alfworld.pddl import Action, Binding, World, actions_of, parse, section, typed
from kgcache.games.alfworld.planner import keeping_arguments, plan
from kgcache.policy.game import Turn
from kgcache.settings import Settings
from kgcache.store.atomic import atomic_write

PATTERN = "*.tw-pddl"
_TASK = "Your task is to:"
_MOST_KNOWN = 1_000

_Commands = dict[str, tuple[Action, Binding]]


class _File(msgspec.Struct):
    pddl_domain: str
    pddl_problem: str
    grammar: str
    solvable: bool | None = True


class AlfworldGame:
    """It has no description or inventory, and the win is its only reward. Plans are kept under `home`."""

    def __init__(self, path: Path, home: Path | None = None) -> None:
        self.path, self._home = path, home
        self.name = "/".join(path.resolve().parent.parts[-2:])
        self._known: dict[object, _Commands] = {}
        """Each action's commands, under the changing facts that its precondition reads."""
        try:
            data = path.read_bytes()
            self._file = msgspec.json.decode(data, type=_File)
            self._problem = parse(self._file.pddl_problem)
            self._types = typed(section(self._problem, ":objects"))
            self._facts = [tuple(fact) for fact in section(self._problem, ":init") if fact[0] != "="]
            self._won = ["and", *section(self._problem, ":goal")]
            self._actions = _actions(self._file.pddl_domain)
            self._narrator = Narrator(self._file.grammar, {id for fact in self._facts for id in fact[1:]})
        except (OSError, msgspec.DecodeError, ValueError, LookupError, StopIteration) as error:
            raise InvalidInput(f"{path} is not an ALFWorld game: {error!r:.200}.") from None
        self.content, self.solvable = hashlib.sha256(data).hexdigest()[:24], bool(self._file.solvable)

    def reset(self) -> Turn:
        self._world = World(self._types, self._facts)
        opening = self._narrator.tell("#intro#", self._world, {})
        self._goal = _goal(opening)
        return self._turn(opening)

    def step(self, command: str) -> Turn:
        if (found := self._admissible.get(command.strip())) is None:
            return self._turn("Nothing happens.")
        action, binding = found
        self._world.apply(action, binding)
        return self._turn(self._narrator.tell(self._narrator.replies[action.name], self._world, binding))

    def walkthrough(self) -> list[str]:
        path = (self._home or Settings().home) / "games" / f"{self.content}.plan"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(path) as file:
                file.write("\n".join(self._plan()).encode())
        return path.read_text().splitlines()

    def _plan(self) -> list[str]:
        world, commands = World(self._types, self._facts), []
        for name, *arguments in plan(self._file.pddl_domain, self._problem):
            binding = dict(zip(self._actions[name].parameters, arguments, strict=False))
            commands.append(self._narrator.tell(self._narrator.commands[name], world, binding))
            world.apply(self._actions[name], binding)
        return commands

    def _turn(self, observation: str) -> Turn:
        world, narrator = self._world, self._narrator
        self._admissible: _Commands = {}
        for name, action in self._actions.items():
            key = name, *map(world.extent, action.reads)
            if key not in self._known:
                if len(self._known) >= _MOST_KNOWN:
                    self._known.clear()
                bindings = world.applicable(action)
                self._known[key] = {
                    narrator.tell(narrator.commands[name], world, b): (action, b) for b in bindings
                }
            self._admissible |= self._known[key]
        won = world.holds(self._won, {})
        return Turn(
            observation, "", "", tuple(sorted(self._admissible)), int(won), int(won), 1, won, self._goal
        )


class StockAlfworldGame(AlfworldGame):
    """The same turns from ALFWorld's own engine, about a hundred times slower."""

    def reset(self) -> Turn:
        with keeping_arguments():
            state = self._engine.reset()
        self._goal = _goal(state.feedback)
        return self._read(state)

    def step(self, command: str) -> Turn:
        return self._read(self._engine.step(command)[0])

    def close(self) -> None:
        vars(self).pop("_engine", None)

    @cached_property
    def _engine(self) -> Any:
        try:
            import textworld
            from alfworld.agents.environment.alfred_tw_env import AlfredDemangler
        except ImportError:
            raise MissingExtra.named("alfworld") from None
        infos = textworld.EnvInfos(admissible_commands=True, won=True)
        return textworld.start(str(self.path), infos, wrappers=[AlfredDemangler(shuffle=False)])

    def _read(self, state: Any) -> Turn:
        won, commands = bool(state.won), tuple(state.admissible_commands)
        return Turn(state.feedback, "", "", commands, int(won), int(won), 1, won, self._goal)


def load_games(folder: Path, home: Path | None = None, stock: bool = False) -> list[AlfworldGame]:
    """The solvable games at or anywhere under `folder`, in order of path."""
    paths = [folder] if folder.is_file() else sorted(folder.rglob(PATTERN))
    games = ((StockAlfworldGame if stock else AlfworldGame)(path, home) for path in paths)
    return [game for game in games if game.solvable]


@lru_cache(4)
def _actions(domain: str) -> dict[str, Action]:
    return {action.name: action for action in actions_of(parse(domain))}


def _goal(opening: str) -> str:
    return opening.partition(_TASK)[2].strip()

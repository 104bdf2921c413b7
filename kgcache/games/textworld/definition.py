"""Read a TextWorld `.json` game without importing TextWorld, and say whether the simulator can play it."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import msgspec

from kgcache.caching import cached_property
from kgcache.errors import InvalidInput, MissingExtra

Fact = tuple[str, ...]
"""A predicate and the ids of its arguments, such as `("in", "f_0", "c_1")`."""

# The simulator knows the rules in these folders of the TextWorld package: its house, and its cooking challenge.
_KNOWN_LOGIC = "generator/data/logic/*.twl", "challenges/tw_cooking/textworld_data/logic*/*.twl"


class _Variable(msgspec.Struct):
    name: str


class _Proposition(msgspec.Struct):
    name: str
    arguments: list[_Variable]

    def fact(self) -> Fact:
        return self.name, *(variable.name for variable in self.arguments)


class _Condition(msgspec.Struct):
    preconditions: list[_Proposition]


class Event(msgspec.Struct, dict=True):
    condition: _Condition

    @cached_property
    def facts(self) -> list[Fact]:
        """The event happens when all of these are true."""
        return [proposition.fact() for proposition in self.condition.preconditions]


class Quest(msgspec.Struct):
    win_events: list[Event]
    fail_events: list[Event]
    reward: int = 1
    desc: str | None = None
    optional: bool = False
    repeatable: bool = False


class Entity(msgspec.Struct):
    type: str
    name: str | None = None
    desc: str | None = None
    definite: str | None = None
    indefinite: str | None = None
    synonyms: list[str] | None = None


class _KnowledgeBase(msgspec.Struct):
    logic: str


class _Metadata(msgspec.Struct):
    walkthrough: list[str] | None = None


class Definition(msgspec.Struct, dict=True):
    """The parts of the file that playing needs, under the names that TextWorld gives them."""

    world: list[_Proposition]
    infos: list[tuple[str, Entity]]
    quests: list[Quest]
    KB: _KnowledgeBase
    objective: str | None = None
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)

    @cached_property
    def entities(self) -> dict[str, Entity]:
        return dict(self.infos)

    @cached_property
    def facts(self) -> list[Fact]:
        """The facts at the start, in the order in which TextWorld hands them to Inform."""
        return sorted(proposition.fact() for proposition in self.world)

    @property
    def goal(self) -> str:
        if self.objective is None:
            return "\nAND\n".join(quest.desc for quest in self.quests if quest.desc)
        return self.objective

    @property
    def rules(self) -> dict[str, str] | None:
        """The text of each rule by its name, or None if the game has any logic that is not TextWorld's own."""
        return _rules(self.KB.logic)


def read_definition(path: Path) -> Definition:
    try:
        return msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=Definition)
    except OSError as error:
        raise InvalidInput(f"The game {path} cannot be read: {error.strerror}.") from None
    except (UnicodeDecodeError, msgspec.DecodeError) as error:
        raise not_a_game(path, error) from None


def not_a_game(path: Path, error: Exception) -> InvalidInput:
    cause = f"{type(error).__name__}: {error}".splitlines()[0][:200]
    return InvalidInput(
        f"{path} is not a TextWorld game ({cause}). Give the UTF-8 .json file that TextWorld saves."
    )


def package_folder() -> Path:
    """Where TextWorld is installed. Importing it would take seconds."""
    if (spec := find_spec("textworld")) is None or spec.origin is None:
        raise MissingExtra.named("games")
    return Path(spec.origin).parent


@lru_cache(16)
def _rules(logic: str) -> dict[str, str] | None:
    lines = list(_lines(logic))
    if not _known_lines().issuperset(lines):
        return None
    rules = (re.fullmatch(r"(\S+) :: (.* -> .*)", line) for line in lines)
    return {rule[1]: rule[2] for rule in rules if rule}


@cache
def _known_lines() -> frozenset[str]:
    paths = (path for pattern in _KNOWN_LOGIC for path in package_folder().glob(pattern))
    return frozenset(line for path in paths for line in _lines(path.read_text(encoding="utf-8")))


def _lines(logic: str) -> Iterator[str]:
    """The lines of a logic document, without comments or differences in spacing."""
    return filter(None, (" ".join(line.partition("#")[0].split()) for line in logic.splitlines()))

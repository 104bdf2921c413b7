"""Read a log of play into episodes of steps. A line holds either one step, or one episode with its `moves`."""

import gzip
import json
import re
import sys
import zlib
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.validation import validated
from kgclient.fields import USUAL_KEYS
from kgclient.outcomes import WON_KEYS

SUFFIXES = (".jsonl", ".ndjson", ".jsonl.gz", ".ndjson.gz")
LINE_BYTES = 64 * limits.MIB

KEYS = {
    "episode": ("episode", "episode_id", "episode_idx", "episode_index", "ep", "trajectory_id", "traj_id"),
    "game": ("game", "game_id", "gamefile", "task_id", "env_id"),
    "step": ("step", "step_id", "step_idx", "step_index", "timestep", "turn", "t"),
    "observation": ("observation", "obs", "feedback", "text", "state"),
    "description": USUAL_KEYS["description"],
    "inventory": USUAL_KEYS["inventory"],
    "goal": (*USUAL_KEYS["goal"], "instruction", "mission", "task"),
    "commands": (
        *USUAL_KEYS["commands"],
        *("admissible_actions", "admissible", "available_actions", "legal_actions", "candidates", "actions"),
    ),
    "command": ("command", "action", "act", "chosen", "choice"),
    "reward": ("reward",),
    "score": ("score",),
    "max_score": ("max_score",),
    "done": ("done", "terminated", "terminal"),
    "truncated": ("truncated",),
    "won": WON_KEYS,
    "policy": ("policy",),
    "moves": ("moves", "steps", "trajectory"),
}
"""The keys under which each field is looked for, in this order. Letter case and punctuation do not count."""

_BOUNDARIES = {"episode", "game", "step", "done", "truncated"}
_FORM = "A log is UTF-8 JSON Lines, with one step or one episode on each line (docs/logs.md)."


def _joined(value: Any) -> Any:
    return ", ".join(value) if isinstance(value, list) and all(isinstance(it, str) for it in value) else value


_Command = Annotated[str, Field(max_length=limits.COMMAND_CHARS)]
_Text = Annotated[str, Field(max_length=limits.GAME_TEXT_CHARS), BeforeValidator(_joined)]
_Goal = Annotated[str, Field(max_length=limits.GOAL_CHARS), BeforeValidator(_joined)]
_Name = Annotated[
    str, BeforeValidator(lambda it: str(it).removesuffix(".0") if type(it) is float else str(it))
]


class Logged(BaseModel):
    """One step: what the player saw, the command that it then played, and what came of that command."""

    model_config = ConfigDict(allow_inf_nan=False)

    line: int
    episode: _Name | None = None
    game: _Name | None = None
    policy: _Name = ""
    step: int | None = None
    observation: _Text | None = None
    description: _Text = ""
    inventory: _Text = ""
    goal: _Goal = ""
    commands: tuple[_Command, ...] = Field((), max_length=limits.COMMANDS)
    command: _Text | None = None
    reward: float | None = None
    score: float | None = None
    max_score: float | None = None
    done: bool | None = None
    truncated: bool | None = None
    won: bool | None = None

    @property
    def ends(self) -> bool:
        return bool(self.done or self.truncated)


Episode = tuple[Logged, list[Logged]]
"""What a line said of the whole episode, or else its first step; and its steps in order."""


def is_log(path: Path) -> bool:
    """Logs are told from games by their names, except that `.json` may be either."""
    if path.name.lower().endswith(SUFFIXES):
        return True
    if not path.is_file() or path.suffix.lower() in (".tw-pddl", ".z8", ".ulx"):
        return False
    if path.suffix.lower() != ".json":
        return True
    try:
        return not _fields(next(_objects(path), (0, {}))[1]).keys().isdisjoint({"moves", "observation"})
    except InvalidInput:
        return False


def read_episodes(path: Path) -> list[Episode]:
    """Every episode in the file, in the order in which they began."""
    episodes: list[Episode] = []
    steps: list[Logged] = []
    for number, record in _objects(path):
        fields = _fields(record)
        if isinstance(moves := fields.pop("moves", None), list):
            whole = _logged(path, number, fields)
            episodes.append(
                (whole, [_move(path, number, index, move) for index, move in enumerate(moves, 1)])
            )
        elif fields.keys().isdisjoint({"observation", "command", "done", "won"}):
            keys = ", ".join(repr(key[:40]) for key in list(record)[:10]) or "none"
            raise line_error(
                path, number, f"It has neither `observation` and `command` nor `moves`. Its keys: {keys}."
            )
        else:
            steps.append(_logged(path, number, fields))
    if len(steps) > 1 and not any(step.model_fields_set & _BOUNDARIES for step in steps):
        raise InvalidInput(
            f"{path} does not say where its episodes end. Give each line `episode`, `step` or `done`."
        )
    episodes += [(some[0], some) for some in _grouped(steps)]
    return sorted(episodes, key=lambda episode: episode[0].line)


def line_error(path: Path, line: int, fault: object) -> InvalidInput:
    return InvalidInput(f"{path}, line {line}: {fault}")


def _grouped(steps: list[Logged]) -> list[list[Logged]]:
    """Divide steps into episodes. Those with an id may be interleaved, as they are when workers share a log.

    An id or a step number that is used again begins a new episode, as it does when two logs are joined.
    """
    episodes: list[list[Logged]] = []
    latest: dict[tuple[str | None, str | None], tuple[list[Logged], set[int | None]]] = {}
    games: dict[str | None, str | None] = {}
    for step in steps:
        # A log may name the game on an episode's first line alone.
        games[step.episode] = game = step.game or games.get(step.episode)
        episode, numbers = latest.get((step.episode, game), ([], set()))
        is_placed = step.episode is not None and step.step is not None
        repeats = step.step is not None and step.step in numbers
        is_epilogue = step.command is None and (step.ends or not step.commands)
        if not episode or repeats or (episode[-1].ends and not is_placed and not is_epilogue):
            episode, numbers = latest[step.episode, game] = [], set()
            episodes.append(episode)
        episode.append(step)
        numbers.add(step.step)
    for episode in episodes:
        if all(step.step is not None for step in episode):
            episode.sort(key=lambda step: step.step or 0)
    return episodes


def _objects(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line that is not blank, with its number. The file is never in memory whole."""
    number = 0
    try:
        with path.open("rb") as raw:
            file = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
            for number, line in enumerate(iter(partial(file.readline, LINE_BYTES + 1), b""), 1):
                if len(line) > LINE_BYTES:
                    raise line_error(path, number, f"It is past the limit of {LINE_BYTES:,} bytes.")
                if line.strip():
                    yield number, _object(path, number, line)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise line_error(path, number + 1, f"The gzipped file is damaged or cut short: {error}.") from error
    except OSError as error:
        raise InvalidInput(f"Cannot read the log {path}: {error.strerror}.") from error


def _object(path: Path, number: int, line: bytes) -> dict[str, Any]:
    try:
        record = json.loads(line.decode("utf-8-sig").rstrip())
    except json.JSONDecodeError as error:
        raise line_error(
            path, number, f"It is not JSON ({error.msg}: column {error.colno}). {_FORM}"
        ) from None
    except UnicodeError:
        raise line_error(path, number, f"It is not UTF-8 text. {_FORM}") from None
    except (ValueError, RecursionError):
        raise line_error(
            path, number, "It is nested too deeply, or holds a number that is too long."
        ) from None
    if not isinstance(record, dict):
        raise line_error(path, number, f"It is not a JSON object. {_FORM}")
    return record


def _fields(record: Mapping[str, Any]) -> dict[str, Any]:
    """Rename a record's keys to ours. An `info` or an observation that is an object is searched too."""
    own = {_folded(key): value for key, value in record.items() if value is not None}
    given: dict[str, Any] = {}
    for key in ("info", "infos", "observation", "obs"):
        if isinstance(own.get(key), dict):
            given |= {_folded(inner): value for inner, value in own.pop(key).items() if value is not None}
    ranked = sorted((_RANKS[key], value) for key, value in (given | own).items() if key in _RANKS)
    return {field: value for (field, _), value in reversed(ranked)}


@lru_cache(maxsize=1024)
def _folded(key: str) -> str:
    return re.sub(r"[\W_]", "", key).lower()


_RANKS = {
    _folded(key): (field, rank) for field, keys in KEYS.items() for rank, key in reversed([*enumerate(keys)])
}


def _move(path: Path, number: int, index: int, move: Any) -> Logged:
    if not isinstance(move, dict):
        raise line_error(path, number, f"Move {index} is not a JSON object.")
    return _logged(path, number, _fields(move), f"In move {index}, ")


def _logged(path: Path, number: int, fields: dict[str, Any], place: str = "") -> Logged:
    command, commands = fields.get("command"), fields.get("commands")
    if type(command) is int and isinstance(commands, list):
        if not 0 <= command < len(commands):
            raise line_error(
                path, number, f"{place}`command` is {command}, and there are {len(commands)} commands."
            )
        fields["command"] = commands[command]
    try:
        step = validated(Logged, fields | {"line": number})
    except InvalidInput as error:
        raise line_error(path, number, f"{place}{error}") from None
    step.commands = tuple(map(sys.intern, step.commands))  # Most commands recur at every step.
    return step

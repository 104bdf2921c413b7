"""A user's own games, which the command line names as `python:MODULE:FACTORY`."""

import hashlib
import importlib.util
import inspect
import json
import re
import sys
import sysconfig
import traceback
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from math import ceil, inf
from pathlib import Path
from types import ModuleType
from typing import Any

from kgcache.errors import InvalidInput, KGCacheError, NotFound
from kgcache.games.gymnasium import GymnasiumGame
from kgcache.games.options import FIRST_SEEDS, Options
from kgcache.policy.conformance import checked
from kgcache.policy.game import Playable, Turn, close
from kgclient.batches import unwrapped
from kgclient.fields import FIELDS, Place

_GAMES = 100
"""How many games an environment gives unless a number is asked for. Each is a reset with another seed."""
_OURS = ("kgcache", "kgclient", "kgservice")
_RETURNS = "A factory returns a game, a Gymnasium environment, or a list of them."


def named_games(target: str, options: Options) -> list[Playable]:
    """Call the factory `target`. It is given the options that are not ours, and `fold` if it takes that."""
    is_counted = not options.others().keys().isdisjoint({"first", "games"})
    fold, numbers, given = options.fold(), options.span(), options.others()
    arguments = {name: _literal(value) for name, value in given.items() if name not in FIELDS}
    max_score = arguments.pop("max_score", None)
    places = {name: value or None for name, value in given.items() if name in FIELDS}
    factory = _factory(target)
    try:
        signature = inspect.signature(factory)
        if "fold" in signature.parameters:
            arguments["fold"] = fold
        signature.bind(**arguments)
    except (TypeError, ValueError) as error:
        raise InvalidInput(
            f"Cannot call {target}: {error}. Give its arguments as in python:{target},name=value."
        ) from None
    with _running(target):
        made = factory(**arguments)
        made = list(made) if isinstance(made, Iterator) else made
    try:
        games = games_of(made, numbers.stop if is_counted else None, fold, max_score, **places)
    except InvalidInput as error:
        raise InvalidInput(f"python:{target}: {error}") from error
    content = f"{code_digest(target)} {sorted(given.items())}"
    for game in games:
        if isinstance(game, GymnasiumGame):
            game.content = content
    return games[numbers.start :]


def games_of(
    made: Any, count: int | None = None, fold: str = "train", max_score: float | None = None, **places: Place
) -> list[Playable]:
    """Turn a game, a Gymnasium environment or a list of them into at most `count` games.

    An environment gives one game for each seed, and each `fold` has seeds of its own. By default there are about
    100 games in all, but environments in a list give one game each if the seed makes no difference to them.
    `places` are the wrapper's: they say where an environment keeps its `text`, `commands` and other fields.
    """
    if max_score is not None and not (isinstance(max_score, int | float) and 0 < max_score < inf):
        raise InvalidInput(f"max_score must be a number above 0, not {max_score!r}.")
    items = _items(made)
    is_env = {kind: _is_environment(item) for kind, item in {type(it): it for it in items}.items()}
    games = list(checked([item for item in items if not is_env[type(item)]]))
    envs = [item for item in items if is_env[type(item)]]
    if not envs:
        if places or max_score:
            raise InvalidInput(f"`{next(iter(places), 'max_score')}` applies only to Gymnasium environments.")
        return games[:count]

    def game(number: int) -> GymnasiumGame:
        env = envs[number % len(envs)]
        name = f"{type(unwrapped(env)).__name__}-{fold}-{number}"
        return GymnasiumGame(env, FIRST_SEEDS[fold] + number, name, places, max_score)

    trial = game(0)
    trial.step(trial.reset().commands[0])  # A wrong environment is named now, before any training.
    seeds = ceil((count or _GAMES) / len(envs))
    if count is None and 1 < len(envs) < _GAMES:
        starts = ({game(i + n * len(envs)).reset() for n in range(seeds)} for i in range(len(envs)))
        seeds = seeds if any(len(different) > 1 for different in starts) else 1
    return [*games, *map(game, range(seeds * len(envs)))][:count]


def code_digest(target: str) -> str:
    """A hash of the factory's module, and of the modules of the user's own that it imports."""
    return _imported(target.rpartition(":")[0], Path.cwd())[1]


def _items(made: Any) -> Sequence[Any]:
    if hasattr(made, "reset") or hasattr(made, "step"):
        return [made]
    if isinstance(made, str | bytes | Mapping) or not isinstance(made, Iterable):
        raise InvalidInput(f"{made!r:.60} is not a game: it lacks `reset` and `step`. {_RETURNS}")
    return list(made)


def _is_environment(item: Any) -> bool:
    """Our games return a `Turn`. Whatever returns a pair from `reset` is taken to follow Gymnasium."""
    if hasattr(item, "single_observation_space"):
        raise InvalidInput(
            f"{type(item).__name__} is a vector of environments. Return a list of them instead."
        )
    if isinstance(item, type) or not all(callable(getattr(item, name, None)) for name in ("reset", "step")):
        return False
    if hasattr(item, "action_space") or hasattr(item, "unwrapped"):
        return True
    if isinstance(start := item.reset(), Turn):
        close(item)
    return isinstance(start, tuple) and len(start) == 2


def _factory(target: str) -> Any:
    module_name, _, name = target.rpartition(":")
    if not module_name or not name:
        raise InvalidInput(
            f"python:{target} names no factory. Write python:MODULE:FACTORY, as in python:shop:games."
        )
    factory: Any = _imported(module_name, Path.cwd())[0]
    for part in name.split("."):
        if not hasattr(factory, part):
            offered = [key for key, value in vars(factory).items() if callable(value) and key[0] != "_"]
            raise NotFound.among(
                f"factory in {getattr(factory, '__file__', module_name)} named", part, offered
            )
        factory = getattr(factory, part)
    if not callable(factory):
        raise InvalidInput(f"{target} is a {type(factory).__name__}, not a function or a class. {_RETURNS}")
    return factory


@cache
def _imported(name: str, folder: Path) -> tuple[ModuleType, str]:
    """Import a module by its name or its path, looking in `folder` first, and hash the code that came with it."""
    path = (folder / name).with_suffix(".py") if name.endswith(".py") or Path(name).name != name else None
    folder = path.parent if path else folder
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    before = set(sys.modules)
    with _running(name):
        try:
            module = _import_file(path) if path else importlib.import_module(name)
        except ModuleNotFoundError as error:
            if not f"{name}.".startswith(f"{error.name}."):
                raise
            raise NotFound(f"There is no module {name!r} in {folder}, and none is installed.") from None
    added = [sys.modules[key] for key in sorted(sys.modules.keys() - before) if not key.startswith(_OURS)]
    files = [getattr(module, "__file__", None)]
    files += [file for other in added if (file := getattr(other, "__file__", None)) and _is_users(file)]
    code = (Path(file).read_bytes() for file in dict.fromkeys(files) if file and Path(file).is_file())
    return module, hashlib.sha256(b"\0".join(code)).hexdigest()


def _import_file(path: Path) -> ModuleType:
    """The module is named by its whole path, so that `train/game.py` and `test/game.py` are two modules."""
    spec = importlib.util.spec_from_file_location(re.sub(r"\W", "_", str(path)), path)
    if not (path.is_file() and spec and spec.loader):
        raise NotFound(f"There is no file {path}.")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _is_users(file: str) -> bool:
    return not file.startswith(("<", sysconfig.get_path("stdlib"))) and "site-packages" not in file


@contextmanager
def _running(name: str) -> Iterator[None]:
    """Report an error in the user's code in one line, with the place where it was raised."""
    try:
        yield
    except KGCacheError:
        raise
    except Exception as error:
        frames = [it for it in traceback.extract_tb(error.__traceback__) if it.filename != __file__]
        frames = [it for it in frames if _is_users(it.filename)]
        place = f" at {frames[-1].filename}, line {frames[-1].lineno}" if frames else ""
        raise InvalidInput(f"python:{name} raised {type(error).__name__}{place}: {error}") from error


def _literal(text: str) -> Any:
    """Read an option as a number or a truth value where it is one.

    >>> _literal("3"), _literal("False"), _literal("kitchen")
    (3, False, 'kitchen')
    """
    try:
        return json.loads(text.lower() if text.lower() in ("true", "false") else text)
    except ValueError:
        return text

"""Check that a user's objects are games, and say what they lack if they are not."""

from collections.abc import Iterable, Sequence
from typing import Any

from kgcache.errors import InvalidInput
from kgcache.policy.game import Playable, Turn, close, over

_CONTRACT = "A game has a `name`, and `reset()` and `step(command)` that return a `kgcache.policy.game.Turn`."
_ADAPTER = "If it is a Gymnasium environment, pass `kgcache.games.custom.games_of(env)` instead."


def checked(games: Any) -> Sequence[Playable]:
    """Return `games` as a list. One game of each class that is not ours is played for a step.

    >>> checked([42])  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    kgcache.errors.InvalidInput: int is not a game: it lacks `name`, `reset` and `step`. A game has ...
    """
    if isinstance(games, str) or not isinstance(games, Iterable):
        cure = "Open a named source with `open_games`." if isinstance(games, str) else _ADAPTER
        raise InvalidInput(f"The games must be a list, not {type(games).__name__}. {cure}")
    listed = list(games)
    for kind, game in {type(game): game for game in listed}.items():
        if not kind.__module__.startswith("kgcache.") and (fault := _fault(game)):
            hint = f" {_ADAPTER}" if hasattr(game, "action_space") else ""
            raise InvalidInput(f"{kind.__name__} is not a game: {fault}. {_CONTRACT}{hint}")
    return listed


def _fault(game: Any) -> str | None:
    if isinstance(game, type):
        return f"it is the class {game.__name__}, and not an object of that class"
    lacking = [] if isinstance(getattr(game, "name", None), str) else ["`name`"]
    lacking += [f"`{method}`" for method in ("reset", "step") if not callable(getattr(game, method, None))]
    if lacking:
        return f"it lacks {' and '.join(filter(None, [', '.join(lacking[:-1]), lacking[-1]]))}"
    try:
        if fault := _turn_fault(turn := game.reset()):
            return f"its `reset` returned {fault}"
        if not over(turn) and (fault := _turn_fault(game.step(turn.commands[0]))):
            return f"its `step` returned {fault}"
    finally:
        close(game)
    return None


def _turn_fault(turn: Any) -> str | None:
    if not isinstance(turn, Turn):
        return f"a {type(turn).__name__}, not a Turn"
    commands: Any = turn.commands
    if not isinstance(commands, list | tuple) or not all(isinstance(text, str) for text in commands):
        return f"a Turn whose `commands` are {commands!r:.60}, not a tuple of strings"
    for field in ("observation", "description", "inventory", "goal"):
        if not isinstance(value := getattr(turn, field), str) and (
            value is not None or field == "observation"
        ):
            return f"a Turn whose `{field}` is {value!r:.60}, not a string"
    for field in ("reward", "score", "max_score"):
        if not hasattr(value := getattr(turn, field), "__float__"):
            return f"a Turn whose `{field}` is {value!r:.60}, not a number"
    return None

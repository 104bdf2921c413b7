"""Split what `reset` or `step` returns into each game's observation and info."""

from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any, NamedTuple

Info = MutableMapping[str, Any]


class Game(NamedTuple):
    observation: Any
    info: Mapping[str, Any]
    target: Info
    """The info to which the wrapper adds its keys."""
    row: int | None = None
    """This game's index, if `target` is shared by a batch and holds a column of `rows` values for each key."""
    rows: int = 1
    is_final: bool = False
    """Whether this is the last step of a game that its vector has already reset."""


def games(env: Any, result: Any) -> list[Game]:
    observation, info = (result[0], result[-1]) if isinstance(result, tuple) else (result, None)
    if hasattr(env, "single_observation_space"):
        return list(_of_vector(env, observation, info))
    if not isinstance(info, MutableMapping):
        if not (isinstance(observation, MutableMapping) and "feedback" in observation):
            raise TypeError(
                "The game's `reset` and `step` must return the observation first and an info last."
            )
        info = observation  # The GameState of `textworld.start` is both observation and info.
    if _is_textworld_batch(observation, info):
        return [
            Game(text, _row(info, row), info, row, len(observation)) for row, text in enumerate(observation)
        ]
    return [Game(observation, info, info)]


def unwrapped(env: Any) -> Any:
    """The game inside Gymnasium's wrappers, which do not pass its attributes on."""
    return getattr(env, "unwrapped", env)


def is_batched(env: Any, game: Game) -> bool:
    """Whether the environment plays several games at once, and so takes and returns a value for each."""
    return game.row is not None or hasattr(env, "single_observation_space")


def _is_textworld_batch(observation: Any, info: Info) -> bool:
    """TextWorld and ALFWorld return a list of observations, and a list of the same length under each key."""
    return isinstance(observation, list | tuple) and all(
        isinstance(column, list | tuple) and len(column) == len(observation) for column in info.values()
    )


def _of_vector(env: Any, observation: Any, info: Any) -> Iterator[Game]:
    """The games of a Gymnasium vector. One that ended and was reset in this step is followed by its last step."""
    from gymnasium.vector.utils import iterate

    for row, seen in enumerate(iterate(env.observation_space, observation)):
        if isinstance(info, list):  # from `DictInfoToList`
            game = Game(seen, info[row], info[row])
        else:
            game = Game(seen, _row(info, row), info, row, env.num_envs)
        yield game
        if "final_obs" in game.info:
            last = game.info["final_obs"], game.info["final_info"], game.target["final_info"]
            yield Game(*last, game.row, game.rows, is_final=True)


def _row(columns: Mapping[str, Any], row: int) -> dict[str, Any]:
    """One game's info. In Gymnasium the column `_key` says which games have `key`."""
    return {
        key: _row(column, row) if isinstance(column, Mapping) else column[row]
        for key, column in columns.items()
        if not str(key).startswith("_") and (f"_{key}" not in columns or columns[f"_{key}"][row])
    }

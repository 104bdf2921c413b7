"""What `reset` or `step` returns, taken apart into each game's observation and info."""

from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any, NamedTuple

Info = MutableMapping[str, Any]


class Game(NamedTuple):
    observation: Any
    info: Mapping[str, Any]
    target: Info
    """The info that takes what is added."""
    row: int | None = None
    """The game's place among the `rows` of each column of `target`, if a batch shares that."""
    rows: int = 1


def games(env: Any, result: Any) -> list[Game]:
    observation, info = (result[0], result[-1]) if isinstance(result, tuple) else (result, None)
    if hasattr(env, "single_observation_space"):
        return list(_of_vector(env, observation, info))
    if not isinstance(info, MutableMapping):
        if not (isinstance(observation, MutableMapping) and "feedback" in observation):
            raise TypeError(
                "The game's `reset` and `step` must return the observation first and an info last."
            )
        info = observation  # a GameState of `textworld.start` is both
    if _is_batch(observation, info):
        return [
            Game(text, _row(info, row), info, row, len(observation)) for row, text in enumerate(observation)
        ]
    return [Game(observation, info, info)]


def _is_batch(observation: Any, info: Info) -> bool:
    """TextWorld's batch, which is ALFWorld's too: a list for the observation, and one for each key."""
    return isinstance(observation, list | tuple) and all(
        isinstance(column, list | tuple) and len(column) == len(observation) for column in info.values()
    )


def _of_vector(env: Any, observation: Any, info: Any) -> Iterator[Game]:
    """Gymnasium's games, each followed by its last step if it ended and was reset within this one."""
    from gymnasium.vector.utils import iterate

    for row, seen in enumerate(iterate(env.observation_space, observation)):
        if isinstance(info, list):  # from `DictInfoToList`
            game = Game(seen, info[row], info[row])
        else:
            game = Game(seen, _row(info, row), info, row, env.num_envs)
        yield game
        if "final_obs" in game.info:
            last = game.info["final_obs"], game.info["final_info"], game.target["final_info"]
            yield Game(*last, game.row, game.rows)


def _row(columns: Mapping[str, Any], row: int) -> dict[str, Any]:
    """One game's info. In Gymnasium the column `_key` says which games have `key`."""
    return {
        key: _row(column, row) if isinstance(column, Mapping) else column[row]
        for key, column in columns.items()
        if not str(key).startswith("_") and (f"_{key}" not in columns or columns[f"_{key}"][row])
    }

"""Add φ₁…φₙ to every step of a text game, with one call a step."""

from collections.abc import Mapping, MutableMapping, Sequence
from typing import Any, Protocol

from kgclient.types import State

_TEXTS = 1024  # the most that one call takes

# What a step may hold besides its observation → where its abstractions go.
_FIELDS = {
    "description": "phi_description",
    "inventory": "phi_inventory",
    "admissible_commands": "phi_commands",
}


class Abstracts(Protocol):
    """A `kgclient.Client`, or a `kgcache.KGCache` in the same process."""

    def abstract_batch(self, texts: Sequence[str], tree: str, only_listed: bool) -> Mapping[str, Any]: ...


class AbstractionWrapper:
    """Wraps a TextWorld or Gymnasium text environment, single or batched, and adds to each step's info:

    - `phi` and `mentions`, of the observation;
    - `phi_description`, `phi_inventory` and `phi_commands` (φ₁…φₙ for each command), if the game gives those;
    - `tree`, the tree's id, which stays the same until the next `reset` even if its name moves.

    In a batched environment each but `tree` is a list, with an item for each game.
    """

    def __init__(
        self, env: Any, abstractor: Abstracts, tree: str = "default", only_listed: bool = False
    ) -> None:
        self.env = env
        self._abstractor, self._only_listed = abstractor, only_listed
        self._tree = self._pinned = tree

    def reset(self, *args: Any, **kwargs: Any) -> Any:
        self._pinned = self._tree
        return self._annotated(self.env.reset(*args, **kwargs))

    def step(self, action: Any) -> Any:
        return self._annotated(self.env.step(action))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "env":
            raise AttributeError(name)
        return getattr(self.env, name)

    def _annotated(self, result: Any) -> Any:
        first = result[0] if isinstance(result, tuple) else result
        if isinstance(first, MutableMapping) and "feedback" in first:  # a GameState of `textworld.start`
            self._annotate(first["feedback"], first)
        else:
            self._annotate(first, result[-1])
        return result

    def _annotate(self, observation: Any, info: MutableMapping[str, Any]) -> None:
        if isinstance(observation, Mapping):
            raise TypeError(
                "The observation must be text, or a batch of texts: wrap the environment to give that."
            )
        given = {"phi": observation} | {
            key: info[field] for field, key in _FIELDS.items() if info.get(field) is not None
        }
        texts = list(dict.fromkeys(_leaves(list(given.values()))))
        states = dict(zip(texts, self._states(texts), strict=True))
        info.update({key: _shaped(value, states, "phi") for key, value in given.items()})
        info.update(mentions=_shaped(observation, states, "mentions"), tree=self._pinned)

    def _states(self, texts: list[str]) -> list[State]:
        if len(texts) <= _TEXTS:
            try:
                answer = self._abstractor.abstract_batch(texts, self._pinned, self._only_listed)
            except Exception as error:
                if getattr(error, "status", None) != 413 or len(texts) <= 1:
                    raise
            else:
                self._pinned = answer["tree"]
                return list(answer["states"])
        half = len(texts) // 2
        return self._states(texts[:half]) + self._states(texts[half:])


def _leaves(value: Any) -> list[str]:
    if value is None:
        return []
    return [value] if isinstance(value, str) else [text for inner in value for text in _leaves(inner)]


def _shaped(value: Any, states: Mapping[str, Mapping[str, Any]], field: str) -> Any:
    """`value`, a text or nested lists of them, with each text replaced by that field of its state."""
    if value is None:
        return None
    return (
        states[value][field] if isinstance(value, str) else [_shaped(inner, states, field) for inner in value]
    )

"""Add φ₁…φₙ to every step of a text game, with one call a step."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Protocol, Self

from kgclient import batches
from kgclient.batches import Game
from kgclient.client import Client
from kgclient.fields import Fields, Place, Texts, flattened, key_of
from kgclient.recording import Recorder
from kgclient.types import State

_MOST_TEXTS = 1024  # The service takes no more in one call.

_States = Mapping[str, Mapping[str, Any]]


class Abstracts(Protocol):
    """A `kgclient.Client`, or a `kgcache.KGCache` in the same process."""

    def abstract_batch(self, texts: Sequence[str], tree: str, only_listed: bool) -> Mapping[str, Any]: ...


class AbstractionWrapper:
    """Wraps a text game, single or batched, and adds to each step's info:

    - `phi` and `mentions` of the observation's text, and `annotated` if `annotate` names layers;
    - the same of each other field that the game gives, as `phi_description`, `mentions_commands` and so on;
    - `commands`, the real ones, and with `originals` those that each abstract command stands for;
    - `tree`, the tree's id, which stays the same until the next `reset` even if its name moves.

    In a batched environment, each of these except `tree` is a list with an item for each game.

    `abstractor` may be a service's address. `places` say where a game keeps its `text`, `commands`,
    `description`, `inventory` or `goal`, if that is not where the usual engines do. `record` names a file to
    which every episode is appended, as a log for `kgcache train`.
    """

    def __init__(
        self,
        env: Any,
        abstractor: Abstracts | str | None = None,
        tree: str = "default",
        only_listed: bool = False,
        *,
        modifiers: bool = False,
        annotate: Sequence[int] = (),
        articles: bool = False,
        originals: bool = False,
        record: str | os.PathLike[str] | None = None,
        **places: Place,
    ) -> None:
        self.env = env
        self._abstractor: Any = Client(abstractor) if isinstance(abstractor, str | None) else abstractor
        self._tree = self._pinned = tree
        self._fields = Fields(places, required=["commands"] if originals or record else [])
        self._recorder = Recorder(env, record) if record else None
        self._only_listed, self._originals = only_listed, originals
        options = {"modifiers": modifiers, "annotate": annotate, "articles": articles}
        self._options = {name: value for name, value in options.items() if value}
        self._kinds = ("phi", "mentions", "annotated") if annotate else ("phi", "mentions")

    def reset(self, *args: Any, **kwargs: Any) -> Any:
        # A vector environment may reset some of its games while the others play on.
        mask = (kwargs.get("options") or {}).get("reset_mask")
        if mask is None:
            self._pinned = self._tree
        result = self.env.reset(*args, **kwargs)
        games = self._find(result)
        if mask is None:
            self._fields.check_start(self.env, games[0][0], {field for _, given in games for field in given})
        if self._recorder:
            self._recorder.reset(games, mask)
        self._abstract(games)
        return result

    def step(self, action: Any) -> Any:
        result = self.env.step(action)
        games = self._find(result)
        if self._recorder:
            self._recorder.step(action, result, games)
        self._abstract(games)
        return result

    def close(self, *args: Any, **kwargs: Any) -> Any:
        if self._recorder:
            self._recorder.close()
        return self.env.close(*args, **kwargs) if hasattr(self.env, "close") else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> Any:
        self.close()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "env":
            raise AttributeError(name)
        return getattr(self.env, name)

    def _find(self, result: Any) -> list[tuple[Game, dict[str, Texts]]]:
        return [(game, self._fields.find(self.env, game)) for game in batches.games(self.env, result)]

    def _abstract(self, games: list[tuple[Game, dict[str, Texts]]]) -> None:
        texts = list(dict.fromkeys(flattened([texts for _, given in games for texts in given.values()])))
        states = dict(zip(texts, self._states(texts), strict=True))
        for game, given in games:
            self._put(game, self._added(given, states))

    def _added(self, given: dict[str, Texts], states: _States) -> dict[str, Any]:
        added = {
            key_of(kind, field): _shaped(texts, states, kind)
            for field, texts in given.items()
            for kind in self._kinds
        }
        if "commands" in given:
            added["commands"] = given["commands"]
            if self._originals:
                added["originals"] = _originals(given["commands"], states)
        return added

    def _put(self, game: Game, added: dict[str, Any]) -> None:
        if game.row is None:
            game.target.update(added)
        else:
            for key, value in added.items():
                game.target.setdefault(key, [None] * game.rows)[game.row] = value
        game.target["tree"] = self._pinned

    def _states(self, texts: list[str]) -> list[State]:
        """Abstract `texts` in one call, or in halves if that is too large for the service."""
        if len(texts) <= _MOST_TEXTS:
            try:
                answer = self._abstractor.abstract_batch(
                    texts, self._pinned, self._only_listed, **self._options
                )
            except Exception as error:
                if getattr(error, "status", None) != 413 or len(texts) <= 1:
                    raise
            else:
                self._pinned = answer["tree"]
                return list(answer["states"])
        half = len(texts) // 2
        return self._states(texts[:half]) + self._states(texts[half:])


def _shaped(texts: Texts, states: _States, kind: str) -> Any:
    """Replace each text with the `kind` of its state, such as its `phi`, and keep the shape of the lists."""
    if isinstance(texts, str):
        return states[texts][kind]
    return [states[text][kind] if isinstance(text, str) else _shaped(text, states, kind) for text in texts]


def _originals(commands: Texts, states: _States) -> list[dict[str, list[str]]]:
    """Map each abstract command to the real ones. The service's own map would include the step's other texts."""
    layers: list[dict[str, list[str]]] = [{} for _ in next(iter(states.values()))["phi"]]
    for command in dict.fromkeys(flattened(commands)):
        for layer, phi in zip(layers, states[command]["phi"], strict=True):
            layer.setdefault(phi, []).append(command)
    return layers

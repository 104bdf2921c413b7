"""Add φ₁…φₙ to every step of a text game, with one call a step."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol, Self

from kgclient import batches
from kgclient.batches import Game
from kgclient.client import Client
from kgclient.fields import Fields, Place, Texts, key_of
from kgclient.types import State

_TEXTS = 1024  # the most that one call takes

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

    In a batched environment each but `tree` is a list, with an item for each game.

    `abstractor` may be a service's address. `places` say where a game keeps its `text`, `commands`,
    `description`, `inventory` or `goal`, if that is not where the usual engines do.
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
        **places: Place,
    ) -> None:
        self.env = env
        self._abstractor: Any = Client(abstractor) if isinstance(abstractor, str | None) else abstractor
        self._tree = self._pinned = tree
        self._fields = Fields(places, required=["commands"] if originals else [])
        self._only_listed, self._originals = only_listed, originals
        options = {"modifiers": modifiers, "annotate": annotate, "articles": articles}
        self._options = {name: value for name, value in options.items() if value}
        self._kinds = ("phi", "mentions", "annotated") if annotate else ("phi", "mentions")

    def reset(self, *args: Any, **kwargs: Any) -> Any:
        # A vector environment may reset some of its games while the others play on.
        whole = "reset_mask" not in (kwargs.get("options") or ())
        if whole:
            self._pinned = self._tree
        return self._abstracted(self.env.reset(*args, **kwargs), check=whole)

    def step(self, action: Any) -> Any:
        return self._abstracted(self.env.step(action))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> Any:
        self.close()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "env":
            raise AttributeError(name)
        return getattr(self.env, name)

    def _abstracted(self, result: Any, check: bool = False) -> Any:
        games = batches.games(self.env, result)
        found = [self._fields.find(self.env, game) for game in games]
        if check:
            self._fields.check_start(self.env, games[0], {field for given in found for field in given})
        texts = list(dict.fromkeys(_leaves(texts for given in found for texts in given.values())))
        states = dict(zip(texts, self._states(texts), strict=True))
        for game, given in zip(games, found, strict=True):
            self._put(game, self._added(given, states))
        return result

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
        if len(texts) <= _TEXTS:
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


def _leaves(values: Iterable[Texts]) -> Iterable[str]:
    for value in values:
        if isinstance(value, str):
            yield value
        else:
            yield from _leaves(value)


def _shaped(texts: Texts, states: _States, kind: str) -> Any:
    """`texts`, with each text replaced by that part of its state."""
    if isinstance(texts, str):
        return states[texts][kind]
    return [states[text][kind] if isinstance(text, str) else _shaped(text, states, kind) for text in texts]


def _originals(commands: Texts, states: _States) -> list[dict[str, list[str]]]:
    """As the service gives them, but of one game's commands alone: a call holds other texts too."""
    layers: list[dict[str, list[str]]] = [{} for _ in next(iter(states.values()))["phi"]]
    for command in dict.fromkeys(_leaves(commands)):
        for layer, phi in zip(layers, states[command]["phi"], strict=True):
            layer.setdefault(phi, []).append(command)
    return layers

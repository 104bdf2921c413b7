"""Other people's benchmarks, and splits of them that hold objects out."""

import random
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Protocol, cast

from kgcache.games.catalog import open_games
from kgcache.games.express import UNOBSTRUCTED
from kgcache.policy.game import Playable, walkthrough_of

_SHORT = {"batch": 10, "hidden": 48, "learning_rate": 0.004, "anneal": 0.9, "imitation": 1, "text_dropout": 0}
_TIDY = _SHORT | {"dropout": 0.6}
_COOK = _SHORT | {"dropout": 0.1, "smoothing": 0, "detours": 0.1}
_ERRANDS = _SHORT | {"dropout": 0.5, "detours": 0.5}
_COOKS_TOOLS = frozenset({"cookbook", "knife"})
_TAKEN = re.compile(r"take .*?([a-z]+?)s?(?: \d+)?(?: from .*)?", re.IGNORECASE)


class Game(Playable, Hashable, Protocol):
    """A game of one of our own adapters. These are hashable, so results about them can be cached."""


class Suite(NamedTuple):
    train: str
    test: str
    """`train` and `test` are names that `open_games` takes. A folder is relative to the folder of public data."""
    test_games: int
    training: Mapping[str, float]
    """The hyperparameters of a short run, which learns wholly by imitation."""
    tools: frozenset[str] = frozenset()
    """The objects that nearly every game needs, and that therefore cannot be held out."""

    @property
    def is_folder(self) -> bool:
        return ":" not in self.train


def _folds(game: str) -> tuple[str, str]:
    source = f"textworld-express:{game},games=10000"
    return f"{source},fold=train", f"{source},fold=test"


SUITES = {
    "twc1": Suite(
        *_folds(f"twc,numLocations=1,numItemsToPutAway=1,{UNOBSTRUCTED}"), 100, _TIDY | {"episodes": 300}
    ),
    "twc4": Suite(
        *_folds(f"twc,numLocations=3,numItemsToPutAway=4,{UNOBSTRUCTED}"), 50, _TIDY | {"episodes": 150}
    ),
    "kitchen": Suite(
        *_folds(f"cookingworld,numLocations=1,numIngredients=2,numDistractorItems=5,{UNOBSTRUCTED}"),
        50,
        _COOK | {"episodes": 120},
        _COOKS_TOOLS,
    ),
    "cookingworld": Suite(
        *_folds("cookingworld"), 30, _COOK | {"episodes": 80, "max_steps": 100}, _COOKS_TOOLS
    ),
    "alfworld": Suite(
        "games/alfworld/valid_train", "games/alfworld/valid_unseen", 134, _ERRANDS | {"episodes": 200}
    ),
}


def split(
    suite: Suite, data: Path, counts: tuple[int, int], held_out_by: int | None = None
) -> tuple[list[Game], list[Game]]:
    """Choose at most `counts` training and test games.

    Given a seed, half of all head nouns are held out. A training game then needs no object with a held-out
    noun, and a test game needs only such objects.
    """

    def first(source: str, count: int, is_test: bool) -> list[Game]:
        games: Iterable[Game] = _games(str(data / source) if suite.is_folder else source)
        if held_out_by is not None:
            games = (
                game
                for game in games
                if {_held(held_out_by, h) for h in heads(game) - suite.tools} == {is_test}
            )
        return list(islice(games, count))

    return first(suite.train, counts[0], False), first(suite.test, counts[1], True)


@cache
def heads(game: Game) -> frozenset[str]:
    """The last word of each object that the game's walkthrough takes, without a plural's s."""
    return frozenset(taken[1].lower() for step in walkthrough_of(game) if (taken := _TAKEN.fullmatch(step)))


def _held(seed: int, head: str) -> bool:
    return sha256(f"{seed} {head}".encode()).digest()[0] < 128


@cache
def _games(source: str) -> Sequence[Game]:
    games = list(open_games(source))
    if Path(source).is_dir():
        random.Random(0).shuffle(games)  # A folder's games are sorted by task.
    return cast("list[Game]", games)

"""Rebuild a shipped policy. It needs the `policy` extra and the engines that the policy plays."""

import argparse
import tarfile
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import torch

from kgcache.games.catalog import open_games
from kgcache.games.cleanup import Cleanup, generate
from kgcache.games.household import household
from kgcache.policy.bundle import SHIPPED, check
from kgcache.policy.game import Playable
from kgcache.policy.hyperparameters import Hyperparameters
from kgcache.policy.training import Trainer
from kgcache.policy.training.survey import survey, tree_of
from kgcache.store.atomic import atomic_write
from kgservice.cli.output import progress_bar, show

OPEN = "includeDoors=0,limitInventorySize=0"
DEPTH = 4

_recipe = partial(Hyperparameters, learning_rate=0.004, anneal=0.9, imitation=0.9)
HYPERPARAMETERS = {
    "tidy": _recipe(
        episodes=3_000,
        batch=60,
        dropout=0.6,
        max_steps=40,
        text_dropout=0.06,
        detours=0.08,
        smoothing=0.15,
        temperature=0.35,
        features=7_000,
    ),
    "cook": _recipe(
        episodes=1_000,
        batch=30,
        dropout=0.1,
        text_dropout=0.05,
        max_steps=70,
        hidden=48,
        smoothing=0,
        detours=0.1,
    ),
    "errands": _recipe(episodes=1_200, batch=50, dropout=0.5, text_dropout=0, detours=0.5, hidden=48),
}


def express(task: str, *mix: tuple[int, str]) -> list[Playable]:
    """So many training games with each set of options, no two with the same seed."""
    games: list[Playable] = []
    for count, options in mix:
        games += open_games(f"textworld-express:{task},{options},first={len(games)},games={count}")
    return games


def tidy_games(data: Path, scratch: Path) -> list[Playable]:
    house = household()
    kinds = tuple(sorted({thing.kind for thing in house.things}))
    # Every fourth food and garment stays out, so that there are some to test it on.
    house = house.without([thing.name for thing in house.things if thing.kind in ("food", "clothing")][::4])
    style = partial(Cleanup, valid=0, test=0, unseen=0)
    styles = [
        style(train=120, room_names=("kitchen", "bedroom"), seed=1),
        style(train=20, closed=0.2, carried=0.15, scatter=True, seed=2),
        style(train=40, kinds=kinds, objects=3, distractors=2, closed=0.1, carried=0.15, seed=3),
        style(
            train=100,
            kinds=kinds,
            objects=6,
            distractors=0,
            rooms=3,
            furniture=7,
            closed=0.15,
            scatter=True,
            seed=4,
        ),
    ]
    paths = [path for style in styles for path in generate(scratch / str(style.seed), style, house)["train"]]
    generated = [game for path in paths for game in open_games(path)]
    return (
        2 * generated
        + generated[:120]
        + 4 * [*open_games(data / "games/twc-classes/train")]
        + express(
            "twc",
            (500, f"numLocations=1,numItemsToPutAway=1,{OPEN}"),
            (200, f"numLocations=2,numItemsToPutAway=2,{OPEN}"),
            (600, f"numLocations=3,numItemsToPutAway=4,{OPEN}"),
            (100, "numLocations=3,numItemsToPutAway=3,includeDoors=1"),
        )
    )


def cook_games(*_: Path) -> list[Playable]:
    return express(
        "cookingworld",
        (250, f"numLocations=1,numIngredients=2,numDistractorItems=5,{OPEN}"),
        (100, "numLocations=1,numIngredients=4"),
        (150, "numLocations=5"),
        (500, ""),
    )


def errands_games(data: Path, scratch: Path) -> Sequence[Playable]:
    with tarfile.open(data / "games/alfworld/games.tar.xz") as archive:
        archive.extractall(scratch, filter="data")
    return open_games(scratch / "valid_train")


GAMES: dict[str, Callable[[Path, Path], Sequence[Playable]]] = {
    "tidy": tidy_games,
    "cook": cook_games,
    "errands": errands_games,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policy", choices=GAMES)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--out", type=Path)
    arguments = parser.parse_args()
    out = arguments.out or SHIPPED / f"{arguments.policy}.safetensors"
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder, progress_bar() as progress:
        games = GAMES[arguments.policy](arguments.data, Path(folder))
        tree = tree_of(survey(games, progress), DEPTH)
        trainer = Trainer(games, tree, HYPERPARAMETERS[arguments.policy])
        trainer.train(progress)
    with atomic_write(out) as file:
        file.write(trainer.bundle().dumps())
    show(check(out).summary(), as_json=False)


if __name__ == "__main__":
    main()

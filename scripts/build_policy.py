"""Train a shipped policy again. This needs the `policy` extra, and the engines that the policy plays."""

import argparse
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import torch

from kgcache.games.alfworld import game as alfworld
from kgcache.games.alfworld.archive import unpack
from kgcache.games.alfworld.goals import read_trials, with_template_goals, with_training_goals
from kgcache.games.catalog import open_games
from kgcache.games.cleanup import Cleanup, generate
from kgcache.games.express import UNOBSTRUCTED
from kgcache.games.household import household
from kgcache.policy.bundle import SHIPPED
from kgcache.policy.game import Playable
from kgcache.policy.hyperparameters import Hyperparameters
from kgcache.policy.training import Trainer
from kgcache.policy.training.survey import survey, tree_of
from kgservice.cli.output import progress_bar, show

DEPTH = 4

_hyperparameters = partial(Hyperparameters, learning_rate=0.004, anneal=0.9, imitation=0.9, replay=3)
HYPERPARAMETERS = {
    "tidy": _hyperparameters(
        episodes=2_400,
        batch=60,
        dropout=0.6,
        max_steps=40,
        text_dropout=0.06,
        detours=0.08,
        smoothing=0.15,
        temperature=0.35,
        features=7_000,
    ),
    "cook": _hyperparameters(
        episodes=1_200,
        batch=30,
        dropout=0.2,
        text_dropout=0.03,
        max_steps=80,
        hidden=48,
        smoothing=0,
        detours=0.1,
        features=8_000,
    ),
    "errands": _hyperparameters(
        episodes=2_000, batch=50, dropout=0.5, text_dropout=0, detours=0.4, hidden=48, features=5_000
    ),
}


def express(task: str, *mix: tuple[int, str]) -> list[Playable]:
    """Training games of TextWorldExpress: a number with each set of options, and no two with the same seed."""
    games: list[Playable] = []
    for count, options in mix:
        games += open_games(f"textworld-express:{task},{options},first={len(games)},games={count}")
    return games


def tidy_games(data: Path, scratch: Path) -> list[Playable]:
    house = household()
    kinds = tuple(sorted({thing.kind for thing in house.things}))
    # Every fourth food and garment is left out, so that there are some to test the policy on.
    house = house.without([thing.name for thing in house.things if thing.kind in ("food", "clothing")][::4])
    cleanup = partial(Cleanup, valid=0, test=0, unseen=0)
    crowded = partial(cleanup, kinds=kinds, distractors=0, scatter=True, carried=0.15, floor=0.3)
    styles = [
        cleanup(train=360, room_names=("kitchen", "bedroom"), seed=1),
        cleanup(train=60, closed=0.2, carried=0.15, scatter=True, seed=2),
        cleanup(train=100, kinds=kinds, objects=3, distractors=2, closed=0.1, carried=0.15, seed=3),
        crowded(train=100, objects=6, rooms=3, furniture=7, closed=0.15, seed=4),
        crowded(train=350, objects=7, rooms=2, furniture=8, closed=0.05, seed=5),
        crowded(train=150, objects=6, rooms=1, furniture=7, seed=6),
    ]
    paths = [path for style in styles for path in generate(scratch / str(style.seed), style, house)["train"]]
    return [
        *(game for path in paths for game in open_games(path)),
        *4 * [*open_games(data / "games/twc-classes/train")],
        *express(
            "twc",
            (500, f"numLocations=1,numItemsToPutAway=1,{UNOBSTRUCTED}"),
            (200, f"numLocations=2,numItemsToPutAway=2,{UNOBSTRUCTED}"),
            (600, f"numLocations=3,numItemsToPutAway=4,{UNOBSTRUCTED}"),
            (150, "numLocations=3,numItemsToPutAway=3,includeDoors=1"),
        ),
    ]


def cook_games(*_: Path) -> list[Playable]:
    return [
        *open_games("textworld:cooking,games=400"),
        *open_games("textworld:cooking,games=30,recipe=2,take=1,go=6"),
        *open_games("textworld:cooking,games=30,recipe=4,take=4,go=9,drop=0"),
        *express(
            "cookingworld",
            (120, f"numLocations=1,numIngredients=2,numDistractorItems=5,{UNOBSTRUCTED}"),
            (50, "numLocations=1,numIngredients=4"),
            (70, "numLocations=5"),
            (300, ""),
        ),
    ]


def errands_games(data: Path, scratch: Path) -> Sequence[Playable]:
    """Every training goal that people wrote and every template goal, in rooms of both of ALFWorld's wordings."""
    folder = unpack(data / "games/alfworld/games.tar.xz", scratch) / "valid_train"
    rooms = alfworld.load_games(folder)[::2] + alfworld.load_games(folder, current_wording=True)[1::2]
    trials = read_trials(data / "games/alfworld/goals.jsonl.gz")
    return [*with_training_goals(rooms, trials), *with_template_goals(rooms)]


GAMES: dict[str, Callable[[Path, Path], Sequence[Playable]]] = {
    "tidy": tidy_games,
    "cook": cook_games,
    "errands": errands_games,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policy", choices=GAMES)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--out", type=Path, help="by default, the shipped bundle is replaced")
    parser.add_argument("--base", action="store_true", help="train the same agent without classes")
    arguments = parser.parse_args()
    if arguments.base and not arguments.out:
        parser.error("--base needs --out.")
    hyper = HYPERPARAMETERS[arguments.policy].model_copy(update={"method": "base"} if arguments.base else {})
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder, progress_bar() as progress:
        games = GAMES[arguments.policy](arguments.data, Path(folder))
        agent = Trainer(games, tree_of(survey(games, progress), DEPTH), hyper).train(progress)
    agent.save(arguments.out or SHIPPED / f"{arguments.policy}.safetensors")
    show(agent.manifest.summary(), as_json=False)


if __name__ == "__main__":
    main()

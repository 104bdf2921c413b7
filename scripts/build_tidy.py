"""Rebuild the shipped policy `tidy` from generated games. It needs the `policy` and `games` extras."""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import torch

from kgcache.games.cleanup import Cleanup, generate
from kgcache.games.household import household
from kgcache.games.textworld import Game
from kgcache.policy.bundle import TIDY, check
from kgcache.policy.hyperparameters import Hyperparameters
from kgcache.policy.survey import survey, tree_of
from kgcache.policy.training import Trainer
from kgservice.cli.output import progress_bar, show

HYPERPARAMETERS = Hyperparameters(episodes=4_000, batch=10, hidden=64, embedding_size=64)


def make_games(folder: Path) -> list[Game]:
    """Games like the paper's, then other rooms and kinds of object, closed doors and full hands."""
    house = household()
    kinds = tuple(sorted({thing.kind for thing in house.things}))
    # Every fourth food and garment stays out, so that there are some to test it on.
    house = house.without([thing.name for thing in house.things if thing.kind in ("food", "clothing")][::4])
    style = partial(Cleanup, valid=0, test=0, unseen=0)
    styles = [
        style(train=120, room_names=("kitchen", "bedroom"), seed=1),
        style(train=30, closed=0.2, carried=0.15, scatter=True, seed=2),
        style(train=60, kinds=kinds, objects=3, distractors=2, closed=0.1, carried=0.15, seed=3),
        # Where "dirty", "wet" and "rotten" decide.
        style(
            train=60,
            kinds=("laundry", "dishes", "rubbish"),
            room_names=("laundry room", "bedroom", "kitchen"),
            distractors=2,
            carried=0.5,
            scatter=True,
            seed=4,
        ),
    ]
    paths = [path for style in styles for path in generate(folder / str(style.seed), style, house)["train"]]
    return [Game(path, observe=False, describe=False) for path in paths]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=TIDY)
    out = parser.parse_args().out
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder, progress_bar() as progress:
        games = make_games(Path(folder))
        trainer = Trainer(games, tree_of(survey(games, progress)), HYPERPARAMETERS)
        trainer.train(progress)
    out.write_bytes(trainer.bundle().dumps())
    show(check(out).summary(), as_json=False)


if __name__ == "__main__":
    main()

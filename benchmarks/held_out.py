"""Measure what classes are worth on ALFWorld when a goal asks for a type of object that no training goal did.

Every third type, in alphabetical order, is held out. `errands` is trained without those tasks, with classes and
without, and plays the goals that people wrote for them.
"""

import tempfile
from pathlib import Path
from typing import cast

import torch

from benchmarks.harness import arguments
from kgcache.games.alfworld.game import AlfworldGame
from kgcache.games.catalog import open_games
from kgcache.policy.evaluation import evaluate, means
from kgcache.policy.game import Playable
from kgcache.policy.training import Trainer
from kgcache.policy.training.survey import survey, tree_of
from scripts.build_policy import DEPTH, HYPERPARAMETERS, errands_games


def object_of(game: Playable) -> str:
    return task.object if (task := cast("AlfworldGame", game).task) else ""


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--split", default="valid_unseen")
    parser.add_argument("--episodes", type=int, default=800)
    options = parser.parse_args()
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as scratch:
        games = errands_games(options.data, Path(scratch))
        held_out = set(sorted(set(map(object_of, games)))[::3])
        train = [game for game in games if object_of(game) not in held_out]
        goals = options.data / "games/alfworld/goals.jsonl.gz"
        test = open_games(f"alfworld:{Path(scratch, options.split)},wording=current,goals={goals}")
        test = [game for game in test if object_of(game) in held_out]
        tree = tree_of(survey(train), DEPTH)
        for method in "residual", "base":
            hyper = HYPERPARAMETERS["errands"].model_copy(
                update={"method": method, "episodes": options.episodes}
            )
            score, steps = means(evaluate(Trainer(train, tree, hyper).train().act, test, 1, greedy=True))
            print(
                f"{method:<8}  won {round(score * len(test))} of {len(test)}  steps {steps:.1f}", flush=True
            )


if __name__ == "__main__":
    main()

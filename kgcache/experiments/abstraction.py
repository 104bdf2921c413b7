"""What abstraction is worth: one agent on other people's benchmarks, with and without classes."""

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import AfterValidator, PositiveInt

from kgcache.errors import InvalidInput
from kgcache.experiments.experiment import Experiment, Result, Run
from kgcache.experiments.playing import Training, learning_curves, outcomes
from kgcache.experiments.suites import SUITES, Game, Suite, split
from kgcache.policy.agent import Agent
from kgcache.policy.evaluation import Episode, evaluate, means, play
from kgcache.policy.hyperparameters import Hyperparameters
from kgcache.policy.refining import refine_by_reward
from kgcache.policy.training import Trainer
from kgcache.policy.training.survey import survey, tree_of
from kgcache.text.abstractor import Abstractor
from kgcache.trees.tree import Tree

Row = Literal["base", "residual", "refined"]
Games = tuple[Game, ...]

_TASK = re.compile(rf"(?P<suite>{'|'.join(SUITES)})(?P<unseen>-unseen)?(?:-(?P<games>[1-9]\d{{0,3}}))?")


def _parse(task: str) -> re.Match[str]:
    if not (parts := _TASK.fullmatch(task)):
        raise ValueError(f"a task is one of {', '.join(SUITES)}, then perhaps -unseen, then perhaps -GAMES")
    return parts


class Abstraction(Experiment):
    """A task is a suite, then `-unseen` to hold out head nouns, then a number of training games: `twc1-unseen-50`.

    `refined` trains again, on the tree refined by the episodes that `residual` plays in the training games.
    """

    title: ClassVar[str] = "What abstraction is worth"
    x_label: ClassVar[str] = "training episodes"
    quick: ClassVar[Mapping[str, Any]] = {
        "seeds": 2,
        "tasks": ("twc1-40",),
        "test_games": 40,
        "training": {"episodes": 80},
    }
    compared: ClassVar[Mapping[str, str]] = {"residual": "base", "refined": "residual"}

    tasks: tuple[Annotated[str, AfterValidator(lambda task: _parse(task)[0])], ...] = (
        *(f"{suite}{unseen}" for suite in SUITES for unseen in ("", "-unseen")),
        "twc1-25",
        "twc1-75",
    )
    methods: tuple[Row, ...] = get_args(Row)
    data: Path | None = None
    """The folder that holds ALFWorld's games. Without it they are left out."""
    games: PositiveInt = 200
    test_games: PositiveInt | None = None
    """By default, the suite's."""
    depth: PositiveInt = 4
    training: Training = Hyperparameters()
    """Those that are set replace the suite's."""

    def runs(self) -> list[Run]:
        """Only in the clean-up games does an object's class, and no goal or recipe, decide what is rewarded."""
        return [
            run
            for run in super().runs()
            if (run.method != "refined" or run.task.startswith("twc"))
            and (self.data or "tasks" in self.model_fields_set or not _suite(run.task).is_folder)
        ]

    def inputs(self, run: Run) -> list[Path]:
        suite = _suite(run.task)
        if suite.is_folder and not self.data:
            raise InvalidInput(f"{run.task} plays published games. Give their folder with --data.")
        return [self.data / suite.train, self.data / suite.test] if self.data and suite.is_folder else []

    def perform(self, run: Run) -> Result:
        (games, tests), hyper = self._games(run), self._hyper(run)
        agent, curve = _train_on_own_tree(games, self.depth, hyper)
        if run.method == "refined":
            transcripts = (play(agent.act, game, run.seed, hyper.max_steps) for game in games)
            agent, curve = _train(
                games, refine_by_reward(Abstractor(agent.manifest.tree), transcripts).tree, hyper
            )
        played = evaluate(agent.act, tests, plays=1, max_steps=hyper.max_steps, greedy=True)
        score, steps = means(played)
        return Result(
            metrics={"score": score, "won": fmean(episode.reward >= 1 for episode in played), "steps": steps},
            curves=learning_curves(curve),
            episodes={"train": outcomes(curve), "test": outcomes(played)},
            tree=agent.manifest.tree.id,
            policy=agent.id,
        )

    def _games(self, run: Run) -> tuple[Games, list[Game]]:
        task = _parse(run.task)
        counts = int(task["games"] or self.games), self.test_games or _suite(run.task).test_games
        games, tests = split(
            _suite(run.task), self.data or Path(), counts, run.seed if task["unseen"] else None
        )
        if not games or not tests:
            raise InvalidInput(f"{run.task} leaves no game to train or to test on. Give more games.")
        return tuple(games), tests

    def _hyper(self, run: Run) -> Hyperparameters:
        own = {"method": "base" if run.method == "base" else "residual", "seed": run.seed}
        given = self.training.model_dump(exclude_unset=True)
        return Hyperparameters.model_validate({**_suite(run.task).training, **given, **own})


def _suite(task: str) -> Suite:
    return SUITES[_parse(task)["suite"]]


@lru_cache(maxsize=1)  # `refined` starts from the run before it
def _train_on_own_tree(games: Games, depth: int, hyper: Hyperparameters) -> tuple[Agent, list[Episode]]:
    return _train(games, _tree(games, depth), hyper)


@lru_cache(maxsize=16)
def _tree(games: Games, depth: int) -> Tree:
    """Of the training games alone. `base` needs it too, to find the nouns, but never sees its classes."""
    return tree_of(survey(games), depth)


def _train(games: Games, tree: Tree, hyper: Hyperparameters) -> tuple[Agent, list[Episode]]:
    trainer = Trainer(games, tree, hyper)
    return trainer.train(), trainer.curve

"""What abstraction is worth: a comparison on other people's benchmarks, with and without classes."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, ClassVar, cast

from pydantic import AfterValidator, PositiveInt

from kgcache.errors import InvalidInput
from kgcache.experiments import suites
from kgcache.experiments.comparison import Comparison, Method, Split
from kgcache.experiments.experiment import Run
from kgcache.experiments.suites import SUITES, Game, Suite
from kgcache.policy.training.survey import survey, tree_of
from kgcache.trees.tree import Tree

_TASK = re.compile(rf"(?P<suite>{'|'.join(SUITES)})(?P<unseen>-unseen)?(?:-(?P<games>[1-9]\d{{0,3}}))?")


def _parse(task: str) -> re.Match[str]:
    if not (parts := _TASK.fullmatch(task)):
        raise ValueError(f"a task is one of {', '.join(SUITES)}, then perhaps -unseen, then perhaps -GAMES")
    return parts


class Abstraction(Comparison):
    """A task is a suite's name. `-unseen` holds out head nouns, and a number limits the training games.

    For example, `twc1-unseen-50`. Hyperparameters that are set under `training` replace the suite's.
    """

    title: ClassVar[str] = "What abstraction is worth"
    quick: ClassVar[Mapping[str, Any]] = {
        "seeds": 2,
        "tasks": ("twc1-40",),
        "test_games": 40,
        "training": {"episodes": 80},
    }
    compared: ClassVar[Sequence[tuple[str, str]]] = (
        ("sum", "base"),
        ("residual", "base"),
        ("residual", "sum"),
        ("refined", "residual"),
    )

    tasks: tuple[Annotated[str, AfterValidator(lambda task: _parse(task)[0])], ...] = (
        *(f"{suite}{unseen}" for suite in SUITES for unseen in ("", "-unseen")),
        "twc1-25",
        "twc1-75",
    )
    methods: tuple[Method, ...] = ("base", "residual", "refined")
    data: Path | None = None
    """The folder that holds ALFWorld's games. Without it they are left out."""
    games: PositiveInt = 200
    test_games: PositiveInt | None = None
    """By default, each suite has its own number."""
    depth: PositiveInt = 4

    def runs(self) -> list[Run]:
        """`refined` runs only on the clean-up games, where an object's class alone decides what is rewarded."""
        return [
            run
            for run in super().runs()
            if (run.method != "refined" or run.task.startswith("twc"))
            and (self.data or "tasks" in self.model_fields_set or not _suite(run.task).is_folder)
        ]

    def notes(self, task: str) -> list[str]:
        if self.hyperparameters(Run(task, "base", 0)).imitation < 1:
            return []
        return ["Every method learned wholly by imitating the games' walkthroughs, and not from reward."]

    def inputs(self, run: Run) -> list[Path]:
        suite = _suite(run.task)
        if suite.is_folder and not self.data:
            raise InvalidInput(f"{run.task} plays published games. Give their folder with --data.")
        return [self.data / suite.train, self.data / suite.test] if self.data and suite.is_folder else []

    def split(self, run: Run) -> Split:
        task, suite = _parse(run.task), _suite(run.task)
        counts = int(task["games"] or self.games), self.test_games or suite.test_games
        games, tests = suites.split(suite, self.data or Path(), counts, run.seed if task["unseen"] else None)
        if not games or not tests:
            raise InvalidInput(f"{run.task} leaves no game to train or to test on. Give more games.")
        return Split(games, {"test": tests}, varies_with_seed=bool(task["unseen"]))

    def tree(self, run: Run, split: Split) -> Tree:
        return _tree_of(cast("tuple[Game, ...]", tuple(split.games)), self.depth)

    def default_training(self, run: Run) -> Mapping[str, float]:
        return _suite(run.task).training


def _suite(task: str) -> Suite:
    return SUITES[_parse(task)["suite"]]


@lru_cache(maxsize=16)
def _tree_of(games: tuple[Game, ...], depth: int) -> Tree:
    """The tree of the training games' objects. The test games have no part in it."""
    return tree_of(survey(games), depth)

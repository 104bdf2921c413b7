"""What an experiment must provide to be swept and reported."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from msgspec import Struct
from pydantic import BaseModel, ConfigDict, Field


class Run(Struct, frozen=True):
    """One method, trained once on one task."""

    task: str
    method: str
    seed: int


class Curve(Struct, frozen=True):
    """A measure over the course of training. Every seed of a method has the same number of points."""

    x: list[int]
    y: list[float]


class Episodes(Struct, frozen=True):
    """Each episode's share of the full score and its steps, in the order played."""

    scores: list[float]
    steps: list[int]


class Result(Struct, frozen=True):
    metrics: dict[str, float]
    """The columns of the report's table, by heading."""
    curves: dict[str, Curve]
    """The panels of the report's figure, by the label of the y axis."""
    episodes: dict[str, Episodes]
    """The episodes of each split, such as `train` and `test`."""
    tree: str | None = None
    policy: str | None = None
    by_game: dict[str, list[float]] = {}
    """A metric's value on each test game, if every seed plays the same ones. Intervals then allow for both."""
    warnings: list[str] = []


class Experiment(BaseModel, ABC):
    """A sweep's settings, as a settings file gives them.

    A subclass narrows `tasks` and `methods` to its own, and adds its hyperparameters as fields.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    title: ClassVar[str]
    x_label: ClassVar[str]
    """What the x axis of its curves counts."""
    quick: ClassVar[Mapping[str, Any]]
    """The settings that `--quick` changes."""
    published: ClassVar[Mapping[tuple[str, str], Mapping[str, str]]] = {}
    """The paper's figure for each metric, by task and method."""
    findings: ClassVar[Mapping[str, str]] = {}
    """What has been published about each task, in a sentence or two."""
    compared: ClassVar[Sequence[tuple[str, str]]] = ()
    """Pairs of methods. The report subtracts the second from the first, seed by seed."""

    tasks: tuple[str, ...]
    methods: tuple[str, ...]
    seeds: int = Field(3, ge=1, le=10_000)

    def runs(self) -> list[Run]:
        """The runs are ordered by seed, so that a sweep that is cut short still compares every method."""
        return [
            Run(task, method, seed)
            for seed in range(self.seeds)
            for task in self.tasks
            for method in self.methods
        ]

    def pairs(self) -> Sequence[tuple[str, str]]:
        """Override this where the pairs to compare depend on the settings."""
        return self.compared

    def notes(self, task: str) -> list[str]:
        """Paragraphs of plain text for the task's part of the report."""
        return [self.findings[task]] if task in self.findings else []

    def deciding_settings(self, run: Run) -> dict[str, Any]:
        """The settings that decide the result of `run`. It is done again if one of them changes.

        Which other runs are asked for does not matter, and neither does where the inputs are kept.
        """
        return {
            name: (value, sorted(value.model_fields_set)) if isinstance(value, BaseModel) else value
            for name, value in self
            if name not in Experiment.model_fields and not isinstance(value, Path | None)
        }

    def inputs(self, run: Run) -> list[Path]:
        """The files and folders that `run` reads. It is done again if their content changes."""
        return []

    def prepare(self, runs: list[Run]) -> None:
        """Before any worker starts, do the work that `runs` share, and refuse what cannot run."""

    @abstractmethod
    def perform(self, run: Run) -> Result:
        """Train and evaluate. The result must depend only on the settings, the inputs and `run`."""

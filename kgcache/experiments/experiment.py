"""What an experiment must provide to be swept and reported."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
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
    """A measure over training. Every seed of a method has the same `x`."""

    x: list[int]
    y: list[float]


class Episodes(Struct, frozen=True):
    """Each episode's score (as a share of the most there is) and steps, in the order played."""

    scores: list[float]
    steps: list[int]


class Result(Struct, frozen=True):
    metrics: dict[str, float]
    """The columns of the report's table, by heading."""
    curves: dict[str, Curve]
    """The panels of its figure, by the label of the y axis."""
    episodes: dict[str, Episodes]
    """By split."""
    tree: str | None = None
    policy: str | None = None


class Experiment(BaseModel, ABC):
    """A sweep's settings, as a settings file gives them; the defaults are the paper's.

    A subclass narrows `tasks` and `methods` to literals and adds its hyperparameters as fields.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    title: ClassVar[str]
    x_label: ClassVar[str]
    """What the x axis of its curves counts."""
    quick: ClassVar[Mapping[str, Any]]
    """The settings that `--quick` changes."""
    published: ClassVar[Mapping[tuple[str, str], Mapping[str, str]]] = {}
    """(task, method) → metric → the paper's figure."""
    findings: ClassVar[Mapping[str, str]] = {}
    """Task → what has been published about it, in a sentence or two."""
    compared: ClassVar[Mapping[str, str]] = {}
    """Method → the one that the report subtracts from it, seed by seed."""

    tasks: tuple[str, ...]
    methods: tuple[str, ...]
    seeds: int = Field(3, ge=1, le=10_000)

    def runs(self) -> list[Run]:
        """Seed by seed, so that a sweep cut short still compares every method."""
        return [
            Run(task, method, seed)
            for seed in range(self.seeds)
            for task in self.tasks
            for method in self.methods
        ]

    def inputs(self, run: Run) -> list[Path]:
        """The files and folders that `run` reads. It is done again if their content changes."""
        return []

    def prepare(self, runs: list[Run]) -> None:
        """Do once, before any worker starts, the work that `runs` share, and refuse what cannot run."""

    @abstractmethod
    def perform(self, run: Run) -> Result:
        """Train and evaluate, with a result that depends on the settings, the inputs and `run` alone."""

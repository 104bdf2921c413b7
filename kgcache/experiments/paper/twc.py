"""TextWorld Commonsense: put misplaced household objects where they belong."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, ClassVar, Literal, get_args

import torch
from pydantic import Field, PositiveInt, field_validator

from kgcache.errors import InvalidInput
from kgcache.experiments.comparison import Training, learning_curves, outcomes
from kgcache.experiments.experiment import Experiment, Result, Run
from kgcache.experiments.paper import twc_trees
from kgcache.experiments.paper.baselines import HyperbolicScorer, LocationScorer, read_locations
from kgcache.experiments.paper.poincare import wordnet_points
from kgcache.experiments.paper.twc_games import generated_games, house_without
from kgcache.experiments.paper.twc_published import FINDINGS, PUBLISHED
from kgcache.games.textworld import Game, load_games
from kgcache.policy import embeddings
from kgcache.policy.architectures import HISTORY
from kgcache.policy.evaluation import evaluate, means
from kgcache.policy.history.network import HistoryNetwork
from kgcache.policy.history.vocabulary import Vocabulary
from kgcache.policy.hyperparameters import Hyperparameters
from kgcache.policy.training import Trainer
from kgcache.settings import Settings
from kgcache.trees.tree import Tree

Task = Literal["classes", "easy", "medium", "hard", "generated"]
Row = Literal["Base", "Base-H", "Base-L", "M-R", "M-S", "W-R", "W-S", "C-R", "D-R", "P-R", "K-R"]

LEVELS = ("easy", "medium", "hard")


class TWC(Experiment):
    """A row is a baseline, or a tree's letter followed by R (residual) or S (sum).

    W is the WordNet tree of the training games alone. The other trees list the objects of every split, as the
    paper's do. M is its manual tree, C is from ConceptNet and D from DBpedia. P and K are from WordNet, linked by
    the paper's rule and by kgcache's.
    """

    title: ClassVar[str] = "TextWorld Commonsense"
    x_label: ClassVar[str] = "training games"
    quick: ClassVar[Mapping[str, Any]] = {
        "seeds": 1,
        "tasks": ("easy", "medium"),
        "training": {"episodes": 100},
    }
    published: ClassVar[Mapping[tuple[str, str], Mapping[str, str]]] = PUBLISHED
    findings: ClassVar[Mapping[str, str]] = FINDINGS
    compared: ClassVar[Sequence[tuple[str, str]]] = (
        *((row, "Base") for row in ("W-R", "Base-H", "Base-L")),
        ("M-R", "W-R"),
        ("W-R", "W-S"),
    )

    tasks: tuple[Task, ...] = get_args(Task)
    methods: tuple[Row, ...] = get_args(Row)
    seeds: int = Field(10, ge=1, le=10_000)
    data: Path | None = None
    embeddings: Path | None = None
    training: Training = Hyperparameters(architecture=HISTORY)
    plays: PositiveInt = 5
    """How often each validation and test game is played."""
    generated_games: PositiveInt = 90
    poincare_size: PositiveInt = 10
    poincare_epochs: PositiveInt = 20
    conceptnet: tuple[Path, ...] = Field(
        (Path("conceptnet/isa_one_word_5.7.tsv.gz"), Path("conceptnet/isa_merged.tsv")), min_length=1
    )
    """Dumps or edge lists, relative to `data`."""
    dbpedia: tuple[Path, ...] = Field(
        (Path("dbpedia/dbo-snapshots.ttl"), Path("dbpedia/joie_instance_types.tsv.gz")), min_length=1
    )

    @field_validator("training", mode="before")
    @classmethod
    def _learns_from_reward_alone(cls, training: Any) -> Any:
        """Use the `history` architecture unless another is named, since the paper's agents have no teacher."""
        given = training.model_dump(exclude_unset=True) if isinstance(training, Hyperparameters) else training
        return {"architecture": HISTORY} | given if isinstance(given, dict) else given

    def runs(self) -> list[Run]:
        """Beyond the paper's own games, only Base and W-R are compared."""
        return [run for run in super().runs() if run.task == "classes" or run.method in ("Base", "W-R")]

    def inputs(self, run: Run) -> list[Path]:
        training = (
            self._path("games/twc/twc_objects.json")
            if run.task == "generated"
            else self._split(run.task, "train")
        )
        vectors = [self.embeddings] if self.embeddings else []
        return [training, *self._held_out(run.task).values(), *self._knowledge(run.method), *vectors]

    def prepare(self, runs: list[Run]) -> None:
        for run in {(run.task, run.method): run for run in runs}.values():
            self._tree(run)
            self._scorer(run.method)

    def perform(self, run: Run) -> Result:
        method = {"R": "residual", "S": "sum"}.get(run.method[-1], "base")
        hyper = self.training.model_copy(update={"method": method, "seed": run.seed})
        vectors = replace(_read_vectors(self.embeddings), seed=run.seed) if self.embeddings else None
        games = [game for folder in self._training(run.task) for game in self._games(folder)]
        trainer = Trainer(games, self._tree(run), hyper, vectors, scorer=self._scorer(run.method))
        agent = trainer.train()
        played = {
            split: evaluate(agent.act, self._games(folder), self.plays, run.seed, max_steps=hyper.max_steps)
            for split, folder in self._held_out(run.task).items()
        }
        return Result(
            metrics={
                f"{name}, {split}": means(played[split])[i]
                for i, name in enumerate(("reward", "steps"))
                for split in played
            },
            curves=learning_curves(trainer.curve),
            episodes={split: outcomes(some) for split, some in {"train": trainer.curve, **played}.items()},
            tree=trainer.tree.id,
            policy=agent.id,
        )

    def _tree(self, run: Run) -> Tree:
        """The Base rows have one too, to find the nouns of a command; they never see its classes."""
        training = self._training(run.task)
        everything = (*training, *self._held_out(run.task).values())
        files = self._knowledge(run.method)
        match run.method[0]:
            case "M":
                return twc_trees.manual_tree(everything, *files)
            case "C":
                return twc_trees.mined_tree(everything, "conceptnet", 2, files)
            case "D":
                return twc_trees.mined_tree(everything, "dbpedia", 5, files)
            case "P" | "K" as rule:
                return twc_trees.wordnet_tree(everything, paper_rule=rule == "P")
        return twc_trees.wordnet_tree(training)

    def _scorer(self, row: str) -> Callable[[Vocabulary, int, torch.Generator], HistoryNetwork] | None:
        if row == "Base-H":
            return partial(
                HyperbolicScorer, wordnet_points(self.poincare_size, self.poincare_epochs, Settings().home)
            )
        if row == "Base-L":
            return partial(LocationScorer, read_locations(*self._knowledge(row)))
        return None

    def _knowledge(self, row: str) -> tuple[Path, ...]:
        """The files that a row reads besides the games."""
        manual = ["games/twc-classes/manual_classes.csv"]
        files: Mapping[str, Sequence[Path | str]] = {
            "Base-L": ["games/twc-classes/at_location.tsv"],
            "M-R": manual,
            "M-S": manual,
            "C-R": self.conceptnet,
            "D-R": self.dbpedia,
        }
        return tuple(map(self._path, files.get(row, ())))

    def _games(self, folder: Path) -> list[Game]:
        return load_games(folder, observe=self.training.reads, describe=self.training.reads)

    def _training(self, task: str) -> tuple[Path, ...]:
        if task != "generated":
            return (self._split(task, "train"),)
        tests = [self._split(level, "test") for level in LEVELS]
        return generated_games(
            house_without(self._path("games/twc/twc_objects.json"), tests), self.generated_games
        )

    def _held_out(self, task: str) -> dict[str, Path]:
        if task == "generated":
            return {
                f"{level} {split}": self._split(level, split)
                for split in ("valid", "test")
                for level in LEVELS
            }
        return {split: self._split(task, split) for split in ("valid", "test")}

    def _split(self, task: str, split: str) -> Path:
        return self._path(f"games/twc-classes/{split}" if task == "classes" else f"games/twc/{task}/{split}")

    def _path(self, relative: Path | str) -> Path:
        if self.data is None:
            raise InvalidInput(
                "This experiment plays published games. Give their folder with --data (docs/experiments.md)."
            )
        return self.data / relative


_read_vectors = cache(embeddings.read)

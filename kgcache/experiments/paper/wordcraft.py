"""Wordcraft: does abstraction help to make goals, or follow recipes, that training never showed?"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from statistics import fmean
from typing import Any, ClassVar, Literal, NamedTuple, get_args

import numpy as np
import torch
from pydantic import Field, PositiveFloat, PositiveInt

from kgcache.errors import InvalidInput
from kgcache.experiments.experiment import Curve, Episodes, Experiment, Result, Run
from kgcache.experiments.paper.wordcraft_agent import Picker
from kgcache.experiments.paper.wordcraft_game import Recipe, RecipeBook, WordcraftEnv
from kgcache.names import normalize
from kgcache.policy import embeddings
from kgcache.policy.residual import ResidualLoss
from kgcache.trees.building.build import build_tree
from kgcache.trees.spec import TreeSpec

Task = Literal["unseen-goals", "unseen-recipes", "little-data"]
WordcraftMethod = Literal[
    "base", "sum", "residual", "base-pretrained", "sum-pretrained", "residual-pretrained"
]
Vocabulary = tuple[tuple[str, ...], ...]
"""For each layer from the state up, each entity's name or class."""


class Setting(NamedTuple):
    split_by: Literal["goal", "recipe"]
    training_share: float
    distractors: int


SETTINGS = {
    "unseen-goals": Setting("goal", 0.8, 1),
    "unseen-recipes": Setting("recipe", 0.8, 8),
    "little-data": Setting("goal", 0.1, 1),
}
EVALUATIONS = 10
EVALUATED_RECIPES = 1_000
_FINDING = (
    "The paper: with random embeddings abstraction improves generalisation; "
    "with GloVe it adds none, though it learns faster."
)


class Wordcraft(Experiment):
    """Methods ending in `-pretrained` take their vectors from `embeddings`, and run only if it is given."""

    title: ClassVar[str] = "Wordcraft"
    x_label: ClassVar[str] = "episodes"
    quick: ClassVar[Mapping[str, Any]] = {"seeds": 1, "batches": 60}
    findings: ClassVar[Mapping[str, str]] = dict.fromkeys(SETTINGS, _FINDING)
    compared: ClassVar[Sequence[tuple[str, str]]] = tuple(
        (method + vectors, f"base{vectors}")
        for vectors in ("", "-pretrained")
        for method in ("sum", "residual")
    )

    tasks: tuple[Task, ...] = get_args(Task)
    methods: tuple[WordcraftMethod, ...] = get_args(WordcraftMethod)
    data: Path | None = None
    """The folder that holds games/wordcraft/alchemy2.json, or a recipe file itself."""
    embeddings: Path | None = None
    random_size: PositiveInt = 300
    hidden: PositiveInt = 32
    batch: PositiveInt = 256
    batches: int = Field(400, ge=EVALUATIONS)
    learning_rate: PositiveFloat = 3e-3
    sum_learning_rate: PositiveFloat = 1e-3
    """It is lower because every layer of `sum` takes the same step, and those steps add up."""
    entropy: float = Field(0.02, ge=0)
    clip: bool = True
    """Raise negative advantages to 0, for every method. With the batch's mean reward as the baseline, a hard
    goal's advantages are negative on average. That makes the upper layers of `residual` diverge."""

    def runs(self) -> list[Run]:
        runs = [run for run in super().runs() if self.embeddings or not _pretrained(run)]
        if not runs:
            raise InvalidInput("The pretrained methods need word vectors. Give --embeddings FILE.")
        return runs

    def inputs(self, run: Run) -> list[Path]:
        return [self._recipes(), *([self.embeddings] if self.embeddings and _pretrained(run) else [])]

    def prepare(self, runs: list[Run]) -> None:
        RecipeBook.read(self._recipes())

    def perform(self, run: Run) -> Result:
        book, setting = RecipeBook.read(self._recipes()), SETTINGS[run.task]
        train, test = book.split(setting.split_by, setting.training_share, run.seed)
        loss = ResidualLoss("residual" if run.method.startswith("residual") else "sum", self.entropy)
        tree, vocabulary = _abstract(tuple(book.entities))
        vectors = self._vectors(vocabulary, run)
        is_base = run.method.startswith("base")
        picker = Picker(vectors[:1] if is_base else vectors, self.hidden)
        rate = self.sum_learning_rate if run.method.startswith("sum") else self.learning_rate
        optimiser = torch.optim.Adam(picker.parameters(), rate, fused=True)

        rng = np.random.default_rng(run.seed)
        envs = [
            WordcraftEnv(book, train, setting.distractors) for _ in range(max(self.batch, EVALUATED_RECIPES))
        ]
        for env in envs:
            env.np_random = rng
        evaluated = {
            split: [recipes[index] for index in rng.permutation(len(recipes))]
            for split, recipes in {"train": train, "test": test}.items()
        }
        interval = self.batches // EVALUATIONS
        rewards: dict[str, list[list[float]]] = {split: [] for split in evaluated}
        for evaluation in range(EVALUATIONS + 1):
            for _ in range(interval if evaluation else 0):
                self._learn(picker, loss, optimiser, envs[: self.batch])
            for split, recipes in evaluated.items():
                rewards[split].append(_evaluate(picker, envs[:EVALUATED_RECIPES], recipes))
        return _result(rewards, interval * self.batch, run, None if is_base else tree)

    def _learn(
        self,
        picker: Picker,
        loss: ResidualLoss,
        optimiser: torch.optim.Optimizer,
        envs: Sequence[WordcraftEnv],
    ) -> None:
        logits, actions, rewards = picker.play(envs, [env.reset()[0] for env in envs])
        advantages = rewards - rewards.mean()
        if self.clip:
            advantages.clamp_(min=0)
        optimiser.zero_grad()
        torch.autograd.backward(loss(logits, actions, advantages))
        optimiser.step()

    def _recipes(self) -> Path:
        if self.data is None:
            raise InvalidInput(
                "Wordcraft needs recipes. Give --data with a recipe file or the public data's folder."
            )
        return self.data / "games" / "wordcraft" / "alchemy2.json" if self.data.is_dir() else self.data

    def _vectors(self, vocabulary: Vocabulary, run: Run) -> torch.Tensor:
        source = embeddings.Embeddings(self.random_size, run.seed)
        if self.embeddings and _pretrained(run):
            source = _read_vectors(self.embeddings, self.embeddings.stat().st_mtime_ns, vocabulary)
        return torch.from_numpy(np.array([[source.phrase(name) for name in layer] for layer in vocabulary]))


def _pretrained(run: Run) -> bool:
    return run.method.endswith("-pretrained")


@lru_cache(maxsize=1)
def _abstract(entities: tuple[str, ...]) -> tuple[str, Vocabulary]:
    """Build a WordNet tree, and return its id and layers. It lists every entity, since any can be a distractor."""
    tree = build_tree(TreeSpec(objects=list(entities)))
    paths = [
        [name, *(each.label for each in tree.classes(tree.listed[normalize(name)].leaf))] for name in entities
    ]
    return tree.id, tuple(tuple(map(normalize, layer)) for layer in zip(*paths, strict=True))


@lru_cache(maxsize=1)
def _read_vectors(path: Path, modified: int, vocabulary: Vocabulary) -> embeddings.Embeddings:
    names = {name for layer in vocabulary for name in layer}
    return embeddings.read(path, names | {word for name in names for word in name.split()})


@torch.no_grad()
def _evaluate(picker: Picker, envs: Sequence[WordcraftEnv], recipes: Sequence[Recipe]) -> list[float]:
    """Play one greedy episode in each environment, taking the recipes in turn, and return the rewards."""
    states = [env.reset(options={"recipe": recipes[i % len(recipes)]})[0] for i, env in enumerate(envs)]
    return picker.play(envs, states, greedy=True).rewards.tolist()


def _result(rewards: Mapping[str, list[list[float]]], interval: int, run: Run, tree: str | None) -> Result:
    means = {split: [fmean(episodes) for episodes in history] for split, history in rewards.items()}
    x = [interval * evaluation for evaluation in range(EVALUATIONS + 1)]
    vectors = "pretrained" if _pretrained(run) else "random"
    return Result(
        metrics={
            "reward, train": means["train"][-1],
            "reward, test": means["test"][-1],
            "area under the training curve": fmean(means["train"]),
        },
        curves={f"reward, {split} ({vectors} vectors)": Curve(x, y) for split, y in means.items()},
        episodes={split: Episodes(history[-1], [2] * len(history[-1])) for split, history in rewards.items()},
        tree=tree,
    )

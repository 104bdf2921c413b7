"""Train kgcache's own agent by several methods, and test each on held-out games or logs."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Annotated, ClassVar, Literal, NamedTuple, TypeVar

import numpy as np
from pydantic import AfterValidator, Field, PositiveInt

from kgcache.experiments.experiment import Curve, Episodes, Experiment, Result, Run
from kgcache.experiments.sweep import file_name
from kgcache.policy.agent import Agent
from kgcache.policy.evaluation import Episode, evaluate, means, play
from kgcache.policy.game import Playable
from kgcache.policy.hyperparameters import Hyperparameters
from kgcache.policy.logs.demonstrations import agreed_steps
from kgcache.policy.refining import refine_by_reward
from kgcache.policy.training import Trainer
from kgcache.policy.training.tensorboard import Dashboard
from kgcache.policy.transcripts import Transcript
from kgcache.text.abstractor import Abstractor
from kgcache.trees.tree import Tree

T = TypeVar("T")

Method = Literal["base", "sum", "residual", "refined"]
"""`refined` trains `residual` twice: the second time on a tree refined by the rewards of the first."""

_TRAINING_POINTS = 20


def _refuse_method_and_seed(training: Hyperparameters) -> Hyperparameters:
    if training.model_fields_set & {"method", "seed"}:
        raise ValueError("each run has its own method and seed; set `methods` and `seeds` instead")
    return training


Training = Annotated[Hyperparameters, AfterValidator(_refuse_method_and_seed)]


class Split(NamedTuple):
    """What a run learns from, and its test sets by name."""

    games: Sequence[Playable]
    test_games: Mapping[str, Sequence[Playable]]
    demonstrations: Sequence[Transcript] = ()
    test_logs: Mapping[str, Sequence[Transcript]] = {}
    varies_with_seed: bool = False


class _Tested(NamedTuple):
    by_game: dict[str, list[float]]
    episodes: dict[str, Episodes]


class Comparison(Experiment):
    """A subclass says what each run trains and is tested on, and with which tree."""

    x_label: ClassVar[str] = "training episodes"

    training: Training = Hyperparameters()
    plays: PositiveInt | None = None
    """How often each test game is played, sampling from the policy. By default it is played once, greedily."""
    curve_points: int = Field(5, ge=0, le=1_000)
    """How many times the policy is tested during training."""
    curve_games: PositiveInt = 30
    """How many games of each test set are played at those times."""
    tensorboard: Path | None = None

    @abstractmethod
    def split(self, run: Run) -> Split: ...

    @abstractmethod
    def tree(self, run: Run, split: Split) -> Tree:
        """`base` needs a tree too, to find the names in a command, but never sees its classes."""

    def default_training(self, run: Run) -> Mapping[str, float]:
        """The hyperparameters that hold where `training` does not set them."""
        return {}

    def hyperparameters(self, run: Run) -> Hyperparameters:
        method = method_of(run).replace("refined", "residual")
        defaults, given = self.default_training(run), self.training.model_dump(exclude_unset=True)
        return Hyperparameters.model_validate({**defaults, **given, "method": method, "seed": run.seed})

    def perform(self, run: Run) -> Result:
        split, hyper = self.split(run), self.hyperparameters(run)
        tree = self.tree(run, split)
        if method_of(run) == "refined":
            first = Trainer(split.games, tree, hyper, demonstrations=split.demonstrations).train()
            played = [play(first.act, game, run.seed, hyper.max_steps) for game in split.games]
            tree = refine_by_reward(Abstractor(tree), [*played, *split.demonstrations]).tree
        trainer = Trainer(split.games, tree, hyper, demonstrations=split.demonstrations)
        curves = self._train(trainer, run, split)
        agent = trainer.agent()
        by_game, episodes = self._test(agent, hyper, split)
        return Result(
            metrics={metric: fmean(values) for metric, values in by_game.items()},
            curves=curves | learning_curves(trainer.curve),
            episodes={"train": outcomes(trainer.curve), **episodes},
            tree=tree.id,
            policy=agent.id,
            by_game={} if split.varies_with_seed else by_game,
            warnings=list(trainer.warnings),
        )

    def _train(self, trainer: Trainer, run: Run, split: Split) -> dict[str, Curve]:
        """Train to the end, and return learning curves on an even sample of the test sets."""
        sample = split._replace(
            test_games={
                name: _even_sample(games, self.curve_games) for name, games in split.test_games.items()
            },
            test_logs={name: _even_sample(log, self.curve_games) for name, log in split.test_logs.items()},
        )
        names = file_name(run.task), file_name(run.method), f"seed-{run.seed}"
        curves: dict[str, Curve] = {}
        points = 0
        with Dashboard(self.tensorboard and self.tensorboard.joinpath(*names), trainer) as dashboard:
            while not trainer.finished:
                trainer.step()
                dashboard.update()
                done, total = trainer.progress
                due = self.curve_points if trainer.finished else self.curve_points * done // total
                if due > points:
                    tested = self._test(trainer.agent(), trainer.hyper, sample).by_game
                    scores = {metric: fmean(values) for metric, values in tested.items()}
                    dashboard.add("held-out", scores)
                    for metric, score in scores.items():
                        curve = curves.setdefault(f"held-out {metric}", Curve([], []))
                        curve.x.extend([done] * (due - points))
                        curve.y.extend([score] * (due - points))
                    points = due
        return curves

    def _test(self, agent: Agent, hyper: Hyperparameters, split: Split) -> _Tested:
        tested, plays = _Tested({}, {}), self.plays or 1
        are_several = len(split.test_games) + len(split.test_logs) > 1
        for name, games in split.test_games.items():
            suffix = f" ({name})" * are_several
            played: list[Transcript] = []
            episodes = evaluate(
                agent.act,
                games,
                plays,
                hyper.seed,
                max_steps=hyper.max_steps,
                greedy=not self.plays,
                record=played.append,
            )
            tested.episodes[name] = outcomes(episodes)
            rows = np.array([(it.reward, it.won, len(it.moves)) for it in played], float)
            columns = rows.reshape(len(games), plays, -1).mean(axis=1).T.tolist()
            tested.by_game.update(
                zip((f"{it}{suffix}" for it in ("score", "won", "steps")), columns, strict=True)
            )
        for name, log in split.test_logs.items():
            agreed, steps = np.array([(agreed_steps(agent.act, it), len(it.moves)) for it in log]).T
            # Agreement is a ratio of two sums. These are the terms of its linearisation, whose mean it is.
            share = agreed.sum() / steps.sum()
            terms = share + (agreed - share * steps) / steps.mean()
            tested.by_game["agreement" + f" ({name})" * are_several] = terms.tolist()
        return tested


def method_of(run: Run) -> str:
    """A row's name may add its tree after a colon, as in `residual:kitchen`."""
    return run.method.partition(":")[0]


def learning_curves(played: Sequence[Episode]) -> dict[str, Curve]:
    """The mean reward and steps over blocks of training episodes."""
    if not played:
        return {}
    block = max(1, len(played) // _TRAINING_POINTS)
    x = list(range(block, len(played) + 1, block))
    rewards, steps = zip(*(means(played[end - block : end]) for end in x), strict=True)
    return {"reward, training": Curve(x, list(rewards)), "steps, training": Curve(x, list(steps))}


def outcomes(played: Sequence[Episode]) -> Episodes:
    return Episodes([episode.reward for episode in played], [episode.steps for episode in played])


def _even_sample(items: Sequence[T], most: int) -> list[T]:
    count = min(most, len(items))
    return [items[index * len(items) // count] for index in range(count)]

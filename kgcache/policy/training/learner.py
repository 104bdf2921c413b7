"""Train the reader's networks: by cloning recorded episodes, then by DAgger, and then by PPO as well."""

import math
import random
from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np
import torch
from msgspec import Struct, field
from torch import Tensor

from kgcache.policy.architectures import READER, network_of
from kgcache.policy.bundle import Arrays, Bundle, ReaderSettings, Words
from kgcache.policy.evaluation import Episode
from kgcache.policy.game import Playable, walkthrough_of
from kgcache.policy.hyperparameters import Hyperparameters
from kgcache.policy.reader.batches import Bags, Ints, Packed
from kgcache.policy.reader.features import View
from kgcache.policy.reader.goals import GoalFeatures, GoalModel
from kgcache.policy.reader.network import TorchScorer
from kgcache.policy.reader.policy import Featurizer
from kgcache.policy.reader.scorer import Floats, Scorer
from kgcache.policy.reader.texts import TextParser
from kgcache.policy.residual import diagnostics
from kgcache.policy.training import dagger, goals, ppo
from kgcache.policy.training.rollout import Actor, Rollout, Supervision, greedy
from kgcache.policy.training.table import FeatureTable
from kgcache.policy.training.teacher import Script, Teacher, wins_alone
from kgcache.policy.training.walkthrough import Plan, Verbs, make_plan
from kgcache.text.abstractor import Abstractor
from kgcache.trees.tree import Tree

MINIBATCH = 48
"""The steps in one gradient step."""
LEAST_UPDATES = 12
"""Unless `epochs` is set, a batch of short games gets more passes, so that it has at least this many gradient steps."""
FEATURE_DROPOUT = 0.02
TRIAL_GAMES, TRIAL_DISCOUNT = 100, 0.98
TEACHER_PATIENCE = 3
"""The teacher may take this many times `max_steps` to win a game, since it explores as a learner must."""


class State(Struct):
    """What a checkpoint keeps besides arrays."""

    verbs: Verbs = field(default_factory=Verbs)
    teachable: dict[int, bool] = {}
    """For each game with a walkthrough that has been drawn, whether the teacher wins it."""
    reads: set[str] = set()
    merit: float | None = None
    """How well the best weights did in their trial."""
    best_facts: list[str] = []


class ReaderLearner:
    def __init__(
        self,
        games: Sequence[Playable],
        recordings: Sequence[Playable],
        tree: Tree,
        hyper: Hyperparameters,
        layers: int,
        device: torch.device,
        start: Bundle | None,
    ) -> None:
        self._games, self._hyper, self.state = games, hyper, State()
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(hyper.seed)
            self.network = network_of(hyper.architecture)(0, layers, hyper.hidden).to(device)
        self._table = FeatureTable(self.network, hyper.features, classes=layers > 1)
        dense = [weight for weight in self.network.parameters() if weight is not self.network.table]
        self.optimizer = torch.optim.AdamW(
            dense, betas=(0.9, 0.99), weight_decay=hyper.weight_decay, fused=True
        )
        self._dataset = dagger.Dataset([])
        self._best: Arrays = {}
        self._numbers = {id(game): number for number, game in enumerate(games)}
        self._plans: dict[int, tuple[Sequence[str], Plan | None]] = {}

        parser = TextParser(Abstractor(tree))
        features = GoalFeatures(parser, classes=layers > 1)
        turns = goals.first_turns([*games, *recordings])
        needs_goal = goals.goals_matter(turns)
        self._settings = ReaderSettings(
            hyper.repeat_penalty, needs_goal, goals.cues_of(turns) if needs_goal else ()
        )
        self._goals = None
        if start:
            self._inherit(start)
        elif needs_goal and (hyper.imitation or recordings):
            self._goals = goals.learn_goals([*games, *recordings], features, hyper.seed)
        weights = (
            {name: array.astype(np.float32) for name, array in self._goals[1].items()} if self._goals else {}
        )
        model = GoalModel(self._goals[0], weights, features) if self._goals else None
        featurizer = Featurizer(parser, self._settings, layers > 1, model)
        self._actor = Actor(featurizer, hyper, list(tree.listed), self._settings.needs_goal)
        self._pretrained = bool(start or recordings)

    def clone(self, recordings: Sequence[Playable], rng: random.Random) -> dict[str, float]:
        """Learn to repeat a batch of recorded episodes."""
        score = self._scorer()
        scripts = [_scripted(walkthrough_of(recording)) for recording in recordings]
        rollouts = [
            self._actor.play(r, score, dagger.follow, s, rng)
            for r, s in zip(recordings, scripts, strict=True)
        ]
        return self._update(rollouts, reinforce=False, rng=rng)

    def learn(self, games: Sequence[Playable], played: int, rng: random.Random) -> tuple[list[Episode], Any]:
        """Play `games`, which follow `played` others, and learn from them."""
        hyper, score = self._hyper, self._scorer()
        if self._pretrained and not played:
            self._hold_trial()
        dagger_games = hyper.imitation * hyper.episodes
        supervisions = [self._supervision(game) if hyper.imitation else None for game in games]
        imitating = played < dagger_games and any(supervisions)
        rollouts = []
        for game, supervision in zip(games, supervisions, strict=True):
            scripted = bool(supervision and supervision.script_steps)
            if not imitating:
                behaviour, supervision = ppo.behaviour(rng), None if scripted else supervision
            else:
                behaviour = dagger.follow if scripted else dagger.behaviour(hyper, played / dagger_games, rng)
            rollouts.append(self._actor.play(game, score, behaviour, supervision, rng))
        log = self._update(rollouts, reinforce=not imitating, rng=rng)
        if any(played < end <= played + len(games) for end in (dagger_games, hyper.episodes)):
            self._hold_trial()
        return [rollout.episode for rollout in rollouts], log

    def warnings(self) -> list[str]:
        lost = [self._games[number].name for number, wins in self.state.teachable.items() if not wins]
        if not lost:
            return []
        return [
            f"The teacher could not win {len(lost):,} of the {len(self.state.teachable):,} games with a walkthrough, "
            f"such as {lost[0]}, and was not imitated there. Their walkthroughs were cloned instead, if they won."
        ]

    def export(self, best: bool) -> tuple[dict[str, Any], Words, Arrays]:
        """The current weights, or if `best` is set those that did best in a trial."""
        arrays, facts = self._weights(), self._table.names
        if best and self._best:
            arrays, facts = dict(self._best), self.state.best_facts
        arrays["table"] = arrays["table"].astype(np.float16)
        vocabulary, goal_arrays = self._goals or (None, {})
        reads = tuple(sorted(self.state.reads))
        settings = {"reads": reads, "temperature": self._hyper.temperature, "reader": self._settings}
        return settings, Words(list(facts), [], vocabulary), arrays | goal_arrays

    def dump(self) -> Arrays:
        """The arrays that a checkpoint needs besides the network's and the optimizer's."""
        labels = (array for packed in self._dataset.batches for bags in packed for array in bags)
        arrays = {f"labels.{number}": array for number, array in enumerate(labels)}
        arrays |= {f"table.{name}": array for name, array in self._table.dump().items()}
        return arrays | {f"best.{name}": array for name, array in self._best.items()}

    def restore(self, state: State, arrays: Arrays) -> None:
        parts: dict[str, Arrays] = {"labels": {}, "table": {}, "best": {}}
        for key, array in arrays.items():
            part, _, name = key.partition(".")
            parts[part][name] = array
        labels, size = parts["labels"], len(Packed._fields)
        bags = [Bags(labels[str(n)], labels[str(n + 1)]) for n in range(0, len(labels), 2)]
        self._dataset = dagger.Dataset([Packed(*bags[n : n + size]) for n in range(0, len(bags), size)])
        self._table.restore(parts["table"])
        self.state, self._best = state, parts["best"]

    def _inherit(self, start: Bundle) -> None:
        self._table.inherit(start.words.met)
        self.network.load_state_dict(
            {name: torch.tensor(start.arrays[name]) for name in self.network.state_dict()}
        )
        self.state.reads.update(start.settings.reads)
        if earlier := start.settings.reader:
            cues = earlier.goal_cues or self._settings.goal_cues
            needs_goal = earlier.needs_goal or self._settings.needs_goal
            self._settings = ReaderSettings(self._hyper.repeat_penalty, needs_goal, cues)
        if vocabulary := start.words.goals:
            self._goals = vocabulary, {name: start.arrays[name] for name in vocabulary.shapes()}

    def _supervision(self, game: Playable) -> Supervision | None:
        """The teacher if it wins the game alone, or else the walkthrough if that wins, or else nothing."""
        number, verbs, teachable = self._numbers[id(game)], self.state.verbs, self.state.teachable
        if number not in self._plans:
            walkthrough = walkthrough_of(game)
            # A resumed run makes its plans again, which must not change what it had learned of the verbs.
            plan = (
                make_plan(game, walkthrough, Verbs() if number in teachable else verbs)
                if walkthrough
                else None
            )
            self._plans[number] = walkthrough, plan
            if walkthrough and number not in teachable:
                patience = max(TEACHER_PATIENCE * self._hyper.max_steps, len(walkthrough))
                teachable[number] = plan is not None and wins_alone(game, plan, verbs, patience)
        walkthrough, plan = self._plans[number]
        if plan is None:
            return None
        if not teachable[number]:
            return _scripted(walkthrough)
        return Supervision(partial(Teacher, plan, verbs), goals.task_of(walkthrough))

    def _weights(self) -> Arrays:
        return {name: weight.cpu().numpy().copy() for name, weight in self.network.state_dict().items()}

    def _scorer(self) -> Callable[[View], Floats]:
        if self._hyper.architecture != READER:
            return TorchScorer(self._table.names, self.network.eval()).score
        weights = {name: weight.cpu().numpy() for name, weight in self.network.state_dict().items()}
        return Scorer(self._table.names, weights).score

    def _update(self, rollouts: list[Rollout], reinforce: bool, rng: random.Random) -> dict[str, float]:
        """Fit the latest steps' labels and values, with replayed labels in between. `reinforce` adds PPO's loss."""
        self.state.reads |= self._actor.reads
        hyper, samples = self._hyper, [sample for rollout in rollouts for sample in rollout.samples]
        if not samples:
            return {}
        draws = np.random.default_rng(rng.getrandbits(32))
        packed = Packed.of([s.view for s in samples], [s.marks for s in samples], self._table.count)
        self._table.admit(draws)
        experience = ppo.Experience.of(rollouts, hyper, self.network.train().table.device)
        minibatches, epochs = math.ceil(len(samples) / MINIBATCH), hyper.epochs
        if "epochs" not in hyper.model_fields_set:
            epochs = max(epochs, math.ceil(LEAST_UPDATES / minibatches))
        for _ in range(epochs):
            for steps in np.array_split(draws.permutation(len(samples)), minibatches):
                for _ in range(hyper.replay if self._dataset.batches else 0):
                    replayed = _Pass(self, *self._dataset.draw(MINIBATCH, draws), draws)
                    replayed.descend(dagger.loss(hyper, replayed.logits, replayed.admissible, replayed.marks))
                # PPO compares the new logits with the old, so it must see the same features as they did.
                latest = _Pass(self, packed, steps, None if reinforce else draws)
                batch = experience.take(steps, latest.admissible.shape[1])
                loss = dagger.loss(hyper, latest.logits, latest.admissible, latest.marks)
                loss = loss + ppo.critic_loss(hyper, latest.q, batch)
                if reinforce:
                    loss = loss + ppo.policy_loss(hyper, latest.logits, latest.admissible, batch)
                latest.descend(loss)
        self._dataset.add(packed)
        return {
            "loss": loss.item(),
            **diagnostics(latest.logits + batch.penalties, batch.old_logits, latest.admissible),
        }

    def _hold_trial(self) -> None:
        """Play the same training games greedily, and keep the weights if they score more or sooner than the best."""
        rng, score, merits = random.Random(self._hyper.seed), self._scorer(), []
        count = min(TRIAL_GAMES, len(self._games), max(1, self._hyper.episodes // 10))
        for number, game in enumerate(rng.sample(self._games, count)):
            episode = self._actor.play(game, score, greedy, None, random.Random(number)).episode
            merits.append(episode.reward * TRIAL_DISCOUNT**episode.steps)
        if self.state.merit is None or fmean(merits) >= self.state.merit:
            self.state.merit, self.state.best_facts, self._best = (
                fmean(merits),
                self._table.names,
                self._weights(),
            )


class _Pass:
    """One forward pass over some steps, and the gradient step that follows. `dropout` draws the features to hide."""

    def __init__(
        self, learner: ReaderLearner, packed: Packed, steps: Ints, dropout: np.random.Generator | None
    ) -> None:
        self._table, self._optimizer = learner._table, learner.optimizer
        batch = packed.batch(steps, self._table.rows, FEATURE_DROPOUT, dropout)
        self._rows, self._vectors = batch.features, self._table.look_up(batch.features)
        self.logits, self.q = learner.network(batch, vectors=self._vectors).unbind(-1)
        self.admissible = torch.from_numpy(batch.admissible).to(self.logits.device)
        self.marks = dagger.padded_marks(packed, steps, self.admissible)

    def descend(self, loss: Tensor) -> None:
        self._optimizer.zero_grad()
        torch.autograd.backward(loss)
        self._optimizer.step()
        group = self._optimizer.param_groups[0]
        self._table.descend(self._rows, self._vectors, group["lr"], group["weight_decay"])


def _scripted(commands: Sequence[str]) -> Supervision:
    return Supervision(lambda _: Script(commands), goals.task_of(commands), len(commands))

"""How the reader learns: from a teacher's advice on its own steps (DAgger), and then from reward as well (PPO)."""

import copy
import random
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np
import torch
from msgspec import Struct
from torch import Tensor, nn

from kgcache.policy.architectures import READER, network_of
from kgcache.policy.bundle import Arrays, Words
from kgcache.policy.evaluation import Episode
from kgcache.policy.game import Playable, Turn
from kgcache.policy.hyperparameters import Hyperparameters
from kgcache.policy.reader.batches import ADVISED, ALIKE, Bags, Ints, Packed
from kgcache.policy.reader.features import View
from kgcache.policy.reader.lesson import Lesson, study
from kgcache.policy.reader.network import TorchScorer
from kgcache.policy.reader.policy import Perception
from kgcache.policy.reader.prose import top_layer
from kgcache.policy.reader.rollout import Rollouts, Sample, Style
from kgcache.policy.reader.scorer import Floats, Scorer
from kgcache.policy.reader.teacher import Teacher
from kgcache.policy.residual import ResidualLoss, diagnostics, log_policies, value_loss
from kgcache.trees.tree import Tree

_STEPS = 48
"""In one gradient step."""
_WEANED = 0.3
"""The share of the imitation after which the teacher only advises."""
_STRAY, _FEATURE_DROPOUT, _RARE = 0.03, 0.02, 3
_DETOUR = 25
_KEPT_STEPS = 30_000
_TRIAL_GAMES, _TRIAL_DISCOUNT = 100, 0.98


class Notes(Struct):
    """What a checkpoint keeps besides tensors."""

    features: list[str] = []
    reveal: set[str] = set()
    reads: set[str] = set()
    merit: float | None = None
    """How the best weights did in their trial,"""
    known: int = 0
    """and how many features they had."""


class ReaderLearner:
    def __init__(
        self, games: Sequence[Playable], tree: Tree, hyper: Hyperparameters, layers: int, device: torch.device
    ) -> None:
        self._games, self._hyper = games, hyper
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(hyper.seed)
            self.network = network_of(hyper.architecture)(hyper.features, layers, hyper.hidden).to(device)
        self._best = copy.deepcopy(self.network)
        self.modules = nn.ModuleDict({"network": self.network, "best": self._best})
        self.optimizer = torch.optim.AdamW(
            self.network.parameters(), betas=(0.9, 0.99), weight_decay=hyper.weight_decay, fused=True
        )
        self.notes = Notes()
        self._rollouts = Rollouts(Perception(tree), hyper, list(tree.listed))
        self._past: list[Packed] = []
        self._lessons: dict[int, Lesson | None] = {}

    def learn(self, games: Sequence[Playable], played: int, rng: random.Random) -> tuple[list[Episode], Any]:
        """Play `games`, which follow `played` others, and learn from them."""
        hyper, score = self._hyper, self._scorer()
        imitation = hyper.imitation * hyper.episodes
        teachers = [self._teacher(game) for game in games]
        imitating = played < imitation and any(teachers)
        guided = max(0.0, 1 - played / (_WEANED * imitation)) if imitating else 0.0
        episodes, samples = [], []
        for game, teach in zip(games, teachers, strict=True):
            # Greedy play has loops of its own, which the teacher must see to break.
            start, length = rng.choice([0, rng.randrange(10)]), rng.randrange(_DETOUR)
            detour = range(start, start + length * (rng.random() < hyper.detours))
            style = Style(guided, _STRAY, rng.random() < 0.5, detour) if imitating else Style()
            episode, steps = self._rollouts.play(game, score, teach, style, rng)
            episodes.append(episode)
            samples += steps
        self.notes.reads |= self._rollouts.reads
        log = self._update(samples, imitating, np.random.default_rng(rng.getrandbits(32))) if samples else {}
        if any(played < end <= played + len(games) for end in (imitation, hyper.episodes)):
            self._hold_trial()
        return episodes, log

    def export(self) -> tuple[dict[str, Any], Words, Arrays]:
        """The weights that did best, so that more training never leaves it worse at its trial."""
        network, features = self._best, self.notes.features[: self.notes.known]
        if self.notes.merit is None:
            network, features = self.network, self.notes.features
        arrays = {name: weight.cpu().numpy().copy() for name, weight in network.state_dict().items()}
        arrays["table"] = arrays["table"][: len(features)].astype(np.float16)
        settings = {"reads": tuple(sorted(self.notes.reads)), "temperature": self._hyper.temperature}
        return settings, Words(list(features), []), arrays

    @property
    def arrays(self) -> Arrays:
        """The steps kept for replay, for a checkpoint."""
        return {
            str(n): array
            for n, array in enumerate(a for packed in self._past for bags in packed for a in bags)
        }

    @arrays.setter
    def arrays(self, arrays: Arrays) -> None:
        bags = [Bags(arrays[str(n)], arrays[str(n + 1)]) for n in range(0, len(arrays), 2)]
        size = len(Packed._fields)
        self._past = [Packed(*bags[n : n + size]) for n in range(0, len(bags), size)]

    def _teacher(self, game: Playable) -> Callable[[Turn], Teacher] | None:
        if self._hyper.imitation and id(game) not in self._lessons:
            self._lessons[id(game)] = study(game)
        if (lesson := self._lessons.get(id(game))) is None:
            return None
        self.notes.reveal |= lesson.reveal
        return partial(Teacher, lesson, self.notes.reveal)

    def _scorer(self) -> Callable[[View], Floats]:
        if self._hyper.architecture != READER:
            return TorchScorer(self.notes.features, self.network.eval()).score
        weights = {name: weight.cpu().numpy() for name, weight in self.network.state_dict().items()}
        return Scorer(self.notes.features, weights).score

    def _update(self, samples: list[Sample], imitating: bool, rng: np.random.Generator) -> dict[str, float]:
        hyper, device = self._hyper, self.network.train().table.device
        packed = Packed.of([s.view for s in samples], [s.marks for s in samples], self._admit)
        played = [torch.from_numpy(sample.logits.T) for sample in samples]
        old = nn.utils.rnn.pad_sequence(played).permute(2, 1, 0).to(device)
        actions = torch.tensor([s.action for s in samples], device=device)
        values, advantages = torch.tensor([[s.value, s.advantage] for s in samples], device=device).T
        returns, advantages = values + advantages, advantages / (advantages.square().mean().sqrt() + 0.01)
        reinforce = ResidualLoss(hyper.method, hyper.entropy, kl=hyper.kl)
        for _ in range(hyper.epochs):
            for steps in np.array_split(rng.permutation(len(samples)), -(-len(samples) // _STEPS)):
                for _ in range(hyper.replay * bool(self._past)):
                    past = self._past[rng.integers(len(self._past))]
                    self._descend(self._imitate(past, rng.permutation(past.steps)[:_STEPS], rng)[0])
                loss, logits, q, admissible = self._imitate(packed, steps, rng if imitating else None)
                before = old[:, steps, : admissible.shape[1]]
                if not imitating:
                    loss = loss + reinforce(logits, actions[steps], advantages[steps], admissible, before)
                chosen = q[:, np.arange(len(steps)), actions[steps]]
                self._descend(loss := loss + hyper.value * value_loss(chosen, hyper.method, returns[steps]))
        if (packed.marks.items == ADVISED).any():
            self._past.append(packed)
        while sum(past.steps for past in self._past) > _KEPT_STEPS:
            del self._past[0]
        return {"loss": loss.item(), **diagnostics(logits, before, admissible)}

    def _imitate(
        self, packed: Packed, steps: Ints, dropout: np.random.Generator | None
    ) -> tuple[Tensor, ...]:
        """−Σᵢ log πᵢ(any advised command), then the logits, Q-values and admissible commands."""
        batch = packed.batch(steps, _FEATURE_DROPOUT, dropout)
        logits, q = self.network(batch).unbind(-1)
        padded = np.zeros(batch.admissible.shape, np.int32)
        padded[batch.admissible] = packed.marks.take(steps).items
        admissible, marks = (torch.from_numpy(a).to(logits.device) for a in (batch.admissible, padded))
        advised, alike = marks == ADVISED, marks == ALIKE
        advised |= ~advised.any(-1, keepdim=True)  # so that a step with no advice counts for nothing
        log_pi = log_policies(logits, self._hyper.method, admissible)
        # Some doubt keeps in reach a place where nothing belonged in training.
        doubted = self._hyper.doubt * (log_pi * alike).sum(-1) / alike.sum(-1).clamp(min=1)
        loss = -(log_pi.masked_fill(~advised, -1e9).logsumexp(-1) + doubted).sum(0).mean()
        return loss, logits, q, admissible

    def _descend(self, loss: Tensor) -> None:
        self.optimizer.zero_grad()
        torch.autograd.backward(loss)
        self.optimizer.step()

    def _admit(self, counts: Counter[str]) -> dict[str, int]:
        """Give the commonest new features a row of the table each, while there is room."""
        features = self.notes.features
        new = sorted(counts.keys() - features, key=lambda name: (-counts[name], name))
        if self._hyper.method == "base":
            new = [name for name in new if not top_layer(name)]
        features += [name for name in new if counts[name] >= _RARE][: self._hyper.features - len(features)]
        self.network.name(features)
        return {name: id for id, name in enumerate(features)}

    def _hold_trial(self) -> None:
        """Play the same training games greedily, and keep the weights if they score more, or sooner."""
        rng, score, merits = random.Random(self._hyper.seed), self._scorer(), []
        count = min(_TRIAL_GAMES, len(self._games), max(1, self._hyper.episodes // 10))
        for number, game in enumerate(rng.sample(self._games, count)):
            episode, _ = self._rollouts.play(game, score, None, Style(greedy=True), random.Random(number))
            merits.append(episode.reward * _TRIAL_DISCOUNT**episode.steps)
        if self.notes.merit is None or fmean(merits) >= self.notes.merit:
            self.notes.merit, self.notes.known = fmean(merits), len(self.notes.features)
            self._best.load_state_dict(self.network.state_dict())

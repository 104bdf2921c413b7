"""DAgger (Ross et al. 2011): the learner plays, an expert labels every state that it reaches, and it is trained on
all the labels so far. With a script for an expert the learner cannot deviate, and this is behaviour cloning."""

import random

import numpy as np
import torch
from torch import Tensor

from kgcache.policy.hyperparameters import Hyperparameters
from kgcache.policy.reader.batches import ADVISED, ALIKE, Ints, Packed
from kgcache.policy.reader.scorer import Floats
from kgcache.policy.residual import log_policies
from kgcache.policy.training.rollout import Behaviour

BETA_DECAY = 0.3
"""The share of DAgger's games over which β, the chance that the expert chooses, falls from 1 to 0."""
EPSILON = 0.03
"""The chance of a random command, which gives the learner a mistake to recover from."""
GREEDY_SHARE = 0.5
"""The share of games played greedily. Greedy play has loops of its own, which the expert must see to correct."""
DETOUR_START, DETOUR_STEPS, DETOUR_SHARE = 10, 25, 0.75
"""A detour starts within so many steps, lasts up to so many, and avoids the advice at that share of its steps."""
KEPT_STEPS = 60_000
"""The size of the aggregated data set, past which the oldest batches are dropped."""


def behaviour(hyper: Hyperparameters, progress: float, rng: random.Random) -> Behaviour:
    """How one episode's commands are chosen, when `progress` of DAgger's games have been played.

    Detours matter because a learner that knows its games by heart would never practise searching.
    """
    beta, is_greedy = max(0.0, 1 - progress / BETA_DECAY), rng.random() < GREEDY_SHARE
    start = rng.choice([0, rng.randrange(DETOUR_START)])
    detour = range(start, start + rng.randrange(DETOUR_STEPS) * (rng.random() < hyper.detours))

    def choose(pi: Floats, advised: list[int], step: int) -> int:
        if rng.random() < EPSILON:
            return rng.randrange(len(pi))
        if step in detour and len(advised) < len(pi) and rng.random() < DETOUR_SHARE:
            pi = pi + 1e-9
            pi[advised] = 0
        elif advised and rng.random() < beta:
            return rng.choices(advised, (pi[advised] + 1e-9).tolist())[0]
        return int(pi.argmax()) if is_greedy else rng.choices(range(len(pi)), pi.tolist())[0]

    return choose


def follow(pi: Floats, advised: list[int], step: int) -> int:
    """The behaviour of cloning."""
    return advised[0] if advised else int(pi.argmax())


def loss(hyper: Hyperparameters, logits: Tensor, admissible: Tensor, marks: Tensor) -> Tensor:
    """−Σᵢ log πᵢ(any advised command), averaged over steps. A step with no advice counts for nothing."""
    advised, alike = marks == ADVISED, marks == ALIKE
    advised |= ~advised.any(-1, keepdim=True)
    log_pi = log_policies(logits, hyper.method, admissible)
    likelihood = log_pi.masked_fill(~advised, -1e9).logsumexp(-1)
    # Label smoothing over similar commands, so that a place never rewarded in training keeps some probability.
    smoothing = (log_pi * alike).sum(-1) / alike.sum(-1).clamp(min=1)
    total: Tensor = -(likelihood + hyper.smoothing * smoothing).sum(0).mean()
    return total


class Dataset:
    """The labelled steps of all batches so far."""

    def __init__(self, batches: list[Packed]) -> None:
        self.batches = batches

    def add(self, batch: Packed) -> None:
        if (batch.marks.items == ADVISED).any():
            self.batches.append(batch)
        while sum(each.steps for each in self.batches) > KEPT_STEPS:
            del self.batches[0]

    def draw(self, steps: int, rng: np.random.Generator) -> tuple[Packed, Ints]:
        batch = self.batches[rng.integers(len(self.batches))]
        return batch, rng.permutation(batch.labelled)[:steps]


def padded_marks(packed: Packed, steps: Ints, admissible: Tensor) -> Tensor:
    marks = torch.zeros(admissible.shape, dtype=torch.int32, device=admissible.device)
    marks[admissible] = torch.from_numpy(packed.marks.take(steps).items).to(marks)
    return marks

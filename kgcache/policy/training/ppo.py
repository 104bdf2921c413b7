"""PPO (Schulman et al. 2017) with a KL penalty, applied to each layer's policy πᵢ by `ResidualLoss`."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from kgcache.policy.hyperparameters import Hyperparameters
from kgcache.policy.reader.batches import Ints
from kgcache.policy.reader.scorer import Floats
from kgcache.policy.residual import ResidualLoss, value_loss
from kgcache.policy.training.rollout import Behaviour, Rollout

ADVANTAGE_FLOOR = 0.01
"""It is added to the advantages' scale, so that a batch with nothing to learn from is not blown up into noise."""


def behaviour(rng: random.Random) -> Behaviour:
    """Sample from π₀."""

    def choose(pi: Floats, advised: list[int], step: int) -> int:
        return rng.choices(range(len(pi)), pi.tolist())[0]

    return choose


def advantages(rewards: Sequence[float], values: Sequence[float], gamma: float, gae: float) -> list[float]:
    """Generalised advantage estimates. The last of `values` is 0 if the game ended, and otherwise an estimate.

    >>> advantages([0, 1], [0.5, 0.5, 0], gamma=1, gae=1)
    [0.5, 0.5]
    """
    estimates, ahead = [], 0.0
    for t in reversed(range(len(rewards))):
        delta = rewards[t] + gamma * values[t + 1] - values[t]
        ahead = delta + gamma * gae * ahead
        estimates.append(ahead)
    return estimates[::-1]


class Experience(NamedTuple):
    """The steps of a batch of episodes."""

    old_logits: Tensor
    """[layers, steps, most commands]: the logits that chose the actions, with the repeat penalty."""
    penalties: Tensor
    """The repeat penalty in the same shape, which must be added to the new logits as well."""
    actions: Tensor
    advantages: Tensor
    returns: Tensor

    @classmethod
    def of(cls, rollouts: Sequence[Rollout], hyper: Hyperparameters, device: torch.device) -> "Experience":
        samples, estimates = [sample for rollout in rollouts for sample in rollout.samples], []
        for rollout in rollouts:
            values = [*(sample.value for sample in rollout.samples), rollout.last_value]
            estimates += advantages(
                [sample.reward for sample in rollout.samples], values, hyper.gamma, hyper.gae
            )
        old_logits = pad_sequence([torch.from_numpy(sample.logits.T) for sample in samples]).permute(2, 1, 0)
        repeats = pad_sequence(
            [torch.tensor(s.view.repeats, dtype=torch.float32) for s in samples], batch_first=True
        )
        penalties = torch.zeros_like(old_logits)
        penalties[-1] = -hyper.repeat_penalty * repeats
        actions, gains = torch.tensor([sample.action for sample in samples]), torch.tensor(estimates).float()
        returns = gains + torch.tensor([sample.value for sample in samples])
        gains = gains / (gains.square().mean().sqrt() + ADVANTAGE_FLOOR)
        return cls(*(tensor.to(device) for tensor in (old_logits, penalties, actions, gains, returns)))

    def take(self, steps: Ints, commands: int) -> "Experience":
        old_logits, penalties = (each[:, steps, :commands] for each in (self.old_logits, self.penalties))
        return Experience(
            old_logits, penalties, self.actions[steps], self.advantages[steps], self.returns[steps]
        )


def policy_loss(hyper: Hyperparameters, logits: Tensor, admissible: Tensor, batch: Experience) -> Tensor:
    objective = ResidualLoss(hyper.method, hyper.entropy, kl=hyper.kl)
    loss: Tensor = objective(
        logits + batch.penalties, batch.actions, batch.advantages, admissible, batch.old_logits
    )
    return loss


def critic_loss(hyper: Hyperparameters, q: Tensor, batch: Experience) -> Tensor:
    chosen = q[:, torch.arange(len(batch.actions), device=q.device), batch.actions]
    return hyper.value * value_loss(chosen, hyper.method, batch.returns)

"""The toy tree: a one-step game in which the class of a leaf decides the right action."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import prod
from statistics import fmean
from typing import Any, ClassVar, Literal, get_args

import torch
from pydantic import Field, PositiveFloat, PositiveInt
from torch import Tensor

from kgcache.experiments.experiment import Curve, Episodes, Experiment, Result, Run
from kgcache.policy.network import LayeredMLP
from kgcache.policy.residual import Method, ResidualLoss, log_policies, value_loss

Task = Literal["basic", "noisy", "ambiguous"]
ToyMethod = Literal["base", "oracle", "sum", "residual", "base-q", "oracle-q", "sum-q", "residual-q"]

BATCHES = {"basic": 5_000, "noisy": 10_000, "ambiguous": 2_000}
EVALUATIONS = 20


@dataclass(frozen=True)
class Leaves:
    nodes: Tensor
    """[layers, leaves]: each leaf, then its ancestors up to the root, as rows of the embedding table."""
    actions: Tensor
    """The right action for each leaf."""


def grow(branching: tuple[int, ...], actions: int, noise: float) -> tuple[Leaves, Leaves]:
    """Make training leaves and as many new test leaves. A share `noise` of the former get a random action."""
    count = prod(branching)
    widths = [prod(branching[:depth]) for depth in range(len(branching), -1, -1)]
    leaf = torch.arange(count)
    nodes = torch.stack([sum(widths[:k]) + leaf // (count // width) for k, width in enumerate(widths)])
    inherited = torch.randint(actions, (widths[1],)).repeat_interleave(branching[-1])
    redrawn = torch.randperm(count)[: round(noise * count)]
    noisy = inherited.index_put((redrawn,), torch.randint(actions, redrawn.shape))
    return Leaves(nodes, noisy), Leaves(torch.cat([nodes[:1] + sum(widths), nodes[1:]]), inherited)


class Toy(Experiment):
    """Methods ending in `-q` are value-based; the others follow the policy gradient."""

    title: ClassVar[str] = "Toy tree"
    x_label: ClassVar[str] = "batches"
    quick: ClassVar[Mapping[str, Any]] = {
        "seeds": 2,
        "branching": (4, 5, 6, 4),
        "embedding": 128,
        "hidden": 32,
        "batch": 128,
        "learning_rate": 3e-3,
        "length": 0.1,
    }
    findings: ClassVar[Mapping[str, str]] = {
        "basic": "The paper: sum ≈ residual ≈ oracle; base is slower, and at chance on test leaves.",
        "noisy": "The paper: oracle is capped in training; sum overfits more than residual.",
        "ambiguous": "The paper: residual is clearly above sum on test leaves.",
    }
    compared: ClassVar[Sequence[tuple[str, str]]] = (("residual", "sum"), ("residual-q", "sum-q"))

    tasks: tuple[Task, ...] = get_args(Task)
    methods: tuple[ToyMethod, ...] = get_args(ToyMethod)
    branching: tuple[PositiveInt, ...] = Field((7, 10, 8, 8), min_length=2)
    """The children of each node, from the root down. `ambiguous` sets the last to 1, so each leaf is an only child."""
    actions: PositiveInt = 5
    noise: float = Field(0.5, ge=0, le=1)
    """The share of training leaves that redraw their action in `noisy`."""
    embedding: PositiveInt = 300
    hidden: PositiveInt = 64
    batch: PositiveInt = 32
    length: PositiveFloat = 1.0
    """The share of the paper's number of batches to train for."""
    learning_rate: PositiveFloat = 1e-3
    entropy: float = Field(0.2, ge=0)
    baseline: bool = False
    """Subtract the batch's mean reward. The upper layers of `residual` did not choose the action, so their
    loss has no lower bound once advantages can be negative."""
    epsilon: float = Field(0.2, ge=0, le=1)
    """How often a value-based method takes a random action."""

    def perform(self, run: Run) -> Result:
        branching = (*self.branching[:-1], 1) if run.task == "ambiguous" else self.branching
        train, test = grow(branching, self.actions, self.noise if run.task == "noisy" else 0)
        vectors = torch.randn(int(test.nodes.max()) + 1, self.embedding)

        name, value_based = run.method.removesuffix("-q"), run.method.endswith("-q")
        seen = {"base": slice(0, 1), "oracle": slice(1, 2)}.get(name, slice(None))
        method: Method = "residual" if name == "residual" else "sum"
        network = LayeredMLP(len(train.nodes[seen]), [self.embedding, self.hidden, self.actions])
        optimiser = torch.optim.Adam(network.parameters(), self.learning_rate, fused=True)
        loss = self._value_loss if value_based else self._policy_loss

        splits = {"train": train, "test": test}
        states = {split: vectors[leaves.nodes[seen]] for split, leaves in splits.items()}
        interval = max(1, round(BATCHES[run.task] * self.length / EVALUATIONS))
        rewards: dict[str, list[Tensor]] = {split: [] for split in splits}
        for evaluation in range(EVALUATIONS + 1):
            for batch in torch.randint(len(train.actions), (interval if evaluation else 0, self.batch)):
                optimiser.zero_grad()
                outputs = network(states["train"].index_select(1, batch))
                torch.autograd.backward(loss(outputs, method, train.actions[batch]))
                optimiser.step()
            with torch.no_grad():
                for split, leaves in splits.items():
                    rewards[split].append(
                        (network(states[split]).sum(0).argmax(-1) == leaves.actions).double()
                    )
        return _result(rewards, interval, "value-based" if value_based else "policy gradient")

    def _policy_loss(self, logits: Tensor, method: Method, right: Tensor) -> Tensor:
        actions = torch.multinomial(log_policies(logits.detach(), method)[0].exp(), 1).squeeze(-1)
        rewards = (actions == right).float()
        advantages = rewards - self.baseline * rewards.mean()
        return ResidualLoss(method, self.entropy).forward(logits, actions, advantages)

    def _value_loss(self, values: Tensor, method: Method, right: Tensor) -> Tensor:
        explore = torch.rand(right.shape) < self.epsilon
        actions = torch.where(explore, torch.randint(self.actions, right.shape), values.sum(0).argmax(-1))
        return value_loss(values[:, torch.arange(len(right)), actions], method, (actions == right).float())


def _result(rewards: Mapping[str, list[Tensor]], interval: int, family: str) -> Result:
    """`rewards` holds, for each split and evaluation, the greedy reward on every leaf."""
    means = {split: [float(leaves.mean()) for leaves in history] for split, history in rewards.items()}
    x = [interval * evaluation for evaluation in range(EVALUATIONS + 1)]
    return Result(
        metrics={
            "reward, train": means["train"][-1],
            "reward, test": means["test"][-1],
            "area under the training curve": fmean(means["train"]),
        },
        curves={f"reward, {split} ({family})": Curve(x, y) for split, y in means.items()},
        episodes={
            split: Episodes(history[-1].tolist(), [1] * len(history[-1]))
            for split, history in rewards.items()
        },
    )

"""A layered policy for Wordcraft: each layer matches a query, made from the state, against the table."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from kgcache.experiments.paper.wordcraft_game import Observation, WordcraftEnv
from kgcache.policy.network import LayeredMLP


class Rollout(NamedTuple):
    logits: Tensor
    """[layers, 2 steps, episodes, slots]"""
    actions: Tensor
    """[2 steps, episodes]"""
    rewards: Tensor
    """[episodes]"""


class Picker(nn.Module):
    def __init__(self, vectors: Tensor, hidden: int) -> None:
        """`vectors` is [layers, entities, size]: each entity's own embedding, then its classes'."""
        super().__init__()
        layers, _, size = vectors.shape
        self.vectors = vectors
        self.encode = LayeredMLP(layers, [size, hidden], gain=1)
        self.query = LayeredMLP(layers, [3 * hidden, 2 * hidden, hidden])
        # Each layer learns a weight for resembling the goal, and one for being the slot already picked.
        self.likeness = nn.Parameter(torch.zeros(layers, 1, 1))
        self.again = nn.Parameter(torch.zeros(layers, 1, 1))

    def play(
        self, envs: Sequence[WordcraftEnv], states: Sequence[Observation], greedy: bool = False
    ) -> Rollout:
        """Finish the episodes that have just been reset to `states`."""
        codes = self.encode(self.vectors)
        goal = codes.index_select(1, torch.tensor([state["goal"] for state in states]))
        slots = torch.from_numpy(np.stack([state["table"] for state in states]))
        table = codes.index_select(1, slots.flatten()).unflatten(1, slots.shape)
        picked = torch.zeros(slots.shape)
        logits, actions = [], []
        for _ in range(2):
            logits.append(self._logits(goal, table, picked))
            acting = logits[-1].detach().sum(0).softmax(-1)
            actions.append(acting.argmax(-1) if greedy else torch.multinomial(acting, 1).squeeze(-1))
            rewards = [env.step(action)[1] for env, action in zip(envs, actions[-1].tolist(), strict=True)]
            picked = nn.functional.one_hot(actions[-1], slots.shape[1]).float()
        return Rollout(torch.stack(logits, 1), torch.stack(actions), torch.tensor(rewards))

    def _logits(self, goal: Tensor, table: Tensor, picked: Tensor) -> Tensor:
        held = (table * picked.unsqueeze(-1)).sum(2)
        query = self.query(torch.cat([goal, held, table.mean(2)], -1)) + self.likeness * goal
        # Softmax ignores what all slots share, so the root's gradient for it is rounding error. Adam would
        # follow that until the shared part drowned the other layers in float32.
        differences = table - table[:, :, :1]
        match: Tensor = (differences * query.unsqueeze(2)).sum(-1) * goal.shape[-1] ** -0.5
        return match + self.again * picked

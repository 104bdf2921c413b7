"""Advantage actor-critic over every layer at once, with a few KL-penalised steps on each batch (PPO)."""

import random
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from msgspec import Struct

from kgcache import limits
from kgcache.policy.bundle import Arrays, Words
from kgcache.policy.embeddings import Embeddings, Vector
from kgcache.policy.evaluation import Episode
from kgcache.policy.game import Playable
from kgcache.policy.history.encoder import HistoryEncoder
from kgcache.policy.history.features import CommandFeatures
from kgcache.policy.history.network import HistoryNetwork
from kgcache.policy.history.policy import HistoryPolicy
from kgcache.policy.history.rollout import Rollout
from kgcache.policy.history.vocabulary import Vocabulary
from kgcache.policy.hyperparameters import MAX_WIDTH, Hyperparameters
from kgcache.policy.residual import ResidualLoss, diagnostics, value_loss
from kgcache.policy.returns import advantages
from kgcache.trees.tree import Tree

_CLIP = 9.0
"""A batch stops pushing an action once it has made it ten times likelier."""


class MetWords(Struct):
    met: set[str]


class HistoryLearner:
    def __init__(
        self,
        tree: Tree,
        hyper: Hyperparameters,
        layers: int,
        device: torch.device,
        embeddings: Embeddings | None,
        scorer: Callable[[Vocabulary, int, torch.Generator], HistoryNetwork],
    ) -> None:
        embeddings = embeddings or Embeddings(hyper.embedding_size, hyper.seed)
        limits.check(embeddings.size, MAX_WIDTH, "numbers in a word vector")
        self._hyper, self._vocabulary = hyper, Vocabulary(embeddings, layers)
        self._encoder = HistoryEncoder(tree, hyper.text, hyper.history)
        self.arrays: Arrays = {}
        generator = torch.Generator().manual_seed(hyper.seed)
        self.modules = self.network = scorer(self._vocabulary, hyper.hidden, generator).to(device)
        # Little momentum: the layers' steps add up, and each must follow those above it closely.
        self.optimizer = torch.optim.AdamW(
            self.network.parameters(), betas=(0.5, 0.99), weight_decay=hyper.weight_decay, fused=True
        )

    @property
    def notes(self) -> MetWords:
        return MetWords(self._vocabulary.met)

    @notes.setter
    def notes(self, notes: MetWords) -> None:
        self._vocabulary.met = notes.met

    def learn(self, games: Sequence[Playable], played: int, rng: random.Random) -> tuple[list[Episode], Any]:
        rollouts = [Rollout(game, self._encoder, self.network, self._hyper, rng) for game in games]
        log = self._update(rollouts) if any(rollout.actions for rollout in rollouts) else {}
        return [rollout.episode for rollout in rollouts], log

    def export(self) -> tuple[dict[str, Any], Words, Arrays]:
        hyper, embeddings = self._hyper, self._vocabulary.embeddings
        arrays = {name: weight.cpu().numpy().copy() for name, weight in self.network.state_dict().items()}
        arrays["vectors"] = np.array(list(embeddings.table.values()), np.float32).reshape(-1, embeddings.size)
        settings = {"embedding_size": embeddings.size, "embedding_seed": embeddings.seed}
        words = Words(sorted(self._vocabulary.met), list(embeddings.table))
        return settings | {"text": hyper.text, "history": hyper.history}, words, arrays

    def policy(self) -> HistoryPolicy | None:
        """A subclass of `HistoryNetwork` acts in torch, since no bundle describes it."""

        @torch.inference_mode()
        def hidden(view: CommandFeatures) -> Vector:
            return self.network.hidden(self.network.batch([view])).cpu().numpy()

        return (
            None
            if type(self.network) is HistoryNetwork
            else HistoryPolicy(self._encoder, hidden, self.export()[2])
        )

    def _update(self, rollouts: Sequence[Rollout]) -> dict[str, float]:
        hyper, device = self._hyper, self.network.device
        batch = self.network.batch([view for rollout in rollouts for view in rollout.views])
        actions = torch.tensor([a for rollout in rollouts for a in rollout.actions], device=device)
        estimates = [a for r in rollouts for a in advantages(r.rewards, r.values, hyper.gamma, hyper.gae)]
        gains = torch.tensor(estimates, device=device)
        returns = gains + torch.tensor([v for r in rollouts for v in r.values[:-1]], device=device)
        # The floor keeps a batch with nothing to learn from being blown up into noise.
        gains = (gains - gains.mean()) / (gains.std(correction=0) + 0.05)
        reinforce = ResidualLoss(hyper.method, hyper.entropy, _CLIP, hyper.kl)
        for epoch in range(hyper.epochs):
            logits, values = self.network(batch)
            if epoch == 0:
                old = logits.detach()
            loss = reinforce(logits, actions, gains, batch.admissible, old)
            chosen = values[:, torch.arange(len(actions), device=device), actions]
            loss = loss + hyper.value * value_loss(chosen, hyper.method, returns)
            self.optimizer.zero_grad()
            torch.autograd.backward(loss)
            self.optimizer.step()
        return {"loss": loss.item(), **diagnostics(logits, old, batch.admissible)}

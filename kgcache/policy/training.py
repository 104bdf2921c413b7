"""Advantage actor-critic over every layer at once, with a few KL-penalised steps on each batch (PPO)."""

import random
from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.policy.agent import Agent
from kgcache.policy.bundle import Bundle, Settings, Training, Words
from kgcache.policy.embeddings import Embeddings
from kgcache.policy.evaluation import Episode, Playable, means
from kgcache.policy.hyperparameters import MAX_WIDTH, Hyperparameters
from kgcache.policy.lexicon import Lexicon
from kgcache.policy.methods import log_policies, policy_loss, value_loss
from kgcache.policy.perception import Perception
from kgcache.policy.rollout import Rollout, roll
from kgcache.policy.scorer import Scorer
from kgcache.progress import Progress, silent
from kgcache.trees.tree import Tree

_MAX_RATIO = 10.0
"""A batch stops pushing an action once it has made it this many times likelier."""


class Trainer:
    """The same games, tree, hyperparameters and vectors give the same policy, interrupted or not."""

    def __init__(
        self,
        games: Sequence[Playable],
        tree: Tree,
        hyper: Hyperparameters | None = None,
        embeddings: Embeddings | None = None,
        *,
        device: str = "cpu",
        scorer: Callable[[Lexicon, int, torch.Generator], Scorer] = Scorer,
    ) -> None:
        if not games:
            raise InvalidInput("There are no games to train on. Make some with `kgcache games generate`.")
        self.games, self.tree = games, tree
        self.hyper = hyper = hyper or Hyperparameters()
        embeddings = embeddings or Embeddings(hyper.embedding_size, hyper.seed)
        limits.check(embeddings.size, MAX_WIDTH, "numbers in a word vector")
        lexicon = Lexicon(embeddings, 1 if hyper.method == "base" else tree.depth + 1)
        generator = torch.Generator().manual_seed(hyper.seed)
        self.scorer = scorer(lexicon, hyper.hidden, generator).to(find_device(device))
        # Little momentum: the layers' steps add up, and each must follow those above it closely.
        self.optimizer = torch.optim.AdamW(
            self.scorer.parameters(), betas=(0.5, 0.99), weight_decay=hyper.weight_decay, fused=True
        )
        self.curve: list[Episode] = []
        """Every game played so far."""
        self._perception = Perception(tree, hyper.text)

    @property
    def finished(self) -> bool:
        return len(self.curve) >= self.hyper.episodes

    @property
    def recent(self) -> list[Episode]:
        """The last tenth of the curve."""
        return self.curve[-max(1, len(self.curve) // 10) :]

    def train(self, progress: Progress = silent) -> Agent:
        while not self.finished:
            self.step()
            progress("training", len(self.curve), self.hyper.episodes)
        return Agent(self.bundle().manifest, self.scorer)

    def step(self) -> None:
        """Play one batch of games and learn from it."""
        hyper, played = self.hyper, len(self.curve)
        rng = random.Random(f"{hyper.seed} {played}")
        games = rng.sample(self.games, min(hyper.batch, len(self.games), hyper.episodes - played))
        rollouts = [Rollout(game, hyper.dropout, rng) for game in games]
        roll(rollouts, self._perception, self.scorer, hyper.max_steps, rng)
        for group in self.optimizer.param_groups:
            group["lr"] = hyper.learning_rate * (1 - hyper.anneal * played / hyper.episodes)
        if any(rollout.actions for rollout in rollouts):
            self._update(rollouts)
        self.curve += [rollout.episode for rollout in rollouts]

    def _update(self, rollouts: Sequence[Rollout]) -> None:
        hyper, device = self.hyper, self.scorer.device
        batch = self.scorer.batch([view for rollout in rollouts for view in rollout.views])
        actions = torch.tensor([a for rollout in rollouts for a in rollout.actions], device=device)
        steps = torch.arange(len(actions), device=device)
        advantages = torch.tensor(
            [a for r in rollouts for a in r.advantages(hyper.gamma, hyper.gae)], device=device
        )
        returns = advantages + torch.tensor([v for r in rollouts for v in r.values[:-1]], device=device)
        # The floor keeps a batch with nothing to learn from being blown up into noise.
        advantages = (advantages - advantages.mean()) / (advantages.std(correction=0) + 0.05)

        for epoch in range(hyper.epochs):
            logits, values = self.scorer(batch)
            log_pi = log_policies(logits, hyper.method, batch.admissible)
            if epoch == 0:
                log_old = log_pi.detach()
            weights = step_weights(advantages, log_pi.detach()[:, steps, actions], log_old[:, steps, actions])
            loss = (
                policy_loss(log_pi, actions, weights, hyper.entropy)
                + hyper.kl * (log_old.exp() * (log_old - log_pi)).sum((0, 2)).mean()
                + hyper.value * value_loss(values[:, steps, actions], hyper.method, returns)
            )
            self.optimizer.zero_grad()
            torch.autograd.backward(loss)
            self.optimizer.step()

    def bundle(self, vectors: str | None = None) -> Bundle:
        """The policy as it stands. `vectors` names the file that the embeddings came from."""
        hyper, lexicon = self.hyper, self.scorer.lexicon
        embeddings = lexicon.embeddings
        reward, _ = means(self.recent)
        training = Training(len(self.games), sum(episode.steps for episode in self.curve), reward, vectors)
        settings = Settings(
            hyper.model_dump(),
            training,
            lexicon.layers,
            hyper.hidden,
            embeddings.size,
            embeddings.seed,
            text=hyper.text,
        )
        arrays = {name: weight.cpu().numpy().copy() for name, weight in self.scorer.state_dict().items()}
        arrays["vectors"] = np.array(list(embeddings.table.values()), np.float32).reshape(-1, embeddings.size)
        return Bundle(self.tree, settings, Words(sorted(lexicon.met), list(embeddings.table)), arrays)


def step_weights(advantages: Tensor, log_pi: Tensor, log_old: Tensor) -> Tensor:
    """What multiplies ∇ log πᵢ(a) for each layer i and step, given πᵢ(a) now and when π₀ sampled a."""
    ratio = (log_pi - log_old).clamp(max=10).exp()
    # A layer is blamed for an action only as far as it would have taken it. Otherwise it could lower
    # log πᵢ(a) for ever, while the layers below went on raising it.
    blame = (log_old - log_old[0]).exp().clamp(max=1)
    return advantages * ratio * torch.where(advantages < 0, blame, ratio < _MAX_RATIO)


def find_device(name: str) -> torch.device:
    try:
        torch.zeros(1, device=name).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).split("\n")[0][:120].rstrip(".")
        raise InvalidInput(
            f"Cannot train on the device {name!r}: {reason}. Leave it out to use the CPU."
        ) from error
    return torch.device(name)

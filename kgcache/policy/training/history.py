"""Train the history architecture from reward alone, by a few KL-penalised steps of PPO on each whole batch."""

import random
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from msgspec import Struct

from kgcache import limits
from kgcache.policy.bundle import Arrays, Bundle, Words
from kgcache.policy.embeddings import Embeddings, Vector
from kgcache.policy.evaluation import Episode
from kgcache.policy.game import Playable, close, over
from kgcache.policy.history.commands import Phrase, PhrasedCommand
from kgcache.policy.history.features import CommandFeatures, Screen
from kgcache.policy.history.featurizer import HistoryFeaturizer
from kgcache.policy.history.memory import History
from kgcache.policy.history.network import HistoryNetwork
from kgcache.policy.history.policy import HistoryPolicy
from kgcache.policy.history.vocabulary import Vocabulary
from kgcache.policy.hyperparameters import MAX_WIDTH, Hyperparameters
from kgcache.policy.residual import ResidualLoss, diagnostics, value_loss
from kgcache.policy.softmax import softmax
from kgcache.policy.training.ppo import advantages
from kgcache.trees.tree import Tree

_CLIP = 9.0
"""A batch stops pushing an action once it has made it ten times likelier."""


_UNKNOWN = 0.3
"""The share of the hidden phrases that lose every class, like a name that no source knows."""


class _ClassDropout:
    """For one game, make some phrases look as unseen ones will: known only from some class upward.

    That teaches the layers above to manage alone, and the agent to search when they cannot.
    """

    def __init__(self, rate: float, rng: random.Random) -> None:
        self._rate, self._rng = rate, rng
        self._phrases = {"": Phrase()}

    def __call__(self, command: PhrasedCommand) -> PhrasedCommand:
        verb, thing, place = command
        known = self._phrases.get
        return PhrasedCommand(
            verb, known(thing.text) or self._draw(thing), known(place.text) or self._draw(place)
        )

    def _draw(self, phrase: Phrase) -> Phrase:
        if self._rng.random() < self._rate:
            every = len(phrase.classes)
            hidden = every if self._rng.random() < _UNKNOWN else self._rng.randint(1, every - 1)
            phrase = phrase._replace(classes=((),) * hidden + phrase.classes[hidden:])
        self._phrases[phrase.text] = phrase
        return phrase


class _Episode:
    """One game, sampled from π₀ until it ends or `max_steps` have been played."""

    def __init__(
        self,
        game: Playable,
        featurizer: HistoryFeaturizer,
        scorer: HistoryNetwork,
        hyper: Hyperparameters,
        rng: random.Random,
    ) -> None:
        self.views: list[CommandFeatures] = []
        self.actions: list[int] = []
        self.rewards: list[float] = []
        self.values: list[float] = []
        """One for each state: the last is 0 if the game ended there, and an estimate if it was cut off."""
        turn, memory, dropout = game.reset(), History(), _ClassDropout(hyper.dropout, rng)
        # Some games go without the description or the inventory, so that a client may leave them out.
        described, inventoried = rng.random() < 0.7, rng.random() < 0.7
        while not over(turn):
            screen = Screen(turn.observation, turn.description * described, turn.inventory * inventoried)
            view = featurizer.view(memory, turn.commands, screen)
            view = view._replace(commands=[dropout(command) for command in view.commands])
            batch = scorer.batch([view])
            scorer.vocabulary.meet(batch.phrases)
            with torch.inference_mode():
                logits, values = scorer.rows(batch).sum(0).cpu().numpy().T
            pi = softmax(logits)
            self.values.append(float(pi @ values))
            if len(self.actions) == hyper.max_steps:
                break
            [action] = rng.choices(range(len(pi)), pi.tolist())
            memory.last = featurizer.read(turn.commands[action]).keys
            turn = game.step(turn.commands[action])
            memory.record(turn.reward)
            self.views.append(view)
            self.actions.append(action)
            self.rewards.append(turn.reward)
        else:
            self.values.append(0.0)
        close(game)
        self.episode = Episode.ending(game, turn, len(self.actions))


class MetWords(Struct):
    """What a checkpoint keeps besides arrays."""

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
        self._featurizer = HistoryFeaturizer(tree, hyper.text, hyper.history)
        generator = torch.Generator().manual_seed(hyper.seed)
        self.network = scorer(self._vocabulary, hyper.hidden, generator).to(device)
        # There is little momentum, because the layers' steps add up and each must follow those above it closely.
        self.optimizer = torch.optim.AdamW(
            self.network.parameters(), betas=(0.5, 0.99), weight_decay=hyper.weight_decay, fused=True
        )

    @property
    def state(self) -> MetWords:
        return MetWords(self._vocabulary.met)

    def dump(self) -> Arrays:
        return {}

    def restore(self, state: MetWords, arrays: Arrays) -> None:
        self._vocabulary.met = state.met

    def learn(self, games: Sequence[Playable], played: int, rng: random.Random) -> tuple[list[Episode], Any]:
        rollouts = [_Episode(game, self._featurizer, self.network, self._hyper, rng) for game in games]
        log = self._update(rollouts) if any(rollout.actions for rollout in rollouts) else {}
        return [rollout.episode for rollout in rollouts], log

    def export(self, best: bool) -> tuple[dict[str, Any], Words, Arrays]:
        """The current weights, whatever `best` is, since it holds no trials."""
        hyper, embeddings = self._hyper, self._vocabulary.embeddings
        arrays = {name: weight.cpu().numpy().copy() for name, weight in self.network.state_dict().items()}
        arrays["vectors"] = np.array(list(embeddings.table.values()), np.float32).reshape(-1, embeddings.size)
        settings = {"embedding_size": embeddings.size, "embedding_seed": embeddings.seed}
        words = Words(sorted(self._vocabulary.met), list(embeddings.table))
        return settings | {"text": hyper.text, "history": hyper.history}, words, arrays

    def policy(self, bundle: Bundle) -> HistoryPolicy | None:
        """A subclass of `HistoryNetwork` acts in torch, since no bundle describes it."""

        @torch.inference_mode()
        def hidden(view: CommandFeatures) -> Vector:
            return self.network.hidden(self.network.batch([view])).cpu().numpy()

        return None if type(self.network) is HistoryNetwork else HistoryPolicy(bundle, hidden)

    def _update(self, rollouts: Sequence[_Episode]) -> dict[str, float]:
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

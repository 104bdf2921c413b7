"""Train a policy on games, a batch of episodes at a time."""

import random
from collections.abc import Callable, Sequence

import torch

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.policy.agent import Agent
from kgcache.policy.architectures import HISTORY
from kgcache.policy.bundle import Bundle, Settings, Training, check_room
from kgcache.policy.embeddings import Embeddings
from kgcache.policy.evaluation import Episode, means
from kgcache.policy.game import Playable
from kgcache.policy.history.learner import HistoryLearner
from kgcache.policy.history.network import HistoryNetwork
from kgcache.policy.history.vocabulary import Vocabulary
from kgcache.policy.hyperparameters import Hyperparameters
from kgcache.policy.reader.learner import ReaderLearner
from kgcache.progress import Progress, silent
from kgcache.trees.tree import Tree


class Trainer:
    """The same games, tree, hyperparameters and vectors give the same policy, interrupted or not.

    It plays one episode at a time. `embeddings` and `scorer` belong to the `history` architecture, and choose it.
    """

    def __init__(
        self,
        games: Sequence[Playable],
        tree: Tree,
        hyper: Hyperparameters | None = None,
        embeddings: Embeddings | None = None,
        *,
        device: str = "cpu",
        scorer: Callable[[Vocabulary, int, torch.Generator], HistoryNetwork] | None = None,
    ) -> None:
        if not games:
            raise InvalidInput("There are no games to train on. Make some with `kgcache games generate`.")
        hyper = hyper or Hyperparameters()
        if embeddings or scorer:
            hyper = Hyperparameters(**{"architecture": HISTORY} | hyper.model_dump(exclude_unset=True))
            if hyper.architecture != HISTORY:
                raise InvalidInput(f"Only the {HISTORY} architecture uses word vectors. Leave them out.")
        check_room(tree)
        self.games, self.tree, self.hyper, self.embeddings = games, tree, hyper, embeddings
        self._layers = layers = 1 if hyper.method == "base" else tree.depth + 1
        self.learner: ReaderLearner | HistoryLearner
        if hyper.architecture == HISTORY:
            self.learner = HistoryLearner(
                tree, hyper, layers, find_device(device), embeddings, scorer or HistoryNetwork
            )
        else:
            limits.check(
                2 * hyper.features * layers * hyper.hidden, limits.BUNDLE_BYTES // 2, "bytes of weights"
            )
            self.learner = ReaderLearner(games, tree, hyper, layers, find_device(device))
        self.curve: list[Episode] = []
        """Every game played so far."""
        self.log: list[dict[str, float]] = []
        """For each update: its loss, π₀'s KL and entropy, and each layer's share of the logits."""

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
        return Agent(
            self.bundle(), self.learner.policy() if isinstance(self.learner, HistoryLearner) else None
        )

    def step(self) -> None:
        """Play one batch of games and learn from it."""
        hyper, played = self.hyper, len(self.curve)
        rng = random.Random(f"{hyper.seed} {played}")
        games = rng.sample(self.games, min(hyper.batch, len(self.games), hyper.episodes - played))
        for group in self.learner.optimizer.param_groups:
            group["lr"] = hyper.learning_rate * (1 - hyper.anneal * played / hyper.episodes)
        episodes, log = self.learner.learn(games, played, rng)
        self.curve += episodes
        if log:
            self.log.append({"episodes": len(self.curve), **log})

    def bundle(self, vectors: str | None = None) -> Bundle:
        """The policy as it stands. `vectors` names the file that the embeddings came from."""
        hyper, (own, words, arrays) = self.hyper, self.learner.export()
        reward = means(self.recent)[0] if self.curve else 0.0
        training = Training(len(self.games), sum(episode.steps for episode in self.curve), reward, vectors)
        settings = Settings(
            hyper.model_dump(), training, self._layers, hyper.hidden, hyper.architecture, **own
        )
        return Bundle(self.tree, settings, words, arrays)


def find_device(name: str) -> torch.device:
    try:
        torch.zeros(1, device=name).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).split("\n")[0][:120].rstrip(".")
        raise InvalidInput(
            f"Cannot train on the device {name!r}: {reason}. Leave it out to use the CPU."
        ) from error
    return torch.device(name)

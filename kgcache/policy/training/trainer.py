"""Train a policy on games or on recorded episodes, a batch at a time."""

import random
import warnings
from collections.abc import Callable, Sequence
from functools import lru_cache

import torch

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.policy.agent import Agent
from kgcache.policy.architectures import HISTORY
from kgcache.policy.bundle import Bundle, Settings, Training, check_room
from kgcache.policy.conformance import checked
from kgcache.policy.embeddings import Embeddings
from kgcache.policy.evaluation import Episode, means
from kgcache.policy.game import Playable
from kgcache.policy.history.network import HistoryNetwork
from kgcache.policy.history.vocabulary import Vocabulary
from kgcache.policy.home import stored_tree
from kgcache.policy.hyperparameters import Hyperparameters
from kgcache.policy.training.history import HistoryLearner
from kgcache.policy.training.learner import ReaderLearner
from kgcache.policy.training.recording import Recording
from kgcache.policy.training.survey import survey, tree_of
from kgcache.policy.transcripts import Transcript
from kgcache.progress import Progress, silent
from kgcache.trees.tree import Tree

_LEAST_BATCHES = 20
"""A few recorded episodes are repeated until at least this many batches have been cloned, unless `passes` is set."""


class Trainer:
    """The same inputs give the same policy, whether or not the run is interrupted.

    `tree` is a tree or a stored tree's name. Without one, it builds a WordNet tree of the objects that it meets.
    It first clones the `demonstrations`, and then plays the `games`, one episode at a time. Either may be empty.
    With `start`, it goes on from that policy's weights and tree. `embeddings` and `scorer` belong to the `history`
    architecture, and choose it.
    """

    def __init__(
        self,
        games: Sequence[Playable],
        tree: Tree | str | None = None,
        hyper: Hyperparameters | None = None,
        embeddings: Embeddings | None = None,
        *,
        demonstrations: Sequence[Transcript] = (),
        start: Bundle | Agent | None = None,
        device: str = "cpu",
        scorer: Callable[[Vocabulary, int, torch.Generator], HistoryNetwork] | None = None,
    ) -> None:
        self.games, self.recordings = (
            checked(games),
            [Recording(each) for each in demonstrations if each.moves],
        )
        self.start, self.embeddings = start.bundle if isinstance(start, Agent) else start, embeddings
        if not (self.games or self.recordings):
            raise InvalidInput("There are no games to train on. Make some with `kgcache games generate`.")
        self.hyper = hyper = _completed(hyper or Hyperparameters(), bool(embeddings or scorer), self.start)
        if hyper.architecture == HISTORY and (self.recordings or self.start):
            raise InvalidInput(
                f"The {HISTORY} architecture learns only from reward and from scratch. Use the reader to learn from "
                "recorded episodes or to go on from another policy."
            )
        self.tree = self._tree(stored_tree(tree) if isinstance(tree, str) else tree, demonstrations)
        check_room(self.tree)

        self._layers = layers = 1 if hyper.method == "base" else self.tree.depth + 1
        self.learner: ReaderLearner | HistoryLearner
        if hyper.architecture == HISTORY:
            network = scorer or HistoryNetwork
            self.learner = HistoryLearner(self.tree, hyper, layers, find_device(device), embeddings, network)
        else:
            limits.check(
                2 * hyper.features * layers * hyper.hidden, limits.BUNDLE_BYTES // 2, "bytes of weights"
            )
            self.learner = ReaderLearner(
                self.games, self.recordings, self.tree, hyper, layers, find_device(device), self.start
            )
        self._to_clone = hyper.passes * len(self.recordings)
        if self.recordings and "passes" not in hyper.model_fields_set:
            self._to_clone = max(self._to_clone, _LEAST_BATCHES * min(hyper.batch, len(self.recordings)))
        self.cloned = 0
        """How many recorded episodes it has cloned so far, counting each pass."""
        self.curve: list[Episode] = []
        """Every game played so far."""
        self.log: list[dict[str, float]] = []
        """For each update: its loss, π₀'s KL and entropy, and each layer's share of the logits."""

    @property
    def progress(self) -> tuple[int, int]:
        """The episodes cloned and played so far, and how many there will be."""
        return self.cloned + len(self.curve), self._to_clone + (self.hyper.episodes if self.games else 0)

    @property
    def finished(self) -> bool:
        done, total = self.progress
        return done >= total

    @property
    def recent(self) -> list[Episode]:
        """The last tenth of the curve."""
        return self.curve[-max(1, len(self.curve) // 10) :]

    @property
    def warnings(self) -> list[str]:
        """What its user should know about the run so far."""
        return self.learner.warnings() if isinstance(self.learner, ReaderLearner) else []

    def train(self, progress: Progress = silent) -> Agent:
        while not self.finished:
            self.step()
            progress("training", *self.progress)
        for warning in self.warnings:
            warnings.warn(warning, stacklevel=2)
        return self.agent()

    def step(self) -> None:
        """Clone or play one batch of episodes, and learn from it."""
        hyper, played = self.hyper, len(self.curve)
        if self.cloned < self._to_clone and isinstance(self.learner, ReaderLearner):
            self._anneal(self.cloned / self._to_clone)
            batch = self._next_recordings()
            log = self.learner.clone(batch, random.Random(f"{hyper.seed} cloned {self.cloned}"))
            self.cloned += len(batch)
        else:
            self._anneal(played / hyper.episodes)
            rng = random.Random(f"{hyper.seed} {played}")
            games = rng.sample(self.games, min(hyper.batch, len(self.games), hyper.episodes - played))
            episodes, log = self.learner.learn(games, played, rng)
            self.curve += episodes
        if log:
            self.log.append({"episodes": self.progress[0], **log})

    def agent(self) -> Agent:
        """An agent that acts with `bundle()`. Asking for one does not change the run."""
        bundle = self.bundle()
        return Agent(
            bundle, self.learner.policy(bundle) if isinstance(self.learner, HistoryLearner) else None
        )

    def bundle(self, vectors: str | None = None) -> Bundle:
        """The current weights or, once the run is finished, those that did best in a trial on training games.

        `vectors` names the file that the embeddings came from.
        """
        hyper, (own, words, arrays) = self.hyper, self.learner.export(best=self.finished)
        reward = means(self.recent)[0] if self.curve else 0.0
        steps = sum(episode.steps for episode in self.curve) + sum(
            len(r.walkthrough()) for r in self.recordings
        )
        training = Training(len(self.games) + len(self.recordings), steps, reward, vectors)
        settings = Settings(
            hyper.model_dump(), training, self._layers, hyper.hidden, hyper.architecture, **own
        )
        return Bundle(self.tree, settings, words, arrays)

    def _tree(self, given: Tree | None, demonstrations: Sequence[Transcript]) -> Tree:
        if self.start and given and given.id != self.start.tree.id:
            raise InvalidInput("A policy can go on learning only with its own tree. Leave the tree out.")
        if tree := given or (self.start and self.start.tree):
            return tree
        recorded = {command for each in demonstrations for move in each.moves for command in move.commands}
        return tree_of(sorted(recorded.union(survey(self.games))))

    def _next_recordings(self) -> list[Recording]:
        """Each pass takes the recordings in a new random order."""
        number, at = divmod(self.cloned, len(self.recordings))
        order = _order(self.hyper.seed, number, len(self.recordings))
        return [
            self.recordings[i] for i in order[at : at + min(self.hyper.batch, self._to_clone - self.cloned)]
        ]

    def _anneal(self, progress: float) -> None:
        for group in self.learner.optimizer.param_groups:
            group["lr"] = self.hyper.learning_rate * (1 - self.hyper.anneal * progress)


@lru_cache(1)
def _order(seed: int, number: int, count: int) -> list[int]:
    return random.Random(f"{seed} pass {number}").sample(range(count), count)


def _completed(hyper: Hyperparameters, history: bool, start: Bundle | None) -> Hyperparameters:
    """Fill in the hyperparameters that other arguments decide, and refuse any that contradict them."""
    given = hyper.model_dump(exclude_unset=True)
    if history and given.setdefault("architecture", HISTORY) != HISTORY:
        raise InvalidInput(f"Only the {HISTORY} architecture uses word vectors. Leave them out.")
    if start:
        earlier = start.settings
        for name, value in ("architecture", earlier.architecture), ("hidden", earlier.hidden):
            if given.setdefault(name, value) != value:
                raise InvalidInput(f"The policy to start from has {name}={value}. Leave {name} as it is.")
        method = given.setdefault("method", earlier.hyperparameters.get("method", "residual"))
        if (method == "base") != (earlier.layers == 1):
            raise InvalidInput(
                f"The policy to start from has {earlier.layers} layers, so it cannot learn by {method}."
            )
    return Hyperparameters(**given) if history or start else hyper


def find_device(name: str) -> torch.device:
    try:
        torch.zeros(1, device=name).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).split("\n")[0][:120].rstrip(".")
        raise InvalidInput(
            f"Cannot train on the device {name!r}: {reason}. Leave it out to use the CPU."
        ) from error
    return torch.device(name)

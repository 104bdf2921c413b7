"""Play a training game, keeping what the update needs."""

import random

import torch

from kgcache.policy.agent import softmax
from kgcache.policy.evaluation import Episode
from kgcache.policy.game import Playable, close, over
from kgcache.policy.history.commands import Phrase, PhrasedCommand
from kgcache.policy.history.encoder import HistoryEncoder
from kgcache.policy.history.features import CommandFeatures, Screen
from kgcache.policy.history.memory import History
from kgcache.policy.history.network import HistoryNetwork
from kgcache.policy.hyperparameters import Hyperparameters

_UNKNOWN = 0.3
"""The share of hidden phrases that lose every class, as a name that no source knows has none."""


class ClassDropout:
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


class Rollout:
    """A game sampled from π₀ to its end, or for `max_steps`."""

    def __init__(
        self,
        game: Playable,
        encoder: HistoryEncoder,
        scorer: HistoryNetwork,
        hyper: Hyperparameters,
        rng: random.Random,
    ) -> None:
        self.views: list[CommandFeatures] = []
        self.actions: list[int] = []
        self.rewards: list[float] = []
        self.values: list[float] = []
        """One for each state: the last is 0 if the game ended there, and an estimate if it was cut off."""
        turn, memory, dropout = game.reset(), History(), ClassDropout(hyper.dropout, rng)
        # Some games go without each, so that a client may leave them out.
        described, inventoried = rng.random() < 0.7, rng.random() < 0.7
        while not over(turn):
            screen = Screen(turn.observation, turn.description * described, turn.inventory * inventoried)
            view = encoder.view(memory, turn.commands, screen)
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
            memory.last = encoder.read(turn.commands[action]).keys
            turn = game.step(turn.commands[action])
            memory.record(turn.reward)
            self.views.append(view)
            self.actions.append(action)
            self.rewards.append(turn.reward)
        else:
            self.values.append(0.0)
        close(game)
        self.episode = Episode.ending(game, turn, len(self.actions))

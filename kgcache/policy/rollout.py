"""Play training games side by side, keeping what the update needs."""

import random
from collections.abc import Sequence

import numpy as np
import torch

from kgcache.policy.commands import Command, Phrase
from kgcache.policy.evaluation import Episode, Playable, over
from kgcache.policy.features import Screen, View
from kgcache.policy.memory import Memory
from kgcache.policy.perception import Perception
from kgcache.policy.scorer import Scorer

_UNKNOWN = 0.3
"""The share of disguised phrases that lose every class, as a name that no source knows has none."""


class Disguise:
    """For one game, make some phrases look as unseen ones will: known only from some class upward.

    That teaches the layers above to manage alone, and the agent to search when they cannot.
    """

    def __init__(self, rate: float, rng: random.Random) -> None:
        self._rate, self._rng = rate, rng
        self._phrases = {"": Phrase()}

    def __call__(self, command: Command) -> Command:
        verb, thing, place = command
        known = self._phrases.get
        return Command(verb, known(thing.text) or self._draw(thing), known(place.text) or self._draw(place))

    def _draw(self, phrase: Phrase) -> Phrase:
        if self._rng.random() < self._rate:
            every = len(phrase.classes)
            hidden = every if self._rng.random() < _UNKNOWN else self._rng.randint(1, every - 1)
            phrase = phrase._replace(classes=((),) * hidden + phrase.classes[hidden:])
        self._phrases[phrase.text] = phrase
        return phrase


class Rollout:
    """One game in progress."""

    def __init__(self, game: Playable, dropout: float, rng: random.Random) -> None:
        self.game, self.turn = game, game.reset()
        self.views: list[View] = []
        self.actions: list[int] = []
        self.rewards: list[float] = []
        self.values: list[float] = []
        """One for each state: the last is 0 if the game ended there, and an estimate if it was cut off."""
        self._memory, self._disguise = Memory(), Disguise(dropout, rng)
        # Some games go without each, so that a client may leave them out.
        self._described, self._inventoried = rng.random() < 0.7, rng.random() < 0.7

    @property
    def episode(self) -> Episode:
        return Episode.ending(self.game, self.turn, len(self.actions))

    def look(self, perception: Perception) -> View:
        observation, description, inventory, commands, *_ = self.turn
        screen = Screen(observation, description * self._described, inventory * self._inventoried)
        view = perception.view(self._memory, commands, screen)
        return view._replace(commands=[self._disguise(command) for command in view.commands])

    def play(self, view: View, action: int, perception: Perception) -> None:
        command = self.turn.commands[action]
        self.turn = self.game.step(command)
        self._memory.last = perception.read(command).keys
        self._memory.record(self.turn.reward)
        self.views.append(view)
        self.actions.append(action)
        self.rewards.append(self.turn.reward)

    def advantages(self, gamma: float, gae: float) -> list[float]:
        """Generalised advantage estimates."""
        advantages, ahead = [], 0.0
        for t in reversed(range(len(self.rewards))):
            ahead = self.rewards[t] + gamma * self.values[t + 1] - self.values[t] + gamma * gae * ahead
            advantages.append(ahead)
        return advantages[::-1]


def roll(
    rollouts: Sequence[Rollout], perception: Perception, scorer: Scorer, max_steps: int, rng: random.Random
) -> None:
    """Sample every game from π₀ to its end, or for `max_steps`."""
    for t in range(max_steps + 1):
        running = [rollout for rollout in rollouts if not over(rollout.turn)]
        if not running:
            break
        views = [rollout.look(perception) for rollout in running]
        batch = scorer.batch(views)
        scorer.lexicon.meet(batch.phrases)
        with torch.inference_mode():
            outputs = scorer.rows(batch).sum(0).cpu().numpy()
        for rollout, view in zip(running, views, strict=True):
            rows, outputs = outputs[: len(view.commands)], outputs[len(view.commands) :]
            pi = np.exp(rows[:, 0] - rows[:, 0].max())
            rollout.values.append(float(pi @ rows[:, 1] / pi.sum()))
            if t < max_steps:
                rollout.play(view, rng.choices(range(len(pi)), pi.tolist())[0], perception)
    for rollout in rollouts:
        if over(rollout.turn):
            rollout.values.append(0.0)

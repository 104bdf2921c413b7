"""Play one training episode of the reader, and keep what an update needs of each step."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from kgcache.policy.evaluation import Episode
from kgcache.policy.game import Playable, Turn, close, over
from kgcache.policy.hyperparameters import Hyperparameters
from kgcache.policy.reader.batches import ADVISED, ALIKE
from kgcache.policy.reader.commands import Command, parse
from kgcache.policy.reader.features import View
from kgcache.policy.reader.goals import Task
from kgcache.policy.reader.memory import Memory
from kgcache.policy.reader.policy import OPTIONAL, Featurizer, penalise_repeats
from kgcache.policy.reader.scorer import Floats
from kgcache.policy.reader.texts import Facts, top_layer
from kgcache.policy.softmax import softmax
from kgcache.policy.step import Step
from kgcache.policy.training.teacher import Expert
from kgcache.validation import validated

_LIKELIEST, _OTHERS, _UNLIKELY = 16, 6, 1e-3
"""To save time, an update looks only at a step's likeliest commands and at a few others drawn at random."""
_MISPLACED = 0.2
"""The share of the hidden names that are given another object's classes, as the linker sometimes does."""

Behaviour = Callable[[Floats, list[int], int], int]
"""Chooses a command's index from π₀, the indices of the advised commands, and the number of the step."""


@dataclass
class Sample:
    view: View
    logits: Floats
    """[layers, commands]: the logits that it was played with, the repeat penalty included."""
    marks: list[int]
    action: int
    value: float
    reward: float


@dataclass
class Rollout:
    episode: Episode
    samples: list[Sample]
    last_value: float
    """0 if the game ended, and the critic's estimate if it was cut off."""


@dataclass
class Supervision:
    expert: Callable[[Turn], Expert]
    """Makes the expert from an episode's first turn."""
    task: Task | None
    script_steps: int = 0
    """If it is not 0, the expert is a script of this many steps, which must be followed."""


def greedy(pi: Floats, advised: list[int], step: int) -> int:
    return int(pi.argmax())


class Actor:
    """Plays with the learner's current weights. `names` are the objects that a hidden name may be mistaken for."""

    def __init__(
        self, featurizer: Featurizer, hyper: Hyperparameters, names: list[str], needs_goal: bool
    ) -> None:
        self._featurizer, self._hyper, self._names, self._needs_goal = featurizer, hyper, names, needs_goal
        self.reads: set[str] = set()
        """The optional texts that its games have had."""

    def play(
        self,
        game: Playable,
        score: Callable[[View], Floats],
        behaviour: Behaviour,
        supervision: Supervision | None,
        rng: random.Random,
    ) -> Rollout:
        hyper, turn, memory, samples = self._hyper, game.reset(), Memory(), list[Sample]()
        expert = supervision.expert(turn) if supervision else None
        max_steps = (supervision and supervision.script_steps) or hyper.max_steps
        self.reads.update(name for name in OPTIONAL if getattr(turn, name))
        # Some episodes go without each optional field, so that a client may leave it out.
        told = [name for name in (*OPTIONAL, "reward") if rng.random() >= hyper.text_dropout]
        told += ["goal"] * self._needs_goal
        name_facts, last_value = self._class_dropout(rng.random()), 0.0
        hidden_layers = rng.choice(range(3)) if rng.random() < hyper.dropout else -1
        while not over(turn):
            fields = {name: getattr(turn, name) for name in ("observation", "commands", *told)}
            view = self._featurizer.view(memory, validated(Step, fields), bool(samples), name_facts)
            role, facts = view.state[0]  # Class dropout also applies to what the goal mentions.
            view.state[0] = role, tuple(fact for fact in facts if _seen_above(fact, hidden_layers))
            outputs = penalise_repeats(score(view), view, hyper.repeat_penalty)
            logits, values = outputs.sum(0).T
            pi = softmax(logits)
            if len(samples) == max_steps:
                last_value = float(pi @ values)
                break

            commands, advice, aims = turn.commands, set[str](), list[Command]()
            # The networks learn to carry out the task that the goal model gives them. While that is another than the
            # teacher's, its advice would teach them to disobey, and the wrong guess would never be ruled out.
            understood = not supervision or not self._featurizer.goals or view.task == supervision.task
            if expert and supervision and (understood or supervision.script_steps):
                advice, aims = expert.advise(), expert.aims()
            action = behaviour(pi, [i for i, text in enumerate(commands) if text in advice], len(samples))
            turn, memory.last = game.step(commands[action]), commands[action]
            if expert and not expert.watch(commands[action], turn):
                advice.discard(commands[action])  # It proved useless, as opening an open door does.
            elif advice and turn.reward > 0:
                advice.add(commands[action])
            if not understood:
                advice.clear()

            kept = _contested(pi, {action, *(i for i, text in enumerate(commands) if text in advice)}, rng)
            marks = _marks([parse(commands[i]) for i in kept], advice, aims, memory)
            reward = turn.reward / (turn.max_score or 1)
            seen = _narrowed(view, kept), outputs[:, kept, 0]
            samples.append(Sample(*seen, marks, kept.index(action), float(pi @ values), reward))
        close(game)
        return Rollout(Episode.ending(game, turn, len(samples)), samples, last_value)

    def _class_dropout(self, seed: float) -> Callable[[str], Facts]:
        """For one episode, make some things look as unseen ones will: known only from some class upward, or misplaced.

        That teaches the upper layers to manage alone, and teaches the agent to search when they cannot.
        """
        true_facts = self._featurizer.parser.name_facts

        @cache
        def name_facts(name: str) -> Facts:
            rng, facts = random.Random(f"{seed} {name}"), true_facts(name)
            if rng.random() >= self._hyper.dropout:
                return facts
            modifiers = tuple(fact for fact in facts if top_layer(fact) is None)
            if self._names and rng.random() < _MISPLACED:
                facts = true_facts(rng.choice(self._names))
            tops = {fact: top for fact in facts if (top := top_layer(fact)) is not None}
            lowest = rng.choice([0, *sorted(set(tops.values()))])
            return (*modifiers, *(fact for fact, top in tops.items() if top > lowest))

        return name_facts


def _seen_above(fact: str, layer: int) -> bool:
    return (top := top_layer(fact)) is None or top > layer


def _contested(pi: Floats, needed: set[int], rng: random.Random) -> list[int]:
    likeliest = np.argsort(-pi, kind="stable")[:_LIKELIEST]
    others = rng.sample(range(len(pi)), min(_OTHERS, len(pi)))
    return sorted(needed.union(likeliest[pi[likeliest] > _UNLIKELY].tolist(), others))


def _marks(commands: list[Command], advice: set[str], aims: list[Command], memory: Memory) -> list[int]:
    forms = (
        {(command.verb, command.names[:-1]) for command in (*map(parse, advice), *aims)} if advice else set()
    )
    alike = {c.text for c in commands if (c.verb, c.names[:-1]) in forms and not memory.tried(c.text)}
    return [ADVISED if command.text in advice else ALIKE * (command.text in alike) for command in commands]


def _narrowed(view: View, commands: list[int]) -> View:
    """The view of only some of a step's commands."""
    spans, rows, starts = list(pairwise([*view.starts, len(view.rows)])), list[tuple[int, ...]](), []
    for command in commands:
        starts.append(len(rows))
        rows += view.rows[slice(*spans[command])]
    return view._replace(rows=rows, starts=starts, repeats=[view.repeats[command] for command in commands])

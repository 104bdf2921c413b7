"""Play one training episode, keeping what the update needs."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kgcache.policy.agent import softmax
from kgcache.policy.evaluation import Episode
from kgcache.policy.game import Playable, Turn, close, over
from kgcache.policy.hyperparameters import Hyperparameters
from kgcache.policy.reader.batches import ADVISED, ALIKE
from kgcache.policy.reader.commands import READ_CHARS, Command, parse
from kgcache.policy.reader.features import View
from kgcache.policy.reader.memory import Memory
from kgcache.policy.reader.policy import OPTIONAL, Perception, bored
from kgcache.policy.reader.prose import Facts, top_layer
from kgcache.policy.reader.scorer import Floats
from kgcache.policy.reader.teacher import Teacher
from kgcache.policy.returns import advantages
from kgcache.policy.step import Step

_LIKELIEST, _OTHERS, _UNLIKELY = 16, 6, 1e-3
"""An update looks at so many of a step's likeliest commands, and so many of the rest. Most are never in doubt."""
_SHUNNED = 0.75


@dataclass
class Sample:
    view: View
    logits: Floats
    """[layers, commands], when it was played."""
    marks: list[int]
    action: int
    value: float
    reward: float
    advantage: float = 0.0


class Style(NamedTuple):
    """How an episode's commands are chosen. They are otherwise sampled from π₀."""

    guided: float = 0.0
    """The chance that the teacher chooses,"""
    stray: float = 0.0
    """and that any command is played, as a mistake to recover from."""
    greedy: bool = False
    detour: range = range(0)
    """Steps at which advised commands are mostly shunned. A learner that knows its games by heart must still search."""


class Rollouts:
    def __init__(self, perception: Perception, hyper: Hyperparameters, names: list[str]) -> None:
        """A thing may be mistaken for one of `names`."""
        self._perception, self._hyper, self._names = perception, hyper, names
        self.reads: set[str] = set()

    def play(
        self,
        game: Playable,
        score: Callable[[View], Floats],
        teach: Callable[[Turn], Teacher] | None,
        style: Style,
        rng: random.Random,
    ) -> tuple[Episode, list[Sample]]:
        hyper, turn, memory, samples = self._hyper, game.reset(), Memory(), list[Sample]()
        teacher = teach(turn) if teach else None
        self.reads.update(name for name in OPTIONAL if getattr(turn, name))
        # Some episodes go without each optional field, so that a client may leave it out.
        told = [name for name in (*OPTIONAL, "reward") if rng.random() >= hyper.text_dropout]
        identity, last_value = self._class_dropout(rng.random()), 0.0
        vague = rng.choice(range(3)) if rng.random() < hyper.dropout else -1  # the same for the goal's names
        while not over(turn):
            optional = {name: getattr(turn, name) for name in told}
            step = Step(observation=turn.observation, commands=list(turn.commands), **optional)
            view = self._perception.view(memory, step, bool(samples), identity)
            role, facts = view.state[0]
            view.state[0] = role, tuple(fact for fact in facts if _above(fact, vague))
            outputs = score(view)
            logits, values = bored(outputs, view).sum(0).T
            pi = softmax(logits)
            if len(samples) == hyper.max_steps:
                last_value = float(pi @ values)
                break
            advice, commands = teacher.advise() if teacher else set(), turn.commands
            aims = [milestone.command for milestone in teacher.ready()] if teacher else []
            action = _choose(
                pi, [i for i, text in enumerate(commands) if text in advice], style, len(samples), rng
            )
            turn, memory.last = game.step(commands[action]), commands[action][:READ_CHARS]
            if teacher and not teacher.watch(commands[action], turn):
                advice.discard(commands[action])  # in hindsight, as with opening a door that was open
            elif advice and turn.reward > 0:
                advice.add(commands[action])
            kept = _contested(pi, {action, *(i for i, text in enumerate(commands) if text in advice)}, rng)
            marks = _marks([parse(commands[i]) for i in kept], advice, aims, memory)
            reward = turn.reward / (turn.max_score or 1)
            seen = _narrowed(view, kept), outputs[:, kept, 0]
            samples.append(Sample(*seen, marks, kept.index(action), float(pi @ values), reward))
        close(game)
        rewards, estimates = [s.reward for s in samples], [*(s.value for s in samples), last_value]
        for sample, advantage in zip(
            samples, advantages(rewards, estimates, hyper.gamma, hyper.gae), strict=True
        ):
            sample.advantage = advantage
        return Episode.ending(game, turn, len(samples)), samples

    def _class_dropout(self, seed: float) -> Callable[[str], Facts]:
        """For one episode, make some things look as unseen ones will: known from some class upward, or misplaced.

        That teaches the layers above to manage alone, and the agent to search when they cannot.
        """

        @cache
        def identity(name: str) -> Facts:
            rng, facts = random.Random(f"{seed} {name}"), self._perception.prose.identity(name)
            if rng.random() >= self._hyper.dropout:
                return facts
            modifiers = tuple(fact for fact in facts if top_layer(fact) is None)
            if self._names and rng.random() < 0.2:
                facts = self._perception.prose.identity(rng.choice(self._names))
            tops = {fact: top for fact in facts if (top := top_layer(fact)) is not None}
            lowest = rng.choice([0, *sorted(set(tops.values()))])
            return (*modifiers, *(fact for fact, top in tops.items() if top > lowest))

        return identity


def _above(fact: str, layer: int) -> bool:
    return (top := top_layer(fact)) is None or top > layer


def _choose(pi: Floats, advised: list[int], style: Style, step: int, rng: random.Random) -> int:
    if rng.random() < style.stray:
        return rng.randrange(len(pi))
    if step in style.detour and len(advised) < len(pi) and rng.random() < _SHUNNED:
        pi = pi + 1e-9
        pi[advised] = 0
    elif advised and rng.random() < style.guided:
        return rng.choices(advised, (pi[advised] + 1e-9).tolist())[0]
    return int(pi.argmax()) if style.greedy else rng.choices(range(len(pi)), pi.tolist())[0]


def _contested(pi: Floats, needed: set[int], rng: random.Random) -> list[int]:
    likeliest = np.argsort(-pi, kind="stable")[:_LIKELIEST]
    others = rng.sample(range(len(pi)), min(_OTHERS, len(pi)))
    return sorted(needed.union(likeliest[pi[likeliest] > _UNLIKELY].tolist(), others))


def _marks(commands: list[Command], advice: set[str], aims: list[Command], memory: Memory) -> list[int]:
    forms = {(verb, names[:-1]) for _, verb, names in (*map(parse, advice), *aims)}
    alike = {text for text, verb, names in commands if (verb, names[:-1]) in forms and not memory.tried(text)}
    return [ADVISED if command.text in advice else ALIKE * (command.text in alike) for command in commands]


def _narrowed(view: View, commands: list[int]) -> View:
    spans, rows, starts = list(pairwise([*view.starts, len(view.rows)])), list[tuple[int, ...]](), []
    for command in commands:
        starts.append(len(rows))
        rows += view.rows[slice(*spans[command])]
    return View(view.state, view.parts, rows, starts, [])

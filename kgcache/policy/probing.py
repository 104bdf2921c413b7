"""Measure how much each layer's hidden state says about the object, its classes and the action."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from msgspec import Struct
from numpy.typing import NDArray

from kgcache.errors import InvalidInput
from kgcache.names import normalize
from kgcache.policy.agent import Agent
from kgcache.policy.estimators import CLUB, MINE, InfoNCE, Samples, ceiling, estimate
from kgcache.policy.transcripts import Transcript
from kgcache.progress import Progress, silent
from kgcache.text.abstractor import Abstractor
from kgcache.text.actions import object_and_action
from kgcache.trees.measuring.bits import entropy

SAMPLES = 3_000
_LEAST = 10
"""The fewest samples that each part of the split may have."""


class Bounds(Struct, frozen=True):
    """Bounds on I(hidden state; variable), in bits."""

    layer: int
    variable: str
    """`object`, `φ1` … `φn−1` or `action`."""
    entropy: float
    """The variable's entropy in the held-out samples, which is the most that anything can say about it."""
    infonce: float
    mine: float
    club: float


class Probe(Struct, frozen=True):
    policy: str
    samples: int
    held_out: int
    infonce_ceiling: float
    bounds: list[Bounds]


class _Sample(NamedTuple):
    values: tuple[str, ...]
    """The value of each variable."""
    hidden: NDArray[np.float32]
    """[layers, width]."""


def probe(
    agent: Agent,
    transcripts: Sequence[Transcript],
    seed: int = 0,
    steps: int = 300,
    progress: Progress = silent,
) -> Probe:
    """Replay `transcripts` through `agent`, with a sample for each command played that names an object."""
    parts = _parts(agent, transcripts, random.Random(seed))
    hidden = [torch.from_numpy(np.stack([sample.hidden for sample in part], 1)).float() for part in parts]
    variables = ["object", *(f"φ{layer}" for layer in range(1, agent.manifest.tree.depth)), "action"]
    bounds = []
    for i, variable in enumerate(variables):
        progress("estimating", i, len(variables))
        values = [[sample.values[i] for sample in part] for part in parts]
        samples = [Samples(x, z) for x, z in zip(_one_hot(values), hidden, strict=True)]
        estimates = (estimate(kind, samples, steps, seed) for kind in (InfoNCE, MINE, CLUB))
        known = entropy(Counter(values[-1]).values())
        bounds += [Bounds(k, variable, known, *each) for k, each in enumerate(zip(*estimates, strict=True))]
    bounds.sort(key=lambda row: row.layer)
    return Probe(agent.id, sum(map(len, parts)), len(parts[-1]), ceiling(len(parts[-1])), bounds)


def _parts(agent: Agent, transcripts: Sequence[Transcript], rng: random.Random) -> list[list[_Sample]]:
    """Split samples into training, validation and test parts by game, because one game's steps are alike."""
    abstractor = Abstractor(agent.manifest.tree)
    train, stop, test = parts = list[list[_Sample]]([[], [], []])
    games = sorted({transcript.game for transcript in transcripts})
    rng.shuffle(games)
    part_of = {game: (train, test, stop, train)[i % 4] for i, game in enumerate(games)}
    for transcript in rng.sample(transcripts, len(transcripts)):
        if sum(map(len, parts)) < SAMPLES:
            part_of[transcript.game] += _replay(agent, abstractor, transcript)
    if min(map(len, parts)) < _LEAST:
        raise InvalidInput(
            f"Too few to fit and test an estimator on separate games. Games: {len(games)}; commands that name an "
            f"object: {sum(map(len, parts))}. Give the transcripts of more games."
        )
    return [rng.sample(part, min(len(part), SAMPLES)) for part in parts]


def _replay(agent: Agent, abstractor: Abstractor, transcript: Transcript) -> Iterator[_Sample]:
    memory = None
    for move, seen in zip(transcript.moves, transcript.steps(), strict=True):
        step = seen.model_copy(update={"memory": memory})
        if move.command in step.commands and (named := object_and_action(abstractor, move.command)):
            entry, action = named
            name = normalize(entry.name)
            classes = [
                name if entry.kept else found.label for found in abstractor.tree.classes(entry.leaf)[:-1]
            ]
            hidden = agent.hidden(step)[:, step.commands.index(move.command)].copy()
            yield _Sample((name, *classes, action), hidden)
        memory = agent.act(step).memory


def _one_hot(parts: Sequence[Sequence[str]]) -> list[torch.Tensor]:
    """Values that the first part lacks share one column, since no estimator can have learned them."""
    columns = {value: i for i, value in enumerate(sorted(set(parts[0])), 1)}
    rows = torch.eye(len(columns) + 1)
    return [rows[[columns.get(value, 0) for value in part]] for part in parts]

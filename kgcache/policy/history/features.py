"""What the episode so far, and the texts on screen, say about each command. No feature names an object."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from math import log1p
from operator import xor
from typing import NamedTuple
from zlib import crc32

import numpy as np

from kgcache.names import normalize
from kgcache.policy.embeddings import Vector
from kgcache.policy.history.commands import Command, words
from kgcache.policy.history.memory import Keys, Memory

FEATURES = 30
ON_SCREEN = slice(24, 30)
_SCALES = np.array([1, 1, 1, 1, 1, 0.5, 0.5, 0.5], np.float32)


class Screen(NamedTuple):
    observation: str
    description: str
    inventory: str


class View(NamedTuple):
    """A step as the networks see it."""

    commands: Sequence[Command]
    features: Vector
    """[commands, FEATURES]."""


def keys(text: str, command: Command) -> Keys:
    thing, place = command.thing.text, command.place.text
    return Keys(
        _key("command", normalize(text)),
        _key("verb", command.verb.text),
        _key("phrase", thing),
        _key("phrase", place),
        _key("pair", place and f"{thing}\n{place}"),
    )


def state_key(commands: Sequence[Keys]) -> int:
    """Two steps are in one state when they admit the same commands, in any order."""
    return _key("state", str(reduce(xor, (key.command for key in commands))))


def history(parts: Sequence[Keys], memory: Memory) -> Vector:
    """[commands, FEATURES], the columns of `on_screen` left at 0."""
    played, earned, last, state = memory.played.get, memory.earned.get, memory.last, memory.state
    things, verbs = Counter(key.thing for key in parts if key.thing), Counter(key.verb for key in parts)
    counts: list[int] = []
    signs: list[int] = []
    for command, verb, thing, place, pair in parts:
        counts += (
            played(command, 0),
            played(command ^ state, 0),
            played(pair, 0),
            played(thing, 0),
            played(place, 0),
            played(verb, 0),
            things.get(thing, 0),
            verbs[verb],
        )
        signs += (
            earned(command, 0),
            earned(thing, 0),
            earned(place, 0),
            verb == last.verb != 0,
            thing == last.thing != 0,
            place == last.place != 0,
            thing != 0,
            place != 0,
        )
    rows = np.zeros((len(parts), FEATURES), np.float32)
    counted = np.array(counts, np.float32).reshape(-1, 8)
    rows[:, :8] = np.log1p(counted) * _SCALES
    rows[:, 8:12] = counted[:, :4] > 0  # the first try says the most
    rows[:, 12:20] = np.array(signs, np.float32).reshape(-1, 8)
    rows[:, 20:24] = (
        log1p(min(memory.steps, 100)) / 2,
        log1p(min(memory.waited, 100)) / 2,
        min(memory.rewards, 10) / 2,
        memory.steps > 0 and memory.waited == 0,
    )
    return rows


def on_screen(commands: Sequence[Command], screen: Screen) -> list[list[bool]]:
    """For each command, whether each text names its thing, and its place."""
    texts = [f" {' '.join(words(text))} " for text in screen]
    phrases = {phrase.text for _, thing, place in commands for phrase in (thing, place)}
    named = {phrase: [bool(phrase) and f" {phrase} " in text for text in texts] for phrase in phrases}
    return [named[thing.text] + named[place.text] for _, thing, place in commands]


def _key(kind: str, text: str) -> int:
    return crc32(f"{kind} {text}".encode(errors="replace")) if text else 0

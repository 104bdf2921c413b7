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
from kgcache.policy.history.commands import PhrasedCommand, words
from kgcache.policy.history.memory import History, Keys


class Counts(NamedTuple):
    """How often each part of a command has been played. The last two count the step's commands that share it."""

    command: float
    command_in_state: float
    pair: float
    thing: float
    place: float
    verb: float
    thing_offered: float
    verb_offered: float


class Signs(NamedTuple):
    command_earned: int
    thing_earned: int
    place_earned: int
    same_verb: bool
    same_thing: bool
    same_place: bool
    has_thing: bool
    has_place: bool


_SCALES = np.array(Counts(1, 1, 1, 1, 1, 0.5, 0.5, 0.5), np.float32)
_TRIED = Counts._fields.index("place")
"""Each count before this index also has a flag for being 0, because the first try tells the most."""
NAMES = (
    *Counts._fields,
    *(f"{name}_tried" for name in Counts._fields[:_TRIED]),
    *Signs._fields,
    *("steps", "waited", "rewards", "just_rewarded"),
    *(
        f"{part}_in_{text}"
        for part in ("thing", "place")
        for text in ("observation", "description", "inventory")
    ),
)
FEATURES = len(NAMES)
ON_SCREEN = slice(NAMES.index("thing_in_observation"), FEATURES)


class Screen(NamedTuple):
    observation: str
    description: str
    inventory: str


class CommandFeatures(NamedTuple):
    """A step as the networks see it."""

    commands: Sequence[PhrasedCommand]
    features: Vector
    """[commands, FEATURES]."""


def shapes(layers: int, hidden: int, size: int, pretrained: int) -> dict[str, tuple[int, ...]]:
    """The shapes of a bundle's arrays."""
    sizes = {"words": (6 * size, hidden), "history": (FEATURES, hidden), "head": (hidden, 2)}
    weights: dict[str, tuple[int, ...]] = {f"{name}.weight": (layers, m, n) for name, (m, n) in sizes.items()}
    biases = {f"{name}.bias": (layers, 1, n) for name, (_, n) in sizes.items()}
    return weights | biases | {"vectors": (pretrained, size)}


def keys(text: str, command: PhrasedCommand) -> Keys:
    thing, place = command.thing.text, command.place.text
    return Keys(
        _key("command", normalize(text)),
        _key("verb", command.verb.text),
        _key("phrase", thing),
        _key("phrase", place),
        _key("pair", place and f"{thing}\n{place}"),
    )


def state_key(commands: Sequence[Keys]) -> int:
    """Two steps are in the same state when they admit the same commands, in any order."""
    return _key("state", str(reduce(xor, (key.command for key in commands))))


def history(parts: Sequence[Keys], memory: History) -> Vector:
    """[commands, FEATURES]. The columns that `on_screen` fills are left at 0."""
    played, earned, last, state = memory.played.get, memory.earned.get, memory.last, memory.state
    things, verbs = Counter(key.thing for key in parts if key.thing), Counter(key.verb for key in parts)
    counts: list[float] = []
    signs: list[int] = []
    for command, verb, thing, place, pair in parts:
        counts += Counts(
            command=played(command, 0),
            command_in_state=played(command ^ state, 0),
            pair=played(pair, 0),
            thing=played(thing, 0),
            place=played(place, 0),
            verb=played(verb, 0),
            thing_offered=things.get(thing, 0),
            verb_offered=verbs[verb],
        )
        signs += Signs(
            command_earned=earned(command, 0),
            thing_earned=earned(thing, 0),
            place_earned=earned(place, 0),
            same_verb=verb == last.verb != 0,
            same_thing=thing == last.thing != 0,
            same_place=place == last.place != 0,
            has_thing=thing != 0,
            has_place=place != 0,
        )
    counted = np.array(counts, np.float32).reshape(len(parts), -1)
    steps, waited = (log1p(min(count, 100)) / 2 for count in (memory.steps, memory.waited))
    episode = steps, waited, min(memory.rewards, 10) / 2, memory.steps > 0 and memory.waited == 0
    columns = np.log1p(counted) * _SCALES, counted[:, :_TRIED] > 0, np.reshape(signs, (len(parts), -1))
    rows = np.zeros((len(parts), FEATURES), np.float32)
    rows[:, : ON_SCREEN.start] = np.hstack([*columns, np.tile(episode, (len(parts), 1))])
    return rows


def on_screen(commands: Sequence[PhrasedCommand], screen: Screen) -> list[list[bool]]:
    """For each command, whether each text names its thing and whether each names its place."""
    texts = [f" {' '.join(words(text))} " for text in screen]
    phrases = {phrase.text for _, thing, place in commands for phrase in (thing, place)}
    named = {phrase: [bool(phrase) and f" {phrase} " in text for text in texts] for phrase in phrases}
    return [named[thing.text] + named[place.text] for _, thing, place in commands]


def _key(kind: str, text: str) -> int:
    return crc32(f"{kind} {text}".encode(errors="replace")) if text else 0

"""Turn what a player sees into what the networks see. Training and the service share this code."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from kgcache.limits import MIB
from kgcache.policy.history.commands import PHRASE_BYTES, PhrasedCommand, parse
from kgcache.policy.history.features import (
    ON_SCREEN,
    CommandFeatures,
    Screen,
    history,
    keys,
    on_screen,
    state_key,
)
from kgcache.policy.history.memory import History, Keys
from kgcache.text.abstractor import Abstractor
from kgcache.trees.tree import Tree

_CACHE_BYTES, _CACHED_CHARS = 32 * MIB, 200


class Reading(NamedTuple):
    command: PhrasedCommand
    keys: Keys


class HistoryFeaturizer:
    def __init__(self, tree: Tree, text: bool, past: bool = True) -> None:
        """Without `text`, it reads only commands and rewards. Without `past`, it ignores what has been tried."""
        self._text, self._past = text, past
        self._abstractor = Abstractor(tree)
        self._cached = lru_cache(_CACHE_BYTES // PHRASE_BYTES)(self._read)

    def read(self, text: str) -> Reading:
        return self._cached(text) if len(text) <= _CACHED_CHARS else self._read(text)

    def _read(self, text: str) -> Reading:
        command = parse(text, self._abstractor)
        return Reading(command, keys(text, command))

    def view(self, memory: History, commands: Sequence[str], screen: Screen) -> CommandFeatures:
        """Look at a step, and note in `memory` which state it is."""
        parsed, parts = zip(*map(self.read, commands), strict=True)
        memory.state = state_key(parts)
        features = history(parts, memory) * self._past
        if self._text:
            features[:, ON_SCREEN] = on_screen(parsed, screen)
        return CommandFeatures(parsed, features)

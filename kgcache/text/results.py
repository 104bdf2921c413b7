"""Answers kept by their text, since a game repeats most of its texts from one step to the next."""

from collections.abc import Hashable, Sequence
from typing import cast

from kgcache import limits
from kgcache.lexicon import Lexicon
from kgcache.text.abstractor import Abstractor
from kgcache.trees.tree import Tree

_ENTRY_BYTES = 250  # a key's tuple, a dictionary's slot, and the headers of a string and of bytes
_STEP_CHARS = 1 << 15  # a longer request is a corpus, which would only push the games' texts out
_WITHIN_LIMITS = 2 * limits.MIB  # an answer this short cannot hold too many mentions

Key = tuple[Hashable, str]


class Results:
    """What was used lately, in two generations of at most half the budget each.

    A hit is one look-up, and threads share it with no lock: at worst an answer is worked out twice.
    """

    def __init__(self, budget: int) -> None:
        self._half, self._size = budget // 2, 0
        self._young: dict[Key, bytes] = {}
        self._old: dict[Key, bytes] = {}

    def get(self, key: Key) -> bytes | None:
        state = self._young.get(key)
        if state is None and (state := self._old.get(key)):
            self.put(key, state)
        return state

    def put(self, key: Key, state: bytes) -> None:
        size = _ENTRY_BYTES + 4 * len(key[1]) + len(state)
        if self._size + size > self._half:
            self._old, self._young, self._size = self._young, {}, 0
        if size <= self._half:
            self._young[key] = state
            self._size += size


class CachingAbstractor(Abstractor):
    """Gives the same bytes as an `Abstractor`, and refuses the same requests."""

    def __init__(self, tree: Tree, lexicon: Lexicon, results: Results, edition: str) -> None:
        super().__init__(tree, lexicon)
        self._results, self._edition = results, edition

    def encode(
        self, texts: Sequence[str], only_listed: bool = False, *, modifiers: bool = False
    ) -> list[bytes]:
        if _is_step(texts):
            question = f"{self._edition} {bool(only_listed)} {bool(modifiers)}"
            states = [self._results.get((question, text)) for text in texts]
            if missing := [at for at, state in enumerate(states) if state is None]:
                new = super().encode([texts[at] for at in missing], only_listed, modifiers=modifiers)
                for at, state in zip(missing, new, strict=True):
                    states[at] = state
                    self._results.put((question, texts[at]), state)
            if sum(map(len, found := cast(list[bytes], states))) <= _WITHIN_LIMITS:
                return found
        return super().encode(texts, only_listed, modifiers=modifiers)


def _is_step(texts: Sequence[str]) -> bool:
    if isinstance(texts, str) or len(texts) > limits.TEXTS:
        return False
    try:
        return sum(map(str.__len__, texts)) <= _STEP_CHARS
    except TypeError:  # the abstractor says what is wrong
        return False

"""A cache of answers by their text, since a game repeats most of its texts from one step to the next."""

from collections.abc import Sequence

from cachebox import LRUCache

from kgcache import limits
from kgcache.lexicon import Lexicon
from kgcache.text.abstractor import Abstractor
from kgcache.trees.tree import Tree

_ENTRY_BYTES = 300  # what an entry takes besides its text and its answer
_STEP_CHARS = 1 << 15  # a longer request is not a game step, and caching it would push the games' texts out
_WITHIN_LIMITS = 2 * limits.MIB  # an answer this short cannot hold too many mentions

Key = tuple[str, bool, bool, str]
"""The tree's digest, `only_listed`, `modifiers` and the text."""


def result_cache(budget: int) -> LRUCache[Key, bytes]:
    """A cache of at most `budget` bytes, which threads and abstractors may share."""
    return LRUCache(max(budget, 1), getsizeof=lambda key, state: _ENTRY_BYTES + 4 * len(key[-1]) + len(state))


class CachingAbstractor(Abstractor):
    """Gives the same bytes as an `Abstractor`, and refuses the same requests."""

    def __init__(self, tree: Tree, lexicon: Lexicon, results: LRUCache[Key, bytes], digest: str) -> None:
        super().__init__(tree, lexicon)
        self._results, self._digest = results, digest

    def encode(
        self, texts: Sequence[str], only_listed: bool = False, *, modifiers: bool = False
    ) -> list[bytes]:
        if not _is_step(texts):
            return super().encode(texts, only_listed, modifiers=modifiers)
        question = (self._digest, bool(only_listed), bool(modifiers))
        states: list[bytes] = []
        missing, size = [], 0
        for text in texts:
            state = self._results.get(question + (text,), b"")  # noqa: RUF005 (unpacking is slower)
            if not state:
                missing.append(len(states))
            states.append(state)
            size += len(state)
        if missing:
            new = super().encode([texts[at] for at in missing], only_listed, modifiers=modifiers)
            for at, state in zip(missing, new, strict=True):
                states[at] = state
                size += len(state)
                try:  # noqa: SIM105 (`suppress` would cost more than storing does)
                    self._results[*question, texts[at]] = state
                except OverflowError:  # it is larger than the whole cache
                    pass
        return states if size <= _WITHIN_LIMITS else super().encode(texts, only_listed, modifiers=modifiers)


def _is_step(texts: Sequence[str]) -> bool:
    if isinstance(texts, str) or len(texts) > limits.TEXTS:
        return False
    try:
        return sum(map(str.__len__, texts)) <= _STEP_CHARS
    except TypeError:  # leave it to the abstractor to say what is wrong
        return False

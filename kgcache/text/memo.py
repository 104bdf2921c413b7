"""A bounded table of a pure function's results."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")

LONGEST_KEY = 40


class Memo(dict[K, V]):
    """A cache whose hits are plain dict look-ups, which cost a third of those in `lru_cache`.

    It is emptied when it is full. Threads may share it without a lock, since at worst two compute the same
    value.

    >>> lengths = Memo(len, size=2)
    >>> lengths["a"], lengths["bb"], lengths["ccc"], lengths
    (1, 2, 3, {'ccc': 3})
    """

    def __init__(self, function: Callable[[K], V], size: int) -> None:
        self._function = function
        self._size = size

    def __missing__(self, key: K) -> V:
        value = self._function(key)
        if not isinstance(key, str) or len(key) <= LONGEST_KEY:
            if len(self) >= self._size:
                self.clear()
            self[key] = value
        return value

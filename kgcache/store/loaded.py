"""Trees and policies that are held in memory."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from cachebox import LRUCache

from kgcache.store.locks import unforked

T = TypeVar("T")


class Loaded(Generic[T]):
    """Loads a value once, however many threads ask for it, and keeps the recently used ones within `budget` bytes.

    `load` returns a value and its size. Keys must be hashes of the content, so that no entry can go stale.
    """

    def __init__(self, load: Callable[[str], tuple[T, int]], budget: int) -> None:
        self._load, self._loading = load, threading.Lock()
        # A huge value counts as a third of the budget. Otherwise it would be loaded again at every use.
        largest = max(budget // 3, 1)
        self._values: LRUCache[str, tuple[T, int]] = LRUCache(
            3 * largest, getsizeof=lambda _, entry: min(entry[1], largest)
        )

    def peek(self, key: str) -> T | None:
        """The value if it is in memory. This never waits for a load."""
        entry = self._values.get(key)
        return entry[0] if entry else None

    def get(self, key: str) -> T:
        if not (entry := self._values.get(key)):
            with unforked(), self._loading:
                if not (entry := self._values.get(key)):
                    self._values[key] = entry = self._load(key)
        return entry[0]

"""Trees and policies held in memory."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

from cachetools import LRUCache

T = TypeVar("T")


class Loaded(Generic[T]):
    """A cache by content id, so nothing in it goes stale, bounded by the bytes that `load` reports."""

    def __init__(self, load: Callable[[str], tuple[T, int]], budget: int) -> None:
        self._load, self._budget = load, max(budget, 3)
        self._cache: LRUCache[str, tuple[T, int]] = LRUCache(self._budget, getsizeof=lambda item: item[1])
        self._lock, self._loading = threading.Lock(), threading.Lock()
        self._loader = ThreadPoolExecutor(1, "load")

    def peek(self, id: str) -> T | None:
        """What is loaded under `id`, without waiting."""
        with self._lock:
            item = self._cache.get(id)
        return item[0] if item else None

    def get(self, id: str) -> T:
        if (value := self.peek(id)) is not None:
            return value
        with self._loading:  # many callers at once share one load
            if (value := self.peek(id)) is None:
                value, size = self._load(id)
                with self._lock:
                    # A huge item counts as a third of the budget, or it would be loaded anew at each use.
                    self._cache[id] = (value, min(size, self._budget // 3))
            return value

    def fetch(self, id: str) -> Future[T]:
        """`get`, in the background."""
        return self._loader.submit(self.get, id)

"""Trees and policies held in memory."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar

from kgcache.store.locks import unforked

T = TypeVar("T")


class Loaded(Generic[T]):
    """A cache by content id, so nothing in it goes stale, bounded by the bytes that `load` reports."""

    def __init__(self, load: Callable[[str], tuple[T, int]], budget: int) -> None:
        self._load, self._budget, self._used = load, max(budget, 3), 0
        self._items: OrderedDict[str, tuple[T, int]] = OrderedDict()  # least recently used first
        self._loading = threading.Lock()

    def peek(self, id: str) -> T | None:
        """What is loaded under `id`. Each step is atomic, so it takes no lock."""
        try:
            self._items.move_to_end(id)
            return self._items[id][0]
        except KeyError:
            return None

    def get(self, id: str) -> T:
        if (value := self.peek(id)) is not None:
            return value
        with unforked(), self._loading:  # many callers at once share one load
            if (value := self.peek(id)) is None:
                value, size = self._load(id)
                # A huge item counts as a third of the budget, or it would be loaded anew at each use.
                size = min(size, self._budget // 3)
                self._used += size
                while self._used > self._budget:
                    self._used -= self._items.popitem(last=False)[1][1]
                self._items[id] = (value, size)
            return value

"""Caches of pure functions of words, names and concepts, which share one budget of bytes in a process.

A hit is a plain dict look-up, at a third of the cost of one in `lru_cache`, so no order of use is kept. Instead,
all caches are emptied together when the budget is spent. That bounds them however many trees are loaded.
Threads share them without a lock, since at worst two compute the same value.
"""

import functools
from collections.abc import Callable
from contextlib import nullcontext
from sys import getsizeof
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from kgcache import limits

K = TypeVar("K")
V = TypeVar("V")

BUDGET = 32 * limits.MIB
_LARGEST = 16 * 1024  # A larger entry is seldom asked for again, and would only push others out.
_SLOT_BYTES = 60  # what a dict takes for each entry, with its room to grow

_caches = WeakValueDictionary[int, "Cache[Any, Any]"]()
_spent = 0


class Cache(dict[K, V]):
    """`value_bytes` is about the memory that a value takes, or a function that tells it. Keys are measured."""

    def __init__(self, value_bytes: int | Callable[[V], int]) -> None:
        self._value_bytes = value_bytes
        _caches[id(self)] = self

    def keep(self, key: K, value: V) -> V:
        """Store the value unless it is large, and return it."""
        global _spent
        size = self._value_bytes if isinstance(self._value_bytes, int) else self._value_bytes(value)
        size += _SLOT_BYTES + getsizeof(key) + (sum(map(getsizeof, key)) if isinstance(key, tuple) else 0)
        if size <= _LARGEST:
            if _spent + size > BUDGET:
                clear_all()
            _spent += size
            self[key] = value
        return value


class Memoized(Cache[K, V]):
    """A cache that computes what it lacks.

    >>> lengths = Memoized(len, value_bytes=28)
    >>> lengths["ab"], lengths["c" * 100_000], lengths
    (2, 100000, {'ab': 2})
    """

    def __init__(self, function: Callable[[K], V], value_bytes: int | Callable[[V], int]) -> None:
        super().__init__(value_bytes)
        self._function = function

    def __missing__(self, key: K) -> V:
        return self.keep(key, self._function(key))


class cached_property(functools.cached_property[V]):
    """Takes no lock, as from Python 3.12 on. In 3.11, a child that was forked while a thread held it would hang."""

    def __init__(self, function: Callable[[Any], V]) -> None:
        super().__init__(function)
        self.lock = nullcontext()


def clear_all() -> None:
    global _spent
    _spent = 0
    for reference in _caches.valuerefs():  # This is a copy, so another thread may make a cache meanwhile.
        if cache := reference():
            cache.clear()

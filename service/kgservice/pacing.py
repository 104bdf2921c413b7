"""Large work that gives way to small requests."""

import asyncio
import threading
from collections.abc import Iterable, Iterator
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

_SLICE_SECONDS = 0.002
_PATIENCE_SECONDS = 0.01  # so that the work ends, however busy the loop


def giving_way(loop: asyncio.AbstractEventLoop, items: Iterable[T]) -> Iterator[T]:
    """Iterate in another thread, and stand aside now and then until `loop` has served what is waiting.

    Python shares the interpreter evenly between threads, but the loop gives it up at every system call, and so
    falls behind.
    """
    due = monotonic() + _SLICE_SECONDS
    for item in items:
        yield item
        if monotonic() > due:
            served = threading.Event()
            loop.call_soon_threadsafe(loop.call_later, 0, served.set)
            served.wait(_PATIENCE_SECONDS)
            due = monotonic() + _SLICE_SECONDS

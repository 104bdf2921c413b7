"""Running large work in a thread that pauses for small requests."""

import asyncio
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextvars import copy_context
from functools import partial
from time import monotonic
from typing import TypeVar, TypeVarTuple

from kgcache.pacing import PACER

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_SLICE_SECONDS = 0.002
_PATIENCE_SECONDS = 0.01  # the longest pause, so that the work ends however busy the event loop is


async def run_paced(executor: Executor, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """Run `work` in a thread, where each of its `paced` loops pauses for the requests that are waiting."""
    loop, context = asyncio.get_running_loop(), copy_context()
    context.run(PACER.set, partial(with_pauses, loop))
    return await loop.run_in_executor(executor, partial(context.run, work, *arguments))


def with_pauses(loop: asyncio.AbstractEventLoop, items: Iterable[T]) -> Iterator[T]:
    """Iterate in a thread, and pause now and then until the event loop has served the requests that are waiting.

    Python shares the GIL evenly between threads, but the event loop releases it at every system call. Without the
    pauses it would fall behind.
    """
    due = monotonic() + _SLICE_SECONDS
    for item in items:
        yield item
        if monotonic() > due:
            served = threading.Event()
            loop.call_soon_threadsafe(loop.call_later, 0, served.set)
            served.wait(_PATIENCE_SECONDS)
            due = monotonic() + _SLICE_SECONDS

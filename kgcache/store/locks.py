"""Locks that are safe in a process that forks, as vectorised environments do.

A child inherits every lock as it stood, with no thread to release it. So a fork waits until no thread is inside
`unforked`, and locks are taken only there.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from weakref import WeakSet

from filelock import FileLock

_POLL_SECONDS = 0.002

_forking = threading.RLock()
_gates: "WeakSet[threading.RLock]" = WeakSet()
_shut: "list[threading.RLock]" = []
_before_fork: list[Callable[[], None]] = []


class _Thread(threading.local):
    """Each thread has a gate of its own, so only a fork ever contends for it."""

    def __init__(self) -> None:
        self.gate = threading.RLock()
        with _forking:
            _gates.add(self.gate)


_thread = _Thread()


def unforked() -> AbstractContextManager[object]:
    """A block during which no other thread forks."""
    return _thread.gate


def before_fork(action: Callable[[], None]) -> None:
    """Run `action` before every fork, once no thread is inside `unforked`."""
    _before_fork.append(action)


@contextmanager
def exclusive(path: Path, seconds: float) -> Iterator[None]:
    """Keep out other threads and processes. The system releases it however the process ends."""
    with unforked(), FileLock(path).acquire(seconds, poll_interval=_POLL_SECONDS):
        yield


def _shut_gates() -> None:
    _forking.acquire()
    for gate in list(_gates):
        gate.acquire()
        _shut.append(gate)
    for action in _before_fork:
        action()


def _open_gates() -> None:
    while _shut:
        _shut.pop().release()
    _forking.release()


if hasattr(os, "register_at_fork"):
    # The hook registered last runs first: the threads that this one waits for still need filelock and logging.
    os.register_at_fork(before=_shut_gates, after_in_parent=_open_gates, after_in_child=_open_gates)

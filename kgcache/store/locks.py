"""Locks that are safe in a process that forks, as vectorised environments do.

A child inherits every lock in the state that it was in, but not the thread that would release it. So locks are taken
only inside `unforked` blocks, and a fork waits until no thread is in one.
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
_thread_locks: "WeakSet[threading.RLock]" = WeakSet()
_held: "list[threading.RLock]" = []
_before_fork: list[Callable[[], None]] = []


class _Thread(threading.local):
    """Each thread holds its own lock during `unforked`, so only a fork ever has to wait for it."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        with _forking:
            _thread_locks.add(self.lock)


_thread = _Thread()


def unforked() -> AbstractContextManager[object]:
    """A block during which no other thread forks."""
    return _thread.lock


def before_fork(action: Callable[[], None]) -> None:
    """Run `action` before every fork, once no thread is inside `unforked`."""
    _before_fork.append(action)


@contextmanager
def exclusive(path: Path, seconds: float) -> Iterator[None]:
    """A lock between threads and processes. The operating system releases it even if the process is killed."""
    with unforked(), FileLock(path).acquire(seconds, poll_interval=_POLL_SECONDS):
        yield


def _stop_threads() -> None:
    _forking.acquire()
    for lock in list(_thread_locks):
        lock.acquire()
        _held.append(lock)
    for action in _before_fork:
        action()


def _resume_threads() -> None:
    while _held:
        _held.pop().release()
    _forking.release()


if hasattr(os, "register_at_fork"):
    # The hook that is registered last runs first. Ours must, because the threads that it waits for still need the
    # locks that the hooks of filelock and logging take.
    os.register_at_fork(before=_stop_threads, after_in_parent=_resume_threads, after_in_child=_resume_threads)

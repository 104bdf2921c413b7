"""A pool of the engines that run in Java. An engine holds one episode, so each game under way needs its own."""

import atexit
import shutil
import threading
from collections.abc import Callable
from typing import Any

from kgcache.errors import Conflict, MissingExtra

MOST = 4
"""The most engines of one kind that a process starts. One of ScienceWorld's can grow to 3 GB."""


class Engines:
    """Starts engines as they are needed. When `MOST` are in use, the oldest episode gives up its engine."""

    def __init__(self, extra: str, start: Callable[[], Any]) -> None:
        self._extra, self._start = extra, start
        self._idle: list[Any] = []
        self._lent: dict[object, Any] = {}
        self._lock = threading.Lock()
        atexit.register(self._stop)

    def lend(self, game: object) -> Any:
        """Give `game` an engine for a new episode."""
        self.take_back(game)
        with self._lock:
            if not self._idle:
                full = len(self._lent) >= MOST
                self._idle.append(self._lent.pop(next(iter(self._lent))) if full else self._started())
            self._lent[game] = self._idle.pop()
            return self._lent[game]

    def of(self, game: object) -> Any:
        if (engine := self._lent.get(game)) is None:
            raise Conflict(
                f"This game is not under way. Call reset() to start it, and close() when you leave it: "
                f"at most {MOST} are played at once."
            )
        return engine

    def take_back(self, game: object) -> None:
        with self._lock:
            if game in self._lent:
                self._idle.append(self._lent.pop(game))

    def _stop(self) -> None:
        """Drop the engines, which stops them. If that happened later in Python's shutdown, they would print errors."""
        self._idle.clear()
        self._lent.clear()

    def _started(self) -> Any:
        if not shutil.which("java"):
            raise MissingExtra(
                f"The {self._extra} engine needs Java. Install a runtime, such as default-jre."
            )
        try:
            return self._start()
        except ImportError:
            raise MissingExtra.named(self._extra) from None

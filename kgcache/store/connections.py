"""Pools of SQLite connections, which are closed before every fork.

SQLite tracks its file locks for the process as a whole. A forked child inherits that record but not the locks. It
then believes that it holds locks which it does not, even on new connections, and its writes can be lost.
"""

import sqlite3
import weakref
from pathlib import Path

from kgcache.store.locks import before_fork, unforked

WAIT_SECONDS = 30

Pool = list[sqlite3.Connection]
"""Idle connections. Take one, use it and put it back all within one `unforked` block."""

_pools: dict[int, Pool] = {}


def connect(path: Path, mode: str) -> sqlite3.Connection:
    """`mode` is ro, rw, or rwc to create the file."""
    uri = f"{path.resolve().as_uri()}?mode={mode}"
    return sqlite3.connect(uri, WAIT_SECONDS, check_same_thread=False, uri=True)


def new_pool(owner: object) -> Pool:
    """A pool that is emptied before every fork, and when `owner` is collected."""
    pool: Pool = []
    with unforked():
        _pools[id(pool)] = pool
    weakref.finalize(owner, _discard, pool)
    return pool


def empty(pool: Pool) -> None:
    with unforked():
        while pool:
            pool.pop().close()


def _discard(pool: Pool) -> None:
    empty(pool)
    del _pools[id(pool)]


def _empty_all() -> None:
    for pool in list(_pools.values()):
        empty(pool)


before_fork(_empty_all)

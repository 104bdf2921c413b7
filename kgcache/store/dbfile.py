"""A database as files on disk: its lock, its identity and its log."""

import os
import time
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from kgcache.store.connections import WAIT_SECONDS
from kgcache.store.locks import exclusive


def write_lock(path: Path) -> AbstractContextManager[None]:
    """The lock that every writer of the database at `path` must hold."""
    return exclusive(path.with_suffix(".lock"), WAIT_SECONDS)


def spare_name(path: Path) -> Path:
    """An unused, dated name beside `path`."""
    return path.with_stem(f"{path.stem}.{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}")


def set_log_aside(path: Path, spare: Path) -> None:
    """Move the write-ahead log to `spare`. It may hold the last writes, and a new database would wipe it."""
    with suppress(FileNotFoundError):
        Path(f"{path}-wal").rename(f"{spare}-wal")
    Path(f"{path}-shm").unlink(missing_ok=True)


def identity(path: Path) -> int | None:
    """The inode number, which shows when a file has been replaced. None if the file is missing or empty."""
    with suppress(FileNotFoundError):
        if (status := path.stat()).st_size:
            return status.st_ino or -1  # some file systems have no inode numbers
    return None

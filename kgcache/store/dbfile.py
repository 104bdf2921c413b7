"""A database as files on disk: its lock, its identity and its log."""

import os
import time
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from kgcache.store.connections import WAIT_SECONDS
from kgcache.store.locks import exclusive


def write_lock(path: Path) -> AbstractContextManager[None]:
    """What every writer of the database at `path` holds."""
    return exclusive(path.with_suffix(".lock"), WAIT_SECONDS)


def spare_name(path: Path) -> Path:
    """Where a database that is no longer used is kept."""
    return path.with_stem(f"{path.stem}.{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}")


def set_log_aside(path: Path, spare: Path) -> None:
    """A new file at `path` would wipe the log of the old one, which may hold its last writes."""
    with suppress(FileNotFoundError):
        Path(f"{path}-wal").rename(f"{spare}-wal")
    Path(f"{path}-shm").unlink(missing_ok=True)


def identity(path: Path) -> int | None:
    """None if the file is missing or empty."""
    with suppress(FileNotFoundError):
        if (status := path.stat()).st_size:
            return status.st_ino or -1  # some file systems number no files
    return None

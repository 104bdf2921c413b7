"""A copy of the store as it was at one moment, taken while servers go on using it."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from kgcache.errors import Conflict, StoreError
from kgcache.store.atomic import atomic_write
from kgcache.store.database import Database

# Bundles and the sources' imports. Each is named by a hash of its content, and never changes.
_FILES = ("policies/*.safetensors", "sources/*/*.edges")


def backup(database: Database, target: Path) -> None:
    """Make `target` a data folder, which appears whole or not at all. Writers wait while the rows are copied."""
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise Conflict(f"{target} is there already. Back up to a new folder.")
    with _explained(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".", suffix=".partial", dir=target.parent) as scratch:
            home = Path(scratch, "home")
            home.mkdir()
            _mirror(database.path.parent, home)  # most of the bytes, with no one waiting
            with database.write(), _explained(target):
                _mirror(database.path.parent, home)
                database.copy(home / database.path.name)
            home.replace(target)


def _mirror(source: Path, target: Path) -> None:
    wanted, there = (
        {file.relative_to(home) for pattern in _FILES for file in home.glob(pattern)}
        for home in (source, target)
    )
    for name in there - wanted:
        (target / name).unlink()
    for name in wanted - there:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        with (
            suppress(FileNotFoundError),  # deleted a moment ago
            (source / name).open("rb") as original,
            atomic_write(target / name) as copy,
        ):
            shutil.copyfileobj(original, copy)


@contextmanager
def _explained(target: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"Cannot write the backup {target}: {error}. The store is as it was.") from error

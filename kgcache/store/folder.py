"""The data folder as a whole: opening its store, and copying it for a backup or before a migration."""

import logging
import shutil
import sqlite3
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from kgcache.errors import Conflict, NotFound, StoreError
from kgcache.store import inventory
from kgcache.store.atomic import atomic_write
from kgcache.store.database import Database
from kgcache.store.dbfile import identity, spare_name, write_lock
from kgcache.store.schema import FILE, MIGRATIONS

IMPORTS, LIVE_ANSWERS = "sources/*/*.edges", "sources/*/live.db"
# What a backup copies besides the database. Each file is named by a hash of its content and never changes.
_FILES = ("policies/*.safetensors", IMPORTS, "sources/encoder/*.zip", inventory.RECORDS)

log = logging.getLogger("kgcache")


def open_store(home: Path, *, verify: bool = True) -> Database:
    """Open the folder's database, creating it if need be. An older one is copied before it is migrated."""
    return Database(home / FILE, MIGRATIONS, verify=verify, before_migrating=_before_migrating)


def has_store(home: Path) -> bool:
    return home.is_dir() and identity(home / FILE) is not None


def has_data(home: Path) -> bool:
    """Importing a source or asking its live service creates no store, so a folder may have data without one."""
    return has_store(home) or bool(_files(home)) or any(home.glob(LIVE_ANSWERS))


def require_data(home: Path) -> None:
    """Refuse a folder in which kgcache has stored nothing, because its path is probably mistyped."""
    if not has_data(home):
        raise NotFound(f"There is no data folder at {home}. Check KGCACHE_HOME or --home.")


def backup(home: Path, target: Path) -> None:
    """Copy `home` as it is at one moment into `target`, which must be new or empty. `home` is only read."""
    require_data(home)
    database = Database(home / FILE, MIGRATIONS, migrate=False) if has_store(home) else None
    try:
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise Conflict(f"{target} is there already. Back up to a new or empty folder.")
        with _staged(home, target.resolve()) as copy:
            _mirror(home, copy, _copy)  # most of the bytes are copied before any writer has to wait
            with write_lock(home / FILE) if database else nullcontext():
                _mirror(home, copy, _copy)
                if database:
                    database.copy(copy / FILE)
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"Cannot write the backup {target}: {error}. The store is as it was.") from error
    finally:
        if database:
            database.close()


def _before_migrating(database: Database, version: int) -> None:
    _keep_for_rollback(database, version)
    for file in database.path.parent.glob(IMPORTS):  # earlier releases kept no inventory
        inventory.record(file, file.stem)


def _keep_for_rollback(database: Database, version: int) -> None:
    """Leave a complete data folder that the earlier release can still open."""
    home = database.path.parent
    target = home / f"rollback-{version}"
    if target.exists():  # the user may have gone on working in an earlier one
        target = spare_name(target)
    with _staged(home, target) as copy:
        _mirror(home, copy, _link)
        database.copy(copy / FILE)
    log.warning("Upgrading the store in %s. To go back, give the earlier release %s.", home, target)


@contextmanager
def _staged(home: Path, target: Path) -> Iterator[Path]:
    """A scratch folder whose contents move into `target` if the block succeeds, with the modes of the originals.

    `target` itself is never replaced, since it may be a mount point or the working directory.
    """
    is_new = not target.exists()
    if is_new:
        target.mkdir(mode=0o700, parents=True)
        target.chmod(_mode(home) | stat.S_IRWXU)
    # If the target is more open than the data folder, the files have to keep other users out themselves.
    withheld = _mode(target) & ~_mode(home) & (stat.S_IRWXG | stat.S_IRWXO)
    try:
        with TemporaryDirectory(prefix=".", suffix=".partial", dir=target) as name:
            yield (scratch := Path(name))
            for copy in scratch.rglob("*"):
                with suppress(FileNotFoundError):  # the original has been deleted since
                    mode = _mode(home / copy.relative_to(scratch)) & ~withheld
                    if mode != _mode(copy):
                        copy.chmod(mode | stat.S_IRWXU if copy.is_dir() else mode)
            # The database comes last, so a folder that has one is complete.
            for entry in sorted(scratch.iterdir(), key=lambda entry: entry.name == FILE):
                entry.rename(target / entry.name)
    except BaseException:
        if is_new:
            shutil.rmtree(target, ignore_errors=True)
        raise


def _mode(path: Path) -> int:
    return stat.S_IMODE(path.stat().st_mode)


def _files(home: Path) -> set[Path]:
    return {file.relative_to(home) for pattern in _FILES for file in home.glob(pattern)}


def _mirror(home: Path, target: Path, transfer: Callable[[Path, Path], None]) -> None:
    """Give `target` exactly the bundles and imports that `home` has now."""
    wanted, present = _files(home), _files(target)
    for name in present - wanted:
        (target / name).unlink()
    for name in wanted - present:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):  # it was deleted a moment ago
            transfer(home / name, target / name)


def _copy(source: Path, target: Path) -> None:
    with source.open("rb") as original, atomic_write(target) as copy:
        shutil.copyfileobj(original, copy)


def _link(source: Path, target: Path) -> None:
    """A hard link takes no room. Not every file system has them."""
    try:
        target.hardlink_to(source)
    except OSError:
        _copy(source, target)

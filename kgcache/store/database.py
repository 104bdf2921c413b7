"""A SQLite file that threads, processes and forked children share, with a versioned schema.

SQLite 3.7.0 to 3.51.2 can corrupt a file when one connection commits while another checkpoints (its "WAL-reset"
bug), and SQLite's own write lock does not cover a checkpoint. So a file lock covers every commit here, together with
the checkpoint that follows it. The only other checkpoint happens as the last connection closes, when nothing else
can be writing.
"""

import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import sqlite_utils
from filelock import Timeout

from kgcache.errors import Busy, DamagedStore, StoreError
from kgcache.store.connections import connect, empty, new_pool
from kgcache.store.dbfile import identity, set_log_aside, spare_name, write_lock
from kgcache.store.locks import unforked

Migration = Callable[[sqlite_utils.Database], None]
"""Raises the schema by one version. Never change a released migration. Append another instead."""

_APPLICATION_ID = int.from_bytes(b"kgca")
# A commit survives a power cut. It also moves from the log to the main file at once, so that file is complete.
_DURABLE = "PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 1;"
_QUICK = "PRAGMA synchronous = NORMAL;"


class _Thread(threading.local):
    transaction: sqlite_utils.Database | None = None
    after_commit: list[Callable[[], None]]


class Database:
    """Readers never wait for the writer.

    A file that is damaged, that belongs to another program or that has a newer schema is refused before anything
    is written to it. `verify` reads every page to find damage. A `cache` can be made again, so it is not verified
    and may lose its last writes in a power cut.

    An older file is migrated unless `migrate` is off. `before_migrating` is called first, with the file's version.
    """

    def __init__(
        self,
        path: Path,
        migrations: Sequence[Migration],
        *,
        verify: bool = True,
        cache: bool = False,
        migrate: bool = True,
        before_migrating: Callable[["Database", int], None] = lambda *_: None,
    ) -> None:
        self.path, self._cache = path, cache
        self._idle, self._thread = new_pool(self), _Thread()
        with self.explained(), unforked():
            version, self._identity = self._version(len(migrations), verify and not cache), identity(path)
            self.outdated = 0 < version < len(migrations) and not migrate
            if version < len(migrations) and migrate:
                path.parent.mkdir(parents=True, exist_ok=True)
                with write_lock(path):  # so that processes that start together migrate once
                    self._migrate(migrations, before_migrating)

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        """The result of one query, as tuples. Within `write` it sees what was written."""
        with unforked():
            try:
                if db := self._thread.transaction:
                    return db.conn.execute(sql, parameters).fetchall()
                connection = self._take()
                try:
                    return connection.execute(sql, parameters).fetchall()
                finally:
                    self._idle.append(connection)
            except sqlite3.DatabaseError as error:
                raise self._explain(error) from error

    @contextmanager
    def write(self) -> Iterator[sqlite_utils.Database]:
        """A transaction, which is stored entirely or not at all. A nested one joins the outer one."""
        with self.explained():
            if self._thread.transaction:
                yield self._thread.transaction
            else:
                with write_lock(self.path):
                    self._thread.after_commit = []
                    with self._transaction() as db:
                        yield db
                    for action in self._thread.after_commit:
                        action()

    def after_commit(self, action: Callable[[], None]) -> None:
        """Run `action` if the current transaction commits, before any other writer may begin."""
        self._thread.after_commit.append(action)

    def copy(self, target: Path) -> None:
        """Write what is committed to a new file."""
        with unforked(), closing(self._connect()) as source, closing(connect(target, "rwc")) as copy:
            source.backup(copy)

    def close(self) -> None:
        """Close the idle connections. The next query opens a new one."""
        empty(self._idle)

    def check_in_place(self) -> None:
        """Raise if the file was moved or replaced. SQLite would keep writing to the old one, unnoticed."""
        if identity(self.path) != self._identity:
            raise StoreError(f"{self.path} was moved, emptied or replaced while in use. Start kgcache again.")

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn faults of the disk or the file into errors that say what to do."""
        try:
            yield
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except (sqlite3.DatabaseError, OSError) as error:
            raise self._explain(error) from error

    def damaged(self, sign: object) -> DamagedStore:
        cure = "Delete it: it is only a cache." if self._cache else "Run `kgcache check` to recover it."
        return DamagedStore(f"{self.path} is damaged ({sign}) and was left untouched. {cure}")

    def _explain(self, error: Exception) -> Exception:
        code = getattr(error, "sqlite_errorcode", None)
        primary = code and code & 0xFF
        if primary == sqlite3.SQLITE_BUSY or isinstance(error, Timeout):
            return Busy(f"Another process is writing to {self.path}. Try again when it has finished.")
        undecodable = code is None and isinstance(error, sqlite3.OperationalError)
        # Our statements are all valid, so a generic error means that a table or a column is gone.
        if undecodable or primary in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
            return self.damaged(str(error)[:200])
        return StoreError(
            f"Cannot use {self.path.parent}: {error}. Nothing stored was changed. "
            "Check that the folder (KGCACHE_HOME) is writable and that its disk has room."
        )

    def _take(self) -> sqlite3.Connection:
        try:
            return self._idle.pop()
        except IndexError:
            return self._connect()

    def _connect(self) -> sqlite3.Connection:
        self.check_in_place()
        connection = connect(self.path, "rw")
        connection.executescript(f"PRAGMA foreign_keys = ON; {_QUICK if self._cache else _DURABLE}")
        return connection

    @contextmanager
    def _transaction(self) -> Iterator[sqlite_utils.Database]:
        self.check_in_place()
        connection = self._take()
        try:
            db = self._thread.transaction = sqlite_utils.Database(connection, execute_plugins=False)
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                yield db
        finally:
            self._thread.transaction = None
            self._idle.append(connection)

    def _version(self, newest: int, verify: bool = False) -> int:
        if not identity(self.path):
            return 0
        with closing(connect(self.path, "ro")) as connection:
            connection.execute("BEGIN")  # another process may be migrating it
            version: int = connection.execute("PRAGMA user_version").fetchone()[0]
            application = connection.execute("PRAGMA application_id").fetchone()[0]
            if (
                application != _APPLICATION_ID
                and connection.execute("SELECT 1 FROM sqlite_master").fetchone()
            ):
                raise StoreError(f"{self.path} is not a kgcache store. Choose another KGCACHE_HOME.")
            if version > newest:
                raise StoreError(
                    f"{self.path} is from a newer kgcache (schema {version}; this one reads up to {newest}) "
                    "and was left untouched. Upgrade kgcache, or choose another KGCACHE_HOME."
                )
            if verify and (verdict := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise self.damaged(verdict.splitlines()[-1])
        return version

    def _migrate(self, migrations: Sequence[Migration], before: Callable[["Database", int], None]) -> None:
        if not identity(self.path):
            set_log_aside(self.path, spare_name(self.path))
        if not (version := self._version(len(migrations))):
            with closing(connect(self.path, "rwc")) as connection:
                connection.execute("PRAGMA journal_mode = WAL")
        self._identity = identity(self.path)
        if 0 < version < len(migrations):
            before(self, version)
        with self._transaction() as db:
            for migration in migrations[version:]:
                migration(db)
            db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {len(migrations)}")

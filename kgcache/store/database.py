"""A SQLite file that several threads and processes share, with a versioned schema."""

import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import sqlite_utils
from filelock import FileLock

from kgcache.errors import Busy, StoreError

Migration = Callable[[sqlite_utils.Database], None]
"""Takes the schema one version up. A released migration never changes: append another."""

_APPLICATION_ID = int.from_bytes(b"kgca")
_LOCK_SECONDS = 30
_RESTORE = "Restore it from a backup, or move it aside to start afresh."


class Database:
    """One connection per thread; readers never wait for the writer.

    A file that is damaged, foreign or newer is refused before anything is written to it.
    `verify` reads every page to find damage, which a very large file may do without.
    """

    def __init__(self, path: Path, migrations: Sequence[Migration], *, verify: bool = True) -> None:
        self.path = path
        self._local = threading.local()
        with self.explained():
            path.parent.mkdir(parents=True, exist_ok=True)
            # The lock makes processes that start together migrate once.
            with FileLock(path.with_suffix(".lock")):
                version = self._inspect(len(migrations), verify) if path.exists() else 0
                if version < len(migrations):
                    self._migrate(migrations, version)

    def read(self) -> sqlite_utils.Database:
        """This thread's connection."""
        db: sqlite_utils.Database | None = getattr(self._local, "db", None)
        if db is None:
            connection = sqlite3.connect(self.path, timeout=_LOCK_SECONDS)
            connection.execute("PRAGMA synchronous = FULL")  # what is acknowledged survives a power cut
            connection.execute("PRAGMA foreign_keys = ON")
            db = self._local.db = sqlite_utils.Database(connection, execute_plugins=False)
        return db

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        """The result of one query, as tuples."""
        try:
            return self.read().conn.execute(sql, parameters).fetchall()
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from error

    @contextmanager
    def write(self) -> Iterator[sqlite_utils.Database]:
        """A transaction: all of it is stored, or none. One inside another joins it."""
        with self.explained():
            db = self.read()
            if db.conn.in_transaction:
                yield db
                return
            with db.conn:
                db.conn.execute("BEGIN IMMEDIATE")
                yield db

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn faults of the disk or the file into errors that say what to do."""
        try:
            yield
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except (sqlite3.DatabaseError, OSError) as error:
            raise self._explain(error) from error

    def damaged(self, sign: object) -> StoreError:
        return StoreError(f"{self.path} is damaged ({sign}) and was left untouched. {_RESTORE}")

    def _explain(self, error: Exception) -> Exception:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            return Busy(f"Another process is writing to {self.path}. Try again when it has finished.")
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return self.damaged(error)
        return StoreError(
            f"Cannot use {self.path.parent}: {error}. Nothing stored was changed. "
            "Check that the folder (KGCACHE_HOME) is writable and that its disk has room."
        )

    def _inspect(self, newest: int, verify: bool) -> int:
        with closing(sqlite3.connect(f"{self.path.resolve().as_uri()}?mode=ro", uri=True)) as connection:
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

    def _migrate(self, migrations: Sequence[Migration], version: int) -> None:
        self.read().enable_wal()
        with self.write() as db:
            for migration in migrations[version:]:
                migration(db)
            db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {len(migrations)}")

"""Recovering rows from a database that is damaged or was moved aside."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kgcache.store.connections import connect
from kgcache.store.database import Database
from kgcache.store.dbfile import set_log_aside, spare_name, write_lock
from kgcache.store.schema import MIGRATIONS

# Each table comes after those that it refers to. The other tables hold nothing that is worth recovering.
_TABLES = (
    "trees",
    "tree_editions",
    "policies",
    "tree_names",
    "policy_names",
    "tree_history",
    "policy_history",
)
_PAGE_BYTES = 4096
_GAP = 10_000  # after this many unreadable rows in a row, the table is assumed to have ended


def verify(database: Database) -> None:
    """Raise unless every page, index and table is sound."""
    ((verdict,),) = database.rows("PRAGMA integrity_check(1)")
    if verdict != "ok":
        raise database.damaged(verdict.splitlines()[-1])
    for table in (*_TABLES, "jobs", "tree_digests", "receipts", "preloaded"):
        database.rows(f"SELECT * FROM {table} LIMIT 0")


def rebuild(path: Path) -> Path:
    """Replace the database at `path` by a new one with every readable row. Returns where the old one is kept."""
    with write_lock(path), TemporaryDirectory(dir=path.parent) as scratch:
        fresh, spare = Database(Path(scratch, path.name), MIGRATIONS), spare_name(path)
        merge(path, fresh)
        fresh.close()
        shutil.copyfile(path, spare)
        set_log_aside(path, spare)
        fresh.path.replace(path)
    return spare


def merge(source: Path, target: Database) -> int:
    """Add the rows of `source` that can be read and that `target` lacks. Returns how many."""
    added = 0
    with TemporaryDirectory() as scratch, closing(_open_copy(source, Path(scratch))) as old:
        for table in _TABLES:
            columns = [name for (name,) in target.rows("SELECT name FROM pragma_table_info(?)", table)]
            insert = f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})"
            with target.write() as db:
                for row in _readable(old, table, columns):
                    with suppress(sqlite3.IntegrityError):  # a duplicate, or a row that refers to a lost one
                        added += db.execute(insert, row).rowcount
    return added


def names_in(source: Path) -> list[tuple[str, str]]:
    """The (kind, name) pairs of trees and policies that can still be read from `source`."""
    with TemporaryDirectory() as scratch, closing(_open_copy(source, Path(scratch))) as old:
        kinds = ("tree", "policy")
        return [(kind, name) for kind in kinds for (name,) in _readable(old, f"{kind}_names", ["name"])]


def _open_copy(source: Path, folder: Path) -> sqlite3.Connection:
    copy = Path(shutil.copyfile(source, folder / "copy.db"))
    with suppress(FileNotFoundError):
        shutil.copyfile(f"{source}-wal", f"{copy}-wal")
    for _ in range(2):
        connection = connect(copy, "rw")
        with suppress(sqlite3.DatabaseError):
            connection.execute("PRAGMA writable_schema = ON")  # SQLite then reads a file that was cut short
            connection.execute("SELECT * FROM sqlite_master").fetchall()
            return connection
        connection.close()
        _replace_first_page(copy)
    return sqlite3.connect(":memory:")


def _replace_first_page(copy: Path) -> None:
    """Use a blank store's first page. That page says where the tables begin, which is the same in every store."""
    blank = Database(copy.with_name("blank.db"), MIGRATIONS)
    blank.close()
    page = bytearray(blank.path.read_bytes()[:_PAGE_BYTES])
    page[28:32] = bytes(4)  # the number of pages, which SQLite then takes from the file's size
    with copy.open("r+b") as file:
        file.write(page)


def _readable(connection: sqlite3.Connection, table: str, columns: list[str]) -> Iterator[tuple[Any, ...]]:
    """Read one row at a time, so that a damaged page loses only the rows on it."""
    query = f"SELECT rowid, {', '.join(columns)} FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT 1"
    last = good = 0
    while last - good < _GAP:
        try:
            row = connection.execute(query, [last]).fetchone()
        except sqlite3.DatabaseError:
            last += 1
            continue
        if row is None or row[0] <= last:
            return
        last = good = row[0]
        if isinstance(row[1], str):
            yield row[1:]

"""The engine's replies, kept in one SQLite file that every process on the machine shares."""

import hashlib
import os
import sqlite3
import threading
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import msgspec
from filelock import FileLock

from kgcache.errors import StoreError
from kgcache.games.interpreter import Reply

_PAGES = 1 << 18  # of 4 KiB: the file stops growing at 1 GiB
_decode = msgspec.msgpack.Decoder(Reply).decode


class Replies:
    """One story's replies, each under a key made of all that it depends on."""

    def __init__(self, story: Path) -> None:
        self._game = story.parent.name
        self._file = str(story.parent.parent / "replies.sqlite")

    def get(self, key: object) -> Reply | None:
        try:
            row = self._db().execute("select reply from replies where key = ?", (self._hash(key),)).fetchone()
            return _decode(row[0]) if row else None
        except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
            raise StoreError(f"The step cache cannot be read ({error}). Delete {self._file}*.") from None

    def put(self, key: object, reply: Reply) -> None:
        row = self._hash(key), msgspec.msgpack.encode(reply)
        with suppress(sqlite3.OperationalError):  # a full or busy cache only costs time
            self._db().execute("insert or ignore into replies values (?, ?)", row)

    def _hash(self, key: object) -> bytes:
        return hashlib.blake2b(msgspec.msgpack.encode((self._game, key)), digest_size=16).digest()

    def _db(self) -> sqlite3.Connection:
        return _connect(self._file, os.getpid(), threading.get_ident())


@lru_cache(maxsize=64)
def _connect(file: str, process: int, thread: int) -> sqlite3.Connection:
    """A connection may cross neither a fork nor a thread, so both are in the cache's key."""
    db = sqlite3.connect(file, isolation_level=None, check_same_thread=False)
    with FileLock(f"{file}.lock"):  # SQLite does not wait its turn to change the journal mode
        db.executescript(
            f"""pragma journal_mode = wal; pragma synchronous = normal; pragma max_page_count = {_PAGES};
            create table if not exists replies (key blob primary key, reply blob not null)"""
        )
    return db

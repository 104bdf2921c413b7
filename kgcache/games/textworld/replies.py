"""The engine's replies, kept in one SQLite file that every process on the machine shares."""

import hashlib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import msgspec
import sqlite_utils

from kgcache.errors import Busy, StoreError
from kgcache.games.textworld.interpreter import Reply
from kgcache.store.database import Database

_PAGES = 1 << 18  # of 4 KiB: the file stops growing at 1 GiB
_decode = msgspec.msgpack.Decoder(Reply).decode


class Replies:
    """One story's replies, each under a key made of all that it depends on."""

    def __init__(self, story: Path) -> None:
        self._game = story.parent.name
        self._file = story.parent.parent / "replies.db"

    def get(self, key: object) -> Reply | None:
        database = _open(self._file)
        try:
            rows = database.rows("SELECT reply FROM replies WHERE key = ?", self._hash(key))
            return _decode(rows[0][0]) if rows else None
        except msgspec.DecodeError as error:
            raise database.damaged(error) from None

    def put(self, key: object, reply: Reply) -> None:
        row = self._hash(key), msgspec.msgpack.encode(reply)
        with suppress(StoreError, Busy), _open(self._file).write() as db:  # a full cache only costs time
            db.execute(f"PRAGMA max_page_count = {_PAGES}")
            db.execute("INSERT OR IGNORE INTO replies VALUES (?, ?)", row)

    def _hash(self, key: object) -> bytes:
        return hashlib.blake2b(msgspec.msgpack.encode((self._game, key)), digest_size=16).digest()


def _create(db: sqlite_utils.Database) -> None:
    db.execute("CREATE TABLE replies (key BLOB PRIMARY KEY, reply BLOB NOT NULL)")


@lru_cache(maxsize=8)
def _open(file: Path) -> Database:
    return Database(file, [_create], cache=True)

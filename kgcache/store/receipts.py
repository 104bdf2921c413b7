"""The outcomes of recent writes, so that a client may repeat a request whose reply was lost."""

import json
from collections.abc import Callable
from typing import Any, TypeVar, cast

from kgcache.store.database import Database

T = TypeVar("T")

_KEPT = 10_000


class Receipts:
    """A `key` identifies one request. None stands for a request that its client will not repeat."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def once(self, key: str | None, write: Callable[[], T]) -> T:
        """Run `write`, unless it has succeeded under this key before. In that case return what it returned then.

        The write and its receipt are one transaction, so a crash cannot leave one without the other.
        """
        if key is None:
            return write()
        with self._database.write():
            if found := self.find(key):
                return cast(T, found[0])
            self.record(key, outcome := write())
            return outcome

    def find(self, key: str | None) -> list[Any]:
        """The outcome that is recorded under `key`, as a list of one or none."""
        rows = self._database.rows("SELECT outcome FROM receipts WHERE key = ?", key)
        return [json.loads(outcome) for (outcome,) in rows]

    def record(self, key: str | None, outcome: object) -> None:
        if key is not None:
            with self._database.write() as db:
                db.execute("REPLACE INTO receipts VALUES (?, ?)", [key, json.dumps(outcome)])
                db.execute(f"DELETE FROM receipts WHERE rowid <= last_insert_rowid() - {_KEPT}")

"""What the stores of trees and of policies share: items under content ids, and names that point at them."""

import json
import re
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, Generic, TypeVar

import msgspec

from kgcache import limits
from kgcache.errors import Conflict, InvalidInput, NotFound
from kgcache.store.database import Database

Summary = TypeVar("Summary")

_NAME = re.compile(r"\w(?:[\w .+\-]*[\w+\-])?")
_LIKE_AN_ID = re.compile(r"[0-9a-fA-F]{16,}")
_SHORT_ID = re.compile(r"[0-9a-f]{8,}")


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def check_name(name: str) -> str:
    """Refuse a name that does not fit in a URL or a file name, or that could be mistaken for an id."""
    limits.check(len(name), limits.NAME_CHARS, "characters in a name")
    if not _NAME.fullmatch(name):
        raise InvalidInput(
            f"{name!r} cannot be a name. Start with a letter or digit, and go on with those, spaces or _ . + -"
        )
    if _LIKE_AN_ID.fullmatch(name):
        raise InvalidInput(f"{name!r} looks like an id. Choose a name that is not all hexadecimal digits.")
    return name


class NamedStore(Generic[Summary]):
    """A `ref` is a name or an id. Except in `find`, the first eight or more digits of an id will also do."""

    def __init__(self, database: Database, kind: str, table: str, shape: type[Summary]) -> None:
        self._database, self._shape = database, shape
        self._kind, self._table, self._names = kind, table, f"{kind}_names"
        self._lookup = (
            f"SELECT id FROM {self._names} WHERE name = ? UNION ALL SELECT id FROM {table} WHERE id = ?"
        )

    def find(self, ref: str) -> str | None:
        """The id of `ref`, or None. It is read from the file every time, so that all processes agree."""
        rows = self._database.rows(self._lookup, ref, ref) if ref.isprintable() else []
        return rows[0][0] if rows else None

    def resolve(self, ref: str) -> str:
        if found := self.find(ref):
            return found
        if _SHORT_ID.fullmatch(ref):
            ids = self._database.rows(f"SELECT id FROM {self._table} WHERE id GLOB ? LIMIT 5", f"{ref}*")
            if len(ids) > 1:
                raise InvalidInput(f"Several ids begin with {ref}: {', '.join(id for (id,) in ids)}.")
            if ids:
                return str(ids[0][0])
        known = self._database.rows(f"SELECT name FROM {self._names} LIMIT 1000")
        raise NotFound.among(self._kind, ref, (name for (name,) in known))

    def has_name(self, name: str) -> bool:
        return self.find(name) not in (None, name)

    def __len__(self) -> int:
        return int(self._database.rows(f"SELECT count(*) FROM {self._table}")[0][0])

    def ids(self) -> list[str]:
        """All ids, oldest first."""
        return [id for (id,) in self._database.rows(f"SELECT id FROM {self._table} ORDER BY rowid")]

    def label(self, id: str) -> str:
        """An id with its names, for a message."""
        names = [name for (name,) in self._database.rows(f"SELECT name FROM {self._names} WHERE id = ?", id)]
        return f"{id} ({', '.join(names)})" if names else id

    def drop_dangling_names(self) -> list[str]:
        """Remove and return the names that point at nothing, which only damage can cause."""
        dangling = f"FROM {self._names} WHERE id NOT IN (SELECT id FROM {self._table})"
        with self._database.write() as db:
            names = [name for (name,) in self._database.rows(f"SELECT name {dangling}")]
            db.execute(f"DELETE {dangling}")
        return names

    def summary(self, ref: str) -> Summary:
        for summary in self._summaries("WHERE id = ?", self.resolve(ref), ref=ref):
            return summary
        raise self._deleted(ref)

    def page(self, limit: int = -1, offset: int = 0) -> list[Summary]:
        """Summaries, oldest first."""
        return self._summaries("ORDER BY rowid LIMIT ? OFFSET ?", limit, offset)

    def _summaries(self, clause: str, *parameters: object, ref: str | None = None) -> list[Summary]:
        rows = self._database.rows(
            "SELECT id, created, CAST(summary AS BLOB), "
            f"(SELECT json_group_array(json_array(rowid, name)) FROM {self._names} WHERE id = item.id) "
            f"FROM {self._table} item {clause}",
            *parameters,
        )
        summaries = []
        for id, created, stored, aliases in rows:
            try:
                # The oldest name stands for the rest, so that a copy does not rename the original.
                names = [name for _, name in sorted(json.loads(aliases))]
                name = ref if ref in names else next(iter(names), None)
                head = {"id": id, "name": name, "names": sorted(names), "created": created}
                summaries.append(msgspec.convert(self._fields(id, name, stored) | head, self._shape))
            except (ValueError, TypeError, msgspec.ValidationError) as error:
                raise self._database.damaged(f"the summary of the {self._kind} {id}") from error
        return summaries

    def _fields(self, id: str, name: str | None, stored: bytes) -> Any:
        """What a summary has besides its id, names and date."""
        return json.loads(stored)

    def _deleted(self, ref: str) -> NotFound:
        return NotFound(f"The {self._kind} {ref!r} has just been deleted.")

    def _taken(self, name: str) -> Conflict:
        return Conflict(f"Another {self._kind} is named {name!r}. Choose another name, or ask to replace it.")

    def _put(self, id: str, summary: object, **columns: object) -> None:
        """Store an item. An existing row is overwritten, which repairs it if it was damaged."""
        with self._database.write() as db:
            created = self._database.rows(f"SELECT CAST(created AS TEXT) FROM {self._table} WHERE id = ?", id)
            row = {"id": id, "created": (created and created[0][0]) or now(), "summary": json.dumps(summary)}
            db.table(self._table).upsert(row | columns, pk="id")

    def _name(self, name: str, id: str, replace: bool, **columns: object) -> None:
        with self._database.write() as db:
            if self.find(check_name(name)) not in (None, id) and not replace:
                raise self._taken(name)
            db.table(self._names).upsert({"name": name, "id": id, **columns}, pk="name")
            db.execute(f"INSERT OR IGNORE INTO {self._kind}_history VALUES (?, ?)", [id, name])
            db.execute("DELETE FROM preloaded WHERE kind = ? AND name = ?", [self._kind, name])

    def preload(self, name: str, put: Callable[[], object]) -> None:
        """Call `put` to set `name`, and remember that a later preload may change it again.

        Any other write to the name ends that, because the name then holds a user's work.
        """
        with self._database.write() as db:
            put()
            db.execute("REPLACE INTO preloaded VALUES (?, ?)", [self._kind, name])

    def is_preloaded(self, name: str) -> bool:
        return bool(
            self._database.rows("SELECT 1 FROM preloaded WHERE (kind, name) = (?, ?)", self._kind, name)
        )

    def delete(self, ref: str) -> None:
        """By id, delete an item with all its names. By name, delete the name, and the item if it has no other."""
        with self._database.write() as db:
            id = self.resolve(ref)
            column, value = ("name", ref) if self.has_name(ref) else ("id", id)
            db.table(self._names).delete_where(f"{column} = ?", [value])
            unnamed = not db.table(self._names).count_where("id = ?", [id])
            self._deleting(id, unnamed)
            if unnamed:
                db.table(self._table).delete(id)

    def _deleting(self, id: str, unnamed: bool) -> None:
        """Called within the transaction of a deletion, once the names are gone. Raising undoes the deletion."""

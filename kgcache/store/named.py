"""Immutable things under content ids, and the names that point at them."""

import json
import re
from datetime import UTC, datetime
from typing import Any, Generic, TypeVar

import msgspec

from kgcache import limits
from kgcache.errors import Conflict, InvalidInput, NotFound
from kgcache.store.database import Database

Summary = TypeVar("Summary")

_NAME = re.compile(r"\w(?:[\w .+\-]*[\w+\-])?")
_LIKE_AN_ID = re.compile(r"[0-9a-fA-F]{16,}")


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def check_name(name: str) -> str:
    """Refuse a name that could not stand in a URL or a file name, or be told from an id."""
    limits.check(len(name), limits.NAME_CHARS, "characters in a name")
    if not _NAME.fullmatch(name):
        raise InvalidInput(
            f"{name!r} cannot be a name. Start with a letter or digit, and go on with those, spaces or _ . + -"
        )
    if _LIKE_AN_ID.fullmatch(name):
        raise InvalidInput(f"{name!r} looks like an id. Choose a name that is not all hexadecimal digits.")
    return name


class NamedStore(Generic[Summary]):
    """What trees and policies have in common. A `ref` is a name or an id."""

    def __init__(self, database: Database, kind: str, table: str, shape: type[Summary]) -> None:
        self._database, self._shape = database, shape
        self._kind, self._table, self._names = kind, table, f"{kind}_names"
        self._lookup = (
            f"SELECT id FROM {self._names} WHERE name = ? UNION ALL SELECT id FROM {table} WHERE id = ?"
        )

    def find(self, ref: str) -> str | None:
        """The id of `ref`. It asks the file every time, so that all processes agree at once."""
        rows = self._database.rows(self._lookup, ref, ref) if ref.isprintable() else []
        return rows[0][0] if rows else None

    def resolve(self, ref: str) -> str:
        if found := self.find(ref):
            return found
        known = self._database.rows(f"SELECT name FROM {self._names} LIMIT 1000")
        raise NotFound.among(self._kind, ref, (name for (name,) in known))

    def __len__(self) -> int:
        return int(self._database.rows(f"SELECT count(*) FROM {self._table}")[0][0])

    def ids(self) -> list[str]:
        """Oldest first."""
        return [id for (id,) in self._database.rows(f"SELECT id FROM {self._table} ORDER BY rowid")]

    def label(self, id: str) -> str:
        """An id with its names, for a message."""
        names = [name for (name,) in self._database.rows(f"SELECT name FROM {self._names} WHERE id = ?", id)]
        return f"{id} ({', '.join(names)})" if names else id

    def drop_loose_names(self) -> list[str]:
        """Remove and return the names that point at nothing, as only damage leaves them."""
        loose = f"FROM {self._names} WHERE id NOT IN (SELECT id FROM {self._table})"
        with self._database.write() as db:
            names = [name for (name,) in self._database.rows(f"SELECT name {loose}")]
            db.execute(f"DELETE {loose}")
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
            f"(SELECT json_group_array(name) FROM {self._names} WHERE id = item.id) FROM {self._table} item {clause}",
            *parameters,
        )
        summaries = []
        for id, created, stored, aliases in rows:
            try:
                names = sorted(json.loads(aliases))
                name = ref if ref in names else next(iter(names), None)
                head = {"id": id, "name": name, "names": names, "created": created}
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
        """Writing over a row that is there already mends it."""
        with self._database.write() as db:
            created = self._database.rows(f"SELECT CAST(created AS TEXT) FROM {self._table} WHERE id = ?", id)
            row = {"id": id, "created": (created and created[0][0]) or now(), "summary": json.dumps(summary)}
            db.table(self._table).upsert(row | columns, pk="id")

    def _name(self, name: str, id: str, replace: bool, **columns: object) -> None:
        with self._database.write() as db:
            if self.find(check_name(name)) not in (None, id) and not replace:
                raise self._taken(name)
            db.table(self._names).upsert({"name": name, "id": id, **columns}, pk="name")

    def delete(self, ref: str) -> None:
        """Delete by id, or drop a name and, if it was the last, what it pointed at."""
        with self._database.write() as db:
            id = self.resolve(ref)
            db.table(self._names).delete_where("name = ? OR id = ?", [ref, ref])
            unnamed = not db.table(self._names).count_where("id = ?", [id])
            self._check_deletion(id, unnamed)
            if unnamed:
                db.table(self._table).delete(id)

    def _check_deletion(self, id: str, unnamed: bool) -> None:
        """Raise to undo a deletion under way."""

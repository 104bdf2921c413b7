"""Immutable things under content ids, and the names that point at them."""

import json
import re
from datetime import UTC, datetime
from typing import Any

from kgcache import limits
from kgcache.errors import Conflict, InvalidInput, NotFound
from kgcache.store.database import Database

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


class Shelf:
    """What trees and policies have in common. A `ref` is a name or an id."""

    def __init__(self, database: Database, kind: str, table: str) -> None:
        self._database = database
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

    def _summaries(self, clause: str, *parameters: object) -> list[dict[str, Any]]:
        rows = self._database.rows(
            f"SELECT id, created, summary, (SELECT json_group_array(name) FROM {self._names} WHERE id = item.id) "
            f"FROM {self._table} item {clause}",
            *parameters,
        )
        summaries = []
        for id, created, summary, aliases in rows:
            names = sorted(json.loads(aliases))
            head = {"id": id, "name": names[0] if names else None, "names": names, "created": created}
            summaries.append(head | json.loads(summary))
        return summaries

    def _summary(self, ref: str) -> dict[str, Any]:
        for summary in self._summaries("WHERE id = ?", self.resolve(ref)):
            return summary | {"name": ref} if ref in summary["names"] else summary
        raise NotFound(f"The {self._kind} {ref!r} has just been deleted.")

    def _page(self, limit: int, offset: int) -> list[dict[str, Any]]:
        return self._summaries("ORDER BY rowid LIMIT ? OFFSET ?", limit, offset)

    def _put(self, name: str | None, id: str, summary: object, replace: bool, **columns: object) -> None:
        with self._database.write() as db:
            if name is not None and self.find(check_name(name)) not in (None, id) and not replace:
                raise Conflict(
                    f"Another {self._kind} is named {name!r}. Choose another name, or ask to replace it."
                )
            if not self.find(id):
                db.table(self._table).insert(
                    {"id": id, "created": now(), "summary": json.dumps(summary), **columns}
                )
            if name is not None:
                db.table(self._names).upsert({"name": name, "id": id}, pk="name")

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

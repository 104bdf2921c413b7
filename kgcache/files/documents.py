"""JSON and YAML documents: which part lists the names, whether it is records or nested, and records as a table."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import headings
from kgcache.files.account import Reading
from kgcache.files.headings import CODE, DETAIL, PARENT, THING, is_among, role, stem, words
from kgcache.files.hierarchies import Hierarchy
from kgcache.files.keys import NAME_KEYS, PATH_KEYS, Fields, Keys, field_of, items_of, mappings_in
from kgcache.files.layout import tabulate
from kgcache.files.nested import Nested
from kgcache.files.syntax import Value, values_in
from kgcache.files.tables import ALL, Row, Table
from kgcache.files.totals import has_sum, without_totals
from kgcache.pacing import paced

_WRAPPERS = words("id2label, label2id, name, class name, category, class, label, edge, link, sample") + THING
_WRAPPERS += words("data, node, taxonomy, hierarchy, tree")


class Document:
    def __init__(self, value: Value, reading: Reading) -> None:
        reading.expect(values_in(value))
        self._top, self._reading, self._keys = value, reading, Keys(value, reading)

    def read(self, pairs: bool) -> Table | Hierarchy:
        value = self._top
        if isinstance(value, dict) and _is_by_column(value):
            value = [dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=False)]
        if not (value := self._unwrap(value) if isinstance(value, dict) else value):
            raise InvalidInput("The file lists nothing.")
        if all(isinstance(item, dict) and len(item) == 1 for item in value):  # one mapping, in pieces
            whole = {key: inner for item in value if isinstance(item, dict) for key, inner in item.items()}
            value = whole if len(whole) == len(value) > 1 else value
        question = "The file could list records with their details, or classes with their objects."
        form = self._reading.choose("form", ("records", "nested", "list"), self._form(value, pairs), question)
        found = self._table(value) if form == "records" else Nested(self._keys, self._reading).read(value)
        self._reading.note(
            "Left out these fields", [f"{key}: {text}" for key, text in self._keys.details.items()]
        )
        return found

    def _unwrap(self, top: Fields) -> Value:
        """The part of a data set's description, or of a model's settings, that lists its classes."""
        parts = [key for key, inner in top.items() if not isinstance(inner, str)]
        if not parts or _is_record(top) or (self._keys.has_subclasses(top) and self._keys.name(top)):
            return top
        # A mapping under "object" or "class" is the root of a tree, and "trees" beside "animals" is a class.
        known = [k for k in parts if stem(k) in _WRAPPERS]
        known = [k for k in known if stem(k) != k.lower() or isinstance(top[k], list) or not role(k)]
        wrapper = min(known, key=lambda key: _WRAPPERS.index(stem(key)), default="")

        def is_setting(key: str) -> bool:
            flat = not isinstance(top[key], list) and all(
                x and isinstance(x, str) for x in items_of(top[key])
            )
            about = is_among(key, (*headings.ABOUT, "title", "count")) or wrapper == "id2label"
            return about or bool(wrapper and flat) or (key in parts and not self._keys.lists("", top[key]))

        others, likely = [key for key in top if key not in (wrapper, *parts[:1] * (not wrapper))], ALL
        if wrapper and (all(map(is_setting, others)) or any(mappings_in([*top[wrapper]]))):
            likely = wrapper
        elif len(parts) == 1 and isinstance(top[parts[0]], list) and any(map(is_setting, others)):
            likely = parts[0]
        if (key := self._reading.choose("key", [ALL, *parts[: limits.FILE_COLUMNS]], likely)) == ALL:
            return top
        self._reading.use([key])
        for other in [other for other in top if other != key]:
            if other == "nodes" and stem(key) in ("edge", "link"):
                self._name_ends(top[key], [node for node in top[other] if isinstance(node, dict)])
            elif is_setting(other):
                self._keys.leave_out(other, top[other])
            else:
                self._reading.expect(values_in({other: top[other]}), "key")
        return top[key]

    def _name_ends(self, links: Value, nodes: list[Fields]) -> None:
        """In a graph as NetworkX and D3 save it, replace the ids at the links' ends with the nodes' names."""
        names = {
            field_of(node, ["id"]) or str(at): field_of(node, NAME_KEYS) for at, node in enumerate(nodes)
        }
        self._keys.leave_out("nodes", [*sorted({*values_in([*nodes])} - {*names.values()})])
        for link in mappings_in(links):
            link |= {k: names.get(str(v)) or v for k, v in link.items() if k in ("source", "target")}

    def _form(self, value: Value, pairs: bool) -> str | None:
        """Records have names, or mostly keys that are known or recur. With lists inside, they may be classes."""
        items = [value] if isinstance(value, dict) and _is_record(value) else [*filter(None, items_of(value))]
        if not (records := [item for item in items if isinstance(item, dict)]):
            return (
                "records" if all(isinstance(x, str) for item in items for x in items_of(item)) else "nested"
            )
        fields = [field for record in records for field in record.items()]
        scalars = [key for key, inner in fields if inner and isinstance(inner, str)]
        named = 2 * sum(bool(field_of(record, ("name", "id", *PARENT))) for record in records) > len(items)
        alike = len(records) == len(items) and 2 * sum(self._keys.is_field(key) for key, _ in fields) > len(
            fields
        )
        flat = isinstance(value, list) and len(records[0]) > 1 and len(scalars) == len(fields)
        is_node = isinstance(value, dict) and self._keys.name(value) and self._keys.has_subclasses(value)
        if is_node or any(map(self._keys.has_subclasses, records)) or not (named or alike or flat):
            return "nested"
        if not any(self._keys.lists(*field) for field in fields) or {"name", "class"} <= {
            *map(role, scalars)
        }:
            return "records"
        nests = pairs and (not scalars or any(map(self._keys.name, records)))
        return "nested" if nests else "records" if scalars else None

    def _table(self, value: Value) -> Table:
        limits.check(len(value), limits.FILE_LINES, "items in a file")
        if isinstance(value, dict) and not _is_record(value):
            return self._keyed(value)
        items = value if isinstance(value, list) else [value]
        if first := next((item for item in items if isinstance(item, dict)), None):
            # A row among records takes the first record's fields, in order.
            rows = (dict(zip(first, i, strict=False)) if isinstance(i, list) else i for i in items)
            return self._records([row if isinstance(row, dict) else {"name": row} for row in rows])
        if all(isinstance(item, str) for item in items):
            return Table.of(_rows([item] for item in items), unit="Item")
        return tabulate(_rows(items_of(item) or [item] for item in items if item), self._reading, "Item")

    def _keyed(self, value: Fields) -> Table:
        """The keys become a column, beside the records, values or members of lists that they map to."""
        others = [key for key in value if not CODE.fullmatch(key)]
        for key in others if 4 * len(others) <= len(value) else ():
            if is_among(key, DETAIL):  # a remark among numbered names
                self._keys.leave_out(key, value.pop(key))
        if any(isinstance(item, dict) for item in value.values()):
            records = {key: item if isinstance(item, dict) else {} for key, item in value.items()}
            named = not others or all(field_of(record, ["name"]) for record in records.values())
            return self._records([{**r, "key" if named else "object": key} for key, r in records.items()])
        lists = {key: items_of(item) or [item or ""] for key, item in value.items()}
        kinds = {tuple(bool(CODE.fullmatch(str(cell))) for cell in item[:3]) for item in lists.values()}
        if not others and kinds == {(True, False)}:  # each number has an id and a name
            return Table.of(_rows([key, *item] for key, item in lists.items()), unit="Item")
        rows = _rows([key, member] for key, members in lists.items() for member in members)
        has_lists = any(isinstance(item, list) for item in value.values())
        return replace(self._table_of(rows, ["keys", "values"]), headed=False, child_first=not has_lists)

    def _records(self, records: Sequence[Fields]) -> Table:
        cells = [dict(self._cells(record)) for record in paced(records)]
        keys = list(dict.fromkeys(key for record in cells for key in record))
        limits.check(len(keys), limits.FILE_COLUMNS, "fields in a file")
        limits.check(len(keys) * len(records), limits.FILE_VALUES, "cells in a file")
        return self._table_of(_rows([record.get(key, "") for key in keys] for record in cells), keys)

    def _table_of(self, rows: Sequence[Row], keys: Sequence[str]) -> Table:
        """Programs write these, so a name such as "sum" is data unless its figure bears it out."""
        return Table.of(
            without_totals(rows, keys, self._reading, "Item") if has_sum(rows) else rows, keys, "Item"
        )

    def _cells(self, record: Fields) -> Iterator[tuple[str, str]]:
        """A mapping inside a record gives a column for each field. A path or a list of parents is joined."""
        self._reading.use(key for key, value in record.items() if not self._keys.lists(key, value))
        for key, value in record.items():
            if isinstance(value, str):
                yield key, value
            elif isinstance(value, dict) and role(key) == "class":
                yield from ((f"{key} {field}", cell) for field, cell in self._cells(value))
            elif is_among(key, (*PATH_KEYS, *PARENT, "category")) and not self._keys.lists(key, value):
                names = [
                    i if isinstance(i, str) else field_of(next(mappings_in(i), {}), NAME_KEYS) for i in value
                ]
                self._reading.use(values_in(value))
                self._reading.expect([cell := (" > " if is_among(key, PATH_KEYS) else "|").join(names)])
                yield key, cell
            elif not self._keys.lists(key, value):
                self._keys.leave_out(key, value)


def _is_by_column(value: Fields) -> bool:
    """Whether a mapping is a table with a list for each column."""
    if "name" not in value or not all(map(role, value)):
        return False
    return len({len(items_of(column)) for column in value.values()}) == 1 and list in map(
        type, value.values()
    )


def _is_record(value: Fields) -> bool:
    """Whether a mapping describes one thing, like a line of JSON Lines, and does not have names for keys."""
    texts = {key: inner for key, inner in value.items() if isinstance(inner, str)}
    named = [k for k, v in texts.items() if role(k) == "name" and k[-1] != "s" and v and not v.isdigit()]
    wraps = any(stem(key) in _WRAPPERS for key in value.keys() - texts.keys())
    if not named or wraps or len(value) > limits.FILE_COLUMNS or not value.keys().isdisjoint(texts.values()):
        return False
    return "name" in map(stem, named) or 2 * sum(map(bool, map(role, value))) >= len(value)


def _rows(items: Iterable[Sequence[Value]]) -> list[Row]:
    """The account asks about whatever is nested deeper than a cell."""
    rows = []
    for number, item in enumerate(items, 1):
        limits.check(number, limits.FILE_LINES, "items in a file")
        rows.append(Row(number, [cell if isinstance(cell, str) else "" for cell in item]))
    return [row for row in rows if any(row.cells)]

"""Documents that are tables: lists of names, rows or records, and mappings."""

import re
from collections.abc import Iterable, Sequence

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import headings
from kgcache.files.account import Reading
from kgcache.files.columns import CODE, PARENT_FIRST, Table
from kgcache.files.header import tabulate
from kgcache.files.tables import Row
from kgcache.files.values import Value, text_of
from kgcache.files.wrappers import is_record
from kgcache.pacing import paced

_FIELDS = headings.words("name, label, parent, parent id, id, location, category, supercategory, synset")


def aligned(items: list[Value]) -> list[Value]:
    """Rows among records take the first record's fields, in order."""
    fields = next((item for item in items if isinstance(item, dict)), {})
    return [
        dict(zip(fields, item, strict=True))
        if isinstance(item, list) and len(item) == len(fields) > 1
        else item
        for item in items
    ]


def is_flat(value: Value) -> bool | None:
    """Whether it is a table, if it has no `children`. None for mappings that could be records or classes."""
    items = list(value.values()) if isinstance(value, dict) else value
    if isinstance(value, dict) and is_record(value):
        return True
    inner = [item for item in items if isinstance(item, dict)]
    if not inner:
        return not any(not isinstance(x, str) for item in items if isinstance(item, list) for x in item)
    if len(inner) < sum(map(bool, items)) - inner.count({}):
        return False
    shared = set.intersection(*map(set, inner))
    if any(headings.key(key) in _FIELDS for key in inner[-1]) or (
        isinstance(value, list) and len(inner[0]) > 1
    ):
        return True
    if len(inner) < 2 or not shared:
        return isinstance(value, list) and all(isinstance(x, str) for item in inner for x in item.values())
    return True if any(isinstance(inner[0][key], str) and inner[0][key] for key in shared) else None


def tabulated(value: Value, reading: Reading) -> Table:
    limits.check(len(value), limits.FILE_LINES, "items in a file")
    if isinstance(value, dict) and not is_record(value):
        return _mapping(value, reading)
    items = value if isinstance(value, list) else [value]
    if any(isinstance(item, dict) for item in items):
        return _records([item if isinstance(item, dict) else {"name": item} for item in items], reading)
    rows = _rows([item] if isinstance(item, str) else item for item in items)
    has_header = any(isinstance(item, list) for item in items)
    table = tabulate(rows, reading) if has_header else Table.of(rows)
    table.unit = "Item"
    return table


def _mapping(value: dict[str, Value], reading: Reading) -> Table:
    others = [key for key in value if not CODE.fullmatch(key)]
    indexed = 4 * len(others) <= len(value) and all(isinstance(item, str) for item in value.values())
    if coded := not others or (indexed and len(set(map(str, value.values()))) == len(value)):
        reading.note("Keys that are no ids, among ids, were skipped", others)
        value = {key: item for key, item in value.items() if CODE.fullmatch(key)}
    inner = list(value.values())
    if any(isinstance(item, dict) for item in inner):
        records = [item if isinstance(item, dict) else {} for item in inner]
        has_names = any(headings.key(key) == "name" for key in records[0]) or coded
        heading = "key" if has_names else "name"
        return _records(
            [{**record, heading: key} for key, record in zip(value, records, strict=True)], reading
        )
    if all(isinstance(item, str) for item in inner):
        return _keyed(_rows([key, item] for key, item in value.items()))
    lists = {key: item if isinstance(item, list) else [item] for key, item in value.items()}
    kinds = {tuple(bool(CODE.fullmatch(str(cell))) for cell in item[:3]) for item in lists.values()}
    if coded and kinds == {(True, False)}:
        return Table.of(_rows([key, *item] for key, item in lists.items()), unit="Item")  # an id and a name
    table = _keyed(_rows([key, member] for key, members in lists.items() for member in members or [""]))
    table.direction = PARENT_FIRST
    return table


def _keyed(rows: Sequence[Row]) -> Table:
    table = Table.of(rows, ["keys", "values"], "Item")
    table.headed = False
    return table


def _records(records: Sequence[dict[str, Value]], reading: Reading) -> Table:
    """A list of parents gives a row for each, and a path is joined. Other lists are left out."""
    spelt = dict.fromkeys(key for record in records for key in record)
    limits.check(len(spelt), limits.FILE_COLUMNS, "fields in a file")
    limits.check(len(spelt) * len(records), limits.FILE_VALUES, "cells in a file")
    keys = list(spelt)
    parents = {key for key in keys if headings.find([key], (*headings.PARENT, "category")) is not None}
    paths = {key for key in keys if re.search("path|ancestor|lineage", headings.key(key))}
    rows: list[Row] = []
    for number, record in enumerate(paced(records), 1):
        cells = [text_of(record.get(key, ""), " > " if key in paths else None) for key in keys]
        several = next((key for key in parents if isinstance(record.get(key), list) and record[key]), None)
        for parent in record[several] if several else [""]:
            rows.append(
                Row(
                    number, [text_of(parent) if k == several else c for k, c in zip(keys, cells, strict=True)]
                )
            )
            limits.check(len(rows) * len(keys), limits.FILE_VALUES, "cells in a file")
    return Table.of([row for row in rows if any(row.cells)], keys, "Item")


def _rows(items: Iterable[Iterable[Value]]) -> list[Row]:
    rows = []
    for number, item in enumerate(items, 1):
        limits.check(number, limits.FILE_LINES, "items in a file")
        cells = [cell for cell in item if isinstance(cell, str)]
        if len(cells) < len(list(item)):
            raise InvalidInput(f"Item {number} is nested, where the others are rows.")
        rows.append(Row(number, cells))
    return [row for row in rows if any(row.cells)]

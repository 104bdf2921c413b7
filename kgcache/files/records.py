"""Documents that are tables: lists of names, rows or records, and mappings."""

import re
from collections.abc import Iterable, Sequence

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import headings
from kgcache.files.columns import CODE, PARENT_FIRST, Table
from kgcache.files.header import tabulate
from kgcache.files.reading import Reading
from kgcache.files.table import Row
from kgcache.files.values import Value

_LABEL_SETS = headings.words("id2label, label2id, name, class name, category, class, label, edge, link")
_LISTS = headings.words("object, entity, item, sample")
_WRAPPERS = _LABEL_SETS + _LISTS + headings.words("data, node, taxonomy, hierarchy, tree")
_FIELDS = headings.words("name, label, parent, parent id, id, location, category, supercategory, synset")
_WHOLE = "(all)"


def unwrap(value: dict[str, Value], reading: Reading, pairs: bool) -> Value:
    """The part of a data set's description, or of a model's settings, that lists its classes."""
    parts = {key: inner for key, inner in value.items() if not isinstance(inner, str)}
    if not parts or len(parts) > limits.FILE_COLUMNS or is_record(value):
        return value
    keys, likely = list(parts), _WHOLE
    named = [key for key in keys if headings.is_plural(key) or headings.key(key) not in _LISTS]
    if (at := headings.find(named, _WRAPPERS, partly=False)) is not None:
        # "trees" beside "animals" is one class among others.
        sure = headings.key(named[at]) in (_LABEL_SETS if pairs else _LABEL_SETS + _LISTS)
        alone = all(_shape(parts[key]) == (dict, str) for key in keys if key != named[at])
        likely = named[at] if sure or alone or _shape(parts[named[at]]) == (list, dict) else _WHOLE
    elif len(parts) == 1 < len(value) and isinstance(parts[keys[0]], list):
        likely = keys[0]
    if (key := reading.choose("key", [_WHOLE, *keys], likely)) == _WHOLE:
        return value
    if headings.key(key) in ("edge", "link") and "nodes" in parts:
        return _between_names(parts[key], parts["nodes"])
    reading.note(f"Only {key[:60]!r} was read, not the other keys", [other for other in keys if other != key])
    return parts[key]


def _between_names(links: Value, nodes: Value) -> Value:
    """A graph as NetworkX and D3 save it, whose links give their nodes by id or by position."""
    records = (node for node in nodes if isinstance(node, dict))
    names = {
        _text(n.get("id", str(at))): _text(n.get("name", n.get("label", ""))) for at, n in enumerate(records)
    }
    for link in (link for link in links if isinstance(link, dict)):
        link |= {end: names.get(_text(link[end])) or link[end] for end in ("source", "target") if end in link}
    return links


def is_record(value: dict[str, Value]) -> bool:
    """Whether a mapping describes one thing, like a line of JSON Lines, or has names for keys."""
    if len(value) > limits.FILE_COLUMNS or any(_shape(inner)[1] is dict for inner in value.values()):
        return False
    texts = [key for key, inner in value.items() if isinstance(inner, str) and not headings.is_plural(key)]
    named = [key for key in texts if headings.role(key) == "name"]
    if not any(value[key] and not CODE.fullmatch(str(value[key])) for key in named):
        return False
    lists = [
        key for key, inner in value.items() if not isinstance(inner, str) and headings.key(key) in _WRAPPERS
    ]
    known = 2 * sum(bool(headings.role(key)) for key in value) >= len(value)
    chained = any(isinstance(inner, str) and inner in value for inner in value.values())
    return not lists and not chained and (known or "name" in map(headings.key, named))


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
    for number, record in enumerate(reading.pace(records), 1):
        cells = [_text(record.get(key, ""), " > " if key in paths else None) for key in keys]
        several = next((key for key in parents if isinstance(record.get(key), list) and record[key]), None)
        for parent in record[several] if several else [""]:
            rows.append(
                Row(number, [_text(parent) if k == several else c for k, c in zip(keys, cells, strict=True)])
            )
            limits.check(len(rows) * len(keys), limits.FILE_VALUES, "cells in a file")
    return Table.of([row for row in rows if any(row.cells)], keys, "Item")


def _text(value: Value, joint: str | None = None) -> str:
    if isinstance(value, list):
        return joint.join(map(_text, value)) if joint else ""
    return value if isinstance(value, str) else _text(value.get("name", ""))


def _rows(items: Iterable[Iterable[Value]]) -> list[Row]:
    rows = []
    for number, item in enumerate(items, 1):
        limits.check(number, limits.FILE_LINES, "items in a file")
        cells = [cell for cell in item if isinstance(cell, str)]
        if len(cells) < len(list(item)):
            raise InvalidInput(f"Item {number} is nested, where the others are rows.")
        rows.append(Row(number, cells))
    return [row for row in rows if any(row.cells)]


def _shape(value: Value) -> tuple[type, type | None]:
    """Its type, and that of its first item."""
    items = [] if isinstance(value, str) else value.values() if isinstance(value, dict) else value
    return type(value), next(map(type, items), None)

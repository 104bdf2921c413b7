"""JSON and YAML documents: which part lists the names, and whether it is a table or a hierarchy."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import headings
from kgcache.files.account import Reading
from kgcache.files.headings import CODE, DETAIL, could_be_name, is_among, role, roles, stem, words
from kgcache.files.hierarchies import Hierarchy
from kgcache.files.layout import tabulate, without_totals
from kgcache.files.nodes import Nodes, field_of, name_in
from kgcache.files.syntax import Fields, Value, items_of, values_in
from kgcache.files.tables import ALL, Row, Table

_FORMS = ("records", "nested", "list")
_WRAPPERS = words("id2label, label2id, name, class name, category, class, label, edge, link, sample")
_WRAPPERS += headings.THING + words("data, result, node, taxonomy, hierarchy, tree")


def load(value: Value, reading: Reading, pairs: bool) -> Table | Hierarchy:
    """Texts and lists of texts are a table. So are records, unless they have children."""
    reading.expect(values_in(value))
    nodes = Nodes(value := _by_row(value) if isinstance(value, dict) else value, reading, pairs)
    if not (value := _unwrap(value, nodes, reading) if isinstance(value, dict) else value):
        raise InvalidInput("The file lists nothing.")
    value = _joined(value)
    value = [value] if isinstance(value, dict) and _is_record(value, nodes) else value
    items = [_as_record(value[0], item) for item in value] if isinstance(value, list) else items_of(value)
    is_grid = not any(isinstance(item, dict) or any(map(items_of, items_of(item))) for item in items)
    if is_grid and reading.choose("form", _FORMS, "records") == "records":
        if isinstance(value, dict):
            return _keyed(value, nodes, reading)
        rows = _rows((items_of(item) or [item] for item in items), reading)
        return tabulate(rows, reading) if any(map(items_of, items)) else Table.of(rows)
    tops = nodes.entries(value) if isinstance(value, dict) else nodes.of(items)
    if reading.choose("form", _FORMS, "nested" if any(n.children for n in tops) else "records") != "records":
        return nodes.hierarchy(tops)
    records = [node.fields or {"name": node.name} for node in tops]
    keys = list(dict.fromkeys(key for record in records for key in record))
    limits.check(len(keys) * len(records), limits.FILE_VALUES, "cells in a file")
    return Table.of(_rows(([record.get(key, "") for key in keys] for record in records), reading), keys)


def _joined(value: Value) -> Value:
    """One mapping, if each item of a list is a mapping with one key of its own, as in YAML's "- apple: fruit"."""
    pieces = [item for item in value if isinstance(item, dict) and len(item) == 1]
    whole = {key: inner for piece in pieces for key, inner in piece.items()}
    return whole if len(whole) == len(value) > 1 else value


def _as_record(first: Value, item: Value) -> Value:
    """A row of texts among records takes their keys."""
    if isinstance(first, dict) and isinstance(item, list) and len(item) == len(first):
        return item if any(map(items_of, item)) else dict(zip(first, item, strict=True))
    return item


def _by_row(top: Fields) -> Value:
    """Records, if the mapping is a table that was saved by column, as pandas does."""
    columns = [items_of(column) for column in top.values()]
    is_even = len(set(map(len, columns))) == 1 and all(isinstance(x, str) for c in columns for x in c or [c])
    known = [role(key) for key in top if stem(key) == key.lower() and role(key)]  # plurals name classes
    is_indexed = all("0" in column for column in top.values())
    if is_even and "name" in known and (2 * len(known) > len(top) or is_indexed):
        return [dict(zip(top, row, strict=True)) for row in zip(*columns, strict=True)]
    return top


def _unwrap(top: Fields, nodes: Nodes, reading: Reading) -> Value:
    """The part of a data set's description, or of a model's settings, that lists its classes."""
    if isinstance(data := top.get("data"), dict) and any(stem(key) in _WRAPPERS for key in data):
        top = top | {"data": ""} | data  # the envelope of a web service's reply
    parts = [key for key, inner in top.items() if not isinstance(inner, str)]
    if not parts or _is_record(top, nodes):
        return top
    # A mapping under "object" or "class" is the root of a tree, and "trees" beside "animals" is a class.
    known = {stem(k): k for k in parts if stem(k) != k.lower() or isinstance(top[k], list) or not role(k)}
    wrapper = next((known[word] for word in _WRAPPERS if word in known), "")

    best = wrapper or parts[0]
    settings = {key for key in top if key != best and _is_setting(key, top[key], wrapper)}
    items = items_of(top[best])
    has_only_names = all(isinstance(item, str) for item in top[best])
    is_sure = wrapper and (len(settings) + 1 == len(top) or not has_only_names)
    has_classes = any(isinstance(record, dict) and "class" in roles(record) for record in items[:1])
    is_only = len(parts) == 1 and isinstance(top[best], list) and (settings or has_classes)
    key = reading.choose("key", [ALL, *parts[: limits.FILE_COLUMNS]], best if is_sure or is_only else ALL)
    if key == ALL:
        return top
    for other in top:
        if other == "nodes" and stem(key) in ("edge", "link"):
            _name_ends(top[key], top[other], nodes)
        elif other == key or other in settings:
            nodes.leave_out(other, "" if other == key else top[other])
        else:
            reading.expect(values_in({other: top[other]}), "key")
    return top[key]


def _is_setting(key: str, value: Value, wrapper: str) -> bool:
    """Whether a part tells about the file, and lists no names. `wrapper` is the known key that does, if any."""
    if wrapper == "id2label" or is_among(key, (*headings.ABOUT, "title", "count")):
        return True
    is_flat = not isinstance(value, list) and all(item and isinstance(item, str) for item in items_of(value))
    return bool(wrapper and is_flat) or not any(map(could_be_name, values_in(value)))


def _name_ends(links: Value, ends: Value, nodes: Nodes) -> None:
    """In a graph as NetworkX and D3 save it, replace the ids at the links' ends with the nodes' names."""
    records = (node for node in ends if isinstance(node, dict))
    names = {field_of(node, ["id"]) or str(at): name_in(node) for at, node in enumerate(records)}
    nodes.leave_out("nodes", [*sorted({*values_in(ends)} - {*names.values()})])
    for link in (link for link in links if isinstance(link, dict)):
        link |= {k: names.get(str(v)) or v for k, v in link.items() if k in ("source", "target")}


def _is_record(top: Fields, nodes: Nodes) -> bool:
    """Whether the outermost mapping describes one thing, and does not have names for keys."""
    texts = {key: inner for key, inner in top.items() if isinstance(inner, str)}
    if any(items_of(top[key]) for key in nodes.subclasses & top.keys()):
        return len(texts) + 1 == len(top) or bool(name_in(top))
    named = [k for k, v in texts.items() if role(k) == "name" and k[-1] != "s" and v and not v.isdigit()]
    wraps = any(stem(key) in _WRAPPERS for key in top.keys() - texts.keys())
    if not named or wraps or len(top) > limits.FILE_COLUMNS or not top.keys().isdisjoint(texts.values()):
        return False
    return "name" in map(stem, named) or 2 * sum(map(bool, map(role, top))) >= len(top)


def _keyed(value: Fields, nodes: Nodes, reading: Reading) -> Table:
    """The keys become a column, beside the values or the members of the lists that they map to."""
    others = [key for key in value if not CODE.fullmatch(key)]
    has_lists = any(isinstance(item, list) for item in value.values())
    if has_lists or 4 * len(others) <= len(value):  # a remark may stand among classes or numbered names
        for key in others:
            if is_among(key, DETAIL) and isinstance(value[key], str):
                nodes.leave_out(key, value.pop(key))
    lists = {key: items_of(item) or [item] for key, item in value.items()}
    kinds = {tuple(bool(CODE.fullmatch(str(cell))) for cell in item[:3]) for item in lists.values()}
    if not others and kinds == {(True, False)}:  # each number has an id and a name
        return Table.of(_rows(([key, *item] for key, item in lists.items()), reading))
    rows = _rows(([key, member] for key, members in lists.items() for member in members), reading)
    return replace(Table.of(rows, ["keys", "values"]), headed=False, child_first=not has_lists)


def _rows(items: Iterable[Sequence[Value]], reading: Reading) -> Sequence[Row]:
    """Programs write these, so only a last row that begins with the word "total" may be one."""
    rows = []
    for number, item in enumerate(items, 1):
        limits.check(number, limits.FILE_LINES, "items in a file")
        if any(cells := [cell if isinstance(cell, str) else "" for cell in item]):
            rows.append(Row(number, cells, "Item"))
    has_total = rows and rows[-1].filled[1:] and rows[-1].cells[0].lower() == "total"
    return without_totals(rows, [], reading) if has_total else rows

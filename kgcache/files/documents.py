"""JSON and YAML documents, as a table of records or as a nested hierarchy.

A key is either a field, such as `name` or `children`, or itself the name of a class. Each mapping is judged by
its own keys and by whether other mappings have them too, so that one key never switches the whole reading.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import filterfalse, islice

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import headings
from kgcache.files.account import Reading
from kgcache.files.headings import CODE, DETAIL, PARENT, THING, could_be_name, is_among, role, stem, words
from kgcache.files.hierarchies import Hierarchy, key_of
from kgcache.files.layout import tabulate
from kgcache.files.syntax import Value, values_in
from kgcache.files.tables import ALL, SAMPLE_LINES, Row, Table
from kgcache.files.totals import has_sum, without_totals
from kgcache.lexicon.wordnet import WordNet
from kgcache.pacing import paced

Fields = dict[str, Value]

_NAME = words("name, display name, label, title, text, label name, term, category, class, node, id")
_SUBCLASSES = words("children, child id, subcategory, subclass, hyponym, narrower, kid")
_WRAPPERS = words("id2label, label2id, name, class name, category, class, label, edge, link, sample") + THING
_WRAPPERS += words("data, node, taxonomy, hierarchy, tree")
_PATH = words("path, ancestor, lineage")


class Document:
    def __init__(self, value: Value, reading: Reading) -> None:
        reading.expect(values_in(value))
        self._top, self._reading, self._tree = value, reading, Hierarchy(reading)
        self._uses = Counter(key for mapping in paced(_mappings(value)) for key in mapping)
        # Subclasses lie under a key such as `children`, or else under one that the items of its list have too.
        lists = ((k, v) for mapping in _mappings(value) for k, v in mapping.items() if isinstance(v, list))
        known = {key for key in self._uses if stem(key) in _SUBCLASSES}
        self._subclasses = known or {k for k, v in lists if v and isinstance(v[0], dict) and k in v[0]}
        told = reading.options.form == "nested" or reading.options.members
        self._attributes = set() if told else _attributes(value, reading.lexicon.wordnet)
        self._details: dict[str, str] = {}  # the first value of each field that was left out
        self._known: dict[str, int] = {}  # the nodes at the top, by key, name and id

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
        found = self._table(value) if form == "records" else self._hierarchy(value)
        self._reading.note("Left out these fields", [f"{key}: {text}" for key, text in self._details.items()])
        return found

    def _unwrap(self, top: Fields) -> Value:
        """The part of a data set's description, or of a model's settings, that lists its classes."""
        parts = [key for key, inner in top.items() if not isinstance(inner, str)]
        if not parts or _is_record(top) or (self._has_subclasses(top) and self._name(top)):
            return top
        # A mapping under "object" or "class" is the root of a tree, and "trees" beside "animals" is a class.
        known = [k for k in parts if stem(k) in _WRAPPERS]
        known = [k for k in known if stem(k) != k.lower() or isinstance(top[k], list) or not role(k)]
        wrapper = min(known, key=lambda key: _WRAPPERS.index(stem(key)), default="")

        def is_setting(key: str) -> bool:
            flat = not isinstance(top[key], list) and all(x and isinstance(x, str) for x in _items(top[key]))
            about = is_among(key, (*headings.ABOUT, "title", "count")) or wrapper == "id2label"
            return about or bool(wrapper and flat) or (key in parts and not self._lists("", top[key]))

        others, likely = [key for key in top if key not in (wrapper, *parts[:1] * (not wrapper))], ALL
        if wrapper and (all(map(is_setting, others)) or any(_mappings([*top[wrapper]]))):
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
                self._leave_out(other, top[other])
            else:
                self._reading.expect(values_in({other: top[other]}), "key")
        return top[key]

    def _name_ends(self, links: Value, nodes: list[Fields]) -> None:
        """In a graph as NetworkX and D3 save it, replace the ids at the links' ends with the nodes' names."""
        names = {_field(node, ["id"]) or str(at): _field(node, _NAME) for at, node in enumerate(nodes)}
        self._leave_out("nodes", [*sorted({*values_in([*nodes])} - {*names.values()})])
        for link in _mappings(links):
            link |= {k: names.get(str(v)) or v for k, v in link.items() if k in ("source", "target")}

    def _form(self, value: Value, pairs: bool) -> str | None:
        """Records have names, or mostly keys that are known or recur. With lists inside, they may be classes."""
        items = [value] if isinstance(value, dict) and _is_record(value) else [*filter(None, _items(value))]
        if not (records := [item for item in items if isinstance(item, dict)]):
            return "records" if all(isinstance(x, str) for item in items for x in _items(item)) else "nested"
        fields = [field for record in records for field in record.items()]
        scalars = [key for key, inner in fields if inner and isinstance(inner, str)]
        named = 2 * sum(bool(_field(record, ("name", "id", *PARENT))) for record in records) > len(items)
        alike = len(records) == len(items) and 2 * sum(self._is_field(key) for key, _ in fields) > len(fields)
        flat = isinstance(value, list) and len(records[0]) > 1 and len(scalars) == len(fields)
        is_node = isinstance(value, dict) and self._name(value) and self._has_subclasses(value)
        if is_node or any(map(self._has_subclasses, records)) or not (named or alike or flat):
            return "nested"
        if not any(self._lists(*field) for field in fields) or {"name", "class"} <= {*map(role, scalars)}:
            return "records"
        nests = pairs and (not scalars or any(map(self._name, records)))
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
        return tabulate(_rows(_items(item) or [item] for item in items if item), self._reading, "Item")

    def _keyed(self, value: Fields) -> Table:
        """The keys become a column, beside the records, values or members of lists that they map to."""
        others = [key for key in value if not CODE.fullmatch(key)]
        for key in others if 4 * len(others) <= len(value) else ():
            if is_among(key, DETAIL):  # a remark among numbered names
                self._leave_out(key, value.pop(key))
        if any(isinstance(item, dict) for item in value.values()):
            records = {key: item if isinstance(item, dict) else {} for key, item in value.items()}
            named = not others or all(_field(record, ["name"]) for record in records.values())
            return self._records([{**r, "key" if named else "object": key} for key, r in records.items()])
        lists = {key: _items(item) or [item or ""] for key, item in value.items()}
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
        self._reading.use(key for key, value in record.items() if not self._lists(key, value))
        for key, value in record.items():
            if isinstance(value, str):
                yield key, value
            elif isinstance(value, dict) and role(key) == "class":
                yield from ((f"{key} {field}", cell) for field, cell in self._cells(value))
            elif is_among(key, (*_PATH, *PARENT, "category")) and not self._lists(key, value):
                names = [i if isinstance(i, str) else _field(next(_mappings(i), {}), _NAME) for i in value]
                self._reading.use(values_in(value))
                self._reading.expect([cell := (" > " if is_among(key, _PATH) else "|").join(names)])
                yield key, cell
            elif not self._lists(key, value):
                self._leave_out(key, value)

    def _hierarchy(self, value: Value) -> Hierarchy:
        tops = value.items() if isinstance(value, dict) else (("", item) for item in value)
        for key, node in () if isinstance(value, dict) and self._name(value) else tops:
            if isinstance(node, dict) and (self._name(node) or (key and self._is_bare(node))):
                number = self._node(node, None) if self._name(node) else self._tree.child(key, None)
                references = (key, self._tree.names[number], _field(node, ["id"]))
                self._known |= {key_of(reference): number for reference in references if reference}
        self._walk(value, None)
        return self._tree

    def _walk(self, value: Value, parent: int | None) -> None:
        if isinstance(value, list):
            for item in paced(filter(None, value)):
                self._walk(item, parent)
        elif isinstance(value, str):  # a new name, or a reference to a node at the top
            self._reading.use([value])
            same = self._known.get(key_of(value), parent)
            if same is None or same == parent:
                self._tree.child(value, parent)
            else:
                self._tree.link(same, parent)
        elif self._name(value):
            self._fields(value, self._node(value, parent))
        elif self._is_bare(value):
            self._fields(value, parent)
        else:
            for key, inner in value.items():
                self._class(key, inner, parent)

    def _class(self, key: str, value: Value, parent: int | None) -> None:
        """A key that is no field names a class, unless it is only the id of what it holds."""
        name = self._name(value) if isinstance(value, dict) else value if isinstance(value, str) else ""
        is_node = isinstance(value, dict) and (key_of(key) == key_of(name) or self._has_subclasses(value))
        if name and isinstance(value, str) and stem(key) in DETAIL:
            self._leave_out(key, value)
        elif name and (is_node or CODE.fullmatch(key)):
            self._reading.use([key])
            self._walk(value, parent)
        elif isinstance(value, dict) and CODE.fullmatch(name):
            self._fields(value, self._tree.child(key, parent))
        else:
            self._walk(self._members(value), self._tree.child(key, parent))

    def _fields(self, node: Fields, number: int | None) -> None:
        """Read a node's children and leave out its details. The account asks about a list that may be either."""
        told = self._reading.options.form == "nested" and not self._subclasses
        for key, inner in node.items():
            if key in self._subclasses or (
                stem(key) in headings.MEMBERS and (_items(inner) or key.endswith("s"))
            ):
                self._reading.use([key])
                self._walk(self._members(inner), number)
            elif not self._lists(key, inner):
                self._leave_out(key, "" if inner == self._name(node) else inner)
            elif self._reading.agree("members", told or any(map(self._name, _mappings(_items(inner)[:1])))):
                self._reading.use([key])
                if self._uses[key] > 1 or self._only_links(key, node):
                    self._walk(inner, number)
                else:
                    self._class(key, inner, number)
            else:
                self._reading.expect(values_in({key: inner}), "members")

    def _only_links(self, key: str, node: Fields) -> bool:
        """Whether a key such as "kinds" only leads to a node's children. As a class, it would divide nothing."""
        children = [child for child in _items(node[key])[:30] if isinstance(child, dict)]
        is_alone = not any(_items(inner) for other, inner in node.items() if other != key)
        are_classes = any(_items(field) for child in children for field in child.values())
        names = [self._name(child) for child in children]
        return (
            is_alone and are_classes and not headings.is_class_of(self._reading.lexicon.wordnet, key, names)
        )

    def _members(self, value: Value) -> Value:
        """What the value of a class lists. A number or a sentence only describes it."""
        if not isinstance(value, str):
            return value
        parts = [part.strip() for part in value.split(",") if part.strip()]
        return [*self._reading.divide(value, parts)] if all(map(could_be_name, parts)) else []

    def _node(self, node: Fields, parent: int | None) -> int:
        name, tree = self._name(node), self._tree
        id = _field(node, ("id", "wnid", "synset", "uri")) or (name if CODE.fullmatch(name) else "")
        return tree.link(tree.node((id, name), name, id), parent) if id else tree.child(name, parent)

    def _name(self, node: Fields) -> str:
        """A key such as `label` may be a thing's own name, unless it recurs or stands beside a list."""
        fields = {key: value for key, value in node.items() if self._uses[key] > 1 or stem(key) == "name"}
        return _field(node if any(map(_items, node.values())) else fields, _NAME) if len(node) < 100 else ""

    def _has_subclasses(self, node: Fields) -> bool:
        return any(key in self._subclasses and _items(inner) for key, inner in node.items())

    def _is_bare(self, node: Fields) -> bool:
        """Whether a mapping with no name has only its children and details, and no classes beside them."""
        lists = {key for key, inner in node.items() if not isinstance(inner, str) and stem(key) not in DETAIL}
        known = {key for key in lists if self._uses[key] > 1 and stem(key) in _SUBCLASSES + headings.MEMBERS}
        is_node = lists <= {"children", *known} and bool(lists or "name" in node)
        return is_node and all(map(self._is_field, node.keys() - lists))

    def _is_field(self, key: str) -> bool:
        return self._uses[key] > 1 or bool(role(key)) or stem(key) in DETAIL

    def _lists(self, key: str, value: Value) -> bool:
        """Whether a field may list further things, and does not merely describe its record."""
        if isinstance(value, str):  # as in {"name": "Food", "fruit": "apple, pear"}
            unknown = "," in value and not self._is_field(key)
            return unknown and headings.are_things(self._reading.lexicon.wordnet, value.split(",", 30))
        if key in self._attributes or stem(key) in DETAIL or is_among(key, PARENT + _PATH):
            return False
        if isinstance(value, list):
            is_parents = stem(key) == "category" and not any(_mappings(value))
            texts, lexicon = filter(could_be_name, values_in(value, keys=False)), self._reading.lexicon
            return not is_parents and not all(headings.describes(lexicon, text) for text in texts)
        names = [*filterfalse(self._is_field, value), "" if self._is_field(key) else self._name(value)]
        return any(map(could_be_name, names)) or any(self._lists(*field) for field in value.items())

    def _leave_out(self, key: str, value: Value) -> None:
        self._reading.use(values_in({key: value}))
        if text := next(filter(None, values_in(value, keys=False)), ""):
            self._details.setdefault(key, text)


def _attributes(value: Value, wordnet: WordNet) -> set[str]:
    """The keys whose lists describe particular things, as `"stores": ["Aldi"]` does an apple.

    What they list is no things, or comes again in other records.
    """
    lists: dict[str, list[tuple[str, list[str]]]] = defaultdict(list)
    for record in islice(_mappings(value), SAMPLE_LINES):
        name = _field(record, _NAME)
        for key, inner in record.items() if name else ():
            if (
                isinstance(inner, list)
                and stem(key) not in (*headings.MEMBERS, *_SUBCLASSES)
                and all(isinstance(item, str) for item in inner[:30])
            ):
                lists[key].append((name, [*map(str, inner[:30])]))
    found = set()
    for key, records in lists.items():
        if records[1:] and 2 * sum(headings.is_particular(wordnet, name) for name, _ in records) > len(
            records
        ):
            listed = [item for _, items in records for item in items]
            kinds = any(headings.is_class_of(wordnet, name, items) for name, items in records)
            if not kinds and (
                len(set(listed)) < 0.7 * len(listed)
                or not any(headings.is_thing(wordnet, item) for item in listed)
            ):
                found.add(key)
    return found


def _is_by_column(value: Fields) -> bool:
    """Whether a mapping is a table with a list for each column."""
    if "name" not in value or not all(map(role, value)):
        return False
    return len({len(_items(column)) for column in value.values()}) == 1 and list in map(type, value.values())


def _is_record(value: Fields) -> bool:
    """Whether a mapping describes one thing, like a line of JSON Lines, and does not have names for keys."""
    texts = {key: inner for key, inner in value.items() if isinstance(inner, str)}
    named = [k for k, v in texts.items() if role(k) == "name" and k[-1] != "s" and v and not v.isdigit()]
    wraps = any(stem(key) in _WRAPPERS for key in value.keys() - texts.keys())
    if not named or wraps or len(value) > limits.FILE_COLUMNS or not value.keys().isdisjoint(texts.values()):
        return False
    return "name" in map(stem, named) or 2 * sum(map(bool, map(role, value))) >= len(value)


def _field(node: Fields, wanted: Sequence[str]) -> str:
    texts = {stem(key): value for key, value in node.items() if value and isinstance(value, str)}
    return next((texts[word] for word in wanted if word in texts), "")


def _items(value: Value) -> list[Value]:
    return [] if isinstance(value, str) else list(value.values()) if isinstance(value, dict) else value


def _mappings(value: Value) -> Iterator[Fields]:
    stack = [value]
    while stack:
        if isinstance(top := stack.pop(), dict):
            yield top
        stack += [item for item in _items(top) if not isinstance(item, str)]


def _rows(items: Iterable[Sequence[Value]]) -> list[Row]:
    """The account asks about whatever is nested deeper than a cell."""
    rows = []
    for number, item in enumerate(items, 1):
        limits.check(number, limits.FILE_LINES, "items in a file")
        rows.append(Row(number, [cell if isinstance(cell, str) else "" for cell in item]))
    return [row for row in rows if any(row.cells)]

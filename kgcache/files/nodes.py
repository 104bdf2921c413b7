"""The names in a JSON or YAML document, each with its fields and its children.

A mapping is a record, whose keys are fields, or else its keys are names. Each is judged by its own keys and by
whether other mappings have them too, so that one key never switches the whole reading.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import filterfalse, islice
from typing import NamedTuple

from kgcache.files import headings
from kgcache.files.account import Reading, some
from kgcache.files.headings import CODE, DETAIL, MEMBERS, PARENT, could_be_name, is_among, role, stem, words
from kgcache.files.hierarchies import Hierarchy, key_of
from kgcache.files.marks import enumerated, parts_of
from kgcache.files.syntax import Fields, Value, items_of, values_in, walk
from kgcache.pacing import paced

_NAMES = words("name, display name, label, title, text, label name, term")
_SUBCLASSES = words("children, child id, subcategory, subclass, hyponym, narrower, kid")
_PATHS = words("path, ancestor, lineage")


class Node(NamedTuple):
    name: str
    fields: dict[str, str]
    children: list["Node"]


class Nodes:
    def __init__(self, document: Value, reading: Reading, pairs: bool) -> None:
        self._reading, self._nouns, self._pairs = reading, reading.nouns, pairs
        self._owners: dict[str, list[Fields]] = defaultdict(list)  # the mappings that have each key
        for mapping in paced(part for part in walk(document) if isinstance(part, dict)):
            for key in mapping:
                self._owners[key].append(mapping)
        self.subclasses = {key for key in self._owners if stem(key) in _SUBCLASSES}
        self._listed, self._has_members = cache(self._names_under), cache(self._are_members)  # once for a key
        self._left_out: set[str] = set()

    def of(self, value: Value) -> list[Node]:
        if isinstance(value, dict):
            return [self.record(value)] if self._is_record(value) else self.entries(value)
        if isinstance(value, list):
            return [node for item in paced(value) for node in self.of(item)]
        return [Node(value, {}, [])] if value else []

    def entries(self, mapping: Fields) -> list[Node]:
        """A key is a name, unless it is only the id of what it holds, or a detail among names."""
        nodes, others = [], [key for key in mapping if stem(key) not in DETAIL]
        for key, value in paced(mapping.items()):
            if isinstance(value, dict) and self._is_record(value):
                name, fields, children = self.record(value)
                own = name if CODE.fullmatch(key) else field_of(fields, _NAMES if children else ["name"])
                nodes.append(Node(own or key, fields | {"key" if own else "name": key}, children))
            elif not value or not isinstance(value, str):
                nodes.append(Node(key, {}, self.of(value)))
            elif stem(key) in DETAIL and not self._nouns.is_peer(key, others[:30]):
                self.leave_out(key, value)
            elif CODE.fullmatch(key):
                nodes.append(Node(value, {"name": value, "key": key}, []))
            elif self._describes(value, key):
                nodes.append(Node(key, {"name": key, "value": value}, []))
            else:
                nodes.append(Node(key, {}, self._members(value)))
        return nodes

    def record(self, record: Fields) -> Node:
        """Its class may be a record too, or all its fields may stand in one. A list of parents is joined."""
        self._reading.use(record)
        fields, children = dict[str, str](), list[Node]()
        for key, value in record.items():
            is_field = self._is_field(key) and key not in self.subclasses
            if is_field and isinstance(value, dict) and self._is_record(value):
                inner = self.record(value)
                children += inner.children
                if role(key) == "class" or not field_of(record, _NAMES + MEMBERS):
                    fields |= {f"{key} {field}": text for field, text in inner.fields.items()}
                else:
                    self.leave_out(key, value)
            elif self._has_members(key):
                below = self._members(value)  # "kinds" only leads to the children, but "fruit" is their class
                leads = len(record) == 2 and any(node.fields and node.children for node in below)
                children += below if leads or self._is_field(key) else [Node(key, {}, below)]
            elif isinstance(value, str):
                fields[key] = value
            elif is_among(key, (*_PATHS, *PARENT, "category")):
                self._reading.use(values_in(value))
                fields[key] = (" > " if is_among(key, _PATHS) else "|").join(map(name_in, value))
            else:
                self.leave_out(key, value)
        return Node(name_in(fields), fields, children)

    def leave_out(self, key: str, value: Value) -> None:
        self._reading.use(values_in({key: value}))
        if key not in self._left_out and any(values_in(value, keys=False)):
            self._left_out.add(key)
            texts = (text for text in values_in(value) if text and len(self._owners.get(text, ())) < 2)
            self._reading.note("Left out these fields", [f"{key}: {', '.join(islice(texts, 5))}"])

    def hierarchy(self, tops: list[Node]) -> Hierarchy:
        """Records may stand side by side at the top, and refer to their children by key, name or id."""
        tree, known = Hierarchy(self._reading), dict[str, int]()

        def add(node: Node, parent: int | None) -> int:
            id = field_of(node.fields, ("id", "wnid", "synset", "uri"))
            if id or (node.fields and CODE.fullmatch(id := node.name)):
                return tree.link(tree.node((id, node.name), node.name, id), parent)
            return tree.child(node.name, parent)

        def descend(nodes: list[Node], parent: int | None) -> None:
            for node in paced(nodes):
                for key, value in node.fields.items():
                    self.leave_out(key, "" if value == node.name else value)
                if not (node.fields or node.children) and known.get(key_of(node.name), parent) != parent:
                    self._reading.use([node.name])
                    tree.link(known[key_of(node.name)], parent)
                else:
                    descend(node.children, add(node, parent) if node.name else parent)

        for node in (node for node in tops if node.name and node.fields and tops[1:2]):
            aliases = (node.name, field_of(node.fields, ["id"]), field_of(node.fields, ["key"]))
            known |= dict.fromkeys(map(key_of, filter(None, aliases)), add(node, None))
        descend(tops, None)
        return tree

    def _is_record(self, mapping: Fields) -> bool:
        """Whether it has a name, or else mostly fields and no list that could be a class."""
        texts = {key: value for key, value in mapping.items() if value and isinstance(value, str)}
        recurring = {key for key in mapping if self._owners[key][1:2] or key in self.subclasses}
        lists = {key for key in mapping if items_of(mapping[key])}
        # A key such as "label" may be a thing's own name, unless it recurs or stands beside a list.
        if any(stem(key) in (_NAMES if lists or key in recurring else ["name"]) for key in texts):
            return len(mapping) < 100
        fields = recurring.union(filter(self._is_field, texts))
        if not lists <= recurring or 2 * len(fields) <= len(mapping):
            return False
        # Names recur too, as "shoes" does under both "men" and "women".
        unknown = [key for key in mapping if not self._is_known(key)]
        are_classes = any(map(self._listed, lists.intersection(unknown)))
        are_things = len(unknown) == len(mapping) and self._nouns.are_things(unknown)
        if not (are_classes or are_things) or any(map(could_be_name, texts.values())):
            return bool(texts or lists or not unknown)
        return not self._is_nested(self._pairs or None, f"{some(unknown)} could be names, or fields.")

    def _names_under(self, key: str) -> list[str]:
        """The first few names that records list under a key. Details and parents are none."""
        if (stem(key) in DETAIL and key != "values") or is_among(key, PARENT + _PATHS):
            return []
        first, *others = (record[key] for record in self._owners[key])
        if isinstance(first, str) and not self._is_field(key):  # {"name": "Food", "fruit": "apple, pear"}
            parts = first.split(",", 30)
            return parts if parts[1:] and self._nouns.are_things(parts) else []
        texts = (text for value in (first, *others) if items_of(value) for text in values_in(value))
        names = (text for text in texts if could_be_name(text) and not self._is_field(text))
        return [*islice(filterfalse(self._nouns.is_quality, names), 30)]

    def _are_members(self, key: str) -> bool:
        """Whether the lists under a key hold the members of their records, and do not only describe them."""
        if key in self.subclasses or (self.subclasses and stem(key) in MEMBERS and key.endswith("s")):
            return True
        records, listed, nouns = self._owners[key][:30], self._listed(key), self._nouns
        inner = [item for record in records for item in record[key] if isinstance(item, dict)]
        if not listed or (stem(key) == "category" and not inner):
            return False
        owners = [name_in(record) for record in records]
        owners_are_things = headings.share(nouns.is_particular, owners) > 1 / 2
        likely: bool | None = None
        if stem(key) in MEMBERS or inner:
            kinds = headings.roles(k for k, text in records[0].items() if isinstance(text, str)) - {"id"}
            is_recursive = any(key in record for record in inner)
            is_tree = self.subclasses or is_recursive or (self._pairs and len(kinds) == 1)
            if is_tree or (nouns.are_things(listed) and not owners_are_things):
                likely = True
        elif owners_are_things and records[1:]:
            repeat = len(set(listed)) <= 0.7 * len(listed)
            if repeat or not nouns.are_things(listed):  # then the lists describe the things
                likely = False
        return self._is_nested(likely, f"Under {key[:60]!r}, {some(listed)} could be members, or details.")

    def _describes(self, text: str, key: str) -> bool:
        """Whether a key's text only describes it, and is no member of it.

        It does in {"apple": "red"}, and may in {"apple": "fridge"}, but does not in {"citrus": "lemon"}.
        """
        nouns, question = self._nouns, f"Under {key[:60]!r}, {some([text])} could be a member, or a detail."
        if "," in text or not could_be_name(text) or nouns.are_kinds([text], [key]):
            return False
        return nouns.is_quality(text) or (nouns.is_particular(key) and not self._is_nested(None, question))

    def _is_nested(self, likely: bool | None, question: str) -> bool:
        """The user may answer with `members`, or with the form of the whole document."""
        told = {"nested": True, "records": False}.get((self._reading.options.form or "").lower(), likely)
        return self._reading.agree("members", told, question)

    def _is_known(self, key: str) -> bool:
        return key in self.subclasses or bool(role(key)) or stem(key) in DETAIL + MEMBERS

    def _is_field(self, key: str) -> bool:
        return len(self._owners.get(key, ())) > 1 or self._is_known(key)

    def _members(self, value: Value) -> list[Node]:
        """What the value of a class lists. A number or a sentence only describes it."""
        if isinstance(value, str):
            parts = enumerated(parts_of(value, ","), self._nouns)
            value = [*self._reading.divide(value, parts)] if all(map(could_be_name, parts)) else []
        return self.of(value)


def name_in(record: "Value | Mapping[str, str]") -> str:
    """The text under a key such as "name" or "product name", or else the first that is no detail, or the id."""
    if isinstance(record, str | list):
        return next(values_in(record), "")
    texts = {key: text for key, text in record.items() if isinstance(text, str) and stem(key) not in DETAIL}
    named = (text for key, text in texts.items() if is_among(key, ["name"]) and role(key) != "class")
    others = (text for text in texts.values() if could_be_name(text))
    return field_of(texts, _NAMES) or next(named, "") or next(others, "") or field_of(texts, ["id"])


def field_of(record: Mapping[str, Value], wanted: Sequence[str]) -> str:
    texts = {stem(key): value for key, value in record.items() if value and isinstance(value, str)}
    return next((texts[word] for word in wanted if word in texts), "")

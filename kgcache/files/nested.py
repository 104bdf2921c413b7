"""The hierarchy in a nested JSON or YAML document."""

from collections.abc import Iterable

from kgcache.files import headings
from kgcache.files.account import Reading
from kgcache.files.headings import CODE, DETAIL, could_be_name, stem
from kgcache.files.hierarchies import Hierarchy, key_of
from kgcache.files.keys import Fields, Keys, field_of, items_of, mappings_in
from kgcache.files.syntax import Value, values_in
from kgcache.pacing import paced


class Nested:
    def __init__(self, keys: Keys, reading: Reading) -> None:
        self._keys, self._reading, self._tree = keys, reading, Hierarchy(reading)
        self._known: dict[str, int] = {}  # the nodes at the top, by key, name and id

    def read(self, value: Value) -> Hierarchy:
        if isinstance(value, list):
            self._enter_tops(("", item) for item in value)
        elif isinstance(value, dict) and not self._keys.name(value):
            self._enter_tops(value.items())
        self._walk(value, None)
        return self._tree

    def _enter_tops(self, tops: Iterable[tuple[str, Value]]) -> None:
        """Nodes may stand side by side at the top, and refer to their children by key, name or id."""
        for key, node in tops:
            if isinstance(node, dict) and (self._keys.name(node) or (key and self._keys.is_bare(node))):
                number = self._node(node, None) if self._keys.name(node) else self._tree.child(key, None)
                references = (key, self._tree.names[number], field_of(node, ["id"]))
                self._known |= {key_of(reference): number for reference in references if reference}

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
        elif self._keys.name(value):
            self._fields(value, self._node(value, parent))
        elif self._keys.is_bare(value):
            self._fields(value, parent)
        else:
            for key, inner in value.items():
                self._class(key, inner, parent)

    def _class(self, key: str, value: Value, parent: int | None) -> None:
        """A key that is no field names a class, unless it is only the id of what it holds."""
        name = self._keys.name(value) if isinstance(value, dict) else value if isinstance(value, str) else ""
        is_node = isinstance(value, dict) and (
            key_of(key) == key_of(name) or self._keys.has_subclasses(value)
        )
        if name and isinstance(value, str) and stem(key) in DETAIL:
            self._keys.leave_out(key, value)
        elif name and (is_node or CODE.fullmatch(key)):
            self._reading.use([key])
            self._walk(value, parent)
        elif isinstance(value, dict) and CODE.fullmatch(name):
            self._fields(value, self._tree.child(key, parent))
        else:
            self._walk(self._members(value), self._tree.child(key, parent))

    def _fields(self, node: Fields, number: int | None) -> None:
        """Read a node's children and leave out its details. The account asks about a list that may be either."""
        told = self._reading.options.form == "nested" and not self._keys.subclasses
        for key, inner in node.items():
            if key in self._keys.subclasses or (
                stem(key) in headings.MEMBERS and (items_of(inner) or key.endswith("s"))
            ):
                self._reading.use([key])
                self._walk(self._members(inner), number)
            elif not self._keys.lists(key, inner):
                self._keys.leave_out(key, "" if inner == self._keys.name(node) else inner)
            elif self._reading.agree(
                "members", told or any(map(self._keys.name, mappings_in(items_of(inner)[:1])))
            ):
                self._reading.use([key])
                if self._keys.uses[key] > 1 or self._only_links(key, node):
                    self._walk(inner, number)
                else:
                    self._class(key, inner, number)
            else:
                self._reading.expect(values_in({key: inner}), "members")

    def _only_links(self, key: str, node: Fields) -> bool:
        """Whether a key such as "kinds" only leads to a node's children. As a class, it would divide nothing."""
        children = [child for child in items_of(node[key])[:30] if isinstance(child, dict)]
        is_alone = not any(items_of(inner) for other, inner in node.items() if other != key)
        are_classes = any(items_of(field) for child in children for field in child.values())
        names = [self._keys.name(child) for child in children]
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
        name, tree = self._keys.name(node), self._tree
        id = field_of(node, ("id", "wnid", "synset", "uri")) or (name if CODE.fullmatch(name) else "")
        return tree.link(tree.node((id, name), name, id), parent) if id else tree.child(name, parent)

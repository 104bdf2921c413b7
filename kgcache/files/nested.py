"""Documents that are trees: nodes with a `name` and `children`, or mappings within mappings."""

from collections.abc import Collection, Iterator, Sequence

from kgcache import limits
from kgcache.files import headings
from kgcache.files.account import Reading
from kgcache.files.columns import CODE
from kgcache.files.hierarchy import Hierarchy, key_of
from kgcache.files.values import Value
from kgcache.pacing import paced

_NAME = headings.words("name, display name, label, title, text, label name, term, category, class, node, id")
_ID = headings.words("id, wnid, synset, uri")
_GLOSS_WORDS = 5  # so many words under a key describe it, and fewer name its child


def is_node(value: dict[str, Value]) -> bool:
    """Whether a mapping is the root of a tree: it has a name, and `children` or a list of its own like."""
    lists = {key: inner for key, inner in value.items() if inner and isinstance(inner, list)}
    alike = (item for inner in lists.values() for item in inner if isinstance(item, dict))
    return bool(_name(value)) and (are_subclasses(lists) or any(item.keys() & lists.keys() for item in alike))


def are_subclasses(keys: Collection[str]) -> bool:
    return any(headings.key(key) in headings.CHILDREN for key in keys)


def branches(value: Value, reading: Reading) -> set[str]:
    """The keys under which nodes hold their children. Beside `children`, other lists are only details."""
    found: dict[str, None] = {}
    for node in paced(_mappings(value)):
        named = bool(_name(node))
        for key, inner in node.items():
            if not inner or isinstance(inner, str) or key in found:
                continue
            word = headings.key(key)
            nodes = isinstance(inner, list) and isinstance(inner[0], dict) and _name(inner[0])
            upward = word == "ancestor" or headings.find([key], headings.PARENT) is not None
            if word == "children" or (
                named and not upward and (nodes or word in headings.CHILDREN + headings.MEMBERS)
            ):
                found[key] = None
    if not are_subclasses(found):
        return set(found)
    keys = {key for key in found if headings.key(key) in headings.CHILDREN + headings.MEMBERS}
    reading.note("These keys were not read as subclasses", [key for key in found if key not in keys])
    return keys


def read_nested(value: Value, keys: set[str], reading: Reading) -> Hierarchy:
    """`keys` are those that hold children. A child may also be the id or name of a node at the top."""
    tree, nameless = Hierarchy(reading), []
    if keys and isinstance(value, dict) and all(isinstance(node, dict) for node in value.values()):
        value = value if keys & value.keys() else [{"id": key, **node} for key, node in value.items()]  # type: ignore[dict-item]
    tops = [node for node in value if isinstance(node, dict) and _name(node)] if keys else []

    def named(node: dict[str, Value], parent: int | None) -> int:
        name = _name(node)
        id = _field(node, _ID) or (name if CODE.fullmatch(name) else "")
        return tree.link(tree.node((id, name), name, id), parent) if id else tree.child(name, parent)

    known = {key_of(_name(node)): named(node, None) for node in tops}
    known |= {id: named(node, None) for node in tops if (id := _field(node, _ID))}

    def walk(value: Value, parent: int | None, listed: bool = False) -> None:
        if isinstance(value, list):
            for item in paced(value):
                walk(item, parent, listed=True)
        elif isinstance(value, str):
            same = known.get(value, known.get(key_of(value), parent))
            if same is not None and same != parent:
                tree.link(same, parent)
            elif value:
                tree.child(value, parent)
        elif _name(value) and (keys or all(isinstance(inner, str) for inner in value.values())):
            walk([inner for key, inner in value.items() if key in keys], named(value, parent))
        elif keys & value.keys() or (
            keys and listed and not any(_members(inner) for inner in value.values())
        ):
            nameless.extend([tree.names[parent]] if listed and parent is not None else [])
            for key in filter(keys.__contains__, value):
                walk(value[key], parent)
        else:
            for key, inner in value.items():
                if inner and isinstance(inner, str) and CODE.fullmatch(key):
                    tree.link(tree.node((key, inner), inner, key), parent)
                else:
                    walk(_members(inner), tree.child(key, parent))

    walk(value, None)
    reading.note("Nodes with no name were passed over, under these classes", nameless)
    return tree


def _members(value: Value) -> Value:
    """What a value under a key lists: nothing, if it is a number or a description."""
    if not isinstance(value, str):
        return value
    parts: list[Value] = [part.strip() for part in value.split(",") if part.strip()]
    return (
        []
        if CODE.fullmatch(value) or any(str(part).count(" ") + 1 >= _GLOSS_WORDS for part in parts)
        else parts
    )


def _mappings(value: Value) -> Iterator[dict[str, Value]]:
    stack = [value]
    while stack:
        if isinstance(top := stack.pop(), dict):
            yield top
        stack += [
            item
            for item in (top.values() if isinstance(top, dict) else top)
            if item and not isinstance(item, str)
        ]


def _name(node: dict[str, Value]) -> str:
    return _field(node, _NAME)


def _field(node: dict[str, Value], words: Sequence[str]) -> str:
    if len(node) > limits.FILE_COLUMNS:
        return ""
    texts = {headings.key(key): value for key, value in node.items() if value and isinstance(value, str)}
    return next((texts[word] for word in words if word in texts), "")

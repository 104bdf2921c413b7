"""Documents that are trees: nodes with a `name` and `children`, or mappings within mappings."""

from collections.abc import Iterator
from functools import lru_cache

from kgcache import limits
from kgcache.files import headings
from kgcache.files.columns import CODE
from kgcache.files.documents import Value
from kgcache.files.hierarchy import Hierarchy
from kgcache.files.reading import Reading
from kgcache.names import normalize

_NAME = ("name", "display name", "label", "title", "text", "label name", "term", "category", "class", "node")
_GLOSS_WORDS = 5  # so many words under a key describe it, and fewer name its child


def is_node(value: dict[str, Value]) -> bool:
    """Whether a mapping is the root of a tree: it has a name, and `children` or the like."""
    lists = {key: inner for key, inner in value.items() if inner and isinstance(inner, list)}
    recurs = any(
        isinstance(item, dict) and not item.keys().isdisjoint(lists) for key in lists for item in lists[key]
    )
    return bool(_name(value)) and (recurs or any(_key(key[:60]) in headings.SUBCLASSES for key in lists))


def branches(value: Value, reading: Reading) -> set[str]:
    """The keys under which named nodes hold their children."""
    found: dict[str, None] = {}
    for node in reading.pace(_mappings(value)):
        for key, inner in node.items():
            if inner and not isinstance(inner, str) and key not in found:
                word = headings.key(key)
                holds_nodes = isinstance(inner, list) and isinstance(inner[0], dict) and _name(inner[0])
                if word in headings.CHILDREN[:2] or (
                    _name(node) and (holds_nodes or word in headings.CHILDREN)
                ):
                    found[key] = None
    known = {key for key in found if headings.key(key) in headings.CHILDREN}
    reading.note(
        "These keys were not read as subclasses", [key for key in found if known and key not in known]
    )
    return known or set(found)


def read_nested(value: Value, keys: set[str], reading: Reading) -> Hierarchy:
    """`keys` are those that hold children. A child may also be the id or name of a node at the top."""
    tree = Hierarchy(reading)
    if (
        isinstance(value, dict)
        and keys
        and not _name(value)
        and all(isinstance(v, dict) for v in value.values())
    ):
        value = [{"id": key} | node for key, node in value.items() if isinstance(node, dict)]
    tops = (
        [node for node in value if isinstance(node, dict) and _name(node)] if isinstance(value, list) else []
    )

    def named(node: dict[str, Value], parent: int | None) -> int:
        name = _name(node)
        id = _field(node, ("id", "wnid", "synset", "uri")) or (name if CODE.fullmatch(name) else "")
        return tree.link(tree.node((id, name), name, id), parent) if id else tree.child(name, parent)

    known = {normalize(_name(node)): named(node, None) for node in tops}
    known |= {id: named(node, None) for node in tops if (id := _field(node, ("id",)))}

    def walk(value: Value, parent: int | None) -> None:
        if isinstance(value, list):
            for item in reading.pace(value):
                walk(item, parent)
        elif isinstance(value, str):
            if (same := known.get(value, known.get(normalize(value)))) not in (None, parent):
                tree.link(same or 0, parent)
            elif value:
                tree.child(value, parent)
        elif _name(value) and (keys or len(value) == 1 or all(isinstance(v, str) for v in value.values())):
            here = named(value, parent)
            for key in value:
                if key in keys:
                    walk(value[key], here)
        elif keys & value.keys():
            walk([inner for key, inner in value.items() if key in keys], parent)
        else:
            for key, inner in value.items():
                if isinstance(inner, str) and CODE.fullmatch(key) and inner:
                    tree.link(tree.node((key, inner), inner, key), parent)
                else:
                    walk(_members(inner) if isinstance(inner, str) else inner, tree.child(key, parent))

    walk(value, None)
    return tree


def _members(text: str) -> Value:
    """What a text under a key lists: nothing if it is a number or a description."""
    limits.check(text.count(","), limits.FILE_LINES, "names under a key")
    parts = [part.strip() for part in text.split(",")]
    return (
        [] if CODE.fullmatch(text) or any(part.count(" ") + 1 >= _GLOSS_WORDS for part in parts) else [*parts]
    )


def _mappings(value: Value) -> Iterator[dict[str, Value]]:
    stack = [value]
    while stack:
        if isinstance(top := stack.pop(), dict):
            yield top
        if not isinstance(top, str):
            stack += [
                inner
                for inner in (top.values() if isinstance(top, dict) else top)
                if not isinstance(inner, str)
            ]


def _name(node: dict[str, Value]) -> str:
    return _field(node, _NAME) or _field(node, ("id",))


def _field(node: dict[str, Value], words: tuple[str, ...]) -> str:
    if len(node) > limits.FILE_COLUMNS:
        return ""
    texts = {_key(key[:60]): value for key, value in node.items() if value and isinstance(value, str)}
    return next((texts[word] for word in words if word in texts), "")


_key = lru_cache(maxsize=1024)(headings.key)

"""A tree as JSON: the form in which it is stored, exported and bundled."""

import re

import msgspec
from msgspec import Struct

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.names import normalize
from kgcache.trees.formats.first_format import agrees
from kgcache.trees.tree import ROOT, Tree

FORMAT = "kgcache-tree"
VERSION = 2


class Header(Struct):
    format: str
    version: int
    id: str


class Document(Header, kw_only=True):
    checksum: str = ""
    """Exports of format 1 have no checksum."""
    tree: Tree


def dumps(tree: Tree) -> bytes:
    return msgspec.json.encode(Document(FORMAT, VERSION, tree.id, checksum=tree.checksum, tree=tree))


def is_document(data: bytes) -> bool:
    """Whether `data` presents itself as an exported tree."""
    return re.search(rb'"format"\s*:\s*"%b"' % FORMAT.encode(), data) is not None


def loads(data: bytes, *, trusted: bool = False) -> Tree:
    """Read a tree. Unless it is `trusted` to come from `dumps`, check everything that serving it relies on."""
    try:
        text = data.decode("utf-8-sig")
        header = msgspec.json.decode(text, type=Header)
        if header.format != FORMAT:
            raise ValueError(f"its format is {header.format[:50]!r}")
        found = msgspec.json.decode(text, type=Document) if header.version <= VERSION else None
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise InvalidInput(f"This is not an exported kgcache tree: {error}.") from error
    if found is None:
        raise InvalidInput(
            f"This tree has format {header.version}, from a newer kgcache. Upgrade to read it."
        )
    tree = found.tree
    if not trusted:
        if fault := _fault(tree):
            raise InvalidInput(f"This exported tree is damaged: {fault}. Export it again.")
        is_whole = (
            agrees(tree) if found.version == 1 and not found.checksum else tree.checksum == found.checksum
        )
        if tree.id != found.id or not is_whole:
            raise InvalidInput(
                "This exported tree was changed: it no longer matches its id and checksum. "
                "Import it as it was exported, and make corrections with `kgcache trees edit`."
            )
    return tree


def _fault(tree: Tree) -> str | None:
    """What is wrong with the tree's structure, in words, or None if it is sound."""
    limits.check(tree.depth, limits.LAYERS, "layers")
    limits.check(len(tree.objects), limits.OBJECTS, "objects")
    if not tree.layers or len(tree.layers[-1]) != 1 or not all(tree.layers):
        return "its layers do not end in one root"
    for layer, above in zip(tree.layers, (*tree.layers[1:], tree.layers[-1]), strict=True):
        if layer[ROOT].parent != ROOT or not all(c.ids and 0 <= c.parent < len(above) for c in layer):
            return "a class has no id or no parent"
        if len({c.label for c in layer}) < len(layer):
            return "two classes of a layer share a label"
    leaves = [*(entry.leaf for entry in tree.objects), *tree.anchors.values()]
    if not all(0 <= leaf < len(tree.layers[0]) for leaf in leaves):
        return "an object has no class"
    if not all(normalize(entry.name) and len(entry.name) <= limits.NAME_CHARS for entry in tree.objects):
        return f"a name is empty or longer than {limits.NAME_CHARS} characters"
    if len(tree.listed) < len(tree.objects):
        return "a name is listed twice"
    return _graph_fault(tree)


def _graph_fault(tree: Tree) -> str | None:
    """Following first parents from any node must end at a root."""
    rooted: set[str] = set()
    for start in tree.nodes:
        path: set[str] = set()
        id: str | None = start
        while id is not None and id not in rooted:
            if id in path or id not in tree.nodes:
                return f"the node {id[:100]!r} is missing or is its own ancestor"
            path.add(id)
            id = next(iter(tree.nodes[id].parents), None)
        rooted |= path
    return None

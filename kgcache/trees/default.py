"""The `default` tree: every tangible thing in WordNet. `scripts/build_default_tree.py` makes it."""

import lzma
from pathlib import Path

from kgcache.trees.document import loads
from kgcache.trees.tree import Tree

SHIPPED = Path(__file__).parent / "default.json.xz"


def default_tree() -> Tree:
    return loads(lzma.decompress(SHIPPED.read_bytes()), trusted=True)

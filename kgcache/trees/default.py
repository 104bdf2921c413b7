"""The `default` tree: every tangible thing in WordNet. It takes seconds to build, so it ships built."""

import json
import lzma
from itertools import filterfalse
from pathlib import Path

from kgcache.trees.formats.document import loads
from kgcache.trees.tree import Tree

SHIPPED = Path(__file__).parent / "default.json.xz"
_DEPTH = 4  # Everyday categories nest no deeper than this.


def default_tree() -> Tree:
    return loads(lzma.decompress(SHIPPED.read_bytes()), trusted=True)


def default_tree_id() -> str:
    """The tree's id, read from the start of the file, which is far quicker than loading the tree."""
    with lzma.open(SHIPPED) as file:
        head, _, _ = file.read(200).partition(b',"tree":')
    return str(json.loads(head + b"}")["id"])


def build_default_tree() -> Tree:
    """Build the tree that `scripts/build_default_tree.py` ships.

    So long a list has no theme to choose senses by, so each name takes its everyday sense.
    """
    from msgspec.structs import replace

    from kgcache.lexicon import ENGLISH
    from kgcache.lexicon.links import Evidence
    from kgcache.trees.building.build import build_tree
    from kgcache.trees.spec import TreeSpec

    index = ENGLISH.wordnet

    def is_read_by_its_words(name: str) -> bool:
        """Listing a name would settle its sense, which suits neither "wood block", "glasses" nor "Skittles"."""
        return (
            ENGLISH.phrases.is_figurative(name)
            or index.is_plain_plural(name)
            or ENGLISH.titles.is_title([name])
        )

    names = filterfalse(is_read_by_its_words, index.object_names())
    senses = {name: sense for name in names if (sense := index.everyday_sense(name))}
    tree = build_tree(TreeSpec(senses=senses, depth=_DEPTH))
    objects = tuple(replace(entry, evidence=Evidence("its everyday sense")) for entry in tree.objects)
    return replace(tree, objects=objects, options=replace(tree.options, senses={}))

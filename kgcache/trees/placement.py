"""Placing an unlisted object on the fly, from the tree and the shipped lexicon alone."""

from collections.abc import Mapping

from kgcache.names import fold
from kgcache.sources.wordnet.index import wordnet
from kgcache.trees.tree import ROOT, Entry, Tree


def place(tree: Tree, name: str) -> Entry | None:
    """`name` under the nearest classes that the tree has, or None if WordNet lacks it."""
    concept = wordnet().everyday_sense(fold(name))
    return Entry(name, concept, anchored(tree.anchors, concept)) if concept else None


def anchored(anchors: Mapping[str, int], concept: str) -> int:
    """The first-layer class of the nearest anchor at or above `concept`."""
    return next((anchors[id] for id in wordnet().ancestors(concept) if id in anchors), ROOT)

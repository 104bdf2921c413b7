"""Placing an unlisted object on the fly, from the tree and the shipped lexicon alone."""

from kgcache.names import fold
from kgcache.sources.wordnet.index import wordnet
from kgcache.trees.tree import ROOT, Entry, Tree


def place(tree: Tree, name: str) -> Entry | None:
    """`name` under the nearest classes that the tree has, or None if WordNet lacks it."""
    concept = wordnet().everyday_sense(fold(name))
    return Entry(name, concept, anchored(tree, concept)) if concept else None


def anchored(tree: Tree, concept: str) -> int:
    """The first-layer class of the nearest anchor at or above a WordNet concept.

    The preferred parent decides, unless another leads to a narrower class within the same one.
    """
    if concept in tree.anchors:
        return tree.anchors[concept]
    best = ROOT
    for parent in wordnet().parents(concept):
        leaf = anchored(tree, parent)
        if any(found.ids == tree.layers[0][best].ids for found in tree.classes(leaf)):
            best = leaf
    return best

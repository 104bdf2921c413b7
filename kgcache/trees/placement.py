"""Placing an unlisted object on the fly, from the tree and the shipped lexicon alone."""

from kgcache.names import fold
from kgcache.sources.wordnet.index import wordnet
from kgcache.trees.tree import ROOT, Entry, Tree

_PLAUSIBLE = -1.5  # the log odds, against the everyday sense, of one that may stand in for it


def place(tree: Tree, name: str) -> Entry | None:
    """`name` under the nearest classes that the tree has, or None if WordNet lacks it.

    It takes its everyday sense, unless only another plausible one has company in the tree: among
    groceries and no animals, salmon is food. A dog is not, as that sense goes by another name first.
    """
    index = wordnet()
    odds = index.odds(fold(name))
    if not odds:
        return None
    everyday, *others = sorted(odds, key=odds.__getitem__, reverse=True)
    leaf = anchored(tree, everyday)
    if leaf not in tree.occupied and index.is_tangible(everyday):
        for sense in others:
            plausible = odds[sense] >= _PLAUSIBLE and index.label(sense) == index.label(everyday)
            if plausible and (other := anchored(tree, sense)) in tree.occupied:
                return Entry(name, sense, other)
    return Entry(name, everyday, leaf)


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

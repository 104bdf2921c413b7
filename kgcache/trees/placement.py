"""Placing an unlisted object on the fly, from the tree and the shipped lexicon alone."""

from kgcache.lexicon.wordnet import WordNet
from kgcache.names import normalize
from kgcache.trees.tree import ROOT, Entry, Tree

_PLAUSIBLE = -1.5  # the log odds, against the everyday sense, of one that may stand in for it


def place(index: WordNet, tree: Tree, name: str) -> Entry | None:
    """`name` under the nearest classes that the tree has, or None if WordNet lacks it.

    It takes its everyday sense, unless only another plausible one has neighbours in the tree: among
    groceries and no animals, salmon is food. A dog is not, as that sense goes by another name first.
    """
    odds = index.odds(normalize(name))
    if not odds:
        return None
    everyday, *others = sorted(odds, key=odds.__getitem__, reverse=True)
    leaf = anchored(index, tree, everyday)
    if leaf not in tree.occupied and index.is_tangible(everyday):
        for sense in others:
            plausible = odds[sense] >= _PLAUSIBLE and index.label(sense) == index.label(everyday)
            if plausible and (other := anchored(index, tree, sense)) in tree.occupied:
                return Entry(name, sense, other)
    return Entry(name, everyday, leaf)


def anchored(index: WordNet, tree: Tree, concept: str) -> int:
    """The first-layer class of the nearest anchor at or above a WordNet concept.

    The preferred parent decides, unless another leads to a narrower class within the same one.
    """
    if concept in tree.anchors:
        return tree.anchors[concept]
    best = ROOT
    for parent in index.parents(concept):
        leaf = anchored(index, tree, parent)
        if any(found.ids == tree.layers[0][best].ids for found in tree.classes(leaf)):
            best = leaf
    return best

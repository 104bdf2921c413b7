"""Placing an unlisted object on the fly, from the tree and the shipped lexicon alone."""

from kgcache.lexicon.wordnet import WordNet
from kgcache.names import normalize
from kgcache.trees.tree import ROOT, Entry, Tree

_PLAUSIBLE = -1.5  # The least log odds that a sense needs to stand in for the everyday one.


def place(index: WordNet, tree: Tree, name: str) -> Entry | None:
    """Place `name` under the nearest class that the tree has. Returns None if WordNet lacks the name.

    The name takes its everyday sense, unless the tree has nothing like that sense and does have something like
    another plausible one. So salmon is food in a tree of groceries. A dog is not, because that food is usually
    called a frankfurter.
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


def place_sense(index: WordNet, tree: Tree, name: str, concept: str) -> Entry | None:
    """Place `name` in the sense that its context gives it. Returns None if that is no object, like a force
    bolt.

    A listed name keeps its listed place if someone chose its sense or its class, or if the tree has nothing
    like the other sense.
    """
    leaf, listed = anchored(index, tree, concept), tree.listed.get(name)
    is_object = index.is_tangible(concept)
    if listed:
        usual = index.everyday_sense(name)
        is_chosen = (
            listed.kept or not usual or (listed.concept, listed.leaf) != (usual, anchored(index, tree, usual))
        )
        if is_chosen or (is_object and leaf not in tree.occupied):
            return listed
    return Entry(name, concept, leaf) if is_object or tree.options.nouns == "all" else None


def anchored(index: WordNet, tree: Tree, concept: str) -> int:
    """The first-layer class of the nearest anchor at or above a WordNet concept.

    The preferred parent decides, unless another leads to a narrower class within the same one.
    """
    if concept in tree.anchors:
        return tree.anchors[concept]
    parents = index.parents(concept)
    best = anchored(index, tree, parents[0]) if parents else ROOT
    for parent in parents[1:]:
        leaf = anchored(index, tree, parent)
        if any(found.ids == tree.layers[0][best].ids for found in tree.classes(leaf)):
            best = leaf
    return best

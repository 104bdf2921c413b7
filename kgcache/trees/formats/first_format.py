"""Checks of an export in format 1, which has no checksum.

Its id covers only the layers and the objects, so its nodes and licences are checked for agreeing with those.
"""

from kgcache.trees.tree import Tree

# Each licence as format 1 worded it, with the prefixes of the ids that it covers.
_LICENCES = {
    "WordNet 3.0 Copyright 2006 by Princeton University. All rights reserved. WordNet licence.": ("wn",),
    "Includes data from ConceptNet 5, compiled by the Commonsense Computing Initiative "
    "(https://conceptnet.io), under CC BY-SA 4.0.": ("cn",),
    "Includes data from DBpedia (https://dbpedia.org), derived from Wikipedia, under CC BY-SA 3.0. "
    "Classes reached through YAGO are from WordNet 3.0, Copyright 2006 by Princeton University.": (
        "dbr",
        "dbo",
        "yago",
        "wn",
    ),
}
_CREDITED = {prefix for prefixes in _LICENCES.values() for prefix in prefixes}


def agrees(tree: Tree) -> bool:
    """The caller has already checked that `tree` has sound layers and no cycle."""
    return _is_credited(tree) and _classes_are_nodes(tree)


def _is_credited(tree: Tree) -> bool:
    if not _LICENCES.keys() >= set(tree.licences):
        return False
    credited = {prefix for licence in tree.licences for prefix in _LICENCES[licence]}
    concepts = {entry.concept for entry in tree.objects if entry.concept} - {tree.root}
    return {concept.partition(":")[0] for concept in concepts} & _CREDITED <= credited


def _classes_are_nodes(tree: Tree) -> bool:
    """Whether each object's concept is a node, and each class is a node with the same label and parent class."""
    nodes = tree.nodes
    sets = {node.members for node in nodes.values()}  # ConceptNet's sets follow other rules
    for number, (layer, above) in enumerate(
        zip(tree.layers, (*tree.layers[1:], tree.layers[-1]), strict=True), 1
    ):
        for found in layer:
            if found.ids in sets:
                continue
            id = found.ids[0]
            if id not in nodes or not (found.label == id or found.label.startswith(nodes[id].label)):
                return False
            while nodes[id].parents and nodes[id].top <= number and not nodes[id].members:
                id = nodes[id].parents[0]
            if not nodes[id].members and above[found.parent].ids != (id,):
                return False
    return all(entry.concept in nodes for entry in tree.objects if entry.concept)

"""Making a tree of a hierarchy: one root, one parent each, and a name of its own for every node."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files.account import some
from kgcache.files.hierarchy import NO_PARENTS, Hierarchy
from kgcache.names import normalize
from kgcache.pacing import paced

LAYER_MARK = re.compile(r"(?<=\S) \(layer (\d{1,6})\)$")
"""Ends the name of a class, and gives its layer: for one that is empty, or named like an object."""

_ROOTS = ("entity", "root", "everything")


def marked(label: str, layer: int) -> str:
    return f"{label[: limits.NAME_CHARS - 16]} (layer {layer})"


class Settled:
    """The tree that a hierarchy comes to. Whatever had to be decided is noted."""

    def __init__(self, found: Hierarchy) -> None:
        if not found.parents:
            raise InvalidInput(NO_PARENTS)
        found.note_merges()
        self._found, self._note = found, found.reading.note
        self.leaves = [leaf for leaf in found.leaves() if not LAYER_MARK.search(found.names[leaf])]
        limits.check(len(self.leaves), limits.OBJECTS, "objects")
        self._join_roots()
        self.depths = _depths(found)
        self.layers = max(self.depths)
        self.parents = self._one_parent()

    def edges(self) -> list[tuple[str, str]]:
        """(child, parent), by names that tell all nodes apart."""
        found, names = self._found, self.names()
        for leaf in self.leaves:
            if concept := found.reading.look_up(found.ids.get(leaf, "")):
                found.reading.senses[names[leaf]] = concept.id
        return [(names[child], names[parent]) for child, parent in self.parents.items()]

    def _join_roots(self) -> None:
        found = self._found
        roots = [node for node in range(len(found.names)) if node not in found.parents]
        if len(roots) > 1:
            taken = set(map(normalize, found.names))
            name = next((word for word in _ROOTS if word not in taken), _ROOTS[0])
            self._note(f"Roots put under a common one, {name!r}", [found.names[root] for root in roots])
            lone = [found.names[leaf] for leaf in self.leaves if leaf not in found.parents]
            self._note("Objects with no class", lone)
            common = found.node(object(), name)
            for root in roots:
                found.link(root, common)

    def _one_parent(self) -> dict[int, int]:
        """The deepest parent is never above another, so choosing it also drops every redundant edge."""
        names, several = self._found.names, self._found.parents
        parents = {child: max(above, key=self.depths.__getitem__) for child, above in several.items()}
        dropped = [
            f"{names[child]} under {names[parent]}, not {names[other]}"
            for child, parent in parents.items()
            for other in several[child]
            if other != parent
        ]
        self._note(
            "Redundant edges and second parents were dropped, keeping the deepest and then the first", dropped
        )
        return parents

    def names(self) -> dict[int, str]:
        """Objects choose first. A later namesake adds its parent's name, and a class may add its layer."""
        labels, leaves, used = self._found.names, set(self.leaves), set(self.parents.values())
        classes = sorted(set(range(len(labels))) - leaves, key=lambda node: (self.depths[node], node))
        hints = {child: LAYER_MARK.sub("", labels[parent]) for child, parent in self.parents.items()}
        names = distinct({leaf: labels[leaf] for leaf in self.leaves}, hints)
        self._note(
            "Objects that share a name were told apart", [names[n] for n in names if names[n] != labels[n]]
        )

        objects = set(map(normalize, names.values()))
        own = distinct({node: labels[node] for node in classes}, hints)
        self._note("Classes that share a name were told apart", [own[n] for n in own if own[n] != labels[n]])
        self._note("Classes that hold no object", [own[node] for node in classes if node not in used])
        for node, name in own.items():
            plain = LAYER_MARK.search(name) or (node in used and normalize(name) not in objects)
            names[node] = name if plain else marked(name, max(self.layers - self.depths[node], 1))
        return names


def distinct(names: Mapping[int, str], hints: Mapping[int, str]) -> dict[int, str]:
    """The first of each name keeps it; the others add their hint, and a number if that is not enough.

    >>> distinct({0: "crane", 1: "Crane", 2: "crane"}, {1: "bird", 2: "bird"})
    {0: 'crane', 1: 'Crane (bird)', 2: 'crane (bird 2)'}
    """
    plain, taken, tries = set(map(normalize, names.values())), set(), Counter[str]()
    result = {}
    for node, name in names.items():
        own, stem = name, f"{name[:120]} ({hints.get(node, 'other')[:60]}"
        while normalize(own) in taken or (own != name and normalize(own) in plain):
            tries[key := normalize(stem)] += 1
            own = f"{stem})" if tries[key] == 1 else f"{stem} {tries[key]})"
        taken.add(normalize(own))
        result[node] = own
    return result


def _depths(found: Hierarchy) -> Sequence[int]:
    """The longest way from each node to the root."""
    depths = [0] * len(found.names)
    try:
        for node in paced(TopologicalSorter(found.parents).static_order()):
            depths[node] = max((depths[parent] + 1 for parent in found.parents.get(node, ())), default=0)
    except CycleError as error:
        cycle = [found.names[node] for node in reversed(error.args[1])]
        raise InvalidInput(f"There is a cycle: {some(cycle, ' → ', 10)}. Remove one of its edges.") from error
    return depths

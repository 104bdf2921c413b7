"""A class as a tree shows it: one row of one layer, with the listed objects that have it at that layer.

That is not always a concept with everything below it. Citrus lies below fruit in the concept graph, yet the two
may stand side by side in a layer. And at a low layer, a wide class holds only what no narrower class took.
"""

from collections.abc import Iterator
from typing import NamedTuple

from kgcache.caching import cached_property
from kgcache.errors import InvalidInput, NotFound
from kgcache.names import normalize
from kgcache.trees.browse.index import Place, TreeIndex
from kgcache.trees.tree import ROOT


class Subject(NamedTuple):
    """One thing that moves: an object by its normalized name, or a node of the concept graph by its id."""

    key: str
    is_node: bool


class ShownClasses(TreeIndex):
    def find(self, name: str, layer: int) -> Place:
        """The class of `layer` that has this id or label."""
        if layer > self.tree.depth:
            raise InvalidInput(f"There is no layer {layer}. This tree has layers 1 to {self.tree.depth}.")
        if (index := self._by_name[layer - 1].get(name)) is None:
            index = self._by_name[layer - 1].get(normalize(name))
        if index is None:
            labels = (found.label for found in self.tree.layers[layer - 1])
            raise InvalidInput(str(NotFound.among(f"class at layer {layer} named", name, labels)))
        return self._widest((layer, index))

    def highest(self, name: str) -> Place | None:
        """The class with this id or label at the highest layer that has it, or None if no layer does."""
        layers = list(enumerate(self._by_name, 1))[::-1]
        keys = name, normalize(name)
        return next(((layer, named[key]) for key in keys for layer, named in layers if key in named), None)

    def id(self, place: Place) -> str:
        return self.at(*place).id

    def is_remainder(self, place: Place) -> bool:
        """Whether the class holds only a part of what its namesake holds at a higher layer."""
        layer, index = self._widest(place)
        return layer < self.tree.depth and self.id((layer, index)) == self.id(self.path(layer, index)[1])

    def subjects(self, place: Place) -> Iterator[Subject]:
        """What has to move for the objects of this class to move, and no others.

        A whole class moves as its node. A remainder shares its node with other objects, so its contents move.
        """
        layer, index = place
        if index != ROOT and not self.is_remainder(place) and self.id(place) not in self._above_sets:
            yield Subject(self.id(place), is_node=True)
        elif layer == 1:
            yield from (Subject(normalize(entry.name), False) for entry in self.members.get(index, ()))
        else:
            for child in self.children.get(place, ()):
                yield from self.subjects(child)

    def _widest(self, place: Place) -> Place:
        """A class that holds the same objects at several layers is one class. This is its highest layer."""
        for above in self.path(*place)[1:]:
            if above[1] == ROOT or (self.id(above), self.sizes[above]) != (self.id(place), self.sizes[place]):
                break
            place = above
        return place

    @cached_property
    def _by_name(self) -> list[dict[str, int]]:
        return [
            {normalize(found.label): index for index, found in enumerate(layer)}
            | {found.label: index for index, found in enumerate(layer)}
            | {found.id: index for index, found in enumerate(layer)}
            for layer in self.tree.layers
        ]

    @cached_property
    def _above_sets(self) -> set[str]:
        """ConceptNet's sets and the nodes above them.

        Objects climb through sets one step a layer, so what lies below such a node is not what its class holds.
        """
        sets = {id: node for id, node in self.tree.nodes.items() if node.members}
        ids = {"|".join(node.members) for node in sets.values()}
        return ids.union(*map(self.lineage, sets))

"""An index of a tree, with the links from each class down to its contents. Serving needs only the links upward."""

from collections import Counter, defaultdict

from cachebox import LRUCache, cached
from msgspec.structs import replace

from kgcache import limits
from kgcache.caching import cached_property
from kgcache.errors import NotFound
from kgcache.lexicon import ENGLISH, Lexicon
from kgcache.names import normalize
from kgcache.trees.tree import Class, Entry, Node, Tree

Place = tuple[int, int]
"""A class's layer, counted from 1 like φ, and its index there."""


class TreeIndex:
    """Each table is built when first asked for, so opening a tree pays only for what is shown."""

    def __init__(self, tree: Tree, lexicon: Lexicon = ENGLISH) -> None:
        self.tree, self.wordnet, self.inflection = tree, lexicon.wordnet, lexicon.inflection

    def at(self, layer: int, index: int) -> Class:
        if not 1 <= layer <= self.tree.depth:
            raise NotFound(f"There is no layer {layer}. This tree has layers 1 to {self.tree.depth}.")
        classes = self.tree.layers[layer - 1]
        if not 0 <= index < len(classes):
            raise NotFound(f"There is no class {index}. Layer {layer} has classes 0 to {len(classes) - 1}.")
        return classes[index]

    def path(self, layer: int, index: int) -> list[Place]:
        """A class and those above it, up to the root."""
        places = []
        for above in range(layer, self.tree.depth + 1):
            places.append((above, index))
            index = self.at(above, index).parent
        return places

    @cached_property
    def members(self) -> dict[int, list[Entry]]:
        """The objects of each first-layer class. A kept name has no class."""
        members = defaultdict(list)
        for entry in self.tree.objects:
            if not entry.kept:
                members[entry.leaf].append(entry)
        return dict(members)

    @cached_property
    def moved(self) -> dict[str, str]:
        """The target of each object and class that a correction has moved, by normalized name or id."""
        return {normalize(name): target for name, target in self.tree.options.parents.items()}

    @cached_property
    def sizes(self) -> Counter[Place]:
        """The number of objects under each class."""
        sizes = Counter({(1, index): len(entries) for index, entries in self.members.items()})
        for layer, classes in enumerate(self.tree.layers[:-1], 1):
            for index, cls in enumerate(classes):
                sizes[layer + 1, cls.parent] += sizes[layer, index]
        return sizes

    def by_size(self, layer: int) -> list[Place]:
        """A layer's classes that hold an object, largest first."""
        classes = self.tree.layers[layer - 1]
        places = [(layer, index) for index in range(len(classes)) if self.sizes[layer, index]]
        return sorted(places, key=lambda place: (-self.sizes[place], classes[place[1]].label))

    @cached_property
    def children(self) -> dict[Place, list[Place]]:
        """The classes one layer down from each class, largest first."""
        children = defaultdict(list)
        for layer in range(1, self.tree.depth):
            for place in self.by_size(layer):
                children[layer + 1, self.at(*place).parent].append(place)
        return dict(children)

    @cached_property
    def places(self) -> dict[str, list[Place]]:
        """The classes that each concept names, alone or as part of a set, from the lowest layer up."""
        places = defaultdict(list)
        for layer, classes in enumerate(self.tree.layers, 1):
            for index, cls in enumerate(classes):
                for concept in {*cls.ids, cls.id}:
                    places[concept].append((layer, index))
        return dict(places)

    @cached_property
    def class_labels(self) -> dict[Place, str]:
        """The normalized label of each class that has objects. A class that spans layers counts only at its highest."""
        return {
            (layer, index): normalize(cls.label)
            for layer, classes in enumerate(self.tree.layers, 1)
            for index, cls in enumerate(classes)
            if self.sizes[layer, index]
            and (layer == self.tree.depth or self.at(layer + 1, cls.parent).ids != cls.ids)
        }

    @cached_property
    def subconcepts(self) -> dict[str, list[str]]:
        """The concepts directly below each one in the mined graph. What is below a set is below each of its terms."""
        below = defaultdict(list)
        for concept in sorted(self.tree.nodes):
            for parent in self.tree.nodes[concept].parents:
                for above in {parent, *self.terms(parent)}:
                    below[above].append(concept)
        return dict(below)

    def terms(self, concept: str) -> tuple[str, ...]:
        """The members of a ConceptNet set, or else the concept itself."""
        node = self.tree.nodes.get(concept)
        return node.members if node and node.members else (concept,)

    def node(self, concept: str) -> Node | None:
        """A concept as the tree records it, or else as WordNet does. A tree lacks the senses not chosen."""
        node = self.tree.nodes.get(concept)
        if concept in self.wordnet:
            if node is None:
                parents = tuple(self.wordnet.parents(concept))
                node = Node(self.wordnet.label(concept), parents, ("wordnet",) * len(parents))
            return replace(node, gloss=node.gloss or self.wordnet.gloss(concept))
        return node

    def label(self, concept: str) -> str:
        node = self.tree.nodes.get(concept) or self.node(concept)
        return node.label if node else concept.partition(":")[2].replace("_", " ")

    def parent(self, concept: str) -> str | None:
        """The parent that the tree follows."""
        node = self.tree.nodes.get(concept) or self.node(concept)
        return node.parents[0] if node and node.parents else None

    def lineage(self, concept: str) -> list[str]:
        """A concept and the parents that the tree follows from it, up to the root."""
        line = [concept]
        while (parent := self.parent(line[-1])) and parent not in line:
            line.append(parent)
        return line


def _weight(_: int, index: TreeIndex) -> int:
    return 1_000 + len(index.tree.objects)


# The key is the tree's identity, since trees with one id may differ in evidence. An index keeps its tree alive.
@cached(LRUCache(2 * limits.OBJECTS, getsizeof=_weight), key_maker=id)
def index_of(tree: Tree) -> TreeIndex:
    return TreeIndex(tree)

"""A tree while it is being built. Each concept follows one of its parents, and each object is attached to a concept."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from kgcache.errors import InvalidInput
from kgcache.lexicon import Lexicon
from kgcache.trees.tree import Entry, Node, Tree


@dataclass
class Draft:
    lexicon: Lexicon
    root: str
    nodes: dict[str, Node]
    objects: dict[str, Entry] = field(default_factory=dict)
    """The objects, by normalized name."""
    licences: set[str] = field(default_factory=set)
    labels: dict[tuple[str, ...], str] = field(default_factory=dict)
    """The labels that the base tree gave its classes, by their ids."""

    @classmethod
    def of(cls, lexicon: Lexicon, tree: Tree) -> "Draft":
        """A copy of `tree` that can be changed."""
        root = tree.root
        tops = [id for id, node in tree.nodes.items() if not node.parents]
        homes = {entry.under or entry.concept or root for entry in tree.objects}
        sound = all(0 <= node.top <= tree.depth for node in tree.nodes.values())
        if tops != [root] or tree.nodes[root].top != tree.depth or not (sound and homes <= tree.nodes.keys()):
            raise InvalidInput(
                "The base tree lacks part of its concept graph. Build it again from its objects."
            )
        labels = {found.ids: found.label for layer in tree.layers for found in layer}
        return cls(lexicon, root, dict(tree.nodes), dict(tree.listed), set(tree.licences), labels)

    @property
    def depth(self) -> int:
        """The number of layers, once the draft has been collapsed."""
        return self.nodes[self.root].top

    def is_class(self, id: str) -> bool:
        return bool(self.nodes[id].top or self.nodes[id].members)

    def label(self, id: str) -> str:
        """The label that the base tree showed for a node, or else the node's own."""
        return self.labels.get((id,), self.nodes[id].label)

    def parent(self, id: str) -> str:
        """The parent that the tree follows. The root is its own parent."""
        return next(iter(self.nodes[id].parents), id)

    def path(self, id: str) -> Iterator[str]:
        """The node and all above it, up to the root."""
        yield id
        while id != self.root:
            id = self.parent(id)
            yield id

    def home(self, entry: Entry) -> str:
        """The node that an object is attached to."""
        return self.root if entry.kept else entry.under or entry.concept or self.root

    def homes(self) -> Counter[str]:
        """How many objects are attached to each node."""
        return Counter(self.home(entry) for entry in self.objects.values())

    def downward(self) -> list[str]:
        """All the nodes, in an order that puts each one after its parent."""
        children = defaultdict(list)
        for id in sorted(self.nodes.keys() - {self.root}):
            children[self.parent(id)].append(id)
        order = [self.root]
        for id in order:
            order += children.pop(id, ())
        return order

    def depths(self) -> dict[str, int]:
        """Each node's distance from the root, in downward order."""
        depths = {self.root: 0}
        for id in self.downward()[1:]:
            depths[id] = depths[self.parent(id)] + 1
        return depths

    def sizes(self, homes: Mapping[str, int]) -> Counter[str]:
        """How many objects lie at or below each node, given how many are attached to each."""
        sizes = Counter(homes)
        for id in reversed(self.downward()[1:]):
            if id in sizes:
                sizes[self.parent(id)] += sizes[id]
        return sizes

    def set_top(self, id: str, top: int) -> None:
        self.nodes[id] = replace(self.nodes[id], top=top)

    def follow(self, id: str, parent: str, origin: str) -> None:
        """Make `parent` the one that `id` follows, and keep its other parents on record."""
        node = self.nodes[id]
        edges = {parent: origin} | {
            p: o for p, o in zip(node.parents, node.origins, strict=False) if p != parent
        }
        self.nodes[id] = replace(node, parents=tuple(edges), origins=tuple(edges.values()))

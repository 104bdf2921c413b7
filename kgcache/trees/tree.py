"""A finished class tree. It never changes, and is laid out as the look-up tables that serve it."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

import msgspec
from msgspec import Struct

from kgcache.caching import cached_property
from kgcache.lexicon.links import Evidence
from kgcache.names import normalize

if TYPE_CHECKING:
    import networkx as nx

ROOT = 0
"""The index of the root among the classes of every layer."""


class Class(Struct, frozen=True, gc=False):
    """A class at one layer."""

    ids: tuple[str, ...]
    """A class has one id, unless it is a ConceptNet set, which has one for each term."""
    label: str
    parent: int = ROOT
    """The index of its class in the next layer. Each class has one parent, so the layers nest."""

    @property
    def id(self) -> str:
        """The id of its node in the concept graph."""
        return "|".join(self.ids)


class Entry(Struct, frozen=True, omit_defaults=True, gc=False):
    """An object and its place."""

    name: str
    concept: str | None = None
    """The concept that the name means, or None if no source knows the name."""
    leaf: int = ROOT
    """The index of its class in the first layer."""
    kept: bool = False
    """Whether the name stays as it is at every layer."""
    evidence: Evidence = Evidence()
    under: str | None = None
    """The node that it was moved under. If this is None, its concept decides its classes."""


class Node(Struct, frozen=True, omit_defaults=True, gc=False):
    """A concept of the mined graph, as it was before collapse."""

    label: str
    parents: tuple[str, ...] = ()
    """The parent that the tree follows comes first, and then any others."""
    origins: tuple[str, ...] = ()
    """Where each edge in `parents` came from."""
    gloss: str = ""
    """This is empty for WordNet's concepts, because their glosses ship with the package."""
    members: tuple[str, ...] = ()
    """The terms of a ConceptNet set. An object climbs through one set for each layer, so a set has no `top`."""
    top: int = 0
    """The highest layer at which it is a class, as it is at all lower ones. It is 0 if the node was folded away."""
    level: int = 0
    """For a cluster of ConceptNet terms, how coarse it is, counted from 1. It is 0 for any other node."""


class Options(Struct, frozen=True, omit_defaults=True):
    """How the tree was made, so that another can be derived from it."""

    sources: tuple[str, ...] = ("wordnet",)
    nouns: Literal["objects", "all"] = "objects"
    collapse: Literal["auto", "none"] | tuple[int, ...] = "auto"
    depth: int | None = None
    senses: dict[str, str] = {}
    parents: dict[str, str] = {}
    """The target of each move so far, by the name of the moved object or the id of the moved class."""

    @property
    def cuts(self) -> tuple[object, ...]:
        """The options that choose the layers. A derived tree keeps its base's layers if these are the same."""
        return self.collapse, self.depth


class Coverage(Struct, frozen=True):
    """How many of the listed objects the sources knew."""

    objects: int
    """Kept names are not counted."""
    linked: dict[str, int]
    """How many each source linked, by the prefix of its ids."""
    guessed: int
    unknown: tuple[str, ...]


class Tree(Struct, frozen=True, dict=True):
    layers: tuple[tuple[Class, ...], ...]
    """The classes of φ₁…φₙ. Each layer has a fixed order with the root first, and the last holds the root alone."""
    objects: tuple[Entry, ...]
    """The listed objects, sorted by normalized name."""
    anchors: dict[str, int]
    """The first-layer class of some WordNet concepts. An unlisted object takes that of the nearest one above it."""
    nodes: dict[str, Node]
    options: Options = Options()
    folded: tuple[int, ...] = ()
    """The depths of the mined graph that no layer stands for."""
    licences: tuple[str, ...] = ()

    @cached_property
    def id(self) -> str:
        """A hash of everything that decides the tree's answers. Its name, dates and evidence are left out."""
        objects = [(normalize(entry.name), entry.concept, entry.leaf, entry.kept) for entry in self.objects]
        content = (self.layers, objects, self.anchors, self.options.nouns)
        return hashlib.sha256(msgspec.json.encode(content, order="sorted")).hexdigest()[:32]

    @cached_property
    def checksum(self) -> str:
        """A hash of the whole tree. Empty fields are left out, so that a field added later does not change it."""
        fields = {name: value for name, value in msgspec.structs.asdict(self).items() if value}
        return hashlib.sha256(msgspec.json.encode(fields, order="sorted")).hexdigest()

    @property
    def root(self) -> str:
        """The id of the root."""
        return self.layers[-1][ROOT].ids[0]

    @property
    def depth(self) -> int:
        return len(self.layers)

    @cached_property
    def listed(self) -> dict[str, Entry]:
        """The objects by normalized name."""
        return {normalize(entry.name): entry for entry in self.objects}

    @cached_property
    def leaves(self) -> dict[tuple[str, ...], int]:
        """The first layer's classes by their ids, as a mention gives them."""
        return {class_.ids: leaf for leaf, class_ in enumerate(self.layers[0])}

    @cached_property
    def occupied(self) -> frozenset[int]:
        """The first-layer classes other than the root that hold a listed object."""
        return frozenset(entry.leaf for entry in self.objects) - {ROOT}

    @cached_property
    def coverage(self) -> Coverage:
        entries = [entry for entry in self.objects if not entry.kept]
        return Coverage(
            objects=len(entries),
            linked=dict(Counter(entry.concept.partition(":")[0] for entry in entries if entry.concept)),
            guessed=sum(entry.evidence.guessed for entry in entries),
            unknown=tuple(entry.name for entry in entries if entry.concept is None),
        )

    def graph(self) -> "nx.DiGraph[str]":
        """The concepts before collapse, with edges from child to parent. Those that the tree uses are `followed`."""
        import networkx as nx

        graph: nx.DiGraph[str] = nx.DiGraph()
        for id, node in self.nodes.items():
            graph.add_node(id, label=node.label, top=node.top)
            for parent, origin in zip(node.parents, node.origins, strict=False):
                graph.add_edge(id, parent, origin=origin, followed=parent == node.parents[0])
        return graph

    def classes(self, leaf: int) -> list[Class]:
        """The first-layer class `leaf` and its class at every layer above."""
        return climb(self.layers, leaf)


def climb(layers: Sequence[Sequence[Class]], leaf: int) -> list[Class]:
    path = []
    for layer in layers:
        path.append(layer[leaf])
        leaf = layer[leaf].parent
    return path

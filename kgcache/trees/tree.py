"""A class tree, frozen into the look-up tables that serve it."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import msgspec
from msgspec import Struct

from kgcache.lexicon.links import Evidence
from kgcache.names import normalize

if TYPE_CHECKING:
    import networkx as nx

ROOT = 0
"""The index of the root among the classes of every layer."""


class Class(Struct, frozen=True, gc=False):
    """A class at one layer."""

    ids: tuple[str, ...]
    """One id, or several for a ConceptNet set."""
    label: str
    parent: int = ROOT
    """Its index in the next layer. One parent each is what makes layers nest."""


class Entry(Struct, frozen=True, omit_defaults=True, gc=False):
    """An object and its place."""

    name: str
    concept: str | None = None
    """None when no source knows the name."""
    leaf: int = ROOT
    """The index of its class in the first layer."""
    kept: bool = False
    """It stays as it is at every layer."""
    evidence: Evidence = Evidence()
    under: str | None = None
    """The node that it was put under, if it does not hang from its concept."""


class Node(Struct, frozen=True, omit_defaults=True, gc=False):
    """A concept of the mined graph, as it was before collapse."""

    label: str
    parents: tuple[str, ...] = ()
    """The parent that the tree follows, then any others."""
    origins: tuple[str, ...] = ()
    """Where each edge in `parents` came from."""
    gloss: str = ""
    """Empty for WordNet's concepts, whose glosses ship with the package."""
    members: tuple[str, ...] = ()
    """The terms of a ConceptNet set. Sets are climbed one step a layer, and so have no `top`."""
    top: int = 0
    """The highest layer at which it is a class. It is one at every layer below too; 0 means folded away."""
    level: int = 0
    """How coarse a cluster of ConceptNet's it is, from 1; 0 for any other node."""


class Options(Struct, frozen=True, omit_defaults=True):
    """How the tree was made, so that another can be derived from it."""

    sources: tuple[str, ...] = ("wordnet",)
    nouns: Literal["objects", "all"] = "objects"
    collapse: Literal["auto", "none"] | tuple[int, ...] = "auto"
    depth: int | None = None
    senses: dict[str, str] = {}
    parents: dict[str, str] = {}


class Coverage(Struct, frozen=True):
    """How many of the listed objects the sources knew."""

    objects: int
    """All but the kept ones."""
    linked: dict[str, int]
    """By the prefix of their concept's id."""
    guessed: int
    unknown: tuple[str, ...]


class Tree(Struct, frozen=True, dict=True):
    layers: tuple[tuple[Class, ...], ...]
    """The classes of φ₁…φₙ, each layer in a fixed order with the root first. The last holds the root alone."""
    objects: tuple[Entry, ...]
    """Sorted by normalized name."""
    anchors: dict[str, int]
    """WordNet concept → first-layer class. An unlisted object takes that of its nearest anchored ancestor."""
    nodes: dict[str, Node]
    options: Options = Options()
    folded: tuple[int, ...] = ()
    """The depths of the mined graph that no layer stands for."""
    licences: tuple[str, ...] = ()

    @cached_property
    def id(self) -> str:
        """A hash of what decides the tree's answers: not its name, dates or evidence."""
        objects = [(normalize(entry.name), entry.concept, entry.leaf, entry.kept) for entry in self.objects]
        content = (self.layers, objects, self.anchors, self.options.nouns)
        return hashlib.sha256(msgspec.json.encode(content, order="sorted")).hexdigest()[:32]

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
        """The first-layer classes, the root aside, that hold a listed object."""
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
        """The concepts before collapse, with edges from child to parent. The tree's own are `followed`."""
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

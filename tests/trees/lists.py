"""Lists to build trees from, a source with a given graph, and short ways to read a tree."""

from dataclasses import dataclass, field

import networkx as nx
from msgspec.structs import replace

from kgcache.lexicon import ENGLISH
from kgcache.lexicon.links import Evidence, Link
from kgcache.names import normalize
from kgcache.sources.source import Mined
from kgcache.trees.building.build import build_tree
from kgcache.trees.placement import place
from kgcache.trees.spec import TreeSpec

KINDS = {
    "food": "apple pear plum lemon lime potato turnip cabbage leek bagel baguette cheddar yogurt sausage",
    "clothing": "shirt skirt trousers jacket parka sandal sneaker slipper beret cardigan",
    "furniture": "sofa armchair stool desk wardrobe bookcase bed",
    "animal": "wolf cat horse zebra sparrow owl eagle lizard",
    "vehicle": "car bus truck bicycle canoe airplane",
    "tool": "hammer screwdriver wrench chisel pliers",
}
CATEGORIES = {name: kind for kind, names in KINDS.items() for name in names.split()}
THINGS = list(CATEGORIES)

SHOP = [
    *((name, "groceries") for name in ["apple", "bread", "cheese", "carrot"]),
    *((name, "fashion") for name in ["shirt", "sock", "hat"]),
    *((name, "seating") for name in ["chair", "sofa"]),
    *((name, "storage") for name in ["wardrobe", "cupboard"]),
    ("seating", "home"),
    ("storage", "home"),
    *((department, "shop") for department in ["groceries", "fashion", "home"]),
]


def build(base=None, sources=None, **spec):
    return build_tree(TreeSpec(**spec), sources, base)


def path(tree, name):
    entry = tree.listed.get(normalize(name)) or place(ENGLISH.wordnet, tree, name)
    return tree.classes(entry.leaf)


def labels(tree, name):
    return [found.label for found in path(tree, name)]


def ids(tree, name):
    return [id for found in path(tree, name) for id in found.ids]


def places(tree, names=None):
    """What the tree answers for each name, with no index in it."""
    return {name: [(c.ids, c.label) for c in path(tree, name)] for name in names or tree.listed}


def check_rules(tree):
    """What every tree promises."""
    assert len(tree.layers[-1]) == 1
    assert all(len(tree.classes(entry.leaf)) == tree.depth for entry in tree.objects)
    for layer in tree.layers:
        assert layer[0].ids == tree.layers[-1][0].ids
        assert len({c.label for c in layer}) == len({c.ids for c in layer}) == len(layer)
    for layer in range(tree.depth - 1):
        above = {}
        for found in places(tree).values():
            assert above.setdefault(found[layer], found[layer + 1]) == found[layer + 1]
    assert all(entry.leaf == 0 for entry in tree.objects if entry.concept is None)
    assert all(0 <= leaf < len(tree.layers[0]) for leaf in tree.anchors.values())


@dataclass
class Given:
    """A source that knows these child → parent edges. With the prefix `cn`, its nodes are sets such as "a|b"."""

    prefix: str
    edges: list
    guesses: dict = field(default_factory=dict)
    asked: list = field(default_factory=list)

    @property
    def licence(self):
        return f"{self.prefix} licence"

    def id(self, name):
        return "|".join(f"{self.prefix}:{term}" for term in name.split("|"))

    def mine(self, names, senses, progress):
        self.asked += names
        graph = nx.DiGraph()
        for child, parent in self.edges:
            graph.add_edge(self.id(child), self.id(parent), origin=f"{self.prefix} dump")
            for name in child, parent:
                graph.add_node(self.id(name), label=name.replace("|", " or "))
                if self.prefix == "cn":
                    graph.nodes[self.id(name)]["members"] = tuple(self.id(name).split("|"))
        found = {name: senses.get(name) or self.id(self.guesses.get(name, name)) for name in names}
        links = {
            name: Link(id, Evidence(guessed=name in self.guesses))
            for name, id in found.items()
            if id in graph
        }
        return Mined(links, graph)


CONTROLS = "\x1b\x00\x07\x7f\x9b\u202e"


def with_controls():
    """A tree as an ontology or an import could leave it, with control characters in a label, an id and a name."""
    odd = f"red{CONTROLS}[2J"
    source = Given("dbr", [("apple", odd), ("pear", odd), (odd, "top"), ("hat", "wear"), ("wear", "top")])
    tree = build(
        objects=["apple", "pear", "hat"], source="dbpedia", sources={"dbpedia": source}, collapse="none"
    )
    objects = tuple(
        replace(each, name=f"pear{CONTROLS}") if each.name == "pear" else each for each in tree.objects
    )
    return replace(tree, objects=objects, licences=(f"licence{CONTROLS}",))

"""A tree for other tools: JSON, CSV, GraphML, DOT and SKOS.

A label or a name may hold control characters, which a terminal would obey and XML forbids.
Every format spells them out.
"""

import io
import re
from collections import Counter
from collections.abc import Callable
from operator import itemgetter
from typing import TYPE_CHECKING, Literal, NamedTuple

from kgcache.files.hierarchies import marked
from kgcache.files.tables import write_csv
from kgcache.names import escape, normalize
from kgcache.trees.formats import document
from kgcache.trees.tree import Tree

if TYPE_CHECKING:
    import networkx as nx

FormatName = Literal["json", "csv", "table", "graphml", "dot", "skos"]


def class_graph(tree: Tree) -> "nx.DiGraph[str]":
    """Objects and their classes, with edges from child to parent. A class that spans layers is one node."""
    import networkx as nx

    graph: nx.DiGraph[str] = nx.DiGraph()
    above: list[str] = []
    for number in range(tree.depth, 0, -1):
        keys = []
        for cls in tree.layers[number - 1]:
            key, parent = escape(cls.id), above[cls.parent] if above else None
            if key != parent and key in graph:  # the same set, reached at another layer
                key = f"{key}@{number}"
            top = graph.nodes[key]["top"] if key in graph else number
            graph.add_node(key, label=escape(cls.label), layer=number, top=top)
            if parent not in (None, key):
                graph.add_edge(key, parent)
            keys.append(key)
        above = keys
    for entry in tree.objects:
        name = escape(entry.name)
        graph.add_node(f"object:{name}", label=name, layer=0, concept=escape(entry.concept or ""))
        graph.add_edge(f"object:{name}", above[entry.leaf])
    return graph


def _tops(graph: "nx.DiGraph[str]") -> dict[str, int]:
    """The highest layer of each class."""
    return {key: node["top"] for key, node in graph.nodes.items() if "top" in node}


def _json(tree: Tree) -> bytes:
    """The escapes are JSON's own, so the file imports as the very same tree."""
    return escape(document.dumps(tree).decode()).encode()


def _edges_csv(tree: Tree) -> bytes:
    """Rows of child and parent, to edit and import again. A label states its layer if the edges do not imply it."""
    graph = class_graph(tree)
    labels = {key: node["label"] for key, node in graph.nodes.items()}
    tops = _tops(graph)
    uses = Counter(map(normalize, labels.values()))
    heights = dict.fromkeys(graph, 0)
    for key in sorted(graph, key=lambda key: tops.get(key, 0)):
        for parent in graph.successors(key):
            heights[parent] = max(heights[parent], heights[key] + 1)
    for key, top in tops.items():
        implied = next((tops[parent] - 1 for parent in graph.successors(key)), heights[key])
        if top != implied or not heights[key] or uses[normalize(labels[key])] > 1:
            labels[key] = marked(labels[key], top)
    return write_csv(
        [("child", "parent"), *((labels[child], labels[parent]) for child, parent in graph.edges)]
    )


def _table_csv(tree: Tree) -> bytes:
    """A row for each object, with its class at every layer."""
    header = ["name", "concept", *(f"layer {number}" for number in range(1, tree.depth + 1))]
    rows = (
        [
            entry.name,
            entry.concept or "",
            *(entry.name if entry.kept else c.label for c in tree.classes(entry.leaf)),
        ]
        for entry in tree.objects
    )
    return write_csv([header, *(map(escape, row) for row in rows)])


def _graphml(tree: Tree) -> bytes:
    import networkx as nx

    out = io.BytesIO()
    nx.write_graphml_xml(class_graph(tree), out)
    return out.getvalue()


def _dot(tree: Tree) -> bytes:
    def quoted(text: str) -> str:
        return '"' + re.sub(r'(["\\])', r"\\\1", " ".join(text.split())).replace("&", "&amp;") + '"'

    graph = class_graph(tree)
    number = {key: n for n, key in enumerate(graph)}
    lines = ["digraph tree {", "  rankdir=RL;"]
    for key, node in graph.nodes(data=True):
        lines.append(
            f"  n{number[key]} [label={quoted(node['label'])}, shape={'box' if node['layer'] else 'plain'}];"
        )
    lines += [f"  n{number[child]} -> n{number[parent]};" for child, parent in graph.edges]
    return "\n".join([*lines, "}\n"]).encode()


def _skos(tree: Tree) -> bytes:
    """Classes that hold no object are left out, because in SKOS they could not be told from objects."""
    from kgcache.trees.formats.skos import skos

    graph = class_graph(tree)
    for key, _ in sorted(_tops(graph).items(), key=itemgetter(1)):
        if graph.out_degree(key) and not graph.in_degree(key):
            graph.remove_node(key)
    return skos(tree, graph)


class Format(NamedTuple):
    write: Callable[[Tree], bytes]
    media_type: str
    suffix: str
    """What follows the tree's name in the name of the file."""


FORMATS: dict[FormatName, Format] = {
    "json": Format(_json, "application/json", ".json"),
    "csv": Format(_edges_csv, "text/csv", ".csv"),
    "table": Format(_table_csv, "text/csv", "-table.csv"),
    "graphml": Format(_graphml, "application/graphml+xml", ".graphml"),
    "dot": Format(_dot, "text/vnd.graphviz", ".dot"),
    "skos": Format(_skos, "text/turtle", ".ttl"),
}

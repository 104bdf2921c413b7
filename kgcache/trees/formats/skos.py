"""A tree as a SKOS concept scheme, in Turtle."""

from collections.abc import Iterator
from typing import TYPE_CHECKING
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from kgcache.names import escape
from kgcache.sources.ontology.rdf import DCT, RDF, SKOS
from kgcache.trees.tree import Tree

if TYPE_CHECKING:
    import networkx as nx

_A = NamedNode(RDF + "type")


def skos(tree: Tree, graph: "nx.DiGraph[str]") -> bytes:
    """`graph` is the tree's `class_graph`. Each of its nodes is a concept, whose notation is its id."""
    scheme = NamedNode(f"urn:kgcache:{tree.id}")
    prefixes = {"skos": SKOS, "dct": DCT, "": f"{scheme.value}:"}
    return serialize(_triples(tree, graph, scheme), format=RdfFormat.TURTLE, prefixes=prefixes) or b""


def _triples(tree: Tree, graph: "nx.DiGraph[str]", scheme: NamedNode) -> Iterator[Triple]:
    iris = {key: NamedNode(f"{scheme.value}:{quote(key, safe=':')}") for key in graph}
    yield Triple(scheme, _A, _skos("ConceptScheme"))
    for root in (key for key, parents in graph.out_degree if not parents):
        yield Triple(scheme, _skos("hasTopConcept"), iris[root])
    for licence in tree.licences:
        yield Triple(scheme, NamedNode(DCT + "rights"), Literal(escape(licence)))
    for key, node in graph.nodes(data=True):
        yield Triple(iris[key], _A, _skos("Concept"))
        yield Triple(iris[key], _skos("inScheme"), scheme)
        yield Triple(iris[key], _skos("prefLabel"), Literal(node["label"], language="en"))
        if notation := node.get("concept", key):
            yield Triple(iris[key], _skos("notation"), Literal(notation))
        for parent in graph[key]:
            yield Triple(iris[key], _skos("broader"), iris[parent])


def _skos(name: str) -> NamedNode:
    return NamedNode(SKOS + name)

"""The nodes of the mined graph: concepts as they were before collapse, with all their parents."""

from itertools import zip_longest

from pydantic import BaseModel, Field

from kgcache.errors import NotFound
from kgcache.trees.browse.index import TreeIndex, index_of
from kgcache.trees.browse.page import PAGE_SIZE, Page, page
from kgcache.trees.tree import Tree


class Concept(BaseModel):
    id: str
    label: str
    gloss: str


class Parent(Concept):
    origin: str = Field(description="Where the edge came from.")
    followed: bool = Field(description="The tree follows one parent, or each term of a ConceptNet set.")


class Ancestor(Concept):
    layers: list[int] = Field(description="The layers in which it names a class. Empty if it was folded.")


class NodeDetail(Ancestor):
    parents: list[Parent]
    path: list[Ancestor] = Field(description="The concepts above it, up to the root.")


def concept_view(index: TreeIndex, concept: str) -> Concept:
    node = index.node(concept)
    return Concept(id=concept, label=index.label(concept), gloss=node.gloss if node else "")


def _ancestor(index: TreeIndex, concept: str) -> Ancestor:
    layers = sorted({layer for layer, _ in index.places.get(concept, [])})
    return Ancestor(**dict(concept_view(index, concept)), layers=layers)


def _check(index: TreeIndex, concept: str) -> None:
    if index.node(concept) is None and concept not in index.places and concept not in index.subconcepts:
        raise NotFound(f"There is no node {concept[:200]!r}. Search the tree for a name to find its id.")


def list_nodes(
    tree: Tree, parent: str | None = None, offset: int = 0, limit: int = PAGE_SIZE
) -> Page[Concept]:
    """The concepts in order of id. With `parent`, only those directly below it."""
    index = index_of(tree)
    if parent is None:
        concepts = sorted(tree.nodes)
    else:
        _check(index, parent)
        concepts = index.subconcepts.get(parent, [])
    return page(concepts, lambda concept: concept_view(index, concept), offset, limit)


def describe_node(tree: Tree, concept: str) -> NodeDetail:
    index = index_of(tree)
    _check(index, concept)
    node = index.node(concept)
    edges = zip_longest(node.parents, node.origins[: len(node.parents)], fillvalue="") if node else ()
    return NodeDetail(
        **dict(_ancestor(index, concept)),
        parents=[
            Parent(**dict(concept_view(index, term)), origin=origin, followed=parent == index.parent(concept))
            for parent, origin in edges
            for term in index.terms(parent)
        ],
        path=[_ancestor(index, above) for above in index.lineage(concept)[1:]],
    )

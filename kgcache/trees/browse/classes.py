"""Views of a tree's classes: a listing, the details of one, a nested outline for a picture, and the vocabulary."""

import math

from pydantic import BaseModel, Field

from kgcache.trees.browse.concepts import Concept, concept_view
from kgcache.trees.browse.index import Place, TreeIndex, index_of
from kgcache.trees.browse.page import PAGE_SIZE, Page, page
from kgcache.trees.tree import ROOT, Tree

NAMES_A_ROW = 10
"""How many names a picture can list in the height of its smallest class."""


class LayerClass(BaseModel):
    layer: int = Field(description="1 for φ₁.")
    index: int = Field(description="Its place in the layer's vocabulary.")
    ids: list[str] = Field(description="One id, or several for a ConceptNet set.")
    label: str
    objects: int = Field(description="How many listed objects lie under it.")


class ClassDetail(LayerClass):
    concepts: list[Concept] = Field(description="What each of `ids` means.")
    path: list[LayerClass] = Field(description="The classes above it, up to the root.")


class Branch(LayerClass):
    children: list["Branch"] = Field(
        description="Its classes one layer down, except those too small to draw."
    )
    smaller: list[LayerClass] = Field(description="The largest of those too small to draw.")
    names: list[str] = Field(description="At layer 1, the first of its objects.")
    more: int = Field(description="How many of its classes or objects are in none of these lists.")


class Term(BaseModel):
    ids: list[str]
    label: str


class Vocabulary(BaseModel):
    tree: str
    layers: list[list[Term]] = Field(description="`layers[0]` is φ₁. The root comes first in each.")


def class_view(index: TreeIndex, place: Place) -> LayerClass:
    cls = index.at(*place)
    return LayerClass(
        layer=place[0], index=place[1], ids=list(cls.ids), label=cls.label, objects=index.sizes[place]
    )


def list_classes(
    tree: Tree, layer: int, parent: int | None = None, offset: int = 0, limit: int = PAGE_SIZE
) -> Page[LayerClass]:
    """The classes of a layer that hold objects, largest first. With `parent`, only those under that class."""
    index = index_of(tree)
    index.at(layer, ROOT)
    if parent is None:
        places = index.by_size(layer)
    else:
        index.at(layer + 1, parent)
        places = index.children.get((layer + 1, parent), [])
    return page(places, lambda place: class_view(index, place), offset, limit)


def describe_class(tree: Tree, layer: int, position: int) -> ClassDetail:
    index = index_of(tree)
    view = class_view(index, (layer, position))
    return ClassDetail(
        **dict(view),
        concepts=[concept_view(index, concept) for concept in view.ids],
        path=[class_view(index, place) for place in index.path(layer, position)[1:]],
    )


def branch(tree: Tree, layer: int, position: int, resolution: int = PAGE_SIZE) -> Branch:
    """A class and all below it that holds at least 1/`resolution` of its objects.

    That leaves at most `resolution` classes a layer, however large the tree.
    """
    index = index_of(tree)
    least = max(index.sizes[layer, position] / resolution, 1)

    def grow(place: Place) -> Branch:
        below = index.children.get(place, [])
        entries = index.members.get(place[1], []) if place[0] == 1 else []
        children = [grow(child) for child in below if index.sizes[child] >= least]
        undrawn = index.sizes[place] - sum(child.objects for child in children)
        room = math.ceil(NAMES_A_ROW * undrawn / least)
        smaller = [class_view(index, child) for child in below[len(children) :][:room]]
        names = [entry.name for entry in entries[:room]]
        more = len(below) + len(entries) - len(children) - len(smaller) - len(names)
        return Branch(
            **dict(class_view(index, place)), children=children, smaller=smaller, names=names, more=more
        )

    return grow((layer, position))


def vocabulary(tree: Tree) -> Vocabulary:
    """Every class of every layer. The order is fixed for a tree id, so it can number the rows of embedding tables."""
    layers = [[Term(ids=list(cls.ids), label=cls.label) for cls in layer] for layer in tree.layers]
    return Vocabulary(tree=tree.id, layers=layers)

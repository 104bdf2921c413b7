"""What each layer keeps of the objects' identity, before and after collapse."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Collection

from pydantic import BaseModel, Field

from kgcache.trees.browse.catalog import Catalog, catalog
from kgcache.trees.browse.concepts import concept_view
from kgcache.trees.browse.objects import status
from kgcache.trees.tree import ROOT, Tree

EXAMPLES = 4


class Cut(BaseModel):
    classes: int = Field(description="How many classes hold a listed object.")
    entropy: float = Field(description="In bits, with every listed object equally likely.")
    largest: list[tuple[str, int]] = Field(description="The largest classes, as [label, objects].")


class LayerCut(Cut):
    layer: int


class MinedCut(Cut):
    depth: int = Field(description="Steps from the root. A shallower concept stays itself.")
    folded: bool = Field(description="No layer stands for this depth.")


class Coverage(BaseModel):
    """How many listed objects have each status."""

    linked: int = 0
    contested: int = 0
    guessed: int = 0
    unknown: int = 0
    kept: int = 0


class Layers(BaseModel):
    tree: str
    objects: int
    entropy: float = Field(description="Of s₀, where each object is its own class. Kept names are left out.")
    coverage: Coverage
    layers: list[LayerCut] = Field(description="After collapse, φ₁ first.")
    mined: list[MinedCut] = Field(description="Before collapse, deepest first.")


def entropy(counts: Collection[int]) -> float:
    """The entropy in bits of classes with these sizes.

    >>> entropy([2, 1, 1])
    1.5
    """
    total = sum(counts)
    return round(sum(count / total * math.log2(total / count) for count in counts), 6)


def _layer_cut(index: Catalog, layer: int) -> LayerCut:
    places = index.by_size(layer)
    return LayerCut(
        layer=layer,
        classes=len(places),
        entropy=entropy([index.sizes[place] for place in places]),
        largest=[(index.at(*place).label, index.sizes[place]) for place in places[:EXAMPLES]],
    )


def _mined_cuts(index: Catalog) -> list[MinedCut]:
    """Start with every object at its concept, and lift the deepest concepts one step at a time."""
    tree = index.tree
    root = tree.layers[-1][ROOT].ids[0]
    sizes = Counter(entry.concept or root for entry in tree.objects if not entry.kept)

    parents: dict[str, str] = {}
    depths = {root: 0}
    by_depth = defaultdict(list)
    for concept in sizes:
        climbed = []
        while concept not in depths and concept not in parents:
            climbed.append(concept)
            parents[concept] = index.parent(concept) or root
            concept = parents[concept]
        for depth, below in enumerate(reversed(climbed), depths.get(concept, 0) + 1):
            depths[below] = depth
            by_depth[depth].append(below)

    cuts = []
    for depth in range(max(depths.values()), -1, -1):
        largest = heapq.nlargest(EXAMPLES, sizes, key=sizes.__getitem__)
        cuts.append(
            MinedCut(
                depth=depth,
                folded=depth in tree.folded,
                classes=len(sizes),
                entropy=entropy(sizes.values()),
                largest=[(concept_view(index, concept).label, sizes[concept]) for concept in largest],
            )
        )
        for concept in by_depth[depth]:
            sizes[parents[concept]] += sizes.pop(concept, 0)
    return cuts


def describe_layers(tree: Tree) -> Layers:
    index = catalog(tree)
    return Layers(
        tree=tree.id,
        objects=len(tree.objects),
        entropy=round(math.log2(index.sizes[tree.depth, ROOT] or 1), 6),
        coverage=Coverage(**Counter(map(status, tree.objects))),
        layers=[_layer_cut(index, layer) for layer in range(1, tree.depth + 1)],
        mined=_mined_cuts(index),
    )

"""What each layer keeps of the objects' identity, before and after collapse."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import Literal
from weakref import WeakKeyDictionary

from pydantic import BaseModel, Field

from kgcache.trees.browse.index import TreeIndex, index_of
from kgcache.trees.browse.objects import status
from kgcache.trees.building import collapse
from kgcache.trees.measuring.bits import entropy
from kgcache.trees.tree import Tree

EXAMPLES = 4
FOLDED_EXAMPLES = 40


class Cut(BaseModel):
    classes: int = Field(description="How many classes hold a listed object.")
    entropy: float = Field(description="In bits, with every listed object equally likely.")
    largest: list[tuple[str, int]] = Field(description="The largest classes, as [label, objects].")


class LayerCut(Cut):
    layer: int


class MinedCut(Cut):
    depth: int = Field(description="Its depth or step, as `mined_by` says.")
    folded: bool = Field(description="No layer stands for this depth.")


class Folded(BaseModel):
    """An inner concept of the mined graph that is no class at any layer."""

    id: str
    label: str
    objects: int
    into: str = Field(description="The label of the nearest concept above it that is a class.")


class StatusCounts(BaseModel):
    """How many listed objects have each status."""

    linked: int = 0
    contested: int = 0
    guessed: int = 0
    unknown: int = 0
    kept: int = 0


class Layers(BaseModel):
    tree: str
    objects: int
    entropy: float = Field(
        description="The entropy of s₀, where each object is its own class. Kept names are left out."
    )
    coverage: StatusCounts
    layers: list[LayerCut] = Field(description="The layers after collapse, φ₁ first.")
    mined_by: Literal["depth", "step"] = Field(
        description="Cuts are by depth from the root, or in a tree of ConceptNet sets by steps up from each object."
    )
    mined: list[MinedCut] = Field(description="The cuts before collapse, finest first.")
    folded_concepts: int = Field(description="How many inner concepts are no class at any layer.")
    largest_folded: list[Folded]


def _entropy(sizes: Collection[int]) -> float:
    return round(entropy(sizes), 6)


def _layer_cut(index: TreeIndex, layer: int) -> LayerCut:
    places = index.by_size(layer)
    return LayerCut(
        layer=layer,
        classes=len(places),
        entropy=_entropy([index.sizes[place] for place in places]),
        largest=[(index.at(*place).label, index.sizes[place]) for place in places[:EXAMPLES]],
    )


def _cuts_by_depth(index: TreeIndex, sizes: Counter[str], root: str) -> Iterator[tuple[int, Counter[str]]]:
    """Yield the cut at each depth, deepest first, by merging the deepest concepts into their parents."""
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

    for depth in range(max(depths.values()), -1, -1):
        yield depth, sizes
        for concept in by_depth[depth]:
            sizes[parents[concept]] += sizes.pop(concept, 0)


def _cuts_by_step(index: TreeIndex, sizes: Counter[str], root: str) -> Iterator[tuple[int, Counter[str]]]:
    """Yield a cut for each step at which all of ConceptNet's sets rise. A set with no parent stays as it is."""
    for step in range(len(index.tree.nodes)):
        yield step, sizes
        lifted: Counter[str] = Counter()
        for concept, size in sizes.items():
            parent = index.parent(concept) or root
            lifted[concept if parent == root else parent] += size
        if lifted == sizes:
            yield step + 1, Counter({root: sizes.total()})
            return
        sizes = lifted


def _mined_cut(index: TreeIndex, depth: int, sizes: Counter[str], is_folded: bool) -> MinedCut:
    return MinedCut(
        depth=depth,
        folded=is_folded,
        classes=len(sizes),
        entropy=_entropy(sizes.values()),
        largest=[(index.label(concept), size) for concept, size in sizes.most_common(EXAMPLES)],
    )


def _folded(index: TreeIndex, concept: str, objects: int) -> Folded:
    line = index.lineage(concept)
    into = next((above for above in line[1:] if above in index.places), line[-1])
    return Folded(id=concept, label=index.label(concept), objects=objects, into=index.label(into))


# This is the only view that walks the whole graph, so it is kept for as long as the tree's index is.
_described = WeakKeyDictionary[TreeIndex, Layers]()


def describe_layers(tree: Tree) -> Layers:
    if (index := index_of(tree)) not in _described:
        _described[index] = _describe(index)
    return _described[index]


def _describe(index: TreeIndex) -> Layers:
    tree, root = index.tree, index.tree.root
    homes = Counter(entry.under or entry.concept or root for entry in tree.objects if not entry.kept)
    by_step = any(node.members for node in tree.nodes.values())
    # `Tree.folded` is not used, because earlier releases left out of it the depths that a limit on layers removed.
    kept_steps, folded_depths = collapse.steps(tree.options, tree.depth), collapse.folded(tree)
    mined, reach = [], dict[str, int]()
    for depth, sizes in (_cuts_by_step if by_step else _cuts_by_depth)(index, homes.copy(), root):
        is_folded = (
            depth not in (0, *kept_steps) and sizes.keys() != {root} if by_step else depth in folded_depths
        )
        mined.append(_mined_cut(index, depth, sizes, is_folded))
        reach.update(sizes)  # a concept holds all its objects in the last cut that has it
    folded = Counter(
        {
            concept: size
            for concept, size in reach.items()
            if size > homes[concept]
            and not any(index.sizes[place] for place in index.places.get(concept, ()))
        }
    )
    return Layers(
        tree=tree.id,
        objects=len(tree.objects),
        entropy=round(math.log2(homes.total() or 1), 6),
        coverage=StatusCounts.model_validate(Counter(map(status, tree.objects))),
        layers=[_layer_cut(index, layer) for layer in range(1, tree.depth + 1)],
        mined_by="step" if by_step else "depth",
        mined=mined,
        folded_concepts=len(folded),
        largest_folded=[_folded(index, *item) for item in folded.most_common(FOLDED_EXAMPLES)],
    )

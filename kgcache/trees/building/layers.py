"""Turns a collapsed draft into the look-up tables of its layers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from kgcache.names import normalize
from kgcache.trees.building.draft import Draft
from kgcache.trees.tree import Class, Entry


@dataclass(frozen=True)
class Layers:
    classes: tuple[tuple[Class, ...], ...]
    leaves: dict[str, int]
    """For each node, the first-layer class that an object gets if it is moved under that node."""
    objects: dict[str, int]
    """The first-layer class of each object, by normalized name."""


def lay_out(draft: Draft, steps: Sequence[int]) -> Layers:
    """At layer i, a node's class is the nearest node at or above it whose `top` is at least i.

    ConceptNet's sets follow another rule: layer i lies `steps[i - 1]` edges above the object's concept.
    """
    nodes, depth = draft.nodes, draft.depth
    order = draft.downward()
    nearest = _nearest(draft, order, 1)
    at = [nearest, *(_nearest(draft, order, layer) for layer in range(2, depth))]
    strides = [after - before for before, after in pairwise([0, *steps])]

    def rise(id: str, layer: int) -> str:
        """The class at `layer` that holds `id`, which is a class of the layer below."""
        if layer >= depth:
            return draft.root
        for _ in range(strides[layer - 1]):
            above = nearest[draft.parent(id)]
            if nodes[id].members and above != draft.root:  # a set with no parent stays as it is
                id = above
        return at[layer - 1][id]

    def first(entry: Entry) -> str:
        id = nearest[draft.home(entry)]
        return id if entry.under and depth > 1 else rise(id, 1)

    firsts = {key: first(entry) for key, entry in draft.objects.items()}
    # A class that holds no listed object directly is kept for the unlisted ones.
    present = {*firsts.values(), *(id for id, node in nodes.items() if node.top)}
    rows, ups = [], []
    for layer in range(1, depth + 1):
        rows.append([draft.root, *sorted(present - {draft.root})])
        ups.append({id: rise(id, layer + 1) for id in present})
        present = set(ups[-1].values())

    labels = _labels(draft, list(dict.fromkeys(id for row in reversed(rows) for id in row)))
    indices = [{id: index for index, id in enumerate(row)} for row in rows]
    classes = tuple(
        tuple(Class(nodes[id].members or (id,), labels[id], above[up[id]]) for id in row)
        for row, up, above in zip(rows, ups, [*indices[1:], indices[-1]], strict=True)
    )
    return Layers(
        classes,
        leaves={id: indices[0][found] for id, found in nearest.items() if found in indices[0]},
        objects={key: indices[0][id] for key, id in firsts.items()},
    )


def _nearest(draft: Draft, downward: Sequence[str], layer: int) -> dict[str, str]:
    """For each node, the nearest node at or above it that can be a class at `layer`."""
    nearest: dict[str, str] = {}
    for id in downward:
        node = draft.nodes[id]
        nearest[id] = id if node.top >= layer or node.members else nearest[node.parents[0]]
    return nearest


def _labels(draft: Draft, ids: Sequence[str]) -> dict[str, str]:
    """Give each class a label that no other class has.

    If several classes share a word, it goes to the one that the word usually means, or else to one that has no
    synonym. The others take a synonym, or add their parent's label.
    """
    labels = {
        id: draft.labels[key] for id in ids if (key := draft.nodes[id].members or (id,)) in draft.labels
    }
    new = [id for id in ids if id not in labels]
    uses = Counter([*labels.values(), *(draft.nodes[id].label for id in new)])
    others = {id: _synonyms(draft, id) for id in new if uses[draft.nodes[id].label] > 1}
    taken = set(labels.values())
    for id in sorted(new, key=lambda id: (id in others, not _is_usual(draft, id), bool(others.get(id)))):
        word, parent = draft.nodes[id].label, draft.nodes[draft.parent(id)].label
        choices = [word, *others.get(id, ()), f"{parent} {word}" if parent != word else f"kind of {word}"]
        labels[id] = next((label for label in choices if label not in taken), id)
        taken.add(labels[id])
    return labels


def _synonyms(draft: Draft, id: str) -> list[str]:
    """WordNet's other names for a class. Those that contain its word come first, such as "natural covering"."""
    word = draft.nodes[id].label
    synonyms = [name for name in draft.lexicon.wordnet.words(id) if name != word]
    return sorted(synonyms, key=lambda name: word not in name.split())


def _is_usual(draft: Draft, id: str) -> bool:
    """Whether the node is an everyday category, and is what its word means when there is no context."""
    index = draft.lexicon.wordnet
    return (
        id in index and index.is_category(id) and index.everyday_sense(normalize(draft.nodes[id].label)) == id
    )

"""Edits of a tree's first layer that leave every object's higher classes as they are."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from textwrap import shorten

from msgspec.structs import replace

from kgcache.errors import InvalidInput
from kgcache.lexicon import Lexicon
from kgcache.names import normalize
from kgcache.trees.building.draft import Draft
from kgcache.trees.building.edges import USER, user_id
from kgcache.trees.building.merging import add_from_wordnet
from kgcache.trees.tree import Entry, Node, Tree

_LABEL_CHARS = 60


class FirstLayerEditor:
    def __init__(self, lexicon: Lexicon, tree: Tree) -> None:
        if tree.depth < 2:
            raise InvalidInput(
                "The tree has no layer below its root to refine. Build it with a greater depth."
            )
        if any(node.members for node in tree.nodes.values()):
            raise InvalidInput(
                "ConceptNet's class sets cannot be split or merged. Refine another kind of tree."
            )
        self._tree, self.draft = tree, Draft.of(lexicon, tree)

    def add(self, entry: Entry) -> str:
        """List an object in the class where the tree placed it, and return its key."""
        draft, key = self.draft, normalize(entry.name)
        if key not in draft.objects:
            if entry.concept:
                add_from_wordnet(draft, entry.concept)
            [placed] = self._tree.layers[0][entry.leaf].ids
            hangs_there = self.class_of(draft.home(entry)) == placed
            draft.objects[key] = entry if hangs_there else replace(entry, under=placed)
        return key

    def class_of(self, id: str, layer: int = 1) -> str:
        return next(above for above in self.draft.path(id) if self.draft.nodes[above].top >= layer)

    def classes(self, keys: Iterable[str]) -> dict[str, list[str]]:
        """The objects `keys` by their first-layer class."""
        classes = defaultdict(list)
        for key in keys:
            classes[self.class_of(self.draft.home(self.draft.objects[key]))].append(key)
        return classes

    def gather(self, keys: Iterable[str], label: str, parent: str) -> None:
        """Move some objects of the class `parent` into a new class."""
        id = self._new_class(label, parent)
        for key in keys:
            self.draft.objects[key] = replace(self.draft.objects[key], under=id)

    def merge(self, a: str, b: str) -> None:
        """Join two classes of one second-layer class: as the upper, if one lies above the other."""
        draft = self.draft
        upper = [id for id, other in ((a, b), (b, a)) if id in draft.path(other)]
        [into] = upper or [
            self._new_class(f"{draft.label(a)} or {draft.label(b)}", self.class_of(a, layer=2))
        ]
        for id in {a, b} - {into}:
            draft.set_top(id, 0)
            if self.class_of(id) != into:
                draft.follow(id, into, USER)

    def _new_class(self, label: str, parent: str) -> str:
        label = shorten(label, _LABEL_CHARS, placeholder=" etc")
        ids = (user_id(f"{label} {n or ''}") for n in count())
        id = next(id for id in ids if id not in self.draft.nodes)
        self.draft.nodes[id] = Node(label, (parent,), (USER,), top=1)
        return id

"""Split and merge a tree's first-layer classes, so that they predict the right action in fewer bits."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations, count, takewhile
from textwrap import shorten
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from kgcache.errors import InvalidInput
from kgcache.lexicon import ENGLISH, Lexicon
from kgcache.names import normalize
from kgcache.trees.building.build import build_tree
from kgcache.trees.building.draft import Draft
from kgcache.trees.building.edges import USER, user_id
from kgcache.trees.building.merging import add_from_wordnet
from kgcache.trees.measuring.bits import prequential_bits
from kgcache.trees.spec import TreeSpec
from kgcache.trees.tree import Entry, Node, Tree

MIN_BITS = 2.0
"""The fewest bits that an edit must save."""
_UNIVERSAL = 0.9
"""An action that is right for more than this share of the objects, such as taking one, says nothing of a class."""
_LABEL_CHARS = 60

Classes = Mapping[str, list[str]]
"""The sampled objects of each first-layer class, by its id."""


class Edit(Struct, frozen=True):
    kind: Literal["split", "merge"]
    classes: tuple[str, str]
    """For a split, the class and the part that leaves it. For a merge, the two classes that join."""
    objects: list[str]
    """The sampled objects of that part, or of both classes."""
    saved_bits: float


class Refinement(NamedTuple):
    tree: Tree
    edits: list[Edit]
    bits: tuple[float, float]
    """The length of the prequential code of the actions given φ₁, before and after."""


class _Proposal(NamedTuple):
    edit: Edit
    touched: set[str]
    make: Callable[[], None]


def refine(tree: Tree, samples: Iterable[tuple[Entry, str]], lexicon: Lexicon = ENGLISH) -> Refinement:
    """Refine `tree` by (object, right action) samples. The layers above the first stay as they are.

    A pair counts once however often it was played, because repeating one object is no evidence about its class.
    """
    editor = _Editor(lexicon, tree)
    actions = defaultdict(set)
    for entry, action in samples:
        if not entry.kept:
            actions[editor.add(entry)].add(action)
    if not actions:
        raise InvalidInput(
            "No rewarded command names an object. Play more episodes, or with a better policy."
        )
    search = _Search(editor, actions)
    before = search.bits()
    # Concepts come first, because they take along the objects that were never played.
    kinds = search.splits_by_concept, search.splits_by_action, search.merges
    edits = [edit for propose in kinds for edit in search.exhaust(propose)]
    if edits:
        draft = editor.draft
        edited = replace(tree, nodes=draft.nodes, objects=tuple(draft.objects.values()))
        tree = build_tree(TreeSpec(), base=edited, lexicon=lexicon)
    return Refinement(tree, edits, (before, search.bits()))


class _Search:
    def __init__(self, editor: "_Editor", actions: Mapping[str, set[str]]) -> None:
        uses = Counter(action for some in actions.values() for action in some)
        informative = {action for action, count in uses.items() if count <= _UNIVERSAL * len(actions)}
        self._actions = {
            key: sorted(some & informative) for key, some in sorted(actions.items()) if some & informative
        }
        self._labels, self._editor = max(len(informative), 1), editor

    def bits(self) -> float:
        return sum(map(self._code, self._editor.classes(self._actions).values()), 0.0)

    def exhaust(self, propose: Callable[[Classes], Iterator[_Proposal]]) -> Iterator[Edit]:
        """Make the best edit of each class, round after round, until none is worth making."""
        while worthy := [
            proposal
            for proposal in propose(self._editor.classes(self._actions))
            if proposal.edit.saved_bits >= MIN_BITS
        ]:
            edited: set[str] = set()
            for edit, touched, make in sorted(worthy, key=lambda proposal: -proposal.edit.saved_bits):
                if edited.isdisjoint(touched):
                    edited |= touched
                    make()
                    yield edit

    def splits_by_concept(self, classes: Classes) -> Iterator[_Proposal]:
        """Propose to make a class of each concept that collapse folded away."""
        draft, label = self._editor.draft, self._editor.draft.label
        for id, keys in classes.items():
            parts = defaultdict(list)
            for key in keys:
                for concept in takewhile(id.__ne__, draft.path(draft.home(draft.objects[key]))):
                    parts[concept].append(key)
            for concept, part in parts.items():
                if len(part) > 1:
                    edit = Edit("split", (label(id), label(concept)), part, self._saving(keys, part))
                    yield _Proposal(edit, {id}, partial(draft.set_top, concept, 1))

    def splits_by_action(self, classes: Classes) -> Iterator[_Proposal]:
        """Propose to make a class of each minority that shares an action, such as "food to put in fridge"."""
        for id, keys in classes.items():
            for action in self._counts(keys):
                part = [key for key in keys if action in self._actions[key]]
                if 1 < len(part) <= len(keys) / 2:
                    whole = self._editor.draft.label(id)
                    edit = Edit("split", (whole, f"{whole} to {action}"), part, self._saving(keys, part))
                    yield _Proposal(edit, {id}, partial(self._editor.gather, part, edit.classes[1], id))

    def merges(self, classes: Classes) -> Iterator[_Proposal]:
        """Propose to join each two classes that share an action and have the same class at the second layer."""
        alike = defaultdict(list)
        for id in sorted(classes.keys() - {self._editor.draft.root}):
            for action in self._counts(classes[id]):
                alike[self._editor.class_of(id, layer=2), action].append(id)
        for a, b in (pair for ids in alike.values() for pair in combinations(ids, 2)):
            both, labels = classes[a] + classes[b], (self._editor.draft.label(a), self._editor.draft.label(b))
            edit = Edit("merge", labels, both, -self._saving(both, classes[a]))
            yield _Proposal(edit, {a, b}, partial(self._editor.merge, a, b))

    def _saving(self, keys: Sequence[str], part: Sequence[str]) -> float:
        """The bits saved by coding `part` apart from the rest of `keys`."""
        return round(self._code(keys) - self._code(part) - self._code(set(keys) - set(part)), 6)

    def _code(self, keys: Iterable[str]) -> float:
        return prequential_bits([self._counts(keys).values()], self._labels)

    def _counts(self, keys: Iterable[str]) -> Counter[str]:
        return Counter(action for key in keys for action in self._actions[key])


class _Editor:
    """Edits a tree's first layer, and leaves every object's higher classes as they are."""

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
        """Join two classes of one second-layer class. If one lies above the other in the graph, it takes in both."""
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

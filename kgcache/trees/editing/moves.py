"""Moving objects and classes, so that every other object keeps its classes.

All the moves of one request refer to the tree as it was shown, so their order does not matter. Where two of them
cover one object, the narrower one decides: an object's own correction comes before that of its class.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from msgspec.structs import replace

from kgcache import limits
from kgcache.errors import InvalidInput, NotFound
from kgcache.lexicon.links import Evidence
from kgcache.names import normalize
from kgcache.trees.browse.index import Place
from kgcache.trees.building.draft import Draft
from kgcache.trees.building.edges import USER, user_id
from kgcache.trees.building.merging import add_from_wordnet
from kgcache.trees.building.mining import is_id
from kgcache.trees.editing.fitting import cycle, fit_layers
from kgcache.trees.editing.shown import ShownClasses, Subject
from kgcache.trees.spec import Move, spellings
from kgcache.trees.tree import Entry, Node, Tree

_PLACED = Evidence("placed by you")
"""The evidence of a name that no source knows, once it has been moved."""


class Moves:
    """The moves of one request. Those targets in `new_classes` that the tree lacks become the user's own classes."""

    def __init__(self, draft: Draft, moves: Sequence[Move], new_classes: Iterable[str]) -> None:
        self._draft = draft
        self._new_classes = {normalize(name) for name in (*new_classes, *(move.name for move in moves))}
        self._labels = _labels(draft) if moves else {}
        targets = {normalize(move.to) for move in moves if move.to}
        self._objects: list[Move] = []
        self._classes: list[Move] = []
        for move in sorted(moves, key=lambda move: (move.name, move.to or "")):
            (self._classes if self._is_class(move, targets) else self._objects).append(move)
        for move in self._objects:
            limits.check(len(move.name), limits.NAME_CHARS, "characters in a name")
            if move.to is None and normalize(move.name) not in draft.objects:
                listed = (entry.name for entry in draft.objects.values() if entry.under)
                raise InvalidInput(str(NotFound.among("moved object", move.name, listed)))

    def names(self) -> list[str]:
        """The objects that are moved by name. The tree may not list them yet."""
        return [move.name for move in self._objects]

    def apply(
        self, shown: Callable[[], Tree], untouched: Collection[str], keep_folded: bool
    ) -> dict[str, str | None]:
        """Make the moves, and return the target of each moved name and node. None means that it went back.

        `shown` gives the tree that the moves refer to. Its `untouched` objects have no other correction.
        With `keep_folded` they have been promised their classes, so no folded concept above them becomes a class.
        """
        if not (self._objects or self._classes):
            return {}
        draft = self._draft
        targets: dict[Subject, str | None] = {}
        for move in self._objects:
            subject, target = Subject(normalize(move.name), False), move.to and self._node(move.to)
            if targets.setdefault(subject, target) != target:
                raise _two_targets(move.name)
        if self._classes:
            targets = self._class_targets(ShownClasses(shown()), untouched) | targets

        nodes = {key: target for (key, is_node), target in targets.items() if is_node and target}
        objects = {key: target for (key, is_node), target in targets.items() if not is_node}
        _leave_neighbours(draft, nodes)
        for id, parent in nodes.items():
            draft.follow(id, parent, USER)
        for key, target in objects.items():
            draft.objects[key] = _moved(draft, key, target) if target else _moved_back(draft, key)
        fixed = (key for key in untouched if keep_folded and key not in objects)
        fit_layers(draft, nodes, {target for target in targets.values() if target}, fixed)
        return {draft.objects[key].name: target for key, target in objects.items()} | nodes

    def _is_class(self, move: Move, targets: Collection[str]) -> bool:
        """A move that gives no layer means a listed object before a class, unless something moves under it."""
        if move.layer is not None:
            return move.layer > 0
        key = normalize(move.name)
        is_node = move.name in self._draft.nodes or is_id(move.name) or key in self._labels
        return key in targets or (is_node and key not in self._draft.objects)

    def _class_targets(self, shown: ShownClasses, untouched: Collection[str]) -> dict[Subject, str | None]:
        """The target of each node and object that the moves of classes take."""
        chosen: dict[Place | str, str] = {}
        for move in self._classes:
            if move.to is None:
                raise InvalidInput(f"Only an object can go back. Name a class to move {move.name!r} under.")
            target = self._node(move.to)
            if move.layer:
                found: Place | str = shown.find(move.name, move.layer)
            else:  # a folded concept or a new class is in no layer, so it goes by its id
                found = shown.highest(move.name) or shown.highest(id := self._node(move.name)) or id
            if chosen.setdefault(found, target) != target:
                raise _two_targets(move.name)

        targets: dict[Subject, str | None] = {
            Subject(id, True): target for id, target in chosen.items() if isinstance(id, str)
        }
        for place, target in sorted((at, to) for at, to in chosen.items() if not isinstance(at, str)):
            label = shown.at(*place).label
            if place[0] == shown.tree.depth:
                raise InvalidInput(f"{label!r} is the root, which cannot be moved.")
            if target == shown.id(place):
                raise cycle(label, None)
            for subject in shown.subjects(place):
                if subject == (target, True) and subject not in targets:
                    raise cycle(label, self._draft.label(target))
                if subject.is_node or subject.key in untouched:
                    targets.setdefault(subject, target)  # lower layers came first, so narrower moves stand
        return targets

    def _node(self, name: str) -> str:
        """The id of the node that `name` means. The node is added if the draft lacks it."""
        draft, labels, wordnet, key = self._draft, self._labels, self._draft.lexicon.wordnet, normalize(name)
        if name in draft.nodes:
            return name
        if key in labels and draft.is_class(labels[key]):
            return labels[key]
        concept = name if name in wordnet else wordnet.everyday_sense(key)
        if concept in draft.nodes:
            return concept
        if key in labels:
            return labels[key]
        is_new = key in self._new_classes
        if concept and (concept == name or (draft.root in wordnet and not is_new)):
            add_from_wordnet(draft, concept)
            return concept
        label = name.removeprefix("user:").replace("_", " ").strip()
        if normalize(label) and (name.startswith("user:") or concept or (is_new and not is_id(name))):
            limits.check(len(label), limits.NAME_CHARS, "characters in a name")
            draft.nodes.setdefault(user_id(label), Node(label, (draft.root,), (USER,)))
            return user_id(label)
        known = draft.nodes if is_id(name) else labels
        near = (word for word in known if draft.is_class(labels.get(word, word)))
        raise InvalidInput(f"{NotFound.among('class', name, near)} For a new class, write user:NAME.")


def repeat_moves(draft: Draft, earlier: Mapping[str, str]) -> None:
    """After the layers have been cut again, make the targets of the `earlier` moves classes once more."""
    nodes = {id for id, target in earlier.items() if id in draft.nodes and draft.parent(id) == target}
    homes = {draft.home(draft.objects[key]) for key in map(normalize, earlier) if key in draft.objects}
    if targets := {earlier[id] for id in nodes} | homes.intersection(earlier.values()):
        fit_layers(draft, nodes, targets, fixed=())


def release(draft: Draft, names: Collection[str]) -> list[str]:
    """Stop keeping `names`. Those that have no concept are taken out and returned, to be linked as new names."""
    unlinked = []
    for key, name in spellings(names).items():
        entry = draft.objects.get(key)
        if not (entry and entry.kept):
            kept = (other.name for other in draft.objects.values() if other.kept)
            raise InvalidInput(str(NotFound.among("kept name", name, kept)))
        if entry.concept:
            draft.objects[key] = replace(entry, kept=False)
        else:
            unlinked.append(draft.objects.pop(key).name)
    return unlinked


def _two_targets(name: str) -> InvalidInput:
    return InvalidInput(f"{name!r} is moved to two different places. Leave out one of the moves.")


def _labels(draft: Draft) -> dict[str, str]:
    """The node that each label means. A class comes before a folded node, and a higher class before a lower one."""
    ranked = sorted(draft.nodes, key=lambda id: (draft.is_class(id), draft.nodes[id].top, id))
    shown = {normalize(label): "|".join(ids) for ids, label in draft.labels.items()}
    return {normalize(draft.nodes[id].label): id for id in ranked} | {
        label: id for label, id in shown.items() if id in draft.nodes
    }


def _leave_neighbours(draft: Draft, moved: Collection[str]) -> None:
    """Hand to a moved class's old parent the classes that lie below it in the graph, but not in the layers."""
    children = defaultdict(list)
    for id in draft.downward()[1:]:
        children[draft.parent(id)].append(id)
    for id in sorted(id for id in moved if draft.nodes[id].top):
        top, parent, pending = draft.nodes[id].top, draft.parent(id), [id]
        for node in pending:
            beside = [child for child in children[node] if draft.nodes[child].top >= top]
            children[node] = [child for child in children[node] if draft.nodes[child].top < top]
            children[parent] += beside
            pending += children[node]
            for neighbour in beside:
                draft.follow(neighbour, parent, USER)


def _moved(draft: Draft, key: str, target: str) -> Entry:
    entry = draft.objects[key]
    if entry.concept is None:
        draft.nodes.setdefault(user_id(key), Node(entry.name, (target,), (USER,)))
        entry = replace(entry, concept=user_id(key), evidence=_PLACED)
    return replace(entry, under=target, kept=False)


def _moved_back(draft: Draft, key: str) -> Entry:
    """The object at the place of its own sense. In a user's own tree, that is where the edges put its name."""
    entry, leaf = draft.objects[key], user_id(key)
    if entry.evidence == _PLACED:
        return Entry(entry.name)
    has_leaf = draft.root.startswith(f"{USER}:") and leaf in draft.nodes and entry.concept != leaf
    return replace(entry, under=leaf if has_leaf else None, kept=False)

"""`parents` and `release`: moving names and classes, and leaving every other object as it was."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from msgspec.structs import replace

from kgcache.errors import InvalidInput, NotFound
from kgcache.lexicon.links import Evidence
from kgcache.names import normalize
from kgcache.trees.building.draft import Draft
from kgcache.trees.building.edges import USER, user_id
from kgcache.trees.building.mining import add_from_wordnet, is_id
from kgcache.trees.spec import spellings
from kgcache.trees.tree import Node


class Moves:
    """What is to go under what. A listed name moves that object alone; a class takes all below it along."""

    def __init__(self, draft: Draft, parents: Mapping[str, str], own: Collection[str]) -> None:
        """Of the targets that the tree lacks, those in `own` are new classes of the user's."""
        self._draft, self._parents = draft, dict(sorted(parents.items()))
        self._targets = {normalize(target) for target in parents.values()}
        self._own = {normalize(name) for name in (*own, *parents)}

    def names(self) -> list[str]:
        """The moved names that may be objects which the tree does not list yet."""
        labels = self._labels() if self._parents else {}
        return [name for name in self._parents if not self._names_class(name, labels)]

    def apply(self, settled: Collection[str]) -> dict[str, str]:
        """Make the moves, and return each with the id of its target. `settled` objects keep their classes."""
        if not self._parents:
            return {}
        draft, labels = self._draft, self._labels()
        made = {name: self._resolve(target, labels) for name, target in self._parents.items()}
        moved = {name: self._resolve(name, labels) for name in made if self._names_class(name, labels)}
        for name, target in made.items():
            if name not in moved:
                self._move_object(normalize(name), target)
            elif moved[name] == draft.root:
                raise InvalidInput(f"{draft.nodes[draft.root].label!r} is the root, which cannot be moved.")
            else:
                draft.follow(moved[name], target, USER)
        classes = set(moved.values())
        order = _refuse_cycles(draft, classes)

        carried = set(
            classes
        )  # objects that go along with a class are not among those that must stay as they are
        for id in order:
            if draft.parent(id) in carried:
                carried.add(id)
        touched = {normalize(name) for name in made}
        homes = (draft.home(draft.objects[key]) for key in settled if key not in touched)
        _fit_layers(
            draft, order, classes, set(made.values()), Counter(id for id in homes if id not in carried)
        )
        return {moved.get(name, name): target for name, target in made.items()}

    def _names_class(self, name: str, labels: Collection[str]) -> bool:
        key = normalize(name)
        is_node = name in self._draft.nodes or is_id(name) or key in labels
        return key in self._targets or (is_node and key not in self._draft.objects)

    def _labels(self) -> dict[str, str]:
        """The node that each label means: a class before a folded node, and the higher of two classes."""
        draft = self._draft
        ranked = sorted(draft.nodes, key=lambda id: (draft.is_class(id), draft.nodes[id].top, id))
        shown = {normalize(label): "|".join(ids) for ids, label in draft.labels.items()}
        return {normalize(draft.nodes[id].label): id for id in ranked} | {
            label: id for label, id in shown.items() if id in draft.nodes
        }

    def _resolve(self, name: str, labels: Mapping[str, str]) -> str:
        """The node that `name` means, which is added if need be."""
        draft, index, key = self._draft, self._draft.lexicon.wordnet, normalize(name)
        if name in draft.nodes:
            return name
        if key in labels and draft.is_class(labels[key]):
            return labels[key]
        concept = name if name in index else index.everyday_sense(key)
        if concept in draft.nodes:
            return concept
        if key in labels:
            return labels[key]
        if concept and (concept == name or (draft.root in index and key not in self._own)):
            add_from_wordnet(draft, concept)
            return concept
        label = name.removeprefix("user:").replace("_", " ").strip()
        if normalize(label) and (
            name.startswith("user:") or concept or (key in self._own and not is_id(name))
        ):
            draft.nodes.setdefault(user_id(label), Node(label, (draft.root,), (USER,)))
            return user_id(label)
        known = draft.nodes if is_id(name) else labels
        near = (word for word in known if draft.is_class(labels.get(word, word)))
        raise InvalidInput(f"{NotFound.among('class', name, near)} For a new class, write user:NAME.")

    def _move_object(self, key: str, target: str) -> None:
        entry = self._draft.objects[key]
        if entry.concept is None:
            self._draft.nodes.setdefault(user_id(key), Node(entry.name, (target,), (USER,)))
            entry = replace(entry, concept=user_id(key), evidence=Evidence("placed by you"))
        self._draft.objects[key] = replace(entry, under=target, kept=False)


def release(draft: Draft, names: Collection[str]) -> list[str]:
    """Stop keeping `names`. Returns those that have no concept, which are taken out to be linked as new."""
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


def _refuse_cycles(draft: Draft, moved: set[str]) -> list[str]:
    """Returns every node after its parent. What the root does not lead to lies on a cycle, or below one."""
    order = draft.downward()
    if len(order) == len(draft.nodes):
        return order
    id, walk = min(draft.nodes.keys() - set(order)), dict[str, int]()
    while id not in walk:
        walk[id] = len(walk)
        id = draft.parent(id)
    id = max(list(walk)[walk[id] :], key=moved.__contains__)
    child, parent = (draft.nodes[node].label for node in (id, draft.parent(id)))
    where = "itself" if id == draft.parent(id) else f"{parent!r}, which lies within it"
    raise InvalidInput(f"{child!r} cannot be moved under {where}: that would make a cycle.")


def _fit_layers(
    draft: Draft, order: list[str], moved: set[str], targets: set[str], settled: Counter[str]
) -> None:
    """Make each target a class, and lower moved classes until their new parent shows above them.

    A folded target with `settled` objects below it stays folded, as they would otherwise change class.
    """
    nodes, held = draft.nodes, draft.sizes(settled)
    promoted = {id for id in targets if not draft.is_class(id) and id not in held}
    if promoted and nodes[draft.root].top == 1:
        draft.set_top(draft.root, 2)

    # The highest class strictly below each node, counting those about to be made.
    below: dict[str, int] = defaultdict(int)
    for id in reversed(order[1:]):
        own = below[id] + 1 if id in promoted else nodes[id].top or below[id]
        below[draft.parent(id)] = max(below[draft.parent(id)], own)

    above = {draft.root: draft.root}
    squeezed: set[str] = set()
    for id in order[1:]:
        parent = draft.parent(id)
        above[id] = parent if draft.is_class(parent) else above[parent]
        ceiling = 1 if nodes[above[id]].members else nodes[above[id]].top - 1
        if id in promoted:
            # It merges into its parent when the last of its siblings does.
            draft.set_top(id, max(1, min(ceiling, max(below[id] + 1, below[above[id]]))))
        elif (id in moved or parent in squeezed) and not 0 < nodes[id].top <= ceiling:
            squeezed.add(id)
            draft.set_top(id, min(nodes[id].top, ceiling))

"""What some corrections did to a tree's answers, and which correction did what."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from kgcache.files.account import some
from kgcache.names import normalize
from kgcache.trees.browse.index import Place, TreeIndex
from kgcache.trees.editing.shown import ShownClasses
from kgcache.trees.placement import place
from kgcache.trees.spec import Corrections
from kgcache.trees.tree import ROOT, Entry, Tree

NAMES_SHOWN = 12


class Caused(BaseModel):
    cause: str | None = Field(description="The corrected name or class id. Null if no one correction did it.")
    layer: int | None = Field(description="The layer of a class that was moved, or 0 for a name.")


class Effect(Caused):
    """Objects that go the same way for the same reason. One that is corrected by name is here even if it stays."""

    before: list[str] = Field(description="Their labels, φ₁ first. Empty for names that are not abstracted.")
    after: list[str]
    objects: int
    names: list[str] = Field(description="The first of them.")


class Note(Caused):
    kind: Literal["dissolved", "excepted", "replaced", "folded", "namesake", "added"] = Field(
        description="dissolved: a class is gone. excepted: some of a moved class's objects have other corrections. "
        "replaced: a correction that the tree had no longer holds. folded: the target is no class. "
        "namesake: a name that is both an object and a class was taken as the object. "
        "added: a moved name was neither an object nor a class, and is now an object."
    )
    text: str


class Effects(BaseModel):
    effects: list[Effect] = Field(description="The largest first.")
    notes: list[Note] = Field(description="What the corrections do besides what they ask for.")
    folded: list[tuple[str, str]] = Field(
        description="[name or class id, label] for each move under a concept that is no class, and so does not show."
    )


class _Cause(NamedTuple):
    cause: str | None = None
    layer: int | None = None


class _Way(NamedTuple):
    """Why some objects move, and their first-layer class before and after. None means no class."""

    cause: _Cause
    before: int | None
    after: int | None


def preview(
    base: Tree, spec: Corrections, corrected: Tree, read: Callable[[str], Entry | None] | None = None
) -> Effects:
    """Describe how `corrected`, which `spec` made of `base`, differs from it.

    `read` says where `base` placed a name that it does not list.
    """
    old, new = ShownClasses(base), TreeIndex(corrected)
    read = read or partial(place, old.wordnet, base)
    causes = _Causes(old, new, spec)
    before, after = _labels(base), _labels(corrected)
    ways: dict[_Way, list[str]] = defaultdict(list)
    excepted: dict[_Cause, list[str]] = defaultdict(list)
    for key, entry in corrected.listed.items():
        leaves = _leaf(base.listed.get(key) or read(entry.name)), _leaf(entry)
        cause, *overridden = causes.of(key)
        if key in causes.named or before[leaves[0]] != after[leaves[1]]:
            ways[_Way(cause or causes.moved_ancestor(entry), *leaves)].append(entry.name)
        for other in filter(None, overridden):
            excepted[other].append(entry.name)

    effects = [
        Effect(
            **way.cause._asdict(),
            before=before[way.before],
            after=after[way.after],
            objects=len(names),
            names=names[:NAMES_SHOWN],
        )
        for way, names in sorted(ways.items(), key=lambda group: -len(group[1]))
    ]
    folded = [(name, new.label(id)) for name, id in causes.targets.items() if id not in new.places]
    notes = [
        *_dissolved(old, new, list(ways)),
        *(_excepted(cause, names) for cause, names in excepted.items()),
        *_replaced(old, corrected, spec, causes.named),
        *(_folded(causes.of_subject(name), label) for name, label in folded),
        *_namesakes(old, spec),
        *_added(base, corrected, spec),
    ]
    return Effects(effects=effects, notes=notes, folded=folded)


class _Causes:
    """Finds the corrections that cover each object."""

    def __init__(self, old: ShownClasses, new: TreeIndex, spec: Corrections) -> None:
        self._old, self._new = old, new
        moves, earlier = spec.all_moves(), old.tree.options.parents
        asked = {normalize(move.name) for move in moves}
        self.targets = {
            name: target
            for name, target in new.tree.options.parents.items()
            if normalize(name) in asked or earlier.get(name) != target
        }
        """The target of each name and node that has just been moved."""
        self._classes: dict[Place, _Cause] = {}
        placed = [*spec.keep, *spec.release]
        for move in moves:
            if move.layer == 0 or (move.layer is None and normalize(move.name) in new.tree.listed):
                placed.append(move.name)
            elif found := old.find(move.name, move.layer) if move.layer else old.highest(move.name):
                self._classes[found] = _Cause(old.id(found), move.layer or found[0])
        self._placed = set(map(normalize, placed))
        self.named = {normalize(name): name for name in (*spec.senses, *placed)}
        """The objects that are corrected by name."""
        self._moved_classes = {
            leaf: [self._classes[step] for step in old.path(1, leaf) if step in self._classes]
            for leaf in range(len(old.tree.layers[0]))
        }

    def of(self, key: str) -> Sequence[_Cause | None]:
        """The correction that decides where an object goes, and then the wider ones that it overrides."""
        old, own = self._old.tree.listed.get(key), _Cause(self.named[key], 0) if key in self.named else None
        classes = self._moved_classes[old.leaf] if old and not old.kept else []
        # To confirm an object's sense does not hold it back from moving with its class.
        if own and (key in self._placed or (old and old.concept != self._new.tree.listed[key].concept)):
            return [own, *classes]
        return classes or [own]

    def moved_ancestor(self, entry: Entry) -> _Cause:
        """The moved node that took an object along, though no layer showed the two together."""
        home = entry.under or entry.concept
        lineage = self._new.lineage(home) if home else ()
        return next((self.of_subject(id) for id in lineage if id in self.targets), _Cause())

    def of_subject(self, name: str) -> _Cause:
        """The correction that moved a name or a node."""
        if normalize(name) in self._new.tree.listed:
            return self.of(normalize(name))[0] or _Cause(name, 0)
        found = self._old.highest(name)
        steps = self._old.path(*found) if found else ()
        return next((self._classes[step] for step in steps if step in self._classes), _Cause(name))


def _leaf(entry: Entry | None) -> int | None:
    return entry.leaf if entry and not entry.kept else None


def _labels(tree: Tree) -> dict[int | None, list[str]]:
    leaves = range(len(tree.layers[0]))
    return {None: [], **{leaf: [found.label for found in tree.classes(leaf)] for leaf in leaves}}


def _dissolved(old: ShownClasses, new: TreeIndex, ways: Sequence[_Way]) -> Iterator[Note]:
    """Name the classes that moved objects had up to the layer of their move, and no longer have."""
    gone: dict[tuple[_Cause, str, bool], set[str]] = defaultdict(set)
    for cause, before, after in ways:
        if cause.cause is None or cause.layer == 0 or before is None or after is None:
            continue
        had, has = old.path(1, before)[: cause.layer], new.tree.classes(after)
        for (layer, index), into in zip(had, has, strict=False):
            found = old.at(layer, index)
            if index != ROOT and all(found.ids != other.ids for other in has[: cause.layer]):
                stays = any(new.sizes[step] for step in new.places.get(old.id((layer, index)), ()))
                gone[cause, into.label, stays].add(found.label)
    for (cause, label, stays), classes in gone.items():
        listed = some(sorted(classes), most=NAMES_SHOWN)
        text = f"This dissolves {'the rest of ' if stays else ''}{listed} into {label!r}."
        yield Note(**cause._asdict(), kind="dissolved", text=text)


def _excepted(cause: _Cause, names: list[str]) -> Note:
    listed = some(names, most=NAMES_SHOWN)
    return Note(**cause._asdict(), kind="excepted", text=f"Other corrections decide the place of {listed}.")


def _replaced(old: TreeIndex, corrected: Tree, spec: Corrections, named: Mapping[str, str]) -> Iterator[Note]:
    """Tell of saved corrections that end as a side effect of new ones."""
    released = set(map(normalize, spec.release))
    for key, name in named.items():
        before, after = old.tree.listed.get(key), corrected.listed[key]
        if before and before.kept and not after.kept and key not in released:
            text = f"{after.name!r} is no longer kept as it is."
        elif before and key in old.moved and before.concept != after.concept and not after.under:
            text = f"{after.name!r} follows its new sense, which ends its move under {old.label(old.moved[key])!r}."
        else:
            continue
        yield Note(cause=name, layer=0, kind="replaced", text=text)


def _namesakes(old: ShownClasses, spec: Corrections) -> Iterator[Note]:
    for move in spec.all_moves():
        if (
            move.layer is None
            and normalize(move.name) in old.tree.listed
            and (found := old.highest(move.name))
        ):
            text = f"Only the object {move.name!r} moves. To move the class of that name, give its layer, {found[0]}."
            yield Note(cause=move.name, layer=0, kind="namesake", text=text)


def _added(base: Tree, corrected: Tree, spec: Corrections) -> Iterator[Note]:
    """A move without a layer lists a name that the tree lacks, and that is also what a mistyped name does."""
    new = corrected.listed.keys() - base.listed.keys() - set(map(normalize, (*spec.objects, *spec.senses)))
    if names := [
        move.name for move in spec.all_moves() if move.layer is None and normalize(move.name) in new
    ]:
        text = f"This adds what the tree had as neither object nor class: {some(names, most=NAMES_SHOWN)}."
        yield Note(cause=None, layer=None, kind="added", text=text)


def _folded(cause: _Cause, label: str) -> Note:
    text = (
        f"{label!r} is folded away in this tree, so the nearest class above it is used. "
        "Choose one of the tree's classes, or make a new one."
    )
    return Note(**cause._asdict(), kind="folded", text=text)

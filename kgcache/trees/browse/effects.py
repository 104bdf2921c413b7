"""What some corrections did to a tree's answers, and which correction did what."""

from collections import defaultdict

from pydantic import BaseModel, Field

from kgcache.names import normalize
from kgcache.trees.browse.index import TreeIndex
from kgcache.trees.placement import place
from kgcache.trees.spec import TreeSpec
from kgcache.trees.tree import Entry, Tree

NAMES_SHOWN = 12

Labels = tuple[str, ...]


class Effect(BaseModel):
    """Objects that go the same way for the same reason. One that is corrected by name is here even if it stays."""

    cause: str | None = Field(description="The corrected name or class id. Null if no one correction did it.")
    before: list[str] = Field(description="Their labels, φ₁ first. Empty for kept names and unknown ones.")
    after: list[str]
    objects: int
    names: list[str] = Field(description="The first of them.")


class Effects(BaseModel):
    effects: list[Effect] = Field(description="The largest first.")
    folded: list[tuple[str, str]] = Field(
        description="[name or class id, label] for each move under a concept that is no class, and so does not show."
    )


def preview(base: Tree, spec: TreeSpec, corrected: Tree) -> Effects:
    """`corrected` is what `spec` makes of `base`."""
    index = TreeIndex(corrected)
    named = {normalize(name): name for name in (*spec.senses, *spec.parents, *spec.keep, *spec.release)}
    moves = {
        subject: target
        for subject, target in corrected.options.parents.items()
        if subject in spec.parents or base.options.parents.get(subject) != target
    }

    def moved_class(entry: Entry) -> str | None:
        home = entry.under or entry.concept
        return next((id for id in index.lineage(home) if id in moves), None) if home else None

    before, after = _labels(base), _labels(corrected)
    groups: dict[tuple[str | None, Labels, Labels], list[str]] = defaultdict(list)
    for key, new in corrected.listed.items():
        old = base.listed.get(key) or place(index.wordnet, base, key)
        way = before[old.leaf] if old and not old.kept else (), () if new.kept else after[new.leaf]
        if key in named or way[0] != way[1]:
            groups[named.get(key) or moved_class(new), *way].append(new.name)

    effects = [
        Effect(cause=cause, before=list(old), after=list(new), objects=len(names), names=names[:NAMES_SHOWN])
        for (cause, old, new), names in sorted(groups.items(), key=lambda group: -len(group[1]))
    ]
    folded = [(subject, index.label(id)) for subject, id in moves.items() if id not in index.places]
    return Effects(effects=effects, folded=folded)


def _labels(tree: Tree) -> list[Labels]:
    return [tuple(cls.label for cls in tree.classes(leaf)) for leaf in range(len(tree.layers[0]))]

"""A tree's objects: where each one lies, why it took its sense, and which ones deserve a second look."""

from typing import Literal, get_args

from pydantic import BaseModel, Field

from kgcache.errors import NotFound
from kgcache.lexicon.wordnet import WordNet
from kgcache.names import normalize
from kgcache.trees.browse.classes import LayerClass, class_view
from kgcache.trees.browse.concepts import Concept, concept_view
from kgcache.trees.browse.index import TreeIndex, index_of
from kgcache.trees.browse.page import PAGE_SIZE, Page, page
from kgcache.trees.placement import place
from kgcache.trees.tree import ROOT, Entry, Tree

Uncertain = Literal["unknown", "guessed", "contested"]
Reviewed = Literal["unknown", "guessed", "contested", "kept"]
Status = Literal["linked", "unknown", "guessed", "contested", "kept"]


class ListedObject(BaseModel):
    name: str
    concept: str | None
    status: Status = Field(
        description="unknown: no source has it. guessed: placed by its parts or spelling. "
        "contested: it has a runner-up, and a confidence under 0.9. kept: never abstracted."
    )


class Sense(Concept):
    kind: str = Field(description="The label of its parent, which tells senses of one word apart.")
    confidence: float | None = Field(description="Null for a sense that was not among the front-runners.")


class ObjectDetail(ListedObject):
    listed: bool = Field(description="False for an object that is placed on the fly.")
    reason: str = Field(description="Why it took its sense.")
    under: Concept | None = Field(
        description="What it was put under, if its own concept does not decide its classes."
    )
    moved: bool = Field(description="A correction moved it, so it can go back to the place of its own sense.")
    classes: list[LayerClass] = Field(description="Its class at each layer, φ₁ first.")
    senses: list[Sense] = Field(description="Its sense, then the runners-up, then the name's other senses.")


def status(entry: Entry) -> Status:
    evidence = entry.evidence
    if entry.kept:
        return "kept"
    if entry.under:
        return "linked"  # someone chose its class, so its sense no longer matters
    if entry.concept is None:
        return "unknown"
    if evidence.guessed:
        return "guessed"
    return "contested" if evidence.is_close_call else "linked"


def _closeness(entry: Entry) -> float:
    """The runner-up's confidence as a share of the winner's."""
    evidence = entry.evidence
    return evidence.runners_up[0][1] / max(evidence.confidence, 1e-9) if evidence.runners_up else 0.0


def _wordnet_senses(wordnet: WordNet, name: str) -> list[str]:
    """WordNet's senses of the longest ending of the name that it knows, everyday things first."""
    words = normalize(name).split()
    for start in range(len(words)):
        ending = " ".join(words[start:])
        if senses := [s for lemma in (ending, *wordnet.lemmas(ending)) for s in wordnet.senses(lemma)]:
            return sorted(senses, key=lambda sense: not wordnet.is_tangible(sense))
    return []


def _senses(index: TreeIndex, entry: Entry) -> list[Sense]:
    ranked: dict[str, float | None] = {entry.concept: entry.evidence.confidence} if entry.concept else {}
    others = _wordnet_senses(index.wordnet, entry.name) if "wordnet" in index.tree.options.sources else []
    for concept, confidence in (*entry.evidence.runners_up, *((sense, None) for sense in others)):
        ranked.setdefault(concept, confidence)

    def kind(concept: str) -> str:
        parent = index.parent(concept)
        return index.label(parent) if parent else ""

    return [
        Sense(**dict(concept_view(index, concept)), kind=kind(concept), confidence=confidence)
        for concept, confidence in ranked.items()
    ]


def _summary(entry: Entry) -> ListedObject:
    return ListedObject(name=entry.name, concept=entry.concept, status=status(entry))


def _detail(index: TreeIndex, entry: Entry) -> ObjectDetail:
    return ObjectDetail(
        **dict(_summary(entry)),
        listed=normalize(entry.name) in index.tree.listed,
        reason=entry.evidence.reason,
        under=concept_view(index, entry.under) if entry.under else None,
        moved=bool(entry.under) and normalize(entry.name) in index.moved,
        classes=[] if entry.kept else [class_view(index, step) for step in index.path(1, entry.leaf)],
        senses=_senses(index, entry),
    )


def list_objects(
    tree: Tree, layer: int | None = None, position: int = ROOT, offset: int = 0, limit: int = PAGE_SIZE
) -> Page[ListedObject]:
    """The listed objects by name. With `layer`, only those under the class `position` of that layer."""
    if layer is None:
        return page(tree.objects, _summary, offset, limit)
    index = index_of(tree)
    index.at(layer, position)
    places = [(layer, position)]
    for _ in range(layer - 1):
        places = [child for above in places for child in index.children.get(above, [])]
    leaves = {leaf for _, leaf in places}
    entries = [entry for entry in tree.objects if entry.leaf in leaves and not entry.kept]
    return page(entries, _summary, offset, limit)


def describe_object(tree: Tree, name: str | Entry) -> ObjectDetail:
    """A listed object, or an unlisted one as it would be placed on the fly. The caller may have placed it already."""
    if isinstance(name, Entry):
        return _detail(index_of(tree), name)
    entry = tree.listed.get(normalize(name)) or place(index_of(tree).wordnet, tree, name)
    if entry is None:
        raise NotFound(f"There is no object {name[:200]!r}. Search the tree for the nearest names.")
    return _detail(index_of(tree), entry)


def review(
    tree: Tree, doubt: Reviewed | None = None, offset: int = 0, limit: int = PAGE_SIZE
) -> Page[ObjectDetail]:
    """The unknown names, the guessed and then the contested, closest calls first. `doubt` picks one list."""
    statuses = (doubt,) if doubt else get_args(Uncertain)
    entries = [entry for entry in tree.objects if status(entry) in statuses]
    entries.sort(key=lambda entry: (statuses.index(status(entry)), -_closeness(entry)))
    index = index_of(tree)
    return page(entries, lambda entry: _detail(index, entry), offset, limit)

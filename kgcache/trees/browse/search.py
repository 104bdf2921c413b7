"""Find objects and classes by what a person types: whole names, beginnings, parts and misspellings."""

from typing import Literal

from pydantic import BaseModel, Field

from kgcache.names import normalize
from kgcache.trees.browse.catalog import Catalog, Place, catalog
from kgcache.trees.browse.classes import LayerClass, class_view
from kgcache.trees.browse.concepts import concept_view
from kgcache.trees.browse.page import PAGE_SIZE, Page, page
from kgcache.trees.tree import Tree

Kind = Literal["object", "class"]
Target = str | Place
"""An object's normalized name, or a class."""

NEAR_SPELLINGS = 10
LEAST_SIMILARITY = 0.6


class Hit(BaseModel):
    kind: Kind
    label: str
    gloss: str
    place: LayerClass | None = Field(description="The class, or the object's class at φ₁. Null if kept.")


def _rank(key: str, text: str) -> tuple[int, int, str]:
    """The name itself first, then whole words, beginnings and other parts; short before long."""
    padded = f" {text} "
    tests = (text == key, f" {key} " in padded, text.startswith(key), f" {key}" in padded, True)
    return tests.index(True), len(text), text


def _by_id(index: Catalog, concept: str) -> list[Target]:
    names = [name for name, entry in index.tree.listed.items() if entry.concept == concept]
    return [*names, *index.places.get(concept, [])]


def _by_text(key: str, targets: list[Target], texts: list[str]) -> list[Target]:
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    if found := [i for i, text in enumerate(texts) if key in text]:
        return [targets[i] for i in sorted(found, key=lambda i: _rank(key, texts[i]))]
    if ":" in key:  # an id that is nearly another id says nothing about it
        return []
    near = extract(
        key, texts, scorer=OSA.normalized_similarity, score_cutoff=LEAST_SIMILARITY, limit=NEAR_SPELLINGS
    )
    return [targets[i] for _, _, i in near]


def _matches(index: Catalog, query: str, kind: Kind | None) -> list[Target]:
    if ":" in query and (found := _by_id(index, query.strip())):
        return [target for target in found if kind in (None, _kind(target))]
    if not (key := normalize(query)):
        return []
    labels = {} if kind == "object" else index.class_labels
    names = {} if kind == "class" else index.tree.listed
    return _by_text(key, [*names, *labels], [*names, *labels.values()])


def _kind(target: Target) -> Kind:
    return "object" if isinstance(target, str) else "class"


def _hit(index: Catalog, target: Target) -> Hit:
    if isinstance(target, str):
        entry = index.tree.listed[target]
        label, concept = entry.name, entry.concept
        place = None if entry.kept else class_view(index, (1, entry.leaf))
    else:
        place = class_view(index, target)
        label, concept = place.label, place.ids[0]
    gloss = concept_view(index, concept).gloss if concept else ""
    return Hit(kind=_kind(target), label=label, gloss=gloss, place=place)


def search(
    tree: Tree, query: str, kind: Kind | None = None, offset: int = 0, limit: int = PAGE_SIZE
) -> Page[Hit]:
    """The objects and classes that match a name, part of one or an id, best first."""
    index = catalog(tree)
    return page(_matches(index, query, kind), lambda target: _hit(index, target), offset, limit)

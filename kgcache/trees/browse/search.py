"""Find objects and classes by what a person types: whole names, beginnings, parts and misspellings."""

from typing import Literal

from pydantic import BaseModel, Field

from kgcache.names import normalize
from kgcache.trees.browse.classes import LayerClass, class_view
from kgcache.trees.browse.concepts import concept_view
from kgcache.trees.browse.index import Place, TreeIndex, index_of
from kgcache.trees.browse.page import PAGE_SIZE, Page, page
from kgcache.trees.placement import place
from kgcache.trees.tree import Entry, Tree

Kind = Literal["object", "class"]
Match = Literal["exact", "part", "near", "unlisted"]
Target = str | Place | Entry
"""A listed object's normalized name, a class, or an object that is placed on the fly."""

NEAR_SPELLINGS = 10
LEAST_SIMILARITY = 0.6


class Hit(BaseModel):
    kind: Kind
    label: str
    gloss: str
    place: LayerClass | None = Field(description="The class, or the object's class at φ₁. Null if kept.")
    match: Match = Field(
        description="exact: the name in either number, or its id. part: it holds what was typed. "
        "near: it is only spelt alike. unlisted: what was typed, which the tree does not list."
    )


def _forms(index: TreeIndex, key: str) -> list[str]:
    """What was typed, and then its singular or plural: "bread knives", "bread knife"."""
    start, space, last = key.rpartition(" ")
    others = (*index.inflection.singulars(last), *index.inflection.plurals(last))
    return [key, *(start + space + word for word in others)]


def _rank(forms: list[str], text: str) -> int | None:
    """How well `text` matches. The best is the name itself, then its other number, whole words, a start, any part."""
    key, padded = forms[0], f" {text} "
    words = any(f" {form} " in padded for form in forms)
    tests = (text == key, text in forms, words, text.startswith(key), f" {key}" in padded, key in text)
    return tests.index(True) if any(tests) else None


def _by_id(index: TreeIndex, concept: str) -> list[Target]:
    names = [name for name, entry in index.tree.listed.items() if entry.concept == concept]
    return [*names, *index.places.get(concept, [])]


def _by_text(forms: list[str], texts: list[str]) -> list[tuple[int, Match]]:
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    holders = {i for form in forms for i, text in enumerate(texts) if form in text}
    ranks = {i: rank for i in holders if (rank := _rank(forms, texts[i])) is not None}
    if ranks:
        best = sorted(ranks, key=lambda i: (ranks[i], len(texts[i]), texts[i], i))
        return [(i, "exact" if texts[i] in forms else "part") for i in best]
    if ":" in forms[0]:  # an id that is nearly another id says nothing about it
        return []
    near = extract(
        forms[0], texts, scorer=OSA.normalized_similarity, score_cutoff=LEAST_SIMILARITY, limit=NEAR_SPELLINGS
    )
    return [(i, "near") for _, _, i in near]


def _matches(index: TreeIndex, query: str, kind: Kind | None, unlisted: bool) -> list[tuple[Target, Match]]:
    if ":" in query and (targets := _by_id(index, query.strip())):
        return [(target, "exact") for target in targets if kind in (None, _kind(target))]
    if not (key := normalize(query)):
        return []
    labels = {} if kind == "object" else index.class_labels
    names = {} if kind == "class" else index.tree.listed
    targets = [*names, *labels]
    found = [(targets[i], match) for i, match in _by_text(_forms(index, key), [*names, *labels.values()])]
    if unlisted and kind != "class" and all(match != "exact" for _, match in found[:1]):
        entry = place(index.wordnet, index.tree, key)
        # A half-typed word is often an abstract noun, as "was" is, so only tangible things are offered.
        if entry and entry.concept and index.wordnet.is_tangible(entry.concept):
            found.insert(0, (entry, "unlisted"))
    return found


def _kind(target: Target) -> Kind:
    return "class" if isinstance(target, tuple) else "object"


def _hit(index: TreeIndex, target: Target, match: Match) -> Hit:
    cls: LayerClass | None
    concept: str | None
    if isinstance(target, tuple):
        cls = class_view(index, target)
        label, concept = cls.label, cls.ids[0]
    else:
        entry = index.tree.listed[target] if isinstance(target, str) else target
        label, concept = entry.name, entry.concept
        cls = None if entry.kept else class_view(index, (1, entry.leaf))
    gloss = concept_view(index, concept).gloss if concept else ""
    return Hit(kind=_kind(target), label=label, gloss=gloss, place=cls, match=match)


def search(
    tree: Tree,
    query: str,
    kind: Kind | None = None,
    offset: int = 0,
    limit: int = PAGE_SIZE,
    unlisted: bool = False,
) -> Page[Hit]:
    """The objects and classes that match a name, part of one or an id, best first.

    With `unlisted`, a thing that the tree lacks but can place comes before those that only resemble it.
    """
    index = index_of(tree)
    return page(_matches(index, query, kind, unlisted), lambda found: _hit(index, *found), offset, limit)

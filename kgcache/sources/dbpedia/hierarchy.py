"""Choosing a resource's parent: its ontology class, or else its hypernym or its YAGO class."""

import re
from collections.abc import Iterable
from functools import cache

from kgcache.lexicon import Lexicon
from kgcache.lexicon.wordnet import ROOT
from kgcache.names import normalize
from kgcache.sources.cache.edges import Edge
from kgcache.sources.cache.lookup import Lookup
from kgcache.sources.dbpedia import vocabulary as v

_HOPS = 4  # The longest chain of redirects or hypernyms to follow. Long chains drift in meaning.
_DEPTH = 30
_CAMEL = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_QUALIFIER = re.compile(r"_\([^()]*\)$")

_PROPER = {"dbo:Agent", "dbo:Person", "dbo:Work", "dbo:Place", "dbo:Event", "dbo:TopicalConcept"}
_PROPER |= {"dbo:Organisation", "dbo:ArchitecturalStructure"}
"""The branches of the ontology whose members have proper names."""
_VAGUE = {"agent", "device", "person function", "thing", "topical concept"}


def label(id: str) -> str:
    """A page or a class in lower-case words, to stand in a sentence.

    >>> label("dbo:MusicalArtist"), label("dbr:Plate_(dishware)")
    ('musical artist', 'plate')
    """
    if id.startswith(v.CLASS):
        return _CAMEL.sub(" ", id.removeprefix(v.CLASS)).lower()
    return (_QUALIFIER.sub("", id.removeprefix(v.RESOURCE)).replace("_", " ").strip() or id).lower()


class Hierarchy:
    def __init__(self, lookup: Lookup, lexicon: Lexicon) -> None:
        self._lookup, self._index = lookup, lexicon.wordnet
        self._called = cache(lambda key: lookup.imported([key]).get(key, []))
        self.up = cache(self._up)

    def label(self, id: str) -> str:
        return label(id) if id.startswith((v.CLASS, v.RESOURCE)) else self._index.label(id)

    def is_object(self, id: str) -> bool:
        return self._index.is_object(normalize(self.label(id)))

    def is_vague(self, id: str) -> bool:
        """Whether its parent says next to nothing, like the class "device" or the hypernym "type"."""
        edge = self.up(id)
        is_filler = edge is not None and edge.relation == v.HYPERNYM and not self.is_object(edge.target)
        return edge is None or is_filler or self.label(edge.target) in _VAGUE

    def targets(self, id: str, relation: str) -> list[str]:
        return [edge.target for edge in self._edges(id, relation)]

    def load(self, ids: Iterable[str]) -> None:
        """Look up `ids` and all their ancestors, one level at a time so that requests are batched."""
        seen: set[str] = set()
        level = set(ids)
        for depth in range(_DEPTH):
            self._lookup.load(level)
            seen |= level
            onward = (v.REDIRECT, v.HYPERNYM, v.PARENT) if depth <= _HOPS else ()
            level = {
                self._named(edge.target) if edge.relation == v.PARENT else edge.target
                for id in level
                for edge in self._lookup[id]
                if edge.relation in (v.TYPE, v.SUBCLASS, *onward) and not edge.target.startswith(v.YAGO)
            } - seen

    def resolve(self, id: str) -> str:
        """The page that a redirect leads to."""
        for _ in range(_HOPS):
            id = next(iter(self.targets(id, v.REDIRECT)), id)
        return id

    def path(self, id: str) -> list[Edge]:
        """The edges from `id` upward, up to the first that would close a cycle."""
        path: list[Edge] = []
        seen = {id}
        while (edge := self.up(id)) and edge.target not in seen and len(path) < _DEPTH:
            path.append(edge)
            seen.add(id := edge.target)
        return path

    def is_proper(self, id: str) -> bool:
        """Is it a named person, band, film or place, rather than a kind of thing?"""
        return any(edge.target in _PROPER for edge in self.path(id))

    def _up(self, id: str) -> Edge | None:
        if id.startswith(v.CLASS):
            return self._most_specific(self._edges(id, v.SUBCLASS))
        if not id.startswith(v.RESOURCE):
            parents = [parent for parent in self._index.parents(id) if parent != ROOT]
            return Edge("hypernym", parents[0], 1, "wordnet") if parents else None
        listed = [edge._replace(target=self._named(edge.target)) for edge in self._edges(id, v.PARENT)]
        types = [edge for edge in self._edges(id, v.TYPE) + listed if edge.target.startswith(v.CLASS)]
        typed = self._most_specific(types)
        hypernyms = [
            edge._replace(target=page)
            for edge in listed + self._edges(id, v.HYPERNYM)
            if edge.target.startswith(v.RESOURCE) and (page := self.resolve(edge.target)) != id
        ]
        # Hypernyms are taken from a page's first sentence, so many are "Type" or "Piece".
        things = [edge for edge in hypernyms if edge.relation == v.PARENT or self.is_object(edge.target)]
        others = [*things, *self._yago(id)]
        if typed and others and self.is_object(id) and _PROPER.intersection(self._above(typed.target)):
            return others[0]  # The type is wrong, as when DBpedia calls an encoder a music genre.
        if typed and others and label(typed.target) in _VAGUE:
            return next((edge for edge in others if self.label(edge.target) not in _VAGUE), typed)
        return typed or next(iter(others + hypernyms), None)

    def _edges(self, id: str, relation: str) -> list[Edge]:
        return [edge for edge in self._lookup[id] if edge.relation == relation]

    def _named(self, name: str) -> str:
        """What a parent in an edge list means: the class of that name, or else the page."""
        if name.startswith(v.RESOURCE):
            return name
        key = v.CALLED + v.squash(name)
        return next((edge.target for edge in self._called(key)), v.resource(name))

    def _above(self, cls: str) -> list[str]:
        """A class and its superclasses."""
        found = [cls]
        for below in found:
            found += [parent for parent in self.targets(below, v.SUBCLASS) if parent not in found]
        return found

    def _most_specific(self, edges: list[Edge]) -> Edge | None:
        """`rdf:type` lists ancestors too, in no order. The deepest class is the most specific."""
        return min(edges, key=lambda edge: (-len(self._above(edge.target)), edge.target), default=None)

    def _yago(self, id: str) -> list[Edge]:
        """A page's YAGO classes as WordNet synsets. Tangible ones come first, and among them the deepest."""
        index = self._index
        edges = [
            edge._replace(relation="yago", target=synset)
            for edge in self._edges(id, v.TYPE)
            if (offset := v.offset(edge.target)) and (synset := index.by_offset(offset)) and synset != ROOT
        ]
        edges.sort(key=lambda e: (not index.is_tangible(e.target), -len(index.ancestors(e.target)), e.target))
        return edges

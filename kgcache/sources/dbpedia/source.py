"""DBpedia as a source of trees."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass

import networkx as nx

from kgcache.errors import InvalidInput
from kgcache.lexicon.links import Evidence, Link
from kgcache.progress import Progress
from kgcache.settings import Settings
from kgcache.sources.dbpedia import vocabulary as v
from kgcache.sources.dbpedia.hierarchy import Hierarchy, label
from kgcache.sources.dbpedia.pages import Pages
from kgcache.sources.dbpedia.provider import provider
from kgcache.sources.lookup import Lookup
from kgcache.sources.source import Mined
from kgcache.sources.spellings import first_known


@dataclass(frozen=True)
class DBpediaSource:
    settings: Settings
    refresh: bool = False
    licence = (
        "Includes data from DBpedia (https://dbpedia.org), derived from Wikipedia, under CC BY-SA 3.0. "
        "Classes reached through YAGO are from WordNet 3.0, Copyright 2006 by Princeton University."
    )

    def mine(self, names: Sequence[str], senses: Mapping[str, str], progress: Progress) -> Mined:
        with closing(Lookup(provider(self.settings), self.settings, progress, self.refresh)) as lookup:
            hierarchy = Hierarchy(lookup)
            links = first_known([name for name in names if name not in senses], Pages(lookup, hierarchy).link)
            given = {name: senses[name] for name in names if name in senses}
            hierarchy.load(concept for concept in given.values() if concept.startswith((v.RESOURCE, v.CLASS)))
            links |= {name: _given(name, concept, hierarchy, lookup) for name, concept in given.items()}
            graph = _graph((link.concept for link in links.values()), hierarchy)
            return Mined(dict(sorted(links.items())), graph)


def _given(name: str, concept: str, hierarchy: Hierarchy, lookup: Lookup) -> Link:
    if concept.startswith(v.RESOURCE) and hierarchy.up(page := hierarchy.resolve(concept)):
        return Link(page, Evidence("given"))
    if concept.startswith(v.CLASS) and lookup[concept]:
        return Link(concept, Evidence("given"))
    raise InvalidInput(
        f"DBpedia has no class for {concept!r}, the sense given for {name!r}. "
        "Give a page or a class that it knows, written like dbr:Frying_pan or dbo:Food; case matters."
    )


def _graph(concepts: Iterable[str], hierarchy: Hierarchy) -> "nx.DiGraph[str]":
    graph: nx.DiGraph[str] = nx.DiGraph()
    for child in sorted(set(concepts)):
        if child in graph:
            continue
        graph.add_node(child, label=label(child))
        for edge in hierarchy.path(child):
            met = edge.target in graph  # the way on from there is settled, and any cycle in it is cut
            graph.add_node(edge.target, label=label(edge.target))
            origin = edge.origin if edge.origin == "wordnet" else f"{edge.origin} ({edge.relation})"
            graph.add_edge(child, edge.target, origin=origin)
            if met:
                break
            child = edge.target
    return graph

"""DBpedia as a source of trees."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass

import networkx as nx

from kgcache.errors import InvalidInput
from kgcache.lexicon import Lexicon
from kgcache.lexicon.links import Evidence, Link
from kgcache.progress import Progress
from kgcache.settings import Settings
from kgcache.sources.cache.lookup import Lookup, Opener
from kgcache.sources.cache.provider import Provider
from kgcache.sources.dbpedia import dump, sparql
from kgcache.sources.dbpedia import vocabulary as v
from kgcache.sources.dbpedia.hierarchy import Hierarchy
from kgcache.sources.dbpedia.pages import Pages
from kgcache.sources.dumps.download import Dump
from kgcache.sources.source import Mined
from kgcache.sources.spellings import first_known

_DUMPS = (
    "ontologies/dbpedia.org/ontology--DEV/2023.02.21-124003/ontology--DEV_type=parsed_sorted.nt",
    "dbpedia/mappings/instance-types/2022.12.01/instance-types_inference=specific_lang=en.ttl.bz2",
    "dbpedia/generic/redirects/2022.12.01/redirects_lang=en.ttl.bz2",
    "dbpedia/generic/disambiguations/2022.12.01/disambiguations_lang=en.ttl.bz2",
)


def provider(name: str, title: str, settings: Settings) -> Provider:
    """Where its edges come from: the live service and the official dumps."""
    return Provider(
        name=name,
        title=title,
        url=settings.sparql_url,
        batch=40,
        ask=sparql.ask,
        read=dump.read,
        dumps=tuple(Dump(f"{settings.databus_url.rstrip('/')}/{path}") for path in _DUMPS),
    )


@dataclass(frozen=True)
class DBpediaSource:
    open: Opener
    lexicon: Lexicon
    licence = (
        "Includes data from DBpedia (https://dbpedia.org), derived from Wikipedia, under CC BY-SA 3.0. "
        "Classes reached through YAGO are from WordNet 3.0, Copyright 2006 by Princeton University."
    )

    def known(self, phrases: Collection[str], progress: Progress) -> set[str]:
        """Proper names that are the titles of pages with a class."""
        titles = {phrase: v.resource(phrase) for phrase in phrases if _is_capitalised(phrase)}
        with closing(self.open(progress)) as lookup:
            hierarchy = Hierarchy(lookup, self.lexicon)
            hierarchy.load(titles.values())
            return {phrase for phrase in titles if not hierarchy.is_vague(hierarchy.resolve(titles[phrase]))}

    def mine(self, names: Sequence[str], senses: Mapping[str, str], progress: Progress) -> Mined:
        with closing(self.open(progress)) as lookup:
            hierarchy = Hierarchy(lookup, self.lexicon)
            pages = Pages(lookup, hierarchy, self.lexicon)
            links = first_known(self.lexicon, [name for name in names if name not in senses], pages.link)
            given = {name: senses[name] for name in names if name in senses}
            hierarchy.load(concept for concept in given.values() if concept.startswith((v.RESOURCE, v.CLASS)))
            links |= {name: _given(name, concept, hierarchy, lookup) for name, concept in given.items()}
            concepts = {link.concept for link in links.values()}
            vague = {id for id in concepts if id.startswith(v.RESOURCE) and hierarchy.is_vague(id)}
            return Mined(dict(sorted(links.items())), _graph(concepts, hierarchy), vague)


def _is_capitalised(phrase: str) -> bool:
    first, last = phrase[0], phrase.rpartition(" ")[2]
    return first.isupper() and not last.islower()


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
        graph.add_node(child, label=hierarchy.label(child))
        for edge in hierarchy.path(child):
            if child == "dbo:Person" or (child.startswith(v.CLASS) and edge.target == "dbo:Agent"):
                break  # In a sentence, "animal" would be odd for a person, and "agent" for a firm.
            met = edge.target in graph  # Its ancestors are there already, with any cycle cut.
            graph.add_node(edge.target, label=hierarchy.label(edge.target))
            origin = edge.origin if edge.origin == "wordnet" else f"{edge.origin} ({edge.relation})"
            graph.add_edge(child, edge.target, origin=origin)
            if met:
                break
            child = edge.target
    return graph

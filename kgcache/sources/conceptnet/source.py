"""ConceptNet as a source of trees."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass

import networkx as nx

from kgcache.errors import InvalidInput
from kgcache.lexicon.links import Evidence, Link
from kgcache.progress import Progress
from kgcache.settings import Settings
from kgcache.sources.conceptnet.provider import provider
from kgcache.sources.conceptnet.sets import Terms, climb
from kgcache.sources.conceptnet.terms import PREFIX, term
from kgcache.sources.lookup import Lookup
from kgcache.sources.source import Mined
from kgcache.sources.spellings import first_known

_GLOSSED = 6


@dataclass(frozen=True)
class ConceptNetSource:
    """Every node is a set of terms with at most one parent; a linked concept is a set of one."""

    settings: Settings
    refresh: bool = False
    licence = (
        "Includes data from ConceptNet 5, compiled by the Commonsense Computing Initiative "
        "(https://conceptnet.io), under CC BY-SA 4.0."
    )

    def mine(self, names: Sequence[str], senses: Mapping[str, str], progress: Progress) -> Mined:
        with closing(Lookup(provider(self.settings), self.settings, progress, self.refresh)) as lookup:

            def link(texts: Sequence[str]) -> dict[str, Link]:
                terms = {text: term(text) for text in texts}
                lookup.load(filter(None, terms.values()))
                return {text: Link(PREFIX + t, Evidence()) for text, t in terms.items() if t and lookup[t]}

            links = first_known([name for name in names if name not in senses], link)
            links |= {name: _given(name, senses[name], lookup) for name in names if name in senses}
            terms = sorted({link.concept.removeprefix(PREFIX) for link in links.values()})
            return Mined(dict(sorted(links.items())), _graph(terms, lookup, progress))


def _given(name: str, concept: str, lookup: Lookup) -> Link:
    bare = concept.removeprefix(PREFIX)
    if bare == concept or not bare or not lookup[bare]:
        raise InvalidInput(
            f"ConceptNet has no parents for {concept!r}, the sense given for {name!r}. "
            "Give a term that it knows, written like cn:frying_pan."
        )
    return Link(concept, Evidence("given"))


def _graph(terms: Sequence[str], lookup: Lookup, progress: Progress) -> "nx.DiGraph[str]":
    above = climb(terms, lookup, progress)
    graph: nx.DiGraph[str] = nx.DiGraph()
    for node in sorted({(member,) for member in terms} | {parents for parents, _ in above.values()}):
        graph.add_node(
            _id(node),
            label=" or ".join(sorted(map(_label, node))),
            members=tuple(PREFIX + member for member in node),
            gloss=" ".join(_gloss(member, lookup) for member in node if node in above and lookup[member]),
        )
    for node, (parents, edges) in sorted(above.items()):
        origin = "; ".join(sorted({edge.origin for edge in edges}))
        graph.add_edge(_id(node), _id(parents), origin=origin, weight=max(edge.weight for edge in edges))
    return graph


def _id(terms: Terms) -> str:
    return "|".join(PREFIX + member for member in terms)


def _label(term: str) -> str:
    return term.replace("_", " ")


def _gloss(term: str, lookup: Lookup) -> str:
    """What there was to choose from, since a term has no definition."""
    edges = lookup[term]
    listed = ", ".join(f"{_label(edge.target)} ({edge.weight:.2g})" for edge in edges[:_GLOSSED])
    more = f" and {len(edges) - _GLOSSED} more" if len(edges) > _GLOSSED else ""
    return f"{_label(term)} is a: {listed}{more}."

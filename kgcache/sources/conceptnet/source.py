"""ConceptNet as a source of trees."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache

import networkx as nx

from kgcache.errors import InvalidInput
from kgcache.lexicon import Lexicon
from kgcache.lexicon.links import Evidence, Link
from kgcache.progress import Progress
from kgcache.settings import Settings
from kgcache.sources.cache.lookup import Opener
from kgcache.sources.cache.provider import Provider
from kgcache.sources.conceptnet import api, dump
from kgcache.sources.conceptnet.clusters import cluster
from kgcache.sources.conceptnet.graph import Graph
from kgcache.sources.conceptnet.profiles import EVERYDAY, Profile, profiles
from kgcache.sources.conceptnet.sets import Terms, climb
from kgcache.sources.conceptnet.terms import PREFIX, label, term
from kgcache.sources.dumps.download import Dump
from kgcache.sources.source import Mined
from kgcache.sources.spellings import first_known

_IN_GLOSS = 6
_KINDS = 8
_LIKELY = 0.1  # An ancestor with this share of the heaviest one's weight is among a term's kinds.
_LAST = Evidence("its last word", guessed=True, confidence=0.4)
_CLUSTERED = "clustered"


def provider(name: str, title: str, settings: Settings) -> Provider:
    """Where its edges come from: the live service and the official dumps."""
    whole = Dump(settings.conceptnet_dump_url, settings.conceptnet_dump_sha256.lower())
    return Provider(
        name=name,
        title=title,
        url=settings.conceptnet_url,
        batch=1,
        ask=api.ask,
        read=dump.read,
        dumps=(whole,),
        whole=whole.sha256,
        edition=2,  # The first edition dropped the sense tags.
    )


@dataclass(frozen=True)
class ConceptNetSource:
    open: Opener
    lexicon: Lexicon
    sets: bool = False
    """Give the paper's classes, which are sets of parents, rather than clusters."""
    everyday: float = EVERYDAY
    licence = (
        "Includes data from ConceptNet 5, compiled by the Commonsense Computing Initiative "
        "(https://conceptnet.io), under CC BY-SA 4.0."
    )

    def mine(self, names: Sequence[str], senses: Mapping[str, str], progress: Progress) -> Mined:
        with closing(self.open(progress)) as lookup:
            edges = Graph(lookup, self.lexicon)

            def link(texts: Sequence[str]) -> dict[str, Link]:
                terms = {text: term(text) for text in texts}
                edges.load(filter(None, terms.values()))
                return {text: Link(PREFIX + t, Evidence()) for text, t in terms.items() if t and edges[t]}

            links = first_known(self.lexicon, [name for name in names if name not in senses], link)
            lasts = {name: term(name).rpartition("_")[2] for name in names if name not in links}
            heads = first_known(
                self.lexicon, sorted(filter(self.lexicon.wordnet.is_object, lasts.values())), link
            )
            links |= {name: Link(heads[last].concept, _LAST) for name, last in lasts.items() if last in heads}
            links |= {name: _given(name, senses[name], edges) for name in names if name in senses}
            terms = sorted({link.concept.removeprefix(PREFIX) for link in links.values()})
            graph = _sets(terms, edges, progress) if self.sets else self._clusters(terms, edges, progress)
            return Mined(dict(sorted(links.items())), graph)

    def _clusters(self, terms: Sequence[str], edges: Graph, progress: Progress) -> "nx.DiGraph[str]":
        found = profiles(terms, edges, self.lexicon.wordnet, self.everyday, progress)
        tree = cluster(found, cache(self._readability), progress)
        graph: nx.DiGraph[str] = nx.DiGraph()
        for own in terms:
            graph.add_node(
                PREFIX + own, label=label(own), gloss=_parents(own, edges), kinds=_kinds(own, found)
            )
        for name, level in sorted(tree.levels.items()):
            gloss = _shared(tree.members[name], edges)
            graph.add_node(PREFIX + name, label=label(name), gloss=gloss, level=level)
        for child, parent in sorted(tree.parents.items()):
            origins = [_CLUSTERED] if child in tree.levels else sorted({e.origin for e in edges[child]})
            graph.add_edge(PREFIX + child, PREFIX + parent, origin="; ".join(origins))
        return graph

    def _readability(self, term: str) -> float:
        """A word for an object reads better than another noun, and that better than a phrase."""
        index = self.lexicon.wordnet
        return 1 if index.is_object(label(term)) else 0.8 if index.lemmas(label(term)) else 0.5


def _given(name: str, concept: str, edges: Graph) -> Link:
    bare = concept.removeprefix(PREFIX)
    edges.load({bare} - {concept, ""})
    if bare in (concept, "") or not edges[bare]:
        raise InvalidInput(
            f"ConceptNet has no parents for {concept!r}, the sense given for {name!r}. "
            "Give a term that it knows, written like cn:frying_pan."
        )
    return Link(concept, Evidence("given"))


def _kinds(own: str, found: Mapping[str, Profile]) -> tuple[str, ...]:
    ranked = Counter({term: weight for term, weight in found[own].items() if term != own}).most_common(_KINDS)
    return tuple(label(term) for term, weight in ranked if weight >= _LIKELY * ranked[0][1])


def _sets(terms: Sequence[str], edges: Graph, progress: Progress) -> "nx.DiGraph[str]":
    """Every node is a set of terms with at most one parent; a linked concept is a set of one."""
    above = climb(terms, edges, progress)
    graph: nx.DiGraph[str] = nx.DiGraph()
    for node in sorted({(member,) for member in terms} | {parents for parents, _ in above.values()}):
        graph.add_node(
            _id(node),
            label=" or ".join(sorted(map(label, node))),
            members=tuple(PREFIX + member for member in node),
            gloss=" ".join(_parents(member, edges) for member in node if node in above and edges[member]),
        )
    for node, (parents, used) in sorted(above.items()):
        origin = "; ".join(sorted({edge.origin for edge in used}))
        graph.add_edge(_id(node), _id(parents), origin=origin, weight=max(edge.weight for edge in used))
    return graph


def _id(terms: Terms) -> str:
    return "|".join(PREFIX + member for member in terms)


def _parents(term: str, edges: Graph) -> str:
    """ConceptNet has no definitions, so a list of the term's edges serves as its gloss."""
    return f"{label(term)} is a: {_listed([(e.target, e.weight) for e in edges.untagged(term)], '.2g')}."


def _shared(members: Sequence[str], edges: Graph) -> str:
    counts = Counter(edge.target for member in members for edge in edges.untagged(member))
    return f"Its objects ({len(members):,}) have edges to: {_listed(counts.most_common(), ',')}."


def _listed(figures: Sequence[tuple[str, float]], style: str) -> str:
    more = f" and {len(figures) - _IN_GLOSS:,} more" if len(figures) > _IN_GLOSS else ""
    return ", ".join(f"{label(term)} ({figure:{style}})" for term, figure in figures[:_IN_GLOSS]) + more

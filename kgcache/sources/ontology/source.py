"""An imported ontology as a source of trees."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import networkx as nx

from kgcache.errors import InvalidInput
from kgcache.lexicon import Lexicon
from kgcache.lexicon.links import Evidence, Link
from kgcache.progress import Progress
from kgcache.sources.cache.edge_files import Imports
from kgcache.sources.cache.edges import Edge, imported_edges
from kgcache.sources.ontology import rows
from kgcache.sources.ontology.model import Standing, cut_cycles
from kgcache.sources.source import Mined
from kgcache.sources.spellings import first_known, plurals

_ANCESTORS = 200  # the nearest, by which terms are compared
_RUNNERS_UP = 3
_REASONS = {Standing.CODE: "its id", Standing.SYNONYM: "a synonym", Standing.FOREIGN_SYNONYM: "a synonym"}


@dataclass(frozen=True)
class OntologySource:
    """A concept's id is the source's name and the end of the term's IRI, as in `pizza:Margherita`."""

    name: str
    imports: Imports
    lexicon: Lexicon

    @property
    def licence(self) -> str:
        terms = " ".join(sorted({target for _, (_, _, target, _) in self.imports.rows([rows.WHOLE])}))
        return f"Includes data from {self.name}: {terms or 'its files state no licence.'}"

    def known(self, phrases: Collection[str], progress: Progress) -> set[str]:
        return set(_Terms(self).bearers(phrases))

    def mine(self, names: Sequence[str], senses: Mapping[str, str], progress: Progress) -> Mined:
        terms = _Terms(self)
        progress(f"Linking names in {self.name}", 0, len(names))
        links = {name: terms.given(name, senses[name]) for name in names if name in senses}
        links |= terms.link([name for name in names if name not in links])
        links |= first_known(self.lexicon, [name for name in names if name not in links], terms.link)
        graph = terms.graph({link.concept for link in links.values()})
        return Mined(dict(sorted(links.items())), graph, [id for id, up in graph.out_degree if not up])


class _Terms:
    """One build's view of the ontology."""

    def __init__(self, source: OntologySource) -> None:
        self._source, self._prefix = source, f"{source.name}:"
        self._edges: dict[str, list[Edge]] = {}
        self._parents: dict[str, list[str]] = {}
        self._context: Counter[str] = Counter()
        """How many of the names that mean one term alone are under each class."""

    def given(self, name: str, concept: str) -> Link:
        self._climb([concept])
        if not self._of(concept, rows.LABEL):
            raise InvalidInput(
                f"{self._source.name} has no term {concept!r}, the sense given for {name!r}. "
                f"Write {self._prefix} and then the end of the term's IRI; case matters."
            )
        return Link(concept, Evidence("given"))

    def bearers(self, texts: Collection[str]) -> dict[str, list[Edge]]:
        """The terms with the best claim to each text. A thesaurus has its labels in the plural."""
        keys = {
            text: [rows.key(form) for form in (text, *plurals(self._source.lexicon, text))] for text in texts
        }
        found = imported_edges(self._source.imports, {key for some in keys.values() for key in some})
        claims = {text: next((found[key] for key in keys[text] if key in found), []) for text in texts}
        return {
            text: [e for e in edges if e.weight == edges[0].weight] for text, edges in claims.items() if edges
        }

    def link(self, texts: Sequence[str]) -> dict[str, Link]:
        """Of namesakes, the one wins whose classes the other objects share."""
        bearers = self.bearers(texts)
        ids = {text: [self._prefix + edge.target for edge in edges] for text, edges in bearers.items()}
        self._climb(id for some in ids.values() for id in some)
        self._context.update(above for id, *rest in ids.values() if not rest for above in self._above(id))
        links = {}
        for text, some in ids.items():
            scores = {id: 1 + sum(self._context[above] for above in self._above(id)) for id in some}
            shares = [(id, round(n / sum(scores.values()), 2)) for id, n in Counter(scores).most_common()]
            (best, share), *others = shares[: 1 + _RUNNERS_UP]
            reason = _REASONS.get(Standing(int(bearers[text][0].weight)), "its label")
            links[text] = Link(best, Evidence(reason, confidence=share, runners_up=tuple(others)))
        return links

    def graph(self, concepts: Collection[str]) -> "nx.DiGraph[str]":
        """Of several parents, none of which is above another, the one is followed that holds most objects."""
        cut_cycles(self._parents)  # two files may close one between them
        held = Counter(above for id in concepts for above in self._above(id))
        graph: nx.DiGraph[str] = nx.DiGraph()
        for id, parents in sorted(self._parents.items()):
            glosses = [edge.target for edge in self._of(id, rows.GLOSS)]
            graph.add_node(id, label=self._of(id, rows.LABEL)[0].target, gloss="".join(glosses[:1]))
            wider = {above for p in parents for above in self._above(p)[1:]} if len(parents) > 1 else ()
            origins = {self._prefix + edge.target: edge.origin for edge in self._of(id, rows.PARENT)}
            for parent in sorted(parents, key=lambda parent: (parent in wider, -held[parent])):
                graph.add_edge(id, parent, origin=origins[parent])
        return graph

    def _above(self, id: str) -> list[str]:
        """The term and its ancestors, nearest first."""
        found, seen = [id], {id}
        for below in found:
            if len(found) < _ANCESTORS:
                found += (new := [parent for parent in self._parents[below] if parent not in seen])
                seen.update(new)
        return found

    def _climb(self, ids: Iterable[str]) -> None:
        while level := {id for id in ids if id not in self._edges}:
            found = imported_edges(self._source.imports, [id.removeprefix(self._prefix) for id in level])
            for id in level:
                self._edges[id] = found.get(id.removeprefix(self._prefix), [])
                self._parents[id] = [self._prefix + edge.target for edge in self._of(id, rows.PARENT)]
            ids = [parent for id in level for parent in self._parents[id]]

    def _of(self, id: str, relation: str) -> list[Edge]:
        return [edge for edge in self._edges[id] if edge.relation == relation]

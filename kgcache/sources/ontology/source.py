"""An imported ontology as a source of trees."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import networkx as nx

from kgcache.errors import InvalidInput
from kgcache.files.account import some
from kgcache.lexicon import Lexicon
from kgcache.lexicon.links import Evidence, Link
from kgcache.progress import Progress
from kgcache.sources.cache.edge_files import Imports
from kgcache.sources.cache.edges import Edge, imported_edges
from kgcache.sources.ontology import rows
from kgcache.sources.ontology.model import Standing, cut_cycles, plain_text
from kgcache.sources.source import Mined
from kgcache.sources.spellings import first_known, plurals

log = logging.getLogger(__name__)

_ANCESTORS = 200  # terms are compared by this many of their nearest ancestors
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
        return f"Includes data from {self.name}: {plain_text(terms) or 'its files state no licence.'}"

    def known(self, phrases: Collection[str], progress: Progress) -> set[str]:
        return set(_Terms(self).matches(phrases))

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
        self._origins: dict[tuple[str, str], str] = {}
        self._context: Counter[str] = Counter()
        """For each class, how many of the names that can mean only one term lie under it."""
        self._clashes = rows.clashes(source.imports)

    def given(self, name: str, concept: str) -> Link:
        """The sense that the user gave, as an id or as the source's name and a whole IRI."""
        id = concept.removeprefix(self._prefix)
        found = imported_edges(self._source.imports, [id, rows.key(id), rows.key(name)])
        if ":" in id and id not in found and len(by_iri := found.get(rows.key(id), [])) == 1:
            id = by_iri[0].target
        elif all(edge.target != id for edge in found.get(rows.key(name), ())):
            self._refuse_namesakes(name, id, found.get(id, []))
        (term,) = self._merged([id])
        self._climb([term])
        if not self._of(term, rows.LABEL):
            raise InvalidInput(
                f"{self._source.name} has no term {concept!r}, the sense given for {name!r}. "
                f"Write {self._prefix} and then the end of the term's IRI; case matters."
            )
        return Link(term, Evidence("given"))

    def _refuse_namesakes(self, name: str, id: str, edges: list[Edge]) -> None:
        """An id is not enough if several IRIs end in it and the name does not show which is meant."""
        if others := [edge.target for edge in edges if edge.relation == rows.NAMESAKE]:
            found = imported_edges(self._source.imports, [id, *others]).values()
            iris = sorted({self._prefix + e.target for each in found for e in each if e.relation == rows.IRI})
            if len(iris) > 1:
                raise InvalidInput(
                    f"Several IRIs of {self._source.name} end in {id!r}, the sense given for {name!r}. "
                    f"Give one of {some(iris)}."
                )

    def matches(self, texts: Collection[str]) -> dict[str, list[Edge]]:
        """The terms whose names match each text best. Plurals are tried too, since a thesaurus uses them."""
        keys = {
            text: [rows.key(form) for form in (text, *plurals(self._source.lexicon, text))] for text in texts
        }
        found = imported_edges(self._source.imports, {key for each in keys.values() for key in each})
        claims = {text: next((found[key] for key in keys[text] if key in found), []) for text in texts}
        return {
            text: [e for e in edges if e.weight == edges[0].weight] for text, edges in claims.items() if edges
        }

    def link(self, texts: Sequence[str]) -> dict[str, Link]:
        """Where several terms bear a name, it goes to the one whose classes the other objects share."""
        matches = self.matches(texts)
        targets = [edge.target for edges in matches.values() for edge in edges]
        terms = dict(zip(targets, self._merged(targets), strict=True))
        ids = {
            text: [*dict.fromkeys(terms[edge.target] for edge in edges)] for text, edges in matches.items()
        }
        self._climb(id for each in ids.values() for id in each)
        self._context.update(above for id, *rest in ids.values() if not rest for above in self._above(id))
        links = {}
        for text, candidates in ids.items():
            scores = {id: 1 + sum(self._context[above] for above in self._above(id)) for id in candidates}
            shares = [(id, round(n / sum(scores.values()), 2)) for id, n in Counter(scores).most_common()]
            (best, share), *others = shares[: 1 + _RUNNERS_UP]
            reason = _REASONS.get(Standing(int(matches[text][0].weight)), "its label")
            links[text] = Link(best, Evidence(reason, confidence=share, runners_up=tuple(others)))
        return links

    def graph(self, concepts: Collection[str]) -> "nx.DiGraph[str]":
        """A term's first parent is the one that holds most objects, unless it lies above another parent."""
        for cycle in cut_cycles(self._parents)[1]:  # two files may close one between them
            path = " → ".join(self._label(id) if id else "…" for id in cycle)
            log.warning("A cycle in %s was cut at its last edge: %s", self._source.name, path)
        held = Counter(above for id in concepts for above in self._above(id))
        graph: nx.DiGraph[str] = nx.DiGraph()
        for id, parents in sorted(self._parents.items()):
            glosses = [edge.target for edge in self._of(id, rows.GLOSS)]
            graph.add_node(id, label=self._label(id), gloss=plain_text("".join(glosses[:1])))
            wider = {above for p in parents for above in self._above(p)[1:]} if len(parents) > 1 else ()
            for parent in sorted(parents, key=lambda parent: (parent in wider, -held[parent])):
                graph.add_edge(id, parent, origin=self._origins[id, parent])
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
        """Load terms and all their ancestors. A term also has what other files say of its aliases."""
        while level := {id.removeprefix(self._prefix) for id in ids if id not in self._edges}:
            found = imported_edges(self._source.imports, level)
            aliases = {id: [e.target for e in found.get(id, ()) if e.relation == rows.ALIAS] for id in level}
            found |= imported_edges(
                self._source.imports, {alias for each in aliases.values() for alias in each}
            )
            if clashing := self._clashes & found.keys():
                raise InvalidInput(rows.clash_advice(self._source.name, clashing))
            targets = [
                edge.target for edges in found.values() for edge in edges if edge.relation == rows.PARENT
            ]
            terms = dict(zip(targets, self._merged(targets), strict=True))
            for id in level:
                term = self._prefix + id
                self._edges[term] = [edge for each in (id, *aliases[id]) for edge in found.get(each, ())]
                origins = {terms[edge.target]: edge.origin for edge in self._of(term, rows.PARENT)}
                self._parents[term] = [parent for parent in origins if parent != term]
                self._origins |= {(term, parent): origin for parent, origin in origins.items()}
            ids = [parent for id in level for parent in self._parents[self._prefix + id]]

    def _merged(self, ids: Sequence[str]) -> list[str]:
        """The concept of each id, which is that of an equivalent class if a file merged the two."""
        into = {id: id for id in ids}
        for _, (id, relation, target, _) in self._source.imports.rows(into.copy()):
            into[id] = target if relation == rows.MERGED_INTO else into[id]
        return [self._prefix + into[id] for id in ids]

    def _label(self, id: str) -> str:
        """Imports by earlier versions may hold control characters."""
        return plain_text(max(self._of(id, rows.LABEL), key=lambda edge: edge.weight).target)

    def _of(self, id: str, relation: str) -> list[Edge]:
        return [edge for edge in self._edges[id] if edge.relation == relation]

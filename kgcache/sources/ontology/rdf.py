"""The classes, concepts and individuals in the triples of an OWL, RDFS or SKOS file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from kgcache.sources.ontology.model import Ontology, Standing, Term

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
DCT = "http://purl.org/dc/terms/"
_XL = "http://www.w3.org/2008/05/skos-xl#"
_OBO = "http://www.geneontology.org/formats/oboInOwl#"

_TYPE, _FIRST, _REST = RDF + "type", RDF + "first", RDF + "rest"
_SUBCLASS, _EQUIVALENT, _INTERSECTION = RDFS + "subClassOf", OWL + "equivalentClass", OWL + "intersectionOf"
_BROADER, _NARROWER, _FORM = SKOS + "broader", SKOS + "narrower", _XL + "literalForm"
_DEPRECATED = OWL + "deprecated"

_PREFERRED = (SKOS + "prefLabel", _XL + "prefLabel")
_LABELS = (*_PREFERRED, RDFS + "label")
_SYNONYMS: tuple[str, ...] = (SKOS + "altLabel", SKOS + "hiddenLabel", _XL + "altLabel", _XL + "hiddenLabel")
_SYNONYMS += tuple(f"{_OBO}has{scope}Synonym" for scope in ("", "Exact", "Narrow", "Related"))
_GLOSSES = (SKOS + "definition", "http://purl.obolibrary.org/obo/IAO_0000115", RDFS + "comment")
_LICENCES = (DCT + "license", DCT + "rights", "http://creativecommons.org/ns#license")
_KEPT = {_TYPE, _FIRST, _REST, _SUBCLASS, _EQUIVALENT, _INTERSECTION, _BROADER, _NARROWER, _FORM, _DEPRECATED}
_KEPT |= {*_LABELS, *_SYNONYMS, *_GLOSSES, *_LICENCES}

_CLASSES = {OWL + "Class", RDFS + "Class", SKOS + "Concept"}
_WHOLES = {OWL + "Ontology", SKOS + "ConceptScheme"}
_BUILT_IN = (RDF, RDFS, OWL, SKOS, _XL, "_:")
"""`owl:Thing` and its like are no classes of the ontology, and nor are blank nodes, such as restrictions."""


def read(triples: Iterable[Quad]) -> Ontology:
    graph = _Graph(triples)
    types = graph.links[_TYPE]
    parents = graph.hierarchy()
    linked = {*parents, *(parent for above in parents.values() for parent in above)}
    declared = {iri for iri, kinds in types.items() if not _CLASSES.isdisjoint(kinds)}
    classes = {iri for iri in linked | declared if not iri.startswith(_BUILT_IN)}
    individuals = {iri for iri in types.keys() - classes if not classes.isdisjoint(types[iri])}

    terms = {}
    for iri in (classes | individuals) - graph.deprecated():
        if not iri.startswith(_BUILT_IN):
            above = [parent for parent in parents.get(iri, ()) if parent in classes] or types.get(iri, [])
            terms[iri] = graph.described(iri, Term(parents=above, individual=iri in individuals))
    labelled = 2 * sum(bool(terms[iri].names) for iri in linked & terms.keys()) > len(linked)
    return Ontology.of(_without_mentions(terms) if labelled else terms, graph.licence(), graph.skipped)


def _without_mentions(terms: dict[str, Term]) -> dict[str, Term]:
    """Among labelled classes, one with no label or parent is another vocabulary's. It stays if a child needs it."""
    bare = {iri for iri, term in terms.items() if not term.names and terms.keys().isdisjoint(term.parents)}
    needed = set()
    for term in terms.values():
        if bare.issuperset(known := terms.keys() & term.parents):
            needed |= known
    return {iri: term for iri, term in terms.items() if iri in needed or iri not in bare}


class _Graph:
    """The triples that matter, by predicate and subject."""

    def __init__(self, triples: Iterable[Quad]) -> None:
        self.links: dict[str, dict[str, list[str]]] = {kept: defaultdict(list) for kept in _KEPT}
        self.texts: dict[str, dict[str, list[Literal]]] = {kept: defaultdict(list) for kept in _KEPT}
        self.skipped = 0
        for triple in triples:
            predicate = triple.predicate.value
            if predicate not in _KEPT or not (subject := _id(triple.subject)):
                self.skipped += 1
            elif isinstance(target := triple.object, Literal):
                self.texts[predicate][subject].append(target)
            elif id := _id(target):
                self.links[predicate][subject].append(id)

    def hierarchy(self) -> dict[str, list[str]]:
        """A class defined as "a pizza, and one with cheese" is a pizza."""
        parents: dict[str, list[str]] = defaultdict(list)
        for relation in (_SUBCLASS, _BROADER):
            for child, above in self.links[relation].items():
                parents[child] += above
        for parent, below in self.links[_NARROWER].items():
            for child in below:
                parents[child].append(parent)
        for relation in (_SUBCLASS, _EQUIVALENT):
            for child, expressions in self.links[relation].items():
                parents[child] += self._conjuncts([id for id in expressions if id.startswith("_:")])
        for child in self.links[_INTERSECTION]:  # OWL 1 states it on the class itself
            if not child.startswith("_:"):
                parents[child] += self._conjuncts([child])
        return {child: above for child, above in parents.items() if above and not child.startswith("_:")}

    def deprecated(self) -> set[str]:
        flags = self.texts[_DEPRECATED]
        return {iri for iri in flags if any(flag.value in ("true", "1") for flag in flags[iri])}

    def described(self, iri: str, term: Term) -> Term:
        for predicate in (*_LABELS, *_SYNONYMS):
            for name in self._literals(predicate, iri):
                term.call(name.value, _standing(predicate, name))
        glosses = ([text.value for text in self._literals(p, iri) if _is_english(text)] for p in _GLOSSES)
        term.define(min(next(filter(None, glosses), [""])))
        return term

    def licence(self) -> str:
        wholes = sorted(iri for iri, kinds in self.links[_TYPE].items() if not _WHOLES.isdisjoint(kinds))
        links = [link for iri in wholes for p in _LICENCES for link in self.links[p].get(iri, ())]
        texts = [text.value for iri in wholes for p in _LICENCES for text in self._literals(p, iri)]
        return " ".join(sorted({*texts, *(link for link in links if not link.startswith("_:"))}))

    def _literals(self, predicate: str, iri: str) -> Iterator[Literal]:
        yield from self.texts[predicate].get(iri, ())
        for label in self.links[predicate].get(iri, ()):  # in SKOS-XL a label is a resource
            yield from self.texts[_FORM].get(label, ())

    def _conjuncts(self, expressions: list[str]) -> list[str]:
        """The named classes in intersections, however they are nested."""
        found, seen = [], set(expressions)
        for node in expressions:
            for relation in (_INTERSECTION, _FIRST, _REST):
                for part in self.links[relation].get(node, ()):
                    if not part.startswith("_:"):
                        found.append(part)
                    elif part not in seen and len(seen) < 200:
                        seen.add(part)
                        expressions.append(part)
        return found


def _id(node: object) -> str:
    if isinstance(node, BlankNode):
        return f"_:{node.value}"
    return node.value if isinstance(node, NamedNode) else ""


def _is_english(text: Literal) -> bool:
    return (text.language or "en").lower().partition("-")[0] == "en"


def _standing(predicate: str, name: Literal) -> Standing:
    if predicate not in _LABELS:
        return Standing.SYNONYM if _is_english(name) else Standing.FOREIGN_SYNONYM
    if not _is_english(name):
        return Standing.FOREIGN
    if predicate in _PREFERRED:
        return Standing.PREFERRED
    return Standing.ENGLISH if name.language else Standing.UNTAGGED

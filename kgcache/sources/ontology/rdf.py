"""The classes, concepts and individuals in the statements of an ontology, in the terms of OWL, RDFS and SKOS."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from kgcache import limits
from kgcache.sources.ontology.model import Ontology, Standing, Term, labelled, namespace, plain_text

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
DCT = "http://purl.org/dc/terms/"
_XL = "http://www.w3.org/2008/05/skos-xl#"
OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"

TYPE, LABEL, SUBCLASS, EQUIVALENT = RDF + "type", RDFS + "label", RDFS + "subClassOf", OWL + "equivalentClass"
DEPRECATED, DEFINITION, LICENCE = OWL + "deprecated", OBO + "IAO_0000115", DCT + "license"
ALTERNATIVE_ID, REPLACED_BY = OBO_IN_OWL + "hasAlternativeId", OBO + "IAO_0100001"

_FIRST, _REST, _INTERSECTION, _FORM = RDF + "first", RDF + "rest", OWL + "intersectionOf", _XL + "literalForm"
_UNIONS = (OWL + "unionOf", OWL + "disjointUnionOf")
_ONE_OF = OWL + "oneOf"
_SAME, _WIKIDATA_SUBCLASS = OWL + "sameAs", "http://www.wikidata.org/prop/direct/P279"
_UPWARD = (SUBCLASS, SKOS + "broader", SKOS + "broaderTransitive", _WIKIDATA_SUBCLASS)
_DOWNWARD = (SKOS + "narrower", SKOS + "narrowerTransitive")
_RELATIONS = {*_UPWARD, *_DOWNWARD, EQUIVALENT}
_IRI = re.compile(r"\w+://\S+")  # JSON-LD makes text of an IRI unless its context says otherwise
_PREFERRED = (SKOS + "prefLabel", _XL + "prefLabel")
_LABELS = (*_PREFERRED, LABEL)
_SYNONYMS: tuple[str, ...] = (SKOS + "altLabel", SKOS + "hiddenLabel", _XL + "altLabel", _XL + "hiddenLabel")
_SYNONYMS += tuple(f"{OBO_IN_OWL}has{scope}Synonym" for scope in ("", "Exact", "Narrow", "Related"))
_TITLES = (DCT + "title", "http://schema.org/name", "https://schema.org/name")  # names, if there is no label
_GLOSSES = (SKOS + "definition", DEFINITION, RDFS + "comment")
_LICENCES = (LICENCE, DCT + "rights", "http://creativecommons.org/ns#license")
_KEPT = {TYPE, EQUIVALENT, DEPRECATED, ALTERNATIVE_ID, REPLACED_BY, _FIRST, _REST, _INTERSECTION, _FORM}
_KEPT |= {_ONE_OF, *_UNIONS, *_UPWARD, *_DOWNWARD, *_LABELS, *_SYNONYMS, *_GLOSSES, *_LICENCES}
_KEPT |= {_SAME, *_TITLES}

_CLASSES = {OWL + "Class", RDFS + "Class", SKOS + "Concept", OWL + "DeprecatedClass"}
_WHOLES = {OWL + "Ontology", SKOS + "ConceptScheme"}
_BLANK = "_:"
_BUILT_IN = (RDF, RDFS, OWL, SKOS, _XL, _BLANK)
"""`owl:Thing` and its like are no classes of the ontology, and nor are blank nodes, such as restrictions."""
_LIST_PASSES = 10  # how often, on average, a statement may be passed in following lists that classes share


class Statement(NamedTuple):
    subject: str
    predicate: str
    value: str
    language: str | None = None
    """None if `value` is an IRI. It is empty for a text that has no language."""

    @classmethod
    def of(cls, triple: Quad) -> "Statement":
        subject, predicate, target = _id(triple.subject), triple.predicate.value, triple.object
        if isinstance(target, Literal):
            return cls(subject, predicate, target.value, target.language or "")
        return cls(subject, predicate, _id(target))


def obo_iri(id: str) -> str:
    """The IRI of an OBO id, so that a term is the same thing in an OBO file and in an OWL file.

    >>> obo_iri("GO:0008150"), obo_iri("http://example.org/a")
    ('http://purl.obolibrary.org/obo/GO_0008150', 'http://example.org/a')
    """
    return OBO + id.replace(":", "_") if re.fullmatch(r"[^:/#]+:[^:/#]+", id) else id


def read(statements: Iterable[Statement]) -> Ontology:
    graph = _Graph(statements)
    types, parents, equivalents = graph.links[TYPE], graph.hierarchy(), list(graph.equivalents())
    linked = {*parents, *(parent for above in parents.values() for parent in above)}
    declared = {iri for iri, kinds in types.items() if not _CLASSES.isdisjoint(kinds)}
    classes = {*linked, *declared, *(iri for pair in equivalents for iri in pair if iri not in types)}
    # A class need not be declared. One of another namespace, such as foaf:Person, describes the file's authors.
    typed = ((iri, kind) for iri in types.keys() - classes for kind in types[iri])
    classes |= {kind for iri, kind in typed if namespace(iri) == namespace(kind)}
    classes = {iri for iri in classes if not iri.startswith(_BUILT_IN)}
    equivalents += [pair for pair in graph.pairs(_SAME) if classes.issuperset(pair)]
    individuals = {iri for iri in types.keys() - classes if not classes.isdisjoint(types[iri])}

    terms, obsolete = {}, graph.deprecated()
    for iri in sorted(iri for iri in classes | individuals if not iri.startswith(_BUILT_IN)):
        above = [parent for parent in parents.get(iri, ()) if parent in classes] or types.get(iri, [])
        terms[iri] = graph.described(iri, Term(parents=above, individual=iri in individuals))
    ontology = Ontology(terms, graph.licence(), graph.skipped)
    dropped = {iri: terms.pop(iri) for iri in sorted(obsolete & terms.keys())}
    ontology.obsolete = [labelled(iri, term).label for iri, term in dropped.items()]
    # The children of an obsolete class go to its replacement, or else to its own parents.
    heirs = {iri: (graph.ids(REPLACED_BY, iri) or term.parents)[:10] for iri, term in dropped.items()}
    for term in terms.values():
        term.parents = [heir for parent in term.parents for heir in heirs.get(parent) or [parent]]
    alternatives = ((iri, id) for iri in list(terms) for id in graph.ids(ALTERNATIVE_ID, iri))
    ontology.merge([*(pair for pair in equivalents if obsolete.isdisjoint(pair)), *alternatives])
    if 2 * sum(bool(terms[iri].names) for iri in linked & terms.keys()) > len(linked):
        ontology.terms = _without_foreign(terms)
    ontology.finish()
    return ontology


def _without_foreign(terms: dict[str, Term]) -> dict[str, Term]:
    """Among labelled classes, one with no label or parent belongs to another vocabulary.

    It stays only if a child has no other parent.
    """
    bare = {iri for iri, term in terms.items() if not term.names and terms.keys().isdisjoint(term.parents)}
    needed = set()
    for term in terms.values():
        if bare.issuperset(known := terms.keys() & term.parents):
            needed |= known
    return {iri: term for iri, term in terms.items() if iri in needed or iri not in bare}


class _Graph:
    """The statements that matter, by predicate and subject."""

    def __init__(self, statements: Iterable[Statement]) -> None:
        self.links: dict[str, dict[str, list[str]]] = {kept: defaultdict(list) for kept in _KEPT}
        self.texts: dict[str, dict[str, list[Statement]]] = {kept: defaultdict(list) for kept in _KEPT}
        self.skipped = self._count = self._passes = 0
        for statement in statements:
            subject, predicate, value, language = statement
            self._count += 1
            if predicate not in _KEPT or not (subject and value):
                self.skipped += 1
            elif language is None or (predicate in _RELATIONS and _IRI.fullmatch(value)):
                self.links[predicate][subject].append(value)
            elif predicate in _RELATIONS:
                self.skipped += 1
            else:
                self.texts[predicate][subject].append(statement)

    def hierarchy(self) -> dict[str, list[str]]:
        """The parents of each class, as they are stated or as they follow from a definition."""
        parents: dict[str, list[str]] = defaultdict(list)
        for child, above in self.pairs(*_UPWARD):
            parents[child].append(above)
        for parent, below in self.pairs(*_DOWNWARD):
            parents[below].append(parent)
        # OWL 1 states an intersection or a union on the class itself, and OWL 2 on an equivalent blank node.
        definitions = [(iri, iri) for key in (_INTERSECTION, _ONE_OF, *_UNIONS) for iri in self.links[key]]
        definitions += [pair for a, b in self.pairs(EQUIVALENT) for pair in ((a, b), (b, a))]
        for iri, expression in dict.fromkeys(definitions):
            if not iri.startswith(_BLANK) and (expression == iri or expression.startswith(_BLANK)):
                parents[iri] += self._members(expression, _INTERSECTION)  # "a pizza with cheese" is a pizza
                for member in self._members(expression, *_UNIONS):  # and cats are among "cats or dogs"
                    parents[member].append(iri)
                for member in self._members(expression, _ONE_OF):  # a class that lists its individuals
                    self.links[TYPE][member].append(iri)
                    self.links[TYPE][iri].append(OWL + "Class")
        for child, expression in self.pairs(SUBCLASS):
            if expression.startswith(_BLANK):
                parents[child] += self._members(expression, _INTERSECTION)
        return {child: above for child, above in parents.items() if above and not child.startswith(_BLANK)}

    def equivalents(self) -> Iterator[tuple[str, str]]:
        return (pair for pair in self.pairs(EQUIVALENT) if not any(iri.startswith(_BUILT_IN) for iri in pair))

    def deprecated(self) -> set[str]:
        flags = (flag for stated in self.texts[DEPRECATED].values() for flag in stated)
        typed = {iri for iri, kind in self.pairs(TYPE) if kind == OWL + "DeprecatedClass"}
        return typed | {flag.subject for flag in flags if flag.value.lower() in ("true", "1")}

    def ids(self, predicate: str, iri: str) -> list[str]:
        """The terms that an annotation names, by IRI or as OBO ids in text."""
        texts = self.texts[predicate].get(iri, ())
        return [*self.links[predicate].get(iri, ()), *(obo_iri(text.value) for text in texts)]

    def described(self, iri: str, term: Term) -> Term:
        for predicate in (*_LABELS, *_SYNONYMS):
            for name in self._literals(predicate, iri):
                term.add_name(name.value, _standing(predicate, name))
        if not term.names:
            for name in (name for predicate in _TITLES for name in self._literals(predicate, iri)):
                term.add_name(name.value, _standing(LABEL, name))
        glosses = ([text.value for text in self._literals(p, iri) if _is_english(text)] for p in _GLOSSES)
        term.define(min(next(filter(None, glosses), [""])))
        return term

    def licence(self) -> str:
        wholes = sorted(iri for iri, kinds in self.links[TYPE].items() if not _WHOLES.isdisjoint(kinds))
        links = [link for iri in wholes for p in _LICENCES for link in self.links[p].get(iri, ())]
        texts = [text.value for iri in wholes for p in _LICENCES for text in self._literals(p, iri)]
        return plain_text(
            " ".join(sorted({*texts, *(link for link in links if not link.startswith(_BLANK))}))
        )

    def pairs(self, *predicates: str) -> Iterator[tuple[str, str]]:
        return ((a, b) for predicate in predicates for a, some in self.links[predicate].items() for b in some)

    def _literals(self, predicate: str, iri: str) -> Iterator[Statement]:
        yield from self.texts[predicate].get(iri, ())
        for label in self.links[predicate].get(iri, ()):  # in SKOS-XL a label is a resource
            self._pass(len(forms := self.texts[_FORM].get(label, ())))
            yield from forms

    def _members(self, expression: str, *operators: str) -> list[str]:
        """The named classes in an intersection or a union, and in those of the same kind inside it."""
        found, nodes, seen = [], [expression], {expression}
        for node in nodes:
            parts = [part for key in (*operators, _FIRST, _REST) for part in self.links[key].get(node, ())]
            self._pass(len(parts))
            found += [part for part in parts if not part.startswith(_BUILT_IN)]
            nodes += {part: None for part in parts if part.startswith(_BLANK) and part not in seen}
            seen.update(parts)
        return found

    def _pass(self, count: int) -> None:
        self._passes += count
        limits.check(self._passes, _LIST_PASSES * self._count, "uses of lists and labels that classes share")


def _id(node: object) -> str:
    if isinstance(node, BlankNode):
        return _BLANK + node.value
    return node.value if isinstance(node, NamedNode) else ""


def _is_english(text: Statement) -> bool:
    return (text.language or "en").lower().partition("-")[0] == "en"


def _standing(predicate: str, name: Statement) -> Standing:
    if predicate not in _LABELS:
        return Standing.SYNONYM if _is_english(name) else Standing.FOREIGN_SYNONYM
    if not _is_english(name):
        return Standing.FOREIGN
    if predicate in _PREFERRED:
        return Standing.PREFERRED
    return Standing.ENGLISH if name.language else Standing.UNTAGGED

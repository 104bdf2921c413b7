"""The OBO flat file format and OBO Graphs JSON, as the statements that OWL would make.

The parser is our own because fastobo refuses a whole file for one line that departs from the grammar, as
lines of published ontologies such as ENVO do.
"""

import re
from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct

from kgcache.sources.ontology import rdf
from kgcache.sources.ontology.rdf import OBO_IN_OWL, OWL, Statement, obo_iri

_ID = re.compile(r"((?:\\.|[^\s!{])+)\s*([^\s!{]?)")  # and whether a second word follows it
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(\w*)')
_NAME = re.compile(r"(?:\\.|(?!\s!|\s?\{[\w:/#.-]{1,200}=).)*")  # up to a comment or a qualifier
_LICENCE = re.compile(r'\S*licen[cs]e\s+"?([^"\s]+)')
_LINE_CHARS = 10_000
_LINKS = {
    "is_a": rdf.SUBCLASS,
    "intersection_of": rdf.SUBCLASS,
    "instance_of": rdf.TYPE,
    "equivalent_to": rdf.EQUIVALENT,
    "alt_id": rdf.ALTERNATIVE_ID,
    "replaced_by": rdf.REPLACED_BY,
}
_RELATIONS = {"is_a": rdf.SUBCLASS, "subClassOf": rdf.SUBCLASS, "type": rdf.TYPE}  # in OBO Graphs
_KINDS = {"term": OWL + "Class", "instance": OWL + "NamedIndividual"}
_HEADER = "_:header"


def flat_statements(lines: Iterable[str]) -> Iterator[Statement]:
    for kind, tags in _stanzas(lines):
        ids = (match[1] for tag, value in tags if tag == "id" and (match := _ID.match(value)))
        if not kind:
            yield Statement(_HEADER, rdf.TYPE, OWL + "Ontology")
            licences = (_LICENCE.match(value) for tag, value in tags if tag == "property_value")
            yield from (Statement(_HEADER, rdf.LICENCE, match[1], "") for match in licences if match)
        elif kind in _KINDS and (iri := obo_iri(_unescaped(next(ids, "")))):
            yield Statement(iri, rdf.TYPE, _KINDS[kind])
            yield from (_statement(iri, tag, value) for tag, value in tags if tag != "id")
        else:
            yield from (Statement("", tag, value) for tag, value in tags)


def _stanzas(lines: Iterable[str]) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """The header, and then each stanza with its kind, as tags and their values."""
    kind, tags = "", list[tuple[str, str]]()
    for line in map(str.strip, lines):
        if line.startswith("["):
            yield kind, tags
            kind, tags = line[1:].partition("]")[0].lower() or "?", []
        elif line and not line.startswith("!"):
            tag, _, value = line[:_LINE_CHARS].partition(":")
            tags.append((tag.strip().lower(), value.strip()))
    yield kind, tags


def _statement(iri: str, tag: str, value: str) -> Statement:
    """A tag that means nothing here becomes a statement that is counted as skipped."""
    if tag == "relationship" and value.startswith("is_a "):
        tag, value = value.split(None, 1)
    id, quoted = _ID.match(value), _QUOTED.match(value)
    # Of an intersection's parts, a class has one word and a restriction has two.
    if tag in _LINKS and id and not (tag == "intersection_of" and id[2]):
        return Statement(iri, _LINKS[tag], obo_iri(_unescaped(id[1])))
    if tag == "union_of" and id:
        return Statement(obo_iri(_unescaped(id[1])), rdf.SUBCLASS, iri)
    if tag == "is_obsolete" and id:
        return Statement(iri, rdf.DEPRECATED, id[1], "")
    if tag == "name" and (name := _NAME.match(value)):
        return Statement(iri, rdf.LABEL, _unescaped(name[0]), "en")
    if tag == "def" and quoted:
        return Statement(iri, rdf.DEFINITION, _unescaped(quoted[1]), "")
    if tag in ("synonym", "exact_synonym") and quoted and quoted[2] != "BROAD":  # a broader word is no name
        return Statement(iri, OBO_IN_OWL + "hasSynonym", _unescaped(quoted[1]), "")
    return Statement(iri, tag, value, "")


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: " " if match[1] in "ntW" else match[1], text)


class _Property(Struct):
    pred: str = ""
    val: str = ""


class _Meta(Struct, rename="camel"):
    definition: _Property | None = None
    synonyms: list[_Property] = []
    basic_property_values: list[_Property] = []
    deprecated: bool = False


class _Node(Struct):
    id: str
    lbl: str | None = None
    type: str | None = None
    meta: _Meta | None = None


class _Edge(Struct):
    sub: str
    pred: str
    obj: str


class _Axiom(Struct, rename="camel"):
    defined_class_id: str = ""
    genus_ids: list[str] = []
    node_ids: list[str] = []


class _Graph(Struct, rename="camel"):
    meta: _Meta | None = None
    nodes: list[_Node] = []
    edges: list[_Edge] = []
    logical_definition_axioms: list[_Axiom] = []
    equivalent_nodes_sets: list[_Axiom] = []


class _Graphs(Struct):
    graphs: list[_Graph]


def graph_statements(document: object) -> Iterator[Statement]:
    """The statements of OBO Graphs JSON. Raises `msgspec.ValidationError` if it has another shape."""
    is_one = isinstance(document, dict) and "graphs" not in document
    for graph in msgspec.convert({"graphs": [document]} if is_one else document, _Graphs).graphs:
        yield Statement(_HEADER, rdf.TYPE, OWL + "Ontology")
        yield from _annotations(_HEADER, graph.meta or _Meta())
        for node in graph.nodes:
            if node.type == "CLASS" or (node.type is None and node.lbl):
                yield Statement(obo_iri(node.id), rdf.TYPE, OWL + "Class")
            yield Statement(obo_iri(node.id), rdf.LABEL, node.lbl or "", "en")
            yield from _annotations(obo_iri(node.id), node.meta or _Meta())
        for edge in graph.edges:
            yield Statement(
                obo_iri(edge.sub), _RELATIONS.get(edge.pred.rpartition(":")[2], edge.pred), obo_iri(edge.obj)
            )
        for axiom in graph.logical_definition_axioms:
            yield from (
                Statement(obo_iri(axiom.defined_class_id), rdf.SUBCLASS, obo_iri(id))
                for id in axiom.genus_ids
            )
        for ids in (axiom.node_ids for axiom in graph.equivalent_nodes_sets):
            yield from (Statement(obo_iri(ids[0]), rdf.EQUIVALENT, obo_iri(id)) for id in ids[1:])


def _annotations(iri: str, meta: _Meta) -> Iterator[Statement]:
    if meta.deprecated:
        yield Statement(iri, rdf.DEPRECATED, "true", "")
    if meta.definition:
        yield Statement(iri, rdf.DEFINITION, meta.definition.val, "")
    yield from (Statement(iri, OBO_IN_OWL + synonym.pred, synonym.val, "") for synonym in meta.synonyms)
    yield from (Statement(iri, value.pred, value.val, "") for value in meta.basic_property_values)

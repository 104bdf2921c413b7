"""Reading DBpedia's dumps and ontology (N-Triples, Turtle or RDF/XML), or an edge list."""

import re
from collections.abc import Iterator
from typing import IO, cast

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, parse

from kgcache.errors import InvalidInput
from kgcache.sources.dbpedia import vocabulary as v
from kgcache.sources.dumpfile import DumpFile
from kgcache.sources.edgelist import read_pairs
from kgcache.sources.imports import Row

_XML = re.compile(rb"\s*<(\?xml|rdf:RDF)")
_TURTLE = re.compile(rb"^\s*(@prefix|@base|PREFIX\s+[\w-]*:|BASE\s+<)", re.MULTILINE)
_TRIPLES = re.compile(rb"<\w+:[^\s>]*>\s*<\w+:[^\s>]*>\s*[<\"_]")
_PLACE = re.compile(r"^Parser error .*?\d: ")


def read(dump: DumpFile) -> Iterator[Row]:
    """Types, subclasses, hypernyms, redirects, disambiguations and English labels."""
    head = dump.head()
    if _XML.match(head):
        return _rows(dump, _document(dump, RdfFormat.RDF_XML))
    if _TURTLE.search(head):
        return _rows(dump, _document(dump, RdfFormat.TURTLE))
    if _TRIPLES.search(head):  # the official `.ttl` dumps have one full triple a line
        return _rows(dump, _lines(dump))
    return _pairs(dump, head)


def _rows(dump: DumpFile, triples: Iterator[Quad]) -> Iterator[Row]:
    for triple in triples:
        row = None
        if relation := v.RELATIONS.get(triple.predicate.value):
            subject, target = triple.subject, triple.object
            if isinstance(subject, NamedNode) and isinstance(target, NamedNode) and relation != v.LABEL:
                row = v.to_row(subject.value, relation, target.value)
                if relation == v.SUBCLASS:
                    yield from _class_names(subject.value, target.value)
            elif isinstance(subject, NamedNode) and isinstance(target, Literal) and relation == v.LABEL:
                row = _label(v.to_id(subject.value), target)
        if row:
            yield row
        else:
            dump.skipped += 1


def _class_names(*iris: str) -> Iterator[Row]:
    for id in map(v.to_id, iris):
        if id.startswith(v.CLASS):
            yield v.CALLED + v.squash(id.removeprefix(v.CLASS)), v.LABEL, id, 1.0


def _label(id: str, label: Literal) -> Row | None:
    """Nearly every label is its page's title, which needs no row."""
    if id.startswith(v.RESOURCE) and label.language in ("en", None) and v.resource(label.value) != id:
        return v.LABELLED + label.value[:1].upper() + label.value[1:], v.LABEL, id, 1.0
    return None


def _lines(dump: DumpFile) -> Iterator[Quad]:
    for first, lines in dump.blocks():
        yield from _run(dump, first, lines)


def _run(dump: DumpFile, first: int, lines: list[bytes]) -> list[Quad]:
    """Halving finds the invalid lines. The parser's own recovery would lose those after an open quote."""
    try:
        return list(parse(b"\n".join(lines), RdfFormat.N_TRIPLES))
    except (SyntaxError, MemoryError) as error:
        if len(lines) == 1:
            dump.reject(first, _reason(error))
            return []
    half = len(lines) // 2
    return _run(dump, first, lines[:half]) + _run(dump, first + half, lines[half:])


def _document(dump: DumpFile, format: RdfFormat) -> Iterator[Quad]:
    triples = parse(cast(IO[bytes], dump), format, base_iri="file:///")
    while True:
        try:
            yield from triples
            return
        except (SyntaxError, MemoryError) as error:
            # Turtle resumes at the next statement. XML has nowhere to resume.
            if format == RdfFormat.RDF_XML or isinstance(error, MemoryError):
                raise InvalidInput(f"{dump.name} is not valid {format.name}: {_reason(error)}.") from error
            dump.reject(error.lineno, _reason(error))


def _reason(error: Exception) -> str:
    return _PLACE.sub("", str(error.args[0])).strip().encode("unicode_escape").decode()[:200]


def _pairs(dump: DumpFile, head: bytes) -> Iterator[Row]:
    for names in read_pairs(dump, head):
        child, parent = (v.to_id(name) or name for name in names)
        if child.startswith(v.CLASS):
            if parent.startswith(v.CLASS):
                yield child, v.SUBCLASS, parent, 1.0
            else:
                dump.skipped += 1
        elif parent.startswith(("owl:", "http://", "https://")):
            dump.skipped += 1
        else:
            relation = v.TYPE if parent.startswith((v.CLASS, v.YAGO)) else v.PARENT
            yield v.resource(child.removeprefix(v.RESOURCE)), relation, parent, 1.0

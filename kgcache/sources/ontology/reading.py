"""Reading an ontology, in whichever format its content shows."""

import codecs
import io
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import msgspec

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.limits import MIB
from kgcache.pacing import paced
from kgcache.sources.dumps.triples import Read, Refused, json_document, reason, syntax_of, triples
from kgcache.sources.ontology import obo, rdf
from kgcache.sources.ontology.model import Ontology

FORMATS = "OWL, RDFS or SKOS (as RDF/XML, Turtle, N-Triples or JSON-LD), OBO or OBO Graphs JSON"

_HEAD = MIB // 16
_OBO = re.compile(rb"(?i)(?<![^\r\n])[ \t]*+(format-version:|\[Term\](?:\s|![^\r\n]*+){1,200}+\w+:)")
_GRAPHS = rb'(?>.*?"graphs"\s*:\s*\[\s*\{).*"(nodes|edges|meta)"\s*:'
_ONE_GRAPH = rb'(?>.*?"nodes"\s*:\s*\[\s*\{).*"lbl"\s*:'
_OBO_GRAPHS = re.compile(rb"(?s)\A\s*\{(?:%b|%b)" % (_GRAPHS, _ONE_GRAPH))
_OTHER_OWL = re.compile(rb"(?m)^(Prefix|Ontology)(\(|: )")
_OTHER_XML = re.compile(rb"<(graphml|gexf|opml|html|Workbook)\b")


def is_ontology(data: bytes) -> bool:
    """Whether a file begins like an ontology. It may still be invalid."""
    head = data[:_HEAD].removeprefix(codecs.BOM_UTF8)
    known = syntax_of(head) or any(pattern.search(head) for pattern in (_OBO, _OBO_GRAPHS, _OTHER_OWL))
    return bool(known) and not _OTHER_XML.search(head[:1000])


def loads(data: bytes, name: str = "The file") -> Ontology:
    r"""Read a file that came in a request, and so has a request's limits.

    >>> ontology = loads(b"[Term]\nid: X:1\nname: pear\nis_a: X:2\n\n[Term]\nid: X:2\nname: fruit")
    >>> [(term.label, term.parents) for term in ontology.terms.values()]
    [('pear', ['http://purl.obolibrary.org/obo/X_2']), ('fruit', [])]
    """
    data = data.removeprefix(codecs.BOM_UTF8)
    return load(name, data[:_HEAD], io.BytesIO(data).read, lambda statements: _limited(paced(statements)))


def load(
    name: str, head: bytes, read: Read, through: Callable[[Iterable[Any]], Iterable[Any]] = iter
) -> Ontology:
    """`read` gives the whole file, which begins with `head`. Its statements or lines pass `through`."""
    if _OBO_GRAPHS.search(head):
        try:
            ontology = rdf.read(through(obo.graph_statements(json_document(_whole(read)))))
        except (msgspec.DecodeError, Refused) as error:
            raise InvalidInput(f"{name} cannot be read as OBO Graphs JSON: {reason(error)}.") from error
    elif syntax := syntax_of(head):
        ontology = rdf.read(map(rdf.Statement.of, through(triples(name, read, syntax))))
    elif _OBO.search(head):
        ontology = rdf.read(obo.flat_statements(through(_lines(name, read))))
    elif _OTHER_OWL.search(head):
        raise InvalidInput(f"{name} is OWL in functional or Manchester syntax. Save it as RDF/XML or Turtle.")
    else:
        raise InvalidInput(f"{name} is not an ontology: {FORMATS}.")
    if not ontology.terms:
        raise InvalidInput(f"{name} declares no class or concept. The files that it imports are never read.")
    return ontology


def _limited(statements: Iterable[Any]) -> Iterator[Any]:
    characters = 0
    for count, statement in enumerate(statements, 1):
        characters += len(str(statement))
        limits.check(count, limits.FILE_LINES, "statements in a file")
        limits.check(characters, 4 * limits.TREE_BYTES, "characters in a file's statements")
        yield statement


def _whole(read: Read) -> bytes:
    return b"".join(iter(partial(read, MIB), b""))


def _lines(name: str, read: Read) -> Iterator[str]:
    lines = io.BytesIO(_whole(read).replace(b"\r\n", b"\n").replace(b"\r", b"\n"))
    for number, line in enumerate(lines, 1):
        try:
            yield line.decode()
        except UnicodeDecodeError as error:
            raise InvalidInput(f"Line {number:,} of {name} is not UTF-8. Save the file as UTF-8.") from error

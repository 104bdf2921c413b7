"""Parsing RDF from a file that anyone may have written.

Nothing that a file names is fetched or opened, and what would swell or overflow in the parser is refused first.
"""

import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any, cast
from xml.parsers import expat
from xml.sax.saxutils import XMLGenerator

import msgspec
from pyoxigraph import Quad, RdfFormat, parse

from kgcache.errors import InvalidInput
from kgcache.limits import MIB

Read = Callable[[int], bytes]

_SYNTAXES = {
    rb"\A\s*<(\?xml|!--|!DOCTYPE\s+(?i:(?!html))|(\w+:)?RDF[\s>]|Ontology\s)": RdfFormat.RDF_XML,
    rb'(?s)\A\s*[\[{].*"@(context|id|graph)"': RdfFormat.JSON_LD,
    rb"(?:\A|[\r\n])[ \t]*(@prefix\s|@base\s|(?i:PREFIX\s+[\w.-]*:\s*<|BASE\s+<))": RdfFormat.TURTLE,
    rb"(?:\A|[\r\n])[ \t]*(<\w+:[^\s>]*>|_:\w+)\s*(<\w+:[^\s>]*>|a\s)\s*[<\"_]": RdfFormat.N_TRIPLES,
}
_BASE = "file:///"
_PLACE = re.compile(r"^Parser error .*?\d: ")
_SWELLING = 20  # how many times its size a file may become, with entities and prefixes written out
_NESTING = 100
_CONTEXT_TERMS = 300


def syntax_of(head: bytes) -> RdfFormat | None:
    """Told by a file's first bytes."""
    return next((syntax for pattern, syntax in _SYNTAXES.items() if re.search(pattern, head)), None)


def triples(
    name: str, read: Read, syntax: RdfFormat, reject: Callable[[int | None, str], None] | None = None
) -> Iterator[Quad]:
    """An invalid statement is an error, unless there is `reject` to tell and the syntax lets parsing resume."""
    source, written = _Counted(read), 0
    chunks = iter(partial(source.read, MIB // 16), b"")
    guard = {RdfFormat.RDF_XML: _plain_xml, RdfFormat.JSON_LD: _shallow_json}.get(syntax, _shallow_turtle)
    stream = cast(IO[bytes], _Stream(guard(chunks)))
    parser = parse(
        stream, syntax if guard != _shallow_turtle else RdfFormat.TRIG, base_iri=_BASE, lenient=not reject
    )
    while True:
        try:
            for triple in parser:
                written += len(str(triple))
                if written > 5 * _SWELLING * source.count + 16 * MIB:
                    raise _Refused("its prefixes expand to far more than the file holds")
                yield triple
            return
        except (SyntaxError, MemoryError, _Refused) as error:
            line = getattr(error, "lineno", None) if guard == _shallow_turtle else None
            if not (reject and line):
                place = f"line {line}: " if line else ""
                raise InvalidInput(
                    f"{name} cannot be read as {syntax.name}: {place}{reason(error)}."
                ) from error
            reject(line, reason(error))


def reason(error: Exception) -> str:
    """What the parser says, on one short line."""
    said = _PLACE.sub("", str(error.args[0])).strip()
    if "LoadDocumentCallback" in said:
        return "its @context is in another document, which is never fetched. Paste that context into the file"
    return said.encode("unicode_escape").decode()[:200]


class _Refused(Exception):
    pass


class _Counted:
    def __init__(self, read: Read) -> None:
        self._read, self.count = read, 0

    def read(self, size: int) -> bytes:
        chunk = self._read(size)
        self.count += len(chunk)
        return chunk


class _Stream:
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._chunk = filter(None, chunks), io.BytesIO()

    def read(self, size: int) -> bytes:
        if not (data := self._chunk.read(size)):
            self._chunk = io.BytesIO(next(self._chunks, b""))
        return data or self._chunk.read(size)


def _plain_xml(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The document in UTF-8 with no DOCTYPE. Expat bounds the expansion of entities, as the RDF parser does not."""
    out, parser, size, written = io.StringIO(), expat.ParserCreate(), 0, 0
    writer = XMLGenerator(out)

    def declare(entity: str, _: bool, value: str | None, *__: object) -> None:
        if value is None:
            raise _Refused(f"the entity {entity!r} is in another file, which is never read")

    def begin(root: str, attributes: Any) -> None:
        if root.rpartition(":")[2] == "Ontology" and not any(key.endswith(":about") for key in attributes):
            raise _Refused("it is OWL/XML. Save it as RDF/XML or Turtle")
        writer.startElement(root, attributes)
        parser.StartElementHandler = writer.startElement  # type: ignore[assignment]

    parser.buffer_text = True
    parser.EntityDeclHandler, parser.StartElementHandler = declare, begin
    parser.EndElementHandler, parser.CharacterDataHandler = writer.endElement, writer.characters
    try:
        for chunk in chunks:
            parser.Parse(chunk if size else chunk.lstrip())
            size, written = size + len(chunk), written + out.tell()
            if written > _SWELLING * size + MIB:
                raise _Refused("its entities expand to far more than the file holds")
            yield out.getvalue().encode()
            out.truncate(out.seek(0))
        parser.Parse(b"", True)
    except InvalidInput:
        raise
    except (expat.ExpatError, LookupError, ValueError) as error:  # the last two are for unknown encodings
        raise _Refused(str(error)) from error
    yield out.getvalue().encode()


def _shallow_turtle(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The parser recurses into triple terms, which no ontology needs."""
    count = 0
    for chunk in chunks:
        if (count := count + chunk.count(b"<<(")) > _NESTING:
            raise _Refused(f"it has over {_NESTING} triple terms")
        yield chunk


def _shallow_json(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The parser recurses into nested objects, and into terms that a context defines by one another."""
    data = b"".join(chunks)
    try:
        document = msgspec.json.decode(data)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise _Refused(str(error)) from error
    for context in (node["@context"] for node in _objects(document) if "@context" in node):
        nodes = list(_objects(context))
        used = {text.partition(":")[0] for node in nodes for text in node.values() if isinstance(text, str)}
        used |= {term.partition(":")[0] for node in nodes for term in node if ":" in term}
        used |= {text for node in nodes for text in node.values() if isinstance(text, str)}
        if sum(term in used for node in nodes for term in node) > _CONTEXT_TERMS:
            raise _Refused(f"its @context defines terms by over {_CONTEXT_TERMS} others")
    yield msgspec.json.encode(document)  # what was checked, should a key come twice


def _objects(document: object) -> Iterator[dict[str, Any]]:
    level = [document]
    for _ in range(_NESTING):
        yield from (node for node in level if isinstance(node, dict))
        parts = (
            node.values() if isinstance(node, dict) else node
            for node in level
            if isinstance(node, dict | list)
        )
        if not (level := [part for some in parts for part in some if isinstance(part, dict | list)]):
            return
    raise _Refused(f"it is nested over {_NESTING} deep")

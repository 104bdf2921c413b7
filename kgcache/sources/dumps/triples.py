"""Parsing RDF from a file that anyone may have written.

Nothing that a file names is fetched or opened. Whatever would cost the parser far more time or memory than
the file's size warrants is refused before the parser sees it.
"""

import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any, cast
from xml.parsers import expat
from xml.sax.saxutils import XMLGenerator

import msgspec
from pyoxigraph import BlankNode, Quad, RdfFormat, parse

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.limits import MIB

Read = Callable[[int], bytes]

_SYNTAXES = {
    rb"\A\s*<(\?xml|!--|!DOCTYPE\s+(?i:(?!html))|(\w+:)?RDF[\s>]|Ontology\s|LexicalResource)": RdfFormat.RDF_XML,
    rb'(?s)\A\s*[\[{].*"@(context|id|graph)"': RdfFormat.JSON_LD,
    rb"(?:\A|[\r\n])[ \t]*(@prefix\s|@base\s|(?i:PREFIX\s+[\w.-]*:\s*<|BASE\s+<))": RdfFormat.TURTLE,
    rb"(?:\A|[\r\n])[ \t]*(<\w+:[^\s>]*>|_:\w+)\s*(<\w+:[^\s>]*>|a\s)\s*[<\"_]": RdfFormat.N_TRIPLES,
}
BASE = "file:///"
"""What relative IRIs are resolved against."""
_PLACE = re.compile(r"^Parser error .*?\d: ")
_SWELLING = 20  # how many times its size a file may become, with entities and prefixes written out
_CONTEXT_TERMS = 300
_ATTRIBUTES, _SETTING_CHARS = 1_000, 1_000
_REST = "http://www.w3.org/1999/02/22-rdf-syntax-ns#rest"
_DIRECTIVE = re.compile(rb"(?i)\b(?:(base)|prefix\s++[\w.-]*+:)\s*+<")
_TOO_DEEP = f"it is nested deeper than the limit of {limits.NESTING}"
_OTHER_XML = {
    "LexicalResource": "it is a wordnet in WN-LMF, which kgcache does not read. English WordNet is built in; "
    "for another, save its hypernyms as CSV rows of child and parent",
    "Ontology": "it is OWL/XML. Save it as RDF/XML or Turtle",
}


def syntax_of(head: bytes) -> RdfFormat | None:
    """The syntax that a file's first bytes show."""
    return next((syntax for pattern, syntax in _SYNTAXES.items() if re.search(pattern, head)), None)


def triples(
    name: str, read: Read, syntax: RdfFormat, reject: Callable[[int | None, str], None] | None = None
) -> Iterator[Quad]:
    """An invalid statement is an error. With `reject` it is reported instead, if parsing can go on after it."""
    source, written, nesting = _Counted(read), 0, _Nesting()
    chunks = iter(partial(source.read, MIB // 16), b"")
    guard = {RdfFormat.RDF_XML: _plain_xml, RdfFormat.JSON_LD: _shallow_json}.get(syntax, _shallow_turtle)
    stream = cast(IO[bytes], _Stream(guard(chunks)))
    parser = parse(
        stream, syntax if guard != _shallow_turtle else RdfFormat.TRIG, base_iri=BASE, lenient=not reject
    )
    while True:
        try:
            for triple in parser:
                written += len(str(triple))
                if written > 5 * _SWELLING * source.count + 16 * MIB:
                    raise Refused("its prefixes expand to far more than the file holds")
                nesting.check(triple)
                yield triple
            return
        except (SyntaxError, MemoryError, Refused) as error:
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


class Refused(Exception):
    """A file would cost the parser too much, or is not RDF at all."""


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


class _Nesting:
    """How deep blank nodes lie within one another. Parsers give the outer or the inner triple first."""

    def __init__(self) -> None:
        self._depths: dict[str, int] = {}
        self._heights: dict[str, int] = {}

    def check(self, triple: Quad) -> None:
        if isinstance(inner := triple.object, BlankNode) and isinstance(outer := triple.subject, BlankNode):
            step = triple.predicate.value != _REST  # the items of a list lie side by side
            depth = self._depths[inner.value] = self._depths.get(outer.value, 0) + step
            height = self._heights[outer.value] = self._heights.get(inner.value, 0) + step
            if max(depth, height) >= limits.NESTING:
                raise Refused(_TOO_DEEP)


def _plain_xml(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The document in UTF-8 with no DOCTYPE. Expat bounds the expansion of entities, as the RDF parser does not."""
    out, parser, size, written = io.StringIO(), expat.ParserCreate(), 0, 0
    writer = XMLGenerator(out)
    scopes: list[int] = []  # for each open element, the number of attributes that it and those around it have

    def declare(entity: str, _: bool, value: str | None, *__: object) -> None:
        if value is None:
            raise Refused(f"the entity {entity!r} is in another file, which is never read")

    def begin(name: str, attributes: Any) -> None:
        if not scopes and not any(key.endswith(":about") for key in attributes):
            is_rdf = any("rdf-syntax" in value for value in attributes.values())
            if (other := _OTHER_XML.get(name.rpartition(":")[2])) or not (is_rdf or name.endswith("RDF")):
                raise Refused(other or f"it is XML of another kind, whose root is <{name}>")
        scopes.append(len(attributes) + (scopes[-1] if scopes else 0))
        if len(scopes) > limits.NESTING:
            raise Refused(_TOO_DEEP)
        # The parser searches or copies these for every element.
        settings = (len(value) for key, value in attributes.items() if key.startswith("xml"))
        if scopes[-1] > _ATTRIBUTES or max(settings, default=0) > _SETTING_CHARS:
            raise Refused(f"over {_ATTRIBUTES:,} attributes apply to one element, or a namespace is too long")
        writer.startElement(name, attributes)

    def end(name: str) -> None:
        scopes.pop()
        writer.endElement(name)

    parser.buffer_text = True
    parser.EntityDeclHandler, parser.StartElementHandler = declare, begin
    parser.EndElementHandler, parser.CharacterDataHandler = end, writer.characters
    try:
        for chunk in chunks:
            parser.Parse(chunk if size else chunk.lstrip())
            size, written = size + len(chunk), written + out.tell()
            if written > _SWELLING * size + MIB:
                raise Refused("its entities expand to far more than the file holds")
            yield out.getvalue().encode()
            out.truncate(out.seek(0))
        parser.Parse(b"", True)
    except InvalidInput:
        raise
    except (expat.ExpatError, LookupError, ValueError) as error:  # the last two are for unknown encodings
        raise Refused(str(error)) from error
    yield out.getvalue().encode()


def _shallow_turtle(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The parser recurses into triple terms, which no ontology needs. It also copies the base for each prefix."""
    terms = since_base = copied = 0
    for chunk in chunks:
        if (terms := terms + chunk.count(b"<<(")) > limits.NESTING:
            raise Refused(f"it has over {limits.NESTING} triple terms")
        directives = _DIRECTIVE.findall(chunk)
        if since_base or any(directives):
            since_base += len(chunk)  # the base can be no longer than this
        if (copied := copied + since_base * len(directives)) > 1024 * MIB:
            raise Refused("it declares too many prefixes or bases after its first base")
        yield chunk


def json_document(data: bytes) -> object:
    """Parsed JSON that is within the limit on nesting."""
    try:
        document = msgspec.json.decode(data)
    except RecursionError as error:
        raise Refused(_TOO_DEEP) from error
    except (ValueError, msgspec.DecodeError) as error:
        raise Refused(str(error)) from error
    for _ in _objects(document):
        pass
    return document


def _shallow_json(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The parser recurses into nested objects, and into terms that a context defines by one another."""
    document = json_document(data := b"".join(chunks))
    scoped: set[str] = set()
    for context in (node["@context"] for node in _objects(document) if "@context" in node):
        nodes = list(_objects(context))
        texts = {text for node in nodes for text in node.values() if isinstance(text, str)}
        prefixed = (term for node in nodes for term in node if ":" in term)
        used = texts | {text.partition(":")[0] for text in (*texts, *prefixed)}
        if sum(term in used for node in nodes for term in node) > _CONTEXT_TERMS:
            raise Refused(f"its @context defines terms by over {_CONTEXT_TERMS} others")
        scoped.update(
            term for node in nodes for term, it in node.items() if isinstance(it, dict) and "@context" in it
        )
    if _context_copies(document, 0, scoped) > _SWELLING * len(data) + 16 * MIB:
        raise Refused("it changes a large @context on too many nodes. Declare each term once, at the top")
    yield msgspec.json.encode(document)  # the parser gets what was checked, even if a key came twice


def _context_copies(value: object, active: int, scoped: set[str]) -> int:
    """How many bytes the parser copies: all of the `active` context, wherever a node or a `scoped` term changes it."""
    if isinstance(value, list):
        return sum(_context_copies(item, active, scoped) for item in value)
    if not isinstance(value, dict):
        return active if isinstance(value, str) and value in scoped else 0
    changes = sum(
        len(inner) if isinstance(inner, list) else 1 for key, inner in value.items() if key in scoped
    )
    if (context := value.get("@context")) is not None:
        active += len(msgspec.json.encode(context))
        changes += (len(context) if isinstance(context, list) else 1) + sum(
            "@context" in n for n in _objects(context)
        )
    inner = (_context_copies(inner, active, scoped) for key, inner in value.items() if key != "@context")
    return active * changes + sum(inner)


def _objects(document: object) -> Iterator[dict[str, Any]]:
    """Every object in a document, level by level."""
    level = [document]
    for _ in range(limits.NESTING):
        yield from (node for node in level if isinstance(node, dict))
        parts = (
            node.values() if isinstance(node, dict) else node
            for node in level
            if isinstance(node, dict | list)
        )
        if not (level := [part for some in parts for part in some if isinstance(part, dict | list)]):
            return
    raise Refused(_TOO_DEEP)

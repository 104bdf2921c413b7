"""Reading DBpedia's dumps and ontology (N-Triples, Turtle or RDF/XML), or an edge list."""

from collections.abc import Iterator

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, parse

from kgcache.sources.cache.edge_files import Row
from kgcache.sources.dbpedia import vocabulary as v
from kgcache.sources.dumps.dumpfile import DumpFile
from kgcache.sources.dumps.edgelist import read_pairs
from kgcache.sources.dumps.triples import reason, syntax_of, triples


def read(dump: DumpFile) -> Iterator[Row]:
    """Types, subclasses, hypernyms, redirects, disambiguations and English labels."""
    head = dump.head()
    syntax = syntax_of(head)
    if syntax == RdfFormat.N_TRIPLES:  # the official `.ttl` dumps have one full triple a line
        return _rows(dump, _lines(dump))
    if syntax:
        return _rows(dump, triples(dump.name, dump.read, syntax, dump.reject))
    return _pairs(dump, head)


def _rows(dump: DumpFile, statements: Iterator[Quad]) -> Iterator[Row]:
    for triple in statements:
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
    """A label gets a row only if it differs from its page's title, which few do."""
    if id.startswith(v.RESOURCE) and label.language in ("en", None) and v.resource(label.value) != id:
        return v.LABELLED + label.value[:1].upper() + label.value[1:], v.LABEL, id, 1.0
    return None


def _lines(dump: DumpFile) -> Iterator[Quad]:
    for first, lines in dump.blocks():
        yield from _parsed(dump, first, lines)


def _parsed(dump: DumpFile, first: int, lines: list[bytes]) -> list[Quad]:
    """Find invalid lines by bisection. The parser's own recovery would lose the lines after an unclosed quote."""
    try:
        return list(parse(b"\n".join(lines), RdfFormat.N_TRIPLES))
    except (SyntaxError, MemoryError) as error:
        if len(lines) == 1:
            dump.reject(first, reason(error))
            return []
    half = len(lines) // 2
    return _parsed(dump, first, lines[:half]) + _parsed(dump, first + half, lines[half:])


def _pairs(dump: DumpFile, head: bytes) -> Iterator[Row]:
    for names in read_pairs(dump, head):
        child, parent = (v.to_id(name) or name for name in names[:2])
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

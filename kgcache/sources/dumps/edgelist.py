"""Plain edge lists: a child and its parent on each line, as scripts and spreadsheets save them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files.headings import CHILD, PARENT, find
from kgcache.files.tables import cells_of, separator_of
from kgcache.sources.dumps.dumpfile import DumpFile

_CHILD = (*CHILD, "start", "subject", "instance", "from", "source")
_PARENT = (*PARENT, "end", "type", "to", "target")
_IS_A = re.compile(r"(/r/|rdfs?:)?(is.?a|instance.?of|sub.?class.?of|type)", re.IGNORECASE)
_RELATION = re.compile(r"/r/\w+|[A-Za-z][a-z]+([A-Z][a-z]*)+")  # AtLocation, birthPlace
_TITLE_LINES = 10

# These have commas and tabs too, and would import as nonsense.
_OTHER_FORMATS = {
    rb"(?i)\A\s*<(!doctype|html)": "is a web page. Download the file itself",
    rb'\A\s*(\{\s*"|\[\s*["\[{])': "is JSON. Save the edges as CSV, a child and its parent on each line",
    rb"(?m)^\[Term\]": "is an OBO ontology. Import it under a name of its own",
    rb"(?m)^/a/\[/r/": "is ConceptNet's: run `kgcache sources import conceptnet` on it as published, with tabs",
    rb"(?m)^(@prefix|<\?xml|<https?:\S*> <)": "is RDF or XML: `sources import dbpedia`, or `sources import NAME`",
}


class Pair(NamedTuple):
    child: str
    parent: str
    weight: float


class _Layout(NamedTuple):
    separator: str
    header: int
    """The header's line, or 0. What stands above it is a title."""
    child: int
    parent: int
    relation: int | None = None
    weight: int | None = None


def read_pairs(dump: DumpFile, head: bytes) -> Iterator[Pair]:
    """Each child and parent. In a list of triples only the is-a rows count."""
    for pattern, verdict in _OTHER_FORMATS.items():
        if re.search(pattern, head):
            raise InvalidInput(f"{dump.name} {verdict}.")
    layout = _layout([line.decode(errors="replace") for line in head.splitlines()[:200]])
    for first, lines in dump.blocks():
        for number, line in enumerate(lines, first):
            if number <= layout.header or _is_comment(line):
                continue
            try:
                cells = cells_of(line.decode(), layout.separator)
            except UnicodeDecodeError:
                dump.reject(number, "it is not UTF-8")
                continue
            if not any(cells):
                continue
            crowded = layout.separator == " " and len(cells) > 2  # which words make the child?
            cells += [""] * (max(layout.child, layout.parent, layout.weight or 0) + 1)
            child, parent = cells[layout.child], cells[layout.parent]
            if line.count(b'"') % 2:
                dump.reject(number, "a quote is left open, or a name spans lines")
            elif not child or not parent or crowded:
                dump.reject(number, f"expected a child and a parent separated by {layout.separator!r}")
            elif max(len(child), len(parent)) > limits.NAME_CHARS:
                dump.reject(number, f"a name is over {limits.NAME_CHARS} characters long")
            elif layout.relation is not None and not _IS_A.fullmatch(cells[layout.relation]):
                dump.skipped += 1
            elif (weight := _weight("" if layout.weight is None else cells[layout.weight])) is None:
                dump.reject(number, "its weight is not a number")
            else:
                yield Pair(child, parent, weight)


def _is_comment(line: bytes) -> bool:
    return line.startswith((b"#", b"sep="))


def _weight(cell: str) -> float | None:
    try:
        weight = float(cell.replace(",", ".") or 1)
    except ValueError:
        return None
    return weight if abs(weight) <= 1e6 else None


def _layout(lines: list[str]) -> _Layout:
    separator = separator_of(lines)
    if not separator:
        separator = "\t" if any(len(line.split()) == 1 for line in lines) else " "  # a list of names is none
    rows = [cells_of(line, separator) for line in lines]
    filled = [row for row in rows if sum(map(bool, row)) > 1]
    margin = min((next(at for at, cell in enumerate(row) if cell) for row in filled), default=0)

    for relation, child in [(margin + 1, margin), (margin, margin + 1)]:
        cells = [row[relation] for row in filled if any(row[margin + 2 : margin + 3])]
        if 2 * sum(bool(_IS_A.fullmatch(cell) or _RELATION.fullmatch(cell)) for cell in cells) > len(filled):
            weights = sum(
                _weight(cell) is not None for row in filled for cell in row[margin + 3 : margin + 4]
            )
            weight = margin + 3 if 2 * weights > len(filled) else None
            return _Layout(separator, 0, child, margin + 2, relation, weight)
    for number, row in enumerate(rows[:_TITLE_LINES], 1):
        start, end, weight = (find(row, known, partly=False) for known in (_CHILD, _PARENT, ["weight"]))
        if start is not None and end is not None:
            return _Layout(separator, number, start, end, weight=weight)
    return _Layout(separator, 0, margin, margin + 1)

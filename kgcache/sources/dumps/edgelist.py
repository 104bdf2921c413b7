"""Plain edge lists: a child and its parent on each line, as scripts and spreadsheets save them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import columns, headings
from kgcache.files.account import Options, Reading
from kgcache.files.layout import find_header
from kgcache.files.tables import Row, Table, cells_of, separator_of
from kgcache.sources.dumps.dumpfile import DumpFile

# These formats have commas and tabs too, and would be imported as nonsense.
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
    """Each child and parent. In a list of triples, only the is-a rows count."""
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
            elif layout.relation is not None and not columns.IS_A.fullmatch(cells[layout.relation]):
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
    """The first lines are read as any other table is. With no headings to go by, the child comes first."""
    is_list = any(len(line.split()) == 1 for line in lines)
    separator = separator_of(lines) or ("\t" if is_list else " ")
    rows = [
        Row(n, cells_of(line, separator)) for n, line in enumerate(lines, 1) if not _is_comment(line.encode())
    ]
    if not (rows := [row for row in rows if row.filled[1:]]):
        return _Layout(separator, 0, 0, 1)
    at, is_header = find_header(rows, reading := Reading(Options(direction="child-first")))
    header = rows[at] if is_header and rows[at + 1 :] else None
    table = Table.of(rows[at + 1 :], header.cells) if header else Table.of(rows)
    weight, relation = table.find(["weight"], table.columns), None
    if triple := columns.triple_columns(table):
        child, relation, parent = triple
        weight = weight or next((column for column in table.columns[3:4] if not column.is_words), None)
    elif any(headings.role(column.heading) == "class" for column in table.columns):
        table.columns = sorted(
            table.others(weight), key=lambda column: headings.role(column.heading) == "class"
        )
        name, classes = columns.choose_classes(table, reading, labels=False)
        child, parent = name or table.columns[0], classes[-1]
    else:
        child, parent = (table.columns * 2)[:2]
    extras = (column.number - 1 if column else None for column in (relation, weight))
    return _Layout(separator, header.line if header else 0, child.number - 1, parent.number - 1, *extras)

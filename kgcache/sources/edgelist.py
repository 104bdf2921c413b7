"""Plain edge lists: a child and its parent on each line, as scripts and spreadsheets save them."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from kgcache import limits, tables
from kgcache.names import fold
from kgcache.sources.dumpfile import DumpFile

_CHILD = (*tables.CHILD, "start", "subject", "instance")
_PARENT = (*tables.PARENT, "end", "type")
_IS_A = re.compile(r"(/r/|rdfs?:)?(is.?a|instance.?of|sub.?class.?of|type)", re.IGNORECASE)
_RELATION = re.compile(r"/r/\w+|[A-Za-z][a-z]+([A-Z][a-z]*)+")  # AtLocation, birthPlace
_TITLE_LINES = 10


class _Layout(NamedTuple):
    separator: str
    header: int = 0
    """The header's line. What stands above it is a title."""
    child: int = 0
    parent: int = 1
    relation: int | None = None


def read_pairs(dump: DumpFile, head: bytes) -> Iterator[tuple[int, str, str]]:
    """Each edge's line, child and parent. In a list of triples only the is-a rows count."""
    layout = _layout([line.decode(errors="replace") for line in head.splitlines()[:200]])
    for first, lines in dump.blocks():
        for number, line in enumerate(lines, first):
            if number <= layout.header:
                continue
            try:
                cells = _cells(line.decode(), layout.separator)
            except UnicodeDecodeError:
                dump.reject(number, "it is not UTF-8")
                continue
            if not any(cells) or cells[0].startswith("#"):
                continue
            cells += [""] * (max(layout.child, layout.parent) + 1)
            child, parent = cells[layout.child], cells[layout.parent]
            if not child or not parent:
                dump.reject(number, f"expected a child and a parent separated by {layout.separator!r}")
            elif max(len(child), len(parent)) > limits.NAME_CHARS:
                dump.reject(number, f"a name is over {limits.NAME_CHARS} characters long")
            elif layout.relation is not None and not _IS_A.fullmatch(cells[layout.relation]):
                dump.skipped += 1
            else:
                yield number, child, parent


def _cells(line: str, separator: str) -> list[str]:
    # Line by line, so that a stray quote cannot swallow the rows below it.
    if '"' not in line or len(line) >= csv.field_size_limit():
        return [cell.strip() for cell in line.split(separator)]
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _layout(lines: list[str]) -> _Layout:
    separator = max("\t;|,", key=lambda mark: sum(len(_cells(line, mark)) > 1 for line in lines))
    rows = [_cells(line, separator) for line in lines]
    if _is_triples(rows):
        return _Layout(separator, parent=2, relation=1)
    for number, row in enumerate(rows[:_TITLE_LINES], 1):
        names = [fold(cell).strip("#: ") for cell in row]
        child = next((names.index(heading) for heading in _CHILD if heading in names), None)
        parent = next((names.index(heading) for heading in _PARENT if heading in names), None)
        if child is not None and parent is not None:
            return _Layout(separator, number, child, parent)
    return _Layout(separator)


def _is_triples(rows: list[list[str]]) -> bool:
    middles = [row[1] if len(row) > 2 and row[2] else "" for row in rows if any(row)]
    return 2 * sum(bool(_IS_A.fullmatch(cell) or _RELATION.fullmatch(cell)) for cell in middles) > len(
        middles
    )

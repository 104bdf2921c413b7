"""The one reader and writer of tables in text: cells between commas, semicolons, tabs, bars or spaces."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files.decoding import REMARK

SEPARATORS = "\t;,|"

_SAMPLE_LINES, _SAMPLE_CHARS = 200, 2_000
# A spreadsheet that expects another separator starts a cell after any of these, quoted or not.
_CELL_START, _FORMULA = r"(\A|[;\t\r\n])", r"""(?=['" ]{0,200}[=+\-@\t\r])"""
_UNGUARDED, _GUARDED = re.compile(_CELL_START + _FORMULA), re.compile(f"{_CELL_START}'{_FORMULA}")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def separator_of(lines: Sequence[str]) -> str:
    """The one that splits most of the first lines alike, or "" if none splits any.

    >>> separator_of(["Pantry, 2nd shelf", "apple;1,5", "pear;2"])
    ';'
    """

    def agreement(separator: str) -> int:
        widths = Counter(len(cells_of(line[:_SAMPLE_CHARS], separator)) for line in lines[:_SAMPLE_LINES])
        return max((count for width, count in widths.items() if width > 1), default=0)

    return max(["", *SEPARATORS], key=lambda separator: agreement(separator) if separator else 0)


def cells_of(line: str, separator: str) -> list[str]:
    """The cells of one line, so that a stray quote cannot swallow the rows below it."""
    if '"' in line and len(line) < csv.field_size_limit() and "\r" not in line.rstrip():
        cells = next(csv.reader([line.strip(" \r\n")], delimiter=separator, skipinitialspace=True), [])
    else:
        cells = line.split(None if separator == " " else separator)
    return [cell.strip() for cell in cells]


def read_rows(lines: Sequence[str], separator: str) -> Iterator[Row]:
    """The rows that are neither empty nor remarks. A quoted cell may span lines."""
    limits.check(sum(line.count(separator) for line in lines), limits.FILE_VALUES, "cells in a file")
    start = 0  # the line on which the row that is being read began

    def feed() -> Iterator[str]:
        nonlocal start
        for number, line in enumerate(lines, 1):
            if start or not REMARK.match(line):
                start = start or number
                yield f"{line}\n"
        if start:
            raise InvalidInput(f"Line {start} opens a quote that is never closed.")

    try:
        for raw in csv.reader(feed(), delimiter=separator, skipinitialspace=True):
            row, start = Row(start, [_unguarded(cell.strip()) for cell in raw]), 0
            if any(row.cells):
                yield row
    except csv.Error as error:
        raise InvalidInput(f"Line {start} cannot be read: {error}. Is a quote left open?") from error


def write_csv(rows: Iterable[Iterable[str]]) -> bytes:
    """CSV in which a spreadsheet finds no formula, whatever separator it expects. `read_rows` undoes the guard.

    >>> print(write_csv([["=1+1", "a;=2+2"]]).decode().strip())
    "'=1+1","a;'=2+2"
    """
    out = io.StringIO()
    plain, quoted = csv.writer(out), csv.writer(out, quoting=csv.QUOTE_ALL)
    for row in rows:
        cells = [_UNGUARDED.sub(r"\1'", cell) for cell in row]
        line = ",".join(cells)
        (quoted if REMARK.match(line) or re.search(r"[;\t|]", line) else plain).writerow(cells)
    return out.getvalue().encode()


def _unguarded(cell: str) -> str:
    return _GUARDED.sub(r"\1", cell) if "'" in cell else cell

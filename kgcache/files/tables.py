"""Tables: cutting text into rows of cells, and the columns of those rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import headings
from kgcache.files.account import some
from kgcache.files.decoding import REMARK
from kgcache.files.headings import CODE
from kgcache.names import normalize

ALL = "(all)"
"""The choice of every sheet or key."""

SAMPLE_LINES = 200
"""How many rows are looked at to tell what a table or a column is like."""

_SAMPLE_CHARS = 2_000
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
    """The separator that splits most of the first lines alike, or "" if none splits any.

    >>> separator_of(["Pantry, 2nd shelf", "apple;1,5", "pear;2"])
    ';'
    """

    def agreement(separator: str) -> int:
        widths = Counter(len(cells_of(line[:_SAMPLE_CHARS], separator)) for line in lines[:SAMPLE_LINES])
        counts = [count for width, count in widths.items() if width > 1]
        return sum(counts) if separator == "\t" else max(counts, default=0)  # no name holds a tab

    return max(["", *"\t;,|"], key=lambda separator: agreement(separator) if separator else 0)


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
            cells = [_GUARDED.sub(r"\1", cell.strip()) if "'" in cell else cell.strip() for cell in raw]
            row, start = Row(start, cells), 0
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


@dataclass(eq=False)
class Column:
    number: int
    heading: str
    cells: list[str]

    @property
    def title(self) -> str:
        return self.heading or str(self.number)

    @cached_property
    def values(self) -> set[str]:
        return {cell for cell in self.cells if cell}

    @property
    def is_unique(self) -> bool:
        return len(self.values) == len(self.cells)

    @cached_property
    def is_words(self) -> bool:
        return self.share(CODE) <= 0.5 and headings.stem(self.heading).rpartition(" ")[2] != "id"

    def share(self, pattern: re.Pattern[str]) -> float:
        """How much of the column matches `pattern`, going by cells from all over it."""
        filled = [cell for cell in self.cells if cell]
        sample = filled[:: len(filled) // SAMPLE_LINES + 1]
        return sum(bool(pattern.fullmatch(cell)) for cell in sample) / (len(sample) or 1)


@dataclass
class Table:
    columns: list[Column]
    """Those that are not empty."""
    lines: list[int]
    unit: str = "Line"
    """What `lines` counts."""
    headed: bool = False
    child_first: bool | None = True
    """Which way pairs of this form run when the pairs themselves do not show it."""

    @classmethod
    def of(cls, rows: Sequence[Row], header: Sequence[str] = (), unit: str = "Line") -> "Table":
        width = max((len(row.cells) for row in rows), default=0)
        limits.check(width, limits.FILE_COLUMNS, "columns in a file")
        limits.check(width * len(rows), limits.FILE_VALUES, "cells in a file")
        chars = sum(len(cell) for _, cells in rows for cell in cells)  # one value may stand in many rows
        limits.check(chars, 2 * limits.TREE_BYTES, "characters in a file's cells")
        titles = [*header, *[""] * width]
        columns = (Column(at + 1, titles[at], cells_at(at, rows)) for at in range(width))
        if not (filled := [column for column in columns if any(column.cells)]):
            raise InvalidInput("The file lists nothing, or only headings.")
        return cls(filled, [row.line for row in rows], unit, bool(header))

    @property
    def titles(self) -> list[str]:
        return [column.title for column in self.columns]

    def others(self, *but: Column | None) -> list[Column]:
        numbers = {column.number for column in but if column}
        return [column for column in self.columns if column.number not in numbers]

    def words(self, *but: Column | None) -> list[Column]:
        """The columns that could hold names."""
        return [column for column in self.others(*but) if column.is_words]

    def only_other(self, *but: Column | None) -> Column | None:
        return only(self.words(*but)) or only(self.others(*but))

    def find(self, words: Sequence[str], among: Sequence[Column], partly: bool = True) -> Column | None:
        at = headings.find([column.heading for column in among], words, partly) if self.headed else None
        return None if at is None else among[at]

    def named(self, title: str | None) -> Column | None:
        """The column with this heading or number."""
        wanted = normalize(title or "")
        found = [column for column in self.columns if wanted and normalize(column.heading) == wanted]
        return next(iter(found or [column for column in self.columns if str(column.number) == wanted]), None)

    def whole(self, column: Column, what: str) -> list[str]:
        """The cells of a column that may have no gaps."""
        if "" in column.cells:
            raise InvalidInput(f"{self.unit} {self.lines[column.cells.index('')]} has no {what}.")
        return column.cells

    def first_row(self) -> str:
        return f"{self.unit} {self.lines[0]} has {some([column.cells[0][:30] for column in self.columns])}."


def only(columns: Sequence[Column]) -> Column | None:
    return columns[0] if len(columns) == 1 else None


def cells_at(at: int, rows: Iterable[Row]) -> list[str]:
    return [cells[at] if at < len(cells) else "" for _, cells in rows]

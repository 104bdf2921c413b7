"""Tables: cutting text into rows of cells, and the columns of those rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kgcache import limits
from kgcache.caching import cached_property
from kgcache.errors import InvalidInput
from kgcache.files.account import some
from kgcache.files.headings import CODE, is_among, share, stem
from kgcache.files.marks import ASIDE, REMARK
from kgcache.names import normalize

ALL = "(all)"  # the choice of every sheet or key
SAMPLE_LINES = 200  # how many rows are looked at to tell what a table or a column is like
TITLE_LINES = 3

# A spreadsheet that expects another separator starts a cell after any of these, quoted or not.
_CELL_START, _FORMULA = r"(\A|[;\t\r\n])", r"""(?=['" ]{0,200}[=+\-@\t\r])"""
_UNGUARDED, _GUARDED = re.compile(_CELL_START + _FORMULA), re.compile(f"{_CELL_START}'{_FORMULA}")


class Row(NamedTuple):
    line: int
    cells: list[str]
    unit: str = "Line"  # what `line` counts

    def __str__(self) -> str:
        return f"{self.unit} {self.line} ({some(self.filled)})"

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def separator_of(lines: Sequence[str]) -> str:
    """The separator that splits most of the first lines alike, or "" if none splits any."""
    agreement = {"": 0}
    for separator in "\t;,|":
        widths = Counter(len(cells_of(line[:2_000], separator)) for line in lines[:SAMPLE_LINES])
        counts = [count for width, count in widths.items() if width > 1]
        agreement[separator] = sum(counts) if separator == "\t" else max([0, *counts])  # no name holds a tab
    return max(agreement, key=agreement.__getitem__)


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
    reader = csv.reader((f"{line}\n" for line in [*lines, ""]), delimiter=separator, skipinitialspace=True)
    start = 1  # the line on which the row that is being read began
    try:
        for raw in reader:
            if raw and reader.line_num > len(lines):
                raise InvalidInput(f"Line {start} opens a quote that is never closed.")
            cells = [_GUARDED.sub(r"\1", cell.strip()) if "'" in cell else cell.strip() for cell in raw]
            if any(cells) and not REMARK.match(lines[start - 1]):
                yield Row(start, cells)
            start = reader.line_num + 1
    except csv.Error as error:
        raise InvalidInput(f"Line {start} cannot be read: {error}. Is a quote left open?") from error


def write_csv(rows: Iterable[Iterable[str]]) -> bytes:
    """CSV in which a spreadsheet finds no formula, whatever separator it expects. `read_rows` undoes the guard."""
    out = io.StringIO()
    plain, quoted = csv.writer(out), csv.writer(out, quoting=csv.QUOTE_ALL)
    for row in rows:
        line = ",".join(cells := [_UNGUARDED.sub(r"\1'", cell) for cell in row])
        is_marked = REMARK.match(line) or ASIDE.search(line) or re.search(r"[;\t|]", line)
        (quoted if is_marked else plain).writerow(cells)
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
    def is_codes(self) -> bool:
        return self.share(CODE.fullmatch) > 1 / 2

    @cached_property
    def is_words(self) -> bool:
        return not self.is_codes and stem(self.heading).rpartition(" ")[2] != "id"

    def share(self, test: Callable[[str], object]) -> float:
        """How much of the column passes `test`, going by cells from all over it."""
        filled = [cell for cell in self.cells if cell]
        return share(test, filled[:: len(filled) // SAMPLE_LINES + 1])

    def meets(self, other: "Column") -> bool:
        """Whether the two have a value in common, as the children and parents of a deep tree do."""
        return not self.values.isdisjoint(other.values)


@dataclass
class Table:
    columns: list[Column]  # those that are not empty
    rows: Sequence[Row]
    headed: bool = False
    child_first: bool | None = True  # which way pairs of this form run when they do not show it themselves
    empty: Sequence[Column] = ()  # the columns that have only a heading

    @classmethod
    def of(cls, rows: Sequence[Row], header: Sequence[str] = ()) -> "Table":
        width = max([len(header), *(len(row.cells) for row in rows)])
        limits.check(width, limits.FILE_COLUMNS, "columns in a file")
        limits.check(width * len(rows), limits.FILE_VALUES, "cells in a file")
        chars = sum(len(cell) for row in rows for cell in row.cells)  # one value may stand in many rows
        limits.check(chars, 2 * limits.TREE_BYTES, "characters in a file's cells")
        titles = [*header, *[""] * width]
        columns = [Column(at + 1, titles[at], cells_at(at, rows)) for at in range(width)]
        if not (filled := [column for column in columns if any(column.cells)]):
            raise InvalidInput("The file lists nothing, or only headings.")
        empty = [column for column in columns if column.heading and not any(column.cells)]
        return cls(filled, rows, bool(header), empty=empty)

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
        columns = self.words(*but) or self.others(*but)
        return columns[0] if len(columns) == 1 else None

    def find(self, words: Sequence[str], among: Sequence[Column], partly: bool = True) -> Column | None:
        """The column with the likeliest of `words` as its whole heading or, failing that, at either end of it."""
        whole = (column for word in words for column in among if stem(column.heading) == word)
        parts = (column for word in words for column in among if partly and is_among(column.heading, [word]))
        return (next(whole, None) or next(parts, None)) if self.headed else None

    def named(self, title: str | None) -> Column | None:
        """The column with this heading or number."""
        wanted = normalize(title or "")
        found = [column for column in self.columns if wanted and normalize(column.heading) == wanted]
        return next(iter(found or [column for column in self.columns if str(column.number) == wanted]), None)

    def cells(self, column: Column | None) -> list[str]:
        return column.cells if column else [""] * len(self.rows)

    def whole(self, column: Column, what: str) -> list[str]:
        """The cells of a column that may have no gaps."""
        if "" in column.cells:
            raise InvalidInput(f"{self.rows[column.cells.index('')]} has no {what}.")
        return column.cells


def cells_at(at: int, rows: Iterable[Row]) -> list[str]:
    return [row.cells[at] if at < len(row.cells) else "" for row in rows]


def title_length(lines: Sequence[int]) -> int:
    """How many of these numbered lines could be a title: a few, with an empty line under them."""
    return next((at for at in range(1, len(lines[: TITLE_LINES + 1])) if lines[at] > lines[at - 1] + 1), 0)

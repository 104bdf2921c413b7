"""Tables: cutting text into cells, finding the header, and the columns under it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import headings
from kgcache.files.account import Reading, some
from kgcache.files.decoding import REMARK, TITLE_LINES
from kgcache.files.headings import CODE
from kgcache.files.hierarchies import ARROW
from kgcache.lexicon.wordnet import WordNet
from kgcache.names import normalize

ALL = "(all)"
"""The choice of every sheet or key."""

_SAMPLE_LINES, _SAMPLE_CHARS = 200, 2_000
_TITLE_ROWS = 10
_LIST_HEADINGS = headings.THING + headings.words("name, word, term, label, class, category, path, ingredient")
_TOTAL = re.compile(r"(?i)(?:\w+ )?(?:sub)?totals?(?: \w+s| count)?(?:[\W\d]+\w+s)?[\W\d]*|sum:?|average:?")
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
        widths = Counter(len(cells_of(line[:_SAMPLE_CHARS], separator)) for line in lines[:_SAMPLE_LINES])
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
            row, start = Row(start, [_GUARDED.sub(r"\1", cell.strip()) for cell in raw]), 0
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
        sample = filled[:: len(filled) // _SAMPLE_LINES + 1]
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
        columns = (Column(at + 1, titles[at], _cells_at(at, rows)) for at in range(width))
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


def tabulate(rows: Sequence[Row], reading: Reading, unit: str = "Line", headed: bool = False) -> Table:
    """The rows under their header, if they have one, without the titles, totals and footnotes around them."""
    if not rows:
        raise InvalidInput("The file lists nothing.")
    at, likely = (0, True) if headed else find_header(rows, reading)
    question = f"{unit} {rows[at].line} ({some(rows[at].filled)}) could be a header or data."
    header = rows[at].cells if reading.agree("header", likely, question) else []
    # With no header, only a few lines of one cell that are set off from a wider table are its title.
    if header or (0 < at <= TITLE_LINES and rows[at].filled[1:] and rows[at].line > rows[at - 1].line + 1):
        reading.skip("as a title", [cell for row in rows[:at] for cell in row.filled])
        reading.skip("as headings", header)
        rows = [row for row in rows[at + bool(header) :] if row.cells != header or not row.filled[1:]]
    for line, cells in rows if header else ():
        if any(cells[len(header) :]):
            raise InvalidInput(
                f"{unit} {line} has {len(cells)} cells ({some(cells)}) under {len(header)} headings. "
                "Give every column a heading, or quote text that holds the separator."
            )
    return Table.of(_without_footers(rows, reading), header, unit)


def find_header(rows: Sequence[Row], reading: Reading) -> tuple[int, bool | None]:
    """The row likeliest to be the header, and whether it is. None means that only the user can tell."""
    options, wordnet = reading.options, reading.lexicon.wordnet
    titles = (options.column, options.parent_column, options.label_column)
    named = {normalize(title) for title in titles if title and not title.isdigit()}
    first = next((at for at, row in enumerate(rows) if row.filled[1:]), None)
    is_list, top = first is None, list(enumerate(rows[:_TITLE_ROWS]))
    told = ((at, True) for at, row in top if named & {*map(normalize, row.filled)})
    known = ((at, _heads_list(at, rows) if is_list else _heads_table(at, rows, wordnet)) for at, _ in top)
    for at, verdict in chain(told, known):
        if verdict is not False:
            return at, verdict
    # A list's heading may stand under a title, with an empty line between them.
    gaps = [at for at, (a, b) in enumerate(pairwise(rows[: TITLE_LINES + 1]), 1) if b.line > a.line + 1]
    starts = [*gaps[:1], 0] if first is None else [first]
    odd = (at for at in starts if _stands_out(rows[at], rows[at + 1 : at + _SAMPLE_LINES], wordnet))
    return next(((at, None) for at in odd), (starts[-1], False))


def _heads_table(at: int, rows: Sequence[Row], wordnet: WordNet) -> bool | None:
    """Whether a row has known headings, or a word above a column of numbers."""
    row, below = rows[at], rows[at + 1 : at + 21]
    indexed = at == 0 and len(row.cells) == 2 and not row.cells[0]  # pandas gives its index no heading
    is_path = at and rows[0].filled == row.filled[:1]
    if len(row.filled) + indexed < 2 or is_path or any(map(CODE.fullmatch, row.filled)):
        return False
    roles, alone = [*{*map(headings.role, row.filled)} - {None}], _is_alone(row, rows[:_SAMPLE_LINES])
    unknown = [c for c in row.filled if not headings.role(c) and headings.stem(c) not in headings.DETAIL]
    alike = [above.line for above in rows[:at] if len(above.filled) >= len(row.filled)]
    # One row like it just above may be a title with a comma in it. More of them are data.
    if roles[1:] and (alone or not at or not unknown) and sum(line >= row.line - 2 for line in alike) < 2:
        return len(alike) <= TITLE_LINES
    if alike[1:] or row.line - 1 in alike:
        return False
    columns = {word: [*filter(None, _cells_at(n, below))] for n, word in enumerate(row.cells)}
    if any(cells and all(map(CODE.fullmatch, cells)) for cells in columns.values()):
        return True
    doubtful = (headings.is_peer(wordnet, word, columns[word]) for word in unknown if word.islower())
    sure = headings.role(row.filled[0]) == "name" or not any(doubtful)  # "key,drawer" may be data
    return bool(roles and alone) and (sure or None)


def _heads_list(at: int, rows: Sequence[Row]) -> bool | None:
    """Whether a line is a known heading. Below the first line, "object" is just a name."""
    word = headings.stem(cell := rows[at].filled[0])
    first, _, last = word.rpartition(" ")
    known = word in _LIST_HEADINGS or (last in ("name", "label") and first in (*_LIST_HEADINGS, "display"))
    if not known or at > TITLE_LINES or (at and cell == word != "name"):
        return False
    gaps = [after.line > before.line + 1 for before, after in pairwise(rows[: at + 2])]
    return at == 0 or gaps[at - 1 :] == [True, False] or (None if at == 1 else False)


def _stands_out(row: Row, below: Sequence[Row], wordnet: WordNet) -> bool:
    """Whether a row of unknown words is unlike those below it."""
    if not _is_alone(row, below) or any(map(CODE.fullmatch, row.filled)) or ARROW.search(below[0].cells[0]):
        return False
    uses = Counter(cell for other in below for cell in set(other.filled))
    grouped = len(below) > 3 and all(any(uses[cell] > 1 for cell in other.filled) for other in below)
    if grouped and (len(below) > 7 or not headings.is_thing(wordnet, row.filled[0])):
        return True  # every other row shares its class with some row
    set_off = len(below) > 2 and below[0].line > row.line + 1 and below[1].line == below[0].line + 1
    cells = ([*filter(None, _cells_at(at, below[:30]))] for at in range(5))
    columns = [column for column in zip(row.cells, cells, strict=False) if all(column)]
    may_head = any(headings.may_head(wordnet, *column, set_off) for column in columns)
    return may_head and not headings.is_peer(wordnet, *columns[0])


def _is_alone(row: Row, rows: Sequence[Row]) -> bool:
    """Whether no other row has any of its words. In data such as "fruit,object", the words come again."""
    words, others = set(map(str.casefold, row.filled)), [other for other in rows if other.cells != row.cells]
    return bool(others) and not any(cell.casefold() in words for other in others for cell in other.cells)


def _without_footers(rows: Sequence[Row], reading: Reading) -> Sequence[Row]:
    """Footnotes are lines of one cell, set off from the end of a wider table. Totals may stand anywhere."""
    end = max((at for at, row in enumerate(rows, 1) if row.filled[1:]), default=len(rows))
    if 0 < len(rows) - end <= TITLE_LINES and rows[end].line > rows[end - 1].line + 1:
        reading.skip("as a footnote", [row.filled[0] for row in rows[end:]])
        rows = rows[:end]
    totals = {at: row.filled for at, row in enumerate(rows) if at and _is_total(row.filled, row is rows[-1])}
    reading.skip("as a total", [cell for cells in totals.values() for cell in cells])
    return [row for at, row in enumerate(rows) if at not in totals]


def _is_total(cells: list[str], last: bool) -> bool:
    """The word must stand in the last row, or in the first cell and with figures after it."""
    words = [cell for cell in cells if not re.match(r"\W*(\d|$)", cell)]
    is_marked = bool(words) and all(_TOTAL.fullmatch(word[:60]) for word in words)
    return is_marked and (last or (cells[0] == words[0] and "total" in cells[0].lower() and len(cells) > 1))


def _cells_at(at: int, rows: Iterable[Row]) -> list[str]:
    return [cells[at] if at < len(cells) else "" for _, cells in rows]

"""A table as columns, whatever file it came from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import headings
from kgcache.files.account import Reading
from kgcache.files.tables import Row
from kgcache.names import normalize

OFFSET = re.compile(r"n\d{8}|\d{8}-n")
WORDNET_ID = re.compile(rf"{OFFSET.pattern}|(?:wn:)?[^\s.]{{1,80}}\.n\.\d\d")
ID = re.compile(
    rf"\d+|{WORDNET_ID.pattern}|[A-Za-z]{{1,9}}[:_]?\d{{3,}}|Q\d+|/[a-z]/[a-z]*\d\w*|\w{{2,9}}://\S+"
)
CODE = re.compile(rf"{ID.pattern}|[-+.]?\d[\d.,:/%-]*(?:[eE][-+]?\d+)?|(?i:true|false)")
"""Ids, numbers and flags: all that is no name."""

CHILD_FIRST, PARENT_FIRST = "child-first", "parent-first"
_SAMPLE = 500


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
        return self.share(CODE) <= 0.5 and headings.key(self.heading).rpartition(" ")[2] != "id"

    def numbers(self, other: "Column") -> bool:
        """Whether the two are just names and their ids, so that neither groups the other."""
        return self.is_words != other.is_words and all(
            10 * len(c.values) > 9 * len(c.cells) for c in (self, other)
        )

    def share(self, pattern: re.Pattern[str]) -> float:
        """How much of the column is like `pattern`, going by cells from all over it."""
        filled = [cell for cell in self.cells if cell]
        sample = filled[:: len(filled) // _SAMPLE + 1]
        return sum(bool(pattern.fullmatch(cell)) for cell in sample) / (len(sample) or 1)


@dataclass
class Table:
    columns: list[Column]
    """Those that are not empty."""
    lines: list[int]
    unit: str = "Line"
    """What `lines` counts."""
    headed: bool = False
    direction: str | None = CHILD_FIRST
    """Which way pairs of this form run when the pairs themselves do not show it."""

    @classmethod
    def of(cls, rows: Sequence[Row], header: Sequence[str] = (), unit: str = "Line") -> "Table":
        if not rows:
            raise InvalidInput("The file lists nothing, or only headings.")
        width = max(len(row.cells) for row in rows)
        limits.check(width, limits.FILE_COLUMNS, "columns in a file")
        limits.check(width * len(rows), limits.FILE_VALUES, "cells in a file")
        chars = sum(len(cell) for _, cells in rows for cell in cells)  # one value may stand in many rows
        limits.check(chars, 2 * limits.TREE_BYTES, "characters in a file's cells")
        titles = [*header, *[""] * width]
        columns = (
            Column(at + 1, titles[at], [cells[at] if at < len(cells) else "" for _, cells in rows])
            for at in range(width)
        )
        if not (filled := [column for column in columns if any(column.cells)]):
            raise InvalidInput("The file lists nothing.")
        return cls(filled, [row.line for row in rows], unit, bool(header))

    def words(self, *but: Column | None) -> list[Column]:
        """The columns that could hold names."""
        return [column for column in self.others(*but) if column.is_words]

    def others(self, *but: Column | None) -> list[Column]:
        numbers = {column.number for column in but if column}
        return [column for column in self.columns if column.number not in numbers]

    def names(self, *but: Column | None) -> list[Column]:
        """Those of `words` that are not headed as classes, such as "category name"."""
        return [column for column in self.words(*but) if headings.role(column.heading) != "class"]

    def only_other(self, *but: Column | None) -> Column | None:
        return only(self.words(*but)) or only(self.others(*but))

    def find(self, words: Sequence[str], among: Sequence[Column], partly: bool = True) -> Column | None:
        at = headings.find([column.heading for column in among], words, partly) if self.headed else None
        return None if at is None else among[at]

    def named(self, title: str) -> Column | None:
        """The column with this heading or number."""
        by_heading = (
            column for column in self.columns if normalize(column.heading) == normalize(title) != ""
        )
        return next(by_heading, None) or next(
            (c for c in self.columns if str(c.number) == title.strip()), None
        )

    def choose(self, reading: Reading, option: str, likely: Column | None, question: str) -> Column:
        """The column that the user names under `option`, or else the `likely` one."""
        if asked := getattr(reading.options, option):
            likely, question = self.named(asked), f"No column is headed {asked[:60]!r}."
        reading.take(
            option,
            [column.title for column in self.columns],
            likely.title if likely else None,
            f"{question} {self.first_row()}",
        )
        assert likely
        return likely

    def whole(self, column: Column, what: str) -> list[str]:
        """The cells of a column that may have no gaps."""
        if "" in column.cells:
            raise InvalidInput(f"{self.unit} {self.lines[column.cells.index('')]} has no {what}.")
        return column.cells

    def first_row(self) -> str:
        """For a question about columns."""
        cells = [repr(column.cells[0][:30]) for column in self.columns[:5]]
        return f"{self.unit} {self.lines[0]} has {', '.join(cells)}{', …' * (len(self.columns) > 5)}."


def only(columns: Sequence[Column]) -> Column | None:
    return columns[0] if len(columns) == 1 else None

"""Rows that add up a table. They are known by the word "total", or else by their figures."""

import math
import re
from collections.abc import Sequence

from kgcache.files import headings
from kgcache.files.account import Reading, some
from kgcache.files.tables import Row, cells_at
from kgcache.lexicon.wordnet import WordNet

_TOTAL = re.compile(r"(?i)(?:\w+ )?(?:sub)?totals?(?: \w+s| count)?(?:[\W\d]+\w+s)?[\W\d]*|sum:?|average:?")
_COUNT = re.compile(r"(?:.*: *|\()?(\d+)(?: +\w+)?\)?")  # "3", "3 items" or "Count: 3"
_FIGURE = re.compile(r"\W*(\d|$)")
_AMOUNT = re.compile(r"[$€£]? ?(-?\d[\d,. ]{0,20}?)(?:[.,](\d{1,2}))? ?[$€£%]?")
_BEYOND_CHANCE = 100  # a smaller sum is too easily also a quantity


def without_totals(rows: Sequence[Row], header: Sequence[str], reading: Reading, unit: str) -> Sequence[Row]:
    if len(rows) < 2:
        return rows
    last, totals = rows[-1], {row.line: row for row in rows[:-1] if _is_subtotal(row)}
    data = [row for row in rows[:-1] if row.line not in totals]
    likely = _says_total(last) or _adds_up(last, data, header, reading.lexicon.wordnet)
    if likely is not False:
        totals[last.line] = last
    question = f"{unit} {last.line} ({some(last.filled)}) could be a total or data."
    if not totals or not reading.agree("total", None if likely is None else True, question):
        return rows
    reading.skip("as a total", [cell for row in totals.values() for cell in row.filled])
    return [row for row in rows if row.line not in totals]


def has_sum(rows: Sequence[Row]) -> bool:
    """Whether the last row both says that it is a total and holds the sum of a column."""
    cells = enumerate(rows[-1].cells[:30]) if rows and _says_total(rows[-1]) else ()
    return any(_is_sum(cell, cells_at(at, rows[:-1])) for at, cell in cells)


def _says_total(row: Row) -> bool:
    words = _words(row)
    return bool(words) and all(_TOTAL.fullmatch(word[:60].strip("*")) for word in words)


def _is_subtotal(row: Row) -> bool:
    """Above the last row, the word must stand in the first cell and have figures after it."""
    return "total" in next(filter(None, row.cells), "").lower() and bool(row.filled[1:]) and _says_total(row)


def _adds_up(row: Row, above: Sequence[Row], header: Sequence[str], wordnet: WordNet) -> bool | None:
    """Whether the row's first figure is the sum or the count of those above. None means that it may be chance."""
    words = [cell for cell in row.filled if re.search(r"[^\W\d]", cell)]
    figures = [at for at, cell in enumerate(row.cells) if re.search(r"\d", cell)]
    if len(above) < 2 or len(words) > 1 or not figures or any(headings.is_thing(wordnet, w) for w in words):
        return False
    at = figures[0]
    cell, cells = row.cells[at][:60], cells_at(at, above)
    among_things = headings.are_things(wordnet, [word for other in above[:30] for word in _words(other)[:1]])
    if not re.search(r"\d", "".join(cells)):  # the other rows have words here, or nothing
        count = _COUNT.fullmatch(cell)
        if not count or int(count[1]) != len(above):
            return False
        return True if among_things and cell.isdigit() else None
    if (header[at:] and headings.role(header[at])) or not _is_sum(
        cell, cells
    ):  # ids and labels are not added
        return False
    if among_things and not words:  # the row has no name to lose
        return True
    return True if among_things and len(above) > 2 and (_amount(cell) or 0) >= _BEYOND_CHANCE else None


def _is_sum(cell: str, above: Sequence[str]) -> bool:
    """Numbers that count up are ids, even though 3 is the sum of 1 and 2."""
    if (total := _amount(cell)) is None:
        return False
    amounts = [amount for other in above if other and (amount := _amount(other)) is not None]
    if len(amounts) < 2 or total <= max(amounts) or total - 1 == amounts[-1] == amounts[-2] + 1:
        return False
    return math.isclose(total, sum(amounts), abs_tol=0.005)


def _amount(cell: str) -> float | None:
    """One or two digits after the last point or comma are decimals, and other marks group the thousands."""
    found = _AMOUNT.fullmatch(cell)
    return float(f"{re.sub('[,. ]', '', found[1])}.{found[2] or 0}") if found else None


def _words(row: Row) -> list[str]:
    return [cell for cell in row.filled if not _FIGURE.match(cell)]

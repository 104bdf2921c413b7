"""Pairs with no separator but spaces, a dash, an arrow or "is a"."""

import re
from collections.abc import Sequence

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import headings
from kgcache.files.account import Reading
from kgcache.files.columns import CHILD_FIRST, CODE, Table
from kgcache.files.decoding import Line
from kgcache.files.header import tabulate
from kgcache.files.lists import BULLET
from kgcache.files.tables import Row, cells_of
from kgcache.pacing import paced

ARROW = re.compile("->|→")
_IS_A = re.compile(r" (?i:is[ _-]?an?|<) ")
_GAP = re.compile(rf"{ARROW.pattern}|{_IS_A.pattern}| [-=] |\t| {{2,}}")


def is_pair(text: str) -> bool:
    """A third word is a weight, or else a fault that `read_spaced` names."""
    return len(_cells(text)) in (2, 3) and not BULLET.match(text.strip())


def read_spaced(lines: Sequence[Line], reading: Reading) -> Table:
    limits.check(sum(text.count(" ") for _, text in lines), limits.FILE_VALUES, "words in a file")
    rows = [Row(number, _cells(text)) for number, text in paced(lines)]
    for (number, text), (_, cells) in zip(lines, rows, strict=True):
        if cells[2:] and not any(map(CODE.fullmatch, cells)) and not all(map(headings.role, cells)):
            raise InvalidInput(
                f"Line {number} ({text[:60]!r}) has {len(cells)} words, so where it divides is unclear. "
                "Quote the names that hold a space, or put a comma between the two on every line."
            )
    table = tabulate([row for row in rows if row.filled], reading)
    table.direction = CHILD_FIRST if _IS_A.search(lines[-1].text) else None
    return table


def _cells(text: str) -> list[str]:
    """Cut at every space only where nothing plainer divides the line."""
    parts = _GAP.split(text.strip(), limits.FILE_COLUMNS)
    return [part.strip() for part in parts if part.strip()] if parts[1:] else cells_of(text, " ")

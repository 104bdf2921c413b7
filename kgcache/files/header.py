"""Which row of a table is its header, and which are titles or footnotes."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from kgcache.errors import InvalidInput
from kgcache.files import headings
from kgcache.files.account import Reading, some
from kgcache.files.columns import CODE, Table
from kgcache.files.decoding import TITLE_LINES, Line, skip_title
from kgcache.files.tables import Row
from kgcache.names import normalize

_TITLE_ROWS = 10
_PATTERN_ROWS = 8  # fewer rows show no pattern for the first to break
_LIST_HEADINGS = (
    "name",
    "object",
    "item",
    "entity",
    "noun",
    "word",
    "term",
    "label",
    "class",
    "category",
    "path",
)


def tabulate(rows: Sequence[Row], reading: Reading) -> Table:
    """The rows under their header, if they have one."""
    wide = any(len(row.filled) > 1 for row in rows)
    find = _table_header if wide else _list_header
    at, likely = _asked_for(rows, reading) or (find(rows) if rows else (0, False))
    question = f"Line {rows[at].line} ({some(rows[at].filled)}) could be a header or data." if rows else ""
    if rows and reading.agree("header", likely, question):
        header, body = rows[at], [row for row in rows[at + 1 :] if not wide or row.cells != rows[at].cells]
        reading.note("Skipped above the header", [" ".join(row.filled) for row in rows[:at]])
        for line, cells in body:
            if any(cells[len(header.cells) :]):
                raise InvalidInput(
                    f"Line {line} has {len(cells)} cells ({some(cells)}) under {len(header.cells)} headings. "
                    "Give every column a heading, or quote text that holds the separator."
                )
        return Table.of(_without_footer(body, reading), header.cells)
    if wide:
        first = [Line(row.line, " ".join(row.filled)) for row in rows[: TITLE_LINES + 1]]
        rows = rows[skip_title(first, lambda index: len(rows[index].filled) > 1, reading) :]
    return Table.of(_without_footer(rows, reading))


def _asked_for(rows: Sequence[Row], reading: Reading) -> tuple[int, bool] | None:
    """The row that holds a heading which the user named."""
    options = reading.options
    named = {normalize(t) for t in (options.column, options.parent_column, options.label_column) if t}
    named = {title for title in named if not title.isdigit() and title != "all"}
    found = (at for at, row in enumerate(rows[:_TITLE_ROWS]) if named & set(map(normalize, row.cells)))
    return next(((at, True) for at in found), None) if named else None


def _table_header(rows: Sequence[Row]) -> tuple[int, bool | None]:
    """The likeliest row, and whether it is the header: None if it may well be."""
    first = next(at for at, row in enumerate(rows) if len(row.filled) > 1)
    for at, row in enumerate(rows[:_TITLE_ROWS]):
        indexed = at == 0 and len(row.cells) == 2 and not row.cells[0]  # pandas leaves its index unheaded
        if len(row.filled) + indexed < 2 or any(map(CODE.fullmatch, row.filled)):
            continue
        roles = {headings.role(cell) for cell in row.filled} - {None}
        alike = [above for above in rows[:at] if len(above.filled) >= len(row.filled)]
        leading = sum(above.line >= row.line - 2 for above in alike)
        # One row like it above may be a title with a comma; more are data.
        if len(roles) > 1 and leading < 2 and len(alike) <= TITLE_LINES:
            return at, True
        follows = len(alike) > 1 or any(above.line == row.line - 1 for above in alike)
        if not follows and (_heads_codes(row, rows[at + 1 :]) or (roles and _stands_apart(row, rows))):
            return at, True
    uses = Counter(cell for row in rows for cell in set(row.filled))
    others = [any(uses[cell] > 1 for cell in row.filled) for row in rows[first + 1 :]]
    odd = len(others) >= _PATTERN_ROWS and all(others) and not any(map(CODE.fullmatch, rows[first].filled))
    return first, None if odd and _stands_apart(rows[first], rows) else False


def _heads_codes(row: Row, below: Sequence[Row]) -> bool:
    """A word above a column of numbers."""
    columns = (
        [r.cells[at] for r in below[:20] if at < len(r.cells) and r.cells[at]] for at in range(len(row.cells))
    )
    return any(cells and all(map(CODE.fullmatch, cells)) for cells in columns)


def _stands_apart(row: Row, rows: Sequence[Row]) -> bool:
    """In data such as "fruit,object", the words come again."""
    words = set(map(str.casefold, row.filled))
    others = [other for other in rows if other.cells != row.cells]
    return bool(others) and not any(cell.casefold() in words for other in others for cell in other.cells)


def _list_header(rows: Sequence[Row]) -> tuple[int, bool | None]:
    """Below the first line "object" is a name. Only "name" or "objects" may head a list under its title."""
    for at, row in enumerate(rows[: TITLE_LINES + 1]):
        (cell,) = row.filled
        word = headings.key(cell)
        if word not in _LIST_HEADINGS and not word.endswith((" name", " label")):
            continue
        if at == 0:
            return 0, word in _LIST_HEADINGS or word.split()[0] in (*_LIST_HEADINGS, "display")
        spaced = [after.line > before.line + 1 for before, after in pairwise(rows[: at + 2])]
        if word == "name" or (word != normalize(cell) and word in _LIST_HEADINGS):
            if spaced[at - 1 :] == [True, False]:
                return at, True
            if at == 1 and word == "name":
                return at, None
    return 0, False


def _without_footer(rows: Sequence[Row], reading: Reading) -> Sequence[Row]:
    """A line or two of one cell, set off from a table whose rows have more."""
    for count in range(1, min(TITLE_LINES, len(rows) - 1) + 1):
        if len(rows[-count].filled) > 1:
            break
        if rows[-count].line > rows[-count - 1].line + 1 and len(rows[-count - 1].filled) > 1:
            reading.note("Skipped as a footnote", [row.filled[0] for row in rows[-count:]])
            return rows[:-count]
    return rows

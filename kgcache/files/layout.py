"""Which rows of a table are data, and which are its title, header, section headings, totals or footnotes.

A row is left out if its words show what it is. If it is only unlike the other rows, the user is asked.
"""

import math
import re
from bisect import bisect
from collections.abc import Sequence

from kgcache.errors import InvalidInput
from kgcache.files.account import Reading, some
from kgcache.files.headings import CODE, LEVEL, THING, Nouns, could_be_name, role, stem, words
from kgcache.files.marks import ARROW, bare
from kgcache.files.tables import SAMPLE_LINES, TITLE_LINES, Column, Row, Table, cells_at, title_length
from kgcache.names import normalize

_LIST_HEADINGS = THING + words("name, word, term, label, class, category, path, ingredient, inventory")
_LIST_HEADING = re.compile("(?:{}|display(?= ))(?: name| label)?".format("|".join(_LIST_HEADINGS)))
_TOTAL = re.compile(
    r"(?i)(?:\w+ )?(?:sub)?totals?(?: \w+s| count)?(?:[\W\d]+\w+s)?[\W\d]*|\(?(?:all|\d+) (?:item|row)s\)?"
    r"|(?:sum|average|overall|gesamt|summe|somme|suma|totale|totaal|итого|合计):?"
)
_SECTION = re.compile(r".+:|\[[^][]+\]|([-=*])\1.*\1\1")  # "Fruit:", "[Fruit]" or "== Fruit =="


def tabulate(rows: Sequence[Row], reading: Reading, headed: bool = False) -> Table:
    """The rows of data, under their header if they have one."""
    if not rows:
        raise InvalidInput("The file lists nothing.")
    at, likely = (0, True) if headed else find_header(rows, reading)
    headed = reading.agree("header", likely, f"{rows[at]} could be a header or data.")
    header = rows[at].cells if headed else []
    # With no header, only a few lines of one cell that are set off from a wider table are its title.
    if headed or (0 < at <= TITLE_LINES and rows[at].filled[1:] and _is_apart(at, rows)):
        reading.skip("as a title", [cell for row in rows[:at] for cell in row.filled])
        reading.skip("as headings", header)
        rows = _without_repeats(rows[at + 1 :], rows[: at + 1], reading) if headed else rows[at:]
    elif not reading.options.header and _is_foreign(rows[0], reading.nouns):
        reading.note("This first row could be a heading in another language, but is data", rows[0].filled)
    if header and (wider := next((row for row in rows if any(row.cells[len(header) :])), None)):
        cure = "Give every column a heading, or quote text that holds the separator."
        raise InvalidInput(f"{wider} has {len(wider.cells)} cells under {len(header)} headings. {cure}")
    end = max((at + 1 for at, row in enumerate(rows) if row.filled[1:]), default=0)
    if end and 0 < len(rows) - end <= TITLE_LINES and _is_apart(end, rows):
        rows = _without(rows[end:], rows, "as a footnote", reading)
    table = _in_sections(without_totals(rows, header, reading), header, reading)
    # A list loses every bullet and quote. A typed table loses those that half of a column's cells have.
    for column in table.columns if not (end and headed) else ():
        lettered = bool(re.match(r"(?i)(a\. .*\nb|i\. .*\nii)\. ", "\n".join(column.cells[:2])))
        if not end or column.share(lambda cell: bare(cell) != cell) >= 1 / 2:
            column.cells = [reading.divide(cell, [bare(cell, lettered)])[0] for cell in column.cells]
    return table


def find_header(rows: Sequence[Row], reading: Reading) -> tuple[int, bool | None]:
    """The row likeliest to be the header, and whether it is. None means that only the user can tell."""
    titles = (reading.options.column, reading.options.parent_column, reading.options.label_column)
    named = {normalize(title) for title in titles if title and not title.isdigit()}
    if rows[1:] and not rows[0].cells[0] and rows[1].cells[0] in ("0", "1"):  # pandas' index has no heading
        return 0, True
    for at, row in enumerate(rows[:10]):
        is_known = len({*map(role, row.filled)} - {None}) > 1 and not any(map(CODE.fullmatch, row.filled))
        # One row as wide just above may be a title with a comma in it. Two are data.
        above = [other for other in rows[:at] if len(other.filled) >= len(row.filled)]
        is_first = len(above) <= TITLE_LINES and (not above[1:] or row.line > above[-2].line + 2)
        is_data = at and _recurs(row, rows) and not all(map(role, row.filled))
        if named & {*map(normalize, row.filled)} or (is_known and is_first and not is_data):
            return at, True
    first = next((at for at, row in enumerate(rows) if row.filled[1:]), 0)
    title = title_length([row.line for row in rows[:10]])
    is_title = title > first and not any(reading.nouns.is_thing(row.filled[0]) for row in rows[1:title])
    for at in (title, first) if is_title else (first,):
        if (likely := _is_header(rows[at : at + SAMPLE_LINES], reading.nouns)) is not False:
            return (at + 1, None) if not likely and rows[2:] and _heads_list(rows[at + 1]) else (at, likely)
    return first, False


def _heads_list(row: Row) -> bool:
    """Whether it is a known heading for a list. Below the first line, "object" is just a name."""
    word, is_known = row.filled[0], _LIST_HEADING.fullmatch(stem(row.filled[0])) and not row.filled[1:]
    return bool(is_known) and (row.line == 1 or word != stem(word) or word == "name")


def _is_header(rows: Sequence[Row], nouns: Nouns) -> bool | None:
    """Whether the first row has a known heading, or a word above numbers. None if it only stands out."""
    row, below = rows[0], [other for other in rows if other.cells != rows[0].cells]
    columns = [(word, [*filter(None, cells_at(at, below[:30]))]) for at, word in enumerate(row.cells)]
    numbers = [word for word, cells in columns if cells and all(map(CODE.fullmatch, cells))]
    if any(map(CODE.fullmatch, row.filled)):
        return all(LEVEL.fullmatch(stem(word)) for word in row.filled) and not _recurs(row, rows)
    if (any(numbers) and row.filled[1:]) or _heads_list(row):
        return True
    if below and ARROW.search(below[0].cells[0]):  # above paths, a line is their root unless it stands apart
        return _is_apart(1, rows) and not ARROW.search(row.cells[0])
    if not below or below[0].line == row.line or _recurs(row, rows) or 0 in _section_heads(rows, nouns):
        return False
    if row.filled[1:] and any(map(role, row.filled)):  # it may still be data, as "key,drawer" is
        return role(row.filled[0]) == "name" or all(role(c) or not c.islower() for c in row.filled) or None
    named = [(word, names) for word, names in columns if word and names][:5]
    is_apart = len(below) > 2 and _is_apart(1, rows) and not _is_apart(2, rows)
    is_foreign = row.filled[1:] and _is_foreign(row, nouns) and not row.filled[0].islower()
    # A header has capitals in every cell. One capital alone may belong to a name, as in "Italian sword".
    has_capitals = all(re.match(r"[A-ZÀ-Þ](?:[a-z]|[A-Z]{3})", word) for word, _ in named)
    has_capitals &= any(all(name[0].islower() for name in names) for _, names in named)
    stands_out = any(is_apart or is_foreign or has_capitals or nouns.may_head(*column) for column in named)
    return None if stands_out and not nouns.is_peer(*named[0]) else False


def _without_repeats(rows: Sequence[Row], above: Sequence[Row], reading: Reading) -> Sequence[Row]:
    """Joined files and printed pages repeat the header and its title. In a list, "name" may also be a name."""
    headings = {"\t".join(row.filled).casefold() for row in above}
    repeats = [row for row in rows if "\t".join(row.filled).casefold() in headings]
    likely = all(row.filled[1:] or not row.filled[0].islower() for row in repeats) or None
    if repeats and reading.agree("sections", likely, f"{repeats[0]} could be a heading or data."):
        return _without(repeats, rows, "as repeated headings", reading)
    return rows


def _in_sections(rows: Sequence[Row], header: list[str], reading: Reading) -> Table:
    """Rows that head sections become a column, which gives the rows under them a class."""
    marked = [at for at, row in enumerate(rows) if not row.filled[1:] and _SECTION.fullmatch(row.filled[0])]
    heads = marked or _section_heads(rows, reading.nouns)
    cells = [rows[at].filled[0] for at in heads]
    question = f"{some(cells)} could be names, or the headings of sections."
    if not heads or not reading.agree("sections", bool(marked) or None, question):
        return Table.of(rows, header)
    names = ["", *(reading.divide(cell, [bare(cell).strip(":[]=*- ")])[0] for cell in cells)]
    data = sorted(set(range(len(rows))) - set(heads))
    table = Table.of([rows[at] for at in data], header or ([] if rows[-1].filled[1:] else ["name"]))
    if any(sections := [names[bisect(heads, at)] for at in data]):
        table.columns.append(Column(table.columns[-1].number + 1, "section heading", sections))
    return table


def _section_heads(rows: Sequence[Row], nouns: Nouns) -> list[int]:
    """The rows of one cell that are unlike the next row, if there are several and the first row is one."""

    def is_head(at: int) -> bool:
        word, name = rows[at].filled[0], rows[at + 1].filled[0]
        has_capitals = word[0].isupper() and (name[0].islower() or word[3:].isupper() > name.isupper())
        is_class = (at == 0 or _is_apart(at, rows)) and nouns.are_kinds([name], [word])
        return not rows[at].filled[1:] and bool(rows[at + 1].filled[1:] or has_capitals or is_class)

    heads = [at for at in range(len(rows) - 1) if is_head(at)] if rows[1:] and is_head(0) else []
    if not heads[1:] or len(heads) + sum(bool(row.filled[1:]) for row in rows) not in (len(heads), len(rows)):
        return []  # in a wide table, other rows have only one cell too
    word, name = rows[0].filled[0], cells_at(rows[0].cells.index(rows[0].filled[0]), rows[1:2])[0]
    is_data = not name or nouns.is_peer(word, [name]) or any(word in row.cells for row in rows[1:])
    return heads if could_be_name(word) and not is_data else []


def without_totals(rows: Sequence[Row], header: Sequence[str], reading: Reading) -> Sequence[Row]:
    """A row is a total if it says so. A last row that names no thing and has a column's sum is asked about."""
    totals = [r for r in rows[:-1] if r.filled[1:] and "total" in r.filled[0].lower() and _is_total(r)]
    is_total, may_be = len(rows) > 1 and _is_total(rows[-1]), False
    if rows[2:] and not is_total and not any(map(reading.nouns.is_thing, rows[-1].filled)):
        places = (at for at in range(1, len(rows[-1].cells)) if not any(map(role, header[at : at + 1])))
        texts = (filter(re.compile(r"\d+([.,]\d+)?").fullmatch, cells_at(at, rows)) for at in places)
        figures = ([float(text.replace(",", ".")) for text in column] for column in texts)
        may_be = any(n[2:] and n[-1] not in n[:-1] and math.isclose(n[-1], sum(n[:-1])) for n in figures)
    totals += rows[-1:] if is_total or may_be else []
    if totals and reading.agree("total", None if may_be else True, f"{rows[-1]} could be a total or data."):
        return _without(totals, rows, "as a total", reading)
    return rows


def _is_total(row: Row) -> bool:
    texts = [cell for cell in row.filled if not re.match(r"\W*(\d|$)", cell)] or row.filled[-1:]
    return all(_TOTAL.fullmatch(text[:60]) for text in texts)


def _recurs(row: Row, rows: Sequence[Row]) -> bool:
    """Whether another row has any of its words, as happens in data such as "fruit,object"."""
    others = (cell for other in rows[:SAMPLE_LINES] if other.cells != row.cells for cell in other.cells)
    return not {*map(str.casefold, row.filled)}.isdisjoint(map(str.casefold, others))


def _is_foreign(row: Row, nouns: Nouns) -> bool:
    return all(cell.isalpha() and not nouns.senses(cell) for cell in row.filled)


def _is_apart(at: int, rows: Sequence[Row]) -> bool:
    """Whether an empty line stands above this row."""
    return rows[at].line > rows[at - 1].line + 1


def _without(left_out: Sequence[Row], rows: Sequence[Row], what: str, reading: Reading) -> Sequence[Row]:
    reading.skip(what, [cell for row in left_out for cell in row.filled])
    ids = set(map(id, left_out))  # the names on one line share its number
    return [row for row in rows if id(row) not in ids]

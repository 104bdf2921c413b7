"""Which rows of a table are data, and which are its title, header, section headings, totals or footnotes.

A row is left out if its words show what it is. If it is only unlike the other rows, the user is asked.
"""

import math
import re
from bisect import bisect
from collections import Counter
from collections.abc import Sequence

from kgcache.errors import InvalidInput
from kgcache.files.account import Reading, some
from kgcache.files.headings import CODE, LEVEL, THING, Nouns, could_be_name, role, roles, stem, words
from kgcache.files.marks import ARROW, bare
from kgcache.files.tables import SAMPLE_LINES, TITLE_LINES, Column, Row, Table, cells_at, title_length
from kgcache.names import normalize

_LIST_HEADINGS = THING + words("name, word, term, label, class, category, path")
_LIST_HEADINGS += words("ingredient, inventory, grocery, shopping, packing")
_LIST_HEADING = re.compile("(?:{}|display(?= ))(?: name| label| list)?".format("|".join(_LIST_HEADINGS)))
_TOTAL = re.compile(
    r"""(\w+\ )? (sub)?totals? (\ \w+s | \ count)?   # "Grand total", "Total items"
        ([\W\d]+\w+s)? [\W\d]*                       # "Total: 3 products", "Total (3)"
      | \(? (all|\d+) \ (item|row)s \)?
      | (sum|average|overall|gesamt|summe|somme|suma|totale|totaal|итого|合计) :?""",
    re.VERBOSE | re.IGNORECASE,
)
_FIGURE = re.compile(r"\d+([.,]\d+)?")
_CAPITALIZED = re.compile(r"[A-ZÀ-Þ](?:[a-z]|[A-Z]{3})")  # "Item" or "ITEM", but not "TV"
_LETTERED = re.compile(r"(?i)(a\. .*\nb|i\. .*\nii)\. ")  # the first two lines of such a list
_SECTION = re.compile(r".+:|\[[^][]+\]|([-=*])\1.*\1\1")  # "Fruit:", "[Fruit]" or "== Fruit =="


def tabulate(rows: Sequence[Row], reading: Reading, headed: bool = False) -> Table:
    """The rows of data, under their header if they have one."""
    if not rows:
        raise InvalidInput("The file lists nothing.")
    header, rows = _header_and_data(rows, reading, headed)
    if header and (wider := next((row for row in rows if any(row.cells[len(header) :])), None)):
        cure = "Give every column a heading, or quote text that holds the separator."
        raise InvalidInput(f"{wider} has {len(wider.cells)} cells under {len(header)} headings. {cure}")
    end = max((at + 1 for at, row in enumerate(rows) if row.filled[1:]), default=0)  # after the last wide row
    is_list = not end
    if not is_list and 0 < len(rows) - end <= TITLE_LINES and _is_apart(end, rows):
        rows = _without(rows[end:], rows, "as a footnote", reading)
    table = _in_sections(without_totals(rows, header, reading), header, reading)
    # A list loses every bullet and quote. A typed table loses those that half of a column's cells have.
    for column in table.columns:
        if is_list or (not header and column.share(lambda cell: bare(cell) != cell) >= 1 / 2):
            lettered = bool(_LETTERED.match("\n".join(column.cells[:2])))
            column.cells = [reading.divide(cell, [bare(cell, lettered)])[0] for cell in column.cells]
    return table


def _header_and_data(rows: Sequence[Row], reading: Reading, headed: bool) -> tuple[list[str], Sequence[Row]]:
    at, likely = (0, True) if headed else find_header(rows, reading)
    title = [cell for row in rows[:at] for cell in row.filled]
    if reading.agree("header", likely, f"{rows[at]} could be a header or data."):
        reading.skip("as a title", title)
        reading.skip("as headings", rows[at].cells)
        return rows[at].cells, _without_repeats(rows[at + 1 :], rows[: at + 1], reading)
    # With no header, only a few lines of one cell that are set off from a wider table are its title.
    if 0 < at <= TITLE_LINES and rows[at].filled[1:] and _is_apart(at, rows):
        reading.skip("as a title", title)
        rows = rows[at:]
    first = rows[0].filled
    is_true = reading.nouns.are_kinds(first[:1], first[1:])  # as "apple,fruit" is
    has_new_words = first[1:] and all(map(could_be_name, first)) and not (is_true or _recurs(rows[0], rows))
    if not reading.options.header and (has_new_words or _is_foreign(rows[0], reading.nouns)):
        reading.note("The first row was read as data, though it could be a header", first)
    return [], rows


def find_header(rows: Sequence[Row], reading: Reading) -> tuple[int, bool | None]:
    """The row likeliest to be the header, and whether it is. None means that only the user can tell."""
    titles = (reading.options.column, reading.options.parent_column, reading.options.label_column)
    named = {normalize(title) for title in titles if title and not title.isdigit()}
    if rows[1:] and not rows[0].cells[0] and rows[1].cells[0] in ("0", "1"):  # pandas' index has no heading
        return 0, True
    for at, row in enumerate(rows[:10]):
        if named & {*map(normalize, row.filled)} or _has_known_headings(at, rows):
            return at, True
    first = next((at for at, row in enumerate(rows) if row.filled[1:]), 0)
    title = title_length([row.line for row in rows[:10]])
    is_title = title > first and not any(reading.nouns.is_thing(row.filled[0]) for row in rows[1:title])
    for at in (title, first) if is_title else (first,):
        likely = _is_header(rows[at:], reading.nouns)
        if likely is None and rows[at + 2 :] and _heads_list(rows[at + 1]):  # "Pantry" above "name"
            return at + 1, None
        if likely is not False:
            return at, likely
    return first, False


def _has_known_headings(at: int, rows: Sequence[Row]) -> bool:
    """Whether a row has headings of two kinds, such as "id" and "name", or of levels, and only a title above."""
    cells = rows[at].filled
    are_levels = cells[1:] and all(map(LEVEL.fullmatch, map(stem, cells))) and not _recurs(rows[at], rows)
    if not are_levels and (len(roles(cells)) < 2 or any(map(CODE.fullmatch, cells))):
        return False
    # One row as wide just above may be a title with a comma in it. Two are data.
    above = [row for row in rows[:at] if len(row.filled) >= len(cells)]
    is_first = len(above) <= TITLE_LINES and (not above[1:] or rows[at].line > above[-2].line + 2)
    return is_first and (at == 0 or all(map(role, cells)) or not _recurs(rows[at], rows))


def _heads_list(row: Row) -> bool:
    """Whether it is a known heading for a list. Below the first line, "object" is just a name."""
    word = row.filled[0]
    is_known = not row.filled[1:] and _LIST_HEADING.fullmatch(stem(word))
    return bool(is_known) and (row.line == 1 or word != stem(word) or word == "name")


def _is_header(rows: Sequence[Row], nouns: Nouns) -> bool | None:
    """Whether the first row has a known heading, or a word above numbers. None if it only stands out."""
    row, below = rows[0], [other for other in rows[:SAMPLE_LINES] if other.cells != rows[0].cells]
    columns = [(word, [*filter(None, cells_at(at, below[:30]))]) for at, word in enumerate(row.cells)]
    columns = [(word, cells) for word, cells in columns if word and cells]
    if any(map(CODE.fullmatch, row.filled)):
        return False
    if _heads_list(row) or (row.filled[1:] and any(all(map(CODE.fullmatch, cells)) for _, cells in columns)):
        return True
    if below and not row.filled[1:] and ARROW.search(below[0].cells[0]):  # the paths' root, or their title
        return _is_apart(1, rows) and not ARROW.search(row.cells[0])
    if not below or below[0].line == row.line or _recurs(row, rows):
        return False
    if _is_marked(row) or _section_heads(rows[:SAMPLE_LINES], nouns):
        return False
    if row.filled[1:] and any(map(role, row.filled)):  # it may still be data, as "key,drawer" is
        return role(row.filled[0]) == "name" or all(role(c) or not c.islower() for c in row.filled) or None
    named = [(word, [bare(cell) for cell in cells]) for word, cells in columns[:5]]
    stands_out = named and _stands_out(named, rows, nouns) and not nouns.is_peer(*named[0])
    return None if stands_out or _has_lone_label(rows, nouns) else False


def _stands_out(columns: list[tuple[str, list[str]]], rows: Sequence[Row], nouns: Nouns) -> bool:
    """Whether the first row is unlike the others. `columns` has each of its words, and the names under it."""
    first = rows[0].filled
    is_apart = len(rows) > 3 and _is_apart(1, rows) and not _is_apart(2, rows)
    is_foreign = len(first) > 1 and _is_foreign(rows[0], nouns) and not first[0].islower()
    # A header has capitals in every cell. One capital alone may belong to a name, as in "Italian sword".
    has_capitals = all(_CAPITALIZED.match(word) for word, _ in columns)
    has_capitals &= any(all(name[0].islower() for name in names) for _, names in columns)
    is_heading = any(nouns.may_head(word, names) for word, names in columns if names[1:])
    return is_apart or is_foreign or has_capitals or is_heading


def _has_lone_label(rows: Sequence[Row], nouns: Nouns) -> bool:
    """Whether the first row has a label of its own, while four in five of the other rows share theirs.

    It is data all the same if it names a specific thing, as "apple,fridge" does, or is true, as "bread,food" is.
    """
    for at, label in enumerate(rows[0].cells[:5]):
        name = next((cell for cell in rows[0].filled if cell != label), "")
        if not (label and nouns.is_general(name)) or nouns.are_kinds([name], [label]):
            continue
        counts = Counter(filter(None, cells_at(at, rows[1:])))
        shared = sum(count for count in counts.values() if count > 1)
        if label not in counts and shared >= max(2, 4 / 5 * counts.total()):
            return True
    return False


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
    marked = [at for at, row in enumerate(rows) if _is_marked(row)]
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


def _is_marked(row: Row) -> bool:
    return len(row.filled) == 1 and bool(_SECTION.fullmatch(row.filled[0]))


def _section_heads(rows: Sequence[Row], nouns: Nouns) -> list[int]:
    """The rows of one cell that are unlike the next row, if there are several and the first row is one."""

    def is_head(at: int) -> bool:
        word, name = rows[at].filled[0], rows[at + 1].filled[0]
        has_capitals = word[0].isupper() and (name[0].islower() or word[3:].isupper() > name.isupper())
        is_class = (at == 0 or _is_apart(at, rows)) and nouns.are_kinds([name], [word])
        return not rows[at].filled[1:] and bool(rows[at + 1].filled[1:] or has_capitals or is_class)

    heads = [at for at in range(len(rows) - 1) if is_head(at)] if rows[1:] and is_head(0) else []
    wide = sum(bool(row.filled[1:]) for row in rows)
    if not heads[1:] or 0 < wide < len(rows) - len(heads):  # then other rows have only one cell too
        return []
    word = rows[0].filled[0]
    (name,) = cells_at(rows[0].cells.index(word), rows[1:2])
    is_data = not name or nouns.is_peer(word, [name]) or any(word in row.cells for row in rows[1:])
    return heads if could_be_name(word) and not is_data else []


def without_totals(rows: Sequence[Row], header: Sequence[str], reading: Reading) -> Sequence[Row]:
    """A row is a total if it says so and no more. The user is asked about one that only looks like one."""
    if len(rows) < 2:
        return rows
    subtotals = [row for row in rows[:-1] if row.filled[1:] and "total" in row.filled[0].lower()]
    totals = [row for row in (*subtotals, rows[-1]) if _TOTAL.fullmatch(_texts(row)[0])]
    if rows[-1] not in totals[-1:] and _may_be_total(rows, header, reading.nouns):
        totals.append(rows[-1])
    unclear = [row for row in totals if not all(map(_TOTAL.fullmatch, _texts(row)))]
    question = f"{(unclear or rows)[-1]} could be a total or data."
    if totals and reading.agree("total", None if unclear else True, question):
        return _without(totals, rows, "as a total", reading)
    return rows


def _may_be_total(rows: Sequence[Row], header: Sequence[str], nouns: Nouns) -> bool:
    """Whether the last row names no thing, and has the sum of a column's figures or the count of its words."""
    if len(rows) < 3 or any(map(nouns.is_thing, rows[-1].filled)):
        return False
    for at, last in enumerate(rows[-1].cells):
        if at and _FIGURE.fullmatch(last):
            texts = filter(_FIGURE.fullmatch, cells_at(at, rows))
            *figures, total = (float(text.replace(",", ".")) for text in texts)
            is_sum = figures[1:] and total not in figures and math.isclose(total, sum(figures))
            is_count = not figures and total == len(rows) - 1
            if is_count or (is_sum and not roles(header[at : at + 1])):  # ids and labels add up by chance
                return True
    return False


def _texts(row: Row) -> list[str]:
    """The start of each cell that is no figure, or else of the last."""
    return [cell[:60] for cell in row.filled if not re.match(r"\W*(\d|$)", cell)] or [row.filled[-1][:60]]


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

"""Lists of names as people and data sets write them: numbered, bulleted, quoted, or with synonyms."""

import re
from collections.abc import Sequence
from dataclasses import replace

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import headings
from kgcache.files.account import Reading
from kgcache.files.columns import ID, OFFSET, PARENT_FIRST, WORDNET_ID, Column, Table
from kgcache.files.decoding import TITLE_LINES, Line
from kgcache.files.tables import Row

BULLET = re.compile(r"(?:[-*+•◦▪–—]\s+(?:\[[ xX]\]\s+)?|\d+[.)]\s+|\d{3}\.(?=[^\W\d]))(.+)")
_DRESSINGS = (
    BULLET,
    re.compile(r"['‘“\"](.+)['’”\"],?"),
    re.compile(r"(?:\*\*|`)(.+?)(?:\*\*|`)"),
    re.compile(r"/(?=([a-z])/\1)./(.+)"),  # filed by first letter, as in Places
)
LEADING_ID = re.compile(rf"\s*+\[?({ID.pattern})(?:\s*+[:=.)\]]\s*+(?!\d)|\s++(?:[-–]\s++)?)(\S.*)")
_SYNONYMS = re.compile(r"(?s)[^,]+, .+")
_MEMBERS = re.compile(r"(?:[^\s,]++(?: [^\s,]++){0,3}+(?:, *+|\Z)){2,}+")
_SURELY_IDS = 5  # fewer numbers may belong to the names, as in "7 up", unless they count from 0 or 1


def undressed(cells: list[str]) -> list[str]:
    """Less the bullets, numbers or quotes that most of them wear."""
    for dressing in _DRESSINGS:
        if 2 * sum(bool(dressing.fullmatch(cell)) for cell in cells[:200]) >= len(cells[:200]):
            cells = [
                m[dressing.groups].strip() if (m := dressing.fullmatch(cell)) else cell for cell in cells
            ]
    return cells


def is_numbered(lines: Sequence[Line]) -> bool:
    """Whether nearly every line has an id of its own, before or after the name."""
    ids = [found[1] for _, text in lines if (found := LEADING_ID.fullmatch(text))]
    if 5 * len(ids) < 4 * len(lines) and not (len(ids) > 1 and len(ids) == len(lines) - 1 and _counts(ids)):
        names, _, ends = zip(*(text.strip().rpartition(" ") for _, text in lines), strict=True)
        return len(ends) > 1 and _counts(ends) and all(names) and len(set(names)) == len(names)
    numbers = [int(id) for id in ids if id.isdecimal() and len(id) < 10]
    set_off = all(not re.match(r"\s*\d+ +\w", text) for _, text in lines)
    plausible = not numbers or set_off or min(numbers) <= 1 or len(numbers) >= _SURELY_IDS
    return plausible and 10 * len(set(ids)) >= 9 * len(ids)


def read_numbered(lines: Sequence[Line], reading: Reading) -> Table:
    """The ids and the names, as columns."""
    found = [LEADING_ID.fullmatch(text) for _, text in lines]
    if 2 * sum(map(bool, found)) < len(found):
        return Table.of([Row(number, text.strip().rsplit(None, 1)) for number, text in lines])
    start = next((at for at, match in enumerate(found[: TITLE_LINES + 1]) if match), 0)
    reading.note("Skipped as a title", [line.text for line in lines[:start]])
    rows = []
    for (number, text), match in zip(lines[start:], found[start:], strict=True):
        if not match:
            raise InvalidInput(
                f"Line {number} ({text[:60]!r}) lacks the number and name that the others have."
            )
        rows.append(Row(number, [match[1], match[2]]))
    again = [LEADING_ID.fullmatch(row.cells[1]) for row in rows]
    if len(rows) > 1 and all(again):  # a WordNet offset and an index
        rows = [Row(line, [cells[0], *m.groups()]) for (line, cells), m in zip(rows, again, strict=True) if m]
    return Table.of(rows)


def spread(table: Table, reading: Reading) -> Table:
    """A row for each member, where each class has one row that lists them: "fruit: apple, pear"."""
    if len(table.columns) != 2 or len(table.words()) != 2:
        return table
    classes, members = table.columns
    listed = classes.is_unique and members.is_unique and members.share(_MEMBERS) > 1 / 2
    if not listed or table.find((*headings.PARENT, "label"), [members]) or not reading.agree("members", True):
        return table
    limits.check(sum(cell.count(",") for cell in members.cells), limits.FILE_LINES, "names in a file")
    rows = zip(table.lines, classes.cells, members.cells, strict=True)
    each = [Row(line, [name, member.strip()]) for line, name, cell in rows for member in cell.split(",")]
    columns = Table.of(each, [classes.heading, members.heading]).columns
    return replace(table, columns=columns, lines=[row.line for row in each], direction=PARENT_FIRST)


def wordnet_ids(table: Table, *but: Column) -> Column | None:
    return next((column for column in table.others(*but) if column.share(WORDNET_ID) > 0.5), None)


def first_synonyms(table: Table, column: Column, reading: Reading) -> list[str]:
    """The cells of a column of names, with "tench, Tinca tinca" as "tench" if they are lists of synonyms."""
    if not (share := column.share(_SYNONYMS)):
        return column.cells
    headed = headings.key(column.heading) in ("word", "lemma", "synonym")
    offsets = any(other.share(OFFSET) > 0.5 for other in table.others(column))
    indexed = (
        share * len(column.cells) > 1
        and not table.headed
        and len(table.words()) == 1 < len(table.columns)
        and table.columns[0].is_unique
    )
    likely = "first" if offsets or ((headed or indexed) and share >= 1 / 3) else "whole"
    if reading.choose("synonyms", ("first", "whole"), likely) == "whole":
        return column.cells
    reading.note("Lists of synonyms, of which the first was taken", [c for c in column.cells if ", " in c])
    return [cell.partition(", ")[0].strip() for cell in column.cells]


def _counts(ids: Sequence[str]) -> bool:
    return any(list(ids) == [str(start + n) for n in range(len(ids))] for start in (0, 1))

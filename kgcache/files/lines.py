"""Plain text: cutting each line into cells, as its form requires."""

import re
from collections.abc import Sequence
from itertools import product

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import headings, outlines
from kgcache.files.account import Reading, some
from kgcache.files.decoding import REMARK, TITLE_LINES, Line, skip_remarks
from kgcache.files.forms import BULLET, FORMS, IS_A, LEADING_ID, likeliest, words_of
from kgcache.files.headings import CODE
from kgcache.files.hierarchies import Hierarchy
from kgcache.files.layout import tabulate
from kgcache.files.tables import Row, Table, read_rows, separator_of
from kgcache.pacing import paced

_QUOTED, _EMPHASISED = re.compile(r"['‘“\"](.+)['’”\"],?"), re.compile(r"(?:\*\*|`)(.+?)(?:\*\*|`)")
_FILED = re.compile(r"/(?=([a-z])/\1)./(.+)")  # under its first letter, as in the Places data set
_WIDE_GAP = re.compile(r"(?<=[^\W\d])(?: {3,}+| [•·] )(?=\w)")
_PYTHON_LIST = re.compile(r"""\[((?:(?:'[^']*+'|"[^"]*+"|\d++)(?:, ?)?)*+)\]""")
_RULE = re.compile(r"(?=.*\|)(?=.*-)[-:|+ \t]+")  # under the header of a Markdown table


def load(text: str, reading: Reading, pairs: bool) -> Table | Hierarchy:
    """With `pairs` the names must come with their classes, so that even a space may divide a line."""
    limits.check(text.count("\n"), limits.FILE_LINES, "lines in a file")
    if not pairs and not reading.options.form and not re.search("[\t;,|]", text):
        text = _WIDE_GAP.sub("\t", text)
    lines = text.split("\n")
    filled = [Line(n, t.strip()) for n, t in enumerate(lines, 1) if t.strip() and not REMARK.match(t)]
    if not (sample := [text[:2_000] for _, text in filled[:200]]):
        raise InvalidInput("The file lists nothing.")
    ruled, separator = any(map(_RULE.fullmatch, sample[1:])), separator_of(sample)
    likely = "table" if ruled else likeliest(lines, sample, separator, pairs, reading.lexicon.wordnet)
    number, split = next(line for line in filled if separator in line.text)
    question = f"Line {number} ({split[:60]!r}) could be one name or several."
    if likely == "list" and (heads := outlines.section_heads(lines)):
        likely = None
        question = f"{some([head.text for head in heads])} could be names, or the classes of an outline."
    if (form := reading.choose("form", FORMS, likely, question)) == "outline":
        return outlines.read(lines, reading)

    skip_remarks(lines, reading)
    ruled &= form == "table"
    if form == "numbered":
        rows = _numbered(filled, reading)
    elif form == "pairs":
        rows = _spaced(filled)
    elif ruled:
        rows = _markdown(filled, reading)
    elif form == "list" and separator:
        rows = [Row(number, [text]) for number, text in filled]
    elif form == "cells":
        limits.check(sum(map(text.count, "\t;,|")), limits.FILE_LINES, "names in a file")
        rows = _one_name_each(lines, separator or ",", reading)
    else:
        rows = list(paced(read_rows(lines, separator or ",")))
    reading.expect(cell for row in rows for cell in row.cells)
    if form in ("list", "cells") and not reading.options.form:  # "Fruit:" heads the names under it
        reading.skip("as headings", [row.filled[0] for row in rows if row.filled[0].endswith(":")])
        rows = [row for row in rows if not row.filled[0].endswith(":")]
    table = Table.of(rows) if form == "numbered" else tabulate(rows, reading, headed=ruled)
    if form == "pairs" and not IS_A.search(filled[-1].text):
        table.child_first = None
    if ruled or not (table.headed and table.columns[1:]):
        _remove_marks(table, reading)
    for column in table.columns[1:]:
        if column.share(_PYTHON_LIST) > 1 / 2:
            column.cells = [reading.divide(cell, [_with_bars(cell)])[0] for cell in column.cells]
    return table


def _remove_marks(table: Table, reading: Reading) -> None:
    """A plain list loses every bullet and quote, and a column loses those that half of its cells have."""
    is_list = len(table.columns) == 1 and not table.headed
    for column, mark in product(table.columns, (BULLET, _QUOTED, _EMPHASISED, _FILED)):
        if column.share(mark) >= 1 / 2 or (is_list and mark is not _FILED):
            for at, cell in enumerate(column.cells):
                if found := mark.fullmatch(cell):
                    (column.cells[at],) = reading.divide(cell, [found[mark.groups].strip()])


def _with_bars(cell: str) -> str:
    """A list as pandas saves it, "['tool', 'weapon']", as the "tool|weapon" that people type."""
    if not (found := _PYTHON_LIST.fullmatch(cell)):
        return cell
    return "|".join(item.strip("'\"") for item in re.findall(r"""'[^']*'|"[^"]*"|\d+""", found[1]))


def _one_name_each(lines: Sequence[str], separator: str, reading: Reading) -> list[Row]:
    """A row for each name, where lines list several as a sentence would: "apple, pear and plum."."""
    rows, divided = [], []
    for row in paced(read_rows(lines, separator)):
        line, names = lines[row.line - 1], row.filled
        if not names[1:] and '"' not in line:  # this line may have another separator than the rest
            parts = [part.strip() for part in re.split(r"[\t;|]|,(?!\d)", names[0]) if part.strip()]
            if not any(
                headings.describes(reading.lexicon, part) for part in parts[1:]
            ):  # as in "salt, coarse"
                names = parts
        if names[1:]:
            divided.append(line)
            last = re.sub("^(?:and|or) ", "", names.pop())
            last = last.removesuffix(".") if last.count(".") == 1 else last
            both, wordnet = last.split(" and "), reading.lexicon.wordnet
            are_two = not wordnet.odds(last) and all(headings.is_thing(wordnet, name) for name in both)
            names += both if are_two else [last]
        rows += [Row(row.line, [name]) for name in names]
    reading.note("Read as several names", divided)
    return rows


def _numbered(lines: Sequence[Line], reading: Reading) -> list[Row]:
    found = [LEADING_ID.fullmatch(text) for _, text in lines]
    if 2 * sum(map(bool, found)) < len(found):
        return [Row(number, text.rsplit(None, 1)) for number, text in lines]
    start = next((at for at, match in enumerate(found[: TITLE_LINES + 1]) if match), 0)
    reading.skip("as a title", [line.text for line in lines[:start]])
    rows = []
    for (number, text), match in zip(lines[start:], found[start:], strict=True):
        if not match and CODE.fullmatch(text):
            raise InvalidInput(f"Line {number} ({text[:60]!r}) lacks the name that the others have.")
        rows.append(Row(number, [*match.groups()] if match else ["", text]))
    again = [LEADING_ID.fullmatch(row.cells[1]) for row in rows]
    if len(rows) > 1 and all(again):  # each line has a WordNet offset and an index
        return [Row(line, [cells[0], *m.groups()]) for (line, cells), m in zip(rows, again, strict=True) if m]
    return rows


def _spaced(lines: Sequence[Line]) -> list[Row]:
    """Pairs with no separator but spaces, a dash, an arrow or "is a". A third word must be a weight."""
    limits.check(sum(text.count(" ") for _, text in lines), limits.FILE_VALUES, "words in a file")
    rows = [Row(number, words_of(text)) for number, text in paced(lines)]
    for (number, text), (_, cells) in zip(lines, rows, strict=True):
        if cells[2:] and not any(map(CODE.fullmatch, cells)) and not all(map(headings.role, cells)):
            raise InvalidInput(
                f"Line {number} ({text[:60]!r}) has {len(cells)} words, so where it divides is unclear. "
                "Quote the names that hold a space, or put a comma between the two on every line."
            )
    return [row for row in rows if row.filled]


def _markdown(lines: Sequence[Line], reading: Reading) -> list[Row]:
    """The rows under the first header. Lines with no bar are text around the table, unless they are a list."""
    limits.check(sum(line.text.count("|") for line in lines), limits.FILE_VALUES, "cells in a file")
    rules = [at for at, line in enumerate(lines) if _RULE.fullmatch(line.text[:2_000])]
    later, rows, around = {at - 1 for at in rules[1:]}, [], []
    for at, (number, text) in enumerate(lines):
        if "|" not in text or at in later:
            around.append(text)
        elif not _RULE.fullmatch(text[:2_000]):
            cells = re.split(r"(?<!\\)\|", text.removeprefix("|"))
            rows.append(Row(number, [cell.strip().replace("\\|", "|") for cell in cells]))
    reading.expect(around)
    reading.skip("as text around the table", [text for text in around if not BULLET.match(text)])
    return rows[:1] + [row for row in rows[1:] if row.filled]

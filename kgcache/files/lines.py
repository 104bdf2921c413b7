"""Plain text: telling its form from the first lines, and cutting each line into cells."""

import re
from collections.abc import Callable, Sequence

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import headings, outlines
from kgcache.files.account import Reading
from kgcache.files.decoding import REMARK, TITLE_LINES, Line, skip_remarks
from kgcache.files.headings import CODE, IDENTIFIER
from kgcache.files.hierarchies import ARROW, Hierarchy
from kgcache.files.tables import Row, Table, cells_of, read_rows, separator_of, tabulate
from kgcache.lexicon.wordnet import WordNet
from kgcache.pacing import paced

FORMS = ("list", "numbered", "cells", "table", "pairs", "outline")
"""In a `list` each line is one name, and `cells` takes every cell for one."""

_BULLET = re.compile(
    r"(?:[-*+–—]\s+(?:\[[ xX]\]\s+)?|[•◦▪·]\s*|-(?=[^\W\d])|\d+[.)]\s+|\d{3}\.(?=[^\W\d]))(.+)"
)
_QUOTED, _EMPHASISED = re.compile(r"['‘“\"](.+)['’”\"],?"), re.compile(r"(?:\*\*|`)(.+?)(?:\*\*|`)")
_FILED = re.compile(r"/(?=([a-z])/\1)./(.+)")  # under its first letter, as in the Places data set
_LEADING_ID = re.compile(rf"\[?({IDENTIFIER.pattern})(?:\s*+[:=.)\]](?!\d)\s*+|\s++(?:[-–]\s++)?)(\S.*)")
_IS_A = re.compile(r" (?i:is[ _-]?an?|<) ")
_GAP = re.compile(rf"[-=]>|→|{_IS_A.pattern}| [-=] |\t| {{2,}}")
_RULE = re.compile(r"(?=.*\|)(?=.*-)[-:|+ \t]+")  # under the header of a Markdown table


def load(text: str, reading: Reading, pairs: bool) -> Table | Hierarchy:
    """With `pairs` the names must come with their classes, so that even a space may divide a line."""
    limits.check(text.count("\n"), limits.FILE_LINES, "lines in a file")
    lines = text.split("\n")
    filled = [Line(n, t.strip()) for n, t in enumerate(lines, 1) if t.strip() and not REMARK.match(t)]
    if not (sample := [text[:2_000] for _, text in filled[:200]]):
        raise InvalidInput("The file lists nothing.")
    ruled, separator = any(map(_RULE.fullmatch, sample[1:])), separator_of(sample)
    likely = "table" if ruled else _likeliest(lines, sample, separator, pairs, reading.lexicon.wordnet)
    number, split = next(line for line in filled if separator in line.text)
    question = f"Line {number} ({split[:60]!r}) could be one name or several."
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
        limits.check(text.count(separator or ","), limits.FILE_LINES, "names in a file")
        rows = list(paced(read_rows(lines, separator or ",")))
        reading.note("Read as several names", [lines[row.line - 1] for row in rows if row.filled[1:]])
        rows = [Row(row.line, [re.sub("^(?:and|or) ", "", cell)]) for row in rows for cell in row.filled]
    else:
        rows = list(paced(read_rows(lines, separator or ",")))
    reading.expect(cell for row in rows for cell in row.cells)
    if form in ("list", "cells") and not reading.options.form:  # "Fruit:" heads the names under it
        reading.skip("as headings", [row.filled[0] for row in rows if row.filled[0].endswith(":")])
        rows = [row for row in rows if not row.filled[0].endswith(":")]
    table = Table.of(rows) if form == "numbered" else tabulate(rows, reading, headed=ruled)
    if form == "pairs" and not _IS_A.search(filled[-1].text):
        table.child_first = None
    # A plain list loses every bullet and quote, and a column loses those that half of its cells have.
    is_list = len(table.columns) == 1 and not table.headed
    for column in table.columns if ruled or not (table.headed and table.columns[1:]) else ():
        for mark in (_BULLET, _QUOTED, _EMPHASISED, _FILED):
            if column.share(mark) >= 1 / 2 or (is_list and mark is not _FILED):
                found = ((cell, mark.fullmatch(cell)) for cell in column.cells)
                column.cells = [reading.divide(c, [m[mark.groups].strip()])[0] if m else c for c, m in found]
    return table


def _likeliest(lines: list[str], sample: list[str], mark: str, pairs: bool, wordnet: WordNet) -> str | None:
    def share(test: Callable[[str], object]) -> float:
        return sum(map(bool, map(test, sample))) / len(sample)

    rows = [cells_of(text, mark or ",") for text in sample]
    gapped = mark == "\t" and any(line.startswith("\t") for line in lines[:200])  # as with merged cells
    split = sum(sum(map(bool, row)) > 1 for row in rows) / len(rows)
    # Names and sentences have commas too, but with a space after them.
    tight = min(split, share(re.compile(f"{re.escape(mark)}[^ ]").search)) > 1 / 2
    headed = any(len({*map(headings.role, row)} - {None}) > 1 for row in rows[:10])
    quoted = mark and sample[1:] and any(text[0] == '"' for text in sample[:3])
    numbered, bulleted = _is_numbered(sample), share(_BULLET.match) > 1 / 2
    spaced = pairs and share(lambda text: len(_words(text)) in (2, 3) and not _BULLET.match(text)) >= 4 / 5

    if headed or gapped or quoted or (pairs and tight):
        return "table"
    if not tight and share(ARROW.search) >= 1 / 4:
        arrows = pairs and share(lambda text: len(re.findall("[-=]>|→", text)) == 1) == 1
        return "pairs" if arrows else "numbered" if numbered else "list"
    if not tight and outlines.is_outline(lines, not pairs or spaced or split > 1 / 2, wordnet):
        return "outline"
    if not tight and (numbered or (spaced and split < 1 / 2)) and not (bulleted and split):
        return "numbered" if numbered and (not spaced or share(_LEADING_ID.fullmatch) > 1 / 2) else "pairs"
    if not split or pairs or (not bulleted and rows[1:] and _are_columns(rows, tight, wordnet)):
        return "table" if mark else "list"
    # A split line may also be one name, as "salt, coarse" and "tench, Tinca tinca" are.
    nouns = [[headings.noun(wordnet, cell) for cell in row[:2]] for row in rows if any(row[1:])]
    qualified = sum(wordnet.is_adjective(b) and not wordnet.is_object(b) for _, b in nouns)
    synonyms = sum(not wordnet.odds(a).keys().isdisjoint(wordnet.odds(b)) for a, b in nouns)
    is_several = len(rows) == 1 or 2 * (qualified + synonyms) < len(nouns)
    return "cells" if is_several else "list" if bulleted else None


def _are_columns(rows: list[list[str]], tight: bool, wordnet: WordNet) -> bool:
    """Whether cells mean something by their place, and are not just several names to a line."""
    wide = rows[next(at for at, row in enumerate(rows) if any(row[1:])) :]
    cells = [(at, cell) for row in wide for at, cell in enumerate(row) if any(row[at:])]
    if any(not cell or CODE.fullmatch(cell) for _, cell in cells) or len(set(cells)) < 0.9 * len(cells):
        return True
    capitals = [all(cell[:1].isupper() for cell in row if cell) for row in wide]
    if wide[1:] and wide[1][1:] and capitals[0] and not any(capitals[1:]):
        return True
    regular = tight and len(set(map(len, wide))) == 1
    return regular and not all(headings.is_peer(wordnet, row[1], row[:1]) for row in wide)


def _is_numbered(texts: Sequence[str]) -> bool:
    """Whether nearly every line has an id of its own, before or after the name."""

    def count_up(ids: Sequence[str]) -> bool:
        return len(ids) > 1 and any([*ids] == [str(first + n) for n in range(len(ids))] for first in (0, 1))

    ids = [found[1] for text in texts if (found := _LEADING_ID.fullmatch(text))]
    titled = len(ids) == len(texts) - 1 and count_up(ids) and not _LEADING_ID.fullmatch(texts[0])
    if len(ids) < 0.8 * len(texts) and not titled:
        names, _, ends = zip(*(text.rpartition(" ") for text in texts), strict=True)
        return count_up(ends) and all(names) and len(set(names)) == len(names)
    # A few numbers may belong to the names, as in "7 up", unless they count from 0 or 1.
    numbers = [int(m[1]) for text in texts if (m := re.match(r"(\d{1,9}) +\w", text))]
    return (min(numbers, default=0) <= 1 or len(ids) >= 5) and len(set(ids)) >= 0.9 * len(ids)


def _numbered(lines: Sequence[Line], reading: Reading) -> list[Row]:
    found = [_LEADING_ID.fullmatch(text) for _, text in lines]
    if 2 * sum(map(bool, found)) < len(found):
        return [Row(number, text.rsplit(None, 1)) for number, text in lines]
    start = next((at for at, match in enumerate(found[: TITLE_LINES + 1]) if match), 0)
    reading.skip("as a title", [line.text for line in lines[:start]])
    rows = []
    for (number, text), match in zip(lines[start:], found[start:], strict=True):
        if not match and CODE.fullmatch(text):
            raise InvalidInput(f"Line {number} ({text[:60]!r}) lacks the name that the others have.")
        rows.append(Row(number, [*match.groups()] if match else ["", text]))
    again = [_LEADING_ID.fullmatch(row.cells[1]) for row in rows]
    if len(rows) > 1 and all(again):  # each line has a WordNet offset and an index
        return [Row(line, [cells[0], *m.groups()]) for (line, cells), m in zip(rows, again, strict=True) if m]
    return rows


def _spaced(lines: Sequence[Line]) -> list[Row]:
    """Pairs with no separator but spaces, a dash, an arrow or "is a". A third word must be a weight."""
    limits.check(sum(text.count(" ") for _, text in lines), limits.FILE_VALUES, "words in a file")
    rows = [Row(number, _words(text)) for number, text in paced(lines)]
    for (number, text), (_, cells) in zip(lines, rows, strict=True):
        if cells[2:] and not any(map(CODE.fullmatch, cells)) and not all(map(headings.role, cells)):
            raise InvalidInput(
                f"Line {number} ({text[:60]!r}) has {len(cells)} words, so where it divides is unclear. "
                "Quote the names that hold a space, or put a comma between the two on every line."
            )
    return [row for row in rows if row.filled]


def _words(text: str) -> list[str]:
    """A line is cut at every space only if nothing plainer divides it."""
    parts = _GAP.split(text, limits.FILE_COLUMNS)
    return [part.strip() for part in parts if part.strip()] if parts[1:] else cells_of(text, " ")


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
    reading.skip("as text around the table", [text for text in around if not _BULLET.match(text)])
    return rows[:1] + [row for row in rows[1:] if row.filled]

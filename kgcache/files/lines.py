"""Plain text: telling its form from its first lines, and cutting it into rows of cells."""

import re
from collections.abc import Sequence

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import outlines
from kgcache.files.account import Reading, some
from kgcache.files.headings import CODE, IDENTIFIER, Nouns, role, roles, share
from kgcache.files.hierarchies import Hierarchy
from kgcache.files.layout import tabulate
from kgcache.files.marks import ARROW, REMARK, bare, enumerated, parts_of, skip_remarks
from kgcache.files.tables import SAMPLE_LINES, Row, Table, cells_of, read_rows, separator_of
from kgcache.pacing import paced

FORMS = ("list", "numbered", "cells", "table", "pairs", "outline")
"""In a `list` each line is one name, and `cells` takes every cell for one."""

_UNIT = r"(?:kg|ml|lbs?|oz|dozen|(?<=0\s)g)"
_LEADING_ID = re.compile(
    rf"""\[? ({IDENTIFIER.pattern})
    (?: \s*+ [:=.)\]] (?!\d) \s*+              # "3: apple", but not "3.5 inch disk"
      | \s++ (?: [-–]\s++ )? (?! {_UNIT}\s )   # "3 apple", but not "3 kg flour"
    ) (\S.*)""",
    re.VERBOSE,
)
_BETWEEN_NAMES = r"""(?x) (?<=\w\w)\t | [;|]
    | , (?! \d | [^()]{0,200}+\) )   # but not in a number or in brackets"""
_IS_A, _DASH, _LEADS_TO = r" (?i:is[ _-]?an?|<) ", r" [-–—=] |: ", r"--?>|=>|→"
_LAST_BRACKETS = r" \((?=[^()]*+\)$)|\)$"  # as in "apple (fruit)"
_GAPS = (f"{_LEADS_TO}|{_IS_A}", _DASH, r"\t| {2,}", _LAST_BRACKETS)  # the plainest comes first
_WIDE_GAP = re.compile(r"(?<=[^\W\d])(?: {3,}+| [•·] )(?=\w)")
_BULLET_OR_BRACKETS = re.compile(r'^[^\w\s"]\t|^\w+[.)]\t|(?<= )\([^()]*+\)')  # no separator divides these
_SENTENCE = re.compile(r"[A-Z]\S*+(?:(?: \S++){4,}+(?<=\.)|(?: \S++){2,}+(?<=[!?]))\s*")
_DIVIDER = re.compile(r"\s*+[-=_*~+]++\s*")
_RULE = re.compile(r"(?=.*\|)(?=.*-)[-:|+ \t]+")  # under the header of a Markdown table
_FILED_BY_LETTER = re.compile(r"^/(?=([a-z])/\1)./")  # Places has "/a/airfield"


def load(lines: list[str], reading: Reading, pairs: bool) -> Table | Hierarchy:
    """With `pairs` the names must come with their classes, so that even a space may divide a line."""
    lines = _without_prose(lines if pairs else _with_tabs_for_gaps(lines, reading), reading)
    texts = {n: line.strip() for n, line in enumerate(lines, 1) if line.strip() and not REMARK.match(line)}
    if not texts:
        raise InvalidInput("The file lists nothing.")
    sample = [_BULLET_OR_BRACKETS.sub("-", text[:2_000]) for text in list(texts.values())[:SAMPLE_LINES]]
    is_markdown, separator = any(map(_RULE.fullmatch, sample[1:])), separator_of(sample)
    likely = reading.options.form or (
        "table" if is_markdown else _likeliest(lines, sample, separator, pairs, reading)
    )
    divided = next(Row(number, [text]) for number, text in texts.items() if separator in text)
    form = reading.choose("form", FORMS, likely, f"{divided} could be one name or several.")
    if form == "outline":
        return outlines.load(lines, reading)

    skip_remarks(lines, reading)
    if is_markdown := is_markdown and form == "table":
        rows = _markdown(texts, reading)
    elif form == "numbered":
        rows = _numbered(texts, reading)
    elif form == "pairs":
        rows = _spaced(texts)
    elif form == "cells":
        rows = _one_name_each(lines, separator or ",", reading)
    elif form == "list" and separator:
        rows = [Row(number, [text]) for number, text in texts.items()]
    else:  # with no separator, a name may still be quoted as in CSV
        rows = list(paced(read_rows(lines, separator or "\0")))
    reading.expect(cell for row in rows for cell in row.cells)
    table = Table.of(rows) if form == "numbered" else tabulate(rows, reading, headed=is_markdown)
    if form == "pairs" and not re.search(_IS_A, sample[-1]):
        table.child_first = None
    return table


def _with_tabs_for_gaps(lines: list[str], reading: Reading) -> list[str]:
    """In a list with no separator, wide gaps divide names. On a single line, any space may."""
    if re.search("[\t;,|]", text := "\n".join(lines).strip()):
        return lines
    words = [] if "\n" in text or _WIDE_GAP.search(text) else text[:2_000].split()
    if words[2:] and all(map(reading.nouns.is_thing, words)):  # "apple pear fig" or "chicken noodle soup"
        form = reading.choose("form", FORMS, None, f"{Row(1, [text])} could be one name or several.")
        return ["\t".join(text.split())] if form == "cells" else lines
    return lines if reading.options.form else [_WIDE_GAP.sub("\t", line) for line in lines]


def _without_prose(lines: list[str], reading: Reading) -> list[str]:
    """Dividing lines, and sentences around a list with bullets, become empty lines."""
    first = [line.strip() for line in lines[:SAMPLE_LINES] if line.strip() and not REMARK.match(line)]
    is_bulleted = share(lambda line: bare(line) != line and '"' not in line, first) >= 1 / 2
    prose = dict.fromkeys(filter(_SENTENCE.fullmatch, lines if is_bulleted else ()))
    reading.skip("as text around the list", prose)
    return ["" if line in prose or _DIVIDER.fullmatch(line) else line for line in paced(lines)]


def _likeliest(
    lines: list[str], sample: list[str], separator: str, pairs: bool, reading: Reading
) -> str | None:
    """One of `FORMS`, or None if only the user can tell. The forms with the plainest signs are tried first."""
    nouns = reading.nouns
    rows = [cells_of(text, separator or ",") for text in sample]
    wide = [row for row in rows if sum(map(bool, row)) > 1]
    is_split = 2 * len(wide) > len(rows)
    # Names and sentences have commas too, but with a space after them. A program writes none.
    is_tight = is_split and share(re.compile(f"{re.escape(separator)}[^ ]").search, sample) > 1 / 2
    is_bulleted = share(lambda text: bare(text) != text, sample) > 1 / 2
    is_spaced = pairs and not is_bulleted and share(lambda text: len(_words(text)) in (2, 3), sample) >= 4 / 5
    has_columns = bool(wide) and (pairs or _are_columns(rows, is_tight, nouns))

    has_headings = any(len(roles(row)) > 1 for row in rows[:10])
    has_merged_cells = separator == "\t" and any(line.startswith("\t") for line in lines[:SAMPLE_LINES])
    has_quotes = separator and sample[1:] and any(text[0] == '"' for text in sample[:3])
    if has_headings or has_merged_cells or has_quotes or (is_tight and has_columns):
        return "table"
    if share(ARROW.search, sample) >= 1 / 4:  # one arrow on each line is a pair, and more are a path
        arrows = [len(re.findall(_LEADS_TO, text)) for text in sample]
        if max(arrows) == 1 and 2 * sum(arrows) > len(arrows):
            return "pairs"
        return "numbered" if _is_numbered(sample) else "list"
    if not is_tight and _is_outline(lines, not pairs or is_spaced or is_split, pairs, reading):
        return "outline"
    halves = [re.split(f"{_IS_A}|{_DASH}", bare(text)) for text in sample]  # as in "apple - a fruit"
    if nouns.are_things([parts[0] if parts[1:] else "" for parts in halves]):
        return "pairs" if pairs or CODE.fullmatch(halves[-1][-1]) else None
    if _is_numbered(sample) and not (is_bulleted and wide):
        return "pairs" if is_spaced and share(_LEADING_ID.fullmatch, sample) <= 1 / 2 else "numbered"
    if is_spaced and 2 * len(wide) < len(rows):
        return "pairs"
    if not wide or pairs or (has_columns and not is_bulleted):
        return "table" if separator else "list"
    # A line with a comma may also be one name, as "salt, coarse" and "tench, Tinca tinca" are.
    single = sum(nouns.is_quality(b) or bool(nouns.senses(a) & nouns.senses(b)) for a, b, *_ in wide)
    if len(rows) == 1 or 2 * single < len(wide):
        return "cells"
    return "list" if is_bulleted else None


def _is_outline(lines: list[str], may_be_list: bool, pairs: bool, reading: Reading) -> bool:
    """Whether some lines lie under others. If names could be lost as classes, the user is asked."""
    items = outlines.items_in(lines)
    is_nested = len({item.depth for item in items}) > 1
    if not (is_nested and may_be_list):
        return is_nested
    doubtful = outlines.doubtful_classes(items, lines, reading.nouns)
    if doubtful and not pairs:
        question = f"{some([item.name for item in doubtful])} could be names, or head the lines under them."
        reading.ask("form", FORMS, f"{question} (Form 'list' keeps them, and 'outline' does not.)")
    return doubtful is not None


def _are_columns(rows: list[list[str]], is_tight: bool, nouns: Nouns) -> bool:
    """Whether cells mean something by their place, and are not just several names to a line."""
    wide = rows[next(at for at, row in enumerate(rows) if any(row[1:])) :]
    cells = [(at, cell) for row in wide for at, cell in enumerate(row) if any(row[at:])]
    has_codes = any(not cell or CODE.fullmatch(cell) for _, cell in cells)
    has_repeats = len(set(cells)) < 0.9 * len(cells)
    capitals = [all(cell[:1].isupper() for cell in row if cell) for row in wide]
    has_header = wide[1:] and wide[1][1:] and capitals[0] and not any(capitals[1:])
    is_even = is_tight and len(set(map(len, wide))) == 1 and not all(nouns.is_peer(r[1], r[:1]) for r in wide)
    return bool(rows[1:] and (has_codes or has_repeats or has_header or is_even))


def _is_numbered(texts: Sequence[str]) -> bool:
    """Whether nearly every line has an id of its own, before or after the name."""
    ids = [found[1] for text in texts if (found := _LEADING_ID.fullmatch(text))]
    if len(ids) < 0.75 * len(texts):
        names, _, ends = zip(*(text.rpartition(" ") for text in texts), strict=True)
        counts = any(ends == tuple(str(first + n) for n in range(len(ends))) for first in (0, 1))
        return counts and all(names) and len(set(names)) == len(names) > 1
    # A few numbers may belong to the names, as in "7 up", unless they count from 0 or 1.
    numbers = [int(m[1]) for text in texts if (m := re.match(r"(\d{1,9}) +\w", text))]
    return (min(numbers, default=0) <= 1 or len(ids) >= 5) and len(set(ids)) >= 0.9 * len(ids)


def _numbered(texts: dict[int, str], reading: Reading) -> list[Row]:
    """Rows of an id and a name, in either order. Some files have two ids: an offset and an index."""
    found = {number: match for number, text in texts.items() if (match := _LEADING_ID.fullmatch(text))}
    if 2 * len(found) < len(texts):
        return [Row(number, _FILED_BY_LETTER.sub("", text).rsplit(None, 1)) for number, text in texts.items()]
    has_two = len(found) == len(texts) > 1 and all(_LEADING_ID.fullmatch(m[2]) for m in found.values())
    rows = list[Row]()
    for number, text in texts.items():
        id, name = found[number].groups() if number in found else ("", text)
        if not (id or rows):
            reading.skip("as a title", [text])
        elif not id and CODE.fullmatch(name):
            raise InvalidInput(f"{Row(number, [text])} lacks the name that the others have.")
        else:
            rows.append(Row(number, [id, *_LEADING_ID.split(name)[1:3]] if has_two else [id, bare(name)]))
    return rows


def _spaced(texts: dict[int, str]) -> list[Row]:
    """Pairs with no separator but spaces, a dash, an arrow or "is a". A third word must be a weight."""
    limits.check(sum(text.count(" ") for text in texts.values()), limits.FILE_VALUES, "words in a file")
    rows = [Row(number, _words(text)) for number, text in paced(texts.items())]
    for row in rows:
        if row.cells[2:] and not any(map(CODE.fullmatch, row.cells)) and not all(map(role, row.cells)):
            cure = "Quote the names that hold a space, or put a comma between the two on every line."
            raise InvalidInput(f"{row} has {len(row.cells)} words, so where it divides is unclear. {cure}")
    return [row for row in rows if row.filled]


def _words(text: str) -> list[str]:
    """A line is cut at every space only if nothing plainer divides it."""
    return next((parts for gap in _GAPS if (parts := parts_of(text, gap))[1:]), None) or cells_of(text, " ")


def _one_name_each(lines: Sequence[str], separator: str, reading: Reading) -> list[Row]:
    """A row for each name, where lines list several. Unquoted, each line may have a separator of its own."""
    limits.check(sum(map("".join(lines).count, "\t;,|")), limits.FILE_LINES, "names in a file")
    rows = []
    for row in paced(read_rows(lines, separator)):
        line, names = lines[row.line - 1], row.filled
        parts = parts_of(line, _BETWEEN_NAMES)
        if '"' not in line and (names[1:] or not any(map(reading.nouns.is_quality, parts[1:]))):
            names = parts
        reading.note("Read as several names", [line] if names[1:] else [])
        rows += [Row(row.line, [name]) for name in enumerated(names, reading.nouns)]
    return rows


def _markdown(texts: dict[int, str], reading: Reading) -> list[Row]:
    """The rows under the first header. Lines with no bar are text around the table, unless they are a list."""
    limits.check(sum(text.count("|") for text in texts.values()), limits.FILE_VALUES, "cells in a file")
    rules = {number for number, text in texts.items() if _RULE.fullmatch(text[:2_000])}
    rows, around = list[Row](), []
    for number, text in texts.items():
        if "|" not in text or (rows and number + 1 in rules):
            around.append(text)
        elif number not in rules:
            cells = re.split(r"(?<!\\)\|", text.removeprefix("|"))
            rows.append(Row(number, [cell.strip().replace("\\|", "|") for cell in cells]))
    reading.expect(around)
    reading.skip("as text around the table", [text for text in around if "|" in text or bare(text) == text])
    return rows[:1] + [row for row in rows[1:] if row.filled]

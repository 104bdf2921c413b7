"""Plain text: telling its form from its first lines, and reading it as an outline or as rows of cells."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files.account import Reading
from kgcache.files.headings import CODE, IDENTIFIER, Nouns, role
from kgcache.files.hierarchies import Hierarchy
from kgcache.files.layout import tabulate
from kgcache.files.marks import ARROW, ITEM, REMARK, bare, enumerated, parts_of, skip_remarks
from kgcache.files.tables import SAMPLE_LINES, Row, Table, cells_of, read_rows, separator_of, title_length
from kgcache.pacing import paced

FORMS = ("list", "numbered", "cells", "table", "pairs", "outline")
"""In a `list` each line is one name, and `cells` takes every cell for one."""

_LEADING_ID = re.compile(rf"\[?({IDENTIFIER.pattern})(?:\s*+[:=.)\]](?!\d)\s*+|\s++(?:[-–]\s++)?)(\S.*)")
_IS_A, _DASH = r" (?i:is[ _-]?an?|<) ", r" [-–—=] |: "
_GAPS = (rf"--?>|=>|→|{_IS_A}", _DASH, r"\t| {2,}", r" \((?=[^()]*+\)$)|\)$")  # the plainest comes first
_WIDE_GAP = re.compile(r"(?<=[^\W\d])(?: {3,}+| [•·] )(?=\w)")
_INNER = re.compile(r'^[^\w\s"]\t|^\w+[.)]\t|(?<= )\([^()]*+\)')  # a separator here divides nothing
_SENTENCE = re.compile(r"[A-Z]\S*+(?: \S++){4,}+(?<=[.!?])\s*")
_DIVIDER = re.compile(r"\s*+[-=_*~+]++\s*")
_RULE = re.compile(r"(?=.*\|)(?=.*-)[-:|+ \t]+")  # under the header of a Markdown table
_SECTION = re.compile(r"\s*+(\d+(?:\.\d+)*+)\.?\s+(.*)")
_HEADING = re.compile(r"(#+) +(.+)")
_TALLY = re.compile(r"\d+ director(?:y|ies)(?:, \d+ files?)?")  # the last line that tree(1) prints
_BODY = 100  # the rank of a line that is no heading


class Item(NamedTuple):
    line: int
    depth: tuple[int, int, int]  # its rank as a heading, its indentation, and its kind of number or bullet
    name: str


def load(lines: list[str], reading: Reading, pairs: bool) -> Table | Hierarchy:
    """With `pairs` the names must come with their classes, so that even a space may divide a line."""
    if not pairs and not re.search("[\t;,|]", text := "\n".join(lines).strip()):
        words = [] if "\n" in text or _WIDE_GAP.search(text) else text[:2_000].split()
        if words[2:] and all(map(reading.nouns.is_thing, words)):  # "apple pear fig" or "chicken noodle soup"
            form = reading.choose("form", FORMS, None, f"{Row(1, [text])} could be one name or several.")
            lines = lines if form != "cells" else ["\t".join(text.split())]
        lines = lines if reading.options.form else [_WIDE_GAP.sub("\t", line) for line in lines]
    first = [line for line in lines[:SAMPLE_LINES] if line.strip()]
    is_bulleted = 2 * sum(bare(line) != line.strip() and '"' not in line for line in first) >= len(first)
    prose = dict.fromkeys(filter(_SENTENCE.fullmatch, lines if is_bulleted else ()))
    reading.skip("as text around the list", prose)
    lines = ["" if line in prose or _DIVIDER.fullmatch(line) else line for line in paced(lines)]
    texts = {n: line.strip() for n, line in enumerate(lines, 1) if line.strip() and not REMARK.match(line)}
    if not (sample := [_INNER.sub("-", text[:2_000]) for text in list(texts.values())[:SAMPLE_LINES]]):
        raise InvalidInput("The file lists nothing.")
    ruled, separator = any(map(_RULE.fullmatch, sample[1:])), separator_of(sample)
    likely = "table" if ruled else _likeliest(lines, sample, separator, pairs, reading.nouns)
    divided = next(Row(number, [text]) for number, text in texts.items() if separator in text)
    form = reading.choose("form", FORMS, likely, f"{divided} could be one name or several.")
    if form == "outline":
        return _outline(lines, reading)

    skip_remarks(lines, reading)
    if ruled := ruled and form == "table":
        rows = _markdown(texts, reading)
    elif form in ("numbered", "pairs"):
        rows = _numbered(texts, reading) if form == "numbered" else _spaced(texts)
    elif form == "cells":
        rows = _one_name_each(lines, separator or ",", reading)
    elif form == "list" and separator:
        rows = [Row(number, [text]) for number, text in texts.items()]
    else:  # with no separator, a name may still be quoted as in CSV
        rows = list(paced(read_rows(lines, separator or "\0")))
    reading.expect(cell for row in rows for cell in row.cells)
    table = Table.of(rows) if form == "numbered" else tabulate(rows, reading, headed=ruled)
    if form == "pairs" and not re.search(_IS_A, sample[-1]):
        table.child_first = None
    return table


def _likeliest(lines: list[str], sample: list[str], separator: str, pairs: bool, nouns: Nouns) -> str | None:
    """One of `FORMS`, or None if only the user can tell."""

    def share(test: Callable[[str], object]) -> float:
        return sum(map(bool, map(test, sample))) / len(sample)

    rows = [cells_of(text, separator or ",") for text in sample]
    split = sum(sum(map(bool, row)) > 1 for row in rows) / len(rows)
    # Names and sentences have commas too, but with a space after them. A program writes none.
    tight = min(split, share(re.compile(f"{re.escape(separator)}[^ ]").search)) > 1 / 2
    headed = any(len({*map(role, row)} - {None}) > 1 for row in rows[:10])
    merged_cells = separator == "\t" and any(line.startswith("\t") for line in lines[:SAMPLE_LINES])
    quoted = separator and sample[1:] and any(text[0] == '"' for text in sample[:3])
    if headed or merged_cells or quoted or (tight and (pairs or _are_columns(rows, tight, nouns))):
        return "table"
    bulleted, numbered = share(lambda text: bare(text) != text) > 1 / 2, _is_numbered(sample)
    spaced = pairs and not bulleted and share(lambda text: len(_words(text)) in (2, 3)) >= 4 / 5
    if share(ARROW.search) >= 1 / 4:  # one arrow on each line is a pair, and more are a path
        arrows = [len(re.findall("[-=]>|→", text)) for text in sample]
        is_pairs = pairs and max(arrows) == 1 and 2 * sum(arrows) > len(arrows)
        return "pairs" if is_pairs else "numbered" if numbered else "list"
    if not tight and _is_outline(lines, not pairs or spaced or split > 1 / 2, nouns):
        return "outline"
    halves = [re.split(f"{_IS_A}|{_DASH}", bare(text)) for text in sample]  # as in "apple - a fruit"
    if nouns.are_things([parts[0] if parts[1:] else "" for parts in halves]):
        return "pairs" if pairs or CODE.fullmatch(halves[-1][-1]) else None
    if not (bulleted and split) and (numbered or (spaced and split < 1 / 2)):
        return "numbered" if numbered and (not spaced or share(_LEADING_ID.fullmatch) > 1 / 2) else "pairs"
    if not split or pairs or (not bulleted and _are_columns(rows, tight, nouns)):
        return "table" if separator else "list"
    # A line with a comma may also be one name, as "salt, coarse" and "tench, Tinca tinca" are.
    wide = [row for row in rows if any(row[1:])]
    single = sum(nouns.is_quality(b) or not nouns.senses(a).isdisjoint(nouns.senses(b)) for a, b, *_ in wide)
    return "cells" if len(rows) == 1 or 2 * single < len(wide) else "list" if bulleted else None


def _are_columns(rows: list[list[str]], tight: bool, nouns: Nouns) -> bool:
    """Whether cells mean something by their place, and are not just several names to a line."""
    wide = rows[next(at for at, row in enumerate(rows) if any(row[1:])) :]
    cells = [(at, cell) for row in wide for at, cell in enumerate(row) if any(row[at:])]
    has_codes = any(not cell or CODE.fullmatch(cell) for _, cell in cells)
    capitals = [all(cell[:1].isupper() for cell in row if cell) for row in wide]
    has_header = wide[1:] and wide[1][1:] and capitals[0] and not any(capitals[1:])
    is_even = tight and len(set(map(len, wide))) == 1 and not all(nouns.is_peer(r[1], r[:1]) for r in wide)
    return bool(rows[1:] and (has_codes or has_header or is_even or len(set(cells)) < 0.9 * len(cells)))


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
    found = {number: _LEADING_ID.fullmatch(text) for number, text in texts.items()}
    if 2 * sum(map(bool, found.values())) < len(found):  # Places files "/a/airfield" under its first letter
        return [Row(n, re.sub(r"^/(?=([a-z])/\1)./", "", text).rsplit(None, 1)) for n, text in texts.items()]
    twice = len(found) > 1 and all(m and _LEADING_ID.fullmatch(m[2]) for m in found.values())  # offset, index
    rows, start = [], next(number for number, match in found.items() if match)
    reading.skip("as a title", [text for number, text in texts.items() if number < start])
    for number, text in (line for line in texts.items() if line[0] >= start):
        id, name = match.groups() if (match := found[number]) else ("", text)
        if not id and CODE.fullmatch(name):
            raise InvalidInput(f"{Row(number, [text])} lacks the name that the others have.")
        rows.append(Row(number, [id, *_LEADING_ID.split(name)[1:3]] if twice else [id, bare(name)]))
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
        parts = parts_of(line, r"(?<=\w\w)\t|[;|]|,(?!\d|[^()]{0,200}+\))")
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


def _items(lines: Sequence[str]) -> list[Item]:
    """Each name with its depth. In a flat list, "# Fruit" and "Fruit:" head the names under them."""
    texts = {n: t.rstrip().expandtabs(4) if len(t) < 1000 else t for n, t in enumerate(lines, 1)}
    body = {n: t for n, t in texts.items() if t and not (REMARK.match(t) or _TALLY.fullmatch(t))}
    numbers = {n: found for n, text in body.items() if (found := _SECTION.match(text))}
    sections = 2 * len(numbers) > len(body) and any("." in found[1] for found in numbers.values())
    items = []
    for line, text in paced(body.items()):
        indent, number, name = ITEM.split(text)[1:4]  # a number indents as much as a bullet would
        is_minor = (number or "").islower() or indent.rstrip().endswith(("◦", "○"))
        depth = _BODY, len(indent) + 2 * bool(number), _BODY * sections + is_minor
        if sections and line in numbers:
            depth, name = (_BODY, 0, numbers[line][1].count(".")), numbers[line][2]
        items += [Item(line, depth, name)] if (name := name.strip().rstrip(":/ ")) else []
    flat = len({item.depth for item in items}) == 1

    marked = ((n, _HEADING.match(text)) for n, text in texts.items())
    headings = [Item(n, (len(found[1]), 0, 0), found[2].rstrip(": ")) for n, found in marked if found]
    among = items and any(items[0].line < heading.line < items[-1].line for heading in headings)
    if len({heading.depth for heading in headings}) > 1 or (flat and among and headings[0] < items[0]):
        both = sorted(items + headings)  # among items, a heading with nothing under it is a remark
        empty = {a for a, b in pairwise([*both, both[0]]) if a.depth[0] != _BODY and b.depth <= a.depth}
        return [item for item in both if item not in empty or not items]
    return [i._replace(depth=(1, 0, 0)) if flat and body[i.line].endswith(":") else i for i in items]


def _is_outline(lines: Sequence[str], may_be_list: bool, nouns: Nouns) -> bool:
    """Whether some lines lie under others. A list stays a list despite a few stray spaces or bullets."""
    items = _items(lines)
    top = min((item.depth for item in items), default=(0, 0, 0))
    deeper = [item for item in items if item.depth > top]
    if not (may_be_list and deeper) or top[0] != _BODY:
        return bool(deeper)
    clearly = [item for item in deeper if item.depth != (top[0], top[1] + 1, top[2])]
    if len(clearly) < 2 or 2 * len(clearly) < len(items) or items[0].depth != top:
        return False
    # Stray bullets leave plain lines with nothing under them. Nor does an apple head a pear and a fig.
    heads = [(a, b) for a, b in pairwise(items) if b.depth > a.depth]
    lone = [a.line for a, b in pairwise([*items, items[0]]) if a.depth == b.depth == top]
    is_bulleted = lone and lone[-1] > heads[0][0].line and not lines[heads[0][1].line - 1][0].isspace()
    is_stray = len({item.depth for item in deeper}) == 1 and (is_bulleted or 2 * len(deeper) == len(items))
    peers = [nouns.is_peer(a.name, [b.name]) for a, b in heads[:30]]
    return not (lone and is_stray) and 2 * sum(peers) < len(peers)


def _outline(lines: Sequence[str], reading: Reading) -> Hierarchy:
    """Each name lies under the nearest line above it that is indented less."""
    items = _items(lines)
    used = {item.line for item in items}
    skip_remarks([line for number, line in enumerate(lines, 1) if number not in used], reading)
    reading.expect(item.name for item in items if item.name != ".")
    start = title_length([item.line for item in items])
    start = 0 if any(b.depth > a.depth for a, b in pairwise(items[: start + 1])) else start
    reading.skip("as a title", [item.name for item in items[:start]])
    # Most leaves may each be several names, as "apple, pear" is and "salt, coarse" is not.
    leaves = {a: a.name.split(", ", 100) for a, b in pairwise([*items, *items[:1]]) if b.depth <= a.depth}
    several = {item: enumerated(parts, reading.nouns) for item, parts in paced(leaves.items()) if parts[1:]}
    plain = sum(not reading.nouns.is_quality(parts[-1]) for parts in several.values())
    several = several if several and reading.agree("members", 2 * plain >= len(leaves)) else {}
    tree = Hierarchy(reading)
    above: list[tuple[Item, int | None]] = []
    for item in paced(items[start:]):
        closed = None
        while above and above[-1][0].depth >= item.depth:
            closed = above.pop()[0]
        if closed and closed.depth != item.depth and closed.depth[0] == item.depth[0]:
            cause = f"is indented less than line {closed.line}, but unlike any line above that"
            raise InvalidInput(f"Line {item.line} ({item.name[:60]!r}) {cause}. Line it up with a sibling.")
        parent = above[-1][1] if above else None
        names = reading.divide(item.name, several.get(item, [item.name]))
        above.append((item, None if item.name == "." else [tree.child(name, parent) for name in names][-1]))
    return tree

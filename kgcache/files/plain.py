"""Plain text: which of its forms a file has, going by the first lines."""

import re
from collections.abc import Callable, Sequence

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import headings, lists, markdown, outline, spaced
from kgcache.files.account import Reading
from kgcache.files.columns import Table
from kgcache.files.decoding import Line, entries, split_lines
from kgcache.files.header import tabulate
from kgcache.files.hierarchy import Hierarchy
from kgcache.files.paths import ARROW
from kgcache.files.tables import Row, cells_of, read_rows, separator_of
from kgcache.pacing import paced

FORMS = ("list", "numbered", "cells", "table", "pairs", "outline")
"""In a list each line is one name; `cells` takes every cell for one."""

_SAMPLE, _SAMPLE_CHARS = 200, 2_000


def load(text: str, reading: Reading, pairs: bool) -> Table | Hierarchy:
    lines = split_lines(text)
    if not (filled := entries(lines)):
        raise InvalidInput("The file lists nothing.")
    sample = [Line(number, text[:_SAMPLE_CHARS]) for number, text in filled[:_SAMPLE]]
    ruled, separator = markdown.is_table(sample), separator_of([line.text for line in sample])
    likely = "table" if ruled else _likeliest(lines, sample, separator, pairs)
    split = next(line for line in sample if separator in line.text)
    question = f"Line {split.number} ({split.text[:60]!r}) could be one name, or several cells."

    match reading.choose("form", FORMS, likely, question):
        case "outline":
            return outline.read_outline(outline.items_of(lines), reading)
        case "numbered":
            table = lists.read_numbered(filled, reading)
        case "pairs":
            table = spaced.read_spaced(filled, reading)
        case "table" if ruled:
            table = markdown.read_table(filled, reading)
        case "list" if separator:
            table = tabulate([Row(number, [text.strip()]) for number, text in filled], reading)
        case "cells":
            limits.check(text.count(separator or ","), limits.FILE_LINES, "names in a file")
            rows = read_rows(lines, separator or ",")
            table = Table.of([Row(row.line, [cell]) for row in rows for cell in row.filled])
        case _:
            table = tabulate(list(paced(read_rows(lines, separator or ","))), reading)
    if ruled or not (table.headed and pairs):
        for column in table.columns:
            column.cells = lists.undressed(column.cells)
    return table


def _likeliest(lines: Sequence[str], sample: Sequence[Line], separator: str, pairs: bool) -> str | None:
    def share(test: Callable[[str], object]) -> float:
        return sum(bool(test(line.text)) for line in sample) / len(sample)

    def cells(text: str) -> list[str]:
        return [cell for cell in cells_of(text, separator or ",") if cell]

    split, paths = share(lambda text: cells(text)[1:]), share(ARROW.search) >= 1 / 4
    numbered, spaces = lists.is_numbered(sample), pairs and share(spaced.is_pair) >= 4 / 5
    # Names and sentences have commas too, but with a space after them.
    tight = share(lambda text: cells(text)[1:] and re.search(f"{re.escape(separator)}(?! )", text))
    headed = any(len({*map(headings.role, cells(line.text))} - {None}) > 1 for line in sample[:10])
    quoted = separator and any(line.text.lstrip().startswith('"') for line in sample[:3])

    if len(sample) == 1 and split and not (pairs or headed or numbered or paths):
        return "cells"
    if headed or quoted or tight > 1 / 2:
        return "table"
    if paths:
        arrows = pairs and share(lambda text: len(spaced.ARROW.split(text)) == 2) == 1
        return "pairs" if arrows else "numbered" if numbered else "list"
    if outline.is_outline(outline.items_of(lines), surely=not pairs or spaces or split > 1 / 2):
        return "outline"
    if pairs and split >= 1 / 2 and not numbered:
        return "table"
    if spaces or numbered:
        return (
            "pairs" if spaces and not (numbered and share(lists.LEADING_ID.fullmatch) > 1 / 2) else "numbered"
        )
    if not split:
        return "table" if separator else "list"
    if share(lambda text: lists.BULLET.match(text.strip())) > 1 / 2:
        return "list"
    return "table" if pairs or split > 1 / 2 else None

"""What form a file has, told from its content alone, and the table or hierarchy that it holds."""

import re
from collections.abc import Sequence

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import documents, headings, lists, nested, outline, records
from kgcache.files.columns import ID, Table
from kgcache.files.header import tabulate
from kgcache.files.hierarchy import Hierarchy
from kgcache.files.paths import ARROW
from kgcache.files.reading import Reading
from kgcache.files.table import MARKDOWN_RULE, Row, cells_of, read_rows, separator_of
from kgcache.files.text import ENCODINGS, Line, decode, entries, split_lines, unpack

_TEXT_FORMS = ("list", "numbered", "line", "table", "pairs", "outline")
_SAMPLE = 200
_FOREIGN = {
    r"(?i)<(!doctype html|html)": "a web page. Download the file itself",
    r"<[?!]?[A-Za-z][^<>]{0,2000}>|@prefix|(strict )?(di)?graph[^\n]{0,80}\{": "XML, RDF or DOT, not a list or a table",
    r"version https://git-lfs": "a Git LFS pointer. Fetch the file itself with `git lfs pull`",
    r"item ?\{|\(\(*[^\n'\"]*\)[^\n]{0,80};\s*\Z": "a protobuf or Newick text. Save its names as CSV or JSON",
}


def load(data: bytes, reading: Reading, pairs: bool) -> Table | Hierarchy:
    """With `pairs`, each row should hold two things, so that a space may divide them."""
    encoding = reading.take("encoding", ENCODINGS, reading.options.encoding or ENCODINGS[0])
    text = (
        decode(unpack(data), reading.options.encoding and encoding).replace("\r\n", "\n").replace("\r", "\n")
    )
    for pattern, what in _FOREIGN.items():
        if re.match(pattern, text[:4_000].lstrip()):
            raise InvalidInput(f"The file is {what}.")
    if reading.options.form not in _TEXT_FORMS and (value := documents.load(text, reading)) is not None:
        return _document(value, reading, pairs)
    found = _text(split_lines(text), reading, pairs)
    if isinstance(found, Table):
        for column in found.columns:
            column.cells = lists.undressed(column.cells) if not found.headed or not pairs else column.cells
    return found


def _document(value: documents.Value, reading: Reading, pairs: bool) -> Table | Hierarchy:
    if not (isinstance(value, dict) and nested.is_node(value)):
        value = records.unwrap(value, reading)
    if not value:
        raise InvalidInput("The file lists nothing.")
    keys = nested.branches(value, reading)
    flat = False if keys else records.is_flat(value)
    likely = "records" if flat else "nested" if pairs or flat is False else None
    question = (
        "The mappings share their keys, so they could be records, named by the outer keys, or nested classes."
    )
    if reading.choose("form", ("records", "nested", "list"), likely, question) == "records":
        return records.tabulated(value, reading)
    return nested.read_nested(value, keys, reading)


def _text(lines: list[str], reading: Reading, pairs: bool) -> Table | Hierarchy:
    filled = entries(lines)
    if not filled:
        raise InvalidInput("The file lists nothing.")
    ruled = any(MARKDOWN_RULE.fullmatch(line.text[:2_000]) for line in filled[1:_SAMPLE])
    separator = "|" if ruled else separator_of([line.text for line in filled[:_SAMPLE]])
    likely = "table" if ruled else _likeliest(lines, filled, separator, pairs)
    split = next((line for line in filled if separator in line.text), filled[0])
    question = f"Line {split.number} ({split.text[:60]!r}) could be one name, or cells of a table."
    match reading.choose("form", _TEXT_FORMS, likely, question):
        case "outline":
            return outline.read_outline(outline.items_of(lines), reading)
        case "numbered":
            return lists.read_numbered(filled, reading)
        case "line":
            rows = read_rows(lines, separator or ",")
            cells = [Row(line, [cell]) for line, cells in rows for cell in cells[: limits.FILE_LINES] if cell]
            return Table.of(cells)
        case "pairs":
            table = tabulate([Row(number, _spaced(number, text)) for number, text in filled], reading)
            table.direction = None
            return table
        case "list" if separator:
            return tabulate([Row(number, [text.strip()]) for number, text in filled], reading)
    if ruled:
        return _markdown(filled, reading)
    return tabulate(list(reading.pace(read_rows(lines, separator or ","))), reading)


def _likeliest(lines: Sequence[str], filled: Sequence[Line], separator: str, pairs: bool) -> str | None:
    sample = [line.text for line in filled[:_SAMPLE]]
    rows = [[cell for cell in cells_of(text[:2_000], separator or ",") if cell] for text in sample]
    split = [text for text, cells in zip(sample, rows, strict=True) if len(cells) > 1]
    headed = any(len({headings.role(cell) for cell in cells} - {None}) > 1 for cells in rows[:10])
    # Names and sentences have commas too, but with a space after them.
    tight = sum(bool(re.search(f"{re.escape(separator)}(?! )", text)) for text in split)
    arrows = 2 * sum(bool(ARROW.search(text)) for text in sample) >= len(sample)
    if len(filled) == 1 and split and not (pairs or headed):
        return "numbered" if lists.is_numbered(filled) else "line"
    if (
        headed
        or 2 * tight > len(sample)
        or any(text.lstrip().startswith('"') and separator for text in sample[:3])
    ):
        return "table"
    if not arrows and outline.is_outline(
        outline.items_of(lines), surely=not pairs or 2 * len(split) > len(sample)
    ):
        return (
            "outline"
            if any(not ID.fullmatch(text.split()[0]) or "." in text for text in sample)
            else "numbered"
        )
    if pairs and not arrows:
        if 2 * len(split) >= len(sample) and not lists.is_numbered(filled[:_SAMPLE]):
            return "table"
        if _are_pairs(sample):
            return "pairs"
    if pairs and all(len(re.split("->|→", text)) == 2 for text in sample):
        return "pairs"
    if lists.is_numbered(filled[:_SAMPLE]):
        return "numbered"
    if (
        arrows
        or not split
        or 2 * sum(bool(lists.BULLET.match(text.strip())) for text in sample) > len(sample)
    ):
        return "table" if separator and not split and not arrows else "list"
    return "table" if pairs or 2 * len(split) > len(sample) else None


def _are_pairs(sample: Sequence[str]) -> bool:
    return 2 * sum(len(_cut(text[:2_000])) in (2, 3) for text in sample) > len(sample) and not all(
        lists.BULLET.match(text.strip()) for text in sample
    )


def _cut(text: str) -> list[str]:
    """At an arrow, a dash or a wide gap if there is one, or else at every space."""
    wide = re.split(r"->|→| - |\t| {2}", text.strip(), maxsplit=limits.FILE_COLUMNS)
    return [cell.strip() for cell in wide if cell.strip()] if wide[1:] else cells_of(text, " ")


def _spaced(number: int, text: str) -> list[str]:
    cells = _cut(text[: 4 * limits.NAME_CHARS])
    if len(cells) > 2 and not any(map(ID.fullmatch, cells)) and not all(map(headings.role, cells)):
        raise InvalidInput(
            f"Line {number} ({text[:60]!r}) has {len(cells)} words, so where it divides is unclear. "
            "Put a comma between its two names, as on every line, or quote them."
        )
    return cells


def _markdown(filled: Sequence[Line], reading: Reading) -> Table:
    """The row above the rule is the header. Text around the table is skipped."""
    reading.note("Skipped around the table", [line.text for line in filled if "|" not in line.text])
    limits.check(sum(line.text.count("|") for line in filled), limits.FILE_VALUES, "cells in a file")
    barred = [line for line in filled if "|" in line.text]
    rules = [at for at, line in enumerate(barred) if MARKDOWN_RULE.fullmatch(line.text[:2_000])]
    heads = {at - 1 for at in rules} | set(rules)
    cells = [
        [
            cell.strip().replace("\\|", "|")
            for cell in re.split(r"(?<!\\)\|", line.text.strip().removeprefix("|"))
        ]
        for line in barred
    ]
    rows = [
        Row(line.number, cells[at]) for at, line in enumerate(barred) if at not in heads and any(cells[at])
    ]
    return Table.of(rows, cells[rules[0] - 1] if rules[0] else ())

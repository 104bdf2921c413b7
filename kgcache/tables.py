"""Users' lists and tables, in text, CSV or JSON, as people and spreadsheets save them."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.names import normalize

Column = Sequence[str]
"""The headings that a column may go by, the likeliest first."""

NAME: Column = ("name", "object", "object name", "entity", "item", "noun", "word", "term", "child")
CHILD: Column = ("child", "subclass", "hyponym", *NAME)
PARENT: Column = ("parent", "superclass", "hypernym", "class", "category")
SAMPLE: Column = ("state", "text", *NAME)
LABEL: Column = ("label", "category", "location", "place", "action", "goal", "class", "parent")

_SEPARATORS = "\t;,|"
_REMARKS = re.compile(r"^(```\w*|(#|//) [^\r\n]*|sep=.)(?=\r|$)", re.MULTILINE)
_TITLE_ROWS = 10
_FORMULA = r"'*[=+\-@\t\r]"


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_names(data: bytes, column: str | None = None) -> list[str]:
    """Object names: one a line, one line of them, a table's name column, or a JSON list or mapping.

    >>> read_names(b"My pantry\\n\\nID;Name\\n1;apple\\n;\\n2;tin opener\\n")
    ['apple', 'tin opener']
    """
    return [name for (name,) in read_columns(data, [(normalize(column),) if column else NAME], bool(column))]


def read_edges(data: bytes) -> list[tuple[str, str]]:
    """(child, parent) pairs. A root may be listed without a parent."""
    edges = [(child, parent) for child, parent in read_columns(data, [CHILD, PARENT], gaps=True) if parent]
    if not edges:
        raise InvalidInput("No row has a parent. Give two columns, headed 'child' and 'parent'.")
    return edges


def read_samples(data: bytes) -> list[tuple[str, str]]:
    """(object or state, label) pairs."""
    return [(sample, label) for sample, label in read_columns(data, [SAMPLE, LABEL])]


def read_texts(data: bytes) -> list[str]:
    """A file of game text, cut at line ends into texts that are within the limit."""
    limits.check(len(data), limits.TREE_BYTES, "bytes in a file")
    return re.findall(
        rf"(?s).{{1,{limits.TEXT_CHARS - 1}}}(?:\n|\Z)|.{{1,{limits.TEXT_CHARS}}}", decode(data)
    )


def read_columns(
    data: bytes, columns: Sequence[Column], headed: bool = False, gaps: bool = False
) -> list[tuple[str, ...]]:
    """The cells of `columns`, found by heading or, unless `headed`, by position. `gaps` lets later ones be empty."""
    limits.check(len(data), limits.TREE_BYTES, "bytes in a file")
    text = _REMARKS.sub("", decode(data))
    is_json = re.match(r'\s*(\{|\[\s*["\[{\]\d])', text)
    rows = _json_rows(text, columns) if is_json else _table_rows(text, columns, headed)
    rows = [row for row in rows if any(row.cells)]
    for line, cells in rows:
        for index, cell in enumerate(cells):
            if not cell and not (gaps and index):
                raise InvalidInput(f"{'Item' if is_json else 'Line'} {line} has no {columns[index][0]}.")
    if not rows:
        raise InvalidInput("The file lists nothing, or only headings.")
    return [tuple(row.cells) for row in rows]


def decode(data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InvalidInput(f"The file is not UTF-8 text (byte {error.start:,}). Save it as UTF-8.") from error
    if "\0" in text:
        raise InvalidInput("The file is not UTF-8 text: it holds NUL bytes. Save it as UTF-8.")
    return text


def write_csv(rows: Iterable[Iterable[str]]) -> bytes:
    """CSV in which a spreadsheet takes no cell for a formula. The readers here undo the guard.

    >>> write_csv([["=1+1", "a,b"]])
    b'\\'=1+1,"a,b"\\r\\n'
    """
    out = io.StringIO()
    plain, quoted = csv.writer(out), csv.writer(out, quoting=csv.QUOTE_ALL)
    for row in rows:
        cells = [f"'{cell}" if re.match(_FORMULA, cell) else cell for cell in row]
        (quoted if _REMARKS.match(cells[0]) else plain).writerow(cells)
    return out.getvalue().encode()


def _table_rows(text: str, columns: Sequence[Column], headed: bool) -> list[Row]:
    separator = _separator(text)
    rows = _split(text, separator)
    for index, row in enumerate(rows[:_TITLE_ROWS]):
        places = _places(row.cells, columns)
        if places and not _is_data(rows, index, columns) and _is_header(rows, index):
            if len(rows) == len(columns) == 1 < len(row.cells):
                raise InvalidInput(
                    f"The file may hold only headings, as {row.cells[places[0]]!r} is one. "
                    "If these are names, put each on a line of its own."
                )
            for line, cells in rows[index + 1 :]:
                if len(cells) > len(row.cells) == len(columns):
                    raise _too_wide(line, cells, columns, separator)
            body = [other for other in rows[index + 1 :] if other.cells != row.cells]
            return [Row(line, [cells[p] if p < len(cells) else "" for p in places]) for line, cells in body]
    if headed:
        raise InvalidInput(f"No column is headed {columns[0][0]!r}.")
    if len(columns) == len(rows) == 1:
        return [Row(rows[0].line, [cell]) for cell in rows[0].cells]
    for line, cells in rows:
        if len(cells) > len(columns):
            raise _too_wide(line, cells, columns, separator)
    return [Row(line, cells + [""] * (len(columns) - len(cells))) for line, cells in rows]


def _too_wide(line: int, cells: list[str], columns: Sequence[Column], separator: str) -> InvalidInput:
    headings = " and ".join(repr(column[0]) for column in columns)
    return InvalidInput(
        f"Line {line} has {len(cells)} cells ({separator.join(cells)[:60]!r}) where {len(columns)} should be. "
        f"Give every column a heading, with {headings} among them, or quote text that holds {separator!r}."
    )


def _is_data(rows: list[Row], index: int, columns: Sequence[Column]) -> bool:
    """A pair such as "fruit,object" is no header if pairs lead up to it or, with one heading, its words recur."""
    line, cells = rows[index]
    if not len(cells) == len(columns) > 1:
        return False
    leading = sum(len(row.cells) == len(cells) and row.line >= line - 2 for row in rows[:index])
    if _places([*cells, ""], columns):  # both are headings, so one pair above is a title with a comma
        return leading > 1
    others = {normalize(cell) for row in rows if row.cells != cells for cell in row.cells}
    follows = index > 0 and len(rows[index - 1].cells) == len(cells) and rows[index - 1].line == line - 1
    return follows or not others or not others.isdisjoint(map(normalize, cells))


def _is_header(rows: list[Row], index: int) -> bool:
    """In a bare list, "object" further down is just a name, unless only titles stand above it."""
    line, (first, *others) = rows[index]
    titles = (
        after.line > row.line + 1
        or len(row.cells) > 1
        or row.cells[0].endswith(":")
        or row.cells[0].count(" ") > 2
        for row, after in pairwise(rows[: index + 1])
    )
    if others or all(titles):
        return True
    if index == 1:
        raise InvalidInput(
            f"Line {line} ({first!r}) could be a heading or a name. "
            "Leave an empty line under the title, or head the list with 'name'."
        )
    return False


def _places(cells: Sequence[str], columns: Sequence[Column]) -> list[int] | None:
    """Where each column is among these headings, if they are headings."""
    headings = [normalize(cell).rstrip(":") for cell in cells]
    places: list[int] = []
    for column in columns:
        spellings = (heading + plural for heading in column for plural in ("", "s"))
        found = [headings.index(s) for s in spellings if s in headings and headings.index(s) not in places]
        if found:
            places.append(found[0])
        elif places and len(cells) == len(columns):  # the one left over, whatever it is called
            places.append(1 - places[0])
        else:
            return None
    return places


def _separator(text: str) -> str:
    """The one that splits most lines alike."""

    def agreement(separator: str) -> int:
        lines = text[:20_000].splitlines()
        widths = Counter(len(cells) for cells in csv.reader(lines, delimiter=separator) if len(cells) > 1)
        return max(widths.values(), default=0)

    return max(_SEPARATORS, key=agreement)


def _split(text: str, separator: str) -> list[Row]:
    # More line ends leave an empty last row, unless an open quote swallows them.
    lines = io.StringIO(f"{text}\n\n\n", newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: list[Row] = []
    raw: list[str] = []
    start = end = 0
    try:
        for raw in reader:
            start, end = end + 1, reader.line_num
            cells = [re.sub(f"^'(?={_FORMULA})", "", cell.strip()) for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append(Row(start, cells))
    except csv.Error as error:
        raise InvalidInput(f"Line {end + 1} cannot be read: {error}. Is a quote left open?") from error
    if raw:
        raise InvalidInput(f"Line {start} opens a quote that is never closed.")
    margin = min((next(i for i, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    return [Row(line, cells[margin:]) for line, cells in rows]


def _json_rows(text: str, columns: Sequence[Column]) -> list[Row]:
    try:
        try:
            value = json.loads(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            value = [json.loads(line) for line in text.split("\n") if line.strip()]  # JSON Lines
        json.dumps(value, ensure_ascii=False).encode()  # an escape may spell a lone surrogate
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"The file is not valid JSON: {error}.") from error
    return [Row(n, _json_cells(n, item, columns)) for n, item in enumerate(_json_items(value, columns), 1)]


def _json_items(value: Any, columns: Sequence[Column]) -> list[Any]:
    if isinstance(value, list):
        return value
    wrappers = ("objects", "names", "entities", "items", "edges", "samples", "data")
    for key, inner in value.items():
        if normalize(key) in wrappers and isinstance(inner, list | dict):
            return _json_items(inner, columns) if isinstance(inner, list) else _json_pairs(inner, columns)
    return _json_pairs(value, columns)


def _json_pairs(mapping: dict[str, Any], columns: Sequence[Column]) -> list[Any]:
    if any(isinstance(value, list) for value in mapping.values()):
        raise InvalidInput(
            "The JSON maps keys to lists, and either could be the names. Give a list, or a mapping keyed by name."
        )
    return list(mapping) if len(columns) == 1 else [[key, value] for key, value in mapping.items()]


def _json_cells(number: int, item: Any, columns: Sequence[Column]) -> list[str]:
    if isinstance(item, dict) and (places := _places(list(item), columns)):
        values = list(item.values())
        item = [values[place] for place in places]
    cells = item if isinstance(item, list) else [item]
    if len(cells) != len(columns) or any(isinstance(cell, list | dict) for cell in cells):
        wanted = " and ".join(repr(column[0]) for column in columns)
        raise InvalidInput(f"Item {number} of the JSON does not give {wanted}.")
    return ["" if cell is None else str(cell).strip() for cell in cells]


READERS: dict[str, Callable[[bytes], Sequence[object]]] = {
    "objects": read_names,
    "texts": read_texts,
    "edges": read_edges,
    "samples": read_samples,
}

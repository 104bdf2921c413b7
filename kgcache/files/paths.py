"""One path a line, such as "Home > Kitchen > Kettles"."""

import re
from collections.abc import Sequence

from kgcache import limits
from kgcache.files import headings
from kgcache.files.account import Reading
from kgcache.files.columns import CODE, Column, Table, only
from kgcache.files.decoding import Line, skip_title
from kgcache.files.hierarchy import Hierarchy
from kgcache.pacing import paced

ARROW = re.compile(r"->|=>|>>|[>»›→]|::")
_SLASHES = [re.compile(re.escape(mark)) for mark in ("/", "\\", "|", "--")]
_DOT = re.compile(r"\.(?=\w)")
_SAMPLE = 500


def path_column(table: Table, reading: Reading, dots: bool = False) -> tuple[Column, re.Pattern[str]] | None:
    """The column of paths and what divides them. Slashes and `dots` count only where paths begin alike."""
    texts = [column for column in table.columns if column.share(CODE) <= 1 / 2]
    alone = len(texts) == 1
    for column in texts:
        cells = column.cells[:: len(column.cells) // _SAMPLE + 1]
        for mark in (ARROW, *_SLASHES, *([_DOT] if dots and alone else [])):
            paths = [parts for cell in cells if "</" not in cell and len(parts := _parts(cell, mark)) > 1]
            alike = len({parts[0] for parts in paths}) < len(paths) and not any(map(_is_prose, paths))
            if (2 * len(paths) >= len(cells) and alike) or (
                4 * len(paths) >= len(cells) and mark is ARROW and alone
            ):
                return (column, mark) if reading.agree("paths", True) else None
    return None


def read_paths(table: Table, column: Column, mark: re.Pattern[str], reading: Reading) -> Hierarchy:
    """A column of names beside the paths holds their last steps."""
    others = table.words(column)
    names = table.find(headings.NAME, others) or (None if table.headed else only(others))
    if names or reading.options.column:
        names = table.choose(reading, "column", names, "")
    first = [Line(*row) for row in zip(table.lines, column.cells[:5], strict=False)]
    skipped = skip_title(first, lambda at: names or mark.search(column.cells[at]), reading)
    limits.check(
        sum(1 for cell in column.cells for _ in mark.finditer(cell)), limits.FILE_VALUES, "steps in paths"
    )
    paths = [_parts(cell, mark) for cell in column.cells]
    if names and names is not column:
        paths = [p if p[-1:] == [name] else [*p, name] for p, name in zip(paths, names.cells, strict=True)]

    tree = Hierarchy(reading)
    pairs = [path for path in paths if path[1:]]
    if all(len(pair) == 2 for pair in pairs) and {pair[0] for pair in pairs} & {pair[1] for pair in pairs}:
        for path in filter(None, paths[skipped:]):  # pairs, which chain by name
            tree.link(tree.named(path[-1]), tree.named(path[0]) if path[1:] else None)
    else:
        for path in paced(paths[skipped:]):
            tree.path(path)
    return tree


def _parts(path: str, mark: re.Pattern[str]) -> list[str]:
    return [step for part in mark.split(path, limits.FILE_COLUMNS) if (step := part.strip()) not in ("", ".")]


def _is_prose(parts: Sequence[str]) -> bool:
    """Descriptions and addresses have slashes too."""
    return parts[0].endswith(":") or any(len(part) > limits.NAME_CHARS for part in parts)

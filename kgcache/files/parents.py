"""The hierarchy in a table: a path on each row, a column for each level, or names and their parents."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from kgcache import limits
from kgcache.files import columns, headings
from kgcache.files.account import Pair, Reading
from kgcache.files.decoding import Line, skip_title
from kgcache.files.hierarchies import ARROW, Hierarchy, key_of
from kgcache.files.tables import Column, Table, only
from kgcache.names import normalize
from kgcache.pacing import paced


def hierarchy_in(table: Table, reading: Reading) -> Hierarchy:
    found = paths_of(table, reading)
    return found or hierarchy_of(table, *columns.choose_classes(table, reading, labels=False), reading)


def hierarchy_of(table: Table, name: Column | None, classes: list[Column], reading: Reading) -> Hierarchy:
    """`name` and `classes` are what `columns.choose_classes` found."""
    parent = classes[0]
    keys, synsets = columns.key_column(table, name, parent), columns.wordnet_ids(table, name, *classes)
    name = columns.choose_names(table, reading, name, *classes, *(() if classes[1:] else (keys, synsets)))
    # A spreadsheet saves merged cells with the class on its first row only.
    merged = len(parent.values) == sum(map(bool, parent.cells)) < len(parent.cells) and parent.cells[0]
    if classes[1:] or (merged and parent.number < name.number and name.values.isdisjoint(parent.values)):
        return _levels([*classes, name], reading)
    if len(table.columns) == 2 and parent.number < name.number:  # a parent with nothing after it stands alone
        pairs = list(zip(name.cells, parent.cells, strict=True))
        name = replace(name, cells=[child or above for child, above in pairs])
        parent = replace(parent, cells=[child and above for child, above in pairs])
    rows = zip(table.whole(name, "child"), synsets.cells if synsets else [""] * len(name.cells), strict=True)
    return _by_id([*rows], keys, parent, reading) if keys else _by_name(table, [*rows], name, parent, reading)


def paths_of(table: Table, reading: Reading, dots: bool = True) -> Hierarchy | None:
    """The hierarchy in a column of paths, if there is one. A column of names beside it has the last steps."""
    if not (found := _path_column(table, reading, dots)):
        return None
    (column, mark), others = found, table.words(found[0])
    likely = table.find(headings.NAME, others) or (None if table.headed else only(others))
    names = columns.choose_names(table, reading, likely or column, column)
    has_names = names.number != column.number
    first = [Line(*row) for row in zip(table.lines, column.cells[:5], strict=False)]
    skipped = skip_title(first, lambda at: has_names or re.search(mark, column.cells[at]), reading)
    paths = divided(column.cells, mark, reading)
    if has_names:
        paths = [p if p[-1:] == [name] else [*p, name] for p, name in zip(paths, names.cells, strict=True)]
    tree, pairs = Hierarchy(reading), [path for path in paths if path[1:]]
    chained = all(len(pair) == 2 for pair in pairs) and {a for a, _ in pairs} & {b for _, b in pairs}
    for path in paced(filter(None, paths[skipped:])):
        if chained:  # each row is one edge, and the edges meet by name
            tree.link(tree.named(path[-1]), tree.named(path[0]) if path[1:] else None)
        else:
            tree.path(path)
    return tree


def _path_column(table: Table, reading: Reading, dots: bool) -> tuple[Column, str] | None:
    """The column of paths and what divides them. Slashes and `dots` count only where paths begin alike."""
    texts = [column for column in table.columns if column.share(headings.CODE) <= 1 / 2]
    if reading.options.parent_column or table.find(headings.PARENT, table.columns):
        return None
    for column in texts if not columns.level_columns(table)[1:] and (table.headed or not texts[2:]) else ():
        sample, alone = column.cells[:: len(column.cells) // 500 + 1], len(texts) == 1
        elsewhere = {cell for other in texts if other is not column for cell in other.cells[:500]}
        cells = [cell[:2_000] for cell in sample if "</" not in cell and cell not in elsewhere]
        for mark in (ARROW.pattern, "/", r"\\", r"\|", "--", *[r"\.(?=\w)"] * (dots and alone)):
            paths = [parts for cell in cells if len(parts := _parts(cell, mark)) > 1]
            prose = any(p[0].endswith(":") or max(map(len, p)) > limits.NAME_CHARS for p in paths)
            alike = len({p[0] for p in paths}) < len(paths) and 2 * len(paths) >= len(sample) and not prose
            if alike or (mark == ARROW.pattern and alone and 4 * len(paths) >= len(sample)):
                # Beside a name, "food|fruit" is a path, but "tool|weapon" gives two parents.
                sure = mark != r"\|" or alone or headings.is_among(column.heading, ["path"])
                narrow = (headings.is_class_of(reading.lexicon.wordnet, p[0], p[1:]) for p in paths)
                likely = sure or all(p[2:] for p in paths) or any(narrow)
                return (column, mark) if reading.agree("paths", likely) else None
    return None


def _levels(levels: Sequence[Column], reading: Reading) -> Hierarchy:
    """The widest level comes first. From left to right, a row's first empty cells repeat the row above."""
    rightward = all(a.number < b.number for a, b in pairwise(levels))
    tree, above, carried = Hierarchy(reading), [""] * len(levels), []
    for cells in paced(zip(*(level.cells for level in levels), strict=True)):
        start = next((at for at, cell in enumerate(cells) if cell), 0) if rightward else 0
        carried += [cells[start]] if start else []
        above = [*above[:start], *cells[start:]]
        reading.use(above[:-1])  # a class that spans several layers is written in each of them
        classes = (cell.partition("|")[0].strip() or cell for cell in above[:-1] if cell)
        tree.path([*(next(same) for _, same in groupby(classes, normalize)), above[-1]])
    several = {cell for level in levels[:-1] for cell in level.values if "|" in cell}
    reading.note("Of several classes at one level, the first was kept", sorted(several))
    reading.note("Rows that start with empty cells took the classes of the row above", carried)
    return tree


def _by_id(rows: list[Pair], keys: Column, parent: Column, reading: Reading) -> Hierarchy:
    """Each row is a name and its WordNet id. A root's parent is blank, itself, or a 0 that no row has."""
    reading.use(keys.values | parent.values)
    tree, ids = Hierarchy(reading), [id.removesuffix(".0") for id in keys.cells]
    nodes = {id: tree.node(id, *row) for id, row in zip(ids, rows, strict=True)}
    missing = {id for cell in parent.values for id in columns.ids_in(cell)} - nodes.keys()
    named = sorted(id for id in missing if id.lower() not in ("0", *columns.BLANKS))
    reading.note("No row has these parents' ids", named)
    nodes |= {id: tree.node(id, id) for id in named}
    for id, cell in paced(zip(ids, parent.cells, strict=True)):
        for above in columns.ids_in(cell):
            tree.link(nodes[id], None if above == id else nodes.get(above))
    return tree


def _by_name(table: Table, rows: list[Pair], name: Column, parent: Column, reading: Reading) -> Hierarchy:
    """Each row is a name and its WordNet id, and its parents are given by their names."""
    children = [key_of(cell) for cell in name.cells]
    above = _parents_in_cells(parent, set(children), reading)
    parents = [above.get(cell, []) for cell in parent.cells]
    keys = {upper: key_of(upper) for some in above.values() for upper in some}
    pairs = {(child, keys[upper]) for child, some in zip(children, parents, strict=True) for upper in some}
    inner = set(children) & {p for _, p in pairs}
    # A name that is its own parent is the root if classes lie under it, or else an object named like its class.
    namesakes = {c for c, p in pairs if c == p} - {p for c, p in pairs if c != p and c in inner}
    row_ids = next((c.cells for c in table.others(name, parent) if c.is_unique and not c.is_words), None)
    # Under a heading such as "category" every row may be an object, although a few share a class's name.
    categories = table.headed and not table.find(headings.PARENT, [parent])
    flat = not inner or (categories and (namesakes or (row_ids and 2 * len(inner) < len(parent.values))))
    tree = Hierarchy(reading)
    for at, child in enumerate(paced(children)):
        is_leaf = flat or (child in namesakes and child in map(key_of, parents[at]))
        key = ("leaf", row_ids[at] if flat and row_ids else child) if is_leaf else child
        node = tree.node(key, *rows[at])
        for upper in (tree.node(keys[cell], cell) for cell in parents[at]):
            tree.link(node, None if upper == node else upper)
    return tree


def _parents_in_cells(parent: Column, children: set[str], reading: Reading) -> dict[str, list[str]]:
    """Bars and semicolons divide a cell into several parents, and so do commas and slashes between known names."""
    cells = list(parent.values)
    known = {*children, *map(key_of, cells)}
    above = dict(zip(cells, divided(cells, "[|;]", reading), strict=True))
    for cell in cells:
        if key_of(cell) in children or cell.lower() in columns.BLANKS:
            reading.use([cell, *above[cell]])
            above[cell] = [cell] if key_of(cell) in children else []
        elif known.issuperset(map(key_of, parts := _parts(cell[:2_000], "[|;,/]"))):
            reading.use(above[cell])
            above[cell] = parts
    return above


def divided(cells: Sequence[str], mark: str, reading: Reading) -> list[list[str]]:
    limits.check(sum(1 for _ in re.finditer(mark, "\n".join(cells))), limits.FILE_VALUES, "names in cells")
    return [reading.divide(cell, _parts(cell, mark)) for cell in paced(cells)]


def _parts(text: str, mark: str) -> list[str]:
    return [step for part in re.split(mark, text) if (step := part.strip()) not in ("", ".")]

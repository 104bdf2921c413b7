"""The hierarchy in a table: a path on each row, a column for each level, or names and their parents."""

import re
from collections.abc import Sequence, Set
from dataclasses import replace
from itertools import groupby, pairwise

from kgcache import limits
from kgcache.files import columns
from kgcache.files.account import Pair, Reading, some
from kgcache.files.headings import DETAIL, MEMBERS, NAME, PARENT, could_be_name, is_among, role, stem
from kgcache.files.hierarchies import Hierarchy, key_of
from kgcache.files.marks import ARROW, divided, parts_of
from kgcache.files.tables import Column, Table
from kgcache.names import normalize
from kgcache.pacing import paced

_LIST_MARKS = r"""^\[['"]|['"]\]$|^\[\]$|['"], ?['"]"""  # of a list that pandas saved: ['a', 'b']
_BARS = f"[|;]|{_LIST_MARKS}"
_JOINS = r"[|;,/&+]| and | or "


def spread(table: Table, reading: Reading) -> Table:
    """A row for each member if each class has one row that lists them, as in "fruit: apple, pear"."""
    if len(table.columns) != 2 or not all(column.is_words and column.is_unique for column in table.columns):
        return table
    (classes, members), nouns = table.columns, reading.nouns
    # Without a heading to say that the first column has classes, "axe,tool|weapon" gives an axe two parents.
    mark = "[,;|]" if role(classes.heading) == "class" else ","
    share = members.share(lambda c: re.search(mark, c) and all(map(could_be_name, parts_of(c[:2_000], mark))))
    if not share or table.find((*PARENT, *DETAIL, "label"), [members]):
        return table
    are_kinds = nouns.are_kinds([cell.partition(",")[0] for cell in members.cells[:30]], classes.cells)
    likely = are_kinds or share > 1 / 2 or (None if classes.title == "keys" else False)
    if has_names := role(classes.heading) == "name":  # beside a name, "red, green" more likely describes it
        likely = are_kinds or stem(members.heading) in MEMBERS
    if not reading.agree("members", likely, f"Rows such as {table.rows[0]} could list a class's members."):
        return table
    limits.check(len(re.findall(mark, "".join(members.cells))), limits.FILE_LINES, "names in a file")
    rows = zip(table.rows, classes.cells, divided(members.cells, mark, reading), strict=True)
    each = [row._replace(cells=[name, member]) for row, name, parts in rows for member in parts]
    titles = ["class", "object"] if has_names else [classes.heading, members.heading]
    return replace(Table.of(each, titles), headed=table.headed, child_first=False)


def hierarchy_of(table: Table, name: Column | None, classes: list[Column], reading: Reading) -> Hierarchy:
    """`name` and `classes` are what `columns.choose_classes` found."""
    parent = classes[0]
    keys, synsets = columns.key_column(table, name, parent), columns.wordnet_ids(table, name, *classes)
    name = columns.choose_names(table, reading, name, *classes, *(() if classes[1:] else (keys, synsets)))
    # A spreadsheet saves merged cells with the class on its first row only.
    merged = len(parent.values) == sum(map(bool, parent.cells)) < len(parent.cells) and parent.cells[0]
    if classes[1:] or (merged and parent.number < name.number and not name.meets(parent)):
        return _levels([*classes, name], reading)
    if len(table.columns) == 2 and parent.number < name.number:  # a parent with nothing after it stands alone
        pairs = list(zip(name.cells, parent.cells, strict=True))
        name = replace(name, cells=[child or above for child, above in pairs])
        parent = replace(parent, cells=[child and above for child, above in pairs])
    rows = list(zip(table.whole(name, "child"), table.cells(synsets), strict=True))
    return _by_id(rows, keys, parent, reading) if keys else _by_name(table, rows, name, parent, reading)


def paths_of(table: Table, reading: Reading, dots: bool = True) -> Hierarchy | None:
    """The hierarchy in a column of paths, if there is one. A column of names beside it has the last steps."""
    if not (found := _path_column(table, reading, dots)):
        return None
    (column, mark), others = found, table.words(found[0])
    likely = table.find(NAME, others) or (others[0] if len(others) == 1 and not table.headed else column)
    names, paths = columns.choose_names(table, reading, likely, column), divided(column.cells, mark, reading)
    if names.number != column.number:
        paths = [p if p[-1:] == [name] else [*p, name] for p, name in zip(paths, names.cells, strict=True)]
    tree, pairs = Hierarchy(reading), [path for path in paths if path[1:]]
    chained = all(len(pair) == 2 for pair in pairs) and {a for a, _ in pairs} & {b for _, b in pairs}
    for path in paced(filter(None, paths)):
        if chained:  # each row is one edge, and the edges meet by name
            *above, child = (tree.node(key_of(name), name) for name in path)
            tree.link(child, *above)
        else:
            tree.path(path)
    return tree


def _path_column(table: Table, reading: Reading, dots: bool) -> tuple[Column, str] | None:
    """The column of paths and what divides them. Slashes and `dots` count only where paths begin alike."""
    texts = [column for column in table.columns if not column.is_codes]
    has_parents = reading.options.parent_column or table.find(PARENT, table.columns)
    has_levels = columns.level_columns(table)[1:] or (texts[2:] and not table.headed)
    if has_parents or has_levels:
        return None
    is_alone = len(texts) == 1
    marks = [ARROW.pattern, "/", r"\\", r"\|", "--"] + [r"\.(?=\w)"] * (dots and is_alone)
    for column in texts:
        sample = column.cells[:: len(column.cells) // 500 + 1]
        elsewhere = {cell for other in texts if other is not column for cell in other.cells[:500]}
        cells = [cell[:2_000] for cell in sample if "</" not in cell and cell not in elsewhere]
        for mark in marks:
            paths = [parts for cell in cells if len(parts := parts_of(cell, mark)) > 1]
            has_arrows = mark == ARROW.pattern and is_alone and 4 * len(paths) >= len(sample)
            if has_arrows or (2 * len(paths) >= len(sample) and _begin_alike(paths)):
                # Beside a name, "food|fruit" is a path, but "tool|weapon" gives two parents.
                is_sure = mark != r"\|" or is_alone or is_among(column.heading, ["path"])
                narrow = all(p[2:] for p in paths) or any(reading.nouns.are_kinds(p[1:], p) for p in paths)
                return (column, mark) if reading.agree("paths", is_sure or narrow) else None
    return None


def _begin_alike(paths: Sequence[list[str]]) -> bool:
    """URLs and sentences do so too, but are no paths."""
    is_text = any(path[0].endswith(":") or max(map(len, path)) > limits.NAME_CHARS for path in paths)
    return len({path[0] for path in paths}) < len(paths) and not is_text


def _levels(levels: Sequence[Column], reading: Reading) -> Hierarchy:
    """The widest level comes first. From left to right, a row's first empty cells repeat the row above."""
    rightward = all(a.number < b.number for a, b in pairwise(levels))
    tree, above = Hierarchy(reading), [""] * len(levels)
    parts = {cell: part for level in levels[:-1] for cell, part in _classes_in(level, set(), reading).items()}
    reading.use(name for part in parts.values() for name in part)
    for cells in paced(zip(*(level.cells for level in levels), strict=True)):
        start = next((at for at, cell in enumerate(cells) if cell), 0) if rightward else 0
        reading.note("Rows that start empty took the classes above them", [cells[start]] if start else [])
        above = [*above[:start], *cells[start:]]
        classes = (name for cell in above[:-1] for name in parts.get(cell, [])[:1])  # one may span layers
        tree.path([*(next(same) for _, same in groupby(classes, normalize)), above[-1]])
    reading.note("Of several classes at one level, the first was kept", [c for c in parts if parts[c][1:]])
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
    above = _classes_in(parent, set(zip(children, parent.cells, strict=True)), reading)
    keys = {upper: key_of(upper) for part in above.values() for upper in part}
    parents = [above.get(cell, []) for cell in parent.cells]
    pairs = {(child, keys[upper]) for child, part in zip(children, parents, strict=True) for upper in part}
    inner = set(children) & {p for _, p in pairs}
    # A name that is its own parent is the root if classes lie under it, or else an object named like its class.
    namesakes = {c for c, p in pairs if c == p} - {p for c, p in pairs if c != p and c in inner}
    row_ids = next((c.cells for c in table.others(name, parent) if c.is_unique and not c.is_words), None)
    # Under a heading such as "category" every row may be an object, although a few share a class's name.
    are_categories = table.headed and not table.find(PARENT, [parent])
    are_few = row_ids and 2 * len(inner) < len(parent.values)
    flat = not inner or (are_categories and (namesakes or are_few))
    tree = Hierarchy(reading)
    for at, child in enumerate(paced(children)):
        is_leaf = flat or (child in namesakes and child in map(key_of, parents[at]))
        key = ("leaf", row_ids[at] if flat and row_ids else child) if is_leaf else child
        node = tree.node(key, *rows[at])
        for upper in (tree.node(keys[cell], cell) for cell in parents[at]):
            tree.link(node, None if upper == node else upper)
    return tree


def _classes_in(column: Column, edges: Set[Pair], reading: Reading) -> dict[str, list[str]]:
    """The classes in each cell. Bars divide it, and so do commas, slashes and "&" between classes of the file.

    `edges` has each child's key with its cell, because "Home & Garden" is one class if it holds "Home".
    """
    cells, children = sorted(column.values), {child for child, _ in edges}
    known, found = children | set(map(key_of, cells)), {}
    for cell, parts in zip(cells, divided(cells, _BARS, reading), strict=True):
        joined = parts_of(cell[:2_000], _JOINS) if parts == [cell] else []
        are_known = [key in known and (key, cell) not in edges for key in map(key_of, joined)]
        if key_of(cell) in children or cell.lower() in columns.BLANKS:
            reading.use(parts)
            parts = [cell] if key_of(cell) in children else []
        elif joined[1:] and (any if cell.islower() else all)(are_known):  # capitals suggest a department
            question = f"{some([cell])} could name one class or several."
            if reading.agree("parents", all(are_known) or None, question, ("several", "one")):
                parts = reading.divide(cell, joined)
        found[cell] = parts
    return found

"""A child and its parent on each row, by name or by id, and either way round."""

from kgcache.files import headings
from kgcache.files.columns import CHILD_FIRST, PARENT_FIRST, Column, Table
from kgcache.files.hierarchy import Hierarchy
from kgcache.files.reading import Reading
from kgcache.names import normalize

_BLANKS = ("", "-", "-1", "null", "none", "nan", "n/a", "na", "\\n")


def is_blank(parent: str) -> bool:
    """Whether this is one of the ways to write that a row has no parent."""
    return parent.lower() in _BLANKS


def orient(table: Table, first: Column, second: Column, reading: Reading) -> tuple[Column, Column]:
    """The children and the parents. Read the wrong way round, a tree has many roots and many second parents."""
    pairs = {
        (a, b) for a, b in zip(first.cells, second.cells, strict=True) if not is_blank(a) and not is_blank(b)
    }
    lefts, rights = {a for a, _ in pairs}, {b for _, b in pairs}
    upward = len(pairs) - len(lefts) + len(rights - lefts)
    downward = len(pairs) - len(rights) + len(lefts - rights)
    likely = None
    if upward == downward:
        likely = table.direction
    elif len(pairs) == len(lefts) or 3 * upward <= 2 * downward:
        likely = CHILD_FIRST
    elif len(pairs) == len(rights) or 3 * downward <= 2 * upward:
        likely = PARENT_FIRST
    question = f"Does the child come first, or the parent? {table.first_row()}"
    if reading.choose("direction", (CHILD_FIRST, PARENT_FIRST), likely, question) == PARENT_FIRST:
        return second, first
    return first, second


def key_column(table: Table, name: Column, parent: Column) -> Column | None:
    """The column of ids that `parent` refers to, if it does not hold names."""
    wanted = {value.removesuffix(".0") for value in parent.values if not is_blank(value)}
    keys = [c for c in table.others(name, parent) if "" not in c.cells]
    keys = [
        c for c in keys if len(c.values) >= len(name.values) and 2 * len(wanted & c.values) >= len(wanted) > 0
    ]
    keys = [c for c in keys if len(wanted & c.values) > len(wanted & name.values)]
    keys.sort(key=lambda c: (-len(wanted & c.values), headings.key(c.heading) != "id"))
    return keys[0] if keys else None


def read_pairs(table: Table, name: Column, parent: Column, ids: Column | None, reading: Reading) -> Hierarchy:
    """`ids` holds the names' WordNet ids."""
    tree = Hierarchy(reading)
    concepts = ids.cells if ids else [""] * len(name.cells)
    parents = ["" if is_blank(cell) and cell not in name.values else cell for cell in parent.cells]
    if keys := key_column(table, name, parent):
        nodes = {
            key: tree.node(key, *row) for key, *row in zip(keys.cells, name.cells, concepts, strict=True)
        }
        parents = [cell if cell in nodes else cell.removesuffix(".0") for cell in parents]
        reading.note("No row has these parents' ids", sorted(set(parents) - nodes.keys() - {"", "0"}))
        for key, above in reading.pace(zip(keys.cells, parents, strict=True)):
            if above not in ("", key) and (above in nodes or above != "0"):
                tree.link(nodes[key], nodes[above] if above in nodes else tree.node(above, above))
        return tree

    below, above = [normalize(cell) for cell in name.cells], [normalize(cell) for cell in parents]
    inner, own = set(below) & set(above), {b for b, a in zip(below, above, strict=True) if b == a}
    row_ids = next((c for c in table.others(name, parent) if c.is_unique and not c.is_words), None)
    # Under a heading such as "category", classes are not rows: "person" may be an object and a class.
    categories = table.headed and headings.find([parent.heading], headings.PARENT) is None
    flat = not inner or (categories and bool(own or (row_ids and 2 * len(inner) < len(parent.values))))
    roots = {a for b, a in zip(below, above, strict=True) if a in own and b != a and b in inner}
    for row, (child, cell) in enumerate(reading.pace(zip(name.cells, parents, strict=True))):
        if flat or (below[row] == above[row] and below[row] not in roots):
            node = tree.node(
                ("leaf", row_ids.cells[row] if flat and row_ids else below[row]), child, concepts[row]
            )
        else:
            node = tree.named(child)
            tree.ids.setdefault(node, concepts[row])
        if cell and node != (upper := tree.named(cell)):
            tree.link(node, upper)
    return tree

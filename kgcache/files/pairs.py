"""A child and its parent on each row, by name or by id, and either way round."""

from kgcache.files import headings
from kgcache.files.account import Reading
from kgcache.files.columns import CHILD_FIRST, PARENT_FIRST, Column, Table
from kgcache.files.hierarchy import Hierarchy, key_of
from kgcache.pacing import paced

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
        likely = table.direction if len(pairs) == len(lefts) else None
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
    wanted = {_whole(value) for value in parent.values if not is_blank(value)}
    keys = [c for c in table.others(name, parent) if "" not in c.cells and len(c.values) >= len(name.values)]
    found = {column: len(wanted.intersection(map(_whole, column.values))) for column in keys}
    best = max(keys, key=lambda column: (found[column], headings.key(column.heading) == "id"), default=None)
    return (
        best if best and 2 * found[best] >= len(wanted) and found[best] > len(wanted & name.values) else None
    )


def read_pairs(table: Table, name: Column, parent: Column, ids: Column | None, reading: Reading) -> Hierarchy:
    """`ids` holds the names' WordNet ids."""
    concepts = ids.cells if ids else [""] * len(name.cells)
    parents = ["" if is_blank(cell) and cell not in name.values else cell for cell in parent.cells]
    if keys := key_column(table, name, parent):
        return _by_id([*map(_whole, keys.cells)], name.cells, [*map(_whole, parents)], concepts, reading)

    pairs = list(zip(map(key_of, name.cells), map(key_of, parents), strict=True))
    inner = {child for child, _ in pairs} & {above for _, above in pairs}
    # A name that is its own parent is the root if classes lie under it, or else an object named like its class.
    namesakes = {c for c, above in pairs if c == above} - {
        above for c, above in pairs if c != above and c in inner
    }
    row_ids = next((c.cells for c in table.others(name, parent) if c.is_unique and not c.is_words), None)
    # Under a heading such as "category" every row may be an object, although a few share a class's name.
    categories = table.headed and not table.find(headings.PARENT, [parent])
    flat = not inner or (categories and (namesakes or (row_ids and 2 * len(inner) < len(parent.values))))

    tree = Hierarchy(reading)
    for row, (child, above) in enumerate(paced(pairs)):
        leaf = ("leaf", row_ids[row] if flat and row_ids else child)
        node = tree.node(
            leaf if flat or (child == above and child in namesakes) else child, name.cells[row], concepts[row]
        )
        if parents[row] and node != (upper := tree.named(parents[row])):
            tree.link(node, upper)
    return tree


def _by_id(
    keys: list[str], names: list[str], parents: list[str], concepts: list[str], reading: Reading
) -> Hierarchy:
    """A root's parent is blank, itself, or a 0 that no row has."""
    tree = Hierarchy(reading)
    nodes = {
        id: tree.node(id, name, concept) for id, name, concept in zip(keys, names, concepts, strict=True)
    }
    missing = sorted(set(parents) - nodes.keys() - {"", "0"})
    reading.note("No row has these parents' ids", missing)
    nodes |= {id: tree.node(id, id) for id in missing}
    for id, above in paced(zip(keys, parents, strict=True)):
        tree.link(nodes[id], None if above == id else nodes.get(above))
    return tree


def _whole(id: str) -> str:
    """A column of integers with a gap in it is often saved as decimals."""
    return id.removesuffix(".0")

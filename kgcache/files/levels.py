"""Tables with a column for each level, such as kingdom to species."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from kgcache.files import headings
from kgcache.files.account import Reading
from kgcache.files.columns import Column, Table
from kgcache.files.hierarchy import Hierarchy
from kgcache.names import normalize
from kgcache.pacing import paced


def level_columns(table: Table) -> list[Column]:
    """The columns that are headed as classes, the widest first."""
    keyed = {headings.key(c.heading).removesuffix(" name"): c for c in table.words() if table.headed}
    numbered = {int(m[1]): column for key, column in keyed.items() if (m := headings.LEVEL.fullmatch(key))}
    ranks, groups = ([keyed[w] for w in words if w in keyed] for words in (headings.RANKS, headings.GROUPS))
    if numbered and not ranks[1:]:
        return widest_first([numbered[number] for number in sorted(numbered)])
    levels = ranks if ranks[1:] else groups or ranks
    # Fields disagree on whether a class or a family is wider, but counting tells.
    return levels if any("" in c.cells for c in levels) else sorted(levels, key=lambda c: len(c.values))


def widest_first(levels: Sequence[Column]) -> list[Column]:
    """Columns that run one way or the other."""
    rising = "" not in levels[-1].cells and len(levels[-1].values) < len(levels[0].values)
    return list(reversed(levels) if rising else levels)


def is_merged(name: Column, parent: Column) -> bool:
    """Whether each class is written only on its first row, as a spreadsheet saves merged cells."""
    written = [cell for cell in parent.cells if cell]
    once = len(parent.values) == len(written) < len(parent.cells)
    return parent.number < name.number and once and bool(parent.cells[0]) and name.values.isdisjoint(written)


def read_levels(levels: Sequence[Column], reading: Reading) -> Hierarchy:
    """The widest level comes first. From left to right, a row's first empty cells repeat the row above."""
    rightward = all(a.number < b.number for a, b in pairwise(levels))
    tree, above, carried = Hierarchy(reading), [""] * len(levels), []
    for cells in paced(zip(*(level.cells for level in levels), strict=True)):
        start = next((at for at, cell in enumerate(cells) if cell), 0) if rightward else 0
        carried += [cells[start]] if start else []
        above = [*above[:start], *cells[start:]]
        # A class that spans layers is written in each of them.
        classes = [next(same) for _, same in groupby(filter(None, above[:-1]), normalize)]
        tree.path([*classes, above[-1]])
    reading.note("Rows that start with empty cells took the classes of the row above", carried)
    return tree

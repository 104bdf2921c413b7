"""Tables that are hierarchies: pairs, a column of parents or their ids, or a column for each level."""

import re
from collections.abc import Sequence
from dataclasses import replace

from kgcache.errors import InvalidInput
from kgcache.files import headings
from kgcache.files.columns import Column, Table, only
from kgcache.files.hierarchy import Hierarchy
from kgcache.files.lists import first_synonyms, wordnet_ids
from kgcache.files.pairs import is_blank, key_column, orient, read_pairs
from kgcache.files.paths import path_column, read_levels, read_paths
from kgcache.files.reading import Reading

_IS_A = re.compile(r"(?i)(?:/r/|rdfs?:)?(?:is.?an?|instance.?of|sub.?class.?of|kind.?of|type)")


def hierarchy_of(table: Table, reading: Reading) -> Hierarchy:
    has_parents = reading.options.parent_column or table.find(headings.PARENT, table.columns)
    if not has_parents and (found := path_column(table, reading)):
        return read_paths(table, *found, reading)
    name, classes = _columns(table, reading)
    ids = wordnet_ids(table, *classes)
    name = replace(name, cells=first_synonyms(table, name, reading))
    if len(classes) > 1 or _is_merged(name, classes[0]):
        return read_levels([*classes, name], reading)
    (parent,) = classes
    if parent.number < name.number:  # a parent with nothing after it stands alone
        rows = [
            (child, above) if child else (above, "")
            for child, above in zip(name.cells, parent.cells, strict=True)
        ]
        name, parent = (
            replace(name, cells=[row[0] for row in rows]),
            replace(parent, cells=[row[1] for row in rows]),
        )
    table.whole(name, "child")
    return read_pairs(table, name, parent, ids, reading)


def level_columns(table: Table) -> list[Column]:
    """The columns that are headed as classes, the widest first."""
    keyed = {headings.key(column.heading).removesuffix(" name"): column for column in table.words()}
    if not table.headed:
        return []
    if len(ranks := [keyed[rank] for rank in headings.RANKS if rank in keyed]) > 1:
        return ranks
    numbered = {int(m[1]): column for key, column in keyed.items() if (m := headings.LEVEL.fullmatch(key))}
    if numbered:
        return _widest_first([numbered[number] for number in sorted(numbered)])
    groups = [keyed[group] for group in headings.GROUPS if group in keyed]
    return groups or [keyed[rank] for rank in headings.RANKS if rank in keyed]


def _columns(table: Table, reading: Reading) -> tuple[Column, list[Column]]:
    """The column of names, and those of their classes from the widest down."""
    options = reading.options
    name, classes = _by_heading(table) if table.headed else (None, [])
    if not (name or classes or options.parent_column or options.column):
        name, classes = _by_content(table, reading)
    if options.parent_column:
        titles = (
            [options.parent_column]
            if table.named(options.parent_column)
            else options.parent_column.split(",")
        )
        classes = [column for title in titles if (column := table.named(title))]
        classes = classes if len(classes) == len(titles) else []
    name = table.named(options.column) if options.column else None if name in classes else name
    name = name or only(table.words(*classes)) or only(table.others(*classes))
    if not options.parent_column:
        rest = only(table.words(name)) or only(table.others(name))
        classes = [c for c in classes if c is not name] or (
            [rest] if name and rest and _groups(name, rest) else []
        )
    if not classes and not options.parent_column and len(table.words()) < 2 and len(table.columns) < 3:
        raise InvalidInput(
            "No row has a parent. Give two columns, headed 'child' and 'parent', or build a tree of these names."
        )
    titles, taken = [column.title for column in table.columns], ",".join(column.title for column in classes)
    unknown = f"No column is headed {options.parent_column!r}. " if options.parent_column else ""
    reading.take(
        "parent_column",
        titles,
        taken or None,
        f"{unknown}Which column holds the parents? {table.first_row()}",
    )
    name = table.choose(reading, "column", name, f"Which column holds the names? {table.first_row()}")
    if name in classes:
        raise InvalidInput(f"Column {name.title!r} cannot hold both the names and their parents.")
    return name, classes


def _by_heading(table: Table) -> tuple[Column | None, list[Column]]:
    parent = table.find(headings.PARENT, table.columns)
    classes = [parent] if parent else level_columns(table)
    words = table.words(*classes)
    name = table.find(headings.CHILD, words) or (table.find(headings.TITLE, words) if classes else None)
    if not name and len(classes) > 1:
        return classes[-1], classes[:-1]
    return name or table.find(headings.CHILD, table.others(*classes)), classes


def _by_content(table: Table, reading: Reading) -> tuple[Column | None, list[Column]]:
    words = table.words()
    if len(words) == 3 and words[1].share(_IS_A) == 1:
        return words[0], [words[2]]
    if len(words) == 1 < len(table.columns) - 1:
        references = [column for column in table.others(*words) if key_column(table, words[0], column)]
        return words[0], references[-1:]
    if len(words) > 2:
        levels = _widest_first(words)
        if not table.headed and 2 * len(levels[0].values) <= len(levels[0].cells) + 1:
            return levels[-1], levels[:-1]
        return None, []
    pair = words if len(words) == 2 else table.columns[:2]
    if len(pair) < 2 or not _groups(*pair):
        return None, []
    child, parent = orient(table, *pair, reading)
    return child, [parent]


def _groups(one: Column, other: Column) -> bool:
    """Whether two columns could be children and parents, and are not just names and their ids."""
    return one.is_words == other.is_words or not (one.is_unique and other.is_unique)


def _widest_first(levels: Sequence[Column]) -> list[Column]:
    rising = "" not in levels[-1].cells and len(levels[-1].values) < len(levels[0].values)
    return list(reversed(levels) if rising else levels)


def _is_merged(name: Column, parent: Column) -> bool:
    """Whether each class is written only on its first row, as a spreadsheet saves merged cells."""
    lone = (
        cell not in parent.values
        for cell, above in zip(name.cells, parent.cells, strict=True)
        if is_blank(above)
    )
    once = len(parent.values) == len(parent.cells) - parent.cells.count("") < len(parent.cells)
    return parent.number < name.number and once and bool(parent.cells[0]) and all(lone)

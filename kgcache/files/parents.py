"""Which columns of a table make a hierarchy: paths, levels, or the names and their parents."""

import re
from dataclasses import replace

from kgcache.errors import InvalidInput
from kgcache.files import headings
from kgcache.files.account import Reading
from kgcache.files.columns import Column, Table
from kgcache.files.hierarchy import NO_PARENTS, Hierarchy
from kgcache.files.levels import is_merged, level_columns, read_levels, widest_first
from kgcache.files.lists import first_synonyms, wordnet_ids
from kgcache.files.pairs import key_column, orient, read_pairs
from kgcache.files.paths import path_column, read_paths

_IS_A = re.compile(r"(?i)(?:/r/|rdfs?:)?(?:is.?an?|instance.?of|sub.?class.?of|kind.?of|type)")
_GUESSED_COLUMNS = 30

Guess = tuple[Column | None, list[Column]]
"""The column of names, and those of their classes from the widest down."""


def hierarchy_of(table: Table, reading: Reading) -> Hierarchy:
    has_parents = reading.options.parent_column or table.find(headings.PARENT, table.columns)
    if not has_parents and (found := path_column(table, reading, dots=True)):
        return read_paths(table, *found, reading)
    name, classes = _columns(table, reading)
    name = replace(name, cells=first_synonyms(table, name, reading))
    if classes[1:] or is_merged(name, classes[0]):
        return read_levels([*classes, name], reading)
    (parent,) = classes
    if len(table.columns) == 2 and parent.number < name.number:  # a parent with nothing after it stands alone
        rows = list(zip(name.cells, parent.cells, strict=True))
        name = replace(name, cells=[child or above for child, above in rows])
        parent = replace(parent, cells=[child and above for child, above in rows])
    table.whole(name, "child")
    return read_pairs(table, name, parent, wordnet_ids(table, name, parent), reading)


def _columns(table: Table, reading: Reading) -> tuple[Column, list[Column]]:
    """The user's choices come first, then the headings, then what the cells look like."""
    asked = reading.options.parent_column
    name, classes = _by_heading(table)
    if not (name or classes or asked or reading.options.column):
        name, classes = _by_content(table, reading)
    if asked:
        titles = [asked] if table.named(asked) else asked.split(",")
        classes = [column for title in titles if (column := table.named(title))]
        classes, name = classes if len(classes) == len(titles) else [], None if name in classes else name
    name = table.named(reading.options.column or "") or name or table.only_other(*classes)
    if not asked:
        classes = [column for column in classes if column is not name]
        if not classes and name and (rest := table.only_other(name)) and not rest.numbers(name):
            classes = [] if rest.is_unique and table.columns[2:] else [rest]
        if not classes and len(table.words()) < 2 and len(table.columns) < 3:
            raise InvalidInput(NO_PARENTS)

    taken = ",".join(column.title for column in classes)
    question = f"No column is headed {asked[:60]!r}." if asked else "Which column holds the parents?"
    reading.take(
        "parent_column", [c.title for c in table.columns], taken or None, f"{question} {table.first_row()}"
    )
    name = table.choose(reading, "column", name, "Which column holds the names?")
    if name in classes:
        raise InvalidInput(f"Column {name.title!r} cannot hold both the names and their parents.")
    return name, classes


def _by_heading(table: Table) -> Guess:
    parents = [column for column in table.columns if table.find(headings.PARENT, [column])][:5]
    # Of a parent's id and its name, the id tells namesakes apart, if some row has it.
    linked = [
        c for c in parents if not c.is_words and any(c.values <= k.values for k in table.others(*parents))
    ]
    parent = table.find(headings.PARENT, linked or [c for c in parents if c.is_words] or parents)
    classes = [parent] if parent else level_columns(table)
    words = table.words(*classes, *parents)
    name = table.find(headings.CHILD, words) or (table.find(headings.TITLE, words) if classes else None)
    if not name and classes[1:]:
        return classes[-1], classes[:-1]
    return name or table.find(headings.CHILD, table.others(*classes, *parents)), classes


def _by_content(table: Table, reading: Reading) -> Guess:
    words = table.words()
    if len(table.columns) > _GUESSED_COLUMNS or (not words and table.columns[3:]):
        return None, []
    if len(words) == 3 and words[1].share(_IS_A) == 1:
        return words[0], [words[2]]
    if len(words) == 1 and table.columns[2:]:
        return words[0], [column for column in table.others(*words) if key_column(table, words[0], column)][
            -1:
        ]
    if words[2:]:
        levels = widest_first(words)
        pairs = levels[-1] is words[0] and not words[0].values.isdisjoint(
            words[1].values
        )  # and a note on each
        nests = 2 * len(levels[0].values) <= len(table.lines) + 1
        return (levels[-1], levels[:-1]) if nests and not (pairs or table.headed) else (None, [])
    first, second = words if words[1:] else (table.columns * 2)[:2]
    if first is second or first.numbers(second):
        return None, []
    child, parent = orient(table, first, second, reading)
    return child, [parent]

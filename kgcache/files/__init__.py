"""Users' files as plain records: lists of names, hierarchies, labelled samples and game text.

`loading` turns a file into a table or a hierarchy, by way of `workbooks`, `documents` or `lines`.
`results` takes from that what is wanted. All of them keep the `account` of the file's values. The functions
here do all this with no options, and drop the notes.
"""

from collections.abc import Sequence

from kgcache.errors import InvalidInput
from kgcache.files.account import Pair, Reading
from kgcache.files.loading import load
from kgcache.files.results import objects_of, samples_of, tree_of
from kgcache.files.tables import Table


def read_names(data: bytes) -> list[str]:
    """Object names.

    >>> read_names(b"My pantry\\n\\nID;Name\\n1;apple\\n;\\n2;tin opener\\n")
    ['apple', 'tin opener']
    """
    return objects_of(load(data, reading := Reading(), pairs=False), reading)


def read_edges(data: bytes) -> list[Pair]:
    """The (child, parent) pairs of a tree.

    >>> read_edges(b"Home > Kitchen > Kettles")
    [('Kitchen', 'Home'), ('Kettles', 'Kitchen')]
    """
    return tree_of(load(data, reading := Reading(), pairs=True), reading).edges()


def read_samples(data: bytes) -> list[Pair]:
    """(object or state, label) pairs."""
    return samples_of(load(data, reading := Reading(), pairs=True), reading)


def read_columns(data: bytes, wanted: Sequence[Sequence[str]]) -> list[tuple[str, ...]]:
    """The rows of a table whose columns go by these headings or, with no header, stand in this order."""
    table = load(data, reading := Reading(), pairs=len(wanted) > 1)
    names = " and ".join(repr(words[0]) for words in wanted)
    if not isinstance(table, Table):
        raise InvalidInput(f"The file is a hierarchy. Give a table of {names}.")
    found = [] if table.headed else table.columns
    for words in wanted if table.headed else ():
        if not table.find(words, table.columns) and (empty := table.find(words, table.empty)):
            raise InvalidInput(f"Column {empty.title!r} is empty. Fill it in.")
        found += filter(None, [table.find(words, table.others(*found)) or table.only_other(*found)])
    if len(found) != len(wanted):
        raise InvalidInput(f"See {table.rows[0]}. Give every column a heading, with {names} among them.")
    reading.use(value for column in table.columns for value in column.values)
    reading.close()
    return list(zip(*map(table.whole, found, [words[0] for words in wanted]), strict=True))

"""Users' files as plain records: lists of names, hierarchies and labelled samples.

`forms` tells what a file is and loads it as a `Table` or a `Hierarchy`; `objects`, `parents` and `samples` take from
that what is wanted. A `Reading` carries the user's options in, and the choices made and notes out.
"""

import re
from collections.abc import Sequence

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files.account import Options, Reading
from kgcache.files.columns import Table, only
from kgcache.files.decoding import decode, unpack
from kgcache.files.forms import load
from kgcache.files.hierarchies import Settled
from kgcache.files.hierarchy import Hierarchy
from kgcache.files.objects import objects_of, read_id_names
from kgcache.files.parents import hierarchy_of
from kgcache.files.samples import samples_of
from kgcache.files.tables import write_csv

__all__ = [
    "decode",
    "read_columns",
    "read_edges",
    "read_names",
    "read_samples",
    "read_texts",
    "tree_of",
    "write_csv",
]


def read_names(data: bytes, column: str | None = None) -> list[str]:
    """Object names.

    >>> read_names(b"My pantry\\n\\nID;Name\\n1;apple\\n;\\n2;tin opener\\n")
    ['apple', 'tin opener']
    """
    reading = Reading(Options(column=column))
    return objects_of(load(data, reading, pairs=False), reading)


def read_edges(data: bytes) -> list[tuple[str, str]]:
    """The (child, parent) pairs of a tree.

    >>> read_edges(b"Home > Kitchen > Kettles")
    [('Kitchen', 'Home'), ('Kettles', 'Kitchen')]
    """
    reading = Reading()
    return tree_of(load(data, reading, pairs=True), reading).edges()


def read_samples(data: bytes) -> list[tuple[str, str]]:
    """(object or state, label) pairs."""
    reading = Reading()
    return samples_of(load(data, reading, pairs=True), reading)


def tree_of(found: Table | Hierarchy, reading: Reading, names: bytes | None = None) -> Settled:
    """`names` is a second file that names the first one's ids."""
    if isinstance(found, Table):
        found = hierarchy_of(found, reading)
    found.rename(None if names is None else read_id_names(names, set(found.names), reading))
    return Settled(found)


def read_texts(data: bytes, encoding: str | None = None) -> list[str]:
    """A file of game text, cut at line ends into texts that are within the limit."""
    most = limits.TEXT_CHARS
    return re.findall(rf"(?s).{{1,{most - 1}}}(?:\n|\Z)|.{{1,{most}}}", decode(unpack(data), encoding))


def read_columns(data: bytes, wanted: Sequence[Sequence[str]]) -> list[tuple[str, ...]]:
    """The rows of a table whose columns go by these headings or, with no header, stand in this order."""
    table = load(data, Reading(), pairs=len(wanted) > 1)
    names = " and ".join(repr(words[0]) for words in wanted)
    if not isinstance(table, Table):
        raise InvalidInput(f"The file is a hierarchy. Give a table of {names}.")
    columns = table.columns
    if table.headed:
        columns = []
        for words in wanted:
            rest = table.others(*columns)
            columns += filter(None, [table.find(words, rest) or only(rest)])
    if len(columns) != len(wanted):
        raise InvalidInput(f"{table.first_row()} Give every column a heading, with {names} among them.")
    return list(
        zip(*(table.whole(c, words[0]) for c, words in zip(columns, wanted, strict=True)), strict=True)
    )

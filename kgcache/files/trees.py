"""The tree that a file describes, with the names that a second file gives to its ids."""

from kgcache.errors import InvalidInput
from kgcache.files import columns
from kgcache.files.account import Options, Reading
from kgcache.files.hierarchies import FileTree, Hierarchy, check_name
from kgcache.files.loading import load
from kgcache.files.parents import hierarchy_in
from kgcache.files.tables import Table


def tree_of(found: Table | Hierarchy, reading: Reading, names: bytes | None = None) -> FileTree:
    """`names` is a second file that names the first one's ids."""
    found = hierarchy_in(found, reading) if isinstance(found, Table) else found
    reading.close()
    found.rename(None if names is None else id_names(names, set(found.names), reading))
    return FileTree(found)


def id_names(data: bytes, ids: set[str], outer: Reading) -> dict[str, str]:
    """The name of each id, from the second file. A plain list is numbered by its lines."""
    reading = Reading(Options(outer.options.encoding, synonyms=outer.options.synonyms), outer.lexicon)
    reading.defaults = {"header": "no", "total": "no"}  # no option could answer a question about this file
    try:
        found = _names_by_id(load(data, reading, pairs=False), ids, reading)
    except InvalidInput as error:
        raise InvalidInput(f"The file of names: {error}") from error
    reading.skip("names whose ids the first file lacks", [found[id] for id in found if id not in ids])
    outer.notes += reading.notes
    return found


def _names_by_id(table: Table | Hierarchy, ids: set[str], reading: Reading) -> dict[str, str]:
    if not isinstance(table, Table):
        raise InvalidInput("It is a hierarchy. Give an id and a name on each line.")
    keys = max(table.columns, key=lambda column: len(column.values & ids))
    likely = columns.likely_names(table, keys) or next(iter(table.words(keys)), keys)
    names = columns.choose_names(table, reading, likely, keys).cells
    for name in filter(None, names):
        check_name(name)
    if likely is not keys:
        return dict(zip(keys.cells, names, strict=True))
    if ("0" in ids) == (str(len(names)) in ids):
        raise InvalidInput("It could count from 0 or from 1. Put each name's id before it.")
    return {str(number): name for number, name in enumerate(names, 0 if "0" in ids else 1)}

"""A file as a list of objects, or as the names of a hierarchy's ids."""

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import headings
from kgcache.files.account import Options, Reading
from kgcache.files.columns import CHILD_FIRST, Column, Table
from kgcache.files.forms import load
from kgcache.files.hierarchies import LAYER_MARK, distinct
from kgcache.files.hierarchy import Hierarchy, check_name
from kgcache.files.levels import level_columns
from kgcache.files.lists import first_synonyms, wordnet_ids
from kgcache.files.parents import hierarchy_of
from kgcache.files.paths import path_column
from kgcache.names import normalize
from kgcache.pacing import paced


def objects_of(found: Table | Hierarchy, reading: Reading) -> list[str]:
    """A column of names, or the leaves of a hierarchy."""
    if isinstance(found, Table) and _has_inner_rows(found, reading):
        found = hierarchy_of(found, reading)
    if isinstance(found, Hierarchy):
        leaves = [leaf for leaf in found.leaves() if not LAYER_MARK.search(found.names[leaf])]
        names, ids = [found.names[leaf] for leaf in leaves], [found.ids.get(leaf, "") for leaf in leaves]
        inner = sorted(set(range(len(found.names))) - set(leaves))
        reading.note("Read as classes, and so left out", [found.names[node] for node in inner])
        reading.is_hierarchy = len(inner) > 1
    else:
        column = _name_column(found, reading)
        names, concepts = first_synonyms(found, column, reading), wordnet_ids(found, column)
        ids = concepts.cells if concepts else [""] * len(names)
        rows = zip(found.lines, names, strict=True)
        reading.note(
            "Rows with no name were skipped", [f"{found.unit} {line}" for line, name in rows if not name]
        )
        reading.is_hierarchy = any(other is not column for other in level_columns(found))
    return _checked([(name, id) for name, id in zip(names, ids, strict=True) if name], reading)


def read_id_names(data: bytes, ids: set[str], outer: Reading) -> dict[str, str]:
    """Id → name, from a file that goes with a hierarchy of `ids`. A plain list is numbered by its lines."""
    reading = Reading(Options(encoding=outer.options.encoding, synonyms=outer.options.synonyms))
    try:
        table = load(data, reading, pairs=False)
        if not isinstance(table, Table):
            raise InvalidInput("It is a hierarchy. Give an id and a name on each line.")
        keys = max(table.columns, key=lambda column: len(column.values & ids))
        others = [column for column in table.others(keys) if column.is_words]
        column = table.find(headings.NAME, others) or next(iter(others), None) or table.columns[0]
        names = first_synonyms(table, column, reading)
        for name in filter(None, names):
            check_name(name)
    except InvalidInput as error:
        raise InvalidInput(f"The file of names: {error}") from error
    outer.notes += reading.notes
    if len(table.columns) > 1:
        return dict(zip(keys.cells, names, strict=True))
    if ("0" in ids) == (str(len(names)) in ids):
        raise InvalidInput("The file of names could count from 0 or from 1. Put each name's id before it.")
    return {str(number): name for number, name in enumerate(names, 0 if "0" in ids else 1)}


def _has_inner_rows(table: Table, reading: Reading) -> bool:
    """Whether some rows may be classes, as with paths or a column of parents."""
    if reading.options.column:
        return False
    if table.find(headings.PARENT, table.columns) and len(table.columns) > 1:
        return True
    return len(table.words()) == 1 and bool(path_column(table, reading))


def _name_column(table: Table, reading: Reading) -> Column:
    words, levels = table.words(), level_columns(table)
    keyed = not table.headed and table.columns[0].heading == "keys"
    guesses = (
        table.find(headings.NAME, table.names()),
        table.only_other(),
        table.find(headings.SAMPLE, words, partly=False),
        levels[-1] if levels[1:] else None,
        table.find(headings.TITLE, words),
        table.columns[0] if keyed and table.direction == CHILD_FIRST else None,
        None if words else table.find(headings.NAME + headings.words("wnid, synset"), table.columns),
    )
    question = (
        "Of the keys and their lists, either could be the names."
        if keyed
        else "Which column holds the names?"
    )
    return table.choose(reading, "column", next(filter(None, guesses), None), question)


def _checked(rows: list[tuple[str, str]], reading: Reading) -> list[str]:
    """The names of (name, WordNet id) rows. One name for two concepts is told apart by the id."""
    if not rows:
        raise InvalidInput("The file lists nothing, or only headings.")
    for name, _ in paced(rows):
        check_name(name)
    names = [name for name, _ in rows]
    limits.check(len(set(map(normalize, names))), limits.OBJECTS, "objects")
    concepts = {at: concept.id for at, (_, id) in enumerate(rows) if id and (concept := reading.look_up(id))}
    firsts = {(normalize(names[at]), concept): at for at, concept in reversed(concepts.items())}
    own = distinct({at: names[at] for at in sorted(firsts.values())}, {at: rows[at][1] for at in concepts})
    reading.note("Objects that share a name were told apart", [own[at] for at in own if own[at] != names[at]])
    reading.senses |= {name: concepts[at] for at, name in own.items()}
    names = [own.get(at, name) for at, name in enumerate(names)]
    seen: dict[str, int] = {}
    repeats = [name for at, name in enumerate(names) if seen.setdefault(normalize(name), at) != at]
    reading.note("Listed more than once, and one object each", repeats)
    return names

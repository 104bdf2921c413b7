"""The objects that a file lists."""

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import columns, headings
from kgcache.files.account import Pair, Reading
from kgcache.files.hierarchies import Hierarchy, check_name, distinct
from kgcache.files.parents import hierarchy_in, paths_of
from kgcache.files.tables import Column, Table, only
from kgcache.lexicon.ids import synset
from kgcache.lexicon.wordnet import WordNet
from kgcache.names import normalize
from kgcache.pacing import paced


def objects_of(found: Table | Hierarchy, reading: Reading) -> list[str]:
    """A column of names, or the leaves of a hierarchy."""
    if isinstance(found, Table) and not reading.options.column:
        if found.columns[1:] and found.find(headings.PARENT, found.columns):
            found = hierarchy_in(found, reading)
        elif only(found.words()):
            found = paths_of(found, reading, dots=False) or found
    rows = _leaves(found, reading) if isinstance(found, Hierarchy) else _named_rows(found, reading)
    reading.use(value for row in rows for value in row)
    reading.close()
    return _told_apart([row for row in rows if row[0]], reading)


def _leaves(found: Hierarchy, reading: Reading) -> list[Pair]:
    """Each leaf's name and id."""
    leaves = found.objects()
    classes = sorted(set(range(len(found.names))) - set(leaves))
    reading.skip("as classes", [found.names[node] for node in classes])
    reading.has_classes = len(classes) > 1
    return [(found.names[node], found.ids.get(node, "")) for node in leaves]


def _named_rows(table: Table, reading: Reading) -> list[Pair]:
    """Each row's name and WordNet id."""
    likely = _likely_column(table, reading.lexicon.wordnet)
    ids = columns.wordnet_ids(table, likely)
    column = columns.choose_names(table, reading, likely, ids)
    empty = (line for line, name in zip(table.lines, column.cells, strict=True) if not name)
    reading.note("Left out rows with no name", [f"{table.unit} {line}" for line in empty])
    reading.has_classes = any(other.number != column.number for other in columns.level_columns(table))
    return list(zip(column.cells, ids.cells if ids else [""] * len(column.cells), strict=True))


def _likely_column(table: Table, wordnet: WordNet) -> Column | None:
    if likely := columns.likely_names(table):
        is_class = table.columns[1:] and headings.role(likely.heading) == "class" and not likely.is_unique
        return None if is_class else likely  # the names themselves are missing
    if len(table.columns) != 2:
        return None
    first, second = table.columns
    if columns.holds_kinds_of(second, first, wordnet):
        return second
    is_mapping = first.title == "keys" and table.child_first  # from names to their details
    return first if is_mapping or columns.holds_kinds_of(first, second, wordnet) else None


def _told_apart(rows: list[Pair], reading: Reading) -> list[str]:
    """The names in rows of a name and a WordNet id. A name that has two concepts adds the id to the second."""
    if not (names := [name for name, _ in rows]):
        raise InvalidInput("The file lists nothing, or only headings.")
    for name in paced(names):
        check_name(name)
    keys = [normalize(name) for name in names]
    limits.check(len(set(keys)), limits.OBJECTS, "objects")

    wordnet = reading.lexicon.wordnet
    concepts = {at: concept for at, (_, id) in enumerate(rows) if id and (concept := synset(wordnet, id))}
    first_rows = {(keys[at], concept): at for at, concept in reversed(concepts.items())}
    hints = {at: rows[at][1] for at in concepts}
    own = distinct({at: names[at] for at in sorted(first_rows.values())}, hints)
    reading.note("Namesakes were told apart", [own[at] for at in own if own[at] != names[at]])
    for at, name in own.items():
        names[at], keys[at], reading.senses[name] = name, normalize(name), concepts[at]

    seen: dict[str, int] = {}
    repeats = [names[at] for at, key in enumerate(keys) if seen.setdefault(key, at) != at]
    reading.note("Listed more than once, and one object each", repeats)
    return names

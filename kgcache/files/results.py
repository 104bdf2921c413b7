"""What is taken from a file's table or hierarchy: its objects, its tree or its labelled samples."""

import unicodedata

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import columns, headings
from kgcache.files.account import Options, Pair, Reading
from kgcache.files.hierarchies import LAYER_MARK, FileTree, Hierarchy, check_name, distinct
from kgcache.files.loading import load
from kgcache.files.marks import parts_of
from kgcache.files.parents import hierarchy_of, paths_of
from kgcache.files.tables import Column, Table
from kgcache.lexicon.ids import synset
from kgcache.names import normalize
from kgcache.pacing import paced


def objects_of(found: Table | Hierarchy, reading: Reading) -> list[str]:
    """A column of names, or the leaves of a hierarchy."""
    if isinstance(found, Table) and not reading.options.column:
        # Pairs that were typed as "apple -> fruit" and "fruit -> food" are a hierarchy too.
        is_chained = found.child_first is None and found.columns[0].meets(found.columns[-1])
        if found.columns[1:] and (is_chained or found.find(headings.PARENT, found.columns)):
            found = _by_classes(found, reading)
        elif len(found.words()) == 1:
            found = paths_of(found, reading, dots=False) or found
    if isinstance(found, Hierarchy):
        leaves = found.objects()
        classes = [found.names[node] for node in sorted(set(range(len(found.names))) - set(leaves))]
        reading.skip("as classes", classes)
        reading.has_classes = len(classes) > 1
        rows = [(found.names[node], found.ids.get(node, "")) for node in leaves]
    else:
        ids = columns.wordnet_ids(found, likely := columns.likely_objects(found, reading.nouns))
        column = columns.choose_names(found, reading, likely, ids)
        empty = (row for row, name in zip(found.rows, column.cells, strict=True) if not name)
        reading.note("Left out rows with no name", [f"{row.unit} {row.line}" for row in empty])
        reading.has_classes = any(other.number != column.number for other in columns.level_columns(found))
        rows = list(zip(column.cells, found.cells(ids), strict=True))
    reading.use(value for row in rows for value in row)
    reading.close()
    return _told_apart([row for row in rows if row[0]], reading)


def _told_apart(rows: list[Pair], reading: Reading) -> list[str]:
    """The names in rows of a name and a WordNet id. A name that has two concepts adds the id to the second."""
    keys = [normalize(check_name(name)) for name, _ in paced(rows)]
    limits.check(len(set(keys)), limits.OBJECTS, "objects")
    wordnet = reading.nouns.wordnet
    concepts = {at: concept for at, (_, id) in enumerate(rows) if id and (concept := synset(wordnet, id))}
    firsts = sorted({(keys[at], concept): at for at, concept in reversed(concepts.items())}.values())
    own = distinct({at: rows[at][0] for at in firsts}, {at: rows[at][1] for at in firsts})
    reading.note("Namesakes were told apart", [name for at, name in own.items() if name != rows[at][0]])
    reading.senses |= {name: concepts[at] for at, name in own.items()}
    seen: dict[str, int] = {}
    repeats = [rows[at][0] for at, key in enumerate(keys) if seen.setdefault(key, at) != at and at not in own]
    reading.note("Listed more than once, and one object each", repeats)
    return [own.get(at, name) for at, (name, _) in enumerate(rows)]


def tree_of(found: Table | Hierarchy, reading: Reading, names: bytes | None = None) -> FileTree:
    """`names` is a second file that names the first one's ids."""
    if isinstance(found, Table):
        found = paths_of(found, reading) or _by_classes(found, reading)
    reading.close()
    found.rename(None if names is None else _id_names(names, set(found.names), reading))
    return FileTree(found)


def _by_classes(table: Table, reading: Reading) -> Hierarchy:
    return hierarchy_of(table, *columns.choose_classes(table, reading, labels=False), reading)


def _id_names(data: bytes, ids: set[str], outer: Reading) -> dict[str, str]:
    """The name of each id, from the second file. A plain list is numbered by its lines."""
    reading = Reading(Options(outer.options.encoding, synonyms=outer.options.synonyms), outer.nouns)
    # No option could answer a question about this file.
    reading.notes, reading.defaults = outer.notes, dict.fromkeys(("header", "total", "sections"), "no")
    try:
        if not isinstance(table := load(data, reading, pairs=False), Table):
            raise InvalidInput("It is a hierarchy. Give an id and a name on each line.")
        keys = max(table.columns, key=lambda column: len(column.values & ids))
        likely = columns.likely_names(table, keys) or next(iter(table.words(keys)), keys)
        names = [c and check_name(c) for c in columns.choose_names(table, reading, likely, keys).cells]
        if likely is keys and ("0" in ids) == (str(len(names)) in ids):
            raise InvalidInput("It could count from 0 or from 1. Put each name's id before it.")
    except InvalidInput as error:
        raise InvalidInput(f"The file of names: {error}") from error
    numbers = [str(at + ("0" not in ids)) for at in range(len(names))]
    found = dict(zip(numbers if likely is keys else keys.cells, names, strict=True))
    reading.skip("names whose ids the first file lacks", [found[id] for id in found if id not in ids])
    return found


def samples_of(found: Table | Hierarchy, reading: Reading, names: bytes | None = None) -> list[Pair]:
    """Objects or states with their labels. A hierarchy labels each leaf with one of its classes."""
    if isinstance(found, Table) and not (found.find(headings.LABEL, found.columns) or found.words()[1:]):
        are_labels = not found.headed and not all(column.is_unique for column in found.others(*found.words()))
        found = found if are_labels else paths_of(found, reading) or found  # numbers that repeat are labels
    if isinstance(found, Table):
        name, classes = columns.choose_classes(found, reading, labels=True)
        if not _is_hierarchy(found, name, classes, reading.options.label_column):
            label = classes[0]
            name = columns.choose_names(found, reading, name, label)
            reading.use([*found.whole(name, "object or state"), *found.whole(label, "label")])
            return _labelled_rows(name, label, reading, names)
        found = hierarchy_of(found, name, classes, reading)
    return _labelled_leaves(found, reading, names)


def _is_hierarchy(table: Table, name: Column | None, classes: list[Column], asked: str | None) -> bool:
    """Whether the rows are those of a tree, and not each a sample."""
    label = classes[0]
    has_levels = classes[1:] or (asked and not table.named(asked))
    is_chained, is_first = name and name.meets(label), label.number == 1
    has_roots = "" in label.cells and (is_first or is_chained)  # or merged cells
    runs_down = is_chained and is_first and not table.headed
    return bool(has_levels or has_roots or runs_down or columns.key_column(table, name, label))


def _labelled_rows(name: Column, label: Column, reading: Reading, names: bytes | None) -> list[Pair]:
    reading.close()
    # "fridge|bowl" is two labels if other rows have each of them.
    parts = {cell: parts_of(cell, r"\|") for cell in sorted(label.values) if "|" in cell}
    several = {cell: labels for cell, labels in parts.items() if label.values.issuperset(labels or [""])}
    reading.note("Read as one sample for each label", list(several))
    rows = [(a, one) for a, b in zip(name.cells, label.cells, strict=True) for one in several.get(b, [b])]
    limits.check(len(rows), limits.MENTIONS, "samples")
    # Labels that differ only in their capitals or a last full stop take their first spelling.
    keys = {one: unicodedata.normalize("NFKC", one).casefold().removesuffix(".") for _, one in rows}
    firsts = {key: one for one, key in reversed(keys.items())}
    reading.note("Merged with another spelling", [one for one in keys if firsts[keys[one]] != one])
    known = {} if names is None else _id_names(names, name.values | label.values, reading)
    return [(known.get(text, text), known.get(one, firsts[keys[one]])) for text, one in rows]


def _labelled_leaves(found: Hierarchy, reading: Reading, names: bytes | None) -> list[Pair]:
    """Each leaf with its parent, or with its class at the level that the user chose."""
    tree = tree_of(found, reading, names)
    limits.check(len(tree.objects), limits.MENTIONS, "samples")
    levels = [f"level {level}" for level in range(1, min(tree.layers, limits.LAYERS))]
    taken = reading.choices.get("label_column")
    chosen = reading.choose("label_column", ["parent", *levels, *(taken.values if taken else ())], "parent")
    depth = levels.index(chosen) + 1 if chosen in levels else tree.layers
    labels, above = tree.names(), dict[int, str]()  # `above` has each node's label at the chosen level
    for node in sorted(range(len(tree.depths)), key=tree.depths.__getitem__):
        above[node] = labels[node] if tree.depths[node] <= depth else above[tree.parents[node]]
    return [(found.names[leaf], LAYER_MARK.sub("", above[tree.parents[leaf]])) for leaf in tree.objects]

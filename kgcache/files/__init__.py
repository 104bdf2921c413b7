"""Users' files as plain records: lists of names, hierarchies, labelled samples and game text.

`load` turns a file into a table or a hierarchy, by way of `workbooks`, `documents`, `lines` or `outlines`.
`columns` and `parents` find what is wanted in a table. All of them keep the `account`, which `objects_of`,
`tree_of` and `samples_of` close. The `read_` functions do all this with no options, and drop the notes.
"""

import json
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import columns, headings, lines, syntax
from kgcache.files.account import Options, Pair, Reading
from kgcache.files.decoding import ENCODINGS, decode, skip_remarks, unpack
from kgcache.files.documents import Document
from kgcache.files.hierarchies import LAYER_MARK, FileTree, Hierarchy, check_name, distinct
from kgcache.files.parents import hierarchy_of, paths_of, spread
from kgcache.files.tables import ALL, Row, Table, only, tabulate
from kgcache.files.workbooks import is_workbook, sheets_of
from kgcache.lexicon.ids import synset
from kgcache.names import normalize
from kgcache.pacing import paced

_OTHER_FORMATS = {
    r"(?i)<(!doctype html|html)": "a web page. Download the file itself",
    r"<(\?xml|graphml|opml)|(strict )?(di)?graph[^\n]{0,80}\{": "XML or DOT. Export it as CSV or JSON",
    r"version https://git-lfs": "a Git LFS pointer. Fetch the file itself with `git lfs pull`",
    r"\([^\n'\"]*;\s*\Z": "a Newick tree. Save its names as CSV or JSON",
}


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


def read_texts(data: bytes, encoding: str | None = None) -> list[str]:
    """Game text, cut at line ends into texts that are within the limit. A JSON log gives the texts in it."""
    if is_workbook(data := unpack(data)):
        raise InvalidInput("The file is a workbook or an archive. Save its game text as plain text or JSON.")
    texts, most = [decode(data, encoding)], limits.TEXT_CHARS
    if re.match(r'\s*+[\[{"]', texts[0]):
        with suppress(json.JSONDecodeError):  # then it is text that happens to begin with a bracket
            values = syntax.values_in([*syntax.json_values(texts[0])], keys=False)
            texts = [text for text in values if text and not headings.CODE.fullmatch(text)]
    return re.findall(rf"(?s).{{1,{most - 1}}}(?:\n|\Z)|.{{1,{most}}}", "\n".join(texts))


def read_columns(data: bytes, wanted: Sequence[Sequence[str]]) -> list[tuple[str, ...]]:
    """The rows of a table whose columns go by these headings or, with no header, stand in this order."""
    table = load(data, reading := Reading(), pairs=len(wanted) > 1)
    names = " and ".join(repr(words[0]) for words in wanted)
    if not isinstance(table, Table):
        raise InvalidInput(f"The file is a hierarchy. Give a table of {names}.")
    found = [] if table.headed else table.columns
    for words in wanted if table.headed else ():
        found += filter(None, [table.find(words, table.others(*found)) or only(table.others(*found))])
    if len(found) != len(wanted):
        raise InvalidInput(f"{table.first_row()} Give every column a heading, with {names} among them.")
    reading.use(value for column in table.columns for value in column.values)
    reading.close()
    return list(zip(*map(table.whole, found, [words[0] for words in wanted]), strict=True))


def load(data: bytes, reading: Reading, pairs: bool) -> Table | Hierarchy:
    """The content alone tells the form. With `pairs`, the names must come with classes or labels."""
    if is_workbook(data := unpack(data)):
        return spread(_sheet(data, reading), reading)
    reading.take("encoding", ENCODINGS, reading.options.encoding or ENCODINGS[0])
    text = re.sub("\r\n?", "\n", decode(data, reading.options.encoding)).replace("\xa0", " ")
    for pattern, what in _OTHER_FORMATS.items():
        if re.match(pattern, text[:4_000].lstrip()):
            raise InvalidInput(f"The file is {what}.")
    if (reading.options.form or "").lower() in lines.FORMS or (value := syntax.parse(text)) is None:
        found = lines.load(text, reading, pairs)
    else:
        skip_remarks(text.split("\n"), reading)
        found = Document(value, reading).read(pairs)
    return spread(found, reading) if isinstance(found, Table) else found


def objects_of(found: Table | Hierarchy, reading: Reading) -> list[str]:
    """A column of names, or the leaves of a hierarchy."""
    if isinstance(found, Table) and not reading.options.column:
        if found.columns[1:] and found.find(headings.PARENT, found.columns):
            found = _hierarchy(found, reading)
        elif only(found.words()):
            found = paths_of(found, reading, dots=False) or found
    if isinstance(found, Hierarchy):
        rows = [(found.names[node], found.ids.get(node, "")) for node in found.objects()]
        classes = sorted(set(range(len(found.names))) - set(found.objects()))
        reading.skip("as classes", [found.names[node] for node in classes])
        reading.has_classes = len(classes) > 1
    else:
        is_mapping = found.titles[0] == "keys" and found.child_first
        likely = columns.likely_names(found) or (found.columns[0] if is_mapping else None)
        if likely and not likely.is_unique and found.columns[1:] and headings.role(likely.heading) == "class":
            likely = None  # these are the classes of names that are missing
        column = columns.choose_names(found, reading, likely, ids := columns.wordnet_ids(found, likely))
        rows = list(zip(column.cells, ids.cells if ids else [""] * len(column.cells), strict=True))
        empty = (line for line, name in zip(found.lines, column.cells, strict=True) if not name)
        reading.note("Left out rows with no name", [f"{found.unit} {line}" for line in empty])
        reading.has_classes = any(other.number != column.number for other in columns.level_columns(found))
    reading.use(value for row in rows for value in row)
    reading.close()
    return _told_apart([row for row in rows if row[0]], reading)


def tree_of(found: Table | Hierarchy, reading: Reading, names: bytes | None = None) -> FileTree:
    """`names` is a second file that names the first one's ids."""
    found = _hierarchy(found, reading) if isinstance(found, Table) else found
    reading.close()
    found.rename(None if names is None else _id_names(names, set(found.names), reading))
    return FileTree(found)


def samples_of(found: Table | Hierarchy, reading: Reading, names: bytes | None = None) -> list[Pair]:
    """Objects or states with their labels. A hierarchy labels each leaf with one of its classes."""
    if isinstance(found, Table) and not found.find(headings.LABEL, found.columns) and not found.words()[1:]:
        has_labels = not found.headed and not all(c.is_unique for c in found.others(*found.words()))
        found = found if has_labels else paths_of(found, reading) or found
    if isinstance(found, Table):
        name, (label, *narrower) = columns.choose_classes(found, reading, labels=True)
        # Rows that give labels to labels are a tree, unless each reads well as a sample and its label.
        chained = name and not name.values.isdisjoint(label.values)
        downward = chained and name and label.number < name.number and not found.headed
        gaps = "" in label.cells and (label.number == 1 or chained)
        level = reading.options.label_column and not found.named(reading.options.label_column)
        if not (level or narrower or gaps or downward or columns.key_column(found, name, label)):
            limits.check(len(found.lines), limits.MENTIONS, "samples")
            texts = found.whole(columns.choose_names(found, reading, name, label), "object or state")
            reading.use([*texts, *found.whole(label, "label")])
            reading.close()
            known = {} if names is None else _id_names(names, {*texts, *label.cells}, reading)
            rows = zip(texts, _spelt_alike(label.cells, reading), strict=True)
            return [(known.get(a, a), known.get(b, b)) for a, b in rows]
        found = hierarchy_of(found, name, [label, *narrower], reading)
    if not found.parents:
        reading.close()
        raise InvalidInput(columns.NO_LABELS)
    tree = tree_of(found, reading, names)
    limits.check(len(tree.objects), limits.MENTIONS, "samples")
    levels = [f"level {level}" for level in range(1, min(tree.layers, limits.LAYERS))]
    taken = reading.choices.get("label_column")
    chosen = reading.choose("label_column", ["parent", *levels, *(taken.values if taken else ())], "parent")
    depth = levels.index(chosen) + 1 if chosen in levels else tree.layers
    labels, above = tree.names(), dict[int, str]()
    for node in sorted(range(len(tree.depths)), key=tree.depths.__getitem__):
        above[node] = labels[node] if tree.depths[node] <= depth else above[tree.parents[node]]
    return [(found.names[leaf], LAYER_MARK.sub("", above[tree.parents[leaf]])) for leaf in tree.objects]


def _hierarchy(table: Table, reading: Reading) -> Hierarchy:
    found = paths_of(table, reading)
    return found or hierarchy_of(table, *columns.choose_classes(table, reading, labels=False), reading)


def _spelt_alike(labels: list[str], reading: Reading) -> list[str]:
    """Labels that differ only in their capitals or a last full stop take their first spelling."""
    keys = {label: unicodedata.normalize("NFKC", label).casefold().removesuffix(".") for label in labels}
    firsts = {key: label for label, key in reversed(keys.items())}
    reading.note("Merged with another spelling", [label for label in keys if firsts[keys[label]] != label])
    return [firsts[keys[label]] for label in labels]


def _sheet(data: bytes, reading: Reading) -> Table:
    """The chosen sheet, or all of them one after another. The values of every sheet are expected."""
    sheets = {name: [Row(*row) for row in rows] for name, rows in sheets_of(data).items()}
    every = [row for rows in sheets.values() for row in rows]
    limits.check(len(every), limits.FILE_LINES, "rows in a workbook")
    reading.expect((cell for row in every for cell in row.cells), "sheet")
    notes = {name for name in sheets if headings.stem(name) in headings.ABOUT}
    longest = max(sheets, key=lambda name: (name not in notes, len(sheets[name])), default=ALL)
    chosen = reading.choose("sheet", [*sheets, ALL] if len(sheets) != 1 else [*sheets], longest)
    others = [name for name in sheets if chosen not in (name, ALL)]
    noted = (cell for name in notes.intersection(others) for row in sheets[name] for cell in row.cells)
    reading.skip("these sheets", noted, others)
    tables = [tabulate(rows, reading, "Row") for name, rows in sheets.items() if chosen in (name, ALL)]
    if len({tuple(table.titles) for table in tables}) != 1:
        raise InvalidInput("The workbook is empty, or its sheets have different headings. Read one sheet.")
    for table in tables[1:]:
        tables[0].lines += table.lines
        for column, more in zip(tables[0].columns, table.columns, strict=True):
            column.cells += more.cells
    return tables[0]


def _id_names(data: bytes, ids: set[str], outer: Reading) -> dict[str, str]:
    """The name of each id, from the second file. A plain list is numbered by its lines."""
    reading = Reading(Options(outer.options.encoding, synonyms=outer.options.synonyms), outer.lexicon)
    reading.defaults["header"] = "no"  # no option could answer a question about this file
    try:
        if not isinstance(table := load(data, reading, pairs=False), Table):
            raise InvalidInput("It is a hierarchy. Give an id and a name on each line.")
        keys = max(table.columns, key=lambda column: len(column.values & ids))
        likely = columns.likely_names(table, keys) or next(iter(table.words(keys)), keys)
        names = columns.choose_names(table, reading, likely, keys).cells
        for name in filter(None, names):
            check_name(name)
        if likely is keys and ("0" in ids) == (str(len(names)) in ids):
            raise InvalidInput("It could count from 0 or from 1. Put each name's id before it.")
    except InvalidInput as error:
        raise InvalidInput(f"The file of names: {error}") from error
    numbers = [str(n + ("0" not in ids)) for n in range(len(names))] if likely is keys else keys.cells
    found = dict(zip(numbers, names, strict=True))
    reading.skip("names whose ids the first file lacks", [found[id] for id in found if id not in ids])
    outer.notes += reading.notes
    return found


def _told_apart(rows: list[Pair], reading: Reading) -> list[str]:
    """The names in rows of a name and a WordNet id. A name that has two concepts adds the id to the second."""
    if not (names := [name for name, _ in rows]):
        raise InvalidInput("The file lists nothing, or only headings.")
    for name in paced(names):
        check_name(name)
    limits.check(len(set(map(normalize, names))), limits.OBJECTS, "objects")
    concepts = {at: c for at, (_, id) in enumerate(rows) if id and (c := synset(reading.lexicon.wordnet, id))}
    firsts = {(normalize(names[at]), concept): at for at, concept in reversed(concepts.items())}
    own = distinct({at: names[at] for at in sorted(firsts.values())}, {at: rows[at][1] for at in concepts})
    reading.note("Namesakes were told apart", [own[at] for at in own if own[at] != names[at]])
    reading.senses |= {name: concepts[at] for at, name in own.items()}
    names, seen = [own.get(at, name) for at, name in enumerate(names)], dict[str, int]()
    repeats = [name for at, name in enumerate(names) if seen.setdefault(normalize(name), at) != at]
    reading.note("Listed more than once, and one object each", repeats)
    return names

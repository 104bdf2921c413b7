"""The labelled samples in a file."""

import unicodedata
from collections.abc import Iterable

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import columns, headings
from kgcache.files.account import Pair, Reading
from kgcache.files.hierarchies import LAYER_MARK, Hierarchy
from kgcache.files.parents import hierarchy_of, paths_of
from kgcache.files.tables import Column, Table
from kgcache.files.trees import id_names, tree_of


def samples_of(found: Table | Hierarchy, reading: Reading, names: bytes | None = None) -> list[Pair]:
    """Objects or states with their labels. A hierarchy labels each leaf with one of its classes."""
    if isinstance(found, Table) and not _has_labels(found):
        found = paths_of(found, reading) or found
    if isinstance(found, Table):
        name, classes = columns.choose_classes(found, reading, labels=True)
        if not _is_hierarchy(found, name, classes, reading):
            return _labelled_rows(found, name, classes[0], reading, names)
        found = hierarchy_of(found, name, classes, reading)
    if not found.parents:
        reading.close()
        raise InvalidInput(columns.NO_LABELS)
    return _labelled_leaves(found, reading, names)


def _has_labels(table: Table) -> bool:
    """Whether some column could label another. With no header, numbers that repeat are labels."""
    if table.find(headings.LABEL, table.columns) or table.words()[1:]:
        return True
    return not table.headed and not all(column.is_unique for column in table.others(*table.words()))


def _is_hierarchy(table: Table, name: Column | None, classes: list[Column], reading: Reading) -> bool:
    """Rows that give labels to labels are a tree, unless each reads well as a sample and its label."""
    label, asked = classes[0], reading.options.label_column
    if classes[1:] or (asked and not table.named(asked)) or columns.key_column(table, name, label):
        return True  # it has several levels, the user chose a level, or the labels are other rows' ids
    chained = name is not None and not name.values.isdisjoint(label.values)
    if "" in label.cells and (label.number == 1 or chained):
        return True  # the gaps are merged cells or roots
    return name is not None and chained and label.number < name.number and not table.headed


def _labelled_rows(
    table: Table, name: Column | None, label: Column, reading: Reading, names: bytes | None
) -> list[Pair]:
    texts = table.whole(columns.choose_names(table, reading, name, label), "object or state")
    reading.use([*texts, *table.whole(label, "label")])
    reading.close()
    # "fridge|bowl" is two labels if other rows have each of them.
    parts = {cell: [part.strip() for part in cell.split("|")] for cell in label.values if "|" in cell}
    several = {cell: labels for cell, labels in parts.items() if label.values.issuperset(labels)}
    reading.note("Read as one sample for each label", sorted(several))
    rows = [
        (text, one)
        for text, cell in zip(texts, label.cells, strict=True)
        for one in several.get(cell, [cell])
    ]
    limits.check(len(rows), limits.MENTIONS, "samples")
    known = {} if names is None else id_names(names, {*texts, *label.values}, reading)
    spelt = _first_spellings(dict.fromkeys(one for _, one in rows), reading)
    return [(known.get(text, text), known.get(spelt[one], spelt[one])) for text, one in rows]


def _first_spellings(labels: Iterable[str], reading: Reading) -> dict[str, str]:
    """Labels that differ only in their capitals or a last full stop take their first spelling."""
    firsts: dict[str, str] = {}
    spelt = {
        label: firsts.setdefault(unicodedata.normalize("NFKC", label).casefold().removesuffix("."), label)
        for label in labels
    }
    reading.note("Merged with another spelling", [label for label, first in spelt.items() if first != label])
    return spelt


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

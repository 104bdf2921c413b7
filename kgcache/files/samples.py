"""A file as labelled samples: an object or state and its label, or a hierarchy's leaves and their classes."""

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import headings
from kgcache.files.account import Reading
from kgcache.files.columns import CHILD_FIRST, PARENT_FIRST, Column, Table, only
from kgcache.files.hierarchies import LAYER_MARK, Settled
from kgcache.files.hierarchy import Hierarchy
from kgcache.files.levels import level_columns
from kgcache.files.lists import first_synonyms
from kgcache.files.objects import read_id_names
from kgcache.files.pairs import key_column
from kgcache.files.parents import hierarchy_of
from kgcache.files.paths import path_column

_NO_LABELS = "The file has names but no labels. Give two columns, headed 'object' and 'label'."


def samples_of(
    found: Table | Hierarchy, reading: Reading, names: bytes | None = None
) -> list[tuple[str, str]]:
    """`names` is a second file that names the first one's ids."""
    if isinstance(found, Table) and _is_hierarchy(found, reading):
        found = hierarchy_of(found, reading)
    if isinstance(found, Hierarchy):
        found.rename(None if names is None else read_id_names(names, set(found.names), reading))
        return _leaves(found, reading)
    limits.check(len(found.lines), limits.MENTIONS, "samples")
    sample, label = _columns(found, reading)
    found.whole(sample, "object or state")
    rows = list(zip(first_synonyms(found, sample, reading), found.whole(label, "label"), strict=True))
    known = {} if names is None else read_id_names(names, sample.values | label.values, reading)
    return [(known.get(text, text), known.get(value, value)) for text, value in rows]


def _is_hierarchy(table: Table, reading: Reading) -> bool:
    """Whether the labels are to be had only by following paths, levels or ids."""
    if table.named(reading.options.label_column or ""):
        return False
    words = table.words()
    name = table.find(headings.SAMPLE, words) or table.find(("title",), words) or only(words)
    label = table.find(headings.LABEL, table.others(name))
    if (
        name
        and (parent := table.find(headings.PARENT, table.others(name)))
        and key_column(table, name, parent)
    ):
        return True
    if name and label:
        return "" in label.cells and (
            len(level_columns(table)) > 1 or not name.values.isdisjoint(label.values)
        )
    unlabelled = len(words) < 2 and (table.headed or all(column.is_unique for column in table.others(*words)))
    if unlabelled and path_column(table, reading, dots=True):
        return True
    first, second = words if len(words) == 2 else (table.columns * 2)[:2]
    if first is not second and not first.values.isdisjoint(second.values):
        # Some labels are samples too. That is a tree, unless every row reads well as a sample and its label.
        gapless = "" not in first.cells + second.cells
        return not (gapless and table.direction == CHILD_FIRST and len(first.values) >= len(second.values))
    return bool(level_columns(table)[1:])


def _columns(table: Table, reading: Reading) -> tuple[Column, Column]:
    if len(table.columns) < 2:
        raise InvalidInput(_NO_LABELS)
    label = table.named(reading.options.label_column or "")
    sample = table.named(reading.options.column or "") or table.find(headings.SAMPLE, table.names(label))
    label = (
        label
        or (None if sample else table.find(headings.PARENT, table.columns))
        or table.find(headings.SUPERCATEGORY + headings.LABEL, table.words(sample), partly=False)
        or table.find(headings.LABEL, table.others(sample))
    )
    pair = table.columns if len(table.columns) == 2 else table.words()
    if not (sample or label) and len(pair) == 2:
        sample, label = _orient(table, pair[0], pair[1], reading)
    sample = sample or table.only_other(label) or table.find(headings.TITLE, table.words(label))
    sample = table.choose(reading, "column", sample, "Which column holds the samples?")
    label = table.choose(
        reading, "label_column", label or table.only_other(sample), "Which column holds the labels?"
    )
    meant = reading.options.label_column or headings.role(label.heading) == "class"
    if sample is label or (sample.numbers(label) and not meant and (label.is_words or len(label.cells) > 2)):
        raise InvalidInput(_NO_LABELS)
    return sample, label


def _orient(table: Table, first: Column, second: Column, reading: Reading) -> tuple[Column, Column]:
    """The sample comes first, unless the first column is the one that looks like labels."""
    few, many = len(first.values), len(second.values)
    if table.direction == PARENT_FIRST:  # a mapping to lists
        likely = "label-first" if few < many else "sample-first" if many < few else None
    else:
        likely = None if 2 * few <= many and second.is_unique else "sample-first"
    question = f"Does the sample come first, or the label? {table.first_row()}"
    swapped = reading.choose("direction", ("sample-first", "label-first"), likely, question) == "label-first"
    return (second, first) if swapped else (first, second)


def _leaves(found: Hierarchy, reading: Reading) -> list[tuple[str, str]]:
    """Each leaf with its parent, or with its class at a level counted from the root."""
    if not found.parents:
        raise InvalidInput(_NO_LABELS)
    tree = Settled(found)
    limits.check(len(tree.leaves), limits.MENTIONS, "samples")
    levels = [f"level {level}" for level in range(1, min(tree.layers, limits.LAYERS))]
    chosen = reading.choose("label_column", ["parent", *levels], "parent")
    depth = levels.index(chosen) + 1 if chosen in levels else tree.layers
    names, above = tree.names(), dict[int, int]()
    for node in sorted(range(len(tree.depths)), key=tree.depths.__getitem__):
        above[node] = node if tree.depths[node] <= depth else above[tree.parents[node]]
    return [(found.names[leaf], LAYER_MARK.sub("", names[above[tree.parents[leaf]]])) for leaf in tree.leaves]

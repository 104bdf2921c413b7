"""Choosing a table's columns: the one that holds the names, and those that hold their classes or labels.

The user's choice comes first, then the headings, and then what the cells look like.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from kgcache.errors import InvalidInput
from kgcache.files import headings
from kgcache.files.account import Reading
from kgcache.files.headings import CHILD, DETAIL, LABEL, NAME, PARENT, SAMPLE, Nouns, is_among, role, stem
from kgcache.files.hierarchies import NO_PARENTS
from kgcache.files.tables import Column, Table

NO_LABELS = "The file has names but no labels. Give two columns, headed 'object' and 'label'."
IS_A = re.compile(r"(?i:(?:/r/|rdfs?:)?(?:is.?an?|instance.?of|sub.?class.?of|kind.?of|type))")
BLANKS = ("", "-", "#", "-1", "null", "none", "nan", "n/a", "na", "\\n")  # ways to write "no parent"

_RELATION = re.compile(rf"{IS_A.pattern}|/r/\w+|[A-Za-z][a-z]+(?:[A-Z][a-z]*)+")  # such as AtLocation
_LEVEL_CHOICE = re.compile(r"(?i)level \d+|parent")  # of labels from a hierarchy

Guess = tuple[Column | None, list[Column]]


def choose_names(table: Table, reading: Reading, likely: Column | None, *used: Column | None) -> Column:
    """The column of names. The columns that are not `used` with it are accounted for here."""
    _check_empty(table, reading, "column", NAME + SAMPLE)
    question = "Which column holds the names?" + " (Form 'cells' takes all.)" * (not table.columns[0].heading)
    if asked := reading.options.column:
        likely, question = table.named(asked), f"No column is headed {asked[:60]!r}."
    reading.take("column", table.titles, likely.title if likely else None, f"{question} See {table.rows[0]}.")
    assert likely
    others = table.others(likely, *used)
    reading.expect((cell for column in others for cell in column.cells), "column")
    skipped = [column for column in others if asked or _describes(column, likely, reading.nouns)]
    shown = [f"{column.title}: {next(filter(None, column.cells))}" for column in skipped]
    reading.skip("these columns", (value for column in skipped for value in column.values), shown)
    return _first_synonyms(table, likely, reading)


def _check_empty(table: Table, reading: Reading, option: str, wanted: Sequence[str]) -> None:
    """If the column that fits best is empty, no other takes its place unless the user chooses it."""
    whole = replace(table, columns=[*table.columns, *table.empty])
    best = table.find(wanted, [column for column in whole.columns if role(column.heading) == role(wanted[0])])
    if asked := getattr(reading.options, option):
        best = whole.named(asked)
    elif not best and option == "column" and not level_columns(table)[1:]:  # then the names come first
        plain = [column for column in whole.words() if role(column.heading) != "class" or column.is_unique]
        best = min(plain, key=lambda column: column.number, default=None)
    if best and not best.values and (asked or not is_among(best.heading, DETAIL)):
        reading.ask(option, table.titles, f"Column {best.title!r} is empty. Fill it in, or choose another.")


def _describes(column: Column, names: Column, nouns: Nouns) -> bool:
    """Whether the file shows that `column` only describes the `names`, and could not hold them instead."""
    if column.is_codes or not names.heading:
        return not column.is_words or nouns.are_kinds(names.cells, column.cells)
    if role(column.heading) == "class":
        return True
    word, other = (stem(c.heading).rstrip("0123456789. ") for c in (names, column))
    has_more_things = nouns.things_among(column.cells) > nouns.things_among(names.cells)
    if word == other or (other in headings.THING and has_more_things):
        return False  # two lists stand side by side
    if is_among(other, DETAIL) or len(column.values) < len(names.values):
        return True
    if word == "label":  # which heads names as often as classes
        return not has_more_things and not nouns.are_kinds(column.cells, names.cells)
    return role(word) == "name" or nouns.are_kinds(names.cells, column.cells)


def likely_names(table: Table, *but: Column | None) -> Column | None:
    """The column of names by its heading, or because no other is left."""
    words = [c for c in table.words(*but) if not (is_among(c.heading, PARENT) or stem(c.heading) in DETAIL)]
    plain = [c for c in words if role(c.heading) != "class"]
    levels = [c for c in level_columns(table) if c not in but]
    return (
        table.find(CHILD, plain)
        or table.only_other(*but)
        or table.find((*SAMPLE, "label", "title", "concept", *CHILD), words, partly=False)
        or (plain[0] if table.headed and len(plain) == 1 and plain[0].is_unique else None)
        or (levels[-1] if levels[1:] else table.find(headings.TITLE, words))
        or table.find((*CHILD, "wnid", "synset"), table.words(*but) or table.others(*but), partly=not words)
    )


def likely_objects(table: Table, nouns: Nouns) -> Column | None:
    """Classes are no objects. Of two columns that no heading explains, the objects are kinds of the others."""
    if likely := likely_names(table):
        has_classes = table.columns[1:] and role(likely.heading) == "class" and not likely.is_unique
        return None if has_classes else likely
    if len(table.columns) != 2:
        return None
    first, second = table.columns
    if nouns.are_kinds(second.cells, first.cells):
        return second
    is_mapping = first.title == "keys" and table.child_first  # from names to their details
    return first if is_mapping or nouns.are_kinds(first.cells, second.cells) else None


def choose_classes(table: Table, reading: Reading, labels: bool) -> Guess:
    """The likely column of names, and the columns of their classes from the widest down, or of their labels."""
    option = "label_column" if labels else "parent_column"
    _check_empty(table, reading, "column", SAMPLE if labels else CHILD)
    if not level_columns(table)[1:]:
        _check_empty(table, reading, option, LABEL if labels else PARENT + LABEL)
    asked, name = getattr(reading.options, option) or "", table.named(reading.options.column)
    is_level = labels and _LEVEL_CHOICE.fullmatch(asked) and not table.named(asked)
    if asked and not is_level:
        named = [table.named(title) for title in ([asked] if table.named(asked) else asked.split(","))]
        classes = [column for column in named if column and all(named)]
        question = f"No column is headed {asked[:60]!r}."
    else:
        name, classes = _likely_classes(table, name, reading, labels)
        question = f"Which column holds the {'labels' if labels else 'parents'}?"
    taken = ",".join(column.title for column in classes) or None
    reading.take(option, table.titles, taken, f"{question} See {table.rows[0]}.")
    if name in classes:
        raise InvalidInput(f"Column {taken!r} cannot hold both the names and their classes.")
    return name or likely_names(table, *classes), classes


def _likely_classes(table: Table, name: Column | None, reading: Reading, labels: bool) -> Guess:
    name, classes = _by_heading(table, name, labels)
    if not (name or classes):
        name, classes = _by_content(table, reading, labels)
    if name and not classes and (rest := table.only_other(name)):
        describes_rows = rest.is_unique and table.columns[2:] and not labels
        classes = [] if describes_rows or _are_figures(name, rest, table, labels) else [rest]
    if not classes and len(table.words()) < 2 and len(table.columns) < 3:
        raise InvalidInput(NO_LABELS if labels else NO_PARENTS)
    return name, classes


def level_columns(table: Table) -> list[Column]:
    """The columns that are headed as classes, the widest first."""
    keyed = {stem(c.heading).removesuffix(" name"): c for c in table.words() if table.headed}
    numbered = {int(m[1]): column for key, column in keyed.items() if (m := headings.LEVEL.fullmatch(key))}
    ranks = [keyed[word] for word in headings.RANKS if word in keyed]
    groups = [keyed[word] for word in headings.GROUPS if word in keyed]
    levels = ranks if ranks[1:] else groups or ranks
    if numbered and not ranks[1:]:
        levels = _widest_first([numbered[number] for number in sorted(numbered)])
    elif all(all(c.cells) for c in levels):  # a class is wider than a family in some disciplines only
        levels.sort(key=lambda column: len(column.values))
    return [c for c in table.columns if c.heading == "section heading"] + levels


def triple_columns(table: Table) -> tuple[Column, Column, Column] | None:
    """The subject, relation and object of rows such as "apple IsA fruit" or "IsA apple fruit"."""
    orders = (table.columns[:2], table.columns[1::-1]) if table.columns[2:] else ()
    return next(((a, b, table.columns[2]) for a, b in orders if b.share(_RELATION.fullmatch) > 1 / 2), None)


def key_column(table: Table, name: Column | None, parent: Column) -> Column | None:
    """The column of ids that `parent` refers to, if it does not hold names."""
    wanted = {id for value in parent.values for id in ids_in(value) if id.lower() not in BLANKS}
    names = name.values if name else set()
    keys = [c for c in table.others(name, parent) if "" not in c.cells and len(c.values) >= len(names)]
    found = {column: len(wanted & {id.removesuffix(".0") for id in column.values}) for column in keys}
    best = max(keys, key=lambda column: (found[column], stem(column.heading) == "id"), default=None)
    return best if best and found[best] >= max(len(wanted) / 2, len(wanted & names) + 1) else None


def ids_in(cell: str) -> list[str]:
    """A column of integers with a gap in it is often saved as decimals."""
    return [id.strip().removesuffix(".0") for id in re.split("[|;,]", cell.strip("[]"), maxsplit=100)]


def wordnet_ids(table: Table, *but: Column | None) -> Column | None:
    return next((c for c in table.others(*but) if c.share(headings.WORDNET_ID.fullmatch) > 1 / 2), None)


def _first_synonyms(table: Table, column: Column, reading: Reading) -> Column:
    """A column of names, with "tench, Tinca tinca" as "tench" if its cells are lists of synonyms."""
    if not (share := column.share(lambda cell: ", " in cell)):
        return column
    has_offsets = any(other.share(headings.OFFSET.fullmatch) > 1 / 2 for other in table.others(column))
    is_headed = stem(column.heading) in ("word", "lemma", "synonym")
    is_indexed = not table.headed and len(table.words()) == 1 < len(table.columns)
    has_ids = is_indexed and table.columns[0].is_unique and share * len(column.cells) > 1
    first = has_offsets or (share >= 1 / 3 and (is_headed or has_ids))
    if not reading.agree("synonyms", first, pair=("first", "whole")):
        return column
    reading.skip("all but the first of these synonyms", [cell for cell in column.cells if ", " in cell])
    return replace(column, cells=[cell.partition(", ")[0].strip() for cell in column.cells])


def _by_heading(table: Table, name: Column | None, labels: bool) -> Guess:
    plain = [column for column in table.words() if role(column.heading) != "class"]
    sample = name or table.find(SAMPLE if labels else NAME, plain, partly=labels)
    parents = [column for column in table.others(name) if table.find(PARENT, [column])][:5]
    keys = {column: key_column(table, sample, column) for column in parents if not column.is_words}
    levels = [column for column in level_columns(table) if column is not name]
    if labels and (label := _label_column(table, sample)) and "" not in label.cells:
        is_deep = levels[1:] or any(map(label.meets, table.words(label)))
        is_tree = any(keys.values()) or (is_deep and not sample)
        if not is_tree:
            return sample, [label]
    # A parent's id tells namesakes apart as its name cannot, provided that the rows have those ids.
    linked = [c for c, key in keys.items() if key and all(key.values >= {*ids_in(v)} for v in c.values)]
    if parent := table.find(PARENT, linked or [column for column in parents if column.is_words] or parents):
        return name, [parent]
    if not levels:
        return sample, []
    name = name or table.find(CHILD + headings.TITLE, table.words(*levels))
    return (levels[-1], levels[:-1]) if levels[1:] and not name else (name, levels)


def _label_column(table: Table, sample: Column | None) -> Column | None:
    label = table.find(LABEL, table.words(sample)) or table.find(LABEL, table.others(sample))
    if label and not sample and all(len(c.values) < len(label.values) for c in table.words(label)):
        return table.find(LABEL, table.others(label))  # "class name" has the samples beside "class id"
    return label


def _by_content(table: Table, reading: Reading, labels: bool) -> Guess:
    words = table.columns if labels and len(table.columns) == 2 else table.words()
    if len(table.columns) > 30 or (not words and table.columns[3:]):
        return None, []
    if triple := triple_columns(table):
        child, relation, parent = triple
        reading.use(relation.values)
        return (child, [parent]) if relation.share(IS_A.fullmatch) == 1 else (None, [])
    if len(words) == 1 and table.columns[2:]:  # a name, its id and its parent's id
        return words[0], [c for c in table.others(*words) if key_column(table, words[0], c)][-1:]
    if words[2:]:  # a column for each level, unless they are pairs with a remark
        *levels, last = _widest_first(words)
        are_pairs = last is words[0] and last.meets(words[1])
        nests = 2 * len(levels[0].values) <= len(table.rows) + 1
        return (last, levels) if nests and not (are_pairs or table.headed) else (None, [])
    first, second = words if words[1:] else (table.columns * 2)[:2]
    if first is second or _are_figures(first, second, table, labels):
        return None, []
    return (first, [second]) if _is_child_first(table, first, second, reading, labels) else (second, [first])


def _is_child_first(table: Table, first: Column, second: Column, reading: Reading, labels: bool) -> bool:
    """Read the wrong way round, a tree has many roots and many second parents."""
    rows = zip(first.cells, second.cells, strict=True)
    pairs = {(a, b) for a, b in rows if a.lower() not in BLANKS and b.lower() not in BLANKS}
    lefts, rights = {a for a, _ in pairs}, {b for _, b in pairs}
    upward = len(pairs) - len(lefts) + len(rights - lefts)
    downward = len(pairs) - len(rights) + len(lefts - rights)
    likely = None
    if "" in first.cells and "" not in second.cells:  # only a parent may be missing
        likely = False
    elif labels and table.child_first is not False and not lefts & rights:  # a sample may have many labels
        likely = None if 2 * len(lefts) <= len(rights) and second.is_unique else True
    elif upward == downward and len(pairs) == len(lefts):
        likely = table.child_first and not reading.nouns.are_kinds(second.cells, first.cells)
    elif len(pairs) in (len(lefts), len(rights)) or 3 * min(upward, downward) <= 2 * max(upward, downward):
        likely = upward < downward
    child, parent = ("sample", "label") if labels else ("child", "parent")
    question = f"Does the {child} come first, or the {parent}? See {table.rows[0]}."
    return reading.agree("direction", likely, question, (f"{child}-first", f"{parent}-first"))


def _widest_first(levels: list[Column]) -> list[Column]:
    rises = all(levels[-1].cells) and len(levels[-1].values) < len(levels[0].values)
    return levels[::-1] if rises else levels


def _are_figures(one: Column, other: Column, table: Table, labels: bool) -> bool:
    """Whether the two are just names and their ids or amounts, so that neither groups the other."""
    are_ids = all(len(c.values) > 0.9 * len(c.cells) for c in (one, other))
    are_labels = labels and one.is_words and not one.cells[2:] and not table.headed
    are_amounts = table.headed and not labels and not (role(one.heading) and role(other.heading))
    return one.is_words != other.is_words and (are_ids or are_amounts) and not are_labels

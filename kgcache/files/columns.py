"""Choosing a table's columns: the one that holds the names, and those that hold their classes or labels.

The user's choice comes first, then the headings, and then what the cells look like.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from kgcache.errors import InvalidInput
from kgcache.files import headings
from kgcache.files.account import Reading
from kgcache.files.headings import DETAIL, PARENT, is_among, role, stem
from kgcache.files.hierarchies import NO_PARENTS
from kgcache.files.tables import Column, Table, only
from kgcache.lexicon.wordnet import WordNet

NO_LABELS = "The file has names but no labels. Give two columns, headed 'object' and 'label'."
IS_A = re.compile(r"(?i:(?:/r/|rdfs?:)?(?:is.?an?|instance.?of|sub.?class.?of|kind.?of|type))")
BLANKS = ("", "-", "-1", "null", "none", "nan", "n/a", "na", "\\n")
"""The ways to write that a row has no parent."""

_RELATION = re.compile(rf"{IS_A.pattern}|/r/\w+|[A-Za-z][a-z]+(?:[A-Z][a-z]*)+")  # such as AtLocation

Guess = tuple[Column | None, list[Column]]


def choose_names(table: Table, reading: Reading, likely: Column | None, *used: Column | None) -> Column:
    """The column of names. The columns that are not `used` with it are accounted for here."""
    question = "Which column holds the names?" + " (Form 'cells' takes all.)" * (not table.columns[0].heading)
    if asked := reading.options.column:
        likely, question = table.named(asked), f"No column is headed {asked[:60]!r}."
    reading.take("column", table.titles, likely.title if likely else None, f"{question} {table.first_row()}")
    assert likely
    skipped = []
    for column in table.others(likely, *used):
        if asked or _is_about_names(column, likely, table, reading.lexicon.wordnet):
            skipped.append(column)
        else:
            reading.expect(column.cells, "column")
    shown = [f"{column.title}: {next(filter(None, column.cells))}" for column in skipped]
    reading.skip("these columns", (value for column in skipped for value in column.values), shown)
    return _first_synonyms(table, likely, reading)


def _is_about_names(column: Column, names: Column, table: Table, wordnet: WordNet) -> bool:
    """Whether the file shows that `column` only describes the `names`, and could not hold them instead."""

    def things(among: Column) -> int:
        return sum(headings.is_thing(wordnet, cell) for cell in among.cells[:30])

    if column.share(headings.CODE) > 1 / 2:
        return True
    if stem(column.heading) in headings.THING and things(column) > things(names):
        return False
    if column.heading and column.heading == names.heading:  # two lists stand side by side
        return False
    if role(column.heading) == "class" or is_among(column.heading, DETAIL):
        return True
    word = stem(names.heading)
    if word in headings.SAMPLE + headings.CHILD or (role(word) == "name" and names.is_unique):
        return True
    if names.heading and len(column.values) < len(names.values):  # it groups the names
        return True
    if word == "label" and names.is_unique and table.find(headings.ID, table.others(names)):  # the id's name
        return things(names) >= things(column) and not holds_kinds_of(column, names, wordnet)
    return holds_kinds_of(names, column, wordnet)


def holds_kinds_of(names: Column, classes: Column, wordnet: WordNet) -> bool:
    """Whether in most rows the one is a kind of the other, as an apple is a fruit."""
    rows = list(zip(names.cells[:30], classes.cells, strict=False))
    return 2 * sum(headings.is_class_of(wordnet, above, [name]) for name, above in rows) > len(rows)


def likely_names(table: Table, *but: Column | None) -> Column | None:
    """The column of names by its heading, or because no other is left."""
    words = [c for c in table.words(*but) if not is_among(c.heading, PARENT)]
    described = [c for c in words if stem(c.heading) not in DETAIL]
    plain = [c for c in described if role(c.heading) != "class"]
    levels = [c for c in level_columns(table) if c not in but]
    return (
        table.find(headings.CHILD, plain)
        or table.only_other(*but)
        or table.find((*headings.SAMPLE, "label", "title", "concept"), described, partly=False)
        or table.find(headings.CHILD, words, partly=False)
        or (only(plain) if table.headed and plain and plain[0].is_unique else None)
        or (levels[-1] if levels[1:] else table.find(headings.TITLE, words))
        or (None if words else table.find((*headings.CHILD, "wnid", "synset"), table.others(*but)))
    )


def choose_classes(table: Table, reading: Reading, labels: bool) -> Guess:
    """The likely column of names, and the columns of their classes from the widest down, or of their labels."""
    option, options = "label_column" if labels else "parent_column", reading.options
    asked, name = getattr(options, option), table.named(options.column)
    if asked and not (labels and re.match(r"(?i)level \d+$|parent$", asked) and not table.named(asked)):
        named = [table.named(title) for title in ([asked] if table.named(asked) else asked.split(","))]
        classes = [column for column in named if column and all(named)]
        question = f"No column is headed {asked[:60]!r}."
    else:
        question = f"Which column holds the {'labels' if labels else 'parents'}?"
        name, classes = _by_heading(table, name, labels)
        if not (name or classes):
            name, classes = _by_content(table, reading, labels)
        if name and not classes and (rest := table.only_other(name)) and not _numbers(rest, name):
            classes = [] if rest.is_unique and table.columns[2:] and not labels else [rest]
        if not classes and len(table.words()) < 2 and len(table.columns) < 3:
            raise InvalidInput(NO_LABELS if labels else NO_PARENTS)
    taken = ",".join(column.title for column in classes) or None
    reading.take(option, table.titles, taken, f"{question} {table.first_row()}")
    if name in classes:
        raise InvalidInput(f"Column {taken!r} cannot hold both the names and their classes.")
    return name or likely_names(table, *classes), classes


def level_columns(table: Table) -> list[Column]:
    """The columns that are headed as classes, the widest first."""
    keyed = {stem(c.heading).removesuffix(" name"): c for c in table.words() if table.headed}
    numbered = {int(m[1]): column for key, column in keyed.items() if (m := headings.LEVEL.fullmatch(key))}
    ranks, groups = ([keyed[w] for w in words if w in keyed] for words in (headings.RANKS, headings.GROUPS))
    if numbered and not ranks[1:]:
        return _widest_first([numbered[number] for number in sorted(numbered)])
    levels = ranks if ranks[1:] else groups or ranks
    # Disciplines disagree on whether a class or a family is the wider, but counting their values tells.
    return levels if any("" in c.cells for c in levels) else sorted(levels, key=lambda c: len(c.values))


def triple_columns(table: Table) -> tuple[Column, Column, Column] | None:
    """The subject, relation and object of rows such as "apple IsA fruit" or "IsA apple fruit"."""
    for subject, relation in (table.columns[:2], table.columns[1::-1]) if table.columns[2:] else ():
        if relation.share(_RELATION) > 1 / 2:
            return subject, relation, table.columns[2]
    return None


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
    return [id.strip().removesuffix(".0") for id in re.split("[|;,]", cell, maxsplit=100)]


def wordnet_ids(table: Table, *but: Column | None) -> Column | None:
    return next((column for column in table.others(*but) if column.share(headings.WORDNET_ID) > 0.5), None)


def _first_synonyms(table: Table, column: Column, reading: Reading) -> Column:
    """A column of names, with "tench, Tinca tinca" as "tench" if its cells are lists of synonyms."""
    if not (share := column.share(re.compile(r"(?s)[^,]+, .+"))):
        return column
    headed = stem(column.heading) in ("word", "lemma", "synonym")
    offsets = any(other.share(headings.OFFSET) > 0.5 for other in table.others(column))
    indexed = not table.headed and len(table.words()) == 1 < len(table.columns) and table.columns[0].is_unique
    first = offsets or (share >= 1 / 3 and (headed or (indexed and share * len(column.cells) > 1)))
    if reading.choose("synonyms", ("first", "whole"), "first" if first else "whole") == "whole":
        return column
    reading.skip("all but the first of these synonyms", [cell for cell in column.cells if ", " in cell])
    return replace(column, cells=[cell.partition(", ")[0].strip() for cell in column.cells])


def _by_heading(table: Table, name: Column | None, labels: bool) -> Guess:
    names = [column for column in table.words() if role(column.heading) != "class"]
    sample = name or table.find(headings.SAMPLE if labels else headings.NAME, names, partly=labels)
    # A parent's id tells namesakes apart as its name cannot, provided that the rows have those ids.
    parents = [column for column in table.others(name) if table.find(PARENT, [column])][:5]
    keys = {column: key_column(table, sample, column) for column in parents if not column.is_words}
    linked = [c for c, k in keys.items() if k and k.values >= {i for v in c.values for i in ids_in(v)}]
    parent = table.find(PARENT, linked or [column for column in parents if column.is_words] or parents)
    levels = [column for column in level_columns(table) if column is not name]
    wanted, words = ("supercategory", *headings.LABEL), table.words(sample)
    label = table.find(wanted, words) or table.find(wanted, table.others(sample))
    if label and not sample and all(len(c.values) < len(label.values) for c in table.words(label)):
        label = table.find(wanted, table.others(label))  # as with "class id" beside "class name"
    chained = label and any(column.values & label.values for column in table.words(label))
    is_tree = any(keys.values()) or (not sample and (chained or levels[1:]))
    if labels and label and "" not in label.cells and not is_tree:
        return sample, [label]
    if parent or not levels:
        return name or (None if parent else sample), [parent] if parent else []
    name = name or table.find(headings.CHILD + headings.TITLE, table.words(*levels))
    return (levels[-1], levels[:-1]) if levels[1:] and not name else (name, levels)


def _by_content(table: Table, reading: Reading, labels: bool) -> Guess:
    words = table.columns if labels and len(table.columns) == 2 else table.words()
    if len(table.columns) > 30 or (not words and table.columns[3:]):
        return None, []
    if triple := triple_columns(table):
        reading.use(triple[1].values)
        return (triple[0], [triple[2]]) if triple[1].share(IS_A) == 1 else (None, [])
    if len(words) == 1 and table.columns[2:]:
        return words[0], [c for c in table.others(*words) if key_column(table, words[0], c)][-1:]
    if words[2:]:
        levels = _widest_first(words)
        noted_pairs = levels[-1] is words[0] and not words[0].values.isdisjoint(words[1].values)
        nests = 2 * len(levels[0].values) <= len(table.lines) + 1
        return (levels[-1], levels[:-1]) if nests and not (noted_pairs or table.headed) else (None, [])
    first, second = words if words[1:] else (table.columns * 2)[:2]
    if first is second or (_numbers(first, second) and (second.is_words or not labels or first.cells[2:])):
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
    elif upward == downward:
        likely = table.child_first if len(pairs) == len(lefts) else None
        if likely and holds_kinds_of(second, first, reading.lexicon.wordnet):  # one chain, from its root down
            likely = False
    elif len(pairs) == len(lefts) or 3 * upward <= 2 * downward:
        likely = True
    elif len(pairs) == len(rights) or 3 * downward <= 2 * upward:
        likely = False
    child, parent = ("sample", "label") if labels else ("child", "parent")
    question = f"Does the {child} come first, or the {parent}? {table.first_row()}"
    return reading.agree("direction", likely, question, (f"{child}-first", f"{parent}-first"))


def _widest_first(levels: Sequence[Column]) -> list[Column]:
    rising = "" not in levels[-1].cells and len(levels[-1].values) < len(levels[0].values)
    return list(reversed(levels) if rising else levels)


def _numbers(one: Column, other: Column) -> bool:
    """Whether two columns are just names and their ids, so that neither groups the other."""
    return one.is_words != other.is_words and all(len(c.values) > 0.9 * len(c.cells) for c in (one, other))

"""Tables in which each class has one row that lists its members: "fruit: apple, pear"."""

import re
from dataclasses import replace

from kgcache import limits
from kgcache.files import headings
from kgcache.files.account import Reading
from kgcache.files.columns import holds_kinds_of
from kgcache.files.parents import divided
from kgcache.files.tables import Column, Row, Table
from kgcache.lexicon.wordnet import WordNet


def spread(table: Table, reading: Reading) -> Table:
    """A row for each member if the table is such a one, or else the table as it is."""
    if len(table.columns) != 2 or len(table.words()) != 2:
        return table
    classes, members = table.columns
    described = table.find((*headings.PARENT, *headings.DETAIL, "label"), [members])
    # Without a heading to say that the first column has classes, "axe,tool|weapon" gives an axe two parents.
    marks = ",;|" if headings.role(classes.heading) == "class" else ","
    name = rf"[^\s{marks}]++(?: [^\s{marks}]++){{0,3}}+"
    share = members.share(re.compile(rf"(?:{name} *+(?:[{marks}] *+|\Z)){{2,}}+"))
    if described or not (share and classes.is_unique and members.is_unique):
        return table
    likely = _are_members(classes, members, share, reading.lexicon.wordnet)
    if not reading.agree("members", likely, f"The cells could list a class's members. {table.first_row()}"):
        return table
    limits.check(sum(map("".join(members.cells).count, marks)), limits.FILE_LINES, "names in a file")
    rows = zip(table.lines, classes.cells, divided(members.cells, f"[{marks}]", reading), strict=True)
    each = [Row(line, [name, member]) for line, name, parts in rows for member in parts]
    titles = ["class", "object"] if _has_names(classes) else [classes.heading, members.heading]
    return replace(Table.of(each, titles, table.unit), headed=table.headed, child_first=False)


def _are_members(classes: Column, members: Column, share: float, wordnet: WordNet) -> bool | None:
    """`share` is how many of the cells list several names. None means that only the user can tell."""
    if holds_kinds_of(members, classes, wordnet):
        return True
    if _has_names(classes):  # beside a name, a cell such as "red, green" more likely describes it
        return headings.stem(members.heading) in headings.MEMBERS
    if share > 1 / 2:
        return True
    is_mapping = classes.title == "keys" and not holds_kinds_of(classes, members, wordnet)
    first_members = [cell.partition(",")[0] for cell in members.cells[:30]]
    return None if is_mapping and headings.are_things(wordnet, first_members) else False


def _has_names(column: Column) -> bool:
    return headings.role(column.heading) == "name"

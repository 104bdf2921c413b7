"""Where a table's data is: under its title and header, and above its totals and footnotes."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise

from kgcache.errors import InvalidInput
from kgcache.files import headings
from kgcache.files.account import Reading, some
from kgcache.files.decoding import TITLE_LINES
from kgcache.files.headings import CODE
from kgcache.files.hierarchies import ARROW
from kgcache.files.tables import SAMPLE_LINES, Row, Table, cells_at
from kgcache.files.totals import without_totals
from kgcache.lexicon.wordnet import WordNet
from kgcache.names import normalize

_TITLE_ROWS = 10
_LIST_HEADINGS = headings.THING + headings.words("name, word, term, label, class, category, path, ingredient")


def tabulate(rows: Sequence[Row], reading: Reading, unit: str = "Line", headed: bool = False) -> Table:
    """The rows under their header, if they have one, without the titles, totals and footnotes around them."""
    if not rows:
        raise InvalidInput("The file lists nothing.")
    at, likely = (0, True) if headed else find_header(rows, reading)
    question = f"{unit} {rows[at].line} ({some(rows[at].filled)}) could be a header or data."
    header = rows[at].cells if reading.agree("header", likely, question) else []
    # With no header, only a few lines of one cell that are set off from a wider table are its title.
    if header or (0 < at <= TITLE_LINES and rows[at].filled[1:] and rows[at].line > rows[at - 1].line + 1):
        reading.skip("as a title", [cell for row in rows[:at] for cell in row.filled])
        reading.skip("as headings", header)
        rows = [row for row in rows[at + bool(header) :] if row.cells != header or not row.filled[1:]]
    if not header and not reading.options.header and _is_unknown(rows[0], reading.lexicon.wordnet):
        reading.note(
            "This first row could be a heading in another language, but was read as data", rows[0].filled
        )
    for line, cells in rows if header else ():
        if any(cells[len(header) :]):
            raise InvalidInput(
                f"{unit} {line} has {len(cells)} cells ({some(cells)}) under {len(header)} headings. "
                "Give every column a heading, or quote text that holds the separator."
            )
    return Table.of(without_totals(_without_footnotes(rows, reading), header, reading, unit), header, unit)


def find_header(rows: Sequence[Row], reading: Reading) -> tuple[int, bool | None]:
    """The row likeliest to be the header, and whether it is. None means that only the user can tell."""
    options, wordnet = reading.options, reading.lexicon.wordnet
    titles = (options.column, options.parent_column, options.label_column)
    named = {normalize(title) for title in titles if title and not title.isdigit()}
    first = next((at for at, row in enumerate(rows) if row.filled[1:]), None)
    is_list, top = first is None, list(enumerate(rows[:_TITLE_ROWS]))
    told = ((at, True) for at, row in top if named & {*map(normalize, row.filled)})
    known = ((at, _heads_list(at, rows) if is_list else _heads_table(at, rows, wordnet)) for at, _ in top)
    for at, verdict in chain(told, known):
        if verdict is not False:
            return at, verdict
    # A list's heading may stand under a title, with an empty line between them.
    gaps = [at for at, (a, b) in enumerate(pairwise(rows[: TITLE_LINES + 1]), 1) if b.line > a.line + 1]
    starts = [*gaps[:1], 0] if first is None else [first]
    odd = (at for at in starts if _stands_out(rows[at], rows[at + 1 : at + SAMPLE_LINES], wordnet))
    return next(((at, None) for at in odd), (starts[-1], False))


def _heads_table(at: int, rows: Sequence[Row], wordnet: WordNet) -> bool | None:
    """Whether a row has known headings, or a word above a column of numbers."""
    row, below = rows[at], rows[at + 1 : at + 21]
    if at == 0 and _is_generated(row):
        return True
    indexed = at == 0 and len(row.cells) == 2 and not row.cells[0]  # pandas gives its index no heading
    is_path = at and rows[0].filled == row.filled[:1]
    if len(row.filled) + indexed < 2 or is_path or any(map(CODE.fullmatch, row.filled)):
        return False
    roles = {headings.role(cell) for cell in row.filled} - {None}
    unknown = [c for c in row.filled if not headings.role(c) and headings.stem(c) not in headings.DETAIL]
    alone = _is_alone(row, rows[:SAMPLE_LINES])
    # One row as wide just above may be a title with a comma in it. More of them are data.
    as_wide = [above.line for above in rows[:at] if len(above.filled) >= len(row.filled)]
    just_above = [line for line in as_wide if line >= row.line - 2]
    if len(roles) > 1 and (alone or at == 0 or not unknown) and len(just_above) < 2:
        return len(as_wide) <= TITLE_LINES
    if len(as_wide) > 1 or row.line - 1 in as_wide:
        return False
    columns = {word: [*filter(None, cells_at(n, below))] for n, word in enumerate(row.cells)}
    if any(cells and all(map(CODE.fullmatch, cells)) for cells in columns.values()):
        return True
    if not (roles and alone):
        return False
    # With one known heading, the row may still be data, as "key,drawer" is above "sock,wardrobe".
    doubtful = any(headings.is_peer(wordnet, word, columns[word]) for word in unknown if word.islower())
    return None if doubtful and headings.role(row.filled[0]) != "name" else True


def _is_generated(row: Row) -> bool:
    """Whether its cells are headings that look like ids: "L1,L2,L3", or the ",0,1" that pandas writes."""
    numbers = [str(number) for number in range(1, len(row.cells) + 1)]
    levels = [found[1] for cell in row.cells if (found := headings.LEVEL.fullmatch(headings.stem(cell)))]
    return len(row.cells) > 1 and (levels == numbers or row.cells == ["", "0", *numbers[:-2]])


def _heads_list(at: int, rows: Sequence[Row]) -> bool | None:
    """Whether a line is a known heading. Below the first line, "object" is just a name."""
    word = headings.stem(cell := rows[at].filled[0])
    first, _, last = word.rpartition(" ")
    known = word in _LIST_HEADINGS or (last in ("name", "label") and first in (*_LIST_HEADINGS, "display"))
    if not known or at > TITLE_LINES or (at and cell == word != "name"):
        return False
    gaps = [after.line > before.line + 1 for before, after in pairwise(rows[: at + 2])]
    if at == 0 or gaps[at - 1 :] == [
        True,
        False,
    ]:  # it is first, or has an empty line above it and none below
        return True
    return None if at == 1 else False


def _stands_out(row: Row, below: Sequence[Row], wordnet: WordNet) -> bool:
    """Whether a row of unknown words is unlike those below it."""
    if not _is_alone(row, below) or any(map(CODE.fullmatch, row.filled)) or ARROW.search(below[0].cells[0]):
        return False
    uses = Counter(cell for other in below for cell in set(other.filled))
    grouped = len(below) > 2 and all(any(uses[cell] > 1 for cell in other.filled) for other in below)
    if grouped and (len(below) > 7 or not headings.is_thing(wordnet, row.filled[0])):
        return True  # every other row shares its class with some row
    set_off = len(below) > 2 and below[0].line > row.line + 1 and below[1].line == below[0].line + 1
    cells = ([*filter(None, cells_at(at, below[:30]))] for at in range(5))
    columns = [column for column in zip(row.cells, cells, strict=False) if all(column)]
    # A header has capitals in every cell. One capital alone may belong to a name, as in "Italian sword".
    capitals = all(headings.is_capitalised(word) for word, _ in columns) and any(
        all(name[0].islower() for name in names) for _, names in columns
    )
    may_head = any(set_off or capitals or headings.may_head(wordnet, *column) for column in columns)
    return may_head and not headings.is_peer(wordnet, *columns[0])


def _is_unknown(row: Row, wordnet: WordNet) -> bool:
    """Whether it has only single words that WordNet lacks, so that nothing tells a heading from a name."""
    return all(cell.isalpha() and not wordnet.odds(headings.noun(wordnet, cell)) for cell in row.filled)


def _is_alone(row: Row, rows: Sequence[Row]) -> bool:
    """Whether no other row has any of its words. In data such as "fruit,object", the words come again."""
    words, others = set(map(str.casefold, row.filled)), [other for other in rows if other.cells != row.cells]
    return bool(others) and not any(cell.casefold() in words for other in others for cell in other.cells)


def _without_footnotes(rows: Sequence[Row], reading: Reading) -> Sequence[Row]:
    """Footnotes are lines of one cell, set off from the end of a wider table."""
    end = next((at for at in range(len(rows), 0, -1) if rows[at - 1].filled[1:]), len(rows))
    if 0 < len(rows) - end <= TITLE_LINES and rows[end].line > rows[end - 1].line + 1:
        reading.skip("as a footnote", [row.filled[0] for row in rows[end:]])
        return rows[:end]
    return rows

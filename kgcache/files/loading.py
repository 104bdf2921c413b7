"""From a file's bytes to a table or a hierarchy, in whichever form the content shows."""

import re

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import headings, lines, syntax
from kgcache.files.account import Reading
from kgcache.files.decoding import ENCODINGS, decode, skip_remarks, unpack
from kgcache.files.documents import Document
from kgcache.files.forms import FORMS
from kgcache.files.hierarchies import Hierarchy
from kgcache.files.layout import tabulate
from kgcache.files.members import spread
from kgcache.files.tables import ALL, Row, Table
from kgcache.files.workbooks import is_workbook, sheets_of

_OTHER_FORMATS = {
    r"(?i)<(!doctype html|html)": "a web page. Download the file itself",
    r"<(\?xml|graphml|opml)|(strict )?(di)?graph[^\n]{0,80}\{": "XML or DOT. Export it as CSV or JSON",
    r"version https://git-lfs": "a Git LFS pointer. Fetch the file itself with `git lfs pull`",
    r"\([^\n'\"]*;\s*\Z": "a Newick tree. Save its names as CSV or JSON",
}


def load(data: bytes, reading: Reading, pairs: bool) -> Table | Hierarchy:
    """The content alone tells the form. With `pairs`, the names must come with classes or labels."""
    if is_workbook(data := unpack(data)):
        return spread(_sheet(data, reading), reading)
    reading.take("encoding", ENCODINGS, reading.options.encoding or ENCODINGS[0])
    text = re.sub("\r\n?", "\n", decode(data, reading.options.encoding)).replace("\xa0", " ")
    for pattern, what in _OTHER_FORMATS.items():
        if re.match(pattern, text[:4_000].lstrip()):
            raise InvalidInput(f"The file is {what}.")
    if (reading.options.form or "").lower() in FORMS or (value := syntax.parse(text)) is None:
        found = lines.load(text, reading, pairs)
    else:
        skip_remarks(text.split("\n"), reading)
        found = Document(value, reading).read(pairs)
    return spread(found, reading) if isinstance(found, Table) else found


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

"""From a file's bytes to a table, a hierarchy or game text, in whichever form the content shows."""

import json
import re
from contextlib import suppress

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import documents, headings, lines, syntax
from kgcache.files.account import Reading
from kgcache.files.decoding import ENCODINGS, decode, unpack
from kgcache.files.hierarchies import Hierarchy
from kgcache.files.layout import tabulate
from kgcache.files.marks import skip_remarks, without_asides
from kgcache.files.parents import spread
from kgcache.files.tables import ALL, Row, Table
from kgcache.files.workbooks import is_workbook, sheets_of
from kgcache.pacing import paced

_OTHER_FORMATS = {
    r"(?i)<(!doctype html|html)": "a web page. Download the file itself",
    r"<(\?xml|graphml|opml)|(strict )?(di)?graph.{0,80}\{|graph [TL]\w\n": "XML or a diagram. Export it as CSV or JSON",
    r"(---\s+)?graphs:\s+- ": "OBO Graphs in YAML. Save it as JSON",
    r"version https://git-lfs": "a Git LFS pointer. Fetch the file itself with `git lfs pull`",
    r"\([^\n'\"]*;\s*\Z": "a Newick tree. Save its names as CSV or JSON",
}
# A mapping that is indented over several lines, or else the rest of the line on which one opens.
_RECORD = re.compile(r"""\{\n(?:[ \t].*+\n)*+\}?|\{["'].*+""")
_COLOUR = re.compile(r"\x1b\[[\d;]*+[A-Za-z]")  # as a terminal's output has them


def load(data: bytes, reading: Reading, pairs: bool) -> Table | Hierarchy:
    """The content alone tells the form. With `pairs`, the names must come with classes or labels."""
    if is_workbook(data := unpack(data)):
        return spread(_sheet(data, reading), reading)
    reading.take("encoding", ENCODINGS, reading.options.encoding or ENCODINGS[0])
    text = re.sub("\r\n?|[\f\u2028]", "\n", decode(data, reading.options.encoding)).replace("\xa0", " ")
    text = re.sub("[\u200b\ufeff]", "", _COLOUR.sub("", text))  # pasting and joining files leave these behind
    for pattern, what in _OTHER_FORMATS.items():
        if re.match(pattern, text[:4_000].lstrip()):
            raise InvalidInput(f"The file is {what}.")
    if not syntax.BRACKET.match(text):  # a typed list may well be valid YAML, so it is cleaned first
        most = limits.YAML_VALUES if syntax.YAML.match(text) else limits.FILE_LINES
        limits.check(text.count("\n"), most, "lines in a file")
        text = "\n".join(without_asides(line, reading) for line in paced(text.split("\n")))
    if (reading.options.form or "").lower() in lines.FORMS or (value := syntax.parse(text)) is None:
        found = lines.load(text.split("\n"), reading, pairs)
    else:
        skip_remarks(text.split("\n"), reading)
        found = documents.load(value, reading, pairs)
    return spread(found, reading) if isinstance(found, Table) else found


def _sheet(data: bytes, reading: Reading) -> Table:
    """The chosen sheet, or all of them one after another. The values of every sheet are expected."""
    sheets = {name: [Row(*row, unit="Row") for row in rows] for name, rows in sheets_of(data).items()}
    limits.check(sum(map(len, sheets.values())), limits.FILE_LINES, "rows in a workbook")
    notes = {name for name in sheets if headings.stem(name) in headings.ABOUT}
    longest = max(sheets, key=lambda name: (name not in notes, len(sheets[name])), default=ALL)
    chosen = reading.choose("sheet", [*sheets, ALL] if len(sheets) != 1 else [*sheets], longest)
    others = [name for name in sheets if chosen not in (name, ALL)]
    for row in paced(row for name in sheets if name not in notes or name == chosen for row in sheets[name]):
        row.cells[:] = [without_asides(cell, reading) for cell in row.cells]
        reading.expect(row.cells, "sheet")
    reading.note("Left out these sheets", others)
    tables = [tabulate([r for r in sheets[n] if r.filled], reading) for n in sheets if n not in others]
    if len({tuple(table.titles) for table in tables}) != 1:
        raise InvalidInput("The workbook is empty, or its sheets have different headings. Read one sheet.")
    for table in tables[1:]:
        tables[0].rows = [*tables[0].rows, *table.rows]
        for column, more in zip(tables[0].columns, table.columns, strict=True):
            column.cells += more.cells
    return tables[0]


def read_texts(data: bytes, encoding: str | None = None) -> list[str]:
    """Game text, cut at line ends into texts that are within the limit. A log gives the texts in it."""
    if is_workbook(data := unpack(data)):
        raise InvalidInput("The file is a workbook or an archive. Save its game text as plain text or JSON.")
    # Logs of any format write a line's end as "\n", which would spoil the word after it.
    text = _COLOUR.sub("", _plain(decode(data, encoding))).replace(r"\n", "\n")
    return re.findall(rf"(?s).{{1,{limits.TEXT_CHARS - 1}}}(?:\n|\Z)|.{{1,{limits.TEXT_CHARS}}}", text)


def _plain(text: str) -> str:
    """A log may be JSON throughout, or have records among other lines, as a program prints them."""
    if re.match(r'\s*+[\[{"]', text):
        with suppress(json.JSONDecodeError):
            return "\n".join(filter(None, map(_texts_in, syntax.json_values(text))))
    pieces, end = [], 0
    for count, found in enumerate(paced(_RECORD.finditer(text)), 1):
        limits.check(count, limits.FILE_LINES, "records in a log")
        with suppress(InvalidInput):  # a record that is cut off stays as it is
            record = found[0][: found[0].rfind("}") + 1]
            pieces += [text[end : found.start()], _texts_in(syntax.parse(record) or "")]
            end = found.start() + len(record)
    return "".join([*pieces, text[end:]])


def _texts_in(value: syntax.Value) -> str:
    """Its texts, without numbers and flags. Keys count only where they are things, as in an inventory."""
    nouns, texts = headings.Nouns(), []
    for part in paced(syntax.walk(value)):
        if isinstance(part, str) and part and not headings.CODE.fullmatch(part):
            texts.append(part)
        elif isinstance(part, dict) and part is not value and nouns.are_things(list(part)):
            texts += part
    return "\n".join(texts)

"""Game text, as plain text or as a log."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import headings, syntax
from kgcache.files.decoding import decode, unpack
from kgcache.files.syntax import Value
from kgcache.files.workbooks import is_workbook
from kgcache.lexicon import ENGLISH
from kgcache.pacing import paced

_RECORD = re.compile(r"""\{["'][^\n]*+""")  # from where a mapping opens to the end of its line


def read_texts(data: bytes, encoding: str | None = None) -> list[str]:
    """Game text, cut at line ends into texts that are within the limit. A log gives the texts in it."""
    if is_workbook(data := unpack(data)):
        raise InvalidInput("The file is a workbook or an archive. Save its game text as plain text or JSON.")
    most = limits.TEXT_CHARS
    return re.findall(rf"(?s).{{1,{most - 1}}}(?:\n|\Z)|.{{1,{most}}}", _plain(decode(data, encoding)))


def _plain(text: str) -> str:
    """A log may be JSON throughout, or have records among other lines, as a program prints them."""
    if re.match(r'\s*+[\[{"]', text):
        with suppress(json.JSONDecodeError):
            return "\n".join(_texts_in([*syntax.json_values(text)]))
    pieces, end = [], 0
    for count, record in enumerate(paced(_RECORD.finditer(text)), 1):
        limits.check(count, limits.FILE_LINES, "records in a log")
        with suppress(InvalidInput):  # a record that is cut off stays as it is
            found = "\n".join(_texts_in(syntax.parse(record[0]) or ""))
            if record[0].startswith("{'"):  # Python's single quotes, whose escapes the parser leaves alone
                found = found.replace(r"\n", "\n")
            pieces += [text[end : record.start()], found]
            end = record.end()
    return "".join([*pieces, text[end:]])


def _texts_in(value: Value, is_field: bool = False) -> Iterator[str]:
    """Its texts, without numbers and flags. Keys count only in a field that maps things, as an inventory does."""
    if isinstance(value, str):
        if value and not headings.CODE.fullmatch(value):
            yield value
    elif isinstance(value, list):
        for item in paced(value):
            yield from _texts_in(item)
    else:
        has_things = is_field and headings.are_things(ENGLISH.wordnet, list(value))
        for key, inner in value.items():
            if has_things:
                yield key
            yield from _texts_in(inner, is_field=True)

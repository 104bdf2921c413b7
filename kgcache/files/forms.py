"""What form a file has, told from its content alone, and the table or hierarchy that it holds."""

import re

from kgcache.errors import InvalidInput
from kgcache.files import documents, nested, plain, records, wrappers
from kgcache.files.account import Reading
from kgcache.files.columns import Table
from kgcache.files.decoding import ENCODINGS, decode, unpack
from kgcache.files.hierarchy import Hierarchy
from kgcache.files.lists import spread
from kgcache.files.values import Value

_FOREIGN = {
    r"(?i)<(!doctype html|html)": "a web page. Download the file itself",
    r"<(\?xml|graphml|opml)|(strict )?(di)?graph[^\n]{0,80}\{": "XML or DOT. Export it as CSV or JSON",
    r"version https://git-lfs": "a Git LFS pointer. Fetch the file itself with `git lfs pull`",
    r"\([^\n'\"]*;\s*\Z": "a Newick tree. Save its names as CSV or JSON",
}


def load(data: bytes, reading: Reading, pairs: bool) -> Table | Hierarchy:
    """With `pairs` the names must come with their classes, so that a space may divide a row."""
    reading.take("encoding", ENCODINGS, reading.options.encoding or ENCODINGS[0])
    text = decode(unpack(data), reading.options.encoding)
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    for pattern, what in _FOREIGN.items():
        if re.match(pattern, text[:4_000].lstrip()):
            raise InvalidInput(f"The file is {what}.")
    value = None if (reading.options.form or "").lower() in plain.FORMS else documents.load(text, reading)
    found = plain.load(text, reading, pairs) if value is None else _document(value, reading, pairs)
    return spread(found, reading) if isinstance(found, Table) else found


def _document(value: Value, reading: Reading, pairs: bool) -> Table | Hierarchy:
    if isinstance(value, dict) and not nested.is_node(value):
        value = wrappers.unwrap(value, reading, pairs)
    if not value:
        raise InvalidInput("The file lists nothing.")
    value = records.aligned(value) if isinstance(value, list) else value
    keys = nested.branches(value, reading)
    if keys:
        flat = None if isinstance(value, list) and not nested.are_subclasses(keys) else False
    else:
        flat = records.is_flat(value)
    likely = "records" if flat else "nested" if pairs or flat is False else None
    question = "The file could list records, with details inside each, or classes, with objects inside each."
    if reading.choose("form", ("records", "nested", "list"), likely, question) == "records":
        return records.tabulated(value, reading)
    return nested.read_nested(value, keys, reading)

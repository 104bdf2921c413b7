"""Reading a file as the commands and routes do."""

import io
import json

from openpyxl import Workbook

from kgcache.files.account import Options
from kgcache.lexicon import ENGLISH
from kgcache.trees.formats.inputs import preview


def read(kind, content, **options):
    if not isinstance(content, str | bytes):
        content = json.dumps(content)
    return preview(
        ENGLISH, kind, content.encode() if isinstance(content, str) else content, Options(**options)
    )


def parsed(kind, content, **options):
    found = read(kind, content, **options)
    assert found.question is None
    return found.parsed[kind]


def asked(kind, content, **options):
    """The option that the user is asked to choose."""
    found = read(kind, content, **options)
    assert found.question and found.parsed is None, found.parsed
    return found.choices[-1].option


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()

"""Excel and OpenDocument workbooks, as rows of text.

A workbook of a few kilobytes can unpack to gigabytes, or name one far cell, for which calamine allocates the
whole sheet or aborts. So this module is run as a process of its own, whose memory and time are limited.
"""

import io
import json
import subprocess
import sys
from contextlib import suppress

from python_calamine import CalamineError, CalamineWorkbook

from kgcache import limits
from kgcache.errors import InvalidInput, TooLarge

Sheets = dict[str, list[tuple[int, list[str]]]]  # the numbered rows of each sheet that is not empty

_MEMORY, _SECONDS = 1024 * limits.MIB, 60


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def sheets_of(data: bytes) -> Sheets:
    try:
        command = [sys.executable, "-P", __file__]
        printed = subprocess.check_output(command, input=data, stderr=subprocess.DEVNULL, timeout=_SECONDS)
    except subprocess.SubprocessError as error:
        raise TooLarge("Unpacked, the workbook is too large. Delete its far rows and columns.") from error
    if isinstance(reply := json.loads(printed), str):
        raise InvalidInput(f"The file is an archive, or a workbook that cannot be read: {reply[:200]!r}.")
    return dict(reply)


def _read(data: bytes) -> Sheets:
    book, sheets, cells, chars = CalamineWorkbook.from_filelike(io.BytesIO(data)), Sheets(), 0, 0
    for sheet in map(book.get_sheet_by_name, book.sheet_names):
        limits.check(cells := cells + sheet.height * sheet.width, limits.FILE_VALUES, "cells")
        for number, values in enumerate(sheet.to_python(), 1 + (sheet.start or (0, 0))[0]):
            row = [str(v).removesuffix(".0") if isinstance(v, float) else str(v).strip() for v in values]
            limits.check(chars := chars + sum(map(len, row)), limits.TREE_BYTES, "characters")
            if any(row):
                sheets.setdefault(sheet.name, []).append((number, row))
    return sheets


if __name__ == "__main__":
    with suppress(ImportError, ValueError):  # Windows has no such limits, and macOS may refuse them
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
    try:
        print(json.dumps(_read(sys.stdin.buffer.read())))
    except (CalamineError, OSError) as error:
        sys.exit(1) if "limit exceeded" in str(error) else print(json.dumps(str(error)))

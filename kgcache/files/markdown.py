"""Markdown tables."""

import re
from collections.abc import Sequence

from kgcache import limits
from kgcache.files.account import Reading
from kgcache.files.columns import Table
from kgcache.files.decoding import Line
from kgcache.files.tables import Row

_RULE = re.compile(r"(?=.*\|)(?=.*-)[-:|+ \t]+")
_BAR = re.compile(r"(?<!\\)\|")


def is_table(lines: Sequence[Line]) -> bool:
    return any(_RULE.fullmatch(line.text) for line in lines[1:])


def read_table(lines: Sequence[Line], reading: Reading) -> Table:
    """The row above a rule is a header. Text around the table is skipped."""
    limits.check(sum(line.text.count("|") for line in lines), limits.FILE_VALUES, "cells in a file")
    reading.note("Skipped around the table", [line.text for line in lines if "|" not in line.text])
    barred = [line for line in lines if "|" in line.text]
    rules = [at for at, line in enumerate(barred) if _RULE.fullmatch(line.text[:2_000])]
    rows = [Row(number, _cells(text)) for number, text in barred]
    skipped = {*rules, *(at - 1 for at in rules)}
    header = rows[rules[0] - 1].cells if rules and rules[0] else []
    return Table.of([row for at, row in enumerate(rows) if at not in skipped and row.filled], header)


def _cells(text: str) -> list[str]:
    return [cell.strip().replace("\\|", "|") for cell in _BAR.split(text.strip().removeprefix("|"))]

"""A table of the WordNet index: sorted, tab-separated lines that are searched in place."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from zipfile import ZipFile

from kgcache.caching import cached_property

INDEX = Path(__file__).parent / "data" / "nouns.zip"

_BLOCK = re.compile(rb"(?s:.{1,400})[^\n]*")


class Table:
    """Nothing is parsed until it is asked for.

    The lines are held in blocks of about ten, since a string for each would double their memory. Every line
    follows a line break, so a key is found by bisecting the blocks and searching one of them.
    """

    def __init__(self, name: str) -> None:
        with ZipFile(INDEX) as archive:
            text = b"\n" + archive.read(f"{name}.tsv")
        self._blocks = [block[0].decode() for block in _BLOCK.finditer(text)]

    def get(self, key: str) -> list[str] | None:
        """The fields that follow `key`."""
        # A line break sorts just after a tab, so this is the last block that begins with the key or before it.
        block = self._blocks[bisect_left(self._blocks, f"\n{key}\n") - 1]
        _, found, rest = block.partition(f"\n{key}\t")
        return rest.partition("\n")[0].split("\t") if found and "\t" not in key else None

    def between(self, low: str, high: str) -> list[list[str]]:
        """The rows from `low` up to `high`."""
        start, end = bisect_left(self._blocks, "\n" + low), bisect_left(self._blocks, "\n" + high)
        lines = "".join(self._blocks[max(start - 1, 0) : end]).split("\n")
        return [line.split("\t") for line in lines[bisect_left(lines, low, 1) : bisect_left(lines, high, 1)]]

    def row(self, number: int) -> list[str]:
        block = bisect_right(self._rows_before, number) - 1
        return self._blocks[block].split("\n")[1 + number - self._rows_before[block]].split("\t")

    def __len__(self) -> int:
        return self._rows_before[-1]

    def __getitem__(self, key: str) -> list[str]:
        if (fields := self.get(key)) is None:
            raise KeyError(key)
        return fields

    def __iter__(self) -> Iterator[list[str]]:
        return (line.split("\t") for block in self._blocks for line in block.split("\n")[1:])

    @cached_property
    def _rows_before(self) -> list[int]:
        """For each block, and then for the end of the table."""
        return list(accumulate((block.count("\n") for block in self._blocks), initial=0))

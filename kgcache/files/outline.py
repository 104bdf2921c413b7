"""Outlines: a name on each line, under the nearest line above it that is indented less."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from kgcache.errors import InvalidInput
from kgcache.files.account import Reading
from kgcache.files.decoding import REMARK, Line, skip_title
from kgcache.files.hierarchy import Hierarchy
from kgcache.pacing import paced

# Spaces, dashes, bullets, and the branches that tree(1) draws.
_INDENT = re.compile(r"(?:[\s│├└╰─┬•◦▪–—|-]++|[*+]++(?=\s)|[`+\\](?=--))*+")
_ITEM = re.compile(r"(?:\d+[.)]|[a-z][.)])\s+")
_SECTION = re.compile(r"(\d+(?:\.\d+)*+)\.?\s+")
_HEADING = re.compile(r"(#+) +(.+)")
_TALLY = re.compile(r"\d+ director(?:y|ies)(?:, \d+ files?)?")
_BODY = 100  # the rank of a line that is no heading


class Item(NamedTuple):
    line: int
    depth: tuple[int, int, int]
    """Its rank as a heading, its indentation, and the parts of its section number."""
    name: str


def items_of(lines: Sequence[str]) -> list[Item]:
    """Each name with its depth. In a flat list, "# Fruit" and "Fruit:" head the names under them."""
    texts = [
        Line(n, line.rstrip().expandtabs(4) if len(line) < 1000 else line) for n, line in enumerate(lines, 1)
    ]
    body = [
        line
        for line in texts
        if line.text and not REMARK.match(line.text) and not _TALLY.fullmatch(line.text)
    ]
    numbers = [m[1] for _, text in body if (m := _SECTION.match(text.lstrip()))]
    sections = 2 * len(numbers) > len(body) and any("." in number for number in numbers)
    items = [item for line in body if (item := _item(line, sections)).name]
    flat = len({item.depth for item in items}) == 1

    found = [Item(n, (len(m[1]), 0, 0), _bare(m[2])) for n, text in texts if (m := _HEADING.match(text))]
    among = items and any(items[0].line < heading.line < items[-1].line for heading in found)
    if len({heading.depth for heading in found}) > 1 or (flat and among and found[0].line < items[0].line):
        both = sorted(items + found)
        # Among items, a heading with nothing under it is a remark.
        empty = {
            a for a, b in pairwise([*both, both[0]]) if items and a.depth[0] != _BODY and b.depth <= a.depth
        }
        return [item for item in both if item not in empty]
    if flat:
        heads = {line.number for line in body if line.text.endswith(":")}
        return [item._replace(depth=(1, 0, 0)) if item.line in heads else item for item in items]
    return items


def is_outline(items: Sequence[Item], surely: bool) -> bool:
    """Whether lines lie under others. `surely` rules out a list with a few stray spaces."""
    top = min((item.depth for item in items), default=(0, 0, 0))
    deeper = [item.depth for item in items if item.depth > top]
    if not surely:
        return bool(deeper)
    return (
        2 * sum(depth != (top[0], top[1] + 1, top[2]) for depth in deeper) >= len(items) > 0
        and items[0].depth == top
    )


def read_outline(items: Sequence[Item], reading: Reading) -> Hierarchy:
    first = [Line(item.line, item.name) for item in items[:5]]
    items = items[skip_title(first, lambda at: items[at + 1].depth > items[at].depth, reading) :]
    tree = Hierarchy(reading)
    above: list[tuple[Item, int | None]] = []
    for item in paced(items):
        closed = None
        while above and above[-1][0].depth >= item.depth:
            closed = above.pop()[0]
        if closed and closed.depth != item.depth and closed.depth[0] == item.depth[0]:
            raise InvalidInput(
                f"Line {item.line} ({item.name[:60]!r}) is indented less than line {closed.line}, but unlike "
                "any line above that. Line it up with its siblings."
            )
        parent = above[-1][1] if above else None
        above.append((item, None if item.name == "." else tree.child(item.name, parent)))
    return tree


def _item(line: Line, sections: bool) -> Item:
    indent = _INDENT.match(line.text)
    width = indent.end() if indent else 0
    rest = line.text[width:]
    if sections and (number := _SECTION.match(rest)):
        return Item(line.number, (_BODY, 0, number[1].count(".")), _bare(rest[number.end() :]))
    if mark := _ITEM.match(rest):  # as deep as a bullet would be
        width, rest = width + 2, rest[mark.end() :]
    return Item(line.number, (_BODY, width, _BODY if sections else 0), _bare(rest))


def _bare(name: str) -> str:
    """Less the emphasis of Markdown, a heading's colon and a folder's slash."""
    name = name.strip().rstrip(":/")
    return (name.strip("*`") if name[:1] in "*`" and name[:1] == name[-1:] else name).rstrip(": ")

"""Outlines: a name on each line, under the nearest line above it that is indented less."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from kgcache.errors import InvalidInput
from kgcache.files import headings
from kgcache.files.account import Reading
from kgcache.files.decoding import REMARK, Line, skip_remarks, skip_title
from kgcache.files.hierarchies import Hierarchy
from kgcache.lexicon.wordnet import WordNet
from kgcache.pacing import paced

# Spaces, dashes, bullets, and the branches that tree(1) draws.
_INDENT = re.compile(r"(?:[\s│├└╰─┬•◦▪–—|-]++|[*+]++(?=\s)|[`+\\](?=--))*+(?:\[[ xX]\] )?")
_ITEM = re.compile(r"(?:\d+[.)]|[a-z][.)])\s+")
_SECTION = re.compile(r"(\d+(?:\.\d+)*+)\.?\s+")
_HEADING = re.compile(r"(#+) +(.+)")
_STRUCTURE = re.compile(r"(?m)^(?:[^\w\n]|\d|[a-z][.)])|:[ \t]*+$")  # without any of these, lines are flat
_TALLY = re.compile(r"\d+ director(?:y|ies)(?:, \d+ files?)?")
_BODY = 100  # the rank of a line that is no heading


class _Item(NamedTuple):
    line: int
    depth: tuple[int, int, int]
    """Its rank as a heading, its indentation, and the number of dots in its section number."""
    name: str


def is_outline(lines: Sequence[str], may_be_list: bool, wordnet: WordNet) -> bool:
    """Whether some lines lie under others. A list stays a list despite a few stray spaces or bullets."""
    if not _STRUCTURE.search("\n".join(lines)):
        return False
    items = _items(lines)
    top = min((item.depth for item in items), default=(0, 0, 0))
    deeper = [item for item in items if item.depth > top]
    if not (may_be_list and deeper) or top[0] != _BODY:
        return bool(deeper)
    clearly = [item for item in deeper if item.depth != (top[0], top[1] + 1, top[2])]
    if len(clearly) < 2 or 2 * len(clearly) < len(items) or items[0].depth != top:
        return False
    if len({item.depth for item in deeper}) > 1:
        return True
    # Stray bullets leave plain lines with nothing under them. Nor does an apple head a pear and a fig.
    head, first = next((a, b) for a, b in pairwise(items) if b.depth > a.depth)
    lone = [a.line for a, b in pairwise([*items, items[0]]) if a.depth == b.depth == top]
    bulleted = not lines[first.line - 1][0].isspace()
    stray = 2 * len(deeper) == len(items) or (max([0, *lone]) > head.line and bulleted)
    return not (lone and stray) and not headings.is_peer(wordnet, head.name, [first.name])


def section_heads(lines: Sequence[str]) -> list[Line]:
    """The lines that may head the sections of a flat list, because only they have capitals.

    They must be all in capitals, or else each stand after an empty line.
    """
    filled = [Line(number, text) for number, line in enumerate(lines, 1) if (text := line.strip())]
    heads = [line for line in filled if not line.text[0].islower()]
    if len(heads) < 2 or heads[0] != filled[0] or heads[-1] == filled[-1]:
        return []
    if any(not head.text[0].isupper() or not lines[head.number][:1].islower() for head in heads):
        return []
    set_off = all(not lines[head.number - 2].strip() for head in heads[1:])
    return heads if set_off or all(head.text.isupper() and len(head.text) > 3 for head in heads) else []


def read(lines: Sequence[str], reading: Reading) -> Hierarchy:
    heads = {head.number for head in section_heads(lines)}
    items = _items([f"{line}:" if number in heads else line for number, line in enumerate(lines, 1)])
    used = {item.line for item in items}
    skip_remarks([line for number, line in enumerate(lines, 1) if number not in used], reading)
    reading.expect(item.name for item in items if item.name != ".")
    first = [Line(item.line, item.name) for item in items[:5]]
    items = items[skip_title(first, lambda at: items[at + 1].depth > items[at].depth, reading) :]
    # Most leaves may each be several names, as "apple, pear" is and "salt, coarse" is not.
    leaves = {a: a.name.split(", ") for a, b in pairwise([*items, *items[:1]]) if b.depth <= a.depth}
    several = {item: parts for item, parts in leaves.items() if parts[1:] and len(parts) < 100}
    plain = sum(not headings.describes(reading.lexicon, parts[-1]) for parts in several.values())
    if several and reading.agree("members", 2 * plain >= len(leaves)):
        parts = {item: reading.divide(item.name, parts) for item, parts in several.items()}
        items = [item._replace(name=name) for item in items for name in parts.get(item, [item.name])]
    tree = Hierarchy(reading)
    above: list[tuple[_Item, int | None]] = []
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


def _items(lines: Sequence[str]) -> list[_Item]:
    """Each name with its depth. In a flat list, "# Fruit" and "Fruit:" head the names under them."""
    texts = [Line(n, t.rstrip().expandtabs(4) if len(t) < 1000 else t) for n, t in enumerate(lines, 1)]
    body = [Line(n, t) for n, t in texts if t and not (REMARK.match(t) or _TALLY.fullmatch(t))]
    numbers = [m[1] for _, text in body if (m := _SECTION.match(text.lstrip()))]
    sections = 2 * len(numbers) > len(body) and any("." in number for number in numbers)
    items = [item for line in body if (item := _item(line, sections)).name]
    flat = len({item.depth for item in items}) == 1

    found = [_Item(n, (len(m[1]), 0, 0), _bare(m[2])) for n, text in texts if (m := _HEADING.match(text))]
    among = items and any(items[0].line < heading.line < items[-1].line for heading in found)
    if len({heading.depth for heading in found}) > 1 or (flat and among and found[0].line < items[0].line):
        both = sorted(items + found)  # among items, a heading with nothing under it is a remark
        empty = {a for a, b in pairwise([*both, both[0]]) if a.depth[0] != _BODY and b.depth <= a.depth}
        return [item for item in both if item not in empty or not items]
    heads = {line.number for line in body if line.text.endswith(":")}
    tops = {item for item in items if item.depth == items[0].depth}
    if not flat and any(item.line not in heads for item in tops):
        return items
    return [i._replace(depth=(1, 0, 0)) if i in tops and i.line in heads else i for i in items]


def _item(line: Line, sections: bool) -> _Item:
    indent = _INDENT.match(line.text)
    width, rest = (len(indent[0].partition("[")[0]), line.text[indent.end() :]) if indent else (0, line.text)
    if sections and (number := _SECTION.match(rest)):
        return _Item(line.number, (_BODY, 0, number[1].count(".")), _bare(rest[number.end() :]))
    if mark := _ITEM.match(rest):  # a number indents as much as a bullet would
        width, rest = width + 2, rest[mark.end() :]
    return _Item(line.number, (_BODY, width, _BODY if sections else 0), _bare(rest))


def _bare(name: str) -> str:
    """Without Markdown's emphasis, a heading's colon or a folder's slash."""
    name = name.strip().rstrip(":/")
    return (name.strip("*`") if name[:1] in "*`" and name[:1] == name[-1:] else name).rstrip(": ")

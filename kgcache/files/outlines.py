"""Outlines: lines that lie under others by their indentation, bullets, numbers or Markdown headings."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from kgcache.errors import InvalidInput
from kgcache.files.account import Reading
from kgcache.files.headings import Nouns
from kgcache.files.hierarchies import Hierarchy
from kgcache.files.marks import ITEM, REMARK, bare, enumerated, skip_remarks
from kgcache.files.tables import Row, title_length
from kgcache.pacing import paced

_SECTION = re.compile(r"\s*+(?P<number>\d+(?:\.\d+)*+)\.?\s+(?P<name>.*)")  # as in "1.2 Kitchen"
_HEADING = re.compile(r"(?P<marks>#+) +(?P<name>.+)")
_TALLY = re.compile(r"\d+ director(?:y|ies)(?:, \d+ files?)?")  # the last line that tree(1) prints
_BODY = 100  # the rank of a line that is no heading


class Depth(NamedTuple):
    rank: int = _BODY  # as a heading
    indent: int = 0  # with the bullet
    step: int = 0  # of its number or bullet: "a." lies under "1.", and "1.1" under "1"


class Item(NamedTuple):
    line: int
    depth: Depth
    name: str


def items_in(lines: Sequence[str]) -> list[Item]:
    """Each name with its depth. In a flat list, "# Fruit" and "Fruit:" head the names under them."""
    texts = {n: text.rstrip().expandtabs(4) if len(text) < 1000 else text for n, text in enumerate(lines, 1)}
    body = {n: text for n, text in texts.items() if not (REMARK.match(text) or _TALLY.fullmatch(text))}
    items = _body_items({n: text for n, text in body.items() if text})
    marked = {n: found for n, text in texts.items() if (found := _HEADING.match(text))}
    headings = [Item(n, Depth(len(m["marks"])), m["name"].rstrip(": ")) for n, m in marked.items()]
    is_flat = len({item.depth for item in items}) == 1

    # "# Fruit" may also be a remark, unless the headings have several ranks or divide a flat list.
    divide = is_flat and headings[1:] and headings[0].line < items[0].line < headings[-1].line
    if divide or len({heading.depth for heading in headings}) > 1:
        both = sorted(items + headings)
        empty = set(_leaves(both)).intersection(headings) if items else set()
        return [item for item in both if item not in empty]
    if is_flat:
        return [item._replace(depth=Depth(1)) if texts[item.line].endswith(":") else item for item in items]
    return items


def _body_items(texts: dict[int, str]) -> list[Item]:
    sections = {line: found for line, text in texts.items() if (found := _SECTION.match(text))}
    has_sections = 2 * len(sections) > len(texts) and any("." in m["number"] for m in sections.values())
    items = []
    for line, text in paced(texts.items()):
        if has_sections and line in sections:
            depth, name = Depth(step=sections[line]["number"].count(".")), sections[line]["name"]
        else:
            indent, number, name = ITEM.split(text)[1:4]  # a number indents as much as a bullet would
            is_minor = (number or "").islower() or indent.rstrip().endswith(("◦", "○"))
            depth = Depth(indent=len(indent) + 2 * bool(number), step=_BODY * has_sections + is_minor)
        if name := name.strip().rstrip(":/ "):
            items.append(Item(line, depth, name))
    return items


def _leaves(items: Sequence[Item]) -> list[Item]:
    return [item for item, after in pairwise([*items, *items[-1:]]) if after.depth <= item.depth]


def doubtful_classes(items: Sequence[Item], lines: Sequence[str], nouns: Nouns) -> list[Item] | None:
    """The lines that stand above others, but may be names themselves.

    None means that the lines are no outline at all, but a list with stray spaces or bullets.
    """
    items = items[_title_length(items) :]
    top = min(item.depth for item in items)
    firsts = {item: after for item, after in pairwise(items) if after.depth > item.depth}  # under each head
    if top.rank == _BODY and _is_nearly_flat(items, top):
        return None
    names = [h for h, first in paced(firsts.items()) if not _is_class(h, first, lines, nouns, h == items[0])]
    things = [head for head in names if not nouns.is_place(head.name)]
    peers = [head for head in things if _is_peer(head.name, firsts[head].name, nouns)]
    if 2 * len(peers) >= len(firsts):  # an apple does not head a pear
        return None if {head for head in firsts if head.depth == top} <= set(peers) else peers

    unclear = [head for head in things if _differ_only_by_bullet(head, firsts[head], lines)]
    if any(item.depth == top for item in _leaves(items)):  # some lines at the top are names, so all may be
        return None if unclear else [head for head in names if head.depth == top]
    are_apart = len(firsts) > 1 and not any(lines[head.line - 2].strip() for head in list(firsts)[1:])
    have_capitals = all(head.name[0].isupper() and first.name[0].islower() for head, first in firsts.items())
    are_like_classes = have_capitals and len(firsts) - len(things) > 1
    return [] if are_apart or are_like_classes else unclear


def _is_class(head: Item, first: Item, lines: Sequence[str], nouns: Nouns, may_be_title: bool) -> bool:
    """Whether its marks or its meaning show that a line heads the next."""
    if head.depth.rank != _BODY or lines[head.line - 1].rstrip().endswith(":"):
        return True
    if may_be_title or not head.name.islower():
        return nouns.may_head_section(head.name, [first.name])
    return nouns.are_kinds([first.name], [head.name])


def _is_peer(head: str, name: str, nouns: Nouns) -> bool:
    """Whether a line is a name like the next one, or is several names, as "apple, pear" is."""
    parts = head.split(", ", 5)
    return all(map(nouns.is_particular, parts)) if parts[1:] else nouns.is_peer(head, [name])


def _is_nearly_flat(items: Sequence[Item], top: Depth) -> bool:
    """Whether few lines lie deeper by more than a space, or the first line does."""
    deeper = sum(item.depth not in (top, top._replace(indent=top.indent + 1)) for item in items)
    return deeper < max(2, len(items) / 2) or items[0].depth != top


def _differ_only_by_bullet(head: Item, first: Item, lines: Sequence[str]) -> bool:
    """Whether a plain line and the bulleted line under it begin in the same column."""
    above, below = lines[head.line - 1], lines[first.line - 1]
    is_in_line = len(above) - len(above.lstrip()) == len(below) - len(below.lstrip())
    is_branch = first.depth.indent - head.depth.indent > 3  # as tree(1) draws one
    return is_in_line and not is_branch and bare(above) == above.strip()


def load(lines: Sequence[str], reading: Reading) -> Hierarchy:
    """Each name lies under the nearest line above it that is indented less."""
    items = items_in(lines)
    used = {item.line for item in items}
    skip_remarks([line for number, line in enumerate(lines, 1) if number not in used], reading)
    reading.expect(item.name for item in items if item.name != ".")
    items = _without_title(items, reading)
    members, tree = _members(_leaves(items), reading), Hierarchy(reading)
    above: list[tuple[Item, int | None]] = []
    for item in paced(items):
        closed = item
        while above and above[-1][0].depth >= item.depth:
            closed = above.pop()[0]
        if closed.depth != item.depth and closed.depth.rank == item.depth.rank:
            cause = f"is indented less than line {closed.line}, but unlike any line above that"
            raise InvalidInput(f"Line {item.line} ({item.name[:60]!r}) {cause}. Line it up with a sibling.")
        parent, node = above[-1][1] if above else None, None
        if item.name != ".":  # the nameless root that tree(1) prints
            for name in reading.divide(item.name, members.get(item, [item.name])):
                node = tree.child(name, parent)
        above.append((item, node))
    return tree


def _title_length(items: Sequence[Item]) -> int:
    """A title has an empty line under it, and nothing that lies deeper."""
    start = title_length([item.line for item in items])
    return 0 if any(after.depth > item.depth for item, after in pairwise(items[: start + 1])) else start


def _without_title(items: list[Item], reading: Reading) -> list[Item]:
    """The user is asked about a first line that looks like a title, but is not set off as one."""
    start, is_leaf = _title_length(items), items[1:] and items[1].depth <= items[0].depth
    if not start and is_leaf and reading.nouns.may_head_section(items[0].name, [items[1].name]):
        first = Row(items[0].line, [items[0].name])
        start = 1 if reading.agree("header", None, f"{first} could be a title or data.") else 0
    reading.skip("as a title", [item.name for item in items[:start]])
    return items[start:]


def _members(leaves: Sequence[Item], reading: Reading) -> dict[Item, list[str]]:
    """The names in each leaf, if most leaves have several, as "apple, pear" has and "salt, coarse" has not."""
    several = (leaf for leaf in paced(leaves) if ", " in leaf.name)
    members = {leaf: enumerated(leaf.name.split(", ", 100), reading.nouns) for leaf in several}
    lists = sum(not reading.nouns.is_quality(names[-1]) for names in members.values())
    return members if members and reading.agree("members", 2 * lists >= len(leaves)) else {}

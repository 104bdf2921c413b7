"""A map of the places seen so far, drawn from the commands that led between them."""

from collections.abc import Iterable
from typing import NamedTuple

from kgcache.policy.reader.commands import Command

Atlas = dict[str, dict[str, str]]
"""Place → way out → the place that it leads to, or "" while that is unknown."""

_PAIRS = ("north", "south"), ("east", "west"), ("northeast", "southwest"), ("northwest", "southeast")
OPPOSITE = {way: back for pair in _PAIRS for way, back in (pair, pair[::-1])}
_MOST_WAYS = 16


class Route(NamedTuple):
    way: str
    """The first step."""
    distance: int


def note_ways(atlas: Atlas, place: str, commands: Iterable[Command], verb: str) -> None:
    """A way out is a compass point, or what follows the `verb` that last led to another place."""
    ways = atlas.setdefault(place, {})
    for command in commands:
        if (command.last in OPPOSITE or command.verb == verb) and len(ways) < _MOST_WAYS:
            ways.setdefault(command.last, "")


def note_move(atlas: Atlas, start: str, command: Command, end: str) -> None:
    atlas.setdefault(start, {})[command.last] = end
    back = atlas.setdefault(end, {})
    if (way := OPPOSITE.get(command.last)) and not back.get(way):
        back[way] = start


def routes(atlas: Atlas, start: str) -> dict[str, Route]:
    """To each other place, nearest first.

    >>> routes({"hall": {"east": "den", "west": ""}, "den": {"up": "loft"}}, "hall")
    {'den': Route(way='east', distance=1), 'loft': Route(way='east', distance=2)}
    """
    found, queue = {start: Route("", 0)}, [start]
    for place in queue:
        for way, end in atlas.get(place, {}).items():
            if end and end not in found:
                found[end] = Route(found[place].way or way, found[place].distance + 1)
                queue.append(end)
    del found[start]
    return found


def unexplored(atlas: Atlas, place: str) -> list[str]:
    return [way for way, end in atlas.get(place, {}).items() if not end]

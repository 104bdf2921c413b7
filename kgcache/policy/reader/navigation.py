"""A map of the places seen so far, drawn from the commands that led between them."""

from collections.abc import Iterable
from typing import NamedTuple

from kgcache.policy.reader.commands import Command

Map = dict[str, dict[str, str]]
"""For each place and each of its exits, the place that the exit leads to, or "" while that is unknown."""

_PAIRS = ("north", "south"), ("east", "west"), ("northeast", "southwest"), ("northwest", "southeast")
OPPOSITE = {way: back for pair in _PAIRS for way, back in (pair, pair[::-1])}
_MOST_EXITS = 16


class Route(NamedTuple):
    exit: str
    """The exit to take first."""
    distance: int


def note_exits(map: Map, place: str, commands: Iterable[Command], verb: str) -> None:
    """An exit is a compass point, or whatever follows `verb`, which has led to another place before."""
    exits = map.setdefault(place, {})
    for command in commands:
        if (command.last in OPPOSITE or command.verb == verb) and len(exits) < _MOST_EXITS:
            exits.setdefault(command.last, "")


def note_move(map: Map, start: str, command: Command, end: str) -> None:
    map.setdefault(start, {})[command.last] = end
    exits = map.setdefault(end, {})
    if (back := OPPOSITE.get(command.last)) and not exits.get(back):
        exits[back] = start


def routes(map: Map, start: str) -> dict[str, Route]:
    """The shortest route to each other place, nearest first.

    >>> routes({"hall": {"east": "den", "west": ""}, "den": {"up": "loft"}}, "hall")
    {'den': Route(exit='east', distance=1), 'loft': Route(exit='east', distance=2)}
    """
    found, queue = {start: Route("", 0)}, [start]
    for place in queue:
        for exit, end in map.get(place, {}).items():
            if end and end not in found:
                found[end] = Route(found[place].exit or exit, found[place].distance + 1)
                queue.append(end)
    del found[start]
    return found


def unexplored(map: Map, place: str) -> list[str]:
    return [exit for exit, end in map.get(place, {}).items() if not end]

"""The rooms and furniture of a house, and where its objects belong."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from kgcache import files
from kgcache.errors import InvalidInput
from kgcache.files.decoding import decode
from kgcache.files.headings import NAME
from kgcache.names import normalize

_SPARE_ROOM = "storeroom"
_PLACE = ("place", "location", "goal", "goal location", "furniture", "belongs")
# Names become Inform source, and the story's parser reads only short lines of ASCII.
_NAME = re.compile(r"[A-Za-z0-9]+(?:[ '-][A-Za-z0-9]+)*")
_NAME_CHARS = 50
_ENDING = re.compile(r"(ves?|fe?s?|ies?|e?ys?|(?<=s)es|e?s(?<!ss)|e)$")


class Room(msgspec.Struct, frozen=True):
    fixed: tuple[str, ...]
    extra: tuple[str, ...] = ()


class Thing(msgspec.Struct, frozen=True):
    name: str
    places: tuple[str, ...]  # the thing belongs in any one of these
    kind: str = ""


class Household(msgspec.Struct, frozen=True):
    rooms: Mapping[str, Room]
    things: tuple[Thing, ...]
    containers: frozenset[str]
    doors: tuple[str, ...]

    def is_container(self, furniture: str) -> bool:
        return not self.containers.isdisjoint(normalize(furniture).split())

    def without(self, names: Iterable[str]) -> "Household":
        """Leave out each object whose name holds one of these, singular or plural.

        >>> [thing.name for thing in household().without(["Apples"]).things if "apple" in thing.name]
        ['pineapple']
        """
        banned = {_stems(name) for name in names} - {_stems("")}
        kept = (thing for thing in self.things if not any(name in _stems(thing.name) for name in banned))
        return replace(self, things=tuple(kept))

    def with_objects(self, places: Mapping[str, Sequence[str]]) -> "Household":
        """The same house with these objects in place of its own. Furniture that it lacks goes in a storeroom."""
        known = {normalize(name): name for room in self.rooms.values() for name in room.fixed + room.extra}
        own = set(known.values())
        things = []
        for name, homes in places.items():
            if not homes:
                raise InvalidInput(f"{name!r} has no place. Say where it belongs, or leave it out.")
            spelled = (known.setdefault(normalize(home), _playable(home)) for home in homes)
            things.append(Thing(_playable(name), tuple(dict.fromkeys(spelled))))
        rooms = dict(self.rooms)
        if new := tuple(name for name in known.values() if name not in own):
            rooms[_SPARE_ROOM] = Room((), new)
        return replace(self, rooms=rooms, things=tuple(things))


@cache
def household() -> Household:
    """The house that ships with the package."""
    house = msgspec.toml.decode(Path(__file__).with_suffix(".toml").read_bytes())
    house["things"] = [
        {"name": name.strip(), "places": group["places"], "kind": group["kind"]}
        for group in house["groups"]
        for name in group["things"].split(",")
    ]
    return msgspec.convert(house, Household)


class _Located(msgspec.Struct):
    locations: list[str]


def read_places(data: bytes) -> dict[str, list[str]]:
    """Read objects and their places, from a table with a row for each pair or from a JSON mapping.

    >>> read_places(b"Object;Place\\nhat;wardrobe\\nHat;hat rack")
    {'hat': ['wardrobe', 'hat rack']}
    >>> read_places(b'{"hat": ["wardrobe"], "egg": {"locations": ["fridge"]}}')
    {'hat': ['wardrobe'], 'egg': ['fridge']}
    """
    try:
        mapping = msgspec.json.decode(decode(data), type=dict[str, str | list[str] | _Located])
    except msgspec.DecodeError:  # then it is a table, or a list of pairs
        names: dict[str, str] = {}
        places: dict[str, list[str]] = {}
        for name, place in files.read_columns(data, [NAME, _PLACE]):
            places.setdefault(names.setdefault(normalize(name), name), []).append(place)
        return places
    listed = {
        name: homes.locations if isinstance(homes, _Located) else homes for name, homes in mapping.items()
    }
    return {name: [homes] if isinstance(homes, str) else homes for name, homes in listed.items()}


def _playable(name: str) -> str:
    name = " ".join(name.replace("_", " ").replace("’", "'").split())
    if len(name) > _NAME_CHARS or not _NAME.fullmatch(name):
        raise InvalidInput(
            f"{name[:80]!r} cannot be a name in a game. Use at most {_NAME_CHARS} unaccented letters and digits, "
            "with spaces, hyphens or apostrophes between them."
        )
    return name.lower() if name[0] in "PI" else name  # TextWorld would take it for an id, and rename it


def _stems(name: str) -> str:
    """The name's words without the endings that differ between singular and plural, with a space around each."""
    return f" {' '.join(_ENDING.sub('', word) or word for word in normalize(name).split())} "

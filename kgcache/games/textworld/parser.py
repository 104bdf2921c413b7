"""How Inform's parser reads a name that fits more than one thing, as "table" fits a table and a table lamp."""

from kgcache.games.textworld.narrator import definite
from kgcache.games.textworld.world import INVENTORY, Action, House, World

_WORD_CHARS = 9  # the Z-machine reads no more of a word than this
_PREPOSITIONS = {"take": "from", "put": "on", "insert": "into"}
_KNOWN_VERBS = {"examine", "open", "close", "drop", *_PREPOSITIONS}


class Parser:
    def __init__(self, house: House) -> None:
        words = {
            id: {
                word[:_WORD_CHARS]
                for word in " ".join([entity.name, *(entity.synonyms or ())]).lower().split()
            }
            for id, entity in house.definition.entities.items()
            if entity.name and entity.type != "r"
        }
        self._rivals = {
            id: {other for other in words if other != id and own <= words[other]} for id, own in words.items()
        }

    def remark(self, world: World, command: str, action: Action) -> str | None:
        """The line, such as "(the table)", in which the parser says which thing it chose.

        It is empty if there was no choice to make, and None if only Inform can say what it would choose.
        """
        verb, thing, other = action
        first, second = (self._rivals.get(id, set()) for id in (thing, other))
        if not first and not second:
            return ""
        in_sight = _in_sight(world)
        first, second = first & in_sight, second & in_sight
        if verb == "take" and other:  # it looks for the thing only where the command says
            first &= set(world.contents(other))
        if not first and not second:
            return ""
        # The story prefers a thing whose whole name stands in the command, so such a rival may win.
        named = {rival for rival in first | second if world.house.names[rival].lower() in command.lower()}
        if verb == "take":  # nothing can be taken from itself
            named.discard(thing)
        if verb not in _KNOWN_VERBS or named or (verb == "take" and not other):
            return None
        if not first:
            return f"({definite(world, other)})\n"
        rest = f" {_PREPOSITIONS[verb]} {definite(world, other)}" if verb in _PREPOSITIONS else ""
        return f"({definite(world, thing)}{rest})\n"


def _in_sight(world: World) -> set[str]:
    here = world.contents(world.room)
    shut = {piece for piece in here if world.has(piece, "closed") or world.has(piece, "locked")}
    within = (thing for piece in here if piece not in shut for thing in world.contents(piece))
    return {*here, *within, *world.contents(INVENTORY), *world.house.doors[world.room].values()}

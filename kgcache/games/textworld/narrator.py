"""The text that Inform prints for a TextWorld game: its rooms, its inventory and its replies."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from kgcache.games.textworld.definition import package_folder
from kgcache.games.textworld.world import (
    COOKED_BY,
    CUT_BY,
    INVENTORY,
    PORTABLE,
    SUPPORTERS,
    Action,
    World,
)

_CLAUSE = r"(?:(\w+) is )?(open|closed|locked)|there is (something|nothing) [io]n the (\w+)|the (\w+) contains nothing"
_CONDITION = rf"(?:{_CLAUSE})(?: and (?:{_CLAUSE}))*"
_SUBSTITUTION = re.compile(
    rf"(?:else )?if {_CONDITION}|otherwise|end if|noun|line break|a list of things [io]n the \w+"
)
_PREPARING = {
    "": "Adding the meal to your inventory.",
    "taken": "You still miss something.",
    "cooked": "Something still needs to be cooked.",
    "cut": "Something still needs to be cut.",
}
_BRACKETS = re.compile(r"\[(.*?)\]", re.DOTALL)
_QUOTE = re.compile(r"(?<![A-Za-z])'|'(?![A-Za-z])")


def can_narrate(text: str) -> bool:
    """Whether a text uses only the Inform substitutions that TextWorld's own grammars write."""
    return '"' not in text and all(map(_SUBSTITUTION.fullmatch, _BRACKETS.findall(text)))


def quoted(text: str) -> str:
    """Inform prints a single quote as a double one, unless it stands between two letters."""
    return _QUOTE.sub('"', text)


@cache
def banner() -> str:
    """The picture that every game opens with, which stands in TextWorld's template of the Inform source."""
    template = (package_folder() / "generator/inform7/world2inform7.py").read_text(encoding="utf-8")
    lines = re.findall(r'say "([ _|\\/$<>]+)\[line break\]";', template)
    return "".join(f"{line}\n" for line in lines)


def heading(world: World) -> str:
    return f"-= {quoted(world.house.names[world.room].title())} =-"


def room_text(world: World) -> str:
    """The room's heading, its description, and what lies on its floor."""
    things = [thing for thing in world.contents(world.room) if world.house.types[thing] in PORTABLE]
    floor = f"There is {_list(world, things)} on the floor." if things else ""
    return f"{heading(world)}\n{_describe(world, world.room)}\n\n{floor}".rstrip()


def inventory_text(world: World) -> str:
    carried = world.contents(INVENTORY)
    return f"You are carrying: {_list(world, carried)}." if carried else "You are carrying nothing."


def reply(before: World, action: Action, after: World) -> str:
    """What the game says to an action, other than one that shows the room."""
    verb, thing, other = action
    first, second = (definite(after, id) if id else "" for id in (thing, other))
    match verb:
        case "inventory":
            return inventory_text(after)
        case "examine":
            return _examine(after, thing)
        case "take":
            return f"You take {first} from {second}." if other else f"You pick up {first} from the ground."
        case "drop":
            return f"You drop {first} on the ground."
        case "put":
            return f"You put {first} on {second}."
        case "insert":
            return f"You put {first} into {second}."
        case "open" if after.contents(thing):
            return f"You open {first}, revealing {_list(after, after.contents(thing))}."
        case "eat" | "drink":
            return f"You {verb} {first}. Not bad."
        case "cook" if after.has(thing, "burned"):
            return f"You burned {first}!"
        case "cook":
            return f"You {COOKED_BY[after.house.types[other]]} {first}."
        case "prepare":
            return _PREPARING[before.unprepared()]
    return f"You {verb} {first}."


def _examine(world: World, thing: str) -> str:
    paragraphs, kind, contents = [_describe(world, thing)], world.house.types[thing], world.contents(thing)
    if contents and (kind in SUPPORTERS or world.has(thing, "open")):
        preposition, verb = "On" if kind in SUPPORTERS else "In", "are" if contents[1:] else "is"
        paragraphs.append(f"{preposition} {definite(world, thing)} {verb} {_list(world, contents)}.")
    nothing = f"You see nothing special about the {_name(world, thing)}."
    return "\n\n".join(filter(None, paragraphs)) or nothing


def _describe(world: World, id: str) -> str:
    """Fill in an entity's description. Inform does not allow one condition inside another."""
    entity = world.house.definition.entities[id]
    printed, printing, decided = [], True, False
    for text, substitution in _pieces(entity.desc or "", entity.type == "r"):
        if printing:
            printed.append(text)
        if substitution.startswith("if "):
            printing = decided = _holds(world, substitution, id)
        elif substitution.startswith(("else if ", "otherwise")):
            printing = not decided and _holds(world, substitution, id)
            decided |= printing
        elif substitution == "end if":
            printing = True
        elif printing and substitution == "noun":
            printed.append(_name(world, id))
        elif printing and substitution.startswith("a list"):
            printed.append(_list(world, world.contents(substitution.rpartition(" ")[2])))
    return "".join(printed)


@lru_cache(4096)
def _pieces(description: str, is_room: bool) -> list[tuple[str, str]]:
    """Each run of plain text, with the substitution that follows it."""
    if is_room:  # Inform joins the lines of a paragraph. TextWorld protects the line ends of all other texts.
        description = re.sub(r"\s*\n\s*", _joined, description)
    parts = _BRACKETS.split(description.replace("[line break]", "\n"))
    return list(zip(map(quoted, parts[::2]), [*parts[1::2], ""], strict=True))


def _joined(gap: re.Match[str]) -> str:
    line_ends = gap[0].count("\n")
    return "\n" * line_ends if line_ends > 1 else " "


def _holds(world: World, condition: str, subject: str) -> bool:
    for thing, state, amount, holder, empty in _clauses(condition):
        if state == "closed":  # to Inform, a locked thing is closed too
            true = not world.has(thing or subject, "open")
        elif state:
            true = world.has(thing or subject, state)
        else:
            true = bool(world.contents(holder or empty)) == (amount == "something")
        if not true:
            return False
    return True


@lru_cache(1024)
def _clauses(condition: str) -> list[tuple[str, ...]]:
    return re.findall(_CLAUSE, condition)


def _name(world: World, thing: str) -> str:
    """A thing's name, after the words that say how it has been cut and cooked."""
    cut = [state for state in CUT_BY.values() if world.has(thing, state)]
    if world.has(thing, "needs_cooking"):
        cooked = ["raw"]
    elif world.has(thing, "burned"):
        cooked = ["burned"]
    else:
        cooked = [state for state in COOKED_BY.values() if world.has(thing, state)]
    return " ".join([*cut, *cooked, quoted(world.house.names[thing])])


def definite(world: World, thing: str) -> str:
    name = quoted(world.house.names[thing])
    return name if world.house.types[thing] == "d" else f"the {name}"  # Inform takes a door's name as proper


def _list(world: World, things: Sequence[str]) -> str:
    phrases = []
    for thing in things:
        name = _name(world, thing)
        article = world.house.definition.entities[thing].indefinite or (
            "an" if name[0] in "aeiouAEIOU" else "a"
        )
        phrases.append(f"{article} {name}")
    return " and ".join(filter(None, (", ".join(phrases[:-1]), *phrases[-1:]))) or "nothing"

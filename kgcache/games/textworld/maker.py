"""Turn the layout of a clean-up game into TextWorld's JSON."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import msgspec

INVENTORY = "<inventory>"
_OBJECTIVE = "The house is in a mess. Find whatever is out of place, and put it where it belongs."
_WAYS = ("north", "south"), ("south", "north"), ("east", "west"), ("west", "east")


@dataclass(frozen=True, kw_only=True)
class Layout:
    rooms: list[str]  # they stand in a row
    doors: list[str]
    furniture: dict[str, str]  # piece → room
    containers: list[str]
    closed: list[str]
    starts: dict[str, str]  # object → room, piece or INVENTORY
    goals: dict[str, list[str]]  # misplaced object → pieces
    seed: int


def make_game(layout: Layout) -> bytes:
    import textworld
    from textworld.generator.game import Event, Quest

    rng = Random(layout.seed)
    options = textworld.GameOptions()
    options.seeds, options.kb = layout.seed, _knowledge_base()
    maker = textworld.GameMaker(options)
    rooms = {name: maker.new_room(name) for name in layout.rooms}
    maker.set_player(rooms[rng.choice(layout.rooms)])
    entities = {INVENTORY: maker.inventory, **rooms}

    out, back = rng.choice(_WAYS)
    for door, here, there in zip(layout.doors, layout.rooms, layout.rooms[1:], strict=False):
        entities[door] = maker.new_door(maker.connect(rooms[here].exits[out], rooms[there].exits[back]), door)
    for piece, room in layout.furniture.items():
        entities[piece] = maker.new("c" if piece in layout.containers else "s", piece)
        rooms[room].add(entities[piece])
    for name in layout.doors + layout.containers:
        entities[name].add_property("closed" if name in layout.closed else "open")

    for name, start in layout.starts.items():
        thing = maker.new("o", name)
        entities[start].add(thing)
        ways = [
            maker.new_fact("in" if piece in layout.containers else "on", thing, entities[piece])
            for piece in layout.goals.get(name, ())
        ]
        if ways:
            events = [Event(conditions=[way]) for way in ways]
            maker.quests.append(Quest(events, reward=1, desc=""))

    game = maker.build(validate=False)
    game.objective = _OBJECTIVE
    game.metadata = {"goal_locations": layout.goals, "entities": [*layout.furniture, *layout.starts]}
    definition = game.serialize()
    # These fields differ from one run to the next, and are not needed now that the text has been written.
    definition["KB"]["text_grammars_path"] = ""
    definition["grammar"]["names_to_exclude"] = []
    return msgspec.json.encode(definition)


@cache
def _knowledge_base() -> Any:
    """TextWorld's rules, without those that TextWorld Commonsense lacks.

    These are `inventory`, and examining a door or a thing in hand.
    """
    from textworld.generator import data
    from textworld.logic import GameLogic

    logic = "\n".join(path.read_text() for path in sorted(Path(data.LOGIC_DATA_PATH).glob("*.twl")))
    logic = re.sub(r'^ *(inventory|examine/[Id]) :: [^"\n]*$', "", logic, flags=re.MULTILINE)
    return data.KnowledgeBase(GameLogic.parse(logic), data.TEXT_GRAMMARS_PATH)

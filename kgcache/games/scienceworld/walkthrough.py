"""Put ScienceWorld's gold path into the words of its admissible commands.

The engine knows many names for a thing. Its list of admissible commands uses one of them, and its gold path often
another: "battery anode" for "anode in battery". Spelling cannot tell which command is meant, since "battery cathode"
is spelled more alike. So a command stands in for a gold step only if playing it gives the same state.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

_MOST_TRIES = 6  # each try replays the episode


class _State(NamedTuple):
    score: float
    room: list[str]
    inventory: list[str]
    connections: set[tuple[str, str]]
    """The electrical ones, which a look does not show."""


def admissible_path(engine: Any, gold: Sequence[str]) -> list[str] | None:
    """The gold path as admissible commands, or None if one of its steps has no equal. The task must be loaded.

    Steps that are not admissible and do nothing, such as opening a door that is open, are left out.
    """
    path = []
    _replay(engine, [])
    for number, step in enumerate(gold):
        admissible = engine.get_valid_action_object_combinations_with_templates()
        if any(option["action"] == step for option in admissible):
            engine.server.step(step)
            path.append(step)
            continue
        candidates, before = _candidates(engine, step, admissible), _state(engine)
        reply = engine.server.step(step)
        if (wanted := _state(engine)) == before:
            continue
        surely_acted = wanted.score != before.score or wanted.connections != before.connections
        for candidate in (*candidates, "wait1"):
            its_reply, state = _replay(engine, [*gold[:number], candidate]), _state(engine)
            # Bees and plants change the room by chance, so the same reply may stand in for the same look.
            if state == wanted or (its_reply == reply and state._replace(room=wanted.room) == wanted):
                # Plants grow even while a step does nothing. Any idle command then matches, but with another reply.
                if its_reply == reply or surely_acted:
                    path.append(candidate)
                break
        else:
            return None
    return path


def _replay(engine: Any, commands: Sequence[str]) -> str:
    """Play the commands from the start, and return the last reply."""
    engine.server.reset()
    replies: list[str] = [
        engine.server.step(it) for it in ("look around", *commands)
    ]  # the engine's reset looks first
    return replies[-1]


def _candidates(engine: Any, step: str, admissible: list[dict[str, Any]]) -> list[str]:
    """The commands to try, with the likeliest first.

    A step's first thing is named right after its verb, and its last thing at its end. Names between them may only
    describe the first thing, as in "move flower pot 6 containing apple tree in inventory to red box".
    """
    things = json.loads(engine.server.getAllObjectIdsTypesReferentsLUTJSON())
    names = {int(id): thing["referents"] for id, thing in things.items()}
    verb, *words = step.split()

    def promise(option: dict[str, Any]) -> tuple[bool, int, int, int]:
        its_verb, *its_words = option["action"].split()
        named = [names.get(id, ()) for id in option["obj_ids"]] or [()]
        ending = max((len(name) for name in named[-1] if step.endswith(f" {name}")), default=0)
        naming = max((len(name) for name in named[0] if f" {name} " in f"{step} "), default=0)
        opening = any(f"{step} ".startswith(f"{verb} {name} ") for name in named[0])
        # Doors have no listed names, so the words in common decide last.
        return its_verb == verb, bool(ending) + opening, ending + naming, -len(set(words) ^ set(its_words))

    return [option["action"] for option in sorted(admissible, key=promise, reverse=True)[:_MOST_TRIES]]


def _state(engine: Any) -> _State:
    room, inventory = sorted(engine.look().splitlines()), sorted(engine.inventory().splitlines())
    return _State(engine.server.getScore(), room, inventory, set(_connections(engine.getObjectTree())))


def _connections(thing: dict[str, Any]) -> Iterator[tuple[str, str]]:
    terminal = thing.get("propElectricalConnection") or {}
    yield from ((thing["uuid"], other) for other in terminal.get("connectedTo", ()))
    for part in thing["contents"].values():
        yield from _connections(part)

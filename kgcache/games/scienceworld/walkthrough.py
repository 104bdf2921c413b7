"""Put ScienceWorld's gold path into the words of its admissible commands.

The engine knows many names for a thing. Its list of admissible commands uses one of them, and its gold path often
another: "battery anode" for "anode in battery". Spelling cannot tell which command is meant, since "battery cathode"
is spelled more alike. So a command stands in for a gold step only if playing it gives the same state.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any

_MOST_TRIES = 6  # each try replays the episode
_IDLE = "look around"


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
        engine.server.step(step)
        if (wanted := _state(engine)) == before:
            continue
        for candidate in (*candidates, _IDLE):  # plants grow even while a step does nothing
            _replay(engine, [*gold[:number], candidate])
            if _state(engine) == wanted:
                path.append(candidate)
                break
        else:
            return None
    return path


def _replay(engine: Any, commands: Sequence[str]) -> None:
    engine.server.reset()
    for command in (_IDLE, *commands):  # the engine's own reset begins by looking
        engine.server.step(command)


def _candidates(engine: Any, step: str, admissible: list[dict[str, Any]]) -> list[str]:
    """The commands to try: first those with the step's verb, whose things the step calls by their longest names."""
    things = json.loads(engine.server.getAllObjectIdsTypesReferentsLUTJSON())
    named = {
        int(id): max((len(name) for name in thing["referents"] if f" {name} " in f" {step} "), default=0)
        for id, thing in things.items()
    }

    def promise(option: dict[str, Any]) -> tuple[bool, int, int]:
        words, wanted = option["action"].split(), step.split()
        naming = sum(named.get(id, 0) for id in option["obj_ids"])
        return words[0] == wanted[0], naming, -len(set(words) ^ set(wanted))  # doors have no listed names

    return [option["action"] for option in sorted(admissible, key=promise, reverse=True)[:_MOST_TRIES]]


def _state(engine: Any) -> object:
    """The score, all that the player can see, and the electrical connections, which a look does not show."""
    seen = sorted(engine.look().splitlines()), sorted(engine.inventory().splitlines())
    return engine.server.getScore(), seen, set(_connections(engine.getObjectTree()))


def _connections(thing: dict[str, Any]) -> Iterator[tuple[str, str]]:
    terminal = thing.get("propElectricalConnection") or {}
    yield from ((thing["uuid"], other) for other in terminal.get("connectedTo", ()))
    for part in thing["contents"].values():
        yield from _connections(part)

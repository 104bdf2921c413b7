"""The rules by which a game's texts are found in its observation and info."""

import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from kgclient.batches import Game, unwrapped

Texts: TypeAlias = str | list["Texts"]

Place = str | Callable[[Any, Any], Any] | None
"""Where to find a field. A string is a key of the info or the observation, or the name of a method of the game.
A function is called with one game's observation and info. None leaves the field out."""

# The keys under which TextWorld, ALFWorld, TextWorldExpress, ScienceWorld and others keep each field.
USUAL_KEYS = {
    "description": ("description", "look"),
    "inventory": ("inventory", "inv"),
    "goal": ("objective", "taskDescription", "taskDesc", "goal"),
    "commands": ("admissible_commands", "validActions", "valid", "valid_actions", "commands"),
}
FIELDS = ("text", *USUAL_KEYS)


def key_of(kind: str, field: str) -> str:
    """
    >>> key_of("phi", "text"), key_of("phi", "commands")
    ('phi', 'phi_commands')
    """
    return kind if field == "text" else f"{kind}_{field}"


def flattened(texts: Texts) -> Iterator[str]:
    if isinstance(texts, str):
        yield texts
    else:
        for inner in texts:
            yield from flattened(inner)


def as_text(texts: Texts) -> str:
    """A field as one string, for games that give a list, such as the things carried."""
    return ", ".join(flattened(texts))


class Fields:
    """Finds each field where the user said it is, or else under its usual keys."""

    def __init__(self, places: Mapping[str, Place], required: Iterable[str] = ()) -> None:
        for field, place in places.items():
            if field not in FIELDS:
                raise TypeError(f"`{field}` is neither an option nor one of {', '.join(FIELDS)}.")
            if not (isinstance(place, str | None) or callable(place)):
                raise TypeError(f"`{field}` must be a key, a method's name, a function or None.")
        self._places = places
        self._required = [*required, *(field for field, place in places.items() if place)]

    def find(self, env: Any, game: Game) -> dict[str, Texts]:
        """The fields that one game gives at this step."""
        found = {}
        for field in FIELDS:
            if field in self._places:
                texts = _checked(field, _look(self._places[field], env, game))
            else:
                texts = _observed(game.observation) if field == "text" else _usual(field, game.info)
            if texts is not None:
                found[field] = texts
        if "text" not in found:
            raise LookupError(_missing("text", game))
        return found

    def check_start(self, env: Any, game: Game, found: Collection[str]) -> None:
        """Check the first step. A game may leave a required field out later, as many do at their last step."""
        for field in self._required:
            if field not in found:
                raise LookupError(_missing(field, game))
        if "text" not in self._places and getattr(unwrapped(env), "shared_memory", False):
            raise ValueError("`AsyncVectorEnv` loses text unless it is given `shared_memory=False`.")
        takes_numbers = getattr(getattr(env, "action_space", None), "shape", None) is not None
        if not ("commands" in found or "commands" in self._places or takes_numbers):
            warnings.warn(
                f"{_missing('commands', game)} If it lists none, pass `commands=None`.", stacklevel=3
            )


def _missing(field: str, game: Game) -> str:
    held = {**game.observation, **game.info} if isinstance(game.observation, Mapping) else game.info
    keys = ", ".join(repr(key) for key, value in held.items() if _texts(value))
    return (
        f"Found no {field} in the game's observation or info. Pass `{field}=` a key, a method's name or a "
        f"function of (observation, info). Keys that hold text: {keys or 'none'}."
    )


def _observed(observation: Any) -> Texts | None:
    """The observation's text. In a dictionary it is the only string, such as BabyAI's mission."""
    if not isinstance(observation, Mapping):
        return _texts(observation)
    if "feedback" in observation:  # a GameState of `textworld.start`
        return _texts(observation["feedback"])
    strings = [str(value) for value in observation.values() if isinstance(value, str)]
    return strings[0] if len(strings) == 1 else None


def _usual(field: str, info: Mapping[str, Any]) -> Texts | None:
    for key in USUAL_KEYS[field]:
        # Another game may mean something else by the key, such as a flag or a count.
        if key in info and _suits(field, texts := _texts(info[key])):
            return texts
    return None


def _look(place: Place, env: Any, game: Game) -> Any:
    if not isinstance(place, str):
        return place and place(game.observation, game.info)
    for holder in (game.info, game.observation):
        if isinstance(holder, Mapping) and place in holder:
            return holder[place]
    for holder in (env, unwrapped(env)):
        if callable(method := getattr(holder, place, None)):
            return method()
    return None


def _checked(field: str, value: Any) -> Texts | None:
    if not _suits(field, texts := _texts(value)) and value is not None:
        wanted = "a list of strings" if field == "commands" else "a string or a list of them"
        raise TypeError(f"`{field}` must lead to {wanted}, not to {value!r:.80}.")
    return texts


def _suits(field: str, texts: Texts | None) -> bool:
    return isinstance(texts, list) if field == "commands" else texts is not None


def _texts(value: Any) -> Texts | None:
    """`value` as plain strings and lists, or None if it holds anything else."""
    if isinstance(value, str):
        return str(value)
    if not isinstance(value, Iterable) or getattr(value, "ndim", None) == 0:
        return None
    texts = []
    for item in value:
        if (text := item if type(item) is str else _texts(item)) is None:
            return None
        texts.append(text)
    return texts

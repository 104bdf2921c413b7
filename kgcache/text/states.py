"""The shapes of an abstracted state."""

from typing import NotRequired

from typing_extensions import TypedDict  # pydantic refuses typing's own before Python 3.12


class Mention(TypedDict):
    """`start` and `end` count code points, and `classes[i]` goes with `phi[i]`.

    `listed` is the name that it matched, as the tree spells it. An unlisted object has none.
    """

    text: str
    start: int
    end: int
    concept: str | None
    classes: list[list[str]]
    listed: NotRequired[str]
    kept: NotRequired[bool]


class State(TypedDict):
    phi: list[str]
    mentions: list[Mention]


class Entity(TypedDict):
    """An entity that names no known object has no concept and no classes, and stays as it is in φ."""

    name: str
    concept: str | None
    classes: list[list[str]]
    listed: NotRequired[str]
    kept: NotRequired[bool]


class EntityLayer(TypedDict):
    entities: list[str]
    triples: list[list[str]]


class Entities(TypedDict):
    entities: list[Entity]
    phi: list[EntityLayer]

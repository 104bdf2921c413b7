"""The service's options and replies, as plain dictionaries."""

from collections.abc import Sequence
from typing import Any, NotRequired, Required, TypedDict


class MentionOptions(TypedDict, total=False):
    modifiers: bool


class TextOptions(MentionOptions, total=False):
    annotate: Sequence[int]
    articles: bool


class BatchOptions(TextOptions, total=False):
    originals: bool


class Mention(TypedDict):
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
    annotated: NotRequired[str]


class Answer(TypedDict):
    tree: str
    linker: int


class TextAnswer(Answer, State):
    pass


class BatchAnswer(Answer):
    states: list[State]
    originals: NotRequired[list[dict[str, list[str]]]]


class Entity(TypedDict):
    name: str
    concept: str | None
    classes: list[list[str]]
    listed: NotRequired[str]
    kept: NotRequired[bool]


class Graph(TypedDict):
    entities: list[str]
    triples: list[list[str]]


class EntitiesAnswer(Answer):
    entities: list[Entity]
    phi: list[Graph]


class Stored(TypedDict):
    id: str
    name: str | None
    names: list[str]
    created: str


class TreeSummary(Stored):
    edition: str
    depth: int
    objects: int
    classes: list[int]
    sources: list[str]
    coverage: dict[str, Any]
    folded: list[int]
    licences: list[str]
    policies: list[str]
    notes: NotRequired[list[str]]
    """In the reply to a build: what its corrections did besides what they asked for."""


class PolicySummary(Stored):
    tree: str
    details: dict[str, Any]


class StepOptions(TypedDict, total=False):
    description: str | None
    inventory: str | None
    goal: str | None
    reward: float
    last_command: str | None
    memory: str | None
    greedy: bool
    seed: int | None
    explain: bool


class Step(StepOptions, total=False):
    observation: Required[str]
    commands: Required[list[str]]


class Decision(TypedDict):
    policy: str
    command: str
    index: int
    probabilities: list[float]
    value: float
    memory: str
    logits: NotRequired[list[list[float]]]
    warning: NotRequired[str]

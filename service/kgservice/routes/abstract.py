"""φ₁…φₙ of texts and entities."""

from collections.abc import Callable
from typing import Annotated, TypeVar, TypeVarTuple

from fastapi import Request, Response
from msgspec import json
from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict

from kgcache import limits
from kgcache.lexicon import LINKER
from kgcache.store.trees import DEFAULT
from kgcache.text.abstractor import Abstractor, Entities, Pace, State
from kgcache.trees.spec import Name, Text
from kgservice.reference import returns
from kgservice.routing import is_large, new_router, reply
from kgservice.state import service_of

router = new_router("abstract")

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

Entity = Annotated[str, Field(max_length=limits.NAME_CHARS)]
OnlyListed = Annotated[bool, Field(description="Leave alone the objects that the tree does not list.")]


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    tree: Name = Field(DEFAULT, description="A tree's name or id.", examples=[DEFAULT])


class TextQuestion(Question):
    text: Text = Field(examples=["Put the dirty socks in the washing machine."])
    only_listed: OnlyListed = False


class BatchQuestion(Question):
    texts: list[Text] = Field(max_length=limits.TEXTS, examples=[["You see an apple.", "take apple"]])
    only_listed: OnlyListed = False


class EntitiesQuestion(Question):
    entities: list[Entity] = Field(max_length=limits.MENTIONS, examples=[["apple", "fridge"]])
    triples: list[tuple[Entity, Entity, Entity]] = Field(
        [], max_length=limits.MENTIONS, examples=[[["apple", "in", "fridge"]]]
    )


class Answer(TypedDict):
    tree: str
    linker: int


class TextAnswer(Answer, State):
    """`phi[0]` is φ₁. Offsets count code points, and a mention's `classes[i]` goes with `phi[i]`."""


class BatchAnswer(Answer):
    states: list[State]


class EntitiesAnswer(Answer, Entities):
    """`phi[i]` keeps the order and duplicates of the question, and its relations untouched."""


@router.post("/abstract", summary="Abstract a text", responses=returns(TextAnswer))
async def abstract(request: Request, body: TextQuestion) -> Response:
    head, (state,) = await _ask(request, body.tree, Abstractor.encode, [body.text], body.only_listed)
    return reply(head + state[1:])


@router.post("/abstract/batch", summary="Abstract a whole step", responses=returns(BatchAnswer))
async def abstract_batch(request: Request, body: BatchQuestion) -> Response:
    head, states = await _ask(request, body.tree, Abstractor.encode, body.texts, body.only_listed)
    return reply(b'%b"states":[%b]}' % (head, b",".join(states)))


@router.post(
    "/abstract/entities", summary="Abstract a set, sequence or graph", responses=returns(EntitiesAnswer)
)
async def abstract_entities(request: Request, body: EntitiesQuestion) -> Response:
    head, state = await _ask(request, body.tree, Abstractor.entities, body.entities, body.triples)
    return reply(head + json.encode(state)[1:])


async def _ask(
    request: Request, tree: str, method: Callable[[Abstractor, *Arguments, Pace], T], *arguments: *Arguments
) -> tuple[bytes, T]:
    """The JSON that opens every answer, and what `method` of the tree's abstractor returns."""
    service, large = service_of(request), is_large(request)
    abstractor = await service.abstractor(tree)
    answer = await service.run(large, method, abstractor, *arguments, service.pace(large))
    service.metrics.count_words()
    return b'{"tree":"%b","linker":%d,' % (abstractor.tree.id.encode(), LINKER), answer

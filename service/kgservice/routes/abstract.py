"""φ₁…φₙ of texts and entities."""

from typing import Annotated

from fastapi import Request, Response
from msgspec import json
from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict

from kgcache import limits
from kgcache.store.trees import DEFAULT
from kgcache.text.abstractor import LINKER, Abstractor, Entities, State
from kgcache.trees.spec import Name, Text
from kgservice.reference import returns
from kgservice.routing import is_large, new_router, reply
from kgservice.state import service_of

router = new_router("abstract")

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
    head, (state,) = await _encode(request, body.tree, [body.text], body.only_listed)
    return reply(head + state[1:])


@router.post("/abstract/batch", summary="Abstract a whole step", responses=returns(BatchAnswer))
async def abstract_batch(request: Request, body: BatchQuestion) -> Response:
    head, states = await _encode(request, body.tree, body.texts, body.only_listed)
    return reply(b'%b"states":[%b]}' % (head, b",".join(states)))


@router.post(
    "/abstract/entities", summary="Abstract a set, sequence or graph", responses=returns(EntitiesAnswer)
)
async def abstract_entities(request: Request, body: EntitiesQuestion) -> Response:
    service = service_of(request)
    abstractor = await service.abstractor(body.tree)
    large = is_large(request)
    state = await service.run(large, abstractor.entities, body.entities, body.triples, service.pace(large))
    service.metrics.count_words()
    return reply(_head(abstractor) + json.encode(state)[1:])


async def _encode(
    request: Request, tree: str, texts: list[str], only_listed: bool
) -> tuple[bytes, list[bytes]]:
    service = service_of(request)
    abstractor = await service.abstractor(tree)
    large = is_large(request)
    states = await service.run(large, abstractor.encode, texts, only_listed, service.pace(large))
    service.metrics.count_words()
    return _head(abstractor), states


def _head(abstractor: Abstractor) -> bytes:
    return b'{"tree":"%b","linker":%d,' % (abstractor.tree.id.encode(), LINKER)

"""φ₁…φₙ of texts and entities."""

from collections.abc import Callable, Iterable
from typing import Annotated

from fastapi import Request, Response
from msgspec import json
from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict

from kgcache import limits
from kgcache.lexicon import LINKER
from kgcache.pacing import paced
from kgcache.store.trees import DEFAULT
from kgcache.text.abstractor import Abstractor, Entities
from kgcache.text.wording import Worded, WordedState, reword
from kgcache.trees.spec import Name, Text
from kgservice.reference import returns
from kgservice.routing import Encoded, is_large, new_router
from kgservice.state import service_of

router = new_router("abstract")

Entity = Annotated[str, Field(max_length=limits.NAME_CHARS)]


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    tree: Name = Field(DEFAULT, description="A tree's name or id.", examples=[DEFAULT])
    modifiers: bool = Field(
        False, description='Also abstract listed names that modify another noun, as in "goblin corpse".'
    )


class TextOptions(Question):
    only_listed: bool = Field(False, description="Leave alone the objects that the tree does not list.")
    annotate: tuple[int, ...] = Field(
        (),
        max_length=limits.LAYERS,
        fail_fast=True,
        description='Layers, from 1, whose classes follow each name in `annotated`: "apple (fruit, food)".',
    )
    articles: bool = Field(False, description='Make "a" and "an" in `phi` suit the class that follows.')


class TextQuestion(TextOptions):
    text: Text = Field(examples=["Put the dirty socks in the washing machine."])


class BatchQuestion(TextOptions):
    texts: list[Text] = Field(
        max_length=limits.TEXTS, fail_fast=True, examples=[["You see an apple.", "take apple"]]
    )
    originals: bool = Field(False, description="Add the way back from each abstract text to the real ones.")


class EntitiesQuestion(Question):
    entities: list[Entity] = Field(max_length=limits.MENTIONS, fail_fast=True, examples=[["apple", "fridge"]])
    triples: list[tuple[Entity, Entity, Entity]] = Field(
        [], max_length=limits.MENTIONS, fail_fast=True, examples=[[["apple", "in", "fridge"]]]
    )


class Answer(TypedDict):
    tree: str
    linker: int


class TextAnswer(Answer, WordedState):
    """`phi[0]` is φ₁. Offsets count code points, and a mention's `classes[i]` goes with `phi[i]`."""


class BatchAnswer(Answer, Worded):
    """`originals[i]` leads from each `phi[i]` to the texts that have it."""


class EntitiesAnswer(Answer, Entities):
    """`phi[i]` keeps the order and duplicates of the question, and its relations untouched."""


@router.post("/abstract", summary="Abstract a text", responses=returns(TextAnswer))
async def abstract(request: Request, body: TextQuestion) -> Response:
    def work(abstractor: Abstractor) -> bytes:
        (state,) = abstractor.encode([body.text], body.only_listed, modifiers=body.modifiers)
        if body.annotate or body.articles:
            return json.encode(_worded(request, abstractor, body, [body.text], [state])["states"][0])
        return state

    return await _answer(request, body.tree, work)


@router.post("/abstract/batch", summary="Abstract a whole step", responses=returns(BatchAnswer))
async def abstract_batch(request: Request, body: BatchQuestion) -> Response:
    def work(abstractor: Abstractor) -> bytes:
        states = abstractor.encode(body.texts, body.only_listed, modifiers=body.modifiers)
        if body.annotate or body.articles or body.originals:
            return json.encode(_worded(request, abstractor, body, body.texts, paced(states), body.originals))
        return b'{"states":[%b]}' % b",".join(states)

    return await _answer(request, body.tree, work)


@router.post(
    "/abstract/entities", summary="Abstract a set, sequence or graph", responses=returns(EntitiesAnswer)
)
async def abstract_entities(request: Request, body: EntitiesQuestion) -> Response:
    def work(abstractor: Abstractor) -> bytes:
        return json.encode(abstractor.entities(body.entities, body.triples, modifiers=body.modifiers))

    return await _answer(request, body.tree, work)


def _worded(
    request: Request,
    abstractor: Abstractor,
    options: TextOptions,
    texts: list[str],
    states: Iterable[bytes],
    originals: bool = False,
) -> Worded:
    lexicon, decoded = service_of(request).cache.lexicon, map(json.decode, states)
    return reword(lexicon, abstractor.tree, texts, decoded, options.annotate, options.articles, originals)


async def _answer(request: Request, tree: str, work: Callable[[Abstractor], bytes]) -> Response:
    """Reply with the JSON object that `work` makes, with the tree's id and the linker's version put in front."""
    service = service_of(request)
    abstractor = await service.abstractor(tree)
    fields = await service.run(True, work, abstractor) if is_large(request) else work(abstractor)
    service.metrics.count_words()
    return Encoded(b'{"tree":"%b","linker":%d,%b' % (abstractor.tree.id.encode(), LINKER, fields[1:]))

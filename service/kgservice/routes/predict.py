"""Predicting labels from a few examples."""

from itertools import chain

from fastapi import Request, Response
from msgspec import json

from kgcache import limits
from kgcache.cache import KGCache
from kgcache.sources.encoder.stored import StoredEncoder
from kgcache.text.abstractor import Abstractor
from kgcache.text.prediction import predict
from kgcache.text.prediction.answers import Predictions
from kgcache.text.prediction.question import Question
from kgservice.reference import returns
from kgservice.routing import body_limit, new_router, reply
from kgservice.state import TreeRef, service_of

router = new_router("trees")

# Limits on samples and objects together, and on their characters, since a name's time grows with its length.
_FEW_NAMES, _FEW_CHARS = 40, 1_000  # These cost what a game step does, and so run on the event loop.
_SOME_NAMES, _SOME_CHARS = 200, 8_000  # These take less than a second.


@router.post(
    "/trees/{tree}/predict",
    summary="Predict labels from a few examples",
    responses=returns(Predictions),
    openapi_extra=body_limit(limits.TREE_BYTES),
)
async def predict_labels(request: Request, tree: TreeRef, body: Question) -> Response:
    """Nothing is stored. If `encoder` is asked for and has not been imported, the answer is 424."""
    service = service_of(request)
    abstractor, size = await service.abstractor(tree), len(body.samples) + len(body.objects)
    characters = len("".join(chain(body.objects, *body.samples)))
    if size > _SOME_NAMES or characters > _SOME_CHARS:
        return reply(await service.run_long(_answer, service.cache, abstractor, body))
    is_large = body.encoder or size > _FEW_NAMES or characters > _FEW_CHARS
    return reply(await service.run(is_large, _answer, service.cache, abstractor, body))


def _answer(cache: KGCache, abstractor: Abstractor, question: Question) -> bytes:
    encoder = StoredEncoder(cache.settings.home).open() if question.encoder else None
    answer = json.encode(predict(abstractor, question.samples, question.objects, encoder, cache.lexicon))
    limits.check(len(answer), limits.REPLY_BYTES, "bytes in a reply")
    return answer

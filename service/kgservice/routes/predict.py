"""Predicting labels from a few examples."""

from collections.abc import Iterable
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
from kgcache.text.prediction.reader import are_read
from kgservice.reference import returns
from kgservice.routing import body_limit, new_router, reply
from kgservice.state import TreeRef, service_of

router = new_router("trees")

# These count samples and objects together. A few take a millisecond, and some take less than a second.
_FEW_NAMES, _SOME_NAMES = 40, 200
_SOME_CHARS = 8_000  # The time that a name takes grows with its length.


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
    if size > _SOME_NAMES or sum(map(len, _names(body))) > _SOME_CHARS:
        return reply(await service.run_long(_answer, service.cache, abstractor, body))
    # Reading a new name, or encoding any, takes too long for the event loop.
    is_quick = size <= _FEW_NAMES and not body.encoder and are_read(abstractor.tree.id, _names(body))
    return reply(await service.run(not is_quick, _answer, service.cache, abstractor, body))


def _names(question: Question) -> Iterable[str]:
    """All that is read as a name, which includes the labels."""
    return chain(question.objects, *question.samples)


def _answer(cache: KGCache, abstractor: Abstractor, question: Question) -> bytes:
    encoder = StoredEncoder(cache.settings.home).open() if question.encoder else None
    answer = json.encode(predict(abstractor, question.samples, question.objects, encoder, cache.lexicon))
    limits.check(len(answer), limits.REPLY_BYTES, "bytes in a reply")
    return answer

"""Readiness and metrics."""

from typing import Literal, TypedDict

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST

from kgcache.lexicon import LINKER
from kgcache.store.trees import DEFAULT
from kgservice.access import is_writable
from kgservice.reference import returns
from kgservice.routing import new_router, reply
from kgservice.state import TheService

router = new_router("health")


class Health(TypedDict):
    status: Literal["ok"]
    version: str
    linker: int
    writable: bool
    needs_token: bool


@router.get("/healthz", summary="Readiness", responses=returns(Health))
async def health(request: Request, service: TheService) -> Response:
    """Answers once the default tree is loaded, and for as long as the store can be read."""
    service.cache.database.check_in_place()
    service.cache.trees.resolve(DEFAULT)
    writable, needs_token = is_writable(request, service.settings), service.settings.token is not None
    return reply(
        Health(
            status="ok",
            version=request.app.version,
            linker=LINKER,
            writable=writable,
            needs_token=needs_token,
        )
    )


@router.get("/metrics", summary="Prometheus metrics", response_class=PlainTextResponse)
def metrics(service: TheService) -> Response:
    return Response(service.metrics.render(), media_type=CONTENT_TYPE_LATEST)

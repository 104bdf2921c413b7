"""What every route does before and after its own work: access, limits, parsing, errors and metrics."""

from collections.abc import Awaitable, Callable, Collection, Coroutine
from functools import cached_property
from re import Pattern
from time import perf_counter
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.routing import APIRoute
from msgspec import json
from pydantic import BaseModel
from starlette.types import Receive, Scope, Send

from kgcache import limits
from kgcache.validation import parsed
from kgservice import access, problems
from kgservice.bodies import SLICE_BYTES, in_slices
from kgservice.bodies import download as download
from kgservice.bodies import read as read
from kgservice.bodies import saved as saved
from kgservice.state import service_of

Handler = Callable[[Request], Coroutine[Any, Any, Response]]

WRITE: dict[str, Any] = {"security": [{}, {"token": []}]}
"""`openapi_extra` that marks a route as a write, for the guard here and for the reference alike."""


def body_limit(size: int) -> dict[str, Any]:
    """`openapi_extra` for a route whose body may be larger than usual."""
    return {"x-max-body-bytes": size}


def reply(data: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    """JSON of `data`, unless it is JSON already."""
    return Response(
        data if isinstance(data, bytes) else json.encode(data), status, headers, "application/json"
    )


def is_large(request: Request) -> bool:
    return "large" in request.scope


class Route(APIRoute):
    """An endpoint with a model as its `body` is called as `endpoint(request, body=…, **path_parameters)`.

    Its bytes go straight to pydantic, whatever their content type: that is quicker than FastAPI's general way,
    and refuses deep nesting and lone surrogates.
    """

    direct: Handler | None = None
    """The handler of such an endpoint, which needs nothing of FastAPI's."""

    def get_route_handler(self) -> Handler:
        extra = self.openapi_extra or {}
        writes, limit = "security" in extra, extra.get("x-max-body-bytes", limits.BODY_BYTES)
        model = self.endpoint.__annotations__.get("body")
        inner = self._parsing(model, limit) if model else super().get_route_handler()
        name = f"{min(self.methods or ())} {self.path}"

        async def handle(request: Request) -> Response:
            started, service = perf_counter(), service_of(request)
            try:
                if writes:
                    access.authorise_write(request, service.settings)
                response = await inner(request)
                if len(getattr(response, "body", b"")) > SLICE_BYTES:
                    response = in_slices(request, response)
            except Exception as error:
                response = await problems.answer(request, error)
            service.metrics.count_request(name, response.status_code, perf_counter() - started)
            return response

        self.direct = handle if model else None
        return handle

    def _parsing(self, model: type[BaseModel], limit: int) -> Handler:
        endpoint: Callable[..., Awaitable[Response]] = self.endpoint

        async def handle(request: Request) -> Response:
            raw = await read(request, limit)
            if len(raw) <= limits.LARGE_BYTES:
                body = parsed(model, raw)
            else:
                request.scope["large"] = True
                body = await service_of(request).run(True, parsed, model, raw)
            return await endpoint(request, body=body, **request.scope["path_params"])

        return handle


def new_router(tag: str) -> APIRouter:
    return APIRouter(route_class=Route, tags=[tag], generate_unique_id_function=lambda route: route.name)


class App(FastAPI):
    """Takes a request with a JSON body straight to its route: FastAPI's layers cost as much as abstracting does."""

    @cached_property
    def _direct(self) -> list[tuple[Pattern[str], Collection[str], Handler]]:
        routes = (route for route in self.routes if isinstance(route, Route))
        return [(route.path_regex, route.methods or (), route.direct) for route in routes if route.direct]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await super().__call__(scope, receive, send)
        try:
            for path, methods, handle in self._direct:
                if scope["method"] in methods and (match := path.match(scope["path"])):
                    scope["app"], scope["path_params"] = self, match.groupdict()
                    response = await handle(Request(scope, receive))
                    return await response(scope, receive, send)
            return await super().__call__(scope, receive, send)
        finally:
            scope["state"]["service"].memory.release(id(scope))

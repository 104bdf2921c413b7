"""What every route does before and after its own work: access, limits, parsing, errors and metrics."""

import hashlib
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from sys import getsizeof
from time import perf_counter
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from msgspec import json
from starlette.routing import BaseRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from kgcache import limits
from kgcache.caching import Memoized
from kgcache.validation import parsed
from kgservice import access, problems
from kgservice.bodies import SLICE_BYTES, in_slices, read
from kgservice.state import service_of

Handler = Callable[[Request], Coroutine[Any, Any, Response]]

WRITE: dict[str, Any] = {"security": [{}, {"token": []}]}
"""`openapi_extra` that marks a route as a write. Both the access check and the API reference go by it."""

REPEATABLE_WRITE: dict[str, Any] = WRITE | {
    "parameters": [
        {
            "name": "Idempotency-Key",
            "in": "header",
            "description": "Any unique text. A repeat of the request with the same key changes nothing more.",
            "schema": {"type": "string"},
        }
    ]
}
"""`openapi_extra` for a write that uses `receipt_key`."""


def body_limit(size: int) -> dict[str, Any]:
    """`openapi_extra` for a route whose body may be larger than usual."""
    return {"x-max-body-bytes": size}


class Encoded(Response):
    """A 200 response with a body that is JSON already. It is made in a third of the time that a `Response` takes."""

    status_code, media_type, background = 200, "application/json", None

    def __init__(self, body: bytes) -> None:
        self.body = body
        self.raw_headers = [(b"content-length", b"%d" % len(body)), (b"content-type", b"application/json")]


def reply(data: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    """A JSON response. Bytes are taken to be JSON already."""
    body = data if isinstance(data, bytes) else json.encode(data)
    return (
        Encoded(body)
        if status == 200 and not headers
        else Response(body, status, headers, "application/json")
    )


def location(request: Request, path: str) -> str:
    """The address of one of our paths, wherever the app is mounted."""
    return f"{quote(request.scope.get('root_path', ''))}{path}"


def is_large(request: Request) -> bool:
    return "large" in request.scope


def receipt_key(request: Request, content: str = "") -> str | None:
    """What identifies a repeat of this request, if its client sent an `Idempotency-Key`.

    `content` stands for the body, so that a key which is reused for another request does not suppress that one.
    """
    if not (key := request.headers.get("idempotency-key")):
        return None
    parts = (key, request.method, request.scope["path"], request.scope["query_string"], content)
    return hashlib.sha256(repr(parts).encode()).hexdigest()


class Route(APIRoute):
    """An endpoint whose parameter `body` is a model is called as `endpoint(request, body=…, **path_parameters)`.

    The body's bytes go straight to pydantic, whatever their content type. That is quicker than FastAPI's dependency
    injection, and it refuses deep nesting and lone surrogates. Any other endpoint is an ordinary FastAPI one.
    """

    direct: Handler | None = None
    """The handler of such an endpoint, which needs nothing from FastAPI."""

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().handle(scope, receive, send)
        finally:
            service_of(Request(scope)).memory.release(id(scope))

    def get_route_handler(self) -> Handler:
        extra = self.openapi_extra or {}
        writes, limit = "security" in extra, extra.get("x-max-body-bytes", limits.BODY_BYTES)
        endpoint: Callable[..., Awaitable[Response]] = self.endpoint
        model, ordinary = endpoint.__annotations__.get("body"), super().get_route_handler()
        name = f"{min(self.methods or ())} {self.path}"

        async def handle(request: Request) -> Response:
            started, service = perf_counter(), service_of(request)
            try:
                if writes:
                    access.authorise_write(request, service.settings)
                if model:
                    raw = await read(request, limit)
                    if len(raw) <= limits.LARGE_BYTES:
                        body = parsed(model, raw)
                    else:
                        request.scope["large"] = True
                        body = await service.run(True, parsed, model, raw)
                    response = await endpoint(request, body=body, **request.scope["path_params"])
                else:
                    response = await ordinary(request)
                if len(getattr(response, "body", b"")) > SLICE_BYTES:
                    response = in_slices(request, response)
            except Exception as error:
                response = await problems.answer(request, error)
            service.metrics.count_request(name, response.status_code, perf_counter() - started)
            return response

        self.direct = handle if model else None
        return handle


def new_router(tag: str) -> APIRouter:
    return APIRouter(route_class=Route, tags=[tag], generate_unique_id_function=lambda route: route.name)


Match = tuple[Route, Handler, dict[str, str]]
"""A route, its direct handler, and the parameters in the path."""


def _match_bytes(match: Match | None) -> int:
    return 300 + sum(map(getsizeof, match[2].values())) if match else 0


class DirectDispatch:
    """The innermost middleware. It hands a request with a JSON body to its route, and any other to the router.

    FastAPI's router and the layers around it cost as much as a cached abstraction does, and these routes use none
    of them. `add_middleware` adds outside of this, so added middleware sees every request.
    """

    def __init__(self, app: ASGIApp, routes: Iterable[BaseRoute]) -> None:
        self._app = app
        self._routes = [
            (route, route.direct) for route in routes if isinstance(route, Route) and route.direct
        ]
        self._matches = Memoized(self._match, _match_bytes)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        found = self._matches[scope["method"], scope["path"], scope.get("root_path", "")]
        if not found:
            return await self._app(scope, receive, send)
        route, handle, parameters = found
        scope["route"], scope["endpoint"], scope["path_params"] = route, route.endpoint, parameters.copy()
        request = Request(scope, receive)
        try:
            response = await handle(request)
            return await response(scope, receive, send)
        finally:
            service_of(request).memory.release(id(scope))

    def _match(self, target: tuple[str, str, str]) -> Match | None:
        method, path, root = target
        for route, handle in self._routes:
            if method in (route.methods or ()) and (match := route.path_regex.match(path.removeprefix(root))):
                return route, handle, match.groupdict()
        return None

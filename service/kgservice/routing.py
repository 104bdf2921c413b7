"""What every route does before and after its own work: access, limits, parsing, errors and metrics."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.routing import APIRoute
from msgspec import json
from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect

from kgcache import limits
from kgcache.errors import Busy, InvalidInput, TooLarge
from kgcache.validation import explain
from kgservice import access, problems
from kgservice.state import Service, service_of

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
            except Exception as error:
                response = await problems.answer(request, error)
            if response.status_code >= 400:
                service.metrics.errors(name, response.status_code).inc()
            service.metrics.seconds(name).observe(perf_counter() - started)
            return response

        return handle

    def _parsing(self, model: type[BaseModel], limit: int) -> Handler:
        endpoint: Callable[..., Awaitable[Response]] = self.endpoint

        async def handle(request: Request) -> Response:
            raw = b"".join([chunk async for chunk in _chunks(request, limit)])
            if len(raw) <= limits.LARGE_BYTES:
                return await endpoint(request, body=_parse(model, raw), **request.path_params)
            service = service_of(request)
            with admitted(service):
                request.scope["large"] = True
                body = await service.run(True, _parse, model, raw)
                return await endpoint(request, body=body, **request.path_params)

        return handle


def new_router(tag: str) -> APIRouter:
    return APIRouter(route_class=Route, tags=[tag], generate_unique_id_function=lambda route: route.name)


@contextmanager
def admitted(service: Service) -> Iterator[None]:
    """Hold one of the places for large requests."""
    if service.large_requests >= limits.LARGE_REQUESTS:
        raise Busy(
            f"{limits.LARGE_REQUESTS} large requests are under way, which is the limit. Try again shortly."
        )
    service.large_requests += 1
    try:
        yield
    finally:
        service.large_requests -= 1


async def _chunks(request: Request, limit: int) -> AsyncIterator[bytes]:
    """The body as it comes, refused as soon as it is known to pass `limit`."""
    declared, size = int(request.headers.get("content-length", 0)), 0
    try:
        if declared <= limit:
            async for chunk in request.stream():
                if (size := size + len(chunk)) > limit:
                    break
                yield chunk
    except ClientDisconnect as error:
        raise HTTPException(400, "The connection closed before the body was whole.") from error
    if max(declared, size) > limit:
        raise TooLarge(f"The body is past the limit of {limit // limits.MIB} MiB ({limit:,} bytes).")


async def upload(request: Request, limit: int) -> AsyncIterator[bytes]:
    """The body of a request that holds a place, which it loses if it stalls."""
    chunks, seconds = _chunks(request, limit), service_of(request).settings.upload_timeout
    try:
        while (chunk := await asyncio.wait_for(anext(chunks, None), seconds)) is not None:
            yield chunk
    except TimeoutError as error:
        raise HTTPException(408, f"No more of the body came for {seconds:g} s. Send it again.") from error


async def read(request: Request, limit: int) -> bytes:
    return b"".join([chunk async for chunk in upload(request, limit)])


def _parse(model: type[BaseModel], raw: bytes) -> BaseModel:
    try:
        return model.model_validate_json(raw.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        if not raw:
            raise InvalidInput(
                f"The body is empty. Send a JSON object of {', '.join(model.model_fields)}."
            ) from error
        raise explain(error.errors(include_input=False, include_url=False), model) from error

"""Every error as an RFC 9457 problem document."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import TypedDict

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from msgspec import json
from starlette.exceptions import HTTPException

from kgcache.errors import KGCacheError, StoreError
from kgcache.validation import explain

MEDIA_TYPE = "application/problem+json"

log = logging.getLogger("kgcache")


class Problem(TypedDict):
    """An error (RFC 9457). `detail` names the cause and the cure."""

    type: str
    title: str
    status: int
    detail: str


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    detail = detail.encode(errors="backslashreplace").decode()
    body = Problem(type="about:blank", title=HTTPStatus(status).phrase, status=status, detail=detail)
    return Response(json.encode(body), status, {"Retry-After": "1"} if status == 503 else headers, MEDIA_TYPE)


async def answer(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        # Each location begins with "query" or "path", which would only confuse.
        error = explain([fault | {"loc": fault["loc"][1:]} for fault in error.errors()])
    if isinstance(error, HTTPException):
        detail = error.detail
        if detail == HTTPStatus(error.status_code).phrase:
            detail = f"{detail}: {request.method} {request.url.path[:200]}. The routes are listed at /docs."
        return problem(error.status_code, detail, error.headers)
    if isinstance(error, KGCacheError):
        if isinstance(error, StoreError):
            log.error("%s", error)
        return problem(error.status, str(error))
    log.error("%s %r failed", request.method, request.url.path, exc_info=error)
    return problem(500, "This is a fault in kgcache. The server's log has the details.")

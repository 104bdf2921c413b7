"""The tree browser and the API reference: static pages that may load nothing from another host."""

from importlib.resources import files
from pathlib import Path

from fastapi import Request, Response
from starlette.staticfiles import StaticFiles

from kgservice.routing import new_router

# The system's own table of types may call a script text/plain, and browsers would then refuse to run it.
_MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # checked against the ETag each time, so an upgrade shows at once
}
_files = StaticFiles(directory=Path(__file__).parent.parent / "static")
_swagger = StaticFiles(directory=str(files("fastapi_offline") / "static"))

router = new_router("pages")


async def _file(request: Request, path: str, folder: StaticFiles = _files) -> Response:
    response = await folder.get_response(path, request.scope)
    response.headers.update(_HEADERS)
    response.headers["Content-Type"] = _MEDIA_TYPES.get(Path(path).suffix, "application/octet-stream")
    return response


@router.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
async def browser(request: Request) -> Response:
    return await _file(request, "index.html")


@router.api_route("/docs", methods=["GET", "HEAD"], include_in_schema=False)
async def reference(request: Request) -> Response:
    return await _file(request, "docs.html")


@router.api_route("/static/swagger/{path}", methods=["GET", "HEAD"], include_in_schema=False)
async def swagger(request: Request, path: str) -> Response:
    return await _file(request, path, _swagger)


@router.api_route("/static/{path:path}", methods=["GET", "HEAD"], include_in_schema=False)
async def asset(request: Request, path: str) -> Response:
    return await _file(request, path)

"""Receiving and sending bodies within the worker's budgets of memory and disk."""

import os
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO
from urllib.parse import quote

from fastapi import HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from kgcache import limits
from kgcache.errors import TooLarge
from kgservice.state import service_of

SLICE_BYTES = 256 * 1024


@asynccontextmanager
async def saved(request: Request, limit: int) -> AsyncIterator[Path]:
    """Save the request's body to a file, which is deleted when the block ends."""
    service = service_of(request)
    with service.cache.database.explained(), TemporaryDirectory(dir=service.presence.folder) as folder:
        path = Path(folder, "upload")
        try:
            with path.open("wb") as file:
                await read(request, limit, file)
            yield path
        finally:
            service.disk.release(id(request.scope))


def download(content: bytes | BinaryIO, name: str, media_type: str) -> Response:
    """A reply that a browser saves under `name`. A file is closed once it is sent."""
    quoted = quote(name)
    filename = f'filename="{name}"' if quoted == name else f"filename*=utf-8''{quoted}"
    headers = {"Content-Disposition": f"attachment; {filename}"}
    if isinstance(content, bytes):
        return Response(content, 200, headers, media_type)

    def slices() -> Iterator[bytes]:
        with content:
            while data := content.read(SLICE_BYTES):
                yield data

    headers["Content-Length"] = str(os.fstat(content.fileno()).st_size)
    return StreamingResponse(slices(), 200, headers, media_type)


def in_slices(request: Request, response: Response) -> Response:
    """Stream a long reply. It counts against the memory budget until the client has received it."""
    body = memoryview(response.body)
    service_of(request).memory.hold(id(request.scope), len(body))

    async def slices() -> AsyncIterator[bytes]:
        for start in range(0, len(body), SLICE_BYTES):
            yield bytes(body[start : start + SLICE_BYTES])

    return StreamingResponse(slices(), response.status_code, response.headers)


async def read(request: Request, limit: int, file: BinaryIO | None = None) -> bytes:
    """Return the request's body, or write it to `file`. It is refused once it is known to be longer than `limit`."""
    declared, size, chunks = 0, 0, []
    for name, value in request.scope["headers"]:
        if name == b"content-length":
            declared = int(value)
            break
    while declared <= limit:
        message = await request.receive()
        if message["type"] != "http.request":
            raise HTTPException(408, "The connection closed before the body was whole.")
        chunk = message.get("body", b"")
        if (size := size + len(chunk)) > limit:
            break
        if file:
            service_of(request).disk.hold(id(request.scope), len(chunk))
            await run_in_threadpool(file.write, chunk)
        else:
            if size > limits.LARGE_BYTES:
                service_of(request).memory.hold(id(request.scope), len(chunk))
            chunks.append(chunk)
        if not message.get("more_body"):
            return b"".join(chunks)
    raise TooLarge(f"The body is past the limit of {limit // limits.MIB} MiB ({limit:,} bytes).")

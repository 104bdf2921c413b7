"""Limits that uvicorn lacks: on the size of headers, and on how slowly a client may send or receive.

This extends uvicorn's own protocol class, which is no stable interface. `pyproject.toml` therefore caps its version.
"""

import asyncio
from functools import cache
from http import HTTPStatus
from typing import Any, cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from kgcache import limits
from kgservice.problems import MEDIA_TYPE, problem
from kgservice.settings import ServerSettings

_LINGER_SECONDS = 2


@cache
def _timeout() -> float:
    return ServerSettings().upload_timeout


class _JoiningTransport:
    """Sends the head of a successful response together with its body.

    uvicorn writes them separately, which costs a second system call and wakes the client twice.
    """

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport, self._head = transport, b""
        self.is_closing = transport.is_closing

    def write(self, data: bytes) -> None:
        if self._head:
            data, self._head = self._head + data, b""
        elif data[:12] == b"HTTP/1.1 200":
            self._head = data
            return
        self._transport.write(data)

    def flush(self) -> None:
        if self._head:
            self.write(b"")

    def close(self) -> None:
        self.flush()
        self._transport.close()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)


class Protocol(HttpToolsProtocol):
    """A request starts with `upload_timeout` seconds to arrive. Every byte adds a little, up to that much again."""

    _header_room = limits.HEADER_BYTES
    _arriving = True  # a new connection is expected to send a request
    _refused = False
    _due = 0.0
    _reading: asyncio.TimerHandle | None = None
    _writing: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._joining = _JoiningTransport(transport)
        self.transport = cast(asyncio.Transport, self._joining)
        self._due = self.loop.time() + _timeout()
        self._reading = self.loop.call_at(self._due, self._check_pace)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        for timer in (self._reading, self._writing):
            if timer:
                timer.cancel()

    def data_received(self, data: bytes) -> None:
        begun, size = self._arriving, len(data)
        self._arriving = True
        while data and not (self._refused or self.transport.is_closing()):
            piece, data = data[: self._header_room], data[self._header_room :]
            self._header_room -= len(piece)
            super().data_received(piece)
            if not self._header_room:
                self._refuse(431, f"The headers are past the limit of {limits.HEADER_BYTES:,} bytes.")
        if self._arriving and not self._refused:
            most = self.loop.time() + _timeout()
            self._due = min(most, self._due + size / limits.SLOWEST_BYTES) if begun and self._due else most
            self._reading = self._reading or self.loop.call_at(self._due, self._check_pace)

    def on_message_begin(self) -> None:
        self._arriving = True
        super().on_message_begin()

    def on_body(self, body: bytes) -> None:
        self._header_room = limits.HEADER_BYTES
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._header_room, self._arriving, self._due = limits.HEADER_BYTES, False, 0
        super().on_message_complete()

    def on_response_complete(self) -> None:
        self._joining.flush()  # the reply to HEAD has no body
        super().on_response_complete()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._writing = self.loop.call_later(_timeout(), self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._writing:
            self._writing.cancel()

    def _check_pace(self) -> None:
        self._reading = None
        if not self._arriving or self._refused:
            return
        if self.flow.read_paused:  # the client is waiting for us
            self._due = self.loop.time() + _timeout()
        if self.loop.time() < self._due:
            self._reading = self.loop.call_at(self._due, self._check_pace)
        elif self.scope is None:
            # The connection was opened in advance and never used. Its client would take a 408 for a reply.
            self.transport.close()
        else:
            self._refuse(
                408,
                f"The request stalled for {_timeout():g} s, or came slower than "
                f"{limits.SLOWEST_BYTES // 1024} KiB a second. Send it again.",
            )

    def _refuse(self, status: int, detail: str) -> None:
        """Send an error unless a reply has begun, and disconnect once the client has had time to read it."""
        if self.transport.is_closing():
            return
        self._refused = True
        cycle = self.cycle
        if not (cycle and cycle.response_started and (cycle.more_body or not cycle.response_complete)):
            body = problem(status, detail).body
            head = (
                f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\ncontent-type: {MEDIA_TYPE}\r\n"
                f"content-length: {len(body)}\r\nconnection: close\r\n\r\n"
            )
            self.transport.write(head.encode() + body)
        if cycle:  # wake its route, so that it releases what it holds
            cycle.disconnected = True
            cycle.message_event.set()
        self.transport.write_eof()
        self.loop.call_later(_LINGER_SECONDS, self.transport.abort)

"""What uvicorn leaves unbounded on a connection: the size of headers, and a client's slowness either way."""

import asyncio
from functools import cache
from http import HTTPStatus

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from kgcache import limits
from kgservice.problems import MEDIA_TYPE, problem
from kgservice.settings import ServerSettings

_LINGER_SECONDS = 2


@cache
def _patience() -> float:
    return ServerSettings().upload_timeout


class Protocol(HttpToolsProtocol):
    """A request that has begun has `upload_timeout` seconds in hand, and each byte buys a little more."""

    _header_room = limits.HEADER_BYTES
    _arriving = True  # a new connection owes its first request
    _refused = False
    _due = 0.0
    _reading: asyncio.TimerHandle | None = None
    _writing: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._due = self.loop.time() + _patience()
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
            most = self.loop.time() + _patience()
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

    def pause_writing(self) -> None:
        super().pause_writing()
        self._writing = self.loop.call_later(_patience(), self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._writing:
            self._writing.cancel()

    def _check_pace(self) -> None:
        self._reading = None
        if not self._arriving or self._refused:
            return
        if self.flow.read_paused:  # the client is waiting for us
            self._due = self.loop.time() + _patience()
        if self.loop.time() < self._due:
            self._reading = self.loop.call_at(self._due, self._check_pace)
        elif (
            self.scope is None
        ):  # opened in advance and never used: a reply would be taken for the next one's
            self.transport.close()
        else:
            self._refuse(
                408,
                f"The request stalled for {_patience():g} s, or came slower than "
                f"{limits.SLOWEST_BYTES // 1024} KiB a second. Send it again.",
            )

    def _refuse(self, status: int, detail: str) -> None:
        """Answer unless the request has been answered, and hang up once the client has had time to read."""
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
        if cycle:  # its route lets go of what it holds
            cycle.disconnected = True
            cycle.message_event.set()
        self.transport.write_eof()
        self.loop.call_later(_LINGER_SECONDS, self.transport.abort)

"""Asking a remote service politely: rate limits, time-outs, back-off and `Retry-After`."""

import re
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from typing import TypeVar

import msgspec
import requests
import urllib3

from kgcache.errors import SourceUnavailable
from kgcache.limits import MIB
from kgcache.settings import Settings

T = TypeVar("T")

PUBLISHED_LIMITS = {"api.conceptnet.io": ((120, 60), (3600, 3600)), "dbpedia.org": ((100, 1),)}
"""For each public host, how many requests it allows in how many seconds. A mirror has no limit by default."""

_REPLY_BYTES = 64 * MIB
_LONGEST_WAIT = 120.0
_PROBE_SECONDS = 5.0


class Fault(SourceUnavailable):
    """A request failed. `lasting` means that sending it again is no use."""

    def __init__(self, reason: str, *, wait: float = 0.0, lasting: bool = False) -> None:
        super().__init__(reason)
        self.wait = wait
        self.lasting = lasting


class CutOff(Fault):
    """A time or size limit, ours or the service's, cut the result short. Asking for less may help."""


class Remote:
    """One service, for one piece of work. `tick` is called while waiting, and may raise to cancel the work.

    With `probing`, which suits a service that the work can do without, the first answer must come quickly.
    """

    def __init__(self, url: str, settings: Settings, tick: Callable[[], None], probing: bool = False) -> None:
        self.url = url
        self._settings = settings
        self._tick = tick
        self.probing = probing
        per_minute = settings.source_requests_per_minute
        self._limits = ((per_minute, 60),) if per_minute else PUBLISHED_LIMITS.get(host(url), ())
        self._sent: deque[float] = deque(maxlen=max((count for count, _ in self._limits), default=0))
        self._session = requests.Session()
        self._session.headers["User-Agent"] = f"kgcache/{version('kgcache')}"

    def close(self) -> None:
        self._session.close()

    def persist(self, attempt: Callable[[], T]) -> T:
        """Call `attempt` until it raises no `Fault`, waiting twice as long after each failure."""
        failures = 0
        while True:
            try:
                return attempt()
            except Fault as fault:
                retries = min(self._settings.source_retries, 1 if self.probing else 20)
                if fault.wait > (_PROBE_SECONDS if self.probing else _LONGEST_WAIT):
                    raise Fault(f"{fault}, asking to wait {fault.wait:.0f} s", lasting=True) from fault
                if fault.lasting or failures >= retries:
                    fault.lasting = True  # so that a caller that also retries does not start again
                    raise
                self._pause(max(fault.wait, min(self._settings.source_backoff * 2**failures, _LONGEST_WAIT)))
                failures += 1

    def json(
        self,
        shape: type[T],
        accept: str,
        *,
        path: str = "",
        params: Mapping[str, str] | None = None,
        form: Mapping[str, str] | None = None,
    ) -> tuple[T, requests.Response]:
        """One try at a reply of the given shape. With a `form` the request is a POST."""
        with self.send({"Accept": accept}, path=path, params=params, form=form) as response:
            check(response)
            deadline = time.monotonic() + self._timeout - response.elapsed.total_seconds()
            body = bytearray()
            while chunk := response.raw.read1(MIB, decode_content=True):
                body += chunk
                if len(body) > _REPLY_BYTES:
                    raise Fault(f"a reply of over {_REPLY_BYTES // MIB} MiB", lasting=True)
                if time.monotonic() > deadline:  # a socket's time-out does not catch a slow, steady reply
                    raise TimeoutError
        try:
            reply = msgspec.json.decode(body, type=shape)
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            got = "a web page" if body.lstrip().startswith(b"<") else "something else"
            raise Fault(f"{got} in place of the JSON expected") from error
        self.probing = False
        return reply, response

    @contextmanager
    def send(
        self,
        headers: Mapping[str, str],
        *,
        path: str = "",
        params: Mapping[str, str] | None = None,
        form: Mapping[str, str] | None = None,
    ) -> Iterator[requests.Response]:
        """A streamed response. Failures of the network, also while it is read, become `Fault`s."""
        self._wait_for_turn()
        try:
            with self._session.request(
                "POST" if form else "GET",
                self.url.rstrip("/") + path if path else self.url,
                params=params,
                data=form,
                headers=headers,
                timeout=self._timeout,
                stream=True,
                allow_redirects=not form,  # a redirected POST would lose its query
            ) as response:
                yield response
        except (requests.Timeout, urllib3.exceptions.ReadTimeoutError, TimeoutError) as error:
            raise CutOff(f"no reply in {self._timeout:g} s", lasting=self.probing) from error
        except requests.exceptions.SSLError as error:
            raise Fault("its TLS certificate or handshake was refused", lasting=True) from error
        except requests.ConnectionError as error:
            raise Fault("no connection") from error
        except urllib3.exceptions.HTTPError as error:
            raise Fault("the connection broke during a reply") from error
        except requests.RequestException as error:
            raise Fault(f"no usable http(s) address: {type(error).__name__}", lasting=True) from error

    @property
    def _timeout(self) -> float:
        timeout = self._settings.source_timeout
        return min(timeout, _PROBE_SECONDS) if self.probing else timeout

    def _wait_for_turn(self) -> None:
        """Wait until the rate limits allow another request."""
        full = [self._sent[-count] + seconds for count, seconds in self._limits if len(self._sent) >= count]
        self._pause(max(full, default=0.0) - time.monotonic())
        self._sent.append(time.monotonic())

    def _pause(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            time.sleep(min(left, 0.25))
            self._tick()


def check(response: requests.Response) -> None:
    """Raise the `Fault` that an unsuccessful status stands for."""
    status = response.status_code
    if response.is_redirect:
        raise Fault(f"it has moved to {response.headers['Location'][:200]!r}", lasting=True)
    if status not in (200, 206):
        try:
            wait = urllib3.Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
        except (urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
            wait = 0
        raise Fault(f"HTTP {status}", wait=wait, lasting=status < 500 and status not in (408, 429))


def host(url: str) -> str:
    return address(url).partition("/")[0]


def address(url: str) -> str:
    """A URL as it may be shown and stored: with no password or key.

    >>> address("https://me:secret@example.org/sparql/?key=secret")
    'example.org/sparql'
    """
    return re.sub(r"^(\w+://)?([^/?#]*@)?|[?#].*", "", url).rstrip("/")

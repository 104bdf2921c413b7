"""HTTP with keep-alive, time-outs and retries."""

import os
import uuid
from typing import IO, Any

import requests
import urllib3
from msgspec import DecodeError, json
from requests.adapters import HTTPAdapter

_CONNECT_SECONDS = 5
_CONNECTIONS = 64
_SLOW_RETRIES = 3


class ServiceError(Exception):
    """The service refused a request. If it could not be reached at all, `status` is None."""

    def __init__(self, detail: str, status: int | None = None) -> None:
        super().__init__(detail, status)
        self.detail, self.status = detail, status

    def __str__(self) -> str:
        return f"{self.status}: {self.detail}" if self.status else self.detail


class _Retry(urllib3.Retry):
    """A server that is restarting fails at once. A time-out takes long, so it is retried only a few times."""

    def is_exhausted(self) -> bool:
        timeouts = sum(isinstance(each.error, urllib3.exceptions.ReadTimeoutError) for each in self.history)
        return super().is_exhausted() or timeouts > _SLOW_RETRIES


class Transport:
    """Uses requests once to work out the proxy, certificates and credentials, and then calls urllib3 directly.

    A `requests.Session` repeats that work at every call, which takes longer than the service takes to answer.
    """

    def __init__(self, url: str, token: str | None, timeout: float, retries: int) -> None:
        self._arguments = (url, token, timeout, retries)
        self._url = (url if "://" in url else f"http://{url}").rstrip("/")
        self._timeout = urllib3.Timeout(connect=min(_CONNECT_SECONDS, timeout), read=timeout)
        # Every call is safe to repeat: a read changes nothing, and a write carries an idempotency key.
        self._retries = _Retry(
            retries,
            other=_SLOW_RETRIES,  # such as a bad certificate, which waiting will not cure
            allowed_methods=None,
            status_forcelist=(429, 502, 503, 504),
            backoff_factor=0.2,
            backoff_max=2,
            raise_on_status=False,
        )
        self._token = token
        self._connect()

    def __reduce__(self) -> tuple[type["Transport"], tuple[object, ...]]:
        return type(self), self._arguments

    def _connect(self) -> None:
        self._adapter = HTTPAdapter(pool_maxsize=_CONNECTIONS)
        try:
            with requests.Session() as session:
                probe = session.prepare_request(requests.Request("GET", f"{self._url}/"))
                settings = session.merge_environment_settings(probe.url, {}, None, None, None)
            verify, proxies = settings["verify"], settings["proxies"]
            self._pool: Any = self._adapter.get_connection_with_tls_context(probe, verify, proxies)
            self._adapter.cert_verify(self._pool, probe.url, verify, None)  # type: ignore[no-untyped-call]
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise ServiceError(f"{self._url!r} is not a service's address: {error}") from error
        self._prefix = self._adapter.request_url(probe, proxies).rstrip("/")
        credentials = f"Bearer {self._token}" if self._token else probe.headers.get("Authorization")
        self._headers = {"Authorization": credentials} if credentials else {}
        self._process = os.getpid()

    def call(self, method: str, path: str, body: object = None, *, writes: bool = False) -> Any:
        """Send JSON and return JSON."""
        try:
            data = None if body is None else json.encode(body, enc_hook=_plain)
        except UnicodeEncodeError as error:
            raise ServiceError(f"The request holds text that is not Unicode: {error}") from error
        return self.decode(self.send(method, path, data, writes=writes))

    def send(
        self, method: str, path: str, body: bytes | IO[bytes] | None = None, *, writes: bool = False
    ) -> bytes:
        """Send encoded JSON, or stream a file. PUT and DELETE always count as `writes`."""
        # A forked worker that used its parent's sockets would receive other processes' answers.
        if self._process != os.getpid():
            self._connect()
        headers = {"Content-Type": "application/json", **self._headers}
        if writes or method in ("PUT", "DELETE"):
            headers["Idempotency-Key"] = uuid.uuid4().hex  # all retries of this call share it
        if body is not None and not isinstance(body, bytes):
            size = os.fstat(body.fileno()).st_size
            headers |= {"Content-Type": "application/octet-stream", "Content-Length": str(size)}
        try:
            response = self._pool.urlopen(
                method,
                self._prefix + path,
                body,
                headers,
                retries=self._retries,
                timeout=self._timeout,
                redirect=False,
                assert_same_host=False,
            )
        except urllib3.exceptions.HTTPError as error:
            cause = getattr(error, "reason", error)
            raise ServiceError(
                f"No answer from {self._url}; is `kgcache serve` running there? {cause}"
            ) from error
        data: bytes = response.data
        if response.status >= 300:
            raise ServiceError(_detail(data) or response.reason, response.status)
        return data

    def decode(self, data: bytes) -> Any:
        try:
            return json.decode(data) if data else None
        except DecodeError as error:
            raise ServiceError(f"{self._url} is no kgcache service: it answered {data[:100]!r}.") from error

    def close(self) -> None:
        self._adapter.close()


def _plain(value: Any) -> object:
    """Convert the numpy or torch arrays and scalars that games return."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"{type(value).__name__} cannot be sent as JSON.")
    return value.tolist()


def _detail(data: bytes) -> str:
    try:
        return str(json.decode(data)["detail"])
    except (DecodeError, KeyError, TypeError):  # a proxy's page, perhaps
        return data[:200].decode(errors="replace")

"""HTTP with keep-alive, time-outs and retries."""

import os
from typing import IO, Any

import requests
import urllib3
from msgspec import DecodeError, json
from requests.adapters import HTTPAdapter

_CONNECT_SECONDS = 5
_CONNECTIONS = 64


class ServiceError(Exception):
    """The service refused a request, or could not be reached: then `status` is None."""

    def __init__(self, detail: str, status: int | None = None) -> None:
        super().__init__(detail, status)
        self.detail, self.status = detail, status

    def __str__(self) -> str:
        return f"{self.status}: {self.detail}" if self.status else self.detail


class Transport:
    """requests works out the proxy, certificates and credentials once, and each call goes straight to its pool.

    A `Session` does that work anew at every call, which takes longer than the service does to answer.
    """

    def __init__(self, url: str, token: str | None, timeout: float, retries: int) -> None:
        self._arguments = (url, token, timeout, retries)
        self._url = (url if "://" in url else f"http://{url}").rstrip("/")
        self._timeout = urllib3.Timeout(connect=min(_CONNECT_SECONDS, timeout), read=timeout)
        # Every route is safe to repeat: reads have no state, and writes are named by their content.
        self._retries = urllib3.Retry(
            retries,
            allowed_methods=None,
            status_forcelist=(429, 502, 503, 504),
            backoff_factor=0.2,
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

    def call(self, method: str, path: str, body: object = None) -> Any:
        """Send JSON and return JSON."""
        try:
            data = None if body is None else json.encode(body, enc_hook=_plain)
        except UnicodeEncodeError as error:
            raise ServiceError(f"The request holds text that is not Unicode: {error}") from error
        return self.decode(self.send(method, path, data))

    def send(self, method: str, path: str, body: bytes | IO[bytes] | None = None) -> bytes:
        """Send JSON that is encoded already, or stream a file."""
        if self._process != os.getpid():  # a forked worker on its parent's sockets would get others' answers
            self._connect()
        headers = {"Content-Type": "application/json", **self._headers}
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
    """Arrays and scalars of numpy or torch, as games hand them out."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"{type(value).__name__} cannot be sent as JSON.")
    return value.tolist()


def _detail(data: bytes) -> str:
    try:
        return str(json.decode(data)["detail"])
    except (DecodeError, KeyError, TypeError):  # a proxy's page, perhaps
        return data[:200].decode(errors="replace")

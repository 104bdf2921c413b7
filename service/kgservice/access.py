"""Which host names the server answers to, and who may write."""

import hmac
import ipaddress
import re
from fnmatch import fnmatchcase
from functools import lru_cache

from fastapi import HTTPException, Request
from starlette.types import ASGIApp, Receive, Scope, Send

from kgservice.problems import problem
from kgservice.settings import ServerSettings

# Names of this machine that nobody can register. A container reaches its host by the last two.
_LOCAL_NAMES = ("localhost", "*.localhost", "host.docker.internal", "host.containers.internal")
_AUTHORITY = re.compile(r"(?:\[(?P<address>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::\d*)?")


class HostCheck:
    """Middleware that refuses a request for a host name which the server was not told about.

    A web page can point its own domain at 127.0.0.1 ("DNS rebinding"), and the browser then lets it read and write
    here. Only the `Host` header gives such a request away. A request without one cannot be a browser's.
    """

    def __init__(self, app: ASGIApp, settings: ServerSettings) -> None:
        self._app, self._settings = app, settings
        self._allows = lru_cache(64)(self._decide)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        for name, host in scope.get("headers", ()):
            if name == b"host":
                server = scope.get("server")
                if self._allows(host, server and server[0]):
                    break
                detail = (
                    f"This server does not answer to the host {host[:200].decode('latin-1')!r}, which could be "
                    "a page from another origin. If it is your proxy's name, add it to KGCACHE_ALLOWED_HOSTS."
                )
                return await problem(403, detail)(scope, receive, send)
        return await self._app(scope, receive, send)

    def _decide(self, host: bytes, local_address: str | None) -> bool:
        """Whether to serve a request for `host` that arrived at `local_address`."""
        if not checks_host(self._settings):
            return True
        name = _host_name(host.decode("latin-1"))
        # A name without a dot is how containers call each other. They do not do so over loopback, where such a
        # name could only come from the local network's name service, which a stranger may control.
        is_container = name != "" and "." not in name and not is_loopback(local_address or "")
        return is_container or _is_ours(name, self._settings)


def checks_host(settings: ServerSettings) -> bool:
    """A server that listens to the network has names that it cannot know, so it checks only if it is given them."""
    return bool(settings.allowed_hosts) or is_loopback(settings.host)


def is_loopback(host: str) -> bool:
    """
    >>> is_loopback("LocalHost"), is_loopback("::1"), is_loopback("::ffff:127.0.0.1"), is_loopback("0.0.0.0")
    (True, True, True, False)
    """
    host = host.lower().removeprefix("::ffff:")  # how a socket for both IP versions shows an IPv4 address
    return host == "localhost" or (_is_address(host) and ipaddress.ip_address(host).is_loopback)


def is_writable(request: Request, settings: ServerSettings) -> bool:
    """Without a token, only a server on loopback takes writes.

    Inside another application, `settings.host` need not be where the server listens. So the address at which the
    request arrived counts too. A Unix socket and a test client have a name in its place.
    """
    address, _ = request.scope.get("server") or ("", None)
    is_local = is_loopback(settings.host) and (is_loopback(address) or not _is_address(address))
    return not settings.read_only and (settings.token is not None or is_local)


def authorise_write(request: Request, settings: ServerSettings) -> None:
    if not is_writable(request, settings):
        cure = "without --read-only" if settings.read_only else "with KGCACHE_TOKEN set, or on loopback,"
        raise HTTPException(403, f"This server is read-only. Start it {cure} to allow writes.")
    if _is_cross_origin(request, settings):
        raise HTTPException(
            403, "A page from another origin may not write here. Open the server's own address."
        )
    if settings.token is not None:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        token = settings.token.get_secret_value()
        if scheme.lower() != "bearer" or not hmac.compare_digest(
            given.strip().encode("latin-1"), token.encode()
        ):
            raise HTTPException(
                401,
                "Writes need the server's KGCACHE_TOKEN, sent as `Authorization: Bearer <token>`.",
                {"WWW-Authenticate": "Bearer"},
            )


def _host_name(authority: str) -> str:
    """The name or address in `host:port`, in lower case. It is empty if that is malformed.

    >>> _host_name("LocalHost:8000"), _host_name("[::1]"), _host_name("a.example@localhost")
    ('localhost', '::1', '')
    """
    found = _AUTHORITY.fullmatch(authority.lower())
    return (found["address"] or found["name"]) if found else ""


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def _is_ours(name: str, settings: ServerSettings) -> bool:
    """Whether a host name is an allowed one, or one that no stranger can point at this machine, such as an address."""
    patterns = (
        each.removesuffix(".") for each in (*_LOCAL_NAMES, settings.host.lower(), *settings.allowed_hosts)
    )
    return _is_address(name) or any(fnmatchcase(name.removesuffix("."), pattern) for pattern in patterns)


def _is_cross_origin(request: Request, settings: ServerSettings) -> bool:
    """Whether a browser sent this for a page that is not ours. Browsers name the origin on every write."""
    origin = request.headers.get("origin")
    if origin is None:
        return False
    page = origin.partition("://")[2]
    same = page == request.headers.get("host") or request.headers.get("sec-fetch-site") == "same-origin"
    # A proxy may have rewritten `Host`. Without a token, the page's own host must therefore pass the check too.
    return not (same and (settings.token is not None or _is_ours(_host_name(page), settings)))

"""Which host names the server answers to, and who may write."""

import hmac
import ipaddress
from fnmatch import fnmatchcase
from functools import lru_cache
from urllib.parse import urlsplit

from fastapi import HTTPException, Request
from starlette.types import ASGIApp, Receive, Scope, Send

from kgservice.problems import problem
from kgservice.settings import ServerSettings

# Names of this machine that nobody can register. A container reaches its host by the last two.
_LOCAL_NAMES = ("*.localhost", "host.docker.internal", "host.containers.internal")


class HostCheck:
    """Middleware that refuses a request for a host name which the server was not told about.

    A web page can point its own domain at 127.0.0.1 ("DNS rebinding"), and the browser then lets it read and write
    here. Only the `Host` header gives such a request away.
    """

    def __init__(self, app: ASGIApp, settings: ServerSettings) -> None:
        self._app = app
        # A server that listens to the network has names that it cannot know, so it checks only if it is given them.
        everyone = not (settings.allowed_hosts or is_loopback(settings.host))
        self._allows = lru_cache(64)(
            lambda host: everyone or _is_ours(f"//{host.decode('latin-1')}", settings)
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        for name, value in scope.get("headers", ()):
            if name == b"host" and not self._allows(value):
                detail = (
                    f"This server does not answer to the host {value[:200].decode('latin-1')!r}, which could be "
                    "a page from another origin. If it is your proxy's name, add it to KGCACHE_ALLOWED_HOSTS."
                )
                return await problem(403, detail)(scope, receive, send)
        return await self._app(scope, receive, send)


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def is_writable(settings: ServerSettings) -> bool:
    return not settings.read_only and (settings.token is not None or is_loopback(settings.host))


def authorise_write(request: Request, settings: ServerSettings) -> None:
    if not is_writable(settings):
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


def _is_ours(url: str, settings: ServerSettings) -> bool:
    """Whether the host of `url` is an allowed one, or one that no stranger can point at this machine.

    That holds for IP addresses, and for names without a dot, such as `localhost` or a Compose service's.
    """
    try:
        parts = urlsplit(url)
        host, _ = parts.hostname or "", parts.port  # reading the port checks it
    except ValueError:
        return False
    if "@" in parts.netloc:
        return False
    try:
        ipaddress.ip_address(host)
    except ValueError:
        patterns = ("localhost", *_LOCAL_NAMES, settings.host.lower(), *settings.allowed_hosts)
        return "." not in host or any(fnmatchcase(host.removesuffix("."), each) for each in patterns)
    return True


def _is_cross_origin(request: Request, settings: ServerSettings) -> bool:
    """Whether a browser sent this for a page that is not ours. Browsers name the origin on every write."""
    origin = request.headers.get("origin")
    if origin is None:
        return False
    same = (
        origin.partition("://")[2] == request.headers.get("host")
        or request.headers.get("sec-fetch-site") == "same-origin"
    )
    # A proxy may have rewritten `Host`. Without a token, the page's own host must therefore pass the check too.
    return not (same and (settings.token is not None or _is_ours(origin, settings)))

"""Who may write."""

import hmac
import ipaddress
from urllib.parse import urlsplit

from fastapi import HTTPException, Request

from kgservice.settings import ServerSettings


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def is_writable(settings: ServerSettings) -> bool:
    return not settings.read_only and (settings.token is not None or is_loopback(settings.host))


def authorise_write(request: Request, settings: ServerSettings) -> None:
    if not is_writable(settings):
        cure = "without --read-only" if settings.read_only else "with KGCACHE_TOKEN set, or on loopback,"
        raise HTTPException(403, f"This server is read-only. Start it {cure} to allow writes.")
    if _is_foreign(request, trust_host=settings.token is not None):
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


def _is_foreign(request: Request, trust_host: bool) -> bool:
    """Whether a browser sent this for a page that is not ours. Browsers name the origin on every write."""
    origin = request.headers.get("origin")
    if origin is None:
        return False
    try:
        page = urlsplit(origin)
    except ValueError:
        return True
    same = (
        page.netloc == request.headers.get("host") or request.headers.get("sec-fetch-site") == "same-origin"
    )
    # A site can point its own name at 127.0.0.1, so without a token the name must be loopback's too.
    return not (same and (trust_host or is_loopback(page.hostname)))

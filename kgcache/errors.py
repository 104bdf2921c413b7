"""Errors that a user can cause and cure. Each message names the cause and, where there is one, the cure."""

from collections.abc import Iterable
from difflib import get_close_matches


class KGCacheError(Exception):
    """The base of every error that kgcache raises on purpose."""

    status = 500
    """The HTTP status with which the service reports it."""


class InvalidInput(KGCacheError, ValueError):
    """A request, file or setting cannot be used as given."""

    status = 422


class TooLarge(InvalidInput):
    """Input is past a stated limit."""

    status = 413


class NotFound(KGCacheError, LookupError):
    """There is no such tree, node, policy or job."""

    status = 404

    @classmethod
    def among(cls, kind: str, name: str, known: Iterable[str]) -> "NotFound":
        """Suggest the nearest known names.

        >>> str(NotFound.among("tree", "kitchn", ["default", "kitchen"]))
        "There is no tree 'kitchn'. Nearest: kitchen."
        """
        name, names = name[:200], sorted(known)
        nearest = get_close_matches(name, names) or get_close_matches(name, names, cutoff=0)
        hint = f" Nearest: {', '.join(nearest)}." if nearest else ""
        return cls(f"There is no {kind} {name!r}.{hint}")


class Conflict(KGCacheError):
    """The change would overwrite or orphan something that is stored."""

    status = 409


class Busy(KGCacheError):
    """Too much work is under way; the same request will succeed later."""

    status = 503


class SourceUnavailable(KGCacheError):
    """A remote source is down, or its data has not been imported."""

    status = 424


class StoreError(KGCacheError):
    """The store is damaged, full, read-only or from a newer version."""

    status = 507


class DamagedStore(StoreError):
    """Something that was stored can no longer be read."""


class MissingExtra(KGCacheError):
    """A feature needs an optional dependency."""

    status = 501

    @classmethod
    def named(cls, extra: str) -> "MissingExtra":
        return cls(f"This needs the '{extra}' extra. In a clone of kgcache, run: pip install '.[{extra}]'")

"""Errors that a user can cause and cure. Each message names the cause and, where there is one, the cure."""

from collections.abc import Iterable
from difflib import get_close_matches


class KGCacheError(Exception):
    """The base of every error that kgcache raises on purpose."""


class InvalidInput(KGCacheError, ValueError):
    """A request, file or setting cannot be used as given."""


class TooLarge(InvalidInput):
    """Input is past a stated limit."""


class NotFound(KGCacheError, LookupError):
    """There is no such tree, node, policy or job."""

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


class Busy(KGCacheError):
    """Too much work is under way; the same request will succeed later."""


class SourceUnavailable(KGCacheError):
    """A remote source is down, or its data has not been imported."""


class StoreError(KGCacheError):
    """The store is damaged, full, read-only or from a newer version."""


class MissingExtra(KGCacheError):
    """A feature needs an optional dependency."""

    @classmethod
    def named(cls, extra: str) -> "MissingExtra":
        return cls(f"This needs the '{extra}' extra. In a clone of kgcache, run: pip install '.[{extra}]'")

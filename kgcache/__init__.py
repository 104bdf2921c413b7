"""Class trees mined from knowledge graphs, and abstractions of text states by them.

The names here are the library's stable interface, together with what the manual shows.
"""

from typing import TYPE_CHECKING

from kgcache.errors import KGCacheError

if TYPE_CHECKING:
    from kgcache.cache import KGCache

__all__ = ["KGCache", "KGCacheError"]


def __getattr__(name: str) -> object:
    # On demand, so that importing one small module does not load the store and the lexicon.
    if name == "KGCache":
        from kgcache.cache import KGCache

        return KGCache
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

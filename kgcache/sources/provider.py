"""Where a cached source's edges come from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from kgcache.sources.download import Dump
from kgcache.sources.dumpfile import DumpFile
from kgcache.sources.imports import Row
from kgcache.sources.remote import Remote


@dataclass(frozen=True)
class Provider:
    name: str
    title: str
    url: str
    """Of the live service."""
    batch: int
    """How many subjects it is asked about at once."""
    ask: Callable[[Remote, Sequence[str]], list[Row]]
    """Gives all the rows about some subjects, or raises a `Fault`: never a part of them."""
    read: Callable[[DumpFile], Iterator[Row]]
    dumps: tuple[Dump, ...]
    """What an import downloads when it is given no file."""
    whole: str | None = None
    """The checksum of a dump that holds all that the live service knows."""

"""Where a cached source's edges come from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from kgcache.sources.cache.edge_files import Import, Row
from kgcache.sources.cache.remote import Remote
from kgcache.sources.dumps.download import Dump
from kgcache.sources.dumps.dumpfile import DumpFile


@dataclass(frozen=True)
class Provider:
    """A source's live service and its dumps, and how to read each."""

    name: str
    title: str
    url: str
    """The address of the live service."""
    batch: int
    """How many subjects it is asked about at once."""
    ask: Callable[[Remote, Sequence[str]], list[Row]]
    """Returns all the rows about some subjects, or raises a `Fault`. It never returns only a part."""
    read: Callable[[DumpFile], Iterator[Row]]
    dumps: tuple[Dump, ...]
    """What an import downloads when it is given no file."""
    whole: str | None = None
    """The checksum of a dump that holds all that the live service knows."""
    edition: int = 1
    """An import of an earlier edition lacks something that `read` keeps."""

    def is_outdated(self, about: Import) -> bool:
        return about.edition < self.edition

    def advice(self, about: Import) -> str:
        return (
            f"{about.name!r} was imported without its senses. It still works, but importing it again "
            f"would improve {self.title}'s trees: kgcache sources import {self.name} [FILE…]"
        )

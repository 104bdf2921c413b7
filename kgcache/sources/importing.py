"""Importing dumps and edge lists. It is apart from mining, whose libraries are slow to load."""

from collections.abc import Sequence
from pathlib import Path

from kgcache.errors import InvalidInput, NotFound, SourceUnavailable
from kgcache.progress import Progress, silent
from kgcache.settings import Settings
from kgcache.sources.conceptnet.provider import provider as conceptnet
from kgcache.sources.dbpedia.provider import provider as dbpedia
from kgcache.sources.download import Dump, download
from kgcache.sources.dumpfile import DumpFile
from kgcache.sources.imports import Import, Imports
from kgcache.sources.provider import Provider
from kgcache.sources.remote import Fault, address

PROVIDERS = {"conceptnet": conceptnet, "dbpedia": dbpedia}


def provider_of(settings: Settings, source: str) -> Provider:
    if source not in PROVIDERS:
        raise NotFound.among("cached source", source, PROVIDERS)
    return PROVIDERS[source](settings)


def import_files(
    settings: Settings, source: str, paths: Sequence[Path] = (), progress: Progress = silent
) -> list[Import]:
    """Add dumps or edge lists to the cache: all of them, or none. No paths means the official dumps."""
    provider = provider_of(settings, source)
    imports = Imports(settings.home, source)
    done = []
    with imports.adding(progress) as stage:
        downloads = (
            [] if paths else [_fetch(d, provider, imports.folder, settings, progress) for d in provider.dumps]
        )
        try:
            for path in paths or downloads:
                with DumpFile(path, progress) as dump:
                    done.append(stage(provider.read(dump), dump.describe))
        except InvalidInput:
            if downloads:
                path.unlink()  # or it would never be fetched again
            raise
    for path in downloads:
        path.unlink(missing_ok=True)
    return done


def _fetch(dump: Dump, provider: Provider, folder: Path, settings: Settings, progress: Progress) -> Path:
    by_hand = f"get the file another way and run: kgcache sources import {provider.name} FILE…"
    if settings.offline:
        raise SourceUnavailable(f"KGCACHE_OFFLINE is set, so nothing is downloaded. Unset it, or {by_hand}")
    try:
        return download(dump, folder / "downloads", settings, progress)
    except Fault as fault:
        raise SourceUnavailable(
            f"Cannot download {address(dump.url)} ({fault}). Run the command again to resume, or {by_hand}"
        ) from fault

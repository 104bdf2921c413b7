"""Filling, listing, refreshing and emptying the cache of ConceptNet and DBpedia."""

from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from msgspec import Struct

from kgcache.errors import InvalidInput, NotFound, SourceUnavailable
from kgcache.progress import Progress, silent
from kgcache.settings import Settings
from kgcache.sources.conceptnet import source as conceptnet
from kgcache.sources.dbpedia import source as dbpedia
from kgcache.sources.download import Dump, download
from kgcache.sources.dumpfile import DumpFile
from kgcache.sources.lookup import Lookup
from kgcache.sources.provider import Provider
from kgcache.sources.remote import Fault, address
from kgcache.sources.wordnet.source import WordNetSource
from kgcache.store.edges import Answers, EdgeCache
from kgcache.store.imports import Import

_PROVIDERS = {"conceptnet": conceptnet.provider, "dbpedia": dbpedia.provider}


class Holdings(Struct, frozen=True):
    """What there is of one source."""

    source: str
    licence: str
    live: str | None = None
    """The service that is asked for what the cache lacks."""
    imports: list[Import] = []
    answers: list[Answers] = []


def holdings(settings: Settings) -> list[Holdings]:
    found = [Holdings("wordnet", WordNetSource().licence)]
    licences = {"conceptnet": conceptnet.ConceptNetSource.licence, "dbpedia": dbpedia.DBpediaSource.licence}
    for source, licence in licences.items():
        cache = EdgeCache(settings.home, source)
        live = None if settings.offline else address(_provider(settings, source).url)
        found.append(Holdings(source, licence, live, cache.imports.describe(), cache.answers()))
    return found


def import_files(
    settings: Settings, source: str, paths: Sequence[Path] = (), progress: Progress = silent
) -> list[Import]:
    """Add dumps or edge lists to the cache: all of them, or none. No paths means the official dumps."""
    provider = _provider(settings, source)
    imports = EdgeCache(settings.home, source).imports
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


def refresh(
    settings: Settings, source: str, older_than: timedelta = timedelta(), progress: Progress = silent
) -> int:
    """Ask the live service again for its cached answers, and count them. Each stays until it is replaced."""
    with closing(Lookup(_provider(settings, source), settings, progress, refresh=True)) as lookup:
        subjects = EdgeCache(settings.home, source).answered_before(datetime.now(UTC) - older_than)
        lookup.load(subjects)
    return len(subjects)


def remove(settings: Settings, source: str, origin: str) -> None:
    """Drop an import, by its id or its file's name, or the answers of a live service, by its address."""
    cache = EdgeCache(settings.home, _provider(settings, source).name)
    if origin in cache.imports.ids():
        return cache.imports.remove(origin)
    imports, services = cache.imports.describe(), [answers.origin for answers in cache.answers()]
    if origin in services:
        return cache.forget(origin)
    ids = [about.id for about in imports if about.name == origin]
    if len(ids) > 1:
        raise InvalidInput(f"Several imports are named {origin!r}. Give one of their ids: {', '.join(ids)}.")
    if not ids:
        raise NotFound.among(f"{source} import or service", origin, [*services, *(a.name for a in imports)])
    return cache.imports.remove(ids[0])


def _provider(settings: Settings, source: str) -> Provider:
    if source not in _PROVIDERS:
        raise NotFound.among("cached source", source, _PROVIDERS)
    return _PROVIDERS[source](settings)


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

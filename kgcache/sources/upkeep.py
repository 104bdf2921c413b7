"""Listing, refreshing and emptying the cache of ConceptNet and DBpedia."""

from contextlib import closing
from datetime import UTC, datetime, timedelta

from msgspec import Struct

from kgcache.errors import InvalidInput, NotFound
from kgcache.progress import Progress, silent
from kgcache.settings import Settings
from kgcache.sources.cache import Answers, EdgeCache
from kgcache.sources.importing import PROVIDERS, provider_of
from kgcache.sources.imports import Import
from kgcache.sources.lookup import Lookup
from kgcache.sources.registry import open_sources
from kgcache.sources.remote import address


class Holdings(Struct, frozen=True):
    """What there is of one source."""

    source: str
    licence: str
    live: str | None = None
    """The service that is asked for what the cache lacks."""
    imports: list[Import] = []
    answers: list[Answers] = []


def holdings(settings: Settings) -> list[Holdings]:
    sources = open_sources(settings)
    found = [Holdings("wordnet", sources["wordnet"].licence)]
    for source in PROVIDERS:
        cache = EdgeCache(settings.home, source)
        live = None if settings.offline else address(provider_of(settings, source).url)
        found.append(
            Holdings(source, sources[source].licence, live, cache.imports.describe(), cache.answers())
        )
    return found


def refresh(
    settings: Settings, source: str, older_than: timedelta = timedelta(), progress: Progress = silent
) -> int:
    """Ask the live service again for its cached answers, and count them. Each stays until it is replaced."""
    with closing(Lookup(provider_of(settings, source), settings, progress, refresh=True)) as lookup:
        subjects = EdgeCache(settings.home, source).answered_before(datetime.now(UTC) - older_than)
        lookup.load(subjects)
    return len(subjects)


def remove(settings: Settings, source: str, origin: str) -> None:
    """Drop an import, by its id or its file's name, or the answers of a live service, by its address."""
    cache = EdgeCache(settings.home, provider_of(settings, source).name)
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

"""Listing, refreshing and emptying the sources' cache."""

from contextlib import closing
from datetime import UTC, datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from kgcache.errors import InvalidInput, NotFound
from kgcache.progress import Progress, silent
from kgcache.settings import Settings
from kgcache.sources.cache.edge_files import Import, Imports
from kgcache.sources.cache.edges import Answers, EdgeCache
from kgcache.sources.cache.lookup import Lookup
from kgcache.sources.cache.remote import address
from kgcache.sources.encoder import importing as encoder
from kgcache.sources.encoder.source import EncoderSource
from kgcache.sources.ontology import rows
from kgcache.sources.registry import WORDNET, declaration, open_sources, provider_of
from kgcache.store import inventory


class Holdings(Struct, frozen=True):
    """What the cache holds of one source."""

    source: str
    title: str
    licence: str
    live: str | None = None
    """The service that is asked for what the cache lacks."""
    imports: list[Import] = []
    answers: list[Answers] = []
    advice: list[str] = []
    """What to do about imports that are out of date."""

    @property
    def ready(self) -> bool:
        """Whether it can be mined with no network."""
        return self.source == WORDNET or bool(self.imports or self.answers)


def holdings(settings: Settings) -> list[Holdings]:
    found = []
    for name, source in open_sources(settings).items():
        declared, imports = declaration(name), Imports(settings.home, name).describe()
        held = Holdings(name, declared.title, source.licence, imports=imports)
        if declared.cached:
            provider = provider_of(settings, name)
            held = replace(
                held,
                live=None if settings.offline else address(provider.url),
                answers=EdgeCache(settings.home, name).answers(),
                advice=[provider.advice(about) for about in imports if provider.is_outdated(about)],
            )
        elif isinstance(source, EncoderSource):
            imports = source.stored.describe()
            held = replace(held, title="Sentence encoder", imports=imports, advice=encoder.advice(imports))
        elif clashing := rows.clashes(Imports(settings.home, name)):
            held = replace(held, advice=[rows.clash_advice(name, clashing)])
        found.append(held)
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
    for file, name in inventory.missing(settings.home):
        if file.parent.name == source and origin in (file.stem, name):
            return inventory.remove(file)
    sources = open_sources(settings)
    if source not in (cached := sources.keys() - {WORDNET}):
        raise NotFound.among("cached source", source, cached)
    if isinstance(found := sources[source], EncoderSource):
        return found.stored.remove(origin)
    cache = EdgeCache(settings.home, source)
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

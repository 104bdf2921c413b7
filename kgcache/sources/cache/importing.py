"""Importing dumps, edge lists and ontologies."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from kgcache.errors import InvalidInput, SourceUnavailable
from kgcache.progress import Progress, silent
from kgcache.settings import Settings
from kgcache.sources.cache.edge_files import Import, Imports, Row, Stage
from kgcache.sources.cache.provider import Provider
from kgcache.sources.cache.remote import Fault, address
from kgcache.sources.dumps.download import download
from kgcache.sources.dumps.dumpfile import DumpFile
from kgcache.sources.ontology import rows
from kgcache.sources.registry import BUILT_IN, check_ontology_name, declaration, provider_of


def import_files(
    settings: Settings, source: str, paths: Sequence[Path] = (), progress: Progress = silent
) -> list[Import]:
    """Add files to a source's cache: all of them, or none. A source that is not built in is an ontology.

    With no paths, the official dumps are downloaded. Each of those is added even if another fails.
    """
    if declaration(source).cached:
        provider = provider_of(settings, source)
        if not paths:
            return _import_dumps(provider, settings, progress)
        read = provider.read
    else:
        check_ontology_name(source)
        if not paths:
            official = " and ".join(name for name, declared in BUILT_IN.items() if declared.cached)
            raise InvalidInput(f"Give a name and then the ontology's file. Only {official} are downloaded.")
        read = rows.Importer(Imports(settings.home, source)).read
    with Imports(settings.home, source).adding(progress) as stage:
        return [_add(path, read, stage, progress) for path in paths]


def _add(path: Path, read: Callable[[DumpFile], Iterator[Row]], stage: Stage, progress: Progress) -> Import:
    with DumpFile(path, progress) as dump:
        return stage(read(dump), dump.describe)


def _import_dumps(provider: Provider, settings: Settings, progress: Progress) -> list[Import]:
    by_hand = f"get the file another way and run: kgcache sources import {provider.name} FILE…"
    if settings.offline:
        raise SourceUnavailable(f"KGCACHE_OFFLINE is set, so nothing is downloaded. Unset it, or {by_hand}")
    imports, done, failures = Imports(settings.home, provider.name), [], []
    held = {about.name for about in imports.describe()}
    for dump in [dump for dump in provider.dumps if dump.name not in held] or provider.dumps:
        path = imports.folder / "downloads" / dump.name
        try:
            with imports.adding(progress) as stage:
                download(dump, path, settings, progress)
                done.append(_add(path, provider.read, stage, progress))
        except Fault as fault:
            failures.append(f"Cannot download {address(dump.url)} ({fault}).")
            continue
        except InvalidInput as error:
            failures.append(str(error))
        path.unlink(missing_ok=True)  # a damaged download must go too, or it would never be fetched again
    if failures:
        others = [f"Imported: {', '.join(about.name for about in done)}."] if done else []
        raise SourceUnavailable(
            " ".join([*failures, *others, f"Run the command again to resume, or {by_hand}"])
        )
    return done

"""Looking up edges: in the cache first, and from the live service for what the cache lacks."""

import logging
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import UTC, datetime

from kgcache.errors import SourceUnavailable
from kgcache.progress import Progress
from kgcache.settings import Settings
from kgcache.sources.cache.edges import Edge, EdgeCache, imported_edges
from kgcache.sources.cache.provider import Provider
from kgcache.sources.cache.remote import CutOff, Fault, Remote, address

log = logging.getLogger(__name__)

_OUTAGE_SECONDS = 600


class Lookup:
    """One build's view of a source.

    With nothing imported the live service is needed, and its failure is an error. With imports it only
    fills gaps: if it fails the build goes on, with a warning, and later builds skip it for ten minutes.
    With `refresh`, cached answers are asked for again, and a failure is always an error.
    """

    def __init__(
        self, provider: Provider, settings: Settings, progress: Progress, refresh: bool = False
    ) -> None:
        self._provider = provider
        self._progress = progress
        self._origin = address(provider.url)
        self._cache = EdgeCache(settings.home, provider.name)
        self._known: dict[str, list[Edge]] = {}
        self._stale = set(self._cache.answered_before(datetime.now(UTC))) if refresh else set()
        self._asked = self._to_ask = 0

        imports = self._cache.imports.describe()
        for about in filter(provider.is_outdated, imports):
            log.warning("%s", provider.advice(about))
        imported = {about.sha256 for about in imports}
        self._optional = bool(imported) and not refresh
        self._live = not settings.offline and not (self._optional and provider.whole in imported)
        self._remote = Remote(provider.url, settings, self._report, probing=self._optional)
        if settings.offline and refresh:
            raise SourceUnavailable(f"{provider.title} cannot be refreshed while KGCACHE_OFFLINE is set.")
        if settings.offline and not imported and not self._cache.answers():
            raise SourceUnavailable(
                f"{provider.title} has not been imported, and KGCACHE_OFFLINE is set. {self._advice}"
            )

    def close(self) -> None:
        self._remote.close()

    def __getitem__(self, subject: str) -> list[Edge]:
        """A subject's edges, heaviest first. Call `load` with many subjects first, to ask for them in batches."""
        if subject not in self._known:
            self.load([subject])
        return self._known[subject]

    def imported(self, subjects: Collection[str]) -> dict[str, list[Edge]]:
        """The edges of those subjects that an import has. The service is not asked."""
        return imported_edges(self._cache.imports, subjects)

    def load(self, subjects: Iterable[str]) -> None:
        """Read subjects from the cache, and ask the live service for those that it lacks."""
        wanted = sorted({subject for subject in subjects if subject not in self._known})
        cached = self._cache.edges(wanted)
        lacking = [subject for subject in wanted if subject not in cached or subject in self._stale]
        if lacking and self._live:
            self._ask_in_batches(lacking)
            cached |= self._cache.edges(lacking)
        self._known |= {subject: cached.get(subject, []) for subject in wanted}

    def _ask_in_batches(self, subjects: list[str]) -> None:
        if self._optional and self._cache.was_down(self._origin, within=_OUTAGE_SECONDS):
            return self._go_offline("it failed minutes ago")
        self._to_ask += len(subjects)
        try:
            # The first request has a short time limit. It asks little, so that a time-out means an outage.
            if self._remote.probing:
                self._ask(subjects[:1])
                subjects = subjects[1:]
            for start in range(0, len(subjects), self._provider.batch):
                self._report()
                self._ask(subjects[start : start + self._provider.batch])
        except Fault as fault:
            if not self._optional:
                raise SourceUnavailable(f"{self._down(fault)} {self._advice}") from fault
            self._cache.note_outage(self._origin)
            return self._go_offline(fault)
        return self._report()

    def _ask(self, subjects: Sequence[str]) -> None:
        try:
            rows = self._provider.ask(self._remote, subjects)
        except CutOff:
            if len(subjects) == 1:
                raise
            self._ask(subjects[: len(subjects) // 2])
            self._ask(subjects[len(subjects) // 2 :])
        else:
            self._cache.remember(subjects, rows, self._origin)
            self._asked += len(subjects)

    def _go_offline(self, reason: object) -> None:
        self._live = False
        log.warning("%s The tree is built from the imported and cached edges alone.", self._down(reason))

    def _report(self) -> None:
        self._progress(f"Asking {self._provider.title}", self._asked, self._to_ask)

    def _down(self, reason: object) -> str:
        return f"{self._provider.title} at {self._origin} is down or unusable ({reason})."

    @property
    def _advice(self) -> str:
        return f"To build without the live service, run: kgcache sources import {self._provider.name} [FILE…]"


Opener = Callable[[Progress], Lookup]

"""Prometheus metrics, summed over every server process on the data folder."""

import os
from collections.abc import Iterator
from functools import cache
from typing import get_args

from prometheus_client import Counter, Histogram, generate_latest, values
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector

from kgcache.store.jobs import JobStore, State
from kgcache.store.presence import Presence
from kgcache.text.mentions import TOTALS

_SECONDS = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 5, 30)
_FILE_BYTES = 256 * 1024


class Metrics:
    def __init__(self, presence: Presence, jobs: JobStore) -> None:
        self._presence, self._jobs = presence, jobs
        self._counted = (TOTALS.words, TOTALS.unknown_words)
        # Values live in mapped files. Their blocks are claimed now: touching a hole on a full disk is fatal.
        for kind in ("counter", "histogram"):
            (presence.folder / f"{kind}_worker.db").write_bytes(bytes(_FILE_BYTES))
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(presence.folder)
        values.ValueClass = values.MultiProcessValue(lambda: "worker")  # type: ignore[no-untyped-call]

        seconds = Histogram(
            "kgcache_request_seconds", "Time to answer.", ["route"], buckets=_SECONDS, registry=None
        )
        errors = Counter("kgcache_errors", "Requests refused or failed.", ["route", "status"], registry=None)
        lookups = Counter(
            "kgcache_cache_lookups", "Uses of a tree or policy.", ["kind", "result"], registry=None
        )
        self.seconds, self.errors, self.lookups = (
            cache(seconds.labels),
            cache(errors.labels),
            cache(lookups.labels),
        )
        self._words = Counter("kgcache_words", "Words abstracted.", registry=None)
        self._unknown = Counter("kgcache_unknown_words", "Words that no lexicon or tree has.", registry=None)

    def count_words(self) -> None:
        """Carry over what the library has counted since the last call."""
        words, unknown = TOTALS.words, TOTALS.unknown_words
        self._words.inc(max(words - self._counted[0], 0))
        if unknown > self._counted[1]:
            self._unknown.inc(unknown - self._counted[1])
        self._counted = (words, unknown)

    def collect(self) -> Iterator[Metric]:
        files = [str(file) for file in self._presence.root.glob("*/*_worker.db") if file.stat().st_size]
        yield from MultiProcessCollector.merge(files)  # type: ignore[no-untyped-call]
        self._jobs.fail_orphans(self._presence.is_alive)
        counts = self._jobs.counts()
        jobs = GaugeMetricFamily("kgcache_jobs", "Builds on record.", labels=["state"])
        for state in get_args(State):
            jobs.add_metric([state], counts.get(state, 0))
        yield jobs

    def render(self) -> bytes:
        return generate_latest(self)

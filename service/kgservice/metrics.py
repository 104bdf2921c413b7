"""Prometheus metrics, summed over every server process on the data folder.

Each process counts in its own memory-mapped file, which has a line naming each series and then the series' numbers.
That takes a tenth of the time of prometheus_client's shared counters, which matters because every request is counted.
"""

import mmap
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import get_args

import numpy as np
from numpy.typing import NDArray
from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.utils import floatToGoString

from kgcache.store.jobs import JobStore, State
from kgcache.store.presence import Presence
from kgcache.text.mentions.finder import TOTALS

_COUNTERS = {
    "errors": ("Requests refused or failed.", ["route", "status"]),
    "cache_lookups": ("Uses of a tree or policy.", ["kind", "result"]),
    "words": ("Words abstracted.", []),
    "unknown_words": ("Words that no lexicon or tree has.", []),
}
_SECONDS = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 5, 30, float("inf"))
_WIDTH = len(_SECONDS) + 1  # each series has a total, followed by any buckets
_SERIES = 1024  # more than there are routes times statuses
_LINES_BYTES = 96 * _SERIES


class Metrics:
    """Count only on the event loop, since there is no lock."""

    def __init__(self, presence: Presence, jobs: JobStore) -> None:
        self._presence, self._jobs = presence, jobs
        path = presence.folder / "metrics"
        # The zeros are really written, because touching a sparse page on a full disk would kill the process.
        path.write_bytes(bytes(_LINES_BYTES + 8 * _WIDTH * _SERIES))
        with path.open("r+b") as file:
            self._file = mmap.mmap(file.fileno(), 0)
        self._numbers = memoryview(self._file)[_LINES_BYTES:].cast("d")
        self._starts = iter(range(0, len(self._numbers), _WIDTH))
        self._start = cache(self._add_series)
        self._words, self._unknown = self._start("words"), self._start("unknown_words")
        self._before = (TOTALS.words, TOTALS.unknown_words)

    def count(self, counter: str, *labels: str) -> None:
        self._numbers[self._start(counter, *labels)] += 1

    def count_request(self, route: str, status: int, seconds: float) -> None:
        start = self._start("request_seconds", route)
        self._numbers[start] += seconds
        self._numbers[start + 1 + bisect_left(_SECONDS, seconds)] += 1
        if status >= 400:
            self.count("errors", route, str(status))

    def count_words(self) -> None:
        """Copy the library's counts of words into the metrics."""
        self._numbers[self._words] = TOTALS.words - self._before[0]
        self._numbers[self._unknown] = TOTALS.unknown_words - self._before[1]

    def collect(self) -> Iterator[Metric]:
        seconds = HistogramMetricFamily("kgcache_request_seconds", "Time to answer.", labels=["route"])
        counters = {
            name: CounterMetricFamily(f"kgcache_{name}", about, labels=labels)
            for name, (about, labels) in _COUNTERS.items()
        }
        for (name, *labels), (total, *buckets) in sorted(self._sums().items()):
            if name == "request_seconds":
                bounds = map(floatToGoString, _SECONDS)
                seconds.add_metric(labels, list(zip(bounds, accumulate(buckets), strict=True)), total)
            elif name in counters:
                counters[name].add_metric(labels, total)
        self._jobs.fail_orphans(self._presence.is_alive)
        counts = self._jobs.counts()
        jobs = GaugeMetricFamily("kgcache_jobs", "Builds on record.", labels=["state"])
        for state in get_args(State):
            jobs.add_metric([state], counts.get(state, 0))
        yield from (seconds, *counters.values(), jobs)

    def render(self) -> bytes:
        return generate_latest(self)

    def _add_series(self, *key: str) -> int:
        self._file.write("\t".join(key).encode() + b"\n")
        return next(self._starts)

    def _sums(self) -> dict[tuple[str, ...], NDArray[np.float64]]:
        sums: dict[tuple[str, ...], NDArray[np.float64]] = defaultdict(lambda: np.zeros(_WIDTH))
        for path in self._presence.root.glob("*/metrics"):
            data = path.read_bytes()
            *lines, _unfinished = data.partition(b"\0")[0].decode().split("\n")
            for number, line in enumerate(lines):
                start = _LINES_BYTES + 8 * _WIDTH * number
                sums[tuple(line.split("\t"))] += np.frombuffer(data, np.float64, _WIDTH, start)
        return sums

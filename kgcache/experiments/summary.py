"""What a task's runs add up to: each method's means, and the paired differences between methods."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from kgcache.experiments.experiment import Result
from kgcache.experiments.intervals import ALPHA, Estimate, estimate, holm
from kgcache.experiments.sweep import Record

Results = dict[str, dict[int, Result]]
"""A task's results, by method and seed."""


class Difference(Struct, frozen=True):
    """One method's metric less another's, over the seeds that both have finished."""

    method: str
    other: str
    metric: str
    estimate: Estimate
    adjusted_p: float | None
    """The p-value after Holm's correction over all the pairs that are compared on this metric."""
    verdict: str


class Summary(Struct, frozen=True):
    means: dict[str, dict[str, Estimate]]
    """By method and metric."""
    differences: list[Difference]

    @property
    def metrics(self) -> list[str]:
        return list(dict.fromkeys(metric for row in self.means.values() for metric in row))


def group(records: Sequence[Record]) -> dict[str, Results]:
    """Group results by task."""
    tasks: dict[str, Results] = {}
    for record in records:
        tasks.setdefault(record.run.task, {}).setdefault(record.run.method, {})[record.run.seed] = (
            record.result
        )
    return tasks


def summarise(results: Results, pairs: Sequence[tuple[str, str]]) -> Summary:
    means = {
        method: {
            metric: estimate(_values(seeds, list(seeds), metric))
            for metric in next(iter(seeds.values())).metrics
        }
        for method, seeds in results.items()
    }
    differences = []
    for metric in Summary(means, []).metrics:
        found = {}
        for pair in pairs:
            first, second = (results[it] if metric in means.get(it, ()) else {} for it in pair)
            if shared := sorted(first.keys() & second.keys()):
                found[pair] = estimate(_values(first, shared, metric) - _values(second, shared, metric))
        tested = {pair: it.p for pair, it in found.items() if it.p is not None}
        adjusted = dict(zip(tested, holm(list(tested.values())), strict=True))
        differences += [
            Difference(*pair, metric, it, adjusted.get(pair), _verdict(it, adjusted.get(pair)))
            for pair, it in found.items()
        ]
    return Summary(means, differences)


def _values(results: Mapping[int, Result], seeds: Sequence[int], metric: str) -> NDArray[np.float64]:
    """A row for each seed, with a column for each test game where those are known."""
    return np.array(
        [results[seed].by_game.get(metric, [results[seed].metrics[metric]]) for seed in seeds], float
    )


def _verdict(difference: Estimate, adjusted_p: float | None) -> str:
    if difference.p is None or adjusted_p is None:
        return "one seed cannot tell it from noise"
    if difference.p >= ALPHA:
        return "within noise"
    if adjusted_p >= ALPHA:
        return "within noise, given the number of comparisons"
    return "higher" if difference.mean > 0 else "lower"

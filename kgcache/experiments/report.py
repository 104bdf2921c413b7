"""A sweep's report: tables with the published figures beside ours, learning curves and the raw results."""

from collections.abc import Mapping, Sequence
from math import sqrt
from pathlib import Path
from statistics import fmean, stdev

import msgspec
from scipy.stats import t

from kgcache.experiments.experiment import Experiment, Result
from kgcache.experiments.figures import draw_curves
from kgcache.experiments.sweep import Record, Sweep
from kgcache.store.atomic import atomic_write


def write_report(sweep: Sweep) -> Path:
    """Report the runs that have finished, and return the path of the page."""
    experiment, records = sweep.experiment, sweep.records()
    sweep.folder.mkdir(parents=True, exist_ok=True)
    raw = {"experiment": experiment.title, "settings": experiment.model_dump(mode="json"), "runs": records}
    with atomic_write(sweep.folder / "results.json") as file:
        file.write(msgspec.json.encode(raw))

    planned = len(set(experiment.runs()))
    lines = [f"# {experiment.title}", "", f"{len(records)} of {planned} runs have finished."]
    lines += ["Cells are the mean over seeds (standard deviation); a curve's band is one standard deviation."]
    for task, results in group(records).items():
        draw_curves(results, experiment.x_label, sweep.folder / f"{task}.png")
        lines += ["", f"## {task}", "", *table(experiment, task, results), *gains(experiment, task, records)]
        if task in experiment.findings:
            lines += ["", experiment.findings[task]]
        lines += ["", f"![Learning curves]({task}.png)"]
    versions = sorted(
        {f"{name} {version}" for record in records for name, version in record.versions.items()}
    )
    lines += ["", "## Settings", "", "```json", experiment.model_dump_json(indent=2), "```", ""]
    lines += [f"Versions: {', '.join(versions)}. Every episode is in [results.json](results.json).", ""]
    page = sweep.folder / "report.md"
    with atomic_write(page) as file:
        file.write("\n".join(lines).encode())
    return page


def group(records: Sequence[Record]) -> dict[str, dict[str, list[Result]]]:
    """Task → method → each seed's result."""
    tasks: dict[str, dict[str, list[Result]]] = {}
    for record in records:
        tasks.setdefault(record.run.task, {}).setdefault(record.run.method, []).append(record.result)
    return tasks


def table(experiment: Experiment, task: str, results: Mapping[str, Sequence[Result]]) -> list[str]:
    """The lines of a Markdown table with a row for each method."""
    published = {method: experiment.published.get((task, method), {}) for method in results}
    metrics = list(dict.fromkeys(name for seeds in results.values() for name in seeds[0].metrics))
    compared = {name for figures in published.values() for name in figures}
    header = ["method", "seeds"]
    for name in metrics:
        header += [name, "paper"] if name in compared else [name]
    rows = [header, ["---"] * len(header)]
    for method, seeds in results.items():
        row = [method, str(len(seeds))]
        for name in metrics:
            row.append(spread([seed.metrics[name] for seed in seeds if name in seed.metrics]))
            if name in compared:
                row.append(published[method].get(name, ""))
        rows.append(row)
    return [f"| {' | '.join(row)} |" for row in rows]


def gains(experiment: Experiment, task: str, records: Sequence[Record]) -> list[str]:
    """A paragraph for each pair of methods that the experiment compares and that share several seeds."""
    metrics = {(r.run.method, r.run.seed): r.result.metrics for r in records if r.run.task == task}
    lines = []
    for method, other in experiment.compared.items():
        seeds = [
            seed for seed in range(experiment.seeds) if {(method, seed), (other, seed)} <= metrics.keys()
        ]
        if len(seeds) > 1:
            cells = (
                f"{name} {interval([metrics[method, seed][name] - metrics[other, seed][name] for seed in seeds])}"
                for name in metrics[method, seeds[0]]
            )
            lines += ["", f"{method} less {other}, with 95% intervals over seeds: {', '.join(cells)}."]
    return lines


def interval(values: Sequence[float]) -> str:
    """The mean, and Student's 95% interval for it.

    >>> interval([0.1, 0.2, 0.3])
    '+0.20 ± 0.25'
    """
    return f"{fmean(values):+.2f} ± {t.ppf(0.975, len(values) - 1) * stdev(values) / sqrt(len(values)):.2f}"


def spread(values: Sequence[float]) -> str:
    """The mean and, given several values, their sample standard deviation.

    >>> spread([0.9, 1.0]), spread([0.9]), spread([1200, 1400])
    ('0.95 (0.07)', '0.90', '1300 (141)')
    """
    if not values:
        return ""
    mean = fmean(values)
    digits = 2 if abs(mean) < 100 else 0
    return f"{mean:.{digits}f}" + (f" ({stdev(values):.{digits}f})" if len(values) > 1 else "")

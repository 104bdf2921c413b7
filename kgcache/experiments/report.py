"""Write a sweep's report: a page, its tables in Markdown and LaTeX, learning curves and the raw results."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from kgcache.experiments import tables
from kgcache.experiments.experiment import Experiment
from kgcache.experiments.figures import draw_curves
from kgcache.experiments.fingerprints import content_digest
from kgcache.experiments.summary import Results, Summary, group, summarise
from kgcache.experiments.sweep import Record, Sweep, file_name
from kgcache.store.atomic import atomic_write

_RAW = "results.json"
_LEGEND = (
    "A cell is the mean over seeds, with its 95% confidence interval. Differences are paired by seed, and their "
    "p-values have Holm's correction for the number of pairs. A curve's band is one standard deviation over seeds."
)


class Report(NamedTuple):
    page: Path
    summaries: dict[str, Summary]
    """By task."""
    moved_to: Path | None
    """The folder that now holds the files which this report would have overwritten."""


class _Contents(Struct):
    """What `results.json` says of the report that it belongs to."""

    run_files: list[str]
    report_files: dict[str, str]
    """The hash of each, which tells whether a user has edited it."""


def write_report(sweep: Sweep) -> Report:
    """Report the runs that have finished."""
    experiment, records = sweep.experiment, sweep.records()
    tasks = group(records)
    summaries = {task: summarise(results, experiment.pairs()) for task, results in tasks.items()}
    page = [f"# {experiment.title}", f"{len(records)} of {len(sweep.files)} runs have finished. {_LEGEND}"]
    markdown, latex, files = list[str](), list[str](), dict[str, bytes]()
    for task, summary in summaries.items():
        captioned = _tables(experiment, task, summary)
        section = [f"## {tables.markdown_text(task)}", *map(tables.markdown, captioned.values())]
        markdown += section
        latex += [tables.latex(table, caption) for caption, table in captioned.items()]
        image = f"{file_name(task)}.png"
        files[image] = draw_curves(tasks[task], experiment.x_label)
        notes = [*conclusions(summary), *experiment.notes(task), *warnings_of(tasks[task])]
        page += [*section, *map(tables.markdown_text, notes), f"![Learning curves]({image})"]
    page += _settings(experiment, records)
    for name, paragraphs in {"report.md": page, "table.md": markdown, "table.tex": latex}.items():
        files[name] = ("\n\n".join(paragraphs) + "\n").encode()

    contents = _Contents(
        [sweep.files[record.run].name for record in records],
        {name: hashlib.sha256(data).hexdigest() for name, data in files.items()},
    )
    raw = {
        "experiment": experiment.title,
        "settings": experiment.model_dump(mode="json"),
        "summary": summaries,
    }
    files[_RAW] = msgspec.json.encode(raw | msgspec.structs.asdict(contents) | {"runs": records})
    sweep.folder.mkdir(parents=True, exist_ok=True)
    moved_to = _make_room(sweep.folder, contents)
    for name, data in files.items():
        with atomic_write(sweep.folder / name) as file:
            file.write(data)
    return Report(sweep.folder / "report.md", summaries, moved_to)


def conclusions(summary: Summary) -> list[str]:
    """Say in a sentence for each pair of methods which differences are real and which are within noise."""
    pairs: dict[tuple[str, str], dict[str, list[str]]] = {}
    for it in summary.differences:
        if it.adjusted_p is None:
            clause = "one seed cannot tell the difference in {} from noise"
        elif it.verdict in ("higher", "lower"):
            clause = f"it is {it.verdict} in {{}}"
        else:
            clause = "the difference in {} is within noise"
        pairs.setdefault((it.method, it.other), {}).setdefault(clause, []).append(it.metric)
    sentences = []
    for (method, other), clauses in pairs.items():
        said = "; ".join(clause.format(" and ".join(metrics)) for clause, metrics in clauses.items())
        sentences.append(f"Comparing {method} with {other}, {said}.")
    return sentences


def warnings_of(results: Results) -> list[str]:
    said = Counter(
        text for seeds in results.values() for result in seeds.values() for text in result.warnings
    )
    return [f"Warning in {times} of the runs: {text}" for text, times in said.items()]


def _tables(experiment: Experiment, task: str, summary: Summary) -> Mapping[str, tables.Table]:
    published = {method: experiment.published.get((task, method), {}) for method in summary.means}
    subject = f"{experiment.title} ({task})"
    captioned = {f"{subject}: means with 95% confidence intervals.": tables.means_table(summary, published)}
    if summary.differences:
        captioned[f"{subject}: paired differences, with Holm-adjusted p."] = tables.differences_table(summary)
    return captioned


def _settings(experiment: Experiment, records: list[Record]) -> list[str]:
    versions = sorted({f"{name} {version}" for it in records for name, version in it.versions.items()})
    minutes = sum(record.cpu_seconds for record in records) / 60
    return [
        "## Settings",
        f"```json\n{experiment.model_dump_json(indent=2)}\n```",
        f"The runs took {minutes:.1f} CPU minutes with {', '.join(versions)}. "
        f"Every episode is in [{_RAW}]({_RAW}), and the tables are in [table.md](table.md) and [table.tex](table.tex).",
    ]


def _make_room(folder: Path, new: _Contents) -> Path | None:
    """Move aside whatever is in the way, unless it is an unedited report whose runs the new one also has."""
    try:
        old = msgspec.json.decode((folder / _RAW).read_bytes(), type=_Contents)
    except (OSError, msgspec.DecodeError):
        old = None
    in_the_way = [path for name in (*new.report_files, _RAW) if (path := folder / name).exists()]
    if old and set(old.run_files) <= set(new.run_files):
        in_the_way = [
            path
            for path in in_the_way
            if path.name != _RAW and content_digest(path) != old.report_files.get(path.name)
        ]
    if not in_the_way:
        return None
    aside = next(path for number in count(1) if not (path := folder / f"earlier-{number}").exists())
    aside.mkdir()
    for path in in_the_way:
        path.rename(aside / path.name)
    return aside

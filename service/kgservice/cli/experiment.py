"""`kgcache compare` and `kgcache experiment`. Both sweep methods and seeds, and write a report."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kgcache.errors import InvalidInput
from kgservice.cli.output import Json, open_cache, progress_bar, show
from kgservice.cli.training import SOURCES, Changes, Episodes, TensorBoard, hyperparameter_fields, say

if TYPE_CHECKING:
    from kgcache.experiments.experiment import Experiment
    from kgcache.experiments.report import Report
    from kgcache.experiments.sweep import Record

Workers = Annotated[int | None, typer.Option(min=1, help="Local cores to use. Default: all.")]
Ray = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Ray cluster instead.")]


def compare(
    train: Annotated[list[str], typer.Argument(help=f"What to train on. {SOURCES}")],
    test: Annotated[
        list[str] | None,
        typer.Option(help="Held-out games or logs; may be repeated. Default: a tenth of the training logs."),
    ] = None,
    method: Annotated[
        list[str] | None,
        typer.Option(
            help="base (no classes), sum, residual or refined; may be repeated. Default: the first three."
        ),
    ] = None,
    tree: Annotated[
        list[str] | None,
        typer.Option(help="A stored tree, or auto for a WordNet tree of the objects met; may be repeated."),
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, help="How many seeds, counted from 0.")] = 5,
    episodes: Episodes = None,
    changes: Changes = None,
    plays: Annotated[
        int | None,
        typer.Option(min=1, help="Play each test game this often, sampling. Default: once, greedily."),
    ] = None,
    curve_points: Annotated[int, typer.Option(min=0, help="How often to test during training.")] = 5,
    out: Annotated[
        Path, typer.Option(file_okay=False, help="The report's folder, which keeps finished runs.")
    ] = Path("results/compare"),
    tensorboard: TensorBoard = None,
    workers: Workers = None,
    ray: Ray = None,
    as_json: Json = False,
) -> None:
    """Train several methods and trees on your games or logs, and report which differ. Repeat it to resume."""
    _check_workers(workers, ray)
    from kgcache.experiments import tables
    from kgcache.experiments.custom import AUTOMATIC, METHODS, plan
    from kgcache.experiments.report import conclusions
    from kgcache.policy.hyperparameters import Hyperparameters
    from kgcache.validation import validated

    if tensorboard:
        import_module("tensorboard")  # If the extra is missing, say so here and not in a worker.
    trees = {name: None if name == AUTOMATIC else open_cache(name).tree(name) for name in tree or [AUTOMATIC]}
    with progress_bar() as progress:
        comparison = plan(
            train,
            test or (),
            method or METHODS,
            trees,
            progress,
            seeds=seeds,
            training=validated(Hyperparameters, hyperparameter_fields(changes, episodes)),
            plays=plays,
            curve_points=curve_points,
            tensorboard=tensorboard and tensorboard.resolve(),
        )
    for remark in comparison.remarks:
        say(remark)
    report = _sweep(comparison, out, workers, ray)
    [summary] = report.summaries.values()
    if as_json:
        found = {"means": summary.means, "differences": summary.differences}
        show({"runs": len(comparison.runs()), "report": report.page, **found}, as_json)
        return
    header, *rows = tables.means_table(summary, published={})
    show([dict(zip(map(tables.one_line, header), row, strict=True)) for row in rows], as_json)
    for line in ["", *conclusions(summary), f"The report is {report.page}."]:
        typer.echo(tables.one_line(line))


def experiment(
    name: Annotated[str, typer.Argument(help="abstraction, toy, twc or wordcraft.")],
    out: Annotated[
        Path | None,
        typer.Option(
            file_okay=False, help="The report's folder, which keeps finished runs. Default: results/NAME."
        ),
    ] = None,
    settings: Annotated[
        Path | None, typer.Option(help="A TOML file of settings. Default: the published ones.")
    ] = None,
    data: Annotated[
        Path | None, typer.Option(help="The folder of public data (docs/experiments.md).")
    ] = None,
    embeddings: Annotated[Path | None, typer.Option(help="A word2vec or GloVe text file.")] = None,
    task: Annotated[list[str] | None, typer.Option(help="Only this task; may be repeated.")] = None,
    method: Annotated[list[str] | None, typer.Option(help="Only this method; may be repeated.")] = None,
    seeds: Annotated[int | None, typer.Option(min=1, help="How many seeds, counted from 0.")] = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="A small version that takes a minute or two.")
    ] = False,
    workers: Workers = None,
    ray: Ray = None,
    as_json: Json = False,
) -> None:
    """Run one of the paper's experiments, or measure what abstraction is worth. Repeat it to resume."""
    _check_workers(workers, ray)
    from kgcache.experiments.registry import configure

    flags = {"tasks": task, "methods": method, "seeds": seeds}
    # The paths are made absolute, because a worker may have another working directory.
    paths = {key: path.resolve() for key, path in {"data": data, "embeddings": embeddings}.items() if path}
    chosen = configure(
        name, settings, quick, **{key: value for key, value in flags.items() if value}, **paths
    )
    report = _sweep(chosen, out or Path("results", name), workers, ray)
    show({"runs": len(set(chosen.runs())), "report": report.page}, as_json)


def _check_workers(workers: int | None, ray: str | None) -> None:
    if workers and ray:
        raise InvalidInput("Give --workers or --ray, not both: a cluster shares out its own cores.")


def _sweep(chosen: "Experiment", folder: Path, workers: int | None, ray: str | None) -> "Report":
    """Finish the runs, with a line for each, and write the report."""
    from kgcache.experiments.report import write_report
    from kgcache.experiments.sweep import Sweep

    sweep = Sweep(chosen, folder)
    done = len(sweep.records())
    if done:
        say(f"Reusing {done} of {len(sweep.files)} runs from {folder}.")

    def announce(record: "Record") -> None:
        nonlocal done
        done += 1
        run, metrics = record.run, ", ".join(f"{name} {it:.3g}" for name, it in record.result.metrics.items())
        say(f"{done}/{len(sweep.files)} {run.task}, {run.method}, seed {run.seed}: {metrics}")
        for warning in record.result.warnings:
            say(f"Warning: {warning}")

    def write() -> "Report":
        report = write_report(sweep)
        if report.moved_to:
            say(f"The files that this report would have overwritten are now in {report.moved_to}.")
        return report

    try:
        with progress_bar() as progress:
            sweep.finish(workers, ray, progress, announce)
    except BaseException:
        if done:
            say(
                f"The {done} runs that finished are reported in {write().page}. Repeat the command to resume."
            )
        raise
    return write()

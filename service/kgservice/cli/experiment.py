"""`kgcache experiment`: sweep methods and seeds, and write a report."""

from pathlib import Path
from typing import Annotated

import typer

from kgcache.errors import InvalidInput
from kgservice.cli.output import Json, progress_bar, show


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
    workers: Annotated[int | None, typer.Option(min=1, help="Local cores to use. Default: all.")] = None,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Ray cluster instead.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Run one of the paper's experiments, or measure what abstraction is worth. Repeat it to resume."""
    if workers and ray:
        raise InvalidInput("Give --workers or --ray, not both: a cluster shares out its own cores.")
    from kgcache.experiments.registry import configure
    from kgcache.experiments.report import write_report
    from kgcache.experiments.sweep import Sweep

    flags = {"tasks": task, "methods": method, "seeds": seeds}
    # Absolute, because a worker may have another working directory.
    paths = {key: path.resolve() for key, path in {"data": data, "embeddings": embeddings}.items() if path}
    given = {key: value for key, value in flags.items() if value}
    sweep = Sweep(configure(name, settings, quick, **given, **paths), out or Path("results", name))
    try:
        with progress_bar() as progress:
            sweep.finish(workers, ray, progress)
    finally:
        # A sweep that is interrupted still reports what it finished.
        if records := sweep.records():
            show({"runs": len(records), "report": str(write_report(sweep))}, as_json)

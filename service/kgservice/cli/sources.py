"""`kgcache sources`: importing and managing ConceptNet, DBpedia, the encoder and users' ontologies."""

from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kgservice.cli.output import Json, progress_bar, settings, show

if TYPE_CHECKING:
    from kgcache.settings import Settings

app = typer.Typer(
    help="Import, list and refresh the sources that trees are mined from.", no_args_is_help=True
)


Source = Annotated[str, typer.Argument(help="As `sources list` shows it.")]


@app.command("import")
def import_(
    source: Annotated[
        str, typer.Argument(help="conceptnet, dbpedia, encoder, or a name for your own ontology.")
    ],
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            help="Dumps, child/parent lists or OWL, RDFS, SKOS or OBO files, or the encoder's folder. "
            "Default: download the official ones."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Add files to a source, or download its official ones. Imports add up, but there is only one encoder."""
    from kgcache.sources.cache.importing import import_files
    from kgcache.sources.encoder.stored import ENCODER

    if source.lower() == ENCODER:
        return _import_encoder(files or [], as_json)
    with progress_bar() as progress:
        imports = import_files(settings(), source.lower(), files or (), progress)
    if as_json:
        return show(imports, as_json)
    show(
        [{"file": i.name, "edges": i.edges, "skipped": i.skipped, "invalid": i.invalid} for i in imports],
        False,
    )
    for about in imports:
        for fault in about.faults:
            typer.echo(f"{about.name!r}, {fault}", err=True)
    return None


def _import_encoder(paths: list[Path], as_json: bool) -> None:
    from kgcache.sources.encoder.importing import advice, import_encoder

    about = import_encoder(settings(), paths)
    show([about] if as_json else [{"encoder": about.name, "id": about.id}], as_json)
    for line in advice([about]):
        typer.echo(line, err=True)


@app.command("list")
def list_(as_json: Json = False) -> None:
    """List each source's imported files and cached live answers."""
    from kgcache.sources.cache.upkeep import holdings
    from kgcache.store.folder import has_data

    if not has_data(home := settings().home):
        typer.echo(f"There is no data folder at {home} yet, so nothing has been imported.", err=True)
    held = holdings(settings())
    rows: list[tuple[object, ...]] = []
    for of in held:
        rows += [(of.source, "import", i.name, i.edges or None, i.date[:10], i.id) for i in of.imports]
        rows += [(of.source, "live", a.origin, a.edges, a.oldest[:10], None) for a in of.answers]
        if not (of.imports or of.answers):
            rows.append((of.source, "built in" if of.ready else "not imported", *[None] * 4))
    columns = ("source", "kind", "origin", "edges", "date", "id")
    show(held if as_json else [dict(zip(columns, row, strict=True)) for row in rows], as_json)
    for advice in (line for of in held for line in of.advice):
        typer.echo(advice, err=True)


@app.command()
def refresh(
    source: Source,
    older_than: Annotated[
        int, typer.Option(min=0, max=36_500, metavar="DAYS", help="Only older answers.")
    ] = 0,
    as_json: Json = False,
) -> None:
    """Ask the live service again for the answers that are cached. Stored trees do not change."""
    from kgcache.sources.cache import upkeep

    with progress_bar() as progress:
        count = upkeep.refresh(_existing_settings(), source.lower(), timedelta(days=older_than), progress)
    show({"refreshed": count}, as_json)


@app.command()
def remove(
    source: Source,
    origin: Annotated[str, typer.Argument(help="An origin or an id, as `sources list` shows it.")],
) -> None:
    """Take an imported file, or a live service's answers, out of the cache. Stored trees do not change."""
    from kgcache.sources.cache import upkeep

    upkeep.remove(_existing_settings(), source.lower(), origin)


def _existing_settings() -> "Settings":
    from kgcache.store.folder import require_data

    require_data((found := settings()).home)
    return found

"""`kgcache trees`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kgcache.errors import InvalidInput
from kgservice.cli import building, predict, refine, study
from kgservice.cli.output import Json, TreeRef, open_cache, open_existing_cache, show

app = typer.Typer(
    help="Build, inspect, correct and move class trees.", no_args_is_help=True, rich_markup_mode=None
)

app.command()(building.build)
app.command()(building.edit)
app.command("import")(building.import_tree)


@app.command("list")
def list_trees(as_json: Json = False) -> None:
    """List the stored trees."""
    trees = open_cache("default").trees.page()
    columns = ("names", "id", "sources", "objects", "depth", "created")
    show(trees if as_json else [{key: dict(tree)[key] for key in columns} for tree in trees], as_json)


@app.command("show")
def show_tree(
    tree: TreeRef,
    limit: Annotated[int, typer.Option(min=0, help="The most objects to show.")] = 200,
    as_json: Json = False,
) -> None:
    """Describe a tree, and give each object's concept and classes."""
    cache = open_cache(tree)
    found, summary = cache.tree(tree), cache.trees.summary(tree)
    entries = [
        {
            "name": entry.name,
            "concept": entry.concept,
            "guessed": entry.evidence.guessed,
            "classes": [] if entry.kept else [cls.label for cls in found.classes(entry.leaf)],
        }
        for entry in found.objects[:limit]
    ]
    if as_json:
        show({**summary, "entries": entries}, as_json)
        return
    show(summary, as_json)
    typer.echo()
    show([entry | {"guessed": "guess" if entry["guessed"] else ""} for entry in entries], as_json)
    if len(found.objects) > limit:
        typer.echo(
            f"… and {len(found.objects) - limit:,} more: raise --limit, or use `trees export --format table`."
        )


@app.command()
def export(
    tree: TreeRef,
    format: Annotated[
        str | None,
        typer.Option(help="json, csv, table, graphml, dot or skos. [default: by the file's name, or json]"),
    ] = None,
    out: Annotated[Path | None, typer.Option("--out", "-o", help="[default: standard output]")] = None,
) -> None:
    """Write a tree out. JSON imports again with the same id."""
    from kgcache.store.atomic import atomic_write
    from kgcache.trees.formats.exports import FORMATS

    writers = {str(name): each.write for name, each in FORMATS.items()}
    suffixes = {each.suffix: name for name, each in FORMATS.items()} | {f".{name}": name for name in FORMATS}
    chosen = format.lower() if format else suffixes.get(out.suffix.lower() if out else "", "json")
    if chosen not in writers:
        raise InvalidInput(f"There is no format {format!r}. Choose from {', '.join(writers)}.")
    data = writers[chosen](open_cache(tree).tree(tree))
    if out:
        with atomic_write(out) as file:
            file.write(data)
    elif sys.stdout.isatty():
        typer.echo(data.decode(), nl=False)
    else:
        sys.stdout.buffer.write(data)


@app.command()
def delete(tree: TreeRef) -> None:
    """Delete a tree."""
    open_existing_cache().trees.delete(tree)


app.command()(study.diff)
app.command()(study.analyze)
app.command()(predict.predict)
app.command()(refine.refine)

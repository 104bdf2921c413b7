"""`kgcache trees`."""

import re
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from kgcache.errors import InvalidInput
from kgservice.cli import study
from kgservice.cli.output import Json, Replace, TreeRef, open_cache, progress_bar, read_file, show

app = typer.Typer(
    help="Build, inspect, correct and move class trees.", no_args_is_help=True, rich_markup_mode=None
)

_LIST_SUFFIXES = (".txt", ".csv", ".tsv", ".json", ".jsonl")

Names = Annotated[list[str] | None, typer.Argument(help="Object names.", show_default=False)]
Objects = Annotated[
    list[Path] | None, typer.Option(help="A text, CSV or JSON file of object names; - is stdin.")
]
Column = Annotated[str | None, typer.Option(help="The heading of the column that holds the names.")]
Texts = Annotated[list[Path] | None, typer.Option(help="A file of game text to find objects in.")]
Source = Annotated[
    list[str] | None, typer.Option(help="wordnet, conceptnet or dbpedia; repeat it for fallbacks.")
]
Depth = Annotated[int | None, typer.Option(help="The most layers to keep. [default: 6]")]
Collapse = Annotated[str | None, typer.Option(help="auto, none, or the depths to fold, such as 2,3,9-15.")]
Sense = Annotated[list[str] | None, typer.Option(metavar="NAME=CONCEPT", help="Such as bat=wn:bat.n.05.")]
Parent = Annotated[list[str] | None, typer.Option(metavar="NAME=CLASS", help="Move a name or class.")]
Keep = Annotated[list[str] | None, typer.Option(help="A name to leave as it is at every layer.")]
Nouns = Annotated[str | None, typer.Option(help="Which unlisted nouns are mentions: objects or all.")]


@app.command()
def build(
    name: str,
    names: Names = None,
    objects: Objects = None,
    column: Column = None,
    texts: Texts = None,
    base: Annotated[str | None, typer.Option(help="A tree to derive from.")] = None,
    source: Source = None,
    depth: Depth = None,
    collapse: Collapse = None,
    sense: Sense = None,
    parent: Parent = None,
    keep: Keep = None,
    nouns: Nouns = None,
    replace: Replace = False,
    as_json: Json = False,
) -> None:
    """Build the tree NAME from object names, files of them, or game texts."""
    from kgcache import tables

    for given in names or ():
        if Path(given).suffix.lower() in _LIST_SUFFIXES:
            raise InvalidInput(f"{given!r} looks like a file. Give a file of names with --objects.")
    listed = [
        found
        for file in objects or ()
        for found in read_file(file, lambda data: tables.read_names(data, column))
    ]
    spec = {
        "objects": [*(names or ()), *listed],
        "texts": [text for file in texts or () for text in read_file(file, tables.read_texts)],
        "base": base,
        "source": [each.lower() for given in source or () for each in re.split(r"\s*,\s*", given)] or None,
        "depth": depth,
        "collapse": _depths(collapse) if collapse else None,
        "senses": _pairs(sense, "--sense"),
        "parents": _pairs(parent, "--parent"),
        "keep": keep or [],
        "nouns": nouns,
    }
    _build(name, spec, replace, as_json)


@app.command()
def edit(
    tree: TreeRef,
    name: Annotated[str | None, typer.Option(help="The new tree's name. [default: it takes TREE's]")] = None,
    add: Annotated[list[str] | None, typer.Option(help="An object name to add.")] = None,
    objects: Objects = None,
    sense: Sense = None,
    parent: Parent = None,
    keep: Keep = None,
    replace: Replace = False,
    as_json: Json = False,
) -> None:
    """Correct or extend a tree. The result is a new tree; the old one stays under its id."""
    if name is None and not replace and tree == "default":
        raise InvalidInput("Name the corrected tree with --name, or change `default` itself with --replace.")
    if name is None and open_cache().trees.resolve(tree) == tree:
        raise InvalidInput("The corrected tree will have another id. Name it with --name.")
    build(
        name or tree,
        add,
        objects,
        base=tree,
        sense=sense,
        parent=parent,
        keep=keep,
        replace=replace or name is None,
        as_json=as_json,
    )


@app.command("import")
def import_tree(
    name: str,
    file: Annotated[Path, typer.Argument(help="An exported tree, or child,parent pairs as CSV or JSON.")],
    depth: Depth = None,
    collapse: Collapse = None,
    replace: Replace = False,
    as_json: Json = False,
) -> None:
    """Store an exported tree, or a tree of your own, under NAME."""
    from kgcache.tables import read_edges
    from kgcache.trees import document
    from kgcache.trees.tree import Tree

    found = read_file(
        file, lambda data: document.loads(data) if document.is_document(data) else read_edges(data)
    )
    if not isinstance(found, Tree):
        spec = {"edges": found, "depth": depth, "collapse": _depths(collapse) if collapse else None}
        _build(name, spec, replace, as_json)
    elif depth or collapse:
        raise InvalidInput(
            "An exported tree is imported as it is. Change its layers with `trees build --base`."
        )
    else:
        show(open_cache().trees.put(name, found, replace=replace), as_json)


@app.command("list")
def list_trees(as_json: Json = False) -> None:
    """List the stored trees."""
    trees = open_cache().trees.page()
    columns = ("names", "id", "sources", "objects", "depth", "created")
    show(trees if as_json else [{key: dict(tree)[key] for key in columns} for tree in trees], as_json)


@app.command("show")
def show_tree(
    tree: TreeRef,
    limit: Annotated[int, typer.Option(min=0, help="The most objects to show.")] = 200,
    as_json: Json = False,
) -> None:
    """Describe a tree, and give each object's concept and classes."""
    cache = open_cache()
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
        typer.Option(help="json, csv, table, graphml or dot. [default: by the file's name, or json]"),
    ] = None,
    out: Annotated[Path | None, typer.Option("--out", "-o", help="[default: standard output]")] = None,
) -> None:
    """Write a tree out. JSON imports again with the same id."""
    from kgcache.trees.formats import FORMATS

    writers = {str(name): each.write for name, each in FORMATS.items()}
    suffix = out.suffix.lower().lstrip(".") if out else ""
    chosen = format.lower() if format else suffix if suffix in writers else "json"
    if chosen not in writers:
        raise InvalidInput(f"There is no format {format!r}. Choose from {', '.join(writers)}.")
    data = writers[chosen](open_cache().tree(tree))
    (out.write_bytes if out else sys.stdout.buffer.write)(data)


@app.command()
def delete(tree: TreeRef) -> None:
    """Delete a tree."""
    open_cache().trees.delete(tree)


app.command()(study.diff)
app.command()(study.analyze)


def _build(name: str, spec: dict[str, Any], replace: bool, as_json: bool) -> None:
    with progress_bar() as progress:
        summary = open_cache().build(name, replace=replace, progress=progress, **spec)
    show(summary, as_json)


def _pairs(given: list[str] | None, flag: str) -> dict[str, str]:
    for pair in given or ():
        if "=" not in pair:
            raise InvalidInput(f"{flag} takes NAME=VALUE, not {pair!r}.")
    return dict(pair.rsplit("=", 1) for pair in given or ())


def _depths(collapse: str) -> str | list[int]:
    """
    >>> _depths("2, 9-11"), _depths("Auto")
    ([2, 9, 10, 11], 'auto')
    """
    if collapse.lower() in ("auto", "none"):
        return collapse.lower()
    spans = [re.fullmatch(r"\s*(\d{1,2})(?:-(\d{1,2}))?\s*", span) for span in collapse.split(",")]
    if not all(span and int(span[1]) <= int(span[2] or span[1]) for span in spans):
        raise InvalidInput(f"--collapse takes auto, none or depths such as 2,3,9-15, not {collapse!r}.")
    return [depth for span in spans if span for depth in range(int(span[1]), int(span[2] or span[1]) + 1)]

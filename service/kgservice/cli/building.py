"""`kgcache trees build`, `edit` and `import`."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from kgcache.errors import InvalidInput
from kgservice.cli import files
from kgservice.cli.output import Json, Replace, TreeRef, open_cache, progress_bar, show

_LIST_SUFFIXES = (".txt", ".csv", ".tsv", ".json", ".jsonl", ".yaml", ".yml", ".xlsx")

Names = Annotated[list[str] | None, typer.Argument(help="Object names.", show_default=False)]
Objects = Annotated[
    list[Path] | None, typer.Option(help="A text, CSV, Excel, JSON or YAML file of object names; - is stdin.")
]
Texts = Annotated[list[Path] | None, typer.Option(help="A file of game text to find objects in.")]
Source = Annotated[
    list[str] | None,
    typer.Option(help="A source that `kgcache sources list` shows; repeat it to weigh several."),
]
Depth = Annotated[int | None, typer.Option(help="The most layers to keep. [default: 6]")]
Collapse = Annotated[str | None, typer.Option(help="auto, none, or the depths to fold, such as 2,3,9-15.")]
Sense = Annotated[list[str] | None, typer.Option(metavar="NAME=CONCEPT", help="Such as bat=wn:bat.n.05.")]
Parent = Annotated[list[str] | None, typer.Option(metavar="NAME=CLASS", help="Move a name or class.")]
Moves = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME@LAYER=CLASS", help="Move a class as that layer shows it; layer 0 is an object."
    ),
]
MoveBack = Annotated[
    list[str] | None, typer.Option(help="A moved object to put back at its own sense's place.")
]
Keep = Annotated[list[str] | None, typer.Option(help="A name to leave as it is at every layer.")]
Release = Annotated[list[str] | None, typer.Option(help="A kept name to abstract again.")]
Nouns = Annotated[str | None, typer.Option(help="Which unlisted nouns are mentions: objects or all.")]
Sets = Annotated[
    bool | None, typer.Option(help="ConceptNet's classes as the paper's sets of parents, not clusters.")
]


def build(
    name: str,
    names: Names = None,
    objects: Objects = None,
    column: files.Column = None,
    encoding: files.Encoding = None,
    read: files.Read = None,
    texts: Texts = None,
    base: Annotated[str | None, typer.Option(help="A tree to derive from.")] = None,
    source: Source = None,
    depth: Depth = None,
    collapse: Collapse = None,
    sense: Sense = None,
    parent: Parent = None,
    move: Moves = None,
    move_back: MoveBack = None,
    keep: Keep = None,
    release: Release = None,
    nouns: Nouns = None,
    sets: Sets = None,
    dry_run: files.DryRun = False,
    replace: Replace = False,
    as_json: Json = False,
) -> None:
    """Build the tree NAME from object names, files of them, or game texts."""
    refuse_files(names)
    options = files.options(read, encoding=encoding, column=column)
    found = [files.read("objects", file, options) for file in objects or ()]
    found += [files.read("texts", file, files.options(encoding=encoding)) for file in texts or ()]
    if dry_run:
        files.show_previews(found, as_json)
        return
    parsed = [files.parsed(each) for each in found]
    sources = [each.lower() for given in source or () for each in re.split(r"\s*,\s*", given)]
    has_wordnet = "wordnet" in sources or not sources
    spec = _corrections(names, parsed, sense, parent, move, move_back, keep, release, has_wordnet) | {
        "texts": [text for each in parsed for text in each.get("texts", ())],
        "base": base,
        "source": sources or None,
        "depth": depth,
        "collapse": _depths(collapse) if collapse else None,
        "nouns": nouns,
        "sets": sets,
    }
    _build(name, spec, replace, as_json)


def edit(
    tree: TreeRef,
    name: Annotated[str | None, typer.Option(help="The new tree's name. [default: it takes TREE's]")] = None,
    add: Annotated[list[str] | None, typer.Option(help="An object name to add.")] = None,
    objects: Objects = None,
    column: files.Column = None,
    encoding: files.Encoding = None,
    read: files.Read = None,
    sense: Sense = None,
    parent: Parent = None,
    move: Moves = None,
    move_back: MoveBack = None,
    keep: Keep = None,
    release: Release = None,
    preview: Annotated[
        bool, typer.Option("--preview", help="Show what would change; store nothing.")
    ] = False,
    replace: Replace = False,
    as_json: Json = False,
) -> None:
    """Correct or extend a tree. The result is a new tree; the old one stays under its id."""
    refuse_files(add)
    if name is None and not preview:
        if tree == "default" and not replace:
            raise InvalidInput(
                "Name the corrected tree with --name, or change `default` itself with --replace."
            )
        if not (trees := open_cache(tree).trees).has_name(tree):
            trees.digest(tree)  # a mistyped name is reported as such
            raise InvalidInput("The corrected tree will have another id. Name it with --name.")
    options = files.options(read, encoding=encoding, column=column)
    parsed = [files.parsed(files.read("objects", file, options)) for file in objects or ()]
    corrections = _corrections(add, parsed, sense, parent, move, move_back, keep, release)
    if preview:
        _show_effects(open_cache(tree).preview(tree, **corrections), as_json)
    else:
        _build(name or tree, corrections | {"base": tree}, replace or name is None, as_json)


def import_tree(
    name: str,
    file: Annotated[Path, typer.Argument(help="An exported tree, a hierarchy or an ontology; - is stdin.")],
    names: files.Names = None,
    column: files.Column = None,
    parent_column: files.ParentColumn = None,
    direction: files.Direction = None,
    encoding: files.Encoding = None,
    read: files.Read = None,
    depth: Annotated[int | None, typer.Option(help="The most layers to keep. [default: all]")] = None,
    collapse: Collapse = None,
    dry_run: files.DryRun = False,
    replace: Replace = False,
    as_json: Json = False,
) -> None:
    """Store an exported tree, or a hierarchy of your own, under NAME. Its leaves are the objects."""
    from kgcache.trees.tree import Tree

    options = files.options(
        read, encoding=encoding, column=column, parent_column=parent_column, direction=direction
    )
    found = files.read_tree(file, options, names)
    if isinstance(found, Tree):
        if depth or collapse:
            raise InvalidInput(
                "An exported tree is imported as it is. Change its layers with `trees build --base`."
            )
        facts = {"id": found.id, "objects": len(found.objects), "depth": found.depth}
        show(facts if dry_run else open_cache().trees.put(name, found, replace=replace), as_json)
    elif dry_run:
        files.show_previews([found], as_json)
    else:
        spec = {**files.parsed(found), "depth": depth, "collapse": _depths(collapse) if collapse else None}
        _build(name, spec, replace, as_json)


def refuse_files(names: list[str] | None) -> None:
    """A file that is given without --objects would become an object. A mistyped one is known only by its suffix."""
    for name in names or ():
        path = Path(name)
        if path.suffix.lower() in _LIST_SUFFIXES or (path.suffix and path.is_file()):
            raise InvalidInput(f"{name!r} looks like a file. Give a file of names with --objects.")


def _corrections(
    names: list[str] | None,
    parsed: Sequence[Mapping[str, Any]],
    sense: list[str] | None,
    parent: list[str] | None,
    move: list[str] | None,
    move_back: list[str] | None,
    keep: list[str] | None,
    release: list[str] | None,
    has_wordnet: bool = True,
) -> dict[str, Any]:
    """The fields of a spec that `build` and `edit` share. A file's WordNet ids are the senses of its objects."""
    ids = {name: id for each in parsed for name, id in each.get("senses", {}).items() if has_wordnet}
    return {
        "objects": [*(names or ()), *(name for each in parsed for name in each.get("objects", ()))],
        "senses": ids | files.pairs(sense, "--sense"),
        "moves": _moves(parent or [], move or [], move_back or []),
        "keep": keep or [],
        "release": release or [],
    }


def _show_effects(found: dict[str, Any], as_json: bool) -> None:
    columns = "objects", "before", "after", "names"
    show(found if as_json else [{key: each[key] for key in columns} for each in found["effects"]], as_json)
    if not as_json:
        for note in found["notes"]:
            typer.echo(note["text"])
        if not found["effects"]:
            typer.echo("Nothing would change.")


def _build(name: str, spec: dict[str, Any], replace: bool, as_json: bool) -> None:
    with progress_bar() as progress:
        summary = open_cache(*filter(None, [spec.get("base")])).build(
            name, replace=replace, progress=progress, **spec
        )
    show(summary, as_json)


def _moves(parents: list[str], moves: list[str], back: list[str]) -> list[dict[str, object]]:
    """The `moves` of a spec. Each flag gives one, so that two moves of one name are both seen.

    >>> _moves([], ["food@1=user:snack"], [])
    [{'name': 'food', 'layer': 1, 'to': 'user:snack'}]
    """
    found: list[dict[str, object]] = [{"name": name, "layer": 0, "to": None} for name in back]
    for flag, values in ("--parent", parents), ("--move", moves):
        for value in values:
            ((name, target),) = files.pairs([value], flag).items()
            at = re.fullmatch(r"(.+)@(\d+)\s*", name) if flag == "--move" else None
            found.append({"name": at[1] if at else name, "layer": int(at[2]) if at else None, "to": target})
    return found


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

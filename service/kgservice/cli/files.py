"""The flags of the commands that read a user's file, and what they tell the user about how it was read."""

from collections.abc import Sequence, Sized
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from kgcache.errors import InvalidInput
from kgservice.cli.output import read_file, show

if TYPE_CHECKING:
    from kgcache.files.account import Choice, Options
    from kgcache.trees.formats.inputs import Kind, Parsed, Preview
    from kgcache.trees.tree import Tree

Column = Annotated[str | None, typer.Option(help="The heading or number of the column of names.")]
ParentColumn = Annotated[
    str | None, typer.Option(help="The column of parents, or one for each level from the widest: A,B,C.")
]
LabelColumn = Annotated[str | None, typer.Option(help="The column of labels, or a hierarchy's level.")]
Direction = Annotated[str | None, typer.Option(help="child-first or parent-first.")]
Names = Annotated[Path | None, typer.Option(help="A second file, with a name for each id in the first.")]
Encoding = Annotated[str | None, typer.Option(help="Such as cp1252 or utf-16. [default: utf-8]")]
Read = Annotated[
    list[str] | None,
    typer.Option(metavar="OPTION=VALUE", help="Any choice that --dry-run lists, such as header=no."),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only show how the file is read.")]

_OWN_FLAGS = {"edges": ("parent_column", "direction"), "samples": ("label_column",)}
_VALUES_SHOWN = 12


def pairs(given: list[str] | None, flag: str) -> dict[str, str]:
    """The values of a repeated flag that takes NAME=VALUE."""
    found: dict[str, str] = {}
    for pair in given or ():
        name, equals, value = pair.rpartition("=")
        if not equals:
            raise InvalidInput(f"{flag} takes NAME=VALUE, not {pair!r}.")
        if found.setdefault(name, value) != value:
            raise InvalidInput(f"{flag} gives {name!r} both {found[name]!r} and {value!r}. Keep one of them.")
    return found


def options(read: list[str] | None = None, **flags: str | None) -> "Options":
    from kgcache.files.account import Options

    chosen = {option.lower().replace("-", "_"): value for option, value in pairs(read, "--read").items()}
    known = [field.name for field in fields(Options)]
    if unknown := sorted(chosen.keys() - known):
        raise InvalidInput(f"--read has no option {unknown[0]!r}. Choose from {', '.join(known)}.")
    return Options(**chosen | {option: value for option, value in flags.items() if value})


def read(kind: "Kind", path: Path, options: "Options", names: Path | None = None) -> "Preview":
    """Read the file as `kind`. A question about it becomes an error that names the flag which answers it."""
    return read_file(path, lambda data: _answered(kind, data, options, names))


def read_tree(path: Path, options: "Options", names: Path | None) -> "Tree | Preview":
    """An exported tree, or the edges of any other hierarchy."""
    from kgcache.trees.formats import document
    from kgcache.trees.formats.inputs import as_utf8

    def reader(data: bytes) -> "Tree | Preview":
        text = as_utf8(data, options.encoding)
        return (
            document.loads(text) if document.is_document(text) else _answered("edges", data, options, names)
        )

    return read_file(path, reader)


def parsed(found: "Preview") -> "Parsed":
    """Tell the user how the file was read, and return what it gives."""
    for line in (f"Found {found.summary}", *_notes(found)):
        typer.echo(line, err=True)
    return found.parsed or {}


def show_previews(previews: Sequence["Preview"], as_json: bool) -> None:
    """What `--dry-run` prints for each file: the notes, the first and last rows, and the choices."""
    if not previews:
        raise InvalidInput("--dry-run shows how a file is read. Give one with --objects or --texts.")
    if as_json:
        show(previews[0] if len(previews) == 1 else previews, as_json)
        return
    for found in previews:
        typer.echo("\n".join([found.summary, *_notes(found), ""]))
        ((field, rows),) = ((key, rows) for key, rows in (found.parsed or {}).items() if key != "senses")
        titles = {"edges": ("child", "parent"), "samples": ("sample", "label")}.get(field, (field,))
        gap = [["…"] * len(titles)] * (len(cast(Sized, rows)) > len(found.rows + found.last_rows))
        show([dict(zip(titles, row, strict=True)) for row in (*found.rows, *gap, *found.last_rows)], as_json)
        typer.echo()
        show(
            [{"flag": _flag(field, c), "taken": c.taken, "choices": _values(c)} for c in found.choices],
            as_json,
        )


def _answered(kind: "Kind", data: bytes, options: "Options", names: Path | None) -> "Preview":
    from kgcache.lexicon import ENGLISH
    from kgcache.trees.formats.inputs import preview

    found = preview(ENGLISH, kind, data, options, read_file(names, bytes) if names else None)
    if found.question:
        choice = found.choices[-1]
        raise InvalidInput(f"{found.question} {_flag(kind, choice)} chooses among {_values(choice)}.")
    if found.offer == "import":
        raise InvalidInput(found.notes[0])
    return found


def _notes(found: "Preview") -> list[str]:
    offer = ["The file has classes of its own: `kgcache trees import` keeps them."] if found.offer else []
    return [f"Note: {note}" for note in (*found.notes, *offer)]


def _flag(kind: str, choice: "Choice") -> str:
    own = choice.option in ("encoding", "column", *_OWN_FLAGS.get(kind, ()))
    return f"--{choice.option.replace('_', '-')}" if own else f"--read {choice.option}=…"


def _values(choice: "Choice") -> str:
    from kgcache.files.account import some

    return some(choice.values, most=_VALUES_SHOWN)

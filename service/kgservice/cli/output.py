"""What commands share: options, printing and progress bars."""

import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from kgcache.errors import InvalidInput, NotFound
from kgcache.names import escape
from kgcache.progress import Progress
from kgservice.terminal import unescaped

if TYPE_CHECKING:
    from kgcache.cache import KGCache
    from kgcache.settings import Settings

T = TypeVar("T")

TreeRef = Annotated[str, typer.Argument(help="A tree's name or id.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Replace = Annotated[bool, typer.Option("--replace", help="Take the name even if it is in use.")]

_new_folders: set[Path] = set()


def settings() -> "Settings":
    from kgcache.settings import Settings
    from kgcache.validation import validated

    return validated(Settings, {})


def open_cache(*refs: str) -> "KGCache":
    """Open the data folder, and start a new one if there is none.

    `refs` are the trees or policies that the command will read. A new folder would have only those that ship, so
    if the command needs any other, the folder's path is probably mistyped and nothing is created.
    """
    from kgcache import shipped
    from kgcache.cache import KGCache
    from kgcache.store.folder import has_store

    if not has_store(home := settings().home):
        for ref in refs:
            if not shipped.includes(ref):
                lacking = NotFound.among("shipped tree or policy", ref, shipped.NAMES)
                raise NotFound(f"There is no data folder at {home}. Check KGCACHE_HOME or --home. {lacking}")
        if refs and "KGCACHE_HOME" in os.environ:
            _new_folders.add(home)
    return KGCache()


def report_new_folder(*_: object, **__: object) -> None:
    """After a command that only read has succeeded, say if its answer came from a folder that it had to start."""
    while _new_folders:
        typer.echo(f"There was no data folder at {_new_folders.pop()}, so a new one was started.", err=True)


def open_existing_cache() -> "KGCache":
    """Open the data folder for a command that would make no sense on a new one."""
    from kgcache.store.folder import require_data

    require_data(settings().home)
    return open_cache()


def read_file(path: Path, reader: Callable[[bytes], T]) -> T:
    """Apply `reader` to a file's bytes, or to standard input if the path is `-`."""
    try:
        return reader(sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes())
    except InvalidInput as error:
        raise InvalidInput(f"{path}: {error}") from error


def show(data: object, as_json: bool) -> None:
    """Print `data` as JSON or for a person, who gets a table for a list and one line a field for a record."""
    import msgspec

    plain = msgspec.to_builtins(
        data, enc_hook=lambda v: v.model_dump() if hasattr(v, "model_dump") else str(v)
    )
    if as_json:
        typer.echo(msgspec.json.format(msgspec.json.encode(plain)).decode())
    elif isinstance(plain, Mapping):
        width = max(map(len, plain), default=0)
        for key, value in plain.items():
            typer.echo(f"{key:<{width}}  {_cell(value)}".rstrip())
    elif plain:
        _table(plain)


def _table(records: Sequence[Mapping[str, Any]]) -> None:
    rows = [list(records[0]), *([_cell(value) for value in record.values()] for record in records)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        typer.echo("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def _cell(value: object) -> str:
    match value:
        case None | []:
            return "-"
        case float():
            return f"{value:.3f}"
        case list() | tuple():
            return ", ".join(map(_cell, value))
        case dict():
            return "; ".join(f"{key} {_cell(inner)}" for key, inner in value.items())
    return one_line(value)


def one_line(value: object) -> str:
    r"""Spell out whatever is not printable as JSON does. That includes tabs and line ends, which break up a table.

    >>> print(one_line("red\x1b[2J\n"))
    red\u001b[2J\n
    """
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in str(value))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error, which appears once work has taken half a second on a terminal."""
    from tqdm import tqdm

    with tqdm(file=unescaped(sys.stderr), delay=0.5, leave=False, disable=None) as bar:

        def report(stage: str, done: int, total: int | None) -> None:
            if not bar.disable:
                bar.set_description_str(escape(stage), refresh=False)
                bar.total = total
                bar.update(done - bar.n)

        yield report

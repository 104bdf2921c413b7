"""What commands share: options, printing and progress bars."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from kgcache.errors import InvalidInput
from kgcache.progress import Progress

if TYPE_CHECKING:
    from kgcache.cache import KGCache

T = TypeVar("T")

TreeRef = Annotated[str, typer.Argument(help="A tree's name or id.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Replace = Annotated[bool, typer.Option("--replace", help="Take the name even if it is in use.")]


def open_cache() -> "KGCache":
    from kgcache.cache import KGCache

    return KGCache()


def read_file(path: Path, reader: Callable[[bytes], T]) -> T:
    """What `reader` makes of a file, or of standard input for `-`."""
    try:
        return reader(sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes())
    except InvalidInput as error:
        raise InvalidInput(f"{path}: {error}") from error


def show(data: object, as_json: bool) -> None:
    """Print `data` as JSON, or for a person: a list of records as a table, a record as a line for each field."""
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
    # A name must not be able to drive the terminal.
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(value))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error, which appears once work has taken half a second on a terminal."""
    from tqdm import tqdm

    with tqdm(delay=0.5, leave=False, disable=None) as bar:

        def report(stage: str, done: int, total: int | None) -> None:
            if not bar.disable:
                bar.set_description_str(stage, refresh=False)
                bar.total = total
                bar.update(done - bar.n)

        yield report

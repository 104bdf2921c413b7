"""`kgcache abstract`."""

import os
import sys
from typing import Annotated

import typer

from kgservice.cli.output import Json, open_cache, show


def abstract(
    text: Annotated[list[str] | None, typer.Argument(help="The text. [default: standard input]")] = None,
    tree: Annotated[str, typer.Option(help="A tree's name or id.")] = "default",
    only_listed: Annotated[bool, typer.Option("--only-listed", help="Leave unlisted objects alone.")] = False,
    as_json: Json = False,
) -> None:
    """Print a text at every layer of a tree, a line for each."""
    from kgcache.tables import decode

    given = text and text != ["-"]
    data = os.fsencode(" ".join(text or ())) if given else sys.stdin.buffer.read().removesuffix(b"\n")
    answer = open_cache().abstract(decode(data), tree, only_listed)
    if as_json:
        show(answer, as_json)
    else:
        for layer, phi in enumerate(answer["phi"], 1):
            typer.echo(f"φ{layer}  {phi}")

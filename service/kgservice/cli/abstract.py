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
    modifiers: Annotated[
        bool, typer.Option("--modifiers", help="Also abstract listed names that modify another noun.")
    ] = False,
    annotate: Annotated[
        list[int] | None, typer.Option(help="Print the text itself, with this layer's class after each name.")
    ] = None,
    articles: Annotated[bool, typer.Option("--articles", help='Make "a" and "an" suit the class.')] = False,
    as_json: Json = False,
) -> None:
    """Print a text at every layer of a tree, a line for each."""
    from kgcache.files.decoding import decode

    given = text and text != ["-"]
    data = os.fsencode(" ".join(text or ())) if given else sys.stdin.buffer.read().removesuffix(b"\n")
    answer = open_cache(tree).abstract(
        decode(data), tree, only_listed, modifiers=modifiers, annotate=annotate or (), articles=articles
    )
    if as_json:
        show(answer, as_json)
    elif annotate:
        typer.echo(answer["annotated"])
    else:
        for layer, phi in enumerate(answer["phi"], 1):
            typer.echo(f"φ{layer}  {phi}")

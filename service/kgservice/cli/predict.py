"""`kgcache trees predict`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from kgservice.cli import files
from kgservice.cli.building import refuse_files
from kgservice.cli.output import Json, TreeRef, open_cache, show


def predict(
    tree: TreeRef,
    samples: Annotated[Path, typer.Argument(help="Objects with their labels, or a hierarchy.")],
    given: Annotated[
        list[str] | None, typer.Argument(metavar="[OBJECTS]...", help="The names to predict a label for.")
    ] = None,
    objects: Annotated[Path | None, typer.Option(help="A file of more such names.")] = None,
    objects_column: Annotated[str | None, typer.Option(help="The column of names in that file.")] = None,
    encoder: Annotated[bool, typer.Option("--encoder", help="Also use the sentence encoder.")] = False,
    column: files.Column = None,
    label_column: files.LabelColumn = None,
    names: files.Names = None,
    encoding: files.Encoding = None,
    read: files.Read = None,
    dry_run: files.DryRun = False,
    as_json: Json = False,
) -> None:
    """Learn from the labelled SAMPLES, state their rule, and predict a label for each of OBJECTS."""
    refuse_files(given)
    options = files.options(read, encoding=encoding, column=column, label_column=label_column)
    found = [files.read("samples", samples, options, names)]
    if objects:
        found.append(files.read("objects", objects, files.options(encoding=encoding, column=objects_column)))
    if dry_run:
        files.show_previews(found, as_json)
        return
    examples = files.parsed(found[0])["samples"]
    asked = [*(given or ()), *(files.parsed(found[1])["objects"] if objects else ())]
    answer = open_cache(tree).predict(tree, examples, asked, encoder=encoder)
    if as_json:
        show(answer, as_json)
        return
    if asked:
        show(list(map(_row, answer["predictions"])), as_json)
        typer.echo()
    show({"Rule:": answer["rules"][0]["text"]}, as_json)


def _row(prediction: dict[str, Any]) -> dict[str, Any]:
    reason, label = prediction["reason"], prediction["label"]
    like = ", ".join(example["object"] for example in reason["examples"])
    why = "resembles no example" if prediction["novel"] else f"like {like}" if like else None
    return {
        "object": prediction["object"],
        "label": label,
        "probability": prediction["probabilities"][label],
        "why": "is an example" if reason["times_seen"] else why,
    }

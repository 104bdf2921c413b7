"""`kgcache trees diff` and `kgcache trees analyze`."""

from pathlib import Path
from typing import Annotated

import typer

from kgservice.cli import files
from kgservice.cli.output import Json, TreeRef, open_cache, show


def diff(tree: TreeRef, other: TreeRef, as_json: Json = False) -> None:
    """Show what OTHER changes in TREE."""
    from kgcache.trees.measuring.diff import diff

    cache = open_cache(tree, other)
    found = diff(cache.tree(tree), cache.tree(other))
    if as_json:
        show(found, as_json)
        return
    show(
        {"depth": found.depth, "added": found.added, "removed": found.removed, "unchanged": found.unchanged},
        as_json,
    )
    if found.layers:
        typer.echo()
        show(
            [
                {
                    "layer before": m.before,
                    "after": m.after,
                    "pair F1": m.agreement,
                    "regrouped": len(m.regrouped),
                }
                for m in found.layers
            ],
            as_json,
        )
    changes = [
        {
            "name": name,
            "tree": side,
            "concept": place.concept,
            "classes": "kept" if place.kept else place.labels,
        }
        for change in found.changed
        for name, side, place in ((change.name, "before", change.before), ("", "after", change.after))
    ]
    if changes:
        typer.echo()
        show(changes, as_json)


def analyze(
    tree: TreeRef,
    samples: Annotated[Path, typer.Argument(help="Objects or states with their labels, or a hierarchy.")],
    column: files.Column = None,
    label_column: files.LabelColumn = None,
    names: files.Names = None,
    encoding: files.Encoding = None,
    read: files.Read = None,
    dry_run: files.DryRun = False,
    as_json: Json = False,
) -> None:
    """Measure what each layer is worth, in bits, for predicting the samples' labels."""
    from kgcache.text.analysis import analyze

    options = files.options(read, encoding=encoding, column=column, label_column=label_column)
    found = files.read("samples", samples, options, names)
    if dry_run:
        files.show_previews([found], as_json)
        return
    analysis = analyze(open_cache(tree).tree(tree), files.parsed(found)["samples"])
    if as_json:
        show(analysis, as_json)
        return
    rows = [
        {
            "layer": row.layer,
            "classes": row.classes,
            "entropy": row.entropy,
            "information": row.mutual_information,
            "Fano floor": row.fano_floor,
            "prequential bits": row.prequential_bits,
            "Occam bound": "says nothing" if row.vacuous else row.occam_bound,
        }
        for row in analysis.layers
    ]
    show(rows, as_json)
    typer.echo(f"\nUse layer {analysis.best_layer}: its prequential code is the shortest.")
    if analysis.disagreements:
        typer.echo("There, these labels disagree with their class:\n")
        show(analysis.disagreements, as_json)
    if analysis.unabstracted:
        show({"No object found in:": analysis.unabstracted}, as_json)

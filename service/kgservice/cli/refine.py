"""`kgcache trees refine`."""

from pathlib import Path
from typing import Annotated

import typer

from kgservice.cli.output import Json, Replace, TreeRef, open_cache, show


def refine(
    tree: TreeRef,
    name: Annotated[str, typer.Argument(help="The name of the new tree.")],
    transcripts: Annotated[
        list[Path],
        typer.Argument(exists=True, dir_okay=False, help="Files from `kgcache evaluate --transcripts`."),
    ],
    replace: Replace = False,
    as_json: Json = False,
) -> None:
    """Split and merge TREE's finest classes so that they predict the rewarded commands, and store the result."""
    from kgcache.policy.refining import refine_by_reward
    from kgcache.policy.transcripts import read_transcripts
    from kgcache.trees.measuring.diff import diff
    from kgcache.trees.tree import Tree

    cache = open_cache(tree)
    attempts = []  # there are several if another edit of the name finishes first

    def make(base: str | None) -> Tree:
        abstractor = cache.abstractor(base or tree)
        episodes = (episode for path in transcripts for episode in read_transcripts(path))
        refined, edits, bits = refine_by_reward(abstractor, episodes)
        attempts.append((refined, edits, bits, diff(abstractor.tree, refined)))
        return refined

    cache.trees.derive(name, tree, make, replace=replace)
    refined, edits, bits, changes = attempts[-1]
    if as_json:
        show({"tree": refined.id, "bits": bits, "edits": edits, "diff": changes}, as_json)
    elif edits:
        show(edits, as_json)
        typer.echo(f"\nThe prequential code falls from {bits[0]:.1f} to {bits[1]:.1f} bits.")
        typer.echo(
            f"{len(changes.changed)} listed objects change class: see `kgcache trees diff {tree} {name}`."
        )
    else:
        typer.echo(
            f"No split or merge shortens the code of {bits[0]:.1f} bits, so {name} is {tree} unchanged."
        )

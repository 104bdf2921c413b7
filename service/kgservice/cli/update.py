"""`kgcache update`."""

from typing import Annotated

import typer

from kgcache.errors import NotFound
from kgservice.cli.output import open_cache


def update(
    names: Annotated[list[str] | None, typer.Argument(help="Only these, such as default or tidy.")] = None,
) -> None:
    """Take the tree and the policies that this release ships. Those they replace stay under their ids."""
    from kgcache import shipped

    for name in names or ():
        if name not in shipped.NAMES:
            raise NotFound.among("shipped tree or policy", name, shipped.NAMES)
    cache = open_cache()
    old = {
        name: id
        for name, id in shipped.outdated(cache.trees, cache.policies).items()
        if not names or name in names
    }
    shipped.take(cache.trees, cache.policies, old)
    for name, id in old.items():
        typer.echo(f"Replaced {name}. The earlier one is {id}." if id else f"Added {name}.")
    if not old:
        typer.echo("This data folder has what ships already.")

"""`kgcache check`, `backup` and `update`, which look after an existing data folder."""

from pathlib import Path
from typing import Annotated

import typer

from kgcache.errors import DamagedStore, NotFound
from kgservice.cli.output import Json, open_existing_cache, settings, show


def check(
    earlier: Annotated[
        Path | None,
        typer.Option(
            "--from",
            exists=True,
            dir_okay=False,
            help="A kgcache.db that was moved aside, to take back trees and names from.",
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Verify the store, and recover what can be. Exits with 1 if something is lost or a file was damaged."""
    from kgcache import recovery

    home = settings().home
    findings = recovery.check(home, earlier)
    if as_json:
        show([{"mended": each.mended, "detail": each.detail} for each in findings], as_json)
    else:
        lines = [f"{'Mended' if each.mended else 'Not mended'}: {each.detail}" for each in findings]
        typer.echo("\n".join(lines) or f"All that is stored in {home} is sound.")
    if any(each.was_bundle or not each.mended for each in findings):
        raise typer.Exit(1)


def backup(folder: Annotated[Path, typer.Argument(help="A new or empty folder.")]) -> None:
    """Copy the trees, policies and imported sources, even while a server runs. Use the copy as KGCACHE_HOME."""
    from kgcache import recovery
    from kgcache.store.folder import backup

    backup(home := settings().home, folder)
    if faults := recovery.faults(folder):
        raise DamagedStore(
            f"{home} was copied to {folder}, but it is not sound. {' '.join(faults)} "
            "Run `kgcache check`, and then back up again."
        )
    typer.echo(f"Backed up {home} to {folder}, and verified the copy.")


def update(
    names: Annotated[list[str] | None, typer.Argument(help="Only these, such as default or tidy.")] = None,
) -> None:
    """Take the tree and the policies that this release ships. Those they replace stay under their ids."""
    from kgcache import shipped

    for name in names or ():
        if name not in shipped.NAMES:
            raise NotFound.among("shipped tree or policy", name, shipped.NAMES)
    cache = open_existing_cache()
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

"""`kgcache check` and `kgcache backup`."""

from pathlib import Path
from typing import Annotated

import typer

from kgservice.cli.output import Json, open_cache, show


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
    """Verify the store, and recover what can be. Exits with 1 if something is lost or still damaged."""
    from kgcache import recovery
    from kgcache.settings import Settings
    from kgcache.validation import validated

    home = validated(Settings, {}).home
    findings = recovery.check(home, earlier)
    if as_json:
        show([finding._asdict() for finding in findings], as_json)
    else:
        lines = [f"{'Mended' if mended else 'Not mended'}: {detail}" for mended, detail in findings]
        typer.echo("\n".join(lines) or f"All that is stored in {home} is sound.")
    if not all(finding.mended for finding in findings):
        raise typer.Exit(1)


def backup(folder: Annotated[Path, typer.Argument(help="A new folder.")]) -> None:
    """Copy the trees, policies and imported sources, even while a server runs. Use the copy as KGCACHE_HOME."""
    from kgcache.store.backup import backup

    cache = open_cache()
    backup(cache.database, folder)
    typer.echo(f"Backed up {cache.settings.home} to {folder}. `kgcache --home {folder} check` verifies it.")

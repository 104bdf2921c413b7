"""`kgcache policies`."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from kgcache.store.atomic import atomic_write
from kgservice.cli.output import Json, Replace, open_cache, show

app = typer.Typer(help="List, import, export and delete policies.", rich_markup_mode=None)

Policy = Annotated[str, typer.Argument(help="A policy's name or id.")]


@app.callback(invoke_without_command=True)
def _default(context: typer.Context, as_json: Json = False) -> None:
    if context.invoked_subcommand is None:
        list_policies(as_json)


@app.command("list")
def list_policies(as_json: Json = False) -> None:
    """List the stored policies."""
    policies = open_cache().policies.page()
    brief = [
        {"names": p["names"], "id": p["id"], "tree": p["tree"], "created": p["created"]} for p in policies
    ]
    show(policies if as_json else brief, as_json)


@app.command("show")
def show_policy(policy: Policy, as_json: Json = False) -> None:
    """Describe a policy and how it was trained."""
    show(open_cache().policies.summary(policy), as_json)


@app.command("import")
def import_policy(
    name: str,
    bundle: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    replace: Replace = False,
    as_json: Json = False,
) -> None:
    """Check a bundle and store it under NAME."""
    show(open_cache().policies.put(name, bundle, replace=replace), as_json)


@app.command()
def export(
    policy: Policy, out: Annotated[Path, typer.Option("--out", "-o", help="The file to write.")]
) -> None:
    """Write a policy's bundle."""
    with open_cache().policies.path(policy).open("rb") as bundle, atomic_write(out) as file:
        shutil.copyfileobj(bundle, file)


@app.command()
def delete(policy: Policy) -> None:
    """Delete a policy."""
    open_cache().policies.delete(policy)

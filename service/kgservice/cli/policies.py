"""`kgcache policies`."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from kgcache.store.atomic import atomic_write
from kgservice.cli.output import Json, Replace, open_cache, open_existing_cache, progress_bar, show

app = typer.Typer(
    help="List, import, export, analyse and delete policies.", rich_markup_mode=None, no_args_is_help=True
)

Policy = Annotated[str, typer.Argument(help="A policy's name or id.")]


@app.command("list")
def list_policies(as_json: Json = False) -> None:
    """List the stored policies."""
    policies = open_cache("default").policies.page()
    brief = [
        {"names": p["names"], "id": p["id"], "tree": p["tree"], "created": p["created"]} for p in policies
    ]
    show(policies if as_json else brief, as_json)


@app.command("show")
def show_policy(policy: Policy, as_json: Json = False) -> None:
    """Describe a policy and how it was trained."""
    show(open_cache(policy).policies.summary(policy), as_json)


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
    with open_cache(policy).policies.open(policy) as bundle, atomic_write(out) as file:
        shutil.copyfileobj(bundle, file)


@app.command()
def analyze(
    policy: Policy,
    transcripts: Annotated[
        Path,
        typer.Argument(exists=True, dir_okay=False, help="A file from `kgcache evaluate --transcripts`."),
    ],
    seed: Annotated[
        int, typer.Option(min=0, max=2**32 - 1, help="Splits the games and starts the estimators.")
    ] = 0,
    steps: Annotated[
        int, typer.Option(min=10, max=100_000, help="How many steps each estimator is fitted for.")
    ] = 300,
    as_json: Json = False,
) -> None:
    """Estimate what each layer's hidden state says of the object, its classes and the action, in bits."""
    import torch

    from kgcache.policy.probing import probe
    from kgcache.policy.transcripts import read_transcripts

    torch.set_num_threads(1)  # the estimators are too small to gain from more
    with progress_bar() as progress:
        found = probe(open_cache(policy).agent(policy), read_transcripts(transcripts), seed, steps, progress)
    show(found if as_json else found.bounds, as_json)
    if not as_json:
        typer.echo(
            f"\nIn bits, on {found.held_out} of {found.samples} commands, from games that no estimator was fitted to."
            f"\nInfoNCE and MINE are lower bounds, and InfoNCE cannot exceed {found.infonce_ceiling:.2f}."
            "\nThe variable's entropy is an upper bound, and so is CLUB as far as a Gaussian fits the hidden state."
        )


@app.command()
def delete(policy: Policy) -> None:
    """Delete a policy."""
    open_existing_cache().policies.delete(policy)

"""The `kgcache` command."""

import io
import os
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import typer

from kgcache.errors import KGCacheError, MissingExtra
from kgservice.cli import (
    abstract,
    evaluate,
    experiment,
    games,
    policies,
    serve,
    sources,
    train,
    trees,
    update,
    upkeep,
)

_EXTRAS = {
    "torch": "policy",
    "textworld": "games",
    "gymnasium": "games",
    "jericho": "games",
    "textworld_express": "textworld-express",
    "alfworld": "alfworld",
    "scienceworld": "scienceworld",
    "matplotlib": "experiments",
    "joblib": "experiments",
    "ray": "ray",
}

app = typer.Typer(
    no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)
app.command()(serve.serve)
app.command()(abstract.abstract)
app.add_typer(trees.app, name="trees")
app.add_typer(sources.app, name="sources")
app.add_typer(games.app, name="games")
app.command()(train.train)
app.command()(evaluate.evaluate)
app.add_typer(policies.app, name="policies")
app.command()(experiment.experiment)
app.command()(update.update)
app.command()(upkeep.check)
app.command()(upkeep.backup)


def _version(asked: bool) -> None:
    if asked:
        typer.echo(version("kgcache"))
        raise typer.Exit


@app.callback()
def _options(
    home: Annotated[Path | None, typer.Option(help="The data folder. [env: KGCACHE_HOME]")] = None,
    _: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Class trees from knowledge graphs, abstractions of text states, and policies trained on them."""
    if home:
        os.environ["KGCACHE_HOME"] = str(home)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # φ and users' names print whatever the locale
    try:
        sys.exit(app(standalone_mode=False))
    except typer.TyperException as error:
        _misused(error)
    except KGCacheError as error:
        _fail(error)
    except ModuleNotFoundError as error:
        if error.name not in _EXTRAS:
            raise
        _fail(MissingExtra.named(_EXTRAS[error.name]))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else error)


def _misused(error: Any) -> None:
    """One line for a wrong flag or argument. A group called with no command has its help as the message."""
    message = error.format_message()
    if not message.startswith("Usage:"):
        command = error.ctx.command_path if getattr(error, "ctx", None) else "kgcache"
        message = f"Error: {' '.join(message.splitlines()).removesuffix('.')}. See `{command} --help`."
    typer.echo(message, err=True)
    sys.exit(2)


def _fail(message: object) -> None:
    sys.exit(f"Error: {' '.join(str(message).splitlines())}")

"""The `kgcache` command."""

import io
import os
import sys
from collections import Counter
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from kgcache.errors import KGCacheError, MissingExtra
from kgservice.cli import (
    abstract,
    evaluate,
    experiment,
    games,
    output,
    policies,
    serve,
    sources,
    train,
    trees,
    upkeep,
)
from kgservice.terminal import escaped_output, escaping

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
    "scipy": "experiments",
    "tensorboard": "tensorboard",
    "ray": "ray",
}


class _Root(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _refuse_repeated_options(self, args, parent=None, name=ctx.info_name)
        return super().parse_args(ctx, args)


def _refuse_repeated_options(command: Any, args: list[str], parent: Any, name: str) -> None:
    """Typer would keep the last value of an option that takes one, and drop the others without a word."""
    context = typer.Context(command, parent, name, resilient_parsing=True)
    _, rest, given = command.make_parser(context).parse_args(list(args))
    for option, times in Counter(given).items():
        if times > 1 and not option.multiple and (not option.is_flag or option.secondary_opts):
            context.fail(f"{option.opts[0]} takes one value, and was given {times} times")
    if rest and (inner := getattr(command, "commands", {}).get(rest[0])):
        _refuse_repeated_options(inner, rest[1:], context, rest[0])


app = typer.Typer(
    cls=_Root,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(serve.serve)
app.command()(abstract.abstract)
app.add_typer(trees.app, name="trees")
app.add_typer(sources.app, name="sources")
app.add_typer(games.app, name="games")
app.command()(train.train)
app.command()(evaluate.evaluate)
app.add_typer(policies.app, name="policies")
app.command()(experiment.compare)
app.command()(experiment.experiment)
app.command()(upkeep.update)
app.command()(upkeep.check)
app.command()(upkeep.backup)


def _version(asked: bool) -> None:
    if asked:
        typer.echo(version("kgcache"))
        raise typer.Exit


@app.callback(result_callback=output.report_new_folder)
def _options(
    context: typer.Context,
    home: Annotated[Path | None, typer.Option(help="The data folder. [env: KGCACHE_HOME]")] = None,
    _: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Class trees from knowledge graphs, abstractions of text states, and policies trained on them."""
    if home:
        os.environ["KGCACHE_HOME"] = str(home)
    context.with_resource(escaped_output())


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # φ and users' names must print whatever the locale
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    sys.stdout, sys.stderr = escaping(sys.stdout), escaping(sys.stderr)  # for errors and tracebacks too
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

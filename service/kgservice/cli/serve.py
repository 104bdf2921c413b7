"""`kgcache serve`."""

import copy
import os
import signal
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kgservice.cli.output import open_cache, read_file, report_new_folder

if TYPE_CHECKING:
    from kgcache.cache import KGCache
    from kgcache.store.named import NamedStore

_GRACE_SECONDS = 10
_KEEP_ALIVE_SECONDS = 75  # longer than a load balancer keeps an idle connection, or an agent pauses to learn


def serve(
    host: Annotated[str | None, typer.Option(help="The address to bind. [default: 127.0.0.1]")] = None,
    port: Annotated[int | None, typer.Option(help="[default: 8000]")] = None,
    workers: Annotated[int | None, typer.Option(help="Processes to serve with. [default: 1]")] = None,
    read_only: Annotated[bool, typer.Option("--read-only", help="Refuse every write.")] = False,
    preload: Annotated[
        Path | None, typer.Option(help="A folder of exported trees and bundles to store first, by file name.")
    ] = None,
    preload_replace: Annotated[
        bool, typer.Option("--preload-replace", help="Let --preload also take names that users have changed.")
    ] = False,
    allowed_hosts: Annotated[
        str | None,
        typer.Option(help="Further host names to answer to, such as a proxy's, with commas between."),
    ] = None,
    home: Annotated[Path | None, typer.Option(help="The data folder.")] = None,
    access_log: Annotated[bool, typer.Option("--access-log", help="Log every request.")] = False,
) -> None:
    """Serve the API and the tree browser. Each flag is also a KGCACHE_* variable."""
    # This must come before numpy loads. A policy's matrices are small, and more threads only add slow outliers.
    os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"
    import uvicorn

    from kgcache.validation import validated
    from kgservice.access import checks_host, is_loopback
    from kgservice.protocol import Protocol
    from kgservice.settings import ServerSettings

    # Workers are new processes, so flags reach them through the environment.
    flags = {
        "HOST": host,
        "PORT": port,
        "WORKERS": workers,
        "READ_ONLY": read_only or None,
        "PRELOAD": preload,
        "PRELOAD_REPLACE": preload_replace or None,
        "ALLOWED_HOSTS": allowed_hosts,
        "HOME": home,
        "ACCESS_LOG": access_log or None,
    }
    os.environ.update({f"KGCACHE_{key}": str(value) for key, value in flags.items() if value is not None})
    settings = validated(ServerSettings, {})
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # uvicorn raises it again after its last request
    _prepare_store(settings.preload, settings.preload_replace)
    if not (settings.read_only or settings.token or is_loopback(settings.host)):
        typer.echo(f"Read-only: set KGCACHE_TOKEN to allow writes on {settings.host}.", err=True)
    if not checks_host(settings):
        typer.echo(
            "Any host name is served. Set KGCACHE_ALLOWED_HOSTS to keep other web sites out.", err=True
        )

    logs = copy.deepcopy(uvicorn.config.LOGGING_CONFIG)
    logs["loggers"]["kgcache"] = {"handlers": ["default"], "level": "INFO", "propagate": False}
    for formatter in logs["formatters"].values():
        formatter["fmt"] = f"%(asctime)s {formatter['fmt']}"
    for handler in logs["handlers"].values():
        handler["class"] = "kgservice.terminal.LogHandler"
    uvicorn.run(
        "kgservice.app:create_app",
        factory=True,
        host=settings.host,
        port=settings.port,
        workers=settings.workers,
        access_log=settings.access_log,
        log_config=logs,
        use_colors=False,
        proxy_headers=False,
        server_header=False,
        http=Protocol,
        ws="none",
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )


def _prepare_store(preload: Path | None, replace: bool) -> None:
    """This runs before any worker starts, so that a bad store or file gives one line of error."""
    from kgcache import shipped
    from kgcache.store.trees import DEFAULT

    cache = open_cache(DEFAULT)
    for file in sorted(preload.iterdir()) if preload else ():
        if not file.name.startswith("."):  # such as the ._ files that macOS adds to an archive
            with cache.database.write():  # another server on this folder may be taking edits
                _preload(cache, file, replace)
    report_new_folder()
    if names := shipped.outdated(cache.trees, cache.policies):
        typer.echo(
            f"This release ships {', '.join(names)}, and this data folder keeps what it had. "
            "`kgcache update` takes them, and leaves the old ones under their ids.",
            err=True,
        )


def _preload(cache: "KGCache", file: Path, replace: bool) -> None:
    """Store an export or a bundle under its file's name, unless that would undo a user's change to the name."""
    from kgcache.policy.bundle import check
    from kgcache.trees.formats import document

    name = file.stem
    store: NamedStore[Any]
    put: partial[Any]
    if file.suffix.lower() == ".json":
        tree = read_file(file, document.loads)
        store, put = cache.trees, partial(cache.trees.put, name, tree)
        is_same = cache.trees.holds(name, tree)
    elif file.suffix.lower() == ".safetensors":
        store, put = cache.policies, partial(cache.policies.put, name, file)
        is_same = cache.policies.find(name) == check(file).id
    else:
        typer.echo(
            f"{file} was not preloaded, because it is no .json export or .safetensors bundle.", err=True
        )
        return
    earlier = None if is_same else store.find(name)
    if earlier and not (replace or store.is_preloaded(name)):
        typer.echo(
            f"{file} was not preloaded, because {name!r} has been changed in this data folder. "
            "Use --preload-replace to take the name anyway.",
            err=True,
        )
        return
    store.preload(name, partial(put, replace=True))
    if earlier:
        typer.echo(f"{file} replaces {name!r}. The earlier one is {earlier}.", err=True)

"""`kgcache serve`."""

import copy
import os
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from kgservice.cli.output import open_cache, read_file

_GRACE_SECONDS = 10
_KEEP_ALIVE_SECONDS = 75  # longer than load balancers wait, and than an agent pauses to learn


def serve(
    host: Annotated[str | None, typer.Option(help="The address to bind. [default: 127.0.0.1]")] = None,
    port: Annotated[int | None, typer.Option(help="[default: 8000]")] = None,
    workers: Annotated[int | None, typer.Option(help="Processes to serve with. [default: 1]")] = None,
    read_only: Annotated[bool, typer.Option("--read-only", help="Refuse every write.")] = False,
    preload: Annotated[
        Path | None, typer.Option(help="A folder of exported trees and bundles to store first, by file name.")
    ] = None,
    home: Annotated[Path | None, typer.Option(help="The data folder.")] = None,
    access_log: Annotated[bool, typer.Option("--access-log", help="Log every request.")] = False,
) -> None:
    """Serve the API and the tree browser. Each flag is also a KGCACHE_* variable."""
    # Before numpy loads: a policy's products are small, and more threads make their slowest far slower.
    os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"
    import uvicorn

    from kgcache.validation import validated
    from kgservice.access import is_writable
    from kgservice.protocol import Protocol
    from kgservice.settings import ServerSettings

    # Workers are new processes, so flags reach them through the environment.
    flags = {"HOST": host, "PORT": port, "WORKERS": workers, "PRELOAD": preload, "HOME": home}
    switches = {"READ_ONLY": read_only or None, "ACCESS_LOG": access_log or None}
    os.environ.update(
        {f"KGCACHE_{key}": str(value) for key, value in (flags | switches).items() if value is not None}
    )
    settings = validated(ServerSettings, {})
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # uvicorn raises it again once it has drained
    _prepare_store(settings.preload)
    if not is_writable(settings) and not settings.read_only:
        typer.echo(f"Read-only: set KGCACHE_TOKEN to allow writes on {settings.host}.", err=True)

    logs = copy.deepcopy(uvicorn.config.LOGGING_CONFIG)
    logs["loggers"]["kgcache"] = {"handlers": ["default"], "level": "INFO", "propagate": False}
    for formatter in logs["formatters"].values():
        formatter["fmt"] = f"%(asctime)s {formatter['fmt']}"
    uvicorn.run(
        "kgservice.app:create_app",
        factory=True,
        host=settings.host,
        port=settings.port,
        workers=settings.workers,
        access_log=settings.access_log,
        log_config=logs,
        proxy_headers=False,
        server_header=False,
        http=Protocol,
        ws="none",
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )


def _prepare_store(preload: Path | None) -> None:
    """Before any worker starts, so that a bad store or file is one line of error."""
    from kgcache import shipped
    from kgcache.trees.formats import document

    cache = open_cache()
    for file in sorted(preload.iterdir()) if preload else ():
        if file.name.startswith("."):  # such as the ._ files that macOS adds to an archive
            continue
        if file.suffix.lower() == ".json":
            cache.trees.put(file.stem, read_file(file, document.loads), replace=True)
        elif file.suffix.lower() == ".safetensors":
            cache.policies.put(file.stem, file, replace=True)
    if names := shipped.outdated(cache.trees, cache.policies):
        typer.echo(
            f"This release ships {', '.join(names)}, and this data folder keeps what it had. "
            "`kgcache update` takes them, and leaves the old ones under their ids.",
            err=True,
        )

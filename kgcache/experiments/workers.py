"""Where runs are performed: in this process, on local cores or on a Ray cluster."""

import logging
import os
import signal
import socket
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import urlsplit

from kgcache.errors import InvalidInput

T = TypeVar("T")
R = TypeVar("R")


def on_cores(work: Callable[[T], R], items: Sequence[T], cores: int | None) -> Generator[R, None, None]:
    """Yield results as they finish. `cores` defaults to all that this process may use."""
    from joblib import Parallel, cpu_count, delayed

    # Workers ignore Ctrl-C, or each would print a traceback. The parent handles it and stops them.
    parallel = Parallel(
        n_jobs=min(cores or cpu_count(), len(items)),
        return_as="generator_unordered",
        batch_size=1,
        initializer=signal.signal,
        initargs=(signal.SIGINT, signal.SIG_IGN),
    )
    yield from parallel(delayed(work)(item) for item in items)


def on_ray(work: Callable[[T], R], items: Sequence[T], address: str) -> Generator[R, None, None]:
    """Yield results as they finish on the running cluster at `address`."""
    host, port = _endpoint(address)
    if host in ("localhost", "127.0.0.1", "::1"):
        # Ray reads this on import. Without it, Ray replaces loopback with the address that routes to the internet.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    import ray

    try:
        socket.create_connection((host, port), timeout=10).close()  # Ray itself would retry for minutes
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ray.exceptions.RayError) as error:
        raise InvalidInput(
            f"Cannot join the Ray cluster at {address} ({error}). Start one as docs/experiments.md says."
        ) from error
    try:
        # `work` may be any callable, and Ray takes only plain functions.
        task: Any = ray.remote(lambda item: work(item))
        pending = [task.remote(item) for item in items]
        while pending:
            finished, pending = ray.wait(pending)
            yield ray.get(finished[0])
    except ray.exceptions.RayTaskError as error:
        raise error.cause from error
    finally:
        ray.shutdown()


def _endpoint(address: str) -> tuple[str, int]:
    """Refuse what is not a cluster's address. Given "local", for example, Ray would start a cluster of its own."""
    with suppress(ValueError):
        parts = urlsplit(f"//{address}")
        if parts.hostname and parts.port:
            return parts.hostname, parts.port
    raise InvalidInput(f"{address!r} is not a Ray address. Give HOST:PORT, as `ray start --head` prints it.")

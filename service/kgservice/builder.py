"""What runs in a build's own process."""

import multiprocessing
import os
import signal
import threading
import time
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from msgspec import json

from kgcache.cache import KGCache
from kgcache.errors import KGCacheError
from kgcache.progress import Progress
from kgcache.store.jobs import JobStore, failure
from kgcache.trees.spec import TreeSpec

_REPORT_SECONDS = 0.25


class Order(NamedTuple):
    job: str
    name: str
    spec: Path
    """The spec waits on disk, because many large ones may be queued."""
    base: str | None
    """The digest of the spec's base when the build was asked for."""
    replace: bool


def build(home: Path, order: Order, errors: Connection) -> None:
    """Build and store a tree. An error is reported through a pipe, since the store may be what failed."""
    if hasattr(os, "nice"):
        os.nice(10)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server handles Ctrl-C
    threading.Thread(target=_end_with_server, daemon=True).start()
    try:
        cache = KGCache(home, verify=False)
        jobs = JobStore(cache.database)
        spec = TreeSpec.model_validate_json(order.spec.read_bytes())
        progress, finish = _reporter(jobs, order.job), partial(jobs.finish, order.job)
        cache.store(order.name, spec, order.replace, progress, order.base, on_stored=finish)
    except KGCacheError as error:
        errors.send_bytes(json.encode(failure(error)))


def _reporter(jobs: JobStore, job: str) -> Progress:
    due: dict[str, float] = {}

    def report(stage: str, done: int, total: int | None) -> None:
        if time.monotonic() >= due.get(stage, 0):
            jobs.update(job, stage=stage, done=done, total=total)
            due[stage] = time.monotonic() + _REPORT_SECONDS

    return report


def _end_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)

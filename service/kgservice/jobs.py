"""Running builds as jobs. Each has a process of lower priority, so that it does not slow down other requests."""

import hashlib
import logging
import multiprocessing
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from msgspec import json

from kgcache.cache import KGCache
from kgcache.errors import Busy, KGCacheError, NotFound, StoreError
from kgcache.store.jobs import ACTIVE, INTERRUPTED, Failure, Job, JobStore, failure
from kgcache.store.presence import Presence
from kgcache.store.receipts import Receipts
from kgcache.trees.spec import TreeSpec
from kgservice import builder

START_METHOD = "forkserver" if "forkserver" in multiprocessing.get_all_start_methods() else "spawn"
_AT_ONCE = 2
_POLL_SECONDS = 0.1

log = logging.getLogger("kgcache")


class Builds:
    def __init__(self, cache: KGCache, store: JobStore, receipts: Receipts, presence: Presence) -> None:
        self._cache, self._store, self._receipts, self._presence = cache, store, receipts, presence
        self._queue = ThreadPoolExecutor(_AT_ONCE, "build")
        self._stopping = threading.Event()
        self._unrecorded: dict[str, Failure] = {}
        context = multiprocessing.get_context(START_METHOD)
        if START_METHOD == "forkserver":
            context.set_forkserver_preload(["kgservice.cli", "kgservice.warm"])
        self._process = context.Process  # type: ignore[attr-defined]

    def submit(self, name: str, spec: TreeSpec, replace: bool, key: str | None = None) -> str:
        """The id of the job that builds this tree.

        It is a new job, unless the same build is under way or the request with this receipt `key` already has one.
        """
        self._record_endings()
        if earlier := self._job_of(key):
            return earlier
        self._cache.trees.check_free(name, spec, replace)
        base = self._cache.trees.digest(spec.base) if spec.base else None
        text = spec.model_copy(update={"objects": sorted(spec.objects)}).model_dump_json(
            include=set(TreeSpec.model_fields), exclude_defaults=True
        )
        request = hashlib.sha256(json.encode([name, text, base, replace])).hexdigest()
        with self._cache.database.write():
            if earlier := self._job_of(key):  # the first attempt may have been only a moment ahead
                return earlier
            id, is_new = self._store.add(name, request, self._presence.id)
            self._receipts.record(key, id)
        if is_new:
            order = builder.Order(id, name, self._presence.folder / f"{id}.json", base, replace)
            try:
                with self._cache.database.explained():
                    order.spec.write_text(text, encoding="utf-8")
            except KGCacheError as error:
                self._unrecorded[id] = failure(error)
                raise
            self._queue.submit(self._run, order)
        return id

    def get(self, id: str) -> Job:
        self._record_endings()
        return self._store.get(id)

    def page(self, limit: int, offset: int) -> list[Job]:
        self._record_endings()
        return self._store.page(limit, offset)

    def cancel(self, id: str) -> Job:
        self._store.update(id, state="cancelled")
        return self.get(id)

    def stop(self) -> None:
        """End this server's builds; each is recorded as interrupted."""
        self._stopping.set()

    def join(self) -> None:
        self._queue.shutdown()

    def _job_of(self, key: str | None) -> str | None:
        """The job that an earlier attempt began. One that failed stored nothing, so it may be tried again."""
        for id in self._receipts.find(key):
            with suppress(NotFound):
                if self._store.get(id)["state"] != "failed":
                    return str(id)
        return None

    def _record_endings(self) -> None:
        """Fail the jobs whose failure could not be recorded, because their server died or the disk was full."""
        self._store.fail_orphans(self._presence.is_alive)
        for id, error in list(self._unrecorded.items()):
            self._store.fail(id, error)
            self._unrecorded.pop(id, None)

    def _run(self, order: builder.Order) -> None:
        started = time.monotonic()
        try:
            error = self._supervise(order)
        except (KGCacheError, OSError) as fault:
            error = failure(
                fault if isinstance(fault, KGCacheError) else Busy(f"The build could not start: {fault}.")
            )
        order.spec.unlink(missing_ok=True)
        if error:
            try:
                self._store.fail(order.job, error)
            except (StoreError, Busy):
                self._unrecorded[order.job] = error
        outcome = error["detail"] if error else self._store.get(order.job)["state"]
        log.info("build of %r after %.1f s: %s", order.name, time.monotonic() - started, outcome)

    def _supervise(self, order: builder.Order) -> Failure | None:
        if self._stopping.is_set():
            return INTERRUPTED
        if not self._store.update(order.job, state="running"):
            return None
        errors, sender = multiprocessing.Pipe(duplex=False)
        with errors:
            process = self._process(target=builder.build, args=(self._cache.settings.home, order, sender))
            with sender:
                process.start()
            try:
                while not errors.poll(_POLL_SECONDS):
                    if self._stopping.is_set():
                        return INTERRUPTED
                    if self._store.get(order.job)["state"] == "cancelled":
                        return None
                return json.decode(errors.recv_bytes(), type=Failure)
            except EOFError:
                if self._store.get(order.job)["state"] not in ACTIVE:
                    return None
                return Failure(status=500, detail="The build's process died. The server's log may say why.")
            finally:
                process.kill()
                process.join()

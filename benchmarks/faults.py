"""`kill -9` at random points of builds, policy changes and imports, and a full disk. Any loss raises an error.

Starting a server takes far longer than a write does. So most servers are forked from this process, already loaded.
"""

import argparse
import gc
import io
import multiprocessing
import os
import random
import shutil
import signal
import socket
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import RLock, Timer
from time import sleep

import uvicorn
from fastapi import FastAPI
from tqdm import tqdm, trange

from benchmarks.ledger import Ledger
from benchmarks.server import KGCACHE, Server
from kgcache import KGCache, recovery
from kgcache.store.jobs import ACTIVE, JobStore
from kgclient import Client, ServiceError
from kgservice import cli, jobs
from kgservice.app import create_app
from kgservice.protocol import Protocol

_COLD_EVERY = 100  # one server in so many is a whole `kgcache serve`


def until_refused(write: Callable[[Client], None], client: Client) -> ServiceError:
    for _ in range(500):
        try:
            write(client)
        except ServiceError as error:
            return error
    raise RuntimeError("The writes were never refused.")


@contextmanager
def forked(app: FastAPI) -> Iterator[Client]:
    """A server that is killed, with its builds, when the block ends."""

    def serve() -> None:
        os.setpgid(0, 0)
        jobs.START_METHOD = "fork"
        uvicorn.Server(uvicorn.Config(app, http=Protocol, ws="none", log_level="error")).run([listener])

    process = multiprocessing.get_context("fork").Process(target=serve)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        client = Client(f"127.0.0.1:{listener.getsockname()[1]}", retries=0)
        process.start()
    try:
        client.health()
        yield client
    finally:
        assert process.pid
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()  # in case it has no group of its own yet
        process.join()


@contextmanager
def started(home: Path, ledger: Ledger) -> Iterator[Client]:
    with Server(home) as server:
        client = Client(server.url, retries=0)
        ledger.build(client)  # the first build is so slow that every kill would interrupt it
        yield client
        server.kill()


def quietly(arguments: list[str]) -> None:
    with redirect_stdout(io.StringIO()):
        cli.app(arguments, standalone_mode=False)


class KillDelay:
    """A random delay that adapts until two writes in three are cut off, however fast or busy the machine is."""

    def __init__(self) -> None:
        self._longest, self._chance = 0.3, random.Random(0)

    def draw(self) -> float:
        return self._chance.uniform(0, self._longest)

    def adapt(self, finished: bool) -> None:
        self._longest *= 1.1**-2 if finished else 1.1
        if self._longest > 120:
            raise RuntimeError("The writes no longer finish.")


def kills(scratch: Path, rounds: int) -> Counter[str]:
    home, ledger, building, importing = scratch / "home", Ledger(scratch), KillDelay(), KillDelay()
    tqdm.set_lock(RLock())  # tqdm's own lock is shared between forks, and a killed process would keep it
    tqdm.monitor_interval = 0
    library = KGCache(home)
    library.build("warm", texts=["What a server loads, such as a red apple, is loaded here once."])
    library.abstract("put apple in fridge")
    quietly(ledger.import_command(home))
    ledger.audit(home, imported=True)
    app, records = create_app(library), JobStore(library.database)
    gc.freeze()  # otherwise each child would copy the pages that its collections walk
    for number in trange(1, rounds + 1, disable=None, leave=False):
        with (
            ThreadPoolExecutor(2) as pool,
            forked(app) if number % _COLD_EVERY else started(home, ledger) as client,
        ):
            if number == 1:  # so that even a short run has something to lose
                ledger.build(client)
                ledger.change_policy(client)
            ledger.ask(client)
            built = ledger.tally["trees built"]
            importer = multiprocessing.get_context("fork").Process(
                target=quietly, args=[ledger.import_command(home)]
            )
            importer.start()
            (timer := Timer(importing.draw(), importer.kill)).start()
            writers = [pool.submit(until_refused, w, client) for w in (ledger.build, ledger.change_policy)]
            sleep(building.draw())
        importer.join()
        timer.cancel()
        if refusals := [error for writer in writers if (error := writer.result()).status]:
            raise refusals[0]
        if importer.exitcode not in (0, -signal.SIGKILL):
            raise RuntimeError("An import failed.")
        building.adapt(finished=ledger.tally["trees built"] > built)
        importing.adapt(finished=not importer.exitcode)
        ledger.audit(home, imported=not importer.exitcode)
        ledger.tally["builds cut off"] += any(state in records.counts() for state in ACTIVE)
        records.fail_orphans(lambda owner: False)
        ledger.tally.update(["kills", "imports cut off" if importer.exitcode else "imports"])
    if faults := [
        detail for mended, detail, _ in recovery.check(home) if not mended or "only a file" not in detail
    ]:
        raise RuntimeError(f"`kgcache check` found: {faults}")
    return ledger.tally


def full_disk(scratch: Path, disk: Path) -> None:
    home, ledger = disk / "home", Ledger(scratch)
    with Server(home) as server:
        client = Client(server.url, retries=0)
        ledger.build(client)
        with suppress(OSError):
            (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - 100_000))
        print("build:", until_refused(ledger.build, client))
        print("upload:", until_refused(ledger.change_policy, client))
        importer = subprocess.run([*KGCACHE, *ledger.import_command(home)], capture_output=True, text=True)
        print("import:", importer.stderr.strip())
        print("abstract:", client.abstract("put apple in fridge")["phi"][-1])
        (disk / "filler").unlink()
        ledger.build(client)
        ledger.change_policy(client)
    ledger.audit(home)
    print("with room again, writes went on, and all is whole:", dict(ledger.tally))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=1000)
    parser.add_argument(
        "--small-disk", type=Path, help="an empty file system of about 60 MB, which will be filled"
    )
    options = parser.parse_args()
    if options.small_disk and shutil.disk_usage(options.small_disk).total > 1 << 30:
        parser.error("--small-disk is larger than 1 GiB, and would be filled")
    with TemporaryDirectory() as scratch:
        if options.small_disk:
            full_disk(Path(scratch), options.small_disk)
        print("nothing lost, half-written or changed:", dict(kills(Path(scratch), options.rounds)))


if __name__ == "__main__":
    main()

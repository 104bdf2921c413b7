"""`kill -9` at random points of builds, policy changes and imports, and a full disk. Any loss raises an error.

A start takes far longer than a write, so most of the servers are forked from this process, which has all loaded.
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
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import uvicorn
from fastapi import FastAPI
from tqdm import trange

from benchmarks.ledger import Ledger
from benchmarks.server import KGCACHE, Server
from kgcache import KGCache, recovery
from kgcache.store.jobs import ACTIVE, JobStore
from kgclient import Client, ServiceError
from kgservice import cli, jobs
from kgservice.app import create_app
from kgservice.protocol import Protocol

_COLD_EVERY = 50  # one server in so many is a whole `kgcache serve`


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
        os.setsid()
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
        ledger.build(
            client := Client(server.url, retries=0)
        )  # the first is so slow that every kill would cut it
        yield client
        server.kill()


def quietly(arguments: list[str]) -> None:
    with redirect_stdout(io.StringIO()):
        cli.app(arguments, standalone_mode=False)


def seconds(work: Callable[[], object]) -> float:
    began = perf_counter()
    work()
    return perf_counter() - began


def kills(scratch: Path, rounds: int) -> Counter[str]:
    home, ledger, chance = scratch / "home", Ledger(scratch), random.Random(0)
    library = KGCache(home)
    library.build("warm", texts=["What a server loads, such as a red apple, is loaded here once."])
    library.abstract("put apple in fridge")
    app = create_app(library)
    gc.freeze()  # or each child would copy the pages that its collections walk
    with forked(app) as client:  # kills are spread over the time that the writes take on this machine
        ledger.change_policy(client)
        building = seconds(partial(ledger.build, client))
    for _ in range(2):  # the first loads the modules
        importing = seconds(partial(quietly, ledger.import_command(home)))
        ledger.audit(home, imported=True)
    for number in trange(1, rounds + 1, disable=None, leave=False):
        importer = multiprocessing.get_context("fork").Process(
            target=quietly, args=[ledger.import_command(home)]
        )
        with ThreadPoolExecutor(2) as pool:
            with forked(app) if number % _COLD_EVERY else started(home, ledger) as client:
                ledger.ask(client)
                writers = [
                    pool.submit(until_refused, w, client) for w in (ledger.build, ledger.change_policy)
                ]
                sleep(chance.uniform(0, 1.5 * building))
                importer.start()
                sleep(chance.uniform(0, 4 * importing))
            importer.kill()
            importer.join()
        if refusals := [error for writer in writers if (error := writer.result()).status]:
            raise refusals[0]
        if importer.exitcode not in (0, -signal.SIGKILL):
            raise RuntimeError("An import failed.")
        ledger.audit(home, imported=not importer.exitcode)
        counts = JobStore(library.database).counts()
        ledger.tally["builds cut off"] += any(state in counts for state in ACTIVE)
        JobStore(library.database).fail_orphans(lambda owner: False)
        ledger.tally.update(["kills", "imports cut off" if importer.exitcode else "imports"])
    if faults := [
        detail for mended, detail in recovery.check(home) if not mended or "only a file" not in detail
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

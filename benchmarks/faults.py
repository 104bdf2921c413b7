"""`kill -9` at random points of builds, policy uploads and imports, and a full disk. Any loss raises an error."""

import argparse
import random
import shutil
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from time import sleep

from benchmarks.harness import another_policy, made_up_word
from benchmarks.server import KGCACHE, Server
from kgcache import KGCache
from kgcache.lexicon import ENGLISH
from kgcache.policy.bundle import check
from kgcache.settings import Settings
from kgcache.sources.upkeep import holdings
from kgcache.store.jobs import ACTIVE, JobStore
from kgcache.trees import document
from kgclient import Client, ServiceError

EDGES = 20_000


class Ledger:
    """Writes to a server, and keeps what it acknowledged: name → id."""

    def __init__(self, scratch: Path) -> None:
        self.trees: dict[str, str] = {}
        self.policies: dict[str, str] = {}
        self.imports = 0
        self._scratch, self._numbers, self._names = scratch, count(), sorted(ENGLISH.wordnet.object_names())
        self._read: set[str] = set()

    def build(self, client: Client) -> None:
        number = next(self._numbers)
        objects = random.Random(number).sample(self._names, 300)
        self.trees[f"tree {number}"] = client.build(f"tree {number}", objects=objects)["id"]

    def upload(self, client: Client) -> None:
        number = next(self._numbers)
        file = another_policy(self._scratch, number)
        self.policies[f"policy {number}"] = client.put_policy(f"policy {number}", file)["id"]
        file.unlink()

    def start_import(self, home: Path) -> "subprocess.Popen[bytes]":
        number, file = next(self._numbers), self._scratch / "edges.tsv"
        file.write_text("".join(f"{made_up_word(n)}\t{made_up_word(number)}x\n" for n in range(EDGES)))
        command = [*KGCACHE, "--home", str(home), "sources", "import", "conceptnet", str(file)]
        return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)

    def audit(self, home: Path) -> None:
        """All that was acknowledged is there, and all that is there is whole."""
        cache = KGCache(home)
        imports = [each for held in holdings(Settings(home=home)) for each in held.imports]
        faults = [name for name, id in self.trees.items() if cache.trees.find(name) != id]
        faults += [name for name, id in self.policies.items() if cache.policies.find(name) != id]
        faults += [each.name for each in imports if each.edges != EDGES]
        faults += ["an import"] * (self.imports - len(imports))
        trees, policies = {t["id"] for t in cache.trees.page()}, {p["id"] for p in cache.policies.page()}
        faults += [
            id for id in trees - self._read if document.loads(document.dumps(cache.trees.get(id))).id != id
        ]
        faults += [id for id in policies - self._read if check(cache.policies.path(id)).id != id]
        self._read |= trees | policies
        for job in JobStore(cache.database).page(-1, 0):
            if job["state"] not in ACTIVE and (job["state"] == "done") != bool(cache.trees.find(job["name"])):
                faults.append(f"the job for {job['name']}")
        if faults:
            raise RuntimeError(f"Lost or half-written: {faults}")


def until_refused(write: Callable[[Client], None], client: Client) -> ServiceError:
    for _ in range(500):
        try:
            write(client)
        except ServiceError as error:
            return error
    raise RuntimeError("The writes were never refused.")


def kills(scratch: Path, rounds: int) -> dict[str, int]:
    home, ledger, chance = scratch / "home", Ledger(scratch), random.Random(0)
    for _ in range(rounds):
        with Server(home) as server, ThreadPoolExecutor(2) as pool:
            client = Client(server.url, retries=0)
            # A server's first build is slow to start, and every kill would come before it.
            ledger.build(client)
            importer = ledger.start_import(home)
            writers = [pool.submit(until_refused, write, client) for write in (ledger.build, ledger.upload)]
            sleep(chance.uniform(0.3, 3))
            server.kill()
            importer.kill()
            importer.communicate()
            ledger.imports += importer.returncode == 0
            if refusals := [error for writer in writers if (error := writer.result()).status]:
                raise refusals[0]
        ledger.audit(home)
    jobs = JobStore(KGCache(home).database).page(-1, 0)
    return {
        "kills": rounds,
        "builds cut off": sum(job["state"] != "done" for job in jobs),
        "imports cut off": rounds - ledger.imports,
        "trees": len(ledger.trees),
        "policies": len(ledger.policies),
        "imports": ledger.imports,
    }


def full_disk(scratch: Path, disk: Path) -> None:
    home, ledger = disk / "home", Ledger(scratch)
    with Server(home) as server:
        client = Client(server.url, retries=0)
        ledger.build(client)
        with suppress(OSError):
            (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - 200_000))
        print("build:", until_refused(ledger.build, client))
        print("upload:", until_refused(ledger.upload, client))
        print("import:", ledger.start_import(home).communicate()[1].decode().strip())
        print("abstract:", client.abstract("put apple in fridge")["phi"][-1])
        (disk / "filler").unlink()
        ledger.build(client)
        ledger.upload(client)
    ledger.audit(home)
    print(
        f"with room again, writes went on; {len(ledger.trees)} trees and {len(ledger.policies)} policies are whole"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument(
        "--small-disk", type=Path, help="an empty file system of about 30 MB, which will be filled"
    )
    options = parser.parse_args()
    if options.small_disk and shutil.disk_usage(options.small_disk).total > 1 << 30:
        parser.error("--small-disk is larger than 1 GiB, and would be filled")
    with TemporaryDirectory() as scratch:
        if options.small_disk:
            full_disk(Path(scratch), options.small_disk)
        print("nothing lost or half-written:", kills(Path(scratch), options.rounds))


if __name__ == "__main__":
    main()

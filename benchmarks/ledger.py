"""Makes writes of every kind, records which were acknowledged, and checks the data folder against that record."""

import random
import shutil
from collections import Counter
from itertools import count
from pathlib import Path

from benchmarks.harness import another_policy, made_up_word
from kgcache import KGCache
from kgcache.lexicon import ENGLISH
from kgcache.policy.bundle import check
from kgcache.sources.cache.upkeep import holdings
from kgcache.store.jobs import ACTIVE, JobStore
from kgcache.trees.formats import document
from kgclient import Client

EDGES = 1_000
_BUNDLES, _POLICY_NAMES = 6, 4


class Ledger:
    def __init__(self, scratch: Path) -> None:
        self.tally = Counter[str]()
        self._scratch, self._numbers, self._names = scratch, count(), sorted(ENGLISH.wordnet.object_names())
        files = [another_policy(scratch, number) for number in range(_BUNDLES)]
        self._bundles = {check(file).id: file.read_bytes() for file in files}
        self._trees: dict[str, str] = {}
        # The ids that each name may point at. There are two while a write has not been acknowledged.
        self._policies: dict[str, set[str | None]] = {f"policy {n}": {None} for n in range(_POLICY_NAMES)}
        self._answers: dict[str, object] = {}
        self._read: set[str] = set()

    def build(self, client: Client) -> None:
        name = f"tree {next(self._numbers)}"
        self._trees[name] = client.build(name, objects=self._objects(name))["id"]
        self.tally["trees built"] += 1

    def change_policy(self, client: Client) -> None:
        """Pick a name at random, and either upload a bundle under it or delete it."""
        chance = random.Random(next(self._numbers))
        name, id = chance.choice(list(self._policies)), chance.choice(list(self._bundles))
        deleting = None not in self._policies[name] and chance.random() < 0.4
        self._policies[name].add(None if deleting else id)
        if deleting:
            client.delete_policy(name)
        else:
            (file := self._scratch / "upload.safetensors").write_bytes(self._bundles[id])
            client.put_policy(name, file)
        self._policies[name] = {None if deleting else id}
        self.tally["policies deleted" if deleting else "policies uploaded"] += 1

    def ask(self, client: Client) -> None:
        """Check that trees still answer as they did when they were first asked."""
        for name in (
            *list(self._trees)[-1:],
            *random.sample(list(self._answers), min(len(self._answers), 1)),
        ):
            answer = client.abstract(f"Put the {self._objects(name)[0]} by the apple.", name)
            self.tally["answers compared"] += name in self._answers
            if self._answers.setdefault(name, answer) != answer:
                raise RuntimeError(f"{name} answers otherwise than it did.")

    def import_command(self, home: Path) -> list[str]:
        """The arguments of `kgcache` that import a new file of edges."""
        number, file = next(self._numbers), self._scratch / "edges.tsv"
        file.write_text("".join(f"{made_up_word(n)}\t{made_up_word(number)}x\n" for n in range(EDGES)))
        return ["--home", str(home), "sources", "import", "conceptnet", str(file)]

    def audit(self, home: Path, imported: bool = False) -> None:
        """Check that every acknowledged write is there, and that nothing is half-written."""
        cache = KGCache(home)
        named = dict(cache.database.rows("SELECT name, id FROM tree_names"))
        faults = [name for name, id in self._trees.items() if named.get(name) != id]
        for name, allowed in self._policies.items():
            self._policies[name] = {cache.policies.find(name)}
            faults += [name] * (not self._policies[name] <= allowed)
        for id in set(cache.trees.ids()) - self._read:
            faults += [id] * (document.loads(cache.trees.read(id)).id != id)
            self._read.add(id)
        files = {file.stem: file for file in cache.policies.folder.glob("*.safetensors")}
        faults += [id for id in cache.policies.ids() if id not in files]
        faults += [id for id in files.keys() & self._bundles if files[id].read_bytes() != self._bundles[id]]
        for job in JobStore(cache.database).page(20, 0):
            if job["state"] not in ACTIVE and (job["state"] == "done") != (job["name"] in named):
                faults.append(f"the job for {job['name']}")
        sizes = [each.edges for held in holdings(cache.settings) for each in held.imports]
        faults += ["an import"] * (sizes != [EDGES] and (imported or bool(sizes)))
        for folder in ("sources", "inventory"):  # or each audit would read all the earlier imports
            shutil.rmtree(home / folder, ignore_errors=True)
        if faults:
            raise RuntimeError(f"Lost or half-written: {faults}")

    def _objects(self, name: str) -> list[str]:
        return random.Random(name).sample(self._names, 20)

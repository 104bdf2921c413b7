"""Verifying a data folder, and recovering what can be. Nothing that might still be read is deleted."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from kgcache import shipped
from kgcache.errors import DamagedStore, InvalidInput, NotFound
from kgcache.policy import bundle
from kgcache.policy.stored import StoredPolicies
from kgcache.store import salvage
from kgcache.store.database import Database
from kgcache.store.jobs import JobStore
from kgcache.store.named import NamedStore
from kgcache.store.schema import FILE, MIGRATIONS
from kgcache.store.trees import DEFAULT
from kgcache.trees.default import default_tree
from kgcache.trees.stored import StoredTrees
from kgcache.trees.tree import Tree


class Finding(NamedTuple):
    mended: bool
    detail: str


def check(home: Path, earlier: Path | None = None) -> list[Finding]:
    """Read all that is stored under `home`. `earlier` is a database, such as one moved aside, to add from."""
    if not home.is_dir():
        raise NotFound(f"There is no data folder at {home}. Set KGCACHE_HOME, or pass --home.")
    findings, sources = [], [earlier] if earlier else []
    try:
        salvage.verify(Database(home / FILE, MIGRATIONS, verify=False))
    except DamagedStore:
        sources.append(kept := salvage.rebuild(home / FILE))
        detail = f"{FILE} was damaged, and is made anew from what could be read. Restart any server on it."
        findings.append(Finding(True, f"{detail} The damaged file is kept as {kept.name}."))
    for source in sources:
        if not salvage.names_in(source):
            findings.append(Finding(False, f"No name can be read in {source.name}: it may have held more."))
    return findings + list(_Check(Database(home / FILE, MIGRATIONS)).run(sources))


class _Check:
    def __init__(self, database: Database) -> None:
        self._database, self._trees = database, StoredTrees(database)
        self._policies = StoredPolicies(database, self._trees)

    def run(self, sources: list[Path]) -> Iterator[Finding]:
        yield from self._unowned_bundles()  # first, so that the names in `sources` have them to point at
        for source in sources:
            if added := salvage.merge(source, self._database):
                yield Finding(True, f"{added:,} rows of trees, policies and names came from {source.name}.")
        for id, edition in self._trees.editions():
            with suppress(NotFound):  # deleted meanwhile
                yield from self._tree(id, edition)
        for id in self._policies.ids():
            with suppress(NotFound):
                yield from self._policy(id)
        yield from self._names(sources)
        try:
            JobStore(self._database).page(-1, 0)
        except DamagedStore:
            JobStore(self._database).forget_ended()
            yield Finding(True, "The record of past builds was damaged, and starts afresh.")

    def _unowned_bundles(self) -> Iterator[Finding]:
        for file in sorted(self._policies.folder.glob("*.safetensors")):
            with self._database.write():  # so that no upload or deletion is half-way
                if self._policies.find(file.stem) or not file.exists():
                    continue
                try:
                    known = len(self._policies)
                    id = self._policies.put(None, file)["id"]
                except InvalidInput:
                    found = [
                        Finding(False, f"{file} is no sound bundle, and no policy's. It was left as it is.")
                    ]
                else:
                    detail = f"The policy {id} was only a file, and is stored again under its id."
                    detail += f" If {FILE} was moved aside, --from takes back its names and trees."
                    found = [Finding(True, detail)] * (len(self._policies) - known)
            yield from found

    def _tree(self, id: str, edition: str) -> Iterator[Finding]:
        try:
            if self._trees.mend(id, edition):
                yield Finding(True, f"The summary of the tree {id} is written anew.")
        except DamagedStore:
            if copy := next((tree for tree in self._copies(id) if tree.id == id), None):
                self._trees.restore(edition, copy)
                yield Finding(
                    True, f"The tree {id} was damaged, and is restored from a copy that answers alike."
                )
            else:
                names = self._trees.label(id)
                yield Finding(False, f"The tree {names} is damaged. Build or import it again, or delete it.")

    def _copies(self, id: str) -> Iterator[Tree]:
        """Where else a tree may be: in another edition, in a bundle, or in the package."""
        for edition in (edition for owner, edition in self._trees.editions() if owner == id):
            with suppress(DamagedStore):
                yield self._trees.get(edition)
        for policy in self._trees.users(id):
            with suppress(DamagedStore):
                yield self._policies.bundle(self._policies.resolve(policy)).manifest.tree
        yield default_tree()
        yield from (bundle.check(file).tree for file in shipped.POLICIES.values())

    def _policy(self, id: str) -> Iterator[Finding]:
        try:
            if self._policies.mend(id):
                yield Finding(True, f"The summary or the tree of the policy {id} is written anew.")
        except DamagedStore:
            if copy := next(
                (file for file in shipped.POLICIES.values() if bundle.check(file).id == id), None
            ):
                self._policies.put(None, copy)
                yield Finding(
                    True, f"The file of the policy {id} was damaged, and is restored from the package."
                )
            else:
                fault = f"The file of the policy {self._policies.label(id)} is damaged or missing."
                yield Finding(False, f"{fault} Import it again, or delete it.")

    def _names(self, sources: list[Path]) -> Iterator[Finding]:
        stores: dict[str, NamedStore[Any]] = {"tree": self._trees, "policy": self._policies}
        loose = [(kind, name) for kind, store in stores.items() for name in store.drop_loose_names()]
        if not self._trees.find(DEFAULT):
            missing = [DEFAULT, *(name for name in shipped.POLICIES if not self._policies.find(name))]
            shipped.take(self._trees, self._policies, missing)
            yield Finding(True, f"The store lacked {', '.join(missing)}, and has the package's.")
        for kind, name in sorted(
            {*loose, *(each for source in sources for each in salvage.names_in(source))}
        ):
            if not stores[kind].find(name):
                yield Finding(False, f"The {kind} {name!r} is lost. Take it from a backup, or make it again.")

"""Verifying a data folder, and recovering what can be. Nothing that might still be read is deleted."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from kgcache import shipped
from kgcache.errors import DamagedStore, InvalidInput, NotFound
from kgcache.policy import bundle
from kgcache.policy.stored import StoredPolicies
from kgcache.sources.encoder.stored import StoredEncoder
from kgcache.store import inventory, salvage
from kgcache.store.connections import connect
from kgcache.store.database import Database
from kgcache.store.dbfile import identity
from kgcache.store.folder import IMPORTS, LIVE_ANSWERS, has_store, open_store, require_data
from kgcache.store.jobs import JobStore
from kgcache.store.locks import unforked
from kgcache.store.named import NamedStore
from kgcache.store.schema import FILE, MIGRATIONS
from kgcache.store.trees import DEFAULT
from kgcache.trees.default import default_tree
from kgcache.trees.stored import StoredTrees
from kgcache.trees.tree import Tree


class Finding(NamedTuple):
    mended: bool
    detail: str
    was_bundle: bool = False
    """Whether a bundle's file was damaged or missing. That fails the check even if the package had a copy."""


def check(home: Path, earlier: Path | None = None) -> list[Finding]:
    """Read everything under `home` and mend what can be mended. `earlier` is a database to take rows back from."""
    if not (earlier and home.is_dir()):
        require_data(home)
    findings = [Finding(False, fault) for fault in _source_faults(home)]
    if not earlier and not has_store(home):
        if not _has_bundles(home):
            return findings  # the folder has only imports
        detail = f"{FILE} was missing or empty, and all trees and names with it. Take it from a backup"
        findings.append(Finding(False, f"{detail}, or give it to --from if it was moved aside."))
    if not earlier and _is_old_and_sound(home):
        return findings  # it may be a backup, which the release that wrote it must still be able to open
    databases = [earlier] if earlier else []
    try:
        salvage.verify(open_store(home))
    except DamagedStore:
        databases.append(kept := salvage.rebuild(home / FILE))
        detail = f"{FILE} was damaged, and is made anew from what could be read. Restart any server on it."
        findings.append(Finding(True, f"{detail} The damaged file is kept as {kept.name}."))
    for database in databases:
        if not salvage.names_in(database):
            findings.append(Finding(False, f"No name can be read in {database.name}: it may have held more."))
    return findings + list(_Check(open_store(home, verify=False)).run(databases))


def faults(home: Path) -> list[str]:
    """What is damaged or missing under `home`. Nothing is changed, whichever release wrote the folder."""
    return [*_store_faults(home), *_source_faults(home)]


def _is_old_and_sound(home: Path) -> bool:
    try:
        return Database(home / FILE, MIGRATIONS, migrate=False).outdated and not list(_store_faults(home))
    except DamagedStore:
        return False


def _has_bundles(home: Path) -> bool:
    """A new store is given bundles, so they show that a database which is missing once existed."""
    return any(home.glob("policies/*.safetensors"))


def _store_faults(home: Path) -> Iterator[str]:
    if not has_store(home):
        if _has_bundles(home):
            yield f"{FILE} is missing or empty."
        return
    with TemporaryDirectory() as scratch:  # a copy is read, because reading may need a migration
        Database(home / FILE, MIGRATIONS, migrate=False).copy(Path(scratch, FILE))
        with closing(Database(Path(scratch, FILE), MIGRATIONS)) as database:
            policies = StoredPolicies(database, trees := StoredTrees(database))
            policies.folder = home / "policies"
            try:
                salvage.verify(database)
                trees.page(), policies.page()  # these raise if a summary is damaged
            except DamagedStore:
                yield f"{FILE} is damaged."
            for name in (*trees.drop_dangling_names(), *policies.drop_dangling_names()):
                yield f"What {name!r} stood for is lost."
            for id, edition in trees.editions():
                try:
                    trees.mend(id, edition)
                except DamagedStore:
                    yield f"The tree {trees.label(id)} is damaged."
            for id in policies.ids():
                try:
                    policies.bundle(id)
                except DamagedStore:
                    yield f"The file of the policy {policies.label(id)} is damaged or missing."


def _source_faults(home: Path) -> Iterator[str]:
    for path in sorted(home.glob(IMPORTS)):
        if not _is_intact(path) and path.exists():
            source = path.parent.name
            yield (
                f"The import {path.stem} of the source {source} is damaged. "
                f"Run `kgcache sources remove {source} {path.stem}` and import its file again."
            )
    for path, origin in inventory.missing(home):
        source = path.parent.name
        yield (
            f"The import {origin!r} of the source {source} is missing. "
            f"Import it again, or run `kgcache sources remove {source} {path.stem}` to do without it."
        )
    for path in sorted(home.glob(LIVE_ANSWERS)):
        if identity(path) and not _is_intact(path, in_use=True):
            yield f"{path} is damaged. Delete it: it holds only the cached answers of a live service."
    try:
        StoredEncoder(home).verify()
    except DamagedStore as error:
        yield str(error)


def _is_intact(path: Path, in_use: bool = False) -> bool:
    """Whether SQLite finds a file sound. It overlooks a last page that is cut short, so the size is checked too."""
    try:
        with unforked(), closing(connect(path, "ro")) as connection:
            verdict, pages, page_bytes = (
                connection.execute(f"PRAGMA {pragma}").fetchone()[0]
                for pragma in ("integrity_check(1)", "page_count", "page_size")
            )
        return bool(verdict == "ok" and (in_use or 0 < pages * page_bytes == path.stat().st_size))
    except (sqlite3.DatabaseError, OSError):
        return False


class _Check:
    def __init__(self, database: Database) -> None:
        self._database, self._trees = database, StoredTrees(database)
        self._policies = StoredPolicies(database, self._trees)

    def run(self, databases: list[Path]) -> Iterator[Finding]:
        yield from self._unowned_bundles()  # first, so that recovered names have something to point at
        for database in databases:
            if added := salvage.merge(database, self._database):
                yield Finding(True, f"{added:,} rows of trees, policies and names came from {database.name}.")
        for id, edition in self._trees.editions():
            with suppress(NotFound):  # deleted meanwhile
                yield from self._tree(id, edition)
        for id in self._policies.ids():
            with suppress(NotFound):
                yield from self._policy(id)
        yield from self._names(databases)
        try:
            JobStore(self._database).page(-1, 0)
        except DamagedStore:
            JobStore(self._database).forget_ended()
            yield Finding(True, "The record of past builds was damaged, and starts afresh.")

    def _unowned_bundles(self) -> Iterator[Finding]:
        for file in sorted(self._policies.folder.glob("*.safetensors")):
            with self._database.write():  # so that no upload or deletion is in progress
                if self._policies.find(file.stem) or not file.exists():
                    continue
                finding = self._adopt(file)
            if finding:
                yield finding

    def _adopt(self, file: Path) -> Finding | None:
        """Store a bundle that the database does not know. A mere copy of a stored one is not worth reporting."""
        known = len(self._policies)
        try:
            id = self._policies.put(None, file)["id"]
        except InvalidInput:
            return Finding(
                False, f"{file} is not a valid bundle, and no policy uses it. It was left as it is."
            )
        if len(self._policies) == known:
            return None
        return Finding(True, f"The policy {id} was only a file, and is stored again under its id.")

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
        """Trees that may be copies of a damaged one: its other editions, those in bundles, and those that ship."""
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
                fault = f"The file of the policy {self._policies.label(id)} was damaged or missing"
                yield Finding(True, f"{fault}, and is restored from the package.", was_bundle=True)
            else:
                fault = f"The file of the policy {self._policies.label(id)} is damaged or missing."
                yield Finding(False, f"{fault} Import it again, or delete it.")

    def _names(self, databases: list[Path]) -> Iterator[Finding]:
        stores: dict[str, NamedStore[Any]] = {"tree": self._trees, "policy": self._policies}
        dangling = [(kind, name) for kind, store in stores.items() for name in store.drop_dangling_names()]
        if not self._trees.find(DEFAULT):
            missing = [DEFAULT, *(name for name in shipped.POLICIES if not self._policies.find(name))]
            shipped.take(self._trees, self._policies, missing)
            yield Finding(True, f"The store lacked {', '.join(missing)}, and took what ships.")
        for kind, name in sorted(
            {*dangling, *(each for database in databases for each in salvage.names_in(database))}
        ):
            if not stores[kind].find(name):
                yield Finding(False, f"The {kind} {name!r} is lost. Take it from a backup, or make it again.")

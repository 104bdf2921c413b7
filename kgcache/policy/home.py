"""Reach the stored trees and policies from the library, by the same data folder that `KGCache` opens."""

from pathlib import Path

from kgcache.errors import Conflict
from kgcache.policy.bundle import SHIPPED
from kgcache.policy.stored import StoredPolicies
from kgcache.settings import Settings
from kgcache.store.database import Database
from kgcache.store.schema import FILE, MIGRATIONS
from kgcache.store.trees import DEFAULT
from kgcache.trees.default import default_tree
from kgcache.trees.stored import StoredTrees
from kgcache.trees.tree import Tree


def stored_tree(name: str) -> Tree:
    trees = StoredTrees(_database(None))
    # A new folder gets its default tree only when `KGCache` first opens it.
    return default_tree() if name == DEFAULT and not trees.find(name) else trees.get(name)


def store_policy(name: str, bundle: Path, replace: bool, home: Path | str | None) -> None:
    trees = StoredTrees(database := _database(home))
    if not trees.find(DEFAULT) and name in {file.stem for file in SHIPPED.iterdir()}:
        raise Conflict(f"A new data folder gives the name {name!r} to a shipped policy. Choose another name.")
    StoredPolicies(database, trees).put(name, bundle, replace=replace)


def _database(home: Path | str | None) -> Database:
    return Database(Path(home or Settings().home).expanduser() / FILE, MIGRATIONS, verify=False)

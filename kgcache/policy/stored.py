"""Policies in the store."""

from pathlib import Path

from kgcache.store.database import Database
from kgcache.store.policies import PolicyStore, PolicySummary
from kgcache.trees.stored import StoredTrees


class StoredPolicies(PolicyStore):
    def __init__(self, database: Database, trees: StoredTrees) -> None:
        super().__init__(database)
        self._trees = trees

    def put(self, name: str, bundle: Path, *, replace: bool = False) -> PolicySummary:
        """Check `bundle`, then store it with its tree and point `name` at it."""
        from kgcache.policy.bundle import check  # it loads numpy, which abstracting does without

        manifest = check(bundle)
        with self._database.write():
            self._trees.put(None, manifest.tree)
            return self.write(name, manifest.id, bundle, manifest.tree.id, manifest.summary(), replace)

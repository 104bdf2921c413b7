"""Policies in the store."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from kgcache.errors import DamagedStore, InvalidInput
from kgcache.store.database import Database
from kgcache.store.policies import PolicyStore, PolicySummary
from kgcache.trees.stored import StoredTrees

if TYPE_CHECKING:
    from kgcache.policy.bundle import Bundle


class StoredPolicies(PolicyStore):
    def __init__(self, database: Database, trees: StoredTrees) -> None:
        super().__init__(database)
        self._trees = trees

    def put(self, name: str | None, bundle: Path, *, replace: bool = False) -> PolicySummary:
        """Check `bundle`, then store it with its tree and point `name` at it. That mends a damaged copy."""
        from kgcache.policy.bundle import check

        manifest = check(bundle)
        with self._database.write():
            self._trees.put(None, manifest.tree)
            return self.write(name, manifest.id, bundle, manifest.tree.id, manifest.summary(), replace)

    def bundle(self, id: str) -> "Bundle":
        """What is stored under `id`, checked."""
        from kgcache.policy.bundle import load

        try:
            found = load(self._file(id))
        except InvalidInput as error:
            raise self._unreadable(id) from error
        if found.manifest.id != id:
            raise self._unreadable(id)
        return found

    def mend(self, id: str) -> bool:
        """Check a policy's file, and store it again if its row or its tree is wrong. Returns whether one was."""
        manifest = self.bundle(id).manifest
        with self._database.write():
            with suppress(DamagedStore):
                if self.summary(id)["tree"] == self._trees.find(manifest.tree.id):
                    return False
            self.put(None, self._file(id))
        return True

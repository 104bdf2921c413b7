"""Policies in the store."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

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
        """Check `bundle`, then store it with its tree and point `name` at it. This also repairs a damaged copy."""
        from kgcache.policy.bundle import check

        manifest = check(bundle)
        with self._database.write():
            self._trees.put(None, manifest.tree)
            return self.write(name, manifest.id, bundle, manifest.tree.id, manifest.summary(), replace)

    def bundle(self, id: str) -> "Bundle":
        """Load and check the bundle that is stored under `id`."""
        if found := self._sound(id):
            return found
        with self._database.write():  # look again under the lock, in case it was being deleted or stored
            if found := self._sound(id):
                return found
            raise self._unreadable(id)

    def open(self, ref: str) -> BinaryIO:
        """Check the stored bundle and open it. The open file stays readable even if the policy is deleted."""
        self.bundle(id := self.resolve(ref))
        try:
            return self._file(id).open("rb")
        except FileNotFoundError:
            raise self._deleted(ref) from None

    def mend(self, id: str) -> bool:
        """Check a policy's file, and store it again if its row or its tree is wrong. Returns whether one was."""
        manifest = self.bundle(id).manifest
        with self._database.write():
            with suppress(DamagedStore):
                if self.summary(id)["tree"] == self._trees.find(manifest.tree.id):
                    return False
            self.put(None, self._file(id))
        return True

    def _sound(self, id: str) -> "Bundle | None":
        from kgcache.policy.bundle import load

        with suppress(InvalidInput, OSError):
            if (found := load(self._file(id))).manifest.id == id:
                return found
        return None

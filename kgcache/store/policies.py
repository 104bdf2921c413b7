"""Stored policies: a row for each, and its bundle as a file."""

import filecmp
import shutil
from pathlib import Path
from typing import Any, TypedDict

from kgcache.errors import Conflict, DamagedStore, KGCacheError
from kgcache.store.atomic import atomic_write
from kgcache.store.database import Database
from kgcache.store.named import NamedStore

_CONTINUES = """SELECT 1 FROM policies WHERE id = ?2 AND id = ?1
    UNION ALL SELECT 1 FROM policy_history JOIN policy_names USING (name) WHERE policy_history.id = ?2 AND name = ?1"""


class PolicySummary(TypedDict):
    id: str
    name: str | None
    names: list[str]
    created: str
    tree: str
    details: dict[str, Any]


class PolicyStore(NamedStore[PolicySummary]):
    """A bundle is removed only together with its row. A bundle without a row may be all that is left of a policy."""

    def __init__(self, database: Database) -> None:
        super().__init__(database, "policy", "policies", PolicySummary)
        self.folder = database.path.parent / "policies"

    def write(
        self, name: str | None, id: str, bundle: Path, tree: str, details: object, replace: bool
    ) -> PolicySummary:
        """Store a bundle and point `name` at it. The caller has checked the bundle and stored its `tree`."""
        with self._database.write():
            self._put(id, {"tree": tree, "details": details}, tree=tree)
            if name is not None:
                self._name(name, id, replace)
            self._copy(bundle, self._file(id))  # the file must be on disk before its row is committed
            return self.summary(name or id)

    def path(self, ref: str) -> Path:
        """The stored bundle."""
        return self._file(self.resolve(ref))

    def continuing(self, ref: str, began: str) -> str:
        """Return `began`, the policy that an episode began with, if the episode may continue under `ref`."""
        if ref.isprintable() and self._database.rows(_CONTINUES, ref, began):
            return began
        if self.resolve(ref) == began:
            return began
        fault = f"which {ref!r} has never stood for" if self.find(began) else "which is no longer here"
        raise Conflict(
            f"This episode began with the policy {began}, {fault}. Leave out `memory` to start anew."
        )

    def _deleting(self, id: str, unnamed: bool) -> None:
        if unnamed:
            self._database.after_commit(lambda: self._file(id).unlink(missing_ok=True))

    def _file(self, id: str) -> Path:
        return self.folder / f"{id}.safetensors"

    def _unreadable(self, id: str) -> KGCacheError:
        if not self.find(id):
            return self._deleted(id)
        return DamagedStore(
            f"The file of the policy {id} is damaged or missing. Upload or import it again, which mends it."
        )

    def _copy(self, source: Path, target: Path) -> None:
        filecmp.clear_cache()  # its cache goes by modification times, and damage may leave those as they were
        if target.is_file() and filecmp.cmp(source, target, shallow=False):
            return
        self.folder.mkdir(exist_ok=True)
        # We hold the write lock, so any partial file was left by a writer that was killed.
        for left in self.folder.glob(".*.partial"):
            left.unlink()
        with source.open("rb") as original, atomic_write(target) as copy:
            shutil.copyfileobj(original, copy)

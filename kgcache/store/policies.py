"""Stored policies: a row for each, and its bundle as a file."""

import os
import shutil
from pathlib import Path
from typing import Any, TypedDict, cast

from kgcache.store.database import Database
from kgcache.store.shelf import Shelf


class PolicySummary(TypedDict):
    id: str
    name: str | None
    names: list[str]
    created: str
    tree: str
    details: dict[str, Any]


class PolicyStore(Shelf):
    def __init__(self, database: Database) -> None:
        super().__init__(database, "policy", "policies")
        self._folder = database.path.parent / "policies"

    def write(
        self, name: str, id: str, bundle: Path, tree: str, details: object, replace: bool
    ) -> PolicySummary:
        """Store a bundle that is known to be sound, and whose `tree` is stored, and point `name` at it."""
        # The file is whole and on disk before the row that makes it visible is committed.
        with self._database.write():
            self._sweep()
            stored = self.find(id)
            self._put(name, id, {"tree": tree, "details": details}, replace, tree=tree)
            if not stored:
                self._copy(bundle, self._folder / f"{id}.safetensors")
            return self.summary(name)

    def path(self, ref: str) -> Path:
        """The stored bundle."""
        return self._folder / f"{self.resolve(ref)}.safetensors"

    def summary(self, ref: str) -> PolicySummary:
        return cast(PolicySummary, self._summary(ref))

    def page(self, limit: int = -1, offset: int = 0) -> list[PolicySummary]:
        """Summaries, oldest first."""
        return cast(list[PolicySummary], self._page(limit, offset))

    def delete(self, ref: str) -> None:
        super().delete(ref)
        with self._database.write():
            self._sweep()

    def _sweep(self) -> None:
        """Remove files that no row owns. The write lock keeps another process from adding one meanwhile."""
        for file in self._folder.glob("*.safetensors"):
            if not self.find(file.stem):
                file.unlink()

    def _copy(self, source: Path, target: Path) -> None:
        self._folder.mkdir(exist_ok=True)
        try:
            shutil.copyfile(source, target)
        except OSError:
            target.unlink(missing_ok=True)
            raise
        if os.name == "posix":
            for path in (target, self._folder):
                descriptor = os.open(path, os.O_RDONLY)
                try:
                    os.fsync(descriptor)
                finally:
                    os.close(descriptor)

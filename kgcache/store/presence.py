"""Which server processes are alive on a data folder."""

import shutil
import uuid
from pathlib import Path

from filelock import FileLock, Timeout


class Presence:
    """A scratch folder and a lock, which the system releases however the process ends."""

    def __init__(self, home: Path) -> None:
        self.root = home / "run"
        self.id = uuid.uuid4().hex
        self.folder = self.root / self.id
        with FileLock(home / "run.lock"):
            # A dead process's metrics still count while others run, so that totals never fall.
            if not any(self.is_alive(folder.name) for folder in self.root.glob("*")):
                shutil.rmtree(self.root, ignore_errors=True)
            self.folder.mkdir(parents=True)
            self._lock = FileLock(self.folder / "alive.lock", thread_local=False)
            self._lock.acquire()

    def is_alive(self, id: str) -> bool:
        if not (self.root / id).is_dir():
            return False
        try:
            with FileLock(self.root / id / "alive.lock", blocking=False):
                return False
        except Timeout:
            return True

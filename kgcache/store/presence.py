"""Which server processes are alive on a data folder."""

import shutil
import uuid
from pathlib import Path

from filelock import FileLock, Timeout


class Presence:
    """Marks this process as alive by a file lock, which ends with the process. It also has a scratch folder."""

    def __init__(self, home: Path) -> None:
        self.root = home / "run"
        self.id = uuid.uuid4().hex
        self.folder = self.root / self.id
        with FileLock(home / "run.lock"):
            # The folders of dead processes are kept while any other runs, so that counters never go down.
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

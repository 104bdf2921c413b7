"""Downloading a dump, resuming where an earlier try stopped."""

import hashlib
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import requests

from kgcache.limits import MIB
from kgcache.progress import Progress
from kgcache.settings import Settings
from kgcache.sources.cache.remote import Fault, Remote, address, check


class Dump(NamedTuple):
    url: str
    sha256: str | None = None

    @property
    def name(self) -> str:
        return address(self.url).rpartition("/")[2]


def download(dump: Dump, path: Path, settings: Settings, progress: Progress) -> None:
    """Fetch the whole file to `path`. Its bytes are kept if the download fails, unless they are wrong."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        transfer = _Transfer(path, progress)
        with closing(Remote(dump.url, settings, transfer.report)) as remote:
            while not remote.persist(lambda: transfer.resume(remote)):
                pass
        transfer.finish()
    if dump.sha256:
        progress(f"Checking {path.name}", 0, None)
        with path.open("rb") as file:
            found = hashlib.file_digest(file, "sha256").hexdigest()
        if found != dump.sha256.lower():
            path.unlink()
            raise Fault(f"its SHA-256 is {found}, not {dump.sha256}, so it was deleted")


class _Transfer:
    def __init__(self, path: Path, progress: Progress) -> None:
        self._path = path
        self._part = path.with_name(f"{path.name}.part")
        self._version = path.with_name(f"{path.name}.version")  # the ETag or date of the remote file
        self._progress = progress
        self._total: int | None = None
        self._part.touch()
        self._furthest = self._size

    def resume(self, remote: Remote) -> bool:
        """Fetch the rest, and return whether it all came. A failure counts as a `Fault` only if nothing new came."""
        try:
            self._fetch(remote)
        except Fault:
            if self._size <= self._furthest:
                raise
            self._furthest = self._size
            return False
        return True

    def finish(self) -> None:
        self._part.replace(self._path)
        self._version.unlink(missing_ok=True)

    def report(self) -> None:
        self._progress(f"Downloading {self._path.name}", self._size, self._total)

    @property
    def _size(self) -> int:
        return self._part.stat().st_size

    def _fetch(self, remote: Remote) -> None:
        headers = {"Accept-Encoding": "identity"}
        if self._size:
            headers["Range"] = f"bytes={self._size}-"
            if self._version.exists() and (version := self._version.read_text()):
                headers["If-Range"] = version
        with remote.send(headers) as response:
            if (
                response.status_code == 416
                and response.headers.get("Content-Range") == f"bytes */{self._size}"
            ):
                return
            self._accept(response)
            with self._part.open("ab") as file:
                while chunk := response.raw.read1(MIB, decode_content=False):
                    file.write(chunk)
                    file.flush()
                    self.report()
        if self._total is not None and self._size < self._total:
            raise Fault("the download ended early")

    def _accept(self, response: requests.Response) -> None:
        """Check the response, and empty the partial file if the server sends the whole file again."""
        span, _, total = response.headers.get("Content-Range", "").partition("/")
        if response.status_code in (206, 416) and not span.startswith(f"bytes {self._size}-"):
            self._part.write_bytes(b"")
            raise Fault("it cannot resume the download")
        check(response)
        if response.headers.get("Content-Type", "").startswith("text/html"):
            raise Fault("a web page in place of the file")
        if response.status_code == 200:
            self._part.write_bytes(b"")
            self._version.write_text(response.headers.get("ETag", response.headers.get("Last-Modified", "")))
            total = response.headers.get("Content-Length", "")
        self._total = int(total) if total.isdecimal() else None

"""Reading a dump of any size once, compressed or not, with its checksum and its invalid lines."""

import bz2
import codecs
import gzip
import hashlib
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from kgcache.errors import InvalidInput
from kgcache.limits import MIB
from kgcache.progress import Progress
from kgcache.sources.cache.edge_files import EDITION, Import

_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_FAULTS_SHOWN = 5


class _Metered(io.RawIOBase):
    """A file that reports and hashes what is read from it."""

    def __init__(self, file: io.BufferedReader, report: Callable[[int], None]) -> None:
        self.digest = hashlib.sha256()
        self._file = file
        self._report = report
        self._done = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._file.readinto(buffer)
        self.digest.update(buffer[:count])
        self._done += count
        self._report(self._done)
        return count


class DumpFile:
    """A file being imported. Its reader says which lines it skipped or found invalid."""

    def __init__(self, path: Path, progress: Progress) -> None:
        self.name = path.name.encode(errors="replace").decode()
        self.skipped = 0
        self.edges: int | None = None
        """The number of edges, which a reader sets if its rows are not all edges."""
        self._invalid = 0
        self._faults: list[str] = []
        with self._as_user_errors():
            size = path.stat().st_size or None  # a pipe has none
            self._file = path.open("rb")
            self._metered = _Metered(self._file, lambda done: progress(f"Reading {self.name}", done, size))
        self._packed = io.BufferedReader(self._metered, MIB // 4)
        self._stream = self._packed
        self._unread = b""

    def __enter__(self) -> "DumpFile":
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    @property
    def sha256(self) -> str:
        """The file's checksum, once it has been read to its end."""
        return self._metered.digest.hexdigest()

    def head(self) -> bytes:
        """The first lines, to tell the format by. Call it once, before reading."""
        with self._as_user_errors():
            magic = self._packed.peek(8)
            for start, unpack in _UNPACKERS.items():
                if magic.startswith(start):
                    self._stream = unpack(self._packed)
        self._unread = self.read(MIB // 16).removeprefix(codecs.BOM_UTF8)
        if b"\0" in self._unread[:512]:
            raise InvalidInput(
                f"{self.name} is not UTF-8 text, plain or packed with gzip, bzip2 or xz. "
                "Unpack it if it is a zip or tar archive; otherwise save it as UTF-8."
            )
        return self._unread

    def read(self, size: int) -> bytes:
        if self._unread:
            chunk, self._unread = self._unread[:size], self._unread[size:]
            return chunk
        with self._as_user_errors():
            return self._stream.read(size)

    def blocks(self) -> Iterator[tuple[int, list[bytes]]]:
        """Runs of whole lines, each with the number of its first line."""
        number, rest = 1, b""
        while chunk := self.read(MIB // 4):
            text = rest + chunk
            # A closing carriage return may be the first half of a line's end.
            end = max(text.rfind(b"\n"), text.rfind(b"\r", 0, -1)) + 1
            lines, rest = text[:end].splitlines(), text[end:]
            if len(rest) > 16 * MIB:
                raise InvalidInput(f"Line {number:,} of {self.name} is over 16 MiB long: it is not a dump.")
            yield number, lines
            number += len(lines)
        yield number, rest.splitlines()

    def reject(self, line: int | None, reason: str) -> None:
        """Count an invalid line, and keep the reasons for the first few."""
        self._invalid += 1
        if len(self._faults) < _FAULTS_SHOWN:
            self._faults.append(f"line {line}: {reason[:200]}" if line else reason[:200])

    def describe(self, rows: int) -> Import:
        """Describe the import, once the file has been read to its end."""
        if not rows:
            hint = f" The first is {self._faults[0]}." if self._faults else ""
            raise InvalidInput(
                f"{self.name} holds no class edges for this source: {self.skipped:,} rows are about "
                f"something else and {self._invalid:,} lines are invalid.{hint} Nothing was imported."
            )
        date = datetime.now(UTC).isoformat(timespec="seconds")
        edges = rows if self.edges is None else self.edges
        return Import(
            self.name, self.sha256, date, edges, self.skipped, self._invalid, tuple(self._faults), EDITION
        )

    @contextmanager
    def _as_user_errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            if isinstance(error, OSError) and error.errno:
                raise InvalidInput(f"Cannot read {error.filename or self.name}: {error.strerror}.") from error
            raise InvalidInput(
                f"{self.name} is cut short or damaged ({error}). Nothing was imported; get the file again."
            ) from error

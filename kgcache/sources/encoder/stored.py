"""The encoder in a data folder.

It is one zip file, `sources/encoder/ID.zip`, that is named by a checksum of its content and never changes.
So it appears whole or not at all, and a backup can copy it while a server runs.
"""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import BadZipFile, ZipFile

import msgspec

from kgcache.errors import DamagedStore, NotFound, SourceUnavailable
from kgcache.sources.cache.edge_files import Import
from kgcache.store import inventory
from kgcache.store.atomic import atomic_write

if TYPE_CHECKING:
    from kgcache.sources.encoder.model import Encoder

ENCODER = "encoder"
"""Its name as a source."""

_ABOUT, _TOKENIZER, _MODEL = "about.json", "tokenizer.json", "model.onnx"


class StoredEncoder:
    def __init__(self, home: Path) -> None:
        self.folder = home / "sources" / ENCODER

    def open(self) -> "Encoder":
        """The encoder, which a process loads only once."""
        if not (files := self._files()):
            raise SourceUnavailable("The encoder has not been imported. Run: kgcache sources import encoder")
        return _load(files[-1])

    def describe(self) -> list[Import]:
        """The import that is held, if there is one."""
        found = []
        for file in self._files()[-1:]:
            with _archive(file) as archive:
                found.append(msgspec.json.decode(archive.read(_ABOUT), type=Import))
        return found

    def verify(self) -> None:
        """Read every byte, and raise `DamagedStore` unless they are those that were imported."""
        for file in self._files():
            with _archive(file) as archive:
                archive.read(_ABOUT)
                if not checksum(archive.read(_TOKENIZER), archive.read(_MODEL)).startswith(file.stem):
                    raise BadZipFile("its checksum has changed")

    def put(self, name: str, tokenizer: bytes, model: bytes) -> Import:
        """Store an encoder in place of any earlier one."""
        date = datetime.now(UTC).isoformat(timespec="seconds")
        about = Import(name, checksum(tokenizer, model), date, edges=0, skipped=0, invalid=0, faults=())
        self.folder.mkdir(parents=True, exist_ok=True)
        earlier, path = self._files(), self.folder / f"{about.id}.zip"
        with atomic_write(path) as file, ZipFile(file, "w") as archive:
            archive.writestr(_ABOUT, msgspec.json.encode(about))
            archive.writestr(_TOKENIZER, tokenizer)
            archive.writestr(_MODEL, model)
        inventory.record(path, name)
        for other in set(earlier) - {path}:
            inventory.remove(other)
        return about

    def remove(self, origin: str) -> None:
        """Delete the encoder, given its id or its name. The id works for a damaged file too."""
        ids = [file.stem for file in self._files()]
        if origin not in ids and origin not in (names := [about.name for about in self.describe()]):
            raise NotFound.among("imported encoder", origin, [*names, *ids])
        for file in self._files():
            inventory.remove(file)

    def _files(self) -> list[Path]:
        """There is more than one only while an import replaces another."""
        return sorted(self.folder.glob("*.zip"))


def checksum(tokenizer: bytes, model: bytes) -> str:
    """The SHA-256 of the two files, one after the other."""
    return hashlib.sha256(tokenizer + model).hexdigest()


@lru_cache(maxsize=1)
def _load(file: Path) -> "Encoder":
    from kgcache.sources.encoder.model import Encoder

    with _archive(file) as archive:
        tokenizer, model = archive.read(_TOKENIZER), archive.read(_MODEL)
    return Encoder(tokenizer, model)


@contextmanager
def _archive(file: Path) -> Iterator[ZipFile]:
    try:
        with ZipFile(file) as archive:
            yield archive
    # A damaged header can raise any of these. Damaged content fails its CRC, which is a BadZipFile.
    except (BadZipFile, KeyError, ValueError, EOFError, RuntimeError, OSError) as error:
        raise DamagedStore(
            f"The encoder {file} is damaged ({error}). Run: kgcache sources import encoder"
        ) from error

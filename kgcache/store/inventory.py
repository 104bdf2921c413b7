"""A record of the files that were imported into `sources/`, so that one which vanishes is noticed.

The record of `sources/SOURCE/FILE` is `inventory/SOURCE/FILE.txt`, and it holds the name of the user's original.
It is written after the file and removed before it, so an interrupted command never leaves a false alarm.
"""

from collections.abc import Iterator
from pathlib import Path

RECORDS = "inventory/*/*.txt"


def record(file: Path, origin: str) -> None:
    path = _record_of(file)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(origin, encoding="utf-8", errors="replace")


def remove(file: Path) -> None:
    """Delete an imported file on purpose, together with its record."""
    _record_of(file).unlink(missing_ok=True)
    file.unlink(missing_ok=True)


def missing(home: Path) -> Iterator[tuple[Path, str]]:
    """The recorded files that are gone, each with the name of its original."""
    for path in sorted(home.glob(RECORDS)):
        file = home / "sources" / path.parent.name / path.stem
        if not file.exists() and path.exists():
            yield file, path.read_text(encoding="utf-8", errors="replace")


def _record_of(file: Path) -> Path:
    return file.parents[2] / "inventory" / file.parent.name / f"{file.name}.txt"

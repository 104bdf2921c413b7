"""Hashes of the code and the inputs, by which a sweep knows whether a kept result is still current."""

import hashlib
import platform
from functools import cache
from importlib import metadata
from pathlib import Path

import kgclient
from kgcache.errors import InvalidInput

_LIBRARIES = ("numpy", "torch", "gymnasium", "textworld", "textworld-express", "alfworld", "scienceworld")


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()


def content_digest(path: Path) -> str:
    """Hash a file's content, or the names and contents of everything in a folder but caches and hidden files."""
    if path.is_dir():
        members = (it for it in sorted(path.iterdir()) if not it.name.startswith((".", "__pycache__")))
        return digest([(member.name, content_digest(member)) for member in members])
    if not path.is_file():
        raise InvalidInput(f"There is no {path}. docs/development.md says where each input comes from.")
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def library_digest() -> str:
    """Hash our own source and shipped data. The version number would stay the same while they are edited."""
    return digest(
        [content_digest(folder) for folder in (Path(__file__).parents[1], Path(kgclient.__path__[0]))]
    )


@cache
def versions() -> dict[str, str]:
    """The installed versions of kgcache and of the libraries that can change a result."""
    installed = {
        name: package.version
        for name in ("kgcache", *_LIBRARIES)
        for package in metadata.distributions(name=name)
    }
    return {"python": platform.python_version(), **installed}

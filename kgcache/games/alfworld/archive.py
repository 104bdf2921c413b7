"""ALFWorld's games are many small files, so they are passed around as an archive."""

import tarfile
from pathlib import Path

from kgcache.errors import InvalidInput


def unpack(archive: Path, folder: Path) -> Path:
    """Unpack the plain files of a tar archive into `folder`, and return that.

    It does not use `extractall`, whose safe filter is missing from Debian 12's Python.
    """
    with tarfile.open(archive) as files:
        for member in files:
            if member.isfile() and (content := files.extractfile(member)):
                path = (folder / member.name).resolve()
                if not path.is_relative_to(folder.resolve()):
                    raise InvalidInput(
                        f"{archive} holds {member.name!r}, which would be unpacked outside {folder}."
                    )
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.read())
    return folder

"""ALFWorld's games are many small files, so they are passed around as an archive."""

import tarfile
from pathlib import Path


def unpack(archive: Path, folder: Path) -> Path:
    """Unpack a tar archive of games into `folder`, and return that."""
    with tarfile.open(archive) as file:
        file.extractall(folder, filter="data")
    return folder

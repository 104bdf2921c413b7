import json
import shutil
from pathlib import Path

import pytest

HERE = Path(__file__).parent
collect_ignore = ["record.py"]


class Release:
    def __init__(self, folder, home):
        self.folder, self.home = folder, home
        self.facts = json.loads((folder / "facts.json").read_text(encoding="utf-8"))
        shutil.unpack_archive(folder / "home.tar.xz", home)


@pytest.fixture(params=sorted(facts.parent for facts in HERE.glob("*/facts.json")), ids=lambda pin: pin.name)
def release(request, tmp_path, monkeypatch):
    """What a released commit recorded, with a copy of its data folder."""
    monkeypatch.setenv("KGCACHE_OFFLINE", "1")
    return Release(request.param, tmp_path / "released")


@pytest.fixture
def first_release(tmp_path):
    return Release(HERE / "7ac3047", tmp_path / "first")

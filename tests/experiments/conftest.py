import sys
from pathlib import Path

import pytest

from tests.project.manual import examples


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """The tutorial's environment, saved in the current folder, and its name on the command line."""
    [code] = [
        it.code for it in examples(Path(__file__).parents[2] / "docs/own-games.md") if it.file == "shop.py"
    ]
    (tmp_path / "shop.py").write_text(code)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.delitem(sys.modules, "shop", raising=False)
    return "python:shop:Shop"

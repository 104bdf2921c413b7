"""Every example in the manual runs, against a real server on a new data folder."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.server import Server
from tests.project import manual

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def runnable(page):
    return [e for e in manual.examples(page) if e.language in ("sh", "python") and not e.excuse]


@pytest.mark.parametrize("page", list(filter(runnable, PAGES)), ids=lambda page: page.name)
def test_its_examples_run(page, tmp_path, request):
    variables = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    if any("$DATA" in example.code for example in runnable(page)):
        variables["DATA"] = str(request.getfixturevalue("data"))
    (folder := tmp_path / "work").mkdir()
    with Server(tmp_path / "home") as server:
        variables |= {"KGCACHE_HOME": str(server.home), "KGCACHE_URL": server.url}
        done = subprocess.run(
            [sys.executable, manual.__file__, page],
            cwd=folder,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_example_escapes_the_runner(page):
    prose = manual.FENCE.sub("", page.read_text(encoding="utf-8"))
    assert not re.search(r"```|\n\n {4}\S", prose), "Put each example in a fence at the start of a line."
    assert all(example.language for example in manual.examples(page)), "Name each block's language."

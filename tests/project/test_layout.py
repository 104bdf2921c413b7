"""Data flows one way, and the base install stays light."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_no_package_imports_what_stands_above_it():
    """The contracts are in pyproject.toml, and count imports inside functions too."""
    linter = [Path(sys.executable).with_name("lint-imports"), "--no-cache"]
    done = subprocess.run(linter, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_abstracting_imports_nothing_heavy_and_touches_no_network_or_file(tmp_path):
    script = f"""
import os, sys
import kgservice.app, kgservice.cli
from kgcache import KGCache
cache = KGCache({str(tmp_path)!r})
changes = cache.database.rows("SELECT total_changes()")
def watch(event, arguments):
    assert not event.startswith("socket.") and not (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
sys.dont_write_bytecode = True
sys.addaudithook(watch)
assert cache.abstract("put apple in fridge")["mentions"]
assert cache.database.rows("SELECT total_changes()") == changes
assert not {{"torch", "nltk", "textworld", "matplotlib", "networkx", "requests", "pyoxigraph"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)

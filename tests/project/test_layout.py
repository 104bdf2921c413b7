"""Data flows one way, and the base install stays light."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
ABOVE_TREES = ("kgcache.policy", "kgcache.games", "kgcache.experiments", "torch", "textworld")


def imports(folder):
    files = list((ROOT / folder).rglob("*.py"))
    assert files
    for file in files:
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("kgcache", ("kgservice", "fastapi", "typer", "nltk", "pickle")),
        ("kgcache/sources", (*ABOVE_TREES, "kgcache.trees")),
        ("kgcache/trees", ABOVE_TREES),
        ("kgcache/text", ABOVE_TREES),
        ("kgcache/policy", ("kgcache.experiments",)),
        ("clients/python/kgclient", ("kgcache", "kgservice")),
        ("service/kgservice", ("nltk", "pickle")),
    ],
)
def test_no_package_imports_what_stands_above_it(folder, forbidden):
    assert [name for name in imports(folder) if name.startswith(forbidden)] == []


def test_abstracting_imports_nothing_heavy_and_touches_no_network_or_file(tmp_path):
    script = f"""
import os, sys
import kgservice.app, kgservice.cli
from kgcache import KGCache
cache = KGCache({str(tmp_path)!r})
changes = cache.database.read().conn.total_changes
def watch(event, arguments):
    assert not event.startswith("socket.") and not (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
sys.dont_write_bytecode = True
sys.addaudithook(watch)
assert cache.abstract("put apple in fridge")["mentions"]
assert cache.database.read().conn.total_changes == changes
assert not {{"torch", "nltk", "textworld", "matplotlib"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)

"""What `kgcache serve` does with its environment and with `--preload`."""

import os
import shutil

import pytest
from typer.testing import CliRunner

from benchmarks.harness import another_policy
from kgcache import KGCache
from kgcache.trees.formats import document
from kgservice.cli import app
from tests.trees.lists import build


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Runs the command up to the point where it would listen. Returns its messages and uvicorn's options."""
    options = {}
    monkeypatch.setattr("uvicorn.run", lambda _, **given: options.update(given))
    monkeypatch.setattr("kgservice.cli.serve.signal.signal", lambda *_: None)

    def serve(*flags, **variables):
        with monkeypatch.context() as patch:
            patch.setattr(os, "environ", os.environ | variables)  # the command writes its flags there
            result = CliRunner().invoke(app, ["serve", "--home", str(tmp_path / "home"), *flags])
        assert result.exit_code == 0, result.exception
        return result.stderr, options

    return serve


def test_the_variables_of_a_kubernetes_service_named_kgcache_are_ignored(start):
    link = {
        "KGCACHE_PORT": "tcp://127.0.0.9:80",
        "KGCACHE_PORT_80_TCP": "tcp://127.0.0.9:80",
        "KGCACHE_PORT_80_TCP_ADDR": "127.0.0.9",
        "KGCACHE_PORT_80_TCP_PORT": "80",
        "KGCACHE_PORT_80_TCP_PROTO": "tcp",
        "KGCACHE_SERVICE_HOST": "127.0.0.9",
        "KGCACHE_SERVICE_PORT": "80",
    }
    assert start(**link)[1].items() >= {"host": "127.0.0.1", "port": 8000}.items()
    assert start("--port", "9000", **link)[1]["port"] == 9000


def test_it_says_when_it_starts_a_new_folder_or_serves_any_host(start):
    assert "a new one was started" in start()[0]
    assert start()[0] == start("--host", "0.0.0.0", "--read-only", "--allowed-hosts", "localhost")[0] == ""
    assert "KGCACHE_ALLOWED_HOSTS" in start("--host", "0.0.0.0", "--read-only")[0]


def test_preload_names_a_file_that_it_cannot_take(start, tmp_path):
    (folder := tmp_path / "exports").mkdir()
    (folder / "kitchen.csv").write_text("apple,fruit\n")
    assert "kitchen.csv was not preloaded" in start("--preload", str(folder))[0]


def test_preload_takes_new_files_but_no_name_that_a_user_changed(start, tmp_path):
    (folder := tmp_path / "exports").mkdir()
    preload, cache = ("--preload", str(folder)), KGCache(tmp_path / "home")

    def export(number, *objects):
        for name in ("mine", "default"):
            (folder / f"{name}.json").write_bytes(document.dumps(build(objects=objects)))
        shutil.copy(another_policy(tmp_path, number), folder / "mine.safetensors")

    export(1, "apple")
    start(*preload)
    assert start(*preload)[0].count("mine") == 0
    export(2, "pear")
    assert start(*preload)[0].count("replaces 'mine'") == 2
    assert set(cache.tree("mine").listed) == set(cache.tree().listed) == {"pear"}

    exported = cache.trees.find("mine"), cache.policies.find("mine")
    edited = (
        cache.build("mine", base="mine", objects=["sock"], replace=True)["id"],
        cache.policies.put("mine", another_policy(tmp_path, 3), replace=True)["id"],
    )
    assert start(*preload)[0].count("'mine' has been changed") == 2
    assert (cache.trees.find("mine"), cache.policies.find("mine")) == edited
    assert edited[0] in start(*preload, "--preload-replace")[0]
    assert (cache.trees.find("mine"), cache.policies.find("mine")) == exported

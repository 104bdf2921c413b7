import subprocess
import sys

import psutil
import pytest

from benchmarks.faults import kills, until_refused
from benchmarks.ledger import Ledger
from benchmarks.server import KGCACHE, Server
from kgclient import Client


@pytest.mark.skipif(sys.platform != "linux", reason="its servers are forked")
def test_kill_9_loses_nothing_acknowledged(tmp_path):
    tally = kills(tmp_path, rounds=8)
    assert tally["kills"] == 8
    assert tally["trees built"] and tally["policies uploaded"] and tally["answers compared"]


@pytest.mark.skipif(sys.platform != "linux", reason="it limits another process's file size")
def test_when_files_cannot_grow_writes_are_refused_and_reads_go_on(tmp_path):
    ledger = Ledger(tmp_path)
    with Server(tmp_path / "home") as server:
        client, process = Client(server.url, retries=0), psutil.Process(server.process.pid)
        ledger.build(client)
        process.rlimit(psutil.RLIMIT_FSIZE, (1, psutil.RLIM_INFINITY))
        for write in (ledger.build, ledger.change_policy):
            error = until_refused(write, client)
            assert (error.status, "disk has room" in error.detail) == (507, True)
        assert client.abstract("apple", "tree 0")["mentions"]
        process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
        ledger.change_policy(client)
    ledger.audit(tmp_path / "home")


def test_a_server_refuses_a_damaged_store_in_one_line(tmp_path):
    (tmp_path / "kgcache.db").write_bytes(b"junk" * 1000)
    result = subprocess.run(
        [*KGCACHE, "--home", tmp_path, "serve", "--port", "0"], capture_output=True, text=True
    )
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1 and "damaged" in line
    assert (tmp_path / "kgcache.db").read_bytes() == b"junk" * 1000

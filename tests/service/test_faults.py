import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import requests

from benchmarks.faults import kills, until_refused
from benchmarks.harness import another_policy
from benchmarks.ledger import Ledger
from benchmarks.server import KGCACHE, Server
from kgclient import Client
from tests.service.calls import refused

STEP = {"observation": "You see an apple.", "commands": ["take apple", "look"]}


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


@pytest.mark.skipif(sys.platform != "linux", reason="it limits a process's file size")
@pytest.mark.parametrize("command", [("trees", "export", "default"), ("policies", "export", "tidy")])
def test_an_export_that_fails_leaves_the_earlier_file(server, tmp_path, command):
    def small_disk():
        psutil.Process().rlimit(psutil.RLIMIT_FSIZE, (100_000, 100_000))

    (out := tmp_path / "export").write_text("earlier")
    line = [*KGCACHE, "--home", server.home, *command, "-o", out]
    result = subprocess.run(line, capture_output=True, text=True, preexec_fn=small_disk)
    assert (result.returncode, result.stderr) == (1, f"Error: {out}: File too large.\n")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_a_damaged_policy_is_named_and_an_upload_mends_it(server, tmp_path):
    client, file = Client(server.url), another_policy(tmp_path, 20)
    id = client.put_policy("mended", file)["id"]
    (server.home / "policies" / f"{id}.safetensors").write_bytes(b"junk")
    refused(requests.post(f"{server.url}/policies/mended/act", json=STEP), 507, "Upload")
    refused(requests.get(f"{server.url}/policies/mended/export"), 507, "Upload")
    client.put_policy("mended", file)
    assert client.act("mended", **STEP)["policy"] == id
    export = requests.get(f"{server.url}/policies/mended/export")
    assert export.content == file.read_bytes()
    assert export.headers["Content-Disposition"] == 'attachment; filename="mended.safetensors"'


def test_a_policy_deleted_while_it_acts_is_only_not_found(server, tmp_path):
    client, files = Client(server.url), [another_policy(tmp_path, 30 + number) for number in range(8)]

    def churn():
        for file in files:  # each is new, so it has to be loaded
            client.put_policy("fleeting", file)
            client.delete_policy("fleeting")

    def ask(method, path):
        statuses = set()
        with requests.Session() as session:
            while not churning.done():
                url = f"{server.url}/policies/fleeting{path}"
                statuses.add(session.request(method, url, json=STEP).status_code)
        return statuses

    with ThreadPoolExecutor(4) as pool:
        churning = pool.submit(churn)
        found = list(pool.map(ask, ["POST", "GET", "GET"], ["/act", "/export", ""]))
    churning.result()
    assert set.union(*found) == {200, 404}


def test_a_memory_does_not_override_the_policy_in_the_address(server, tmp_path):
    client = Client(server.url)
    id = client.put_policy("remembered", another_policy(tmp_path, 40))["id"]
    step = STEP | {"memory": client.act("remembered", **STEP)["memory"]}
    assert client.act(id, **step)["policy"] == id
    for path, body in [("act", step), ("act/batch", {"steps": [STEP, step]})]:
        refused(requests.post(f"{server.url}/policies/tidy/{path}", json=body), 409, id)
        refused(requests.post(f"{server.url}/policies/absent/{path}", json=body), 404, "absent")

"""A call whose reply is lost is repeated, and the repeat changes nothing more."""

import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import requests

from benchmarks.harness import another_policy
from benchmarks.server import Server
from kgclient import Client, ServiceError
from tests.service.calls import until


@pytest.fixture
def lossy(server):
    """Makes a client whose first reply is lost. `meanwhile` runs after the server has acted, before the retry.

    The first try goes to the server `first`, if one is given.
    """
    pending = []

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            upstream = HTTPConnection("127.0.0.1", (pending[0][1] if pending else server).port)
            upstream.request(self.command, self.path, body, dict(self.headers))
            reply = upstream.getresponse()
            data = reply.read()
            upstream.close()
            if pending:
                pending.pop()[0]()
                return
            self.send_response(reply.status)
            self.end_headers()
            self.wfile.write(data)

        do_POST = do_PUT = do_DELETE = do_GET

    def client(meanwhile=lambda: None, first=server):
        pending.append((meanwhile, first))
        return Client(f"127.0.0.1:{proxy.server_port}")

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        yield client
        proxy.shutdown()
    assert not pending


def test_a_repeated_delete_succeeds_and_spares_a_new_tree_of_that_name(client, lossy):
    first = client.build("doomed", objects=["quince", "mallet"])
    lossy(lambda: client.build("doomed", objects=["quince", "mallet"])).delete_tree("doomed")
    assert client.tree("doomed")["id"] == first["id"]
    lossy().delete_tree("doomed")
    with pytest.raises(ServiceError, match="404"):
        client.delete_tree("doomed")


def test_a_repeated_edit_is_made_once(client, lossy):
    client.build("repeated", objects=["apple"], keep=["pear"])
    edited = lossy().build("repeated", base="repeated", replace=True, release=["pear"])
    assert edited == client.tree("repeated")


def test_a_repeated_import_does_not_undo_a_later_write(client, lossy):
    first = client.build("import-again", objects=["kiwi"])
    later = lossy(lambda: client.build("import-again", objects=["lime"], replace=True))
    assert later.import_tree("import-again", client.export_tree("import-again"), replace=True) == first
    assert client.tree("import-again")["id"] != first["id"]


def test_repeated_writes_of_a_policy_spare_later_ones(client, lossy, tmp_path):
    mine, theirs = another_policy(tmp_path, 21), another_policy(tmp_path, 22)
    stored = lossy(lambda: client.put_policy("contested", theirs)).put_policy("contested", mine)
    assert client.policy("contested")["id"] != stored["id"]
    with pytest.raises(ServiceError, match=r"409: .*replace"):
        client.put_policy("contested", mine, replace=False)
    lossy(lambda: client.put_policy("contested", mine, replace=False)).delete_policy("contested")
    assert client.policy("contested")["id"] == stored["id"]


def test_a_write_is_made_once_though_another_process_gets_the_retry(server, client, lossy, tmp_path):
    mine, theirs = another_policy(tmp_path, 23), another_policy(tmp_path, 24)
    client.build("moved", objects=["apple"], keep=["pear"])
    with Server(server.home) as other:
        stored = lossy(lambda: client.put_policy("moved", theirs), other).put_policy("moved", mine)
        assert client.policy("moved")["id"] != stored["id"]
        lossy(first=other).delete_policy("moved")
        edited = lossy(other.kill, other).build("moved", base="moved", replace=True, release=["pear"])
    assert edited == client.tree("moved")


def test_a_key_that_is_reused_for_another_request_does_not_suppress_it(client, server):
    for name in ("plum", "peach"):
        body = {"name": "keyed", "objects": [name], "replace": True}
        built = requests.post(f"{server.url}/trees", json=body, headers={"Idempotency-Key": "1"}).json()
        assert client.abstract(name, built["id"], only_listed=True)["mentions"]


def test_edits_of_one_name_at_once_all_take_effect(client):
    added = ["sock", "hammer", "spoon", "lamp"]
    client.build("busy", objects=["apple"])
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: client.build("busy", base="busy", objects=[name], replace=True), added))
    assert client.tree("busy")["objects"] == 5


def test_calls_and_a_build_under_way_outlast_a_restart(tmp_path):
    edges = [[f"thing {n}", f"kind {n % 50}"] for n in range(3000)] + [
        [f"kind {n}", "all"] for n in range(50)
    ]
    with ThreadPoolExecutor(2) as pool:
        with Server(tmp_path, build_wait=0) as first:
            client = Client(first.url)
            building = pool.submit(client.build, "long", edges=edges)
            until(lambda: requests.get(f"{first.url}/jobs").json()["jobs"])
            first.kill()
        asking = pool.submit(client.abstract, "apple")
        with Server(tmp_path, "--port", str(first.port)) as second:
            assert asking.result()["phi"] and building.result()["objects"] == 3000
            jobs = requests.get(f"{second.url}/jobs").json()["jobs"]
            assert [job["state"] for job in jobs] == ["done", "failed"]

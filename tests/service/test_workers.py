import requests

from benchmarks.harness import another_policy
from benchmarks.server import Server
from kgclient import Client
from tests.service.calls import metric, refused

STEP = {"observation": "You see an apple.", "commands": ["take apple", "open fridge", "look"], "seed": 1}


def test_workers_and_servers_that_start_together_agree_at_once(tmp_path):
    one, two = Server(tmp_path, "--workers", "2"), Server(tmp_path)
    with one, two:

        def everywhere():
            """A new connection each time, so that every worker is asked."""
            body = {"text": "apple", "tree": "shared"}
            return {requests.post(f"{s.url}/abstract", json=body).json().get("tree") for s in (one, two) * 8}

        assert everywhere() == {None}
        first = Client(one.url).build("shared", objects=["apple"])
        assert everywhere() == {first["id"]}
        second = Client(two.url).build("shared", objects=["pear"], replace=True)
        assert everywhere() == {second["id"]}
        Client(one.url).delete_tree("shared")
        assert everywhere() == {None}

        assert requests.get(f"{one.url}/jobs").json() == requests.get(f"{two.url}/jobs").json()
        for server in (one, two):
            assert metric(server.url, 'kgcache_request_seconds_count{route="POST /abstract"}') == 4 * 16
            assert metric(server.url, 'kgcache_jobs{state="done"}') == 2
    assert one.process.returncode == two.process.returncode == 0


def test_a_replica_fed_by_exports_gives_the_same_answers(server, tmp_path):
    origin, exports = Client(server.url), tmp_path / "exports"
    origin.build("replicated", objects=["apple", "shirt", "fridge"])
    origin.put_policy("replicated", another_policy(tmp_path, 7))
    exports.mkdir()
    (exports / "replicated.json").write_bytes(origin.export_tree("replicated"))
    (exports / "replicated.safetensors").write_bytes(
        requests.get(f"{server.url}/policies/replicated/export").content
    )

    with Server(tmp_path / "home", "--read-only", "--preload", str(exports)) as running:
        replica = Client(running.url)
        assert replica.abstract("put pear in fridge", "replicated") == origin.abstract(
            "put pear in fridge", "replicated"
        )
        step = STEP | {"memory": origin.act("replicated", **STEP)["memory"]}
        assert replica.act("replicated", **step) == origin.act("replicated", **step)
        refused(requests.delete(f"{running.url}/trees/replicated"), 403, "read-only")

"""Builds that last, because their source is a loopback socket that never answers."""

import socket
from contextlib import contextmanager

import psutil
import pytest
import requests

from benchmarks.server import Server
from kgcache import limits
from kgclient import Client, ServiceError
from tests.service.calls import metric, refused, until


@pytest.fixture
def serve(tmp_path):
    @contextmanager
    def start():
        with Server(
            tmp_path, conceptnet_url=f"http://127.0.0.1:{mute.getsockname()[1]}", build_wait=0
        ) as server:
            yield server

    with socket.create_server(("127.0.0.1", 0)) as mute:
        yield start


def submit(server, name="slow", objects=("apple", "pear")):
    return requests.post(
        f"{server.url}/trees", json={"name": name, "objects": objects, "source": "conceptnet"}
    )


def job(server, id):
    return requests.get(f"{server.url}/jobs/{id}").json()


def builders(server):
    own = psutil.Process(server.process.pid)
    return [child for child in own.children(recursive=True) if child.nice() > own.nice()]


def test_a_long_build_is_one_job_that_can_be_followed_and_cancelled(serve):
    with serve() as server:
        response = submit(server)
        id = response.json()["id"]
        assert (response.status_code, response.headers["Location"]) == (202, f"/jobs/{id}")
        assert submit(server, objects=("pear", "apple")).json()["id"] == id
        (builder,) = until(lambda: builders(server))
        assert until(lambda: job(server, id)["stage"])
        assert metric(server.url, 'kgcache_jobs{state="running"}') == 1

        assert requests.delete(f"{server.url}/jobs/{id}").json()["state"] == "cancelled"
        until(lambda: not builder.is_running())
        refused(requests.get(f"{server.url}/trees/slow"), 404)
        refused(requests.get(f"{server.url}/jobs/none"), 404)

        client = Client(server.url)
        assert client.build("quick", objects=["apple"]) == client.tree("quick")
        with pytest.raises(ServiceError, match=r"422: .*cycle"):
            client.build("wrong", edges=[["a", "b"], ["b", "a"]])

        id = submit(server).json()["id"]
        until(lambda: builders(server))[0].kill()
        assert "died" in until(lambda: job(server, id)["error"])["detail"]

        assert {submit(server, f"slow {n}").status_code for n in range(limits.JOBS)} == {202}
        refused(submit(server, "one too many"), 503, "limit")


@pytest.mark.parametrize(("stop", "code"), [("terminate", 0), ("kill", -9)])
def test_a_job_tells_the_truth_after_a_restart(serve, stop, code):
    with serve() as first, serve() as second:
        id = submit(first).json()["id"]
        (builder,) = until(lambda: builders(first))
        assert job(second, id)["state"] == "running"
        getattr(first.process, stop)()
        assert first.process.wait() == code
        until(lambda: not builder.is_running() or builder.status() == psutil.STATUS_ZOMBIE)
        assert "server stopped" in job(second, id)["error"]["detail"]
        assert "Traceback" not in first.log
    with serve() as restarted:
        assert job(restarted, id)["state"] == "failed"

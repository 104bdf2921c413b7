import contextlib
import os
import secrets
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from kgcache.errors import InvalidInput
from kgcache.experiments.custom import plan
from kgcache.experiments.registry import configure
from kgcache.experiments.sweep import Sweep

SMALL = {"quick": True, "length": 0.01, "tasks": ["ambiguous"], "methods": ["sum", "residual-q"]}
LOOPBACK = {
    # Else Ray finds its own address by a route to a public DNS server.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # With statistics off, Ray still reports that they are off.
    "RAY_USAGE_STATS_REPORT_URL": "http://127.0.0.1:9",
}


@pytest.fixture(scope="module")
def token():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_AUTH_MODE", "token")
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex(32))
        yield


@pytest.fixture(scope="module")
def cluster(token):
    """A one-node Ray that stays on loopback, started as docs/experiments.md says."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    # Not tmp_path: Ray's socket paths must be short.
    with tempfile.TemporaryDirectory(prefix="ray") as home:
        # Without this file Ray asks the cloud metadata addresses where it is, even with statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        options = f"--node-ip-address=127.0.0.1 --port={port} --temp-dir={home} --num-cpus=1 --num-gpus=0"
        options += " --include-dashboard=false --disable-usage-stats --object-store-memory=80000000"
        options += " --min-worker-port=0 --max-worker-port=0"
        head = psutil.Popen(
            [sys.executable, "-um", "ray.scripts.scripts", "start", "--head", "--block", *options.split()],
            env={**os.environ, **LOOPBACK, "HOME": home},
            stdout=subprocess.PIPE,
            text=True,
        )
        try:
            assert any("Ray runtime started" in line for line in head.stdout)
            yield f"127.0.0.1:{port}"
        finally:
            processes = [head, *head.children(recursive=True)]
            for process in processes:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
            head.communicate()


def test_ray_and_local_cores_give_the_same_results(cluster, tmp_path):
    here, cores, ray = (
        Sweep(configure("toy", **SMALL), tmp_path / name) for name in ("here", "cores", "ray")
    )
    here.finish(cores=1)
    cores.finish(cores=2)
    ray.finish(ray=cluster)
    expected = [(record.run, record.result) for record in here.records()]
    assert len(expected) == 4
    assert expected[0][1] != expected[2][1], "seeds must differ"
    for sweep in (cores, ray):
        assert [(record.run, record.result) for record in sweep.records()] == expected


def test_a_users_game_is_compared_on_ray_as_it_is_here(cluster, shop):
    comparison = plan([shop], [shop], ["residual"], seeds=1, training={"episodes": 20}, curve_points=1)
    here, ray = Sweep(comparison, Path("here")), Sweep(comparison, Path("ray"))
    here.finish(cores=1)
    ray.finish(ray=cluster)
    assert [record.result for record in ray.records()] == [here.records()[0].result]


@pytest.mark.parametrize("address", ["local", "auto", "127.0.0.1", "127.0.0.1:port", ":6379", "[:1"])
def test_what_is_no_address_is_refused(address, tmp_path):
    with pytest.raises(InvalidInput, match="HOST:PORT"):
        Sweep(configure("toy", **SMALL), tmp_path).finish(ray=address)


def test_a_cluster_that_is_down_is_named(tmp_path):
    with socket.socket() as closed, pytest.raises(InvalidInput, match="Cannot join the Ray cluster"):
        closed.bind(("127.0.0.1", 0))
        Sweep(configure("toy", **SMALL), tmp_path).finish(ray=f"127.0.0.1:{closed.getsockname()[1]}")

"""The service is an ordinary ASGI application."""

import pytest
from fastapi import FastAPI
from starlette.testclient import TestClient

from kgcache import KGCache
from kgservice.app import create_app
from tests.service.calls import refused

STEP = {"observation": "You see an apple.", "commands": ["take apple", "look"]}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return KGCache(tmp_path_factory.mktemp("asgi"))


def test_added_middleware_sees_every_request(library):
    app, seen = create_app(library), []

    @app.middleware("http")
    async def record(request, call_next):
        response = await call_next(request)
        seen.append(response.status_code)
        return response

    client = TestClient(app)
    replies = [
        client.post("/abstract", json={"text": "take apple"}),
        client.post("/abstract/batch", json={"texts": ["take apple, " * 5000] * 2}),
        client.post("/policies/tidy/act", json=STEP),
        client.post("/abstract", json={"txet": ""}),
        client.get("/abstract"),
        client.get("/trees/default"),
        client.get("/absent"),
    ]
    assert [reply.status_code for reply in replies] == seen == [200, 200, 200, 422, 405, 200, 404]
    assert replies[0].json() == library.abstract("take apple")


def test_it_starts_and_stops_more_than_once(library, monkeypatch):
    monkeypatch.setattr("kgservice.app.gc.freeze", lambda: None)  # these two would outlast the test
    monkeypatch.setattr("kgservice.app.sys.setswitchinterval", lambda _: None)
    app = create_app(library)
    for name in ("first", "second"):
        with TestClient(app) as client:
            assert client.post("/trees", json={"name": name, "objects": ["apple"]}).status_code == 201


def test_it_can_be_mounted_in_another_app(library):
    outer = FastAPI()
    outer.mount("/kg", create_app(library))
    client = TestClient(outer)
    assert client.post("/kg/abstract", json={"text": "apple"}).json() == library.abstract("apple")
    stored = client.put("/kg/trees/copy", content=client.get("/kg/trees/default/export").content)
    assert "copy" in client.get(stored.headers["Location"]).json()["names"]


@pytest.mark.parametrize(
    ("variables", "served", "others"),
    [
        (
            {},
            ["LocalHost.:8000", "127.0.0.1", "[::1]:80", "a.localhost", "host.docker.internal"],
            [
                *("other.example", "Other.Example.:8000", "localhost.evil.example", "127.0.0.1.example"),
                *("printer", "printer:8000", "ai.", "evillocalhost", "localhost..", ""),
                *(
                    "a.example@localhost",
                    "localhost/.example",
                    "localhost:80.example",
                    "localhost, a.example",
                    "[",
                ),
            ],
        ),
        (
            {"KGCACHE_ALLOWED_HOSTS": "https://KG.example./, *.lab.example:443"},
            ["kg.example", "Kg.Example.:8443", "a.lab.example", "localhost"],
            ["other.example", "akg.example", "lab.example"],
        ),
        ({"KGCACHE_ALLOWED_HOSTS": "*"}, ["other.example"], []),
        ({"KGCACHE_TOKEN": "sesame"}, [], ["other.example"]),
        ({"KGCACHE_HOST": "0.0.0.0"}, ["kgcache.default.svc.cluster.local"], []),
        ({"KGCACHE_HOST": "0.0.0.0", "KGCACHE_ALLOWED_HOSTS": "kg.example"}, ["10.1.2.3"], ["other.example"]),
    ],
)
def test_which_hosts_are_served(library, monkeypatch, variables, served, others):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    client = TestClient(create_app(library), base_url="http://127.0.0.1")
    for host in served:
        assert client.get("/healthz", headers={"Host": host}).status_code == 200, host
    for host in others:
        for method, path in [("GET", "/trees/default/export"), ("POST", "/abstract"), ("DELETE", "/trees/x")]:
            refused(client.request(method, path, headers={"Host": host}), 403, "KGCACHE_ALLOWED_HOSTS")


def test_containers_may_call_each_other_by_name_while_the_check_is_on(library, monkeypatch):
    monkeypatch.setenv("KGCACHE_HOST", "0.0.0.0")
    monkeypatch.setenv("KGCACHE_ALLOWED_HOSTS", "localhost")
    client = TestClient(create_app(library), base_url="http://192.0.2.2")  # in-process: nothing is contacted
    assert client.get("/healthz", headers={"Host": "service:8000"}).status_code == 200
    refused(client.get("/healthz", headers={"Host": "other.example"}), 403)


def test_an_app_that_another_server_exposes_takes_no_write_without_a_token(library, monkeypatch):
    def client(address):  # in-process: nothing is contacted
        return TestClient(create_app(library), base_url=f"http://{address}")

    refused(client("192.0.2.2").delete("/trees/absent"), 403, "read-only")
    assert not client("192.0.2.2").get("/healthz").json()["writable"]
    refused(client("127.0.0.1").delete("/trees/absent"), 404)
    monkeypatch.setenv("KGCACHE_TOKEN", "sesame")
    refused(client("192.0.2.2").delete("/trees/absent", headers={"Authorization": "Bearer sesame"}), 404)


def test_a_page_behind_an_allowed_proxy_may_write(library, monkeypatch):
    monkeypatch.setenv("KGCACHE_ALLOWED_HOSTS", "kg.example")
    headers = {"Host": "kg.example", "Origin": "https://kg.example"}
    refused(TestClient(create_app(library)).delete("/trees/absent", headers=headers), 404)

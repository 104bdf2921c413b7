import pytest
import requests
from fastapi import HTTPException, Request

from benchmarks.server import Server
from kgservice.access import authorise_write
from kgservice.app import create_app
from kgservice.settings import ServerSettings
from tests.service.calls import refused

TREE = {"name": "guarded", "objects": ["apple"]}
READS = {
    "/abstract",
    "/parse/{kind}",
    "/trees/{tree}/analysis",
    "/trees/{tree}/predict",
    "/policies/{policy}/act",
}


def writes():
    paths = create_app().openapi()["paths"]
    found = [
        (m, path) for path in paths for m in paths[path] if m != "get" and not path.startswith(tuple(READS))
    ]
    assert len(found) >= 6
    return found


def test_with_a_token_every_write_needs_it_and_no_read_does(tmp_path):
    with Server(tmp_path, token="sesame") as server:
        for method, path in writes():
            refused(requests.request(method, server.url + path), 401, "KGCACHE_TOKEN")
        refused(requests.post(f"{server.url}/trees", json=TREE, headers={"Authorization": "Bearer é"}), 401)
        assert requests.post(f"{server.url}/trees", json=TREE, headers={"Authorization": "Bearer sesame"}).ok
        assert requests.post(f"{server.url}/abstract", json={"text": "apple", "tree": "guarded"}).ok
        assert requests.post(f"{server.url}/trees/guarded/analysis", json={"samples": [["apple", "a"]]}).ok
        assert "sesame" not in server.log


def test_it_binds_loopback_and_is_read_only_elsewhere_without_a_token():
    request = Request({"type": "http", "headers": [(b"authorization", b"Bearer sesame")]})
    assert ServerSettings().host == "127.0.0.1"
    with pytest.raises(HTTPException, match="read-only"):
        authorise_write(request, ServerSettings(host="0.0.0.0"))
    authorise_write(request, ServerSettings(host="0.0.0.0", token="sesame"))


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Origin": "http://["},
        {"Origin": "http://rebound.example", "Host": "rebound.example", "Sec-Fetch-Site": "same-origin"},
    ],
)
def test_a_page_from_another_origin_cannot_write(server, headers):
    refused(requests.post(f"{server.url}/trees", json=TREE, headers=headers), 403, "origin")


def test_the_servers_own_page_can_write(server):
    assert requests.post(f"{server.url}/trees", json=TREE, headers={"Origin": server.url}).status_code == 201


def test_a_request_cannot_name_an_endpoint_or_a_file(server):
    refused(
        requests.post(f"{server.url}/trees", json=TREE | {"sparql_url": "http://127.0.0.1:9"}),
        422,
        "Unknown field",
    )
    refused(
        requests.post(f"{server.url}/trees", json=TREE | {"name": "far", "source": "http://127.0.0.1:9"}),
        422,
        "wordnet",
    )
    refused(requests.put(f"{server.url}/policies/%2E%2E", data=b"x"), 422, "cannot be a name")

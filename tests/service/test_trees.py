import pytest
import requests

from kgclient import Client
from tests.service.calls import refused

OBJECTS = ["apple", "pear", "shirt", "coat", "bat", "hammer"]


@pytest.fixture(scope="module")
def client(server):
    return Client(server.url)


def test_a_tree_is_built_used_replaced_and_deleted(server, client):
    response = requests.post(f"{server.url}/trees", json={"name": "life cycle", "objects": OBJECTS})
    old = response.json()
    assert (response.status_code, response.headers["Location"]) == (201, f"/trees/{old['id']}")
    assert client.tree("life cycle") == old
    assert len(client.abstract("take apple", "life cycle")["phi"]) == old["depth"]

    spec = {"name": "life cycle", "objects": OBJECTS[1:]}
    refused(requests.post(f"{server.url}/trees", json=spec), 409, "replace")
    new = client.build(**spec, replace=True)
    assert client.abstract("apple", "life cycle")["tree"] == new["id"]
    assert client.abstract("apple", old["id"])["tree"] == old["id"]

    client.delete_tree("life cycle")
    refused(requests.post(f"{server.url}/abstract", json={"text": "apple", "tree": new["id"]}), 404)
    assert old["id"] in [tree["id"] for tree in client.trees()]
    refused(requests.delete(f"{server.url}/trees/default"), 409)


def test_the_order_of_the_list_does_not_matter(client):
    assert (
        client.build("forward", objects=OBJECTS)["id"]
        == client.build("backward", objects=OBJECTS[::-1])["id"]
    )


def test_a_correction_changes_phi_and_shows_in_the_diff(client):
    client.build("before", objects=OBJECTS, senses={"bat": "wn:bat.n.01"})
    client.build("after", base="before", senses={"bat": "wn:bat.n.05"})
    assert client.abstract("take bat", "after")["mentions"][0]["concept"] == "wn:bat.n.05"
    assert "wn:bat.n.05" in str(client.diff("before", "after"))


def test_an_export_imports_with_the_same_id(server, client):
    id = client.build("exported", objects=["plum", "sock"])["id"]
    exported = client.export_tree("exported")
    client.delete_tree(id)
    assert client.import_tree("imported", exported)["id"] == id
    refused(
        requests.put(f"{server.url}/trees/imported?replace=true", data=exported[:-9]), 422, "not an exported"
    )
    assert client.export_tree("imported") == exported


def test_a_file_becomes_the_fields_of_a_build(server):
    parsed = requests.post(f"{server.url}/parse/edges", data="Child;Parent\napple;food\n").json()
    assert parsed == {"edges": [["apple", "food"]]}
    assert requests.post(f"{server.url}/trees", json={"name": "own"} | parsed).status_code == 201


@pytest.mark.parametrize(
    ("spec", "status", "words"),
    [
        ({}, 422, "objects"),
        ({"edges": [["a", "b"], ["b", "a"]]}, 422, "cycle"),
        ({"objects": ["bat"], "senses": {"bat": "wn:bat.n.99"}}, 422, "wn:bat.n.99"),
        ({"base": "defualt"}, 404, "default"),
        ({"name": "a/b", "objects": ["bat"]}, 422, "cannot be a name"),
    ],
)
def test_a_build_that_cannot_be_done_stores_nothing(server, client, spec, status, words):
    before = client.trees()
    refused(requests.post(f"{server.url}/trees", json={"name": "bad"} | spec), status, words)
    assert client.trees() == before


def test_listings_are_paged(server, client):
    client.build("paged", objects=["fig"])
    page = requests.get(f"{server.url}/trees?limit=1&offset=1").json()
    assert page == {"trees": client.trees()[1:2], "total": len(client.trees())}
    refused(
        requests.get(f"{server.url}/trees?limit=5000"), 422, "`limit` should be less than or equal to 1000."
    )


def test_a_taken_name_is_refused_before_a_job_is_made(server, client):
    built = client.build("taken", objects=OBJECTS)
    assert client.build("taken", objects=OBJECTS[::-1]) == built
    jobs = requests.get(f"{server.url}/jobs").json()
    for spec in ({"objects": ["plum"]}, {"objects": OBJECTS, "source": "conceptnet"}):
        refused(requests.post(f"{server.url}/trees", json={"name": "taken"} | spec), 409, "replace")
    assert requests.get(f"{server.url}/jobs").json() == jobs


@pytest.mark.parametrize(
    "spec",
    [
        {"name": "a\0b", "objects": ["apple"]},
        {"objects": ["app\0le"]},
        {"edges": [["apple", "fo\0od"]]},
        {"objects": ["apple"], "parents": {"apple": "user:\0"}},
        {"objects": ["apple"], "senses": {"\0": "wn:bat.n.01"}},
    ],
)
def test_no_name_may_hold_nul(server, spec):
    refused(requests.post(f"{server.url}/trees", json={"name": "nul"} | spec), 422, "NUL")


def test_nul_in_an_address_finds_nothing(server):
    for path in ("/trees/a%00", "/policies/a%00", "/jobs/a%00", "/static/a%00"):
        refused(requests.get(server.url + path), 404)

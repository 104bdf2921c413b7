"""The routes below a tree, and the headers of the pages."""

import re
from pathlib import Path

import pytest
import requests

import kgservice
from kgclient import Client

STATIC = Path(kgservice.__file__).parent / "static"
ODD_NAMES = ["..", "a/b", "50% off?", "x#y&z=1", "line\nbreak", "猫", "back\\slash"]


@pytest.fixture
def get(server):
    return lambda path, **params: requests.get(server.url + path, params, timeout=60)


def test_names_and_ids_may_hold_any_character(get, build):
    build(
        "routes-odd", edges=[*((name, "odd/ones") for name in ODD_NAMES), ("odd/ones", "all"), ("ox", "all")]
    )
    for name in ODD_NAMES:
        found = get("/trees/routes-odd/object", name=name).json()
        assert (found["name"].split(), found["classes"][0]["label"]) == (name.split(), "odd/ones")
        assert get("/trees/routes-odd/node", id=found["concept"]).json()["parents"][0]["label"] == "odd/ones"
        assert get("/trees/routes-odd/search", q=name).json()["items"][0]["label"] == found["name"]


def test_the_vocabulary_holds_the_classes_that_abstract_gives(get, server):
    vocabulary = get("/trees/default/vocabulary").json()
    state = requests.post(f"{server.url}/abstract", json={"text": "apple"}, timeout=60).json()
    places = get("/trees/default/object", name="apple").json()["classes"]
    terms = [layer[place["index"]] for layer, place in zip(vocabulary["layers"], places, strict=True)]
    assert vocabulary["tree"] == state["tree"]
    assert [term["ids"] for term in terms] == state["mentions"][0]["classes"]
    assert [term["label"] for term in terms] == state["phi"]


def test_an_unlisted_object_is_described_as_it_would_be_placed(get, build):
    build("routes-fruit", objects=["apple", "pear", "shirt", "coat"])
    plum, pear = (get("/trees/routes-fruit/object", name=name).json() for name in ("plum", "pear"))
    assert (plum["listed"], pear["listed"]) == (False, True)
    assert plum["classes"][-2] == pear["classes"][-2]


def test_a_preview_stores_nothing(get, server, pantry):
    before = get("/trees").json()["total"]
    reply = requests.post(f"{server.url}/trees/pages-pantry/preview", json={"keep": ["leek"]}, timeout=60)
    assert [(effect["names"], effect["after"]) for effect in reply.json()["effects"]] == [(["leek"], [])]
    assert get("/trees").json()["total"] == before


@pytest.mark.parametrize("route", ["layers/1", "objects", "nodes", "search"])
def test_listings_are_paged_and_bounded(get, route):
    first = get(f"/trees/default/{route}", q="a").json()
    assert first["total"] > len(first["items"]) == 100
    assert get(f"/trees/default/{route}", q="a", offset=98, limit=2).json()["items"] == first["items"][98:]
    assert get(f"/trees/default/{route}", q="a", limit=1001).status_code == 422


def test_a_branch_of_the_default_tree_is_small(get):
    layers = get("/trees/default/layers").json()
    depth = len(layers["layers"])
    level = [get(f"/trees/default/layers/{depth}/0/branch", resolution=40).json()]
    assert level[0]["objects"] == layers["objects"] > 10_000
    while level:
        assert len(level) <= 40
        level = [child for cls in level for child in cls["children"]]


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/trees/defualt/layers", 404, "Nearest: default"),
        ("/trees/default/layers/19", 404, "This tree has layers 1 to"),
        ("/trees/default/layers/1/99999999999999999999", 404, "There is no class"),
        ("/trees/default/node?id=wn:%00", 404, "There is no node"),
        ("/trees/default/object?name=", 404, "There is no object"),
        ("/trees/default/search", 422, "q"),
        ("/trees/default/review?status=linked", 422, "guessed"),
        ("/static/js/none.js", 404, "Not Found"),
        ("/static/js", 404, "Not Found"),
        ("/static/%2e%2e/app.py", 404, "Not Found"),
        ("/static/%00", 404, "Not Found"),
    ],
)
def test_mistakes_get_a_problem_document(get, path, status, words):
    reply = get(path)
    assert (reply.status_code, reply.headers["content-type"]) == (status, "application/problem+json")
    assert words in reply.json()["detail"]


@pytest.mark.parametrize("path", ["/", "/docs", "/static/js/browser.js", "/static/swagger/swagger-ui.css"])
def test_pages_may_load_from_this_server_alone(get, server, path):
    reply = get(path)
    policy = dict(rule.split(" ", 1) for rule in reply.headers["content-security-policy"].split("; "))
    assert policy["default-src"] == "'none'"
    assert policy.pop("img-src") == "'self' data:"  # Swagger UI's icons are in its style sheet
    assert set(policy.values()) == {"'none'", "'self'", "'script'"}
    again = requests.get(server.url + path, headers={"If-None-Match": reply.headers["etag"]}, timeout=60)
    assert again.status_code == 304


def test_no_static_file_names_another_host():
    texts = [file.read_text(encoding="utf-8") for file in STATIC.rglob("*.*")]
    assert {url for text in texts for url in re.findall(r"https?://[^\"'\s]+", text)} == {
        "http://www.w3.org/2000/svg"
    }


@pytest.mark.parametrize(
    ("text", "name"),
    [("a dove egg, an apple", "dove egg"), ("go to sinkbasin 1", "sinkbasin"), ("Two Geese", "goose")],
)
def test_a_mention_is_described_in_its_sense_under_a_name_that_corrects_it_alone(
    get, server, build, text, name
):
    build(
        "routes-eggs",
        objects=["egg", "apple", "owl", "nest", "pebble", "shirt"],
        senses={"egg": "wn:egg.n.02"},
    )
    for tree in "routes-eggs", "default":
        mention = Client(server.url).abstract(text, tree)["mentions"][0]
        around = {"before": text[: mention["start"]], "after": text[mention["end"] :]}
        asked = {"name": mention["text"], "concept": mention["concept"], **around}
        found = get(
            f"/trees/{tree}/object", **({"name": mention["listed"]} if "listed" in mention else asked)
        ).json()
        assert found["name"] == mention.get("listed", name) and found["concept"] == mention["concept"]
        assert [cls["ids"] for cls in found["classes"]] == mention["classes"]

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from kgcache import KGCache, limits
from tests.service.calls import metric, refused

TEXT = "Put the dirty socks in the washing machine. “Crème brûlée” 🍮 is on the table."


@pytest.fixture
def post(server):
    return lambda path, **options: requests.post(server.url + path, **options)


def test_the_service_answers_as_the_library_does(post, tmp_path):
    local = KGCache(tmp_path)
    assert post("/abstract", json={"text": TEXT}).json() == local.abstract(TEXT)
    assert post("/abstract/batch", json={"texts": [TEXT, "", "look"]}).json() == local.abstract_batch(
        [TEXT, "", "look"]
    )
    graph = {"entities": ["apple", "fridge", "apple"], "triples": [["apple", "in", "fridge"]]}
    assert post("/abstract/entities", json=graph).json() == local.abstract_entities(**graph)


def test_an_answer_has_a_text_and_a_class_for_every_layer(post):
    answer = post("/abstract", json={"text": "Put the dirty socks in the washing machine."}).json()
    assert [m["text"] for m in answer["mentions"]] == ["socks", "washing machine"]
    assert answer["phi"][-1] == "Put the dirty entity in the entity."
    assert {len(m["classes"]) for m in answer["mentions"]} == {len(answer["phi"])}


def test_large_and_small_requests_agree_in_any_order(post):
    texts = [TEXT * repeats for repeats in (1, 400, 2, 1, 500)] * 4
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda text: post("/abstract", json={"text": text}).content, texts))
    assert together == [post("/abstract", json={"text": text}).content for text in texts]


@pytest.mark.parametrize("kind", ["application/json", "application/x-www-form-urlencoded", None])
def test_json_is_read_whatever_it_is_labelled(post, kind):
    assert post("/abstract", data=b'\xef\xbb\xbf{"text": "apple"}', headers={"Content-Type": kind}).json()[
        "mentions"
    ]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b"", "empty"),
        (b"apple", "Invalid JSON"),
        (b"\xff\xfe", "Invalid JSON"),
        (b"[]", "object"),
        (b"{}", "`text` is required."),
        (b'{"text": 5}', "`text` should be a valid string."),
        (b'{"text": "a", "only_listed": "maybe"}', "only_listed"),
        (b'{"text": "a", "txet": 1}', "Unknown field 'txet'"),
        (b'{"text": "\\ud800"}', "Invalid JSON"),
        (b'{"text": ' + b"[" * 200_000, "recursion limit"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_is_named(post, body, words):
    refused(post("/abstract", data=body), 422, words)


def test_an_unknown_tree_suggests_the_nearest(post):
    refused(post("/abstract", json={"text": "a", "tree": "defualt"}), 404, "default")


def test_an_unknown_route_or_method_is_a_problem_too(post, server):
    refused(post("/abstrakt"), 404, "/docs")
    refused(requests.get(f"{server.url}/abstract"), 405, "GET /abstract")


@pytest.mark.parametrize(
    ("path", "body", "status", "limit"),
    [
        ("/abstract", {"text": "a" * 100_001}, 422, "100000"),
        ("/abstract/batch", {"texts": ["a"] * 1025}, 422, "1024"),
        ("/abstract/batch", {"texts": ["ox, " * 25_000] * 20}, 413, "limit"),
        ("/abstract/batch", {"texts": ["a" * 100_000] * 22}, 413, "2 MiB"),
        ("/abstract/entities", {"entities": ["a"] * 50_001}, 422, "50000"),
        ("/abstract/entities", {"entities": [], "triples": [["a", "b", "c"]] * 50_001}, 422, "50000"),
        ("/trees", {"name": "t", "objects": ["a"] * 100_001}, 422, "100000"),
        ("/trees", {"name": "t", "objects": ["a" * 201]}, 422, "200"),
        ("/trees", {"name": "t", "objects": ["a"], "depth": 21}, 422, "20"),
        ("/trees", {"name": "t", "texts": ["a" * 100_000] * 170}, 413, "16 MiB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_past_a_limit_the_limit_is_named(post, path, body, status, limit):
    refused(post(path, json=body), status, limit)


def test_a_reply_past_its_limit_is_refused(post):
    chain = [[f"{'long ' * 30}{n}", f"{'long ' * 30}{n + 1}"] for n in range(15)]
    forks = [[f"leaf{n}", parent] for n, (_, parent) in enumerate(chain)]
    spec = {"name": "wordy", "edges": [["ox", chain[0][0]], *chain, *forks], "collapse": "none"}
    assert post("/trees", json=spec).status_code == 201
    refused(post("/abstract", json={"text": "ox, " * 20_000, "tree": "wordy"}), 413, "reply")
    refused(post("/abstract/entities", json={"entities": ["ox"] * 20_000, "tree": "wordy"}), 413, "reply")


def test_a_chunked_body_is_read_and_limited(post):
    assert post("/abstract", data=iter([b'{"text":', b'"apple"}'])).json()["mentions"]
    refused(
        post("/abstract", data=iter([b" " * limits.MIB] * 3 + [json.dumps({"text": "a"}).encode()])),
        413,
        "2 MiB",
    )


def test_metrics_count_requests_errors_hits_and_words(post, server):
    counts = {
        'kgcache_request_seconds_count{route="POST /abstract"}': 2,
        'kgcache_errors_total{route="POST /abstract",status="422"}': 1,
        'kgcache_cache_lookups_total{kind="tree"': 1,
        "kgcache_words_total": 3,
        "kgcache_unknown_words_total": 1,
    }
    before = {name: metric(server.url, name) for name in counts}
    post("/abstract", json={"text": "apple zzxqj fridge"})
    post("/abstract", json={})
    assert {name: metric(server.url, name) - before[name] for name in counts} == counts

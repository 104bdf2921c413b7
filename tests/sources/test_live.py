"""Live mining over HTTP, from services that page, throttle, hang and lie."""

import json
import re
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from functools import partial
from types import SimpleNamespace

import pytest

from kgcache.errors import SourceUnavailable
from kgcache.sources.cache import remote, upkeep
from tests.sources import services
from tests.sources.cache import assertions, chain, chains
from tests.sources.services import FAULT_NAMES, FAULTS, ConceptNet, Reply, Sparql, healthy, status, timed_out

EDGES = [("apple", "fruit", 2), ("pear/n/wn/food", "fruit/n", 1), ("pear/v", "act", 9), ("fruit", "food", 1)]
TURTLE = """
    dbr:Apple a dbo:Plant, dbo:Species . dbr:Pear a dbo:Plant, dbo:Species . dbo:Plant rdfs:subClassOf dbo:Species .
"""
EXPECTED = {
    "conceptnet": {name: [f"cn:{name}", "cn:fruit"] for name in ("apple", "pear")},
    "dbpedia": {name: [f"dbr:{name.title()}", "dbo:Plant", "dbo:Species"] for name in ("apple", "pear")},
}


@pytest.fixture(params=["conceptnet", "dbpedia"])
def live(request, cache):
    with ConceptNet(EDGES) if request.param == "conceptnet" else Sparql(TURTLE) as service:
        cache.options |= {"conceptnet_url": service.url, "sparql_url": service.url}
        service.source, service.expected = request.param, EXPECTED[request.param]
        service.mine = lambda **options: chains(cache.mine(request.param, ["apple", "pear"], **options))
        yield service


@pytest.fixture
def clock(monkeypatch):
    """Time that passes only by sleeping."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    monkeypatch.setattr(remote, "time", clock)
    return clock


def test_answers_are_cached_with_their_origin_and_date(cache, live):
    assert live.mine() == live.expected
    asked = len(live.requests)
    mined = cache.mine(live.source, ["apple", "pear"])
    assert len(live.requests) == asked
    origin = f"{live.source}: {live.url.removeprefix('http://')} on {datetime.now(UTC):%Y}"
    assert all(data["origin"].startswith(origin) for *_, data in mined.graph.edges(data=True))


def test_no_parents_is_an_answer_too(cache, live):
    assert not cache.mine(live.source, ["zzyzx"]).links
    live.requests.clear()
    assert not cache.mine(live.source, ["zzyzx"]).links
    assert not live.requests


@pytest.mark.parametrize("fault", FAULTS, ids=FAULT_NAMES)
def test_a_passing_fault_is_retried(cache, live, fault):
    cache.options |= {"source_timeout": 0.3, "source_retries": 10}
    live.faults = [fault]
    assert live.mine() == live.expected
    assert live.requests[0] == live.requests[1]


@pytest.mark.parametrize("fault", FAULTS, ids=FAULT_NAMES)
def test_a_lasting_fault_is_an_error_and_never_cached(cache, live, fault):
    cache.options |= {"source_timeout": 0.1, "source_retries": 1}
    live.always = fault
    with pytest.raises(SourceUnavailable, match=f"is down.*kgcache sources import {live.source}"):
        live.mine()
    assert not any(held.answers for held in upkeep.holdings(cache.settings))
    cache.options["source_timeout"], live.always = 30, healthy
    assert live.mine() == live.expected


@pytest.mark.parametrize(
    "url", ["http://127.0.0.1:9", "127.0.0.1:9", "http://[", "http://me:secret@127.0.0.1:9"]
)
def test_a_closed_port_or_a_bad_address_names_the_cure(cache, live, url):
    cache.options |= {"conceptnet_url": url, "sparql_url": url}
    with pytest.raises(SourceUnavailable, match="kgcache sources import") as raised:
        live.mine()
    assert "secret" not in str(raised.value)


def test_a_refusal_is_not_retried(live):
    live.always = status(403)
    with pytest.raises(SourceUnavailable, match="HTTP 403"):
        live.mine()
    assert len(live.requests) == 1


def test_waits_double(cache, live, clock):
    cache.options |= {"source_backoff": 1, "source_retries": 3}
    live.faults = [status(502)] * 3
    assert live.mine() == live.expected
    assert clock.now == 1 + 2 + 4


def test_retry_after_is_obeyed_in_seconds_or_as_a_date(live, clock):
    date = format_datetime(datetime.now(UTC) + timedelta(seconds=100), usegmt=True)
    live.faults = [status(429, Retry_After="7"), status(503, Retry_After=date), healthy]
    live.faults.append(status(429, Retry_After="soon"))
    assert live.mine() == live.expected
    assert 7 + 50 < clock.now <= 7 + 100


def test_a_wait_of_an_hour_is_reported_instead(live, clock):
    live.always = status(429, Retry_After="3600")
    with pytest.raises(SourceUnavailable, match="wait 3600 s"):
        live.mine()
    assert clock.now == 0


def test_the_rate_limit_holds_in_every_window(cache, live, clock):
    cache.options["source_requests_per_minute"] = 2
    times = []
    live.always = lambda reply: times.append(clock.now) or reply
    live.mine()
    assert times[:4] == [0, 0, 60, 60]


def test_a_build_can_be_cancelled_while_it_waits(live, clock):
    def progress(*_):
        if clock.now > 1:
            raise KeyboardInterrupt

    live.always = status(429, Retry_After="100")
    with pytest.raises(KeyboardInterrupt):
        live.mine(progress=progress)
    assert clock.now < 2


def test_offline_builds_from_the_cache_alone(cache, live):
    cache.options["offline"] = True
    with pytest.raises(SourceUnavailable, match=f"not been imported.*kgcache sources import {live.source}"):
        live.mine()
    assert not live.requests
    cache.options["offline"] = False
    cache.mine(live.source, ["apple"])
    live.requests.clear()
    cache.options["offline"] = True
    assert live.mine() == {"apple": live.expected["apple"]}
    with pytest.raises(SourceUnavailable, match="KGCACHE_OFFLINE"):
        upkeep.refresh(cache.settings, live.source)
    assert not live.requests


def test_a_refresh_replaces_answers_and_a_failed_one_keeps_them(cache, live):
    live.mine()
    live.always = status(502)
    with pytest.raises(SourceUnavailable):
        upkeep.refresh(cache.settings, live.source)
    assert upkeep.refresh(cache.settings, live.source, older_than=timedelta(days=1)) == 0
    assert live.mine() == live.expected
    live.always = healthy
    live.edges.clear() if live.source == "conceptnet" else live.store.clear()
    assert live.mine() == live.expected
    assert upkeep.refresh(cache.settings, live.source) == (4 if live.source == "conceptnet" else 6)
    assert live.mine() == {}


def test_only_what_the_imports_lack_is_asked_for(cache, live):
    cache.add(live.source, "apple,snack")
    mined = live.mine()
    assert mined["apple"][1].lower().endswith("snack")
    assert mined["pear"] == live.expected["pear"]
    assert not re.search("/(en/apple|resource/Apple)", str(live.requests))


@pytest.mark.parametrize("fault", [status(502), services.hang, status(429, Retry_After="60")])
def test_imported_data_builds_without_waiting_on_a_dead_service(cache, live, fault, caplog):
    cache.options |= {"source_timeout": 0.3, "source_retries": 10}
    cache.add(live.source, "apple,snack")
    live.always = fault
    assert list(live.mine()) == list(live.mine()) == ["apple"]
    assert len(live.requests) <= 2
    assert caplog.text.count("is down") == 2
    assert cache.parents(live.source, "pear") is cache.parents(live.source, "dbr:Pear") is None


def test_the_whole_conceptnet_dump_needs_no_service(cache):
    with ConceptNet(EDGES) as api:
        about = cache.add("conceptnet", assertions(EDGES))
        cache.options |= {"conceptnet_url": api.url, "conceptnet_dump_sha256": about.sha256}
        assert list(cache.mine("conceptnet", ["apple", "zzyzx"]).links) == ["apple"]
    assert not api.requests


def test_conceptnet_pages_are_followed_even_when_ties_move_between_them(cache):
    edges = [("d'or", f"class_{n}", 1 + n // 3) for n in range(11)]
    with ConceptNet(edges, page=4) as api:
        cache.options["conceptnet_url"] = api.url
        cache.mine("conceptnet", ["d'or"])
    assert cache.parents("conceptnet", "d'or") == {parent: weight for _, parent, weight in edges}


@pytest.mark.parametrize(
    "second",
    [
        status(502),
        lambda reply: Reply(reply.body, 206),
        lambda _: Reply(b'{"edges": [], "view": {"nextPage": "/query"}}'),
        lambda _: Reply(b'{"edges": [], "error": {"status": 500}}'),
    ],
)
def test_a_first_page_alone_is_not_cached(cache, second):
    with ConceptNet([("apple", f"class_{n}", n + 1) for n in range(6)], page=4) as api:
        cache.options["conceptnet_url"] = api.url
        api.faults, api.always = [healthy], second
        with pytest.raises(SourceUnavailable):
            cache.mine("conceptnet", ["apple"])
    assert cache.parents("conceptnet", "apple") is None


def test_conceptnet_reports_an_unknown_node_inside_a_200(cache):
    with ConceptNet([]) as api:
        cache.options["conceptnet_url"] = api.url
        api.always = lambda _: Reply(b'{"edges": [], "error": {"status": 404, "details": "not a node"}}')
        assert not cache.mine("conceptnet", ["zzyzx"]).links
    assert cache.parents("conceptnet", "zzyzx") == {}


def test_names_stay_data_in_conceptnet_urls(cache):
    names = {
        '"hot" dog': "hot_dog",
        "{a}&rel=/r/X#": "rel_r_x",
        "../salt/pepper": "salt_pepper",
        "Crème": "crème",
    }
    with ConceptNet([(term, "food", 1) for term in names.values()]) as api:
        cache.options["conceptnet_url"] = api.url
        mined = cache.mine("conceptnet", list(names))
    assert {name: link.concept[3:] for name, link in mined.links.items()} == names
    assert {query["rel"] for query in api.requests} == {"/r/IsA"}


def test_recorded_conceptnet_pages_are_understood(cache, data):
    pages = [json.loads((data / f"conceptnet/api_replies/apple_{n}.json").read_bytes()) for n in (1, 2, 3)]
    del pages[-1]["view"]["nextPage"]
    with ConceptNet([]) as api:
        cache.options["conceptnet_url"] = api.url
        api.faults = [partial(lambda page, _: Reply(json.dumps(page).encode()), page) for page in pages]
        cache.mine("conceptnet", ["apple"])
    assert cache.parents("conceptnet", "apple")["computer_brand"] == 2


MANY = {f"thing{n}": [f"dbr:Thing{n}", "dbo:Plant", "dbo:Species"] for n in range(50)}
MANY_TURTLE = TURTLE + "".join(f"{ids[0]} a dbo:Plant, dbo:Species ." for ids in MANY.values())


@pytest.mark.parametrize(("cap", "owns_up", "most"), [(10_000, True, 8), (7, True, 22), (7, False, 22)])
def test_sparql_is_asked_in_batches_and_paged_past_a_cap(cache, cap, owns_up, most):
    with Sparql(MANY_TURTLE, cap, owns_up) as endpoint:
        cache.options["sparql_url"] = endpoint.url
        assert chains(cache.mine("dbpedia", list(MANY))) == MANY
    assert len(endpoint.requests) <= most


def test_a_batch_that_runs_out_of_time_is_split(cache):
    with Sparql(MANY_TURTLE) as endpoint:
        cache.options |= {"sparql_url": endpoint.url, "source_retries": 0}
        endpoint.always = lambda reply: timed_out(reply) if reply.body.count(b"Thing") > 30 else reply
        assert chains(cache.mine("dbpedia", list(MANY))) == MANY


@pytest.mark.parametrize("imported", [False, True])
def test_a_batch_that_outlasts_our_own_time_out_is_split_too(cache, imported):
    if imported:
        cache.add("dbpedia", "bread,food")
    with Sparql(MANY_TURTLE) as endpoint:
        cache.options |= {"sparql_url": endpoint.url, "source_retries": 0, "source_timeout": 0.5}
        endpoint.always = lambda reply: None if reply.body.count(b"Thing") > 50 else reply
        assert chains(cache.mine("dbpedia", list(MANY))) == MANY


@pytest.mark.parametrize(
    "cut",
    [
        timed_out,
        partial(timed_out, status=206),
        lambda reply: Reply(reply.body, 206),
        lambda _: Reply(b'{"results": {"bindings": []}}', headers={"X-SPARQL-MaxRows": "0"}),
    ],
)
def test_a_cut_off_sparql_result_is_never_cached(cache, cut):
    with Sparql(TURTLE) as endpoint:
        cache.options["sparql_url"] = endpoint.url
        endpoint.always = cut
        with pytest.raises(SourceUnavailable, match="cut-off"):
            cache.mine("dbpedia", ["apple", "pear"])
        assert cache.parents("dbpedia", "dbr:Apple") is None
        endpoint.always = healthy
        assert chain(cache.mine("dbpedia", ["apple"]), "apple") == EXPECTED["dbpedia"]["apple"]

"""Importing with no file given downloads the official dumps."""

import gzip
import hashlib

import pytest

from kgcache.errors import SourceUnavailable
from kgcache.sources.cache.importing import import_files
from kgcache.sources.registry import provider_of
from tests.sources.cache import assertions, chain
from tests.sources.services import PREFIXES, Files, broken, healthy, html, status

DUMP = gzip.compress(assertions([(f"thing_{n}", "object", 1) for n in range(500)]).encode())


@pytest.fixture
def files(cache):
    with Files({"dump.csv.gz": DUMP}) as server:
        cache.options["conceptnet_dump_url"] = f"{server.url}/dump.csv.gz"
        cache.options["conceptnet_dump_sha256"] = hashlib.sha256(DUMP).hexdigest()
        server.fetch = lambda: import_files(cache.settings, "conceptnet")[0].edges
        yield server


def fail_half_way(files):
    files.faults, files.always = [broken], status(503)
    with pytest.raises(SourceUnavailable, match=r"HTTP 503.*again to resume.*sources import conceptnet FILE"):
        files.fetch()
    files.always = healthy


def test_a_download_is_imported_and_then_deleted(cache, files):
    assert files.fetch() == 500
    assert not list(cache.home.rglob("dump*"))


def test_breaks_cost_no_retries_while_the_download_gets_further(files):
    files.faults = [broken] * 6
    assert files.fetch() == 500
    assert files.requests[1]["Range"] == f"bytes={len(DUMP) // 2}-"


def test_the_next_command_resumes(files):
    fail_half_way(files)
    assert files.fetch() == 500
    assert files.requests[-1]["Range"] == f"bytes={len(DUMP) // 2}-"


def test_a_server_without_ranges_starts_again(files):
    files.ranges = False
    fail_half_way(files)
    assert files.fetch() == 500


def test_a_file_that_changed_meanwhile_starts_again(cache, files):
    fail_half_way(files)
    newer = gzip.compress(assertions([(f"item_{n}", "object", 1) for n in range(600)]).encode())
    files.files["dump.csv.gz"], files.version = newer, '"2"'
    cache.options["conceptnet_dump_sha256"] = hashlib.sha256(newer).hexdigest()
    assert files.fetch() == 600


@pytest.mark.parametrize("extra", [b"", b"too long"])
def test_a_part_that_is_whole_or_too_long(cache, files, extra):
    fail_half_way(files)
    next(cache.home.rglob("dump.csv.gz.part")).write_bytes(DUMP + extra)
    assert files.fetch() == 500


def test_a_wrong_checksum_imports_nothing_and_is_not_kept(cache, files):
    files.files["dump.csv.gz"] = gzip.compress(b"apple,fruit")
    with pytest.raises(SourceUnavailable, match="SHA-256"):
        files.fetch()
    assert cache.parents("conceptnet", "apple") is None
    files.files["dump.csv.gz"] = DUMP
    assert files.fetch() == 500


def test_a_web_page_is_no_dump(files):
    files.always = html
    with pytest.raises(SourceUnavailable, match="a web page"):
        files.fetch()


def test_nothing_is_downloaded_offline(cache, files):
    cache.options["offline"] = True
    with pytest.raises(SourceUnavailable, match="KGCACHE_OFFLINE"):
        files.fetch()
    assert not files.requests


def test_a_missing_or_damaged_file_costs_none_of_the_others(cache):
    names = [dump.name for dump in provider_of(cache.settings, "dbpedia").dumps]
    assert names[1:3] == ["instance-types_inference=specific_lang=en.ttl.bz2", "redirects_lang=en.ttl.bz2"]
    triples = [
        "dbo:Cheese rdfs:subClassOf dbo:Food .",
        "dbr:Gouda_cheese a dbo:Cheese .",
        "dbr:Dutch_gouda dbo:wikiPageRedirects dbr:Gouda_cheese .",
        "dbr:Gouda dbo:wikiPageDisambiguates dbr:Dutch_gouda .",
    ]
    good = {name: (PREFIXES + text).encode() for name, text in zip(names, triples, strict=True)}
    with Files(good | {names[0]: None, names[2]: b"BZh9 damaged"}) as databus:
        cache.options["databus_url"] = databus.url
        with pytest.raises(SourceUnavailable, match=f"HTTP 404.*damaged.*Imported: {names[1]}, {names[3]}"):
            import_files(cache.settings, "dbpedia")
        assert cache.parents("dbpedia", "dbr:Gouda_cheese") == {"dbo:Cheese": 1}
        databus.files = good
        import_files(cache.settings, "dbpedia")
    assert len(databus.requests) == 6
    cache.options["offline"] = True
    assert chain(cache.mine("dbpedia", ["gouda"]), "gouda") == ["dbr:Gouda_cheese", "dbo:Cheese", "dbo:Food"]

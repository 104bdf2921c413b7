"""The sources as users meet them: through the command, the server and the public samples."""

import json
import os
import subprocess
import sys

import requests

from benchmarks import sources as samples
from benchmarks.server import Server
from kgcache.sources.registry import open_sources
from kgcache.trees.measuring.scores import leave_one_out, pair_f1
from tests.sources.cache import assertions
from tests.sources.services import ConceptNet
from tests.sources.test_ontologies import FOLDER


def sources(cache, *arguments, **environment):
    command = [
        sys.executable,
        "-c",
        "from kgservice.cli import main; main()",
        "--home",
        cache.home,
        "sources",
    ]
    return subprocess.run(
        [*command, *arguments], capture_output=True, text=True, env=os.environ | environment
    )


def test_import_list_refresh_and_remove(cache):
    dump = cache.file(assertions([("apple", "fruit", 1)]) + "junk\n", "dump.csv")
    imported = sources(cache, "import", "conceptnet", dump)
    assert imported.stdout.split() == ["file", "edges", "skipped", "invalid", "dump.csv", "1", "0", "1"]
    assert "line 2: expected 5 fields" in imported.stderr

    with ConceptNet([("fruit", "food", 1)]) as api:
        cache.options["conceptnet_url"] = api.url
        cache.mine("conceptnet", ["apple"])
        refreshed = sources(cache, "refresh", "conceptnet", "--json", KGCACHE_CONCEPTNET_URL=api.url)
    assert json.loads(refreshed.stdout) == {"refreshed": 2}

    service = api.url.removeprefix("http://")
    rows = [line.split()[:4] for line in sources(cache, "list").stdout.splitlines()]
    assert rows[2:4] == [["conceptnet", "import", "dump.csv", "1"], ["conceptnet", "live", service, "1"]]
    assert sources(cache, "remove", "conceptnet", service).returncode == 0
    assert cache.parents("conceptnet", "fruit") is None


def test_an_ontology_is_imported_under_a_name_that_a_running_server_then_offers(cache):
    with Server(cache.home) as server:
        assert sources(cache, "import", "Pies", FOLDER / "pies.owl").returncode == 0
        offered = requests.get(f"{server.url}/sources").json()["sources"]
        built = requests.post(
            f"{server.url}/trees", json={"name": "t", "objects": ["pâté"], "source": "pies"}
        )
    ready = {source["name"]: source["ready"] for source in offered}
    assert ready == {"wordnet": True, "conceptnet": False, "dbpedia": False, "encoder": False, "pies": True}
    assert built.json()["coverage"]["placed"] == 1


def test_a_mistake_is_one_line(cache):
    failed = sources(cache, "import", "dbpedia", "absent.ttl")
    assert (failed.returncode, failed.stderr) == (
        1,
        "Error: Cannot read absent.ttl: No such file or directory.\n",
    )


def test_a_running_server_says_what_to_import_and_then_uses_it(cache):
    spec = {"name": "pantry", "objects": ["apple", "pear", "fork"], "source": "conceptnet", "sets": True}
    with Server(cache.home, source_retries=0) as server:
        refused = requests.post(f"{server.url}/trees", json=spec)
        assert refused.status_code == 424
        assert "kgcache sources import conceptnet" in refused.json()["detail"]

        cache.add("conceptnet", "apple,fruit\napple,snack\npear,fruit\npear,snack\nfork,cutlery")
        built = requests.post(f"{server.url}/trees", json=spec)
        assert "CC BY-SA 4.0" in built.text
        state = requests.post(
            f"{server.url}/abstract", json={"text": "Eat the pear.", "tree": "pantry"}
        ).json()
    assert state["phi"][0] == "Eat the fruit or snack."
    assert state["mentions"][0]["classes"][0] == ["cn:fruit", "cn:snack"]


def test_conceptnet_places_the_papers_objects_as_its_authors_would(data, tmp_path):
    classes = samples.manual_classes(data)
    sources = open_sources(samples.import_samples(data, tmp_path, ["conceptnet"]))
    tree = samples.build(list(classes), ["conceptnet"], sources)
    assert sum(entry.concept is not None for entry in tree.objects) >= 0.9 * len(classes)
    assert leave_one_out(tree, classes) >= 0.85 and pair_f1(tree, classes) >= 0.75

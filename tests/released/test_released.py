"""What a release stored still opens, and what it offered still works."""

import json
from pathlib import Path

import pytest

from benchmarks.server import Server
from kgcache import KGCache
from kgcache.policy.agent import Agent
from kgcache.policy.step import Step
from kgclient import Client
from tests.released import linker
from tests.released.surface import WITHDRAWN, shown_names, surface


def classes(tree, names):
    entries = {entry.name: entry for entry in tree.objects}
    return {name: [found.label for found in tree.classes(entries[name].leaf)] for name in names}


def replay(act, episode):
    """Each step from the recorded `memory`, and the whole episode on the `memory` that today's code writes."""
    memory = None
    for played in episode:
        step, then = played["step"], played["decision"]
        for now in (act(step), act(step | {"memory": memory})):
            assert (now["policy"], now["command"]) == (then["policy"], then["command"])
            assert now["probabilities"] == pytest.approx(then["probabilities"], abs=1e-5)
            assert now["value"] == pytest.approx(then["value"], abs=1e-4)
        memory = now["memory"]


def test_its_trees_keep_their_ids_summaries_and_classes(release):
    kg = KGCache(release.home)
    for name, then in release.facts["trees"].items():
        assert then["summary"].items() <= kg.trees.summary(name).items()
        assert kg.tree(name).id == then["summary"]["id"]
        assert classes(kg.tree(name), then["classes"]) == then["classes"]


@pytest.mark.parametrize("name", ["kitchen", "edited", "own", "conceptnet"])
def test_its_trees_can_be_extended(release, name):
    kg, then = KGCache(release.home), release.facts["trees"][name]["classes"]
    kg.build("more", base=name, objects=["banana"])
    assert "banana" in kg.tree("more").listed
    assert classes(kg.tree("more"), then) == then


@pytest.mark.parametrize("name", ["kitchen", "edited", "own", "conceptnet"])
def test_its_trees_can_be_corrected(release, name):
    kg, then = KGCache(release.home), release.facts["trees"][name]["classes"]
    tree = kg.tree(name)
    leaf = max(tree.occupied)
    shown = {entry.name for entry in tree.objects if entry.leaf == leaf and not entry.kept}
    kg.build(
        "moved", base=name, moves=[{"name": tree.layers[0][leaf].label, "layer": 1, "to": "user:elsewhere"}]
    )
    now = classes(kg.tree("moved"), then)
    assert {each for each in then if now[each] != then[each]} == shown & then.keys()


def test_its_imports_can_be_mined(release):
    summary = KGCache(release.home).build("again", objects=["apple", "pear", "fork"], source="conceptnet")
    assert summary["coverage"]["placed"] == 3


def test_its_policies_give_the_same_answers(release):
    with Server(release.home) as server:
        client = Client(server.url)
        for name, then in release.facts["policies"].items():
            assert client.policy(name)["id"] == then["id"]
            for episode in (then["episode"], then.get("cooking", [])):
                replay(lambda step, name=name: client.act(name, **step), episode)


def test_its_export_and_bundle_import_into_a_new_folder(release, server):
    client, facts = Client(server.url), release.facts
    tree = client.import_tree("released", (release.folder / "tree.json").read_bytes(), replace=True)
    assert tree["id"] == facts["trees"]["edited"]["summary"]["id"]
    bundle = release.folder / "small.safetensors"
    assert client.put_policy("released", bundle)["id"] == facts["policies"]["small"]["id"]
    agent = Agent.load(bundle)
    replay(lambda step: agent.act(Step(**step)).model_dump(), facts["policies"]["small"]["episode"])


def test_the_library_stores_and_removes_as_its_manual_shows(release, tmp_path):
    old, new = KGCache(release.home), KGCache(tmp_path / "new")
    assert new.trees.put("copy", old.tree("own"), replace=True)["id"] == old.trees.summary("own")["id"]
    assert new.policies.put("copy", old.policies.path("small"))["id"] == old.policies.summary("small")["id"]
    for store in (new.policies, new.trees):
        assert "copy" in [summary["name"] for summary in store.page(limit=100, offset=0)]
        store.delete("copy")
        assert "copy" not in [summary["name"] for summary in store.page()]


def test_the_routes_commands_settings_and_names_of_the_last_release_remain():
    (pinned,) = Path(__file__).parent.glob("*/surface.json")
    then = json.loads(pinned.read_text())
    now = surface(then["names"])
    assert set(then["offers"]) - set(now["offers"]) == WITHDRAWN.keys()
    demands = set(now["must"]) - set(then["must"])
    assert sorted(fact for fact in demands if fact.split(" | ")[0] in then["offers"]) == []


def test_the_changelog_says_what_to_use_in_place_of_what_was_withdrawn():
    changelog = (Path(__file__).parents[2] / "CHANGELOG.md").read_text()
    assert [instead for instead in WITHDRAWN.values() if instead not in changelog] == []


def test_the_next_release_can_be_pinned():
    assert set(shown_names()) <= set(surface(shown_names())["offers"])


def test_the_linker_answers_as_its_version_says(first_release):
    kg = KGCache(first_release.home)
    version = str(kg.abstract("")["linker"])
    assert linker.digest(kg) == json.loads(linker.DIGESTS.read_text()).get(version), (
        "The linker's answers changed. Raise LINKER if its version is released, "
        "then run: python -m scripts.pin_release linker"
    )

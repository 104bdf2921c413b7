"""An older data folder keeps its shipped names until it is told to take the new ones."""

import subprocess

from benchmarks.server import KGCACHE, Server
from kgcache import KGCache, shipped
from kgcache.trees.default import default_tree


def update(home, *names):
    return subprocess.run([*KGCACHE, "--home", home, "update", *names], capture_output=True, text=True)


def test_the_server_says_so_and_update_keeps_the_old_under_their_ids(release):
    kg = KGCache(release.home)
    tree = kg.trees.put("default", kg.tree("kitchen"), replace=True)["id"]
    policy = kg.policies.put("tidy", release.folder / "small.safetensors", replace=True)["id"]
    kg.trees.delete("kitchen")
    kg.policies.delete("small")
    with Server(release.home) as server:
        assert "This release ships default, " in server.log and "`kgcache update`" in server.log
    assert (kg.tree().id, kg.policies.summary("tidy")["id"]) == (tree, policy)

    assert update(release.home, "tidy").stdout == f"Replaced tidy. The earlier one is {policy}.\n"
    assert kg.tree().id == tree
    assert f"Replaced default. The earlier one is {tree}." in update(release.home).stdout
    assert kg.tree().id == default_tree().id
    assert shipped.outdated(kg.trees, kg.policies) == {}
    assert (kg.tree(tree).id, kg.agent(policy).id) == (tree, policy)


def test_a_new_folder_hears_nothing(server):
    assert "kgcache update" not in server.log


def test_update_names_what_ships(tmp_path):
    assert "Nearest: tidy" in update(tmp_path, "tidey").stderr

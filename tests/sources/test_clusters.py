"""ConceptNet's classes: senses, profiles, clusters and their names."""

import itertools
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgcache.errors import InvalidInput
from kgcache.sources.cache import upkeep
from kgcache.sources.conceptnet import linkage
from kgcache.trees.formats import document
from tests.sources.cache import Cache, assertions, chain
from tests.trees.lists import check_rules, labels, places

WORLD = {
    "apple": "fruit computer_brand snack",
    "pear": "fruits",
    "plum": "fruit colour",
    "cherries": "fruit",
    "carrot": "vegetable root",
    "leek": "green_vegetable",
    "fruit": "food",
    "vegetable": "food",
    "shirt": "garment",
    "skirt": "item_of_clothing garment",
    "sock": "clothing",
    "coat": "garment layer",
    "garment": "clothing",
    "hammer": "tool",
    "saw": "tool proverb",
    "kayak": "boat",
}
LISTED = ["apple", "pear", "plum", "carrot", "leek", "shirt", "skirt", "sock", "hammer", "saw"]
RELEASED = Path(__file__).parents[1] / "released/7ac3047/home.tar.xz"


@pytest.fixture
def world(cache):
    cache.options["offline"] = True
    cache.add("conceptnet", assertions((c, p, 1) for c, parents in WORLD.items() for p in parents.split()))
    return cache


def groups(tree, layer):
    found = {}
    for entry in tree.objects:
        found.setdefault(tree.classes(entry.leaf)[layer].label, set()).add(entry.name)
    return found


def test_like_objects_share_a_whole_class_named_by_what_they_share(world):
    tree = world.build(objects=LISTED, source="conceptnet")
    check_rules(tree)
    assert groups(tree, -2) == {
        "food": {"apple", "pear", "plum", "carrot", "leek"},
        "clothing": {"shirt", "skirt", "sock"},
        "tool": {"hammer", "saw"},
    }
    assert "fruit" in labels(tree, "pear") and "fruit" not in labels(tree, "carrot")
    assert tree.nodes["cn:tool"].gloss == "Its objects (2) have edges to: tool (2), proverb (1)."
    assert tree.nodes["cn:saw"].gloss == "saw is a: proverb (1), tool (1)."
    assert tree.nodes["cn:saw"].origins == ("conceptnet: edges",)


def test_one_layer_is_the_basic_level(world):
    tree = world.build(objects=LISTED, source="conceptnet", depth=2)
    assert groups(tree, 0).keys() == {"fruit", "vegetable", "clothing", "tool"}
    assert places(world.build(world.build(objects=LISTED, source="conceptnet"), depth=2)) == places(tree)


def test_an_unlisted_object_is_placed_from_the_tree_alone(world):
    exported = document.dumps(world.build(objects=LISTED, source="conceptnet", depth=2))
    shutil.rmtree(world.home)
    tree = document.loads(exported)
    assert [labels(tree, name)[0] for name in ("mango", "sweater", "chisel")] == ["fruit", "clothing", "tool"]


@pytest.mark.parametrize("depth", [None, 2])
def test_a_new_object_joins_the_class_of_its_like_or_makes_one(world, depth):
    base = world.build(objects=LISTED, source="conceptnet", depth=depth)
    tree = world.build(base, objects=["cherry", "coat", "kayak"])
    check_rules(tree)
    assert places(tree, base.listed) == places(base)
    assert labels(tree, "cherry") == labels(tree, "pear")
    assert labels(tree, "coat")[-2] == "clothing" and labels(tree, "kayak")[0] == "boat"


def test_a_tree_of_sets_is_extended_by_sets(world):
    tree = world.build(world.build(objects=LISTED, source="conceptnet", sets=True), objects=["coat"])
    assert tree.nodes["cn:coat"].members == ("cn:coat",) and "garment" in labels(tree, "coat")[0]
    with pytest.raises(InvalidInput, match="between sets and clusters"):
        world.build(tree, sets=False)


def test_a_chain_keeps_to_its_sense(cache):
    edges = [
        ("zork/n/wn/food", "mid/n/wn/food", 1),
        ("mid/n/wn/food", "dish/n/wn/food", 1),
        ("mid/n/wn/artifact", "boat/n/wn/artifact", 9),
    ]
    cache.options["offline"] = True
    cache.add("conceptnet", assertions(edges))
    assert set(cache.mine("conceptnet", ["zork"]).graph.nodes["cn:zork"]["kinds"]) == {"mid", "dish", "food"}


def test_the_everyday_sense_chooses_among_parents(cache):
    cache.options["offline"] = True
    cache.add("conceptnet", assertions([("spoon", "golf_club", 3), ("spoon", "cutlery", 1)]))
    assert chain(cache.mine("conceptnet", ["spoon"]), "spoon") == ["cn:spoon", "cn:cutlery"]


def test_an_import_without_senses_works_and_says_to_import_again(cache, caplog):
    shutil.unpack_archive(RELEASED, cache.home)
    cache.options["offline"] = True
    assert labels(cache.build(objects=["fork", "spoon"], source="conceptnet"), "fork")[0] == "utensil"
    (advice,) = [line for held in upkeep.holdings(cache.settings) for line in held.advice]
    assert "importing it again" in advice and advice in caplog.text
    edges = "apple,fruit pear,fruit pear,plant fruit,food carrot,vegetable vegetable,food fork,utensil spoon,utensil"
    cache.add("conceptnet", edges.replace(" ", "\n"))  # the same file
    assert not any(held.advice for held in upkeep.holdings(cache.settings))


def plain_linkage(vectors, least):
    def cosine(pair):
        return np.mean([vectors[a] @ vectors[b] for a in pair[0] for b in pair[1]])

    found = [[at] for at in range(len(vectors))]
    while len(found) > 1 and cosine(pair := max(itertools.combinations(found, 2), key=cosine)) >= least:
        found = [group for group in found if group not in pair] + [sorted(pair[0] + pair[1])]
    return sorted(found)


@pytest.mark.parametrize("seed", range(5))
def test_linkage_equals_the_plain_algorithm(seed):
    rows = np.random.default_rng(seed).random((20, 8)) ** 4
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    vectors = {str(at): dict(enumerate(row)) for at, row in enumerate(rows)}
    assert linkage.merge([[key] for key in vectors], vectors, 0.5) == plain_linkage(rows, 0.5)


def test_blocks_keep_like_with_like(monkeypatch):
    monkeypatch.setattr(linkage, "BLOCK", 10)
    vectors = {str(at): {f"kind {at % 3}": 1.0} for at in range(30)}
    found = linkage.merge([[key] for key in vectors], vectors, 0.5)
    assert found == [list(range(kind, 30, 3)) for kind in range(3)]


TERMS = st.sampled_from([f"t{letter}" for letter in "abcdefghijkl"])


@settings(max_examples=40)
@given(st.lists(st.tuples(TERMS, TERMS, st.sampled_from([0.5, 1, 3])), max_size=40), st.sets(TERMS))
def test_any_graph_gives_one_sound_tree_whatever_the_order(tmp_path_factory, edges, names):
    edges, names, trees = [("ta", "tb", 1), *edges], ["ta", *names], []
    for _ in range(2):
        cache = Cache(tmp_path_factory.mktemp("clusters"))
        cache.options["offline"] = True
        cache.add("conceptnet", assertions(edges))
        trees.append(cache.build(objects=names, source="conceptnet"))
        random.Random(0).shuffle(edges)
        names.reverse()
    check_rules(document.loads(document.dumps(trees[0])))
    assert trees[0].id == trees[1].id

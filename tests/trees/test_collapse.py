from collections import Counter
from itertools import pairwise

import pytest

from benchmarks.trees import PUBLISHED, SLACK, by_paper, labelled_lists
from kgcache.errors import InvalidInput
from kgcache.trees.measuring.bits import entropy
from kgcache.trees.measuring.scores import leave_one_out, pair_f1
from tests.trees.lists import CATEGORIES, THINGS, build, ids, labels

# Leaves at depths 4, 2 and 1.
LOPSIDED = [("a", "d3"), ("b", "d3"), ("d3", "d2"), ("d2", "d1"), ("c", "d1"), ("d1", "top"), ("e", "top")]


def sizes(tree, layer):
    return Counter(labels(tree, name)[layer] for name in tree.listed)


def test_none_cuts_at_every_depth_from_the_root():
    tree = build(edges=LOPSIDED, collapse="none")
    assert labels(tree, "a") == ["d3", "d2", "d1", "top"]
    assert labels(tree, "c") == ["c", "c", "d1", "top"]
    assert labels(tree, "e") == ["e", "e", "e", "top"]
    assert tree.folded == () and build(edges=LOPSIDED, collapse=[]).id == tree.id


def test_a_list_folds_those_depths_and_the_tree_records_them():
    tree = build(edges=LOPSIDED, collapse=[2, 1])
    assert [labels(tree, name) for name in "ace"] == [["d3", "top"], ["c", "top"], ["e", "top"]]
    assert tree.folded == (1, 2)
    assert [id for id, node in tree.nodes.items() if not node.top] == [
        "user:a",
        "user:b",
        "user:d1",
        "user:d2",
    ]


def test_depth_and_the_depths_kept_must_agree():
    with pytest.raises(InvalidInput, match="leaves 4 layers, and at most 2"):
        build(edges=LOPSIDED, collapse="none", depth=2)
    assert build(build(edges=LOPSIDED, depth=2), collapse="none").depth == 4


def test_auto_merges_a_useful_share_at_every_layer_and_nothing_swallows_the_rest():
    tree = build(objects=THINGS)
    entropies = [entropy([1] * len(THINGS)), *(entropy(sizes(tree, i).values()) for i in range(tree.depth))]
    assert 4 <= tree.depth <= 6 and tree.folded
    assert all(below - above >= 0.3 for below, above in pairwise(entropies))
    assert max(sizes(tree, -2).values()) <= 2 / 3 * len(THINGS)
    assert "entity" not in sizes(tree, -2)


def test_a_list_of_artifacts_gets_no_layer_that_says_only_that():
    names = [name for name, kind in CATEGORIES.items() if kind not in ("food", "animal")]
    assert sizes(build(objects=[*names, "apple"]), -2).keys() >= {"clothing", "vehicle", "tool", "food"}


@pytest.mark.parametrize("depth", [2, 3, 4, 6])
def test_however_few_the_layers_one_has_the_everyday_categories(depth):
    tree = build(objects=THINGS, depth=depth)
    assert tree.depth <= depth and pair_f1(tree, CATEGORIES) > 0.95


def test_a_list_of_one_kind_is_cut_within_it():
    animals = "dog wolf fox cat lion tiger owl eagle hawk duck goose swan ant bee wasp moth"
    tree = build(objects=animals.split())
    assert any({"mammal", "bird", "insect"} == sizes(tree, layer).keys() for layer in range(tree.depth))
    assert labels(tree, "duck")[0] == labels(tree, "goose")[0] != labels(tree, "owl")[0]


def test_one_object_still_has_a_class():
    assert labels(build(objects=["apple"]), "apple") == ["food", "entity"]


def test_shoes_are_clothing_and_there_is_one_food():
    tree = build(objects=[*THINGS, "shoe", "soup", "meat"])
    assert "wn:clothing.n.01" in ids(tree, "shoe")
    assert all("food" in labels(tree, name) for name in ["soup", "meat", "apple", "yogurt"])


@pytest.mark.parametrize(("title", "papers"), [("THINGS", (0.61, 0.33)), ("manual classes", (0.84, 0.44))])
def test_scores_on_public_categories(data, title, papers):
    categories = labelled_lists(data)[title]
    tree, baseline = build(objects=list(categories)), by_paper(categories)
    assert tree.depth <= 6
    assert leave_one_out(tree, categories) >= PUBLISHED[title][0] - SLACK
    assert pair_f1(tree, categories) >= PUBLISHED[title][1] - SLACK
    assert (leave_one_out(baseline, categories), pair_f1(baseline, categories)) == pytest.approx(
        papers, abs=0.01
    )

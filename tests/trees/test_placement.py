import pytest
from msgspec.structs import replace

from benchmarks.trees import folds, mined, own
from kgcache.lexicon import ENGLISH
from kgcache.text.analysis import held_out
from kgcache.trees.placement import place
from tests.trees.lists import CATEGORIES, SHOP, THINGS, build, labels


@pytest.mark.parametrize("builder", [mined("wordnet"), own])
def test_held_out_objects_join_their_category_and_anchors_are_why(builder):
    for listed, held in folds(CATEGORIES, 3):
        tree = builder(listed)
        assert held_out(tree, listed, held) >= 0.9
        assert held_out(replace(tree, anchors={}), listed, held) < 0.5


def test_an_object_takes_the_nearest_class_that_the_tree_has():
    tree = build(objects=THINGS)
    assert labels(tree, "plums") == labels(tree, "plum")
    assert labels(tree, "pizza")[0] == "food"
    assert labels(tree, "comet") != labels(tree, "dog")
    assert place(ENGLISH.wordnet, tree, "zqxv") is None


def test_votes_choose_the_narrowest_class_that_most_share():
    tree = build(edges=SHOP)
    assert [labels(tree, name)[0] for name in ["stool", "desk", "pizza", "glove", "whale"]] == [
        "seating",
        "home",
        "groceries",
        "fashion",
        "shop",
    ]


def test_a_class_is_found_by_its_label_when_its_objects_are_unknown():
    tree = build(edges=[("zqxv", "weapons"), ("qxzv", "tools"), ("weapons", "loot"), ("tools", "loot")])
    assert labels(tree, "sword")[0] == "weapons" and labels(tree, "hammer")[0] == "tools"


def test_a_plausible_sense_with_company_in_the_tree_stands_in():
    kitchen = build(objects=["tuna", "shrimp", "bread", "apple", "fork", "spoon"])
    assert "food" in labels(kitchen, "salmon") and "food" not in labels(kitchen, "dog")
    assert "animal" in labels(build(objects=["shark", "eel", "owl", "dog", "bread", "apple"]), "salmon")

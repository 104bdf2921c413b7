import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgcache.errors import InvalidInput
from kgcache.files import read_edges
from kgcache.trees.formats.document import dumps
from tests.trees.lists import SHOP, build, check_rules, ids, labels, places


def test_leaves_are_objects_and_every_class_is_kept():
    tree = build(edges=SHOP)
    assert len(tree.objects) == 11
    assert tree.listed["sofa"].concept == "user:sofa"
    assert labels(tree, "sofa") == ["seating", "home", "shop"]
    assert labels(tree, "apple") == ["groceries", "groceries", "shop"]
    assert (tree.options.sources, tree.folded, tree.licences) == (("user",), (), ())


def test_a_deep_tree_keeps_every_level_unless_asked():
    chain = [(f"c{i + 1}", f"c{i}") for i in range(9)]
    assert labels(build(edges=chain), "c9") == [f"c{i}" for i in range(8, -1, -1)]
    assert build(edges=chain, depth=3).depth <= 3


def test_with_no_collapse_a_shallow_leaf_stays_itself_until_the_cut_reaches_it():
    assert labels(build(edges=SHOP, collapse="none"), "apple") == ["apple", "groceries", "shop"]


def test_order_repeats_and_case_do_not_matter():
    tree = build(edges=SHOP)
    assert dumps(build(edges=SHOP[::-1] * 2)) == dumps(tree)
    assert labels(build(edges=[("x", "user:x"), ("user:x", "y")]), "x") == ["user:x", "y"]
    assert build(edges=[*SHOP, ("APPLE", "Groceries")]).id == tree.id


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ([("shop", "seating")], "cycle: 'shop' → 'seating' → 'home' → 'shop'"),
        ([("egg", "hen"), ("hen", "egg")], "cycle: 'egg' → 'hen' → 'egg'"),
        ([("loop", "Loop")], "cycle: 'loop' → 'loop'"),
        ([("milk", "grocerys")], "2 roots: 'grocerys', 'shop'"),
        ([("apple", "fashion")], "'apple' has two parents, 'fashion' and 'groceries'"),
    ],
)
def test_what_is_no_tree_is_named(extra, message):
    with pytest.raises(InvalidInput, match=message):
        build(edges=SHOP + extra)


def test_objects_that_the_edges_lack_join_the_class_of_their_like():
    for tree in (
        build(edges=SHOP, objects=["pear", "zqxv"]),
        build(build(edges=SHOP), objects=["pear", "zqxv"]),
    ):
        check_rules(tree)
        assert labels(tree, "pear") == ["groceries", "groceries", "shop"]
        assert labels(tree, "zqxv") == ["shop"] * 3
        assert places(build(tree, keep=["hat"]), ["pear"]) == places(tree, ["pear"])


def test_a_sense_says_what_a_leaf_means_and_leaves_it_in_place():
    tree = build(edges=[*SHOP, ("bat", "pets"), ("pets", "shop")], senses={"bat": "wn:bat.n.01"})
    assert tree.listed["bat"].concept == "wn:bat.n.01"
    assert labels(tree, "bat") == labels(tree, "hamster") == ["pets", "pets", "shop"]


@given(st.lists(st.integers(0, 1000), min_size=1, max_size=40), st.none() | st.integers(1, 4))
def test_any_tree_keeps_the_rules_and_its_own_ancestry(draws, depth):
    parents = {f"n{child}": f"n{draw % child}" for child, draw in enumerate(draws, 1)}
    tree = build(edges=list(parents.items()), depth=depth)
    check_rules(tree)
    assert tree.depth <= (depth or 20)
    assert tree.listed.keys() == parents.keys() - parents.values()
    for name in tree.listed:
        above = [name]
        while above[-1] in parents:
            above.append(parents[above[-1]])
        assert set(ids(tree, name)) <= {f"user:{node}" for node in above}


def test_a_very_deep_tree_is_collapsed_or_refused_but_never_recursed_into():
    chain = [(f"c{i + 1}", f"c{i}") for i in range(2000)]
    comb = chain + [(f"leaf{i}", f"c{i}") for i in range(2000)]
    assert build(edges=chain).depth <= 20
    tree = build(edges=comb)
    assert tree.depth <= 20 and len(tree.objects) == 2001
    with pytest.raises(InvalidInput, match="2,000 layers"):
        build(edges=comb, collapse="none")
    with pytest.raises(InvalidInput, match=r"cycle: 'c0' → 'c2000' → .* → …"):
        build(edges=[*chain, ("c0", "c2000")])


def test_the_papers_manual_tree(data):
    tree = build(edges=read_edges((data / "games/twc-classes/manual_classes.csv").read_bytes()))
    assert [len(layer) for layer in tree.layers] == [5, 1]
    assert labels(tree, "tomatoe") == labels(tree, "pizza") == ["food", "entity"]

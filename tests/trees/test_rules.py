"""What every tree promises, whatever it is built from."""

import os
import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgcache import KGCache
from kgcache.errors import InvalidInput, TooLarge
from kgcache.lexicon import ENGLISH
from kgcache.trees.formats.document import dumps, loads
from kgcache.trees.spec import TreeSpec
from tests.trees.lists import SHOP, THINGS, build, check_rules, ids, labels, places

NOUNS = random.Random(0).sample(ENGLISH.wordnet.nouns(), 2000)
names = st.lists(
    st.sampled_from(THINGS) | st.sampled_from([*NOUNS, "zqxv", "qqq 7"]), min_size=1, max_size=40
)
options = st.one_of(
    st.fixed_dictionaries({"depth": st.none() | st.integers(1, 9)}),
    st.fixed_dictionaries({"collapse": st.just("none") | st.lists(st.integers(1, 15), max_size=8)}),
)


@given(names, options)
def test_layers_nest_up_to_one_root(objects, options):
    tree = build(objects=objects, **options)
    check_rules(tree)
    assert len(tree.objects) == len(set(objects))
    if "depth" in options:
        assert tree.depth <= (options["depth"] or 6)


@given(names, options)
def test_every_class_is_above_its_objects(objects, options):
    tree = build(objects=objects, **options)
    for entry in tree.objects:
        assert set(ids(tree, entry.name)) <= set(ENGLISH.wordnet.ancestors(entry.concept or "wn:entity.n.01"))


@given(names, options, st.randoms(use_true_random=False))
def test_order_and_repeats_change_no_byte(objects, options, shuffler):
    again = shuffler.sample(objects * 2, 2 * len(objects))
    assert dumps(build(objects=again, **options)) == dumps(build(objects=objects, **options))


@settings(max_examples=25)
@given(names, options)
def test_a_tree_survives_export_and_an_empty_derivation(objects, options):
    tree = build(objects=objects, **options)
    assert build(loads(dumps(tree))) == tree


def test_the_same_bytes_come_from_processes_with_other_hash_seeds():
    script = """
import hashlib
from kgcache.trees.formats.document import dumps
from tests.trees.lists import SHOP, THINGS, build
mined = build(objects=list(set(THINGS)))
trees = [
    mined,
    build(objects=list(set(THINGS)), collapse=[3, 2]),
    build(edges=list(set(SHOP)), objects=["mango", "scarf"]),
    build(mined, objects=["violin", "cello"], parents={"lime": "user:green", "leek": "user:green"}),
]
print(hashlib.sha256(b"".join(map(dumps, trees))).hexdigest())
"""
    runs = [
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in ["1", "2"]
    ]
    assert runs[0] == runs[1] and len(runs[0].strip()) == 64


def test_the_id_follows_answers_and_not_spelling():
    tree = build(objects=["T-shirt", "apple", "sofa"])
    assert build(objects=["t shirt", "APPLE", " sofa"]).id == tree.id
    others = [build(tree, nouns="all"), build(tree, keep=["sofa"]), build(tree, objects=["pear"])]
    assert len({tree.id, *(other.id for other in others)}) == 4


def test_an_unknown_name_is_reported_and_has_the_root_at_every_layer():
    tree = build(objects=[*THINGS, "zqxv"])
    assert tree.listed["zqxv"].concept is None
    assert labels(tree, "zqxv") == ["entity"] * tree.depth
    assert (tree.coverage.objects, tree.coverage.unknown) == (len(THINGS) + 1, ("zqxv",))
    assert build(objects=["zqxv"]).depth == 1


def test_objects_are_found_in_texts():
    def mined(**spec):
        return KGCache().mine(TreeSpec(**spec))

    texts = ["You see a fridge and two apples. What a day!", "put the wet sock in the washing machine"]
    assert list(mined(texts=texts).listed) == ["apple", "fridge", "sock", "washing machine"]
    assert "day" in mined(texts=texts, nouns="all").listed


def test_the_graph_holds_every_concept_with_its_origin():
    tree = build(edges=SHOP)
    graph = tree.graph()
    assert graph.edges["user:sofa", "user:seating"] == {"origin": "user", "followed": True}
    assert graph.number_of_edges() == len(SHOP)


def test_namesakes_get_labels_of_their_own():
    senses = {"bird one": "wn:crane.n.05", "lifter": "wn:crane.n.04", "oak": "wn:red_oak.n.01"}
    tree = build(objects=THINGS, senses=senses | {"deep": "wn:blue_whale.n.01"}, collapse="none")
    check_rules(tree)
    assert places(tree)["bird one"][0][1] != places(tree)["lifter"][0][1]
    assert {labels(tree, "bird one")[0], labels(tree, "lifter")[0]} == {"crane", "wading bird crane"}


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({}, "nothing to build"),
        ({"texts": ["Go north."]}, "name no objects"),
        ({"objects": ["apple", "--"]}, "'--' is not a name"),
        ({"objects": ["apple"], "senses": {"apple": "fruit"}}, "looks like wn:apple.n.01"),
        ({"objects": ["apple"], "senses": {"apple": "wn:apple.n.99"}}, "apple.n.99"),
        ({"objects": ["apple"], "source": "dbpedia"}, "'dbpedia' is not open"),
    ],
)
def test_mistakes_are_named(spec, message):
    with pytest.raises(InvalidInput, match=message):
        build(**spec)


def test_a_derived_tree_cannot_pass_the_limit_on_objects(monkeypatch):
    tree = build(objects=["apple", "pear"])
    monkeypatch.setattr("kgcache.limits.OBJECTS", 2)
    for addition in {"objects": ["plum"]}, {"keep": ["plum"]}, {"parents": {"plum": "user:x"}}:
        with pytest.raises(TooLarge, match="3 objects"):
            build(tree, **addition)


def test_evidence_gives_way_to_the_size_limit_and_changes_no_answer(monkeypatch):
    tree = build(objects=[*THINGS, "tomatoe"])
    monkeypatch.setattr("kgcache.limits.TREE_BYTES", len(dumps(tree)) - 1)
    bare = build(objects=[*THINGS, "tomatoe"])
    assert len(dumps(bare)) < len(dumps(tree))
    assert (bare.id, bare.coverage) == (tree.id, tree.coverage)

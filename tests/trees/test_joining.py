"""Trees from ConceptNet's sets, from DBpedia, and from several sources in order."""

import pytest

from kgcache.sources.wordnet.source import WordNetSource
from tests.trees.lists import Given, build, check_rules, ids, labels, path, places

SETS = [
    ("gala", "apple"),
    ("apple", "fruit|snack"),
    ("pear", "fruit|snack"),
    ("fruit|snack", "food|plant"),
    ("food|plant", "matter"),
    ("shirt", "clothing"),
    ("sock", "clothing|footwear"),
    ("clothing|footwear", "clothing"),
]
ONTOLOGY = [
    ("bread", "food"),
    ("cheese", "food"),
    ("beer", "beverage"),
    ("beverage", "food"),
    ("oak", "plant"),
]
LISTED = ["gala", "apple", "pear", "shirt", "sock"]


@pytest.fixture
def sources():
    return {"wordnet": WordNetSource(), "conceptnet": Given("cn", SETS), "dbpedia": Given("dbo", ONTOLOGY)}


def test_layer_i_is_the_set_i_steps_up_and_a_last_set_carries_upward(sources):
    tree = build(objects=LISTED, source="conceptnet", sources=sources)
    check_rules(tree)
    assert labels(tree, "gala") == ["apple", "fruit or snack", "food or plant", "matter", "entity"]
    assert labels(tree, "apple") == ["fruit or snack", "food or plant", "matter", "matter", "entity"]
    assert labels(tree, "shirt") == ["clothing"] * 4 + ["entity"]
    assert path(tree, "apple")[0].ids == ("cn:fruit", "cn:snack")
    assert tree.layers[-1][0].ids == ("kg:entity",)


def test_depth_keeps_the_first_steps_and_a_list_folds_steps(sources):
    def of(**options):
        return labels(build(objects=LISTED, source="conceptnet", sources=sources, **options), "gala")

    assert of(depth=3) == of(depth=3, collapse="none") == ["apple", "fruit or snack", "entity"]
    assert of(collapse=[1, 3]) == ["fruit or snack", "matter", "entity"]
    assert of(depth=1) == ["entity"]


def test_an_unlisted_object_takes_the_sets_of_its_like(sources):
    tree = build(objects=LISTED, source="conceptnet", sources=sources)
    assert labels(tree, "plum") == labels(tree, "pear")
    assert labels(tree, "sweater") == labels(tree, "shirt")


def test_deriving_asks_a_remote_source_about_new_names_only(sources):
    base = build(objects=LISTED[:-1], source="conceptnet", sources=sources)
    sources["conceptnet"].asked.clear()
    tree = build(base, sources, objects=["sock", "apple"])
    assert sources["conceptnet"].asked == ["sock"]
    assert places(tree, base.listed) == places(base) and labels(tree, "sock")[0] == "clothing or footwear"

    moved = build(tree, {}, parents={"shirt": "fruit or snack"})
    check_rules(moved)
    assert labels(moved, "shirt") == labels(tree, "apple")


def test_an_ontology_keeps_its_names_and_wordnet_joins_its_classes(sources):
    names = ["bread", "cheese", "beer", "oak", "sausage", "bagel", "shirt", "skirt", "zqxv"]
    tree = build(objects=names, source=["own", "wordnet"], sources=sources | {"own": Given("own", ONTOLOGY)})
    check_rules(tree)
    assert tree.coverage.linked == {"own": 4, "wn": 4} and tree.coverage.unknown == ("zqxv",)
    assert set(tree.licences) == {"own licence", sources["wordnet"].licence}
    assert tree.nodes["own:bread"].origins == ("own dump",)
    assert tree.nodes["own:food"].origins == ("kgcache",)
    assert "own:food" in ids(tree, "sausage") and "wn:food.n.01" not in tree.nodes


def test_a_source_that_supplies_nothing_is_neither_asked_nor_credited(sources):
    tree = build(objects=["apple"], source=["wordnet", "conceptnet"], sources=sources)
    assert sources["conceptnet"].asked == [] and tree.licences == (sources["wordnet"].licence,)


def test_a_later_source_that_knows_a_name_beats_a_guess(sources):
    sources["dbpedia"].guesses = {"pear": "oak", "zqxv": "oak"}
    tree = build(objects=["pear", "zqxv"], source=["dbpedia", "conceptnet"], sources=sources)
    check_rules(tree)
    assert [entry.concept for entry in tree.objects] == ["cn:pear", "dbo:oak"]
    assert tree.coverage.guessed == 1


def test_a_sense_may_come_from_another_source(sources):
    tree = build(objects=LISTED, source="conceptnet", sources=sources, senses={"pear": "wn:pear.n.01"})
    check_rules(tree)
    assert tree.coverage.linked == {"cn": 4, "wn": 1}


def test_with_no_majority_an_unlisted_object_takes_the_most_typical_set():
    edges = [("pear", "fruit|snack"), ("plum", "fruit|tree"), ("lime", "acid|color"), ("fig", "leaf|seed")]
    tree = build(
        objects=["pear", "plum", "lime", "fig"],
        source="conceptnet",
        sources={"conceptnet": Given("cn", edges)},
    )
    assert "cn:fruit" in path(tree, "mango")[0].ids

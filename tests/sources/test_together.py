"""Several sources weighed into one tree, and names that only a source can find in a text."""

import pytest

from kgcache import KGCache
from kgcache.lexicon import ENGLISH
from kgcache.trees.building import mining
from tests.sources.services import PREFIXES
from tests.sources.test_ontologies import CELLS
from tests.trees.lists import THINGS, check_rules, ids, labels, places

DBPEDIA = """
    dbo:Aircraft rdfs:subClassOf dbo:MeanOfTransportation . dbo:MeanOfTransportation rdfs:subClassOf owl:Thing .
    dbo:City rdfs:subClassOf dbo:Place . dbo:Country rdfs:subClassOf dbo:Place . dbo:Place rdfs:subClassOf owl:Thing .
    dbo:Band rdfs:subClassOf dbo:Organisation . dbo:Organisation rdfs:subClassOf dbo:Agent .
    dbo:Person rdfs:subClassOf dbo:Animal . dbo:Writer rdfs:subClassOf dbo:Person .
    dbo:Food rdfs:subClassOf owl:Thing . dbo:Device rdfs:subClassOf owl:Thing .
    dbo:Building rdfs:subClassOf dbo:ArchitecturalStructure . dbo:Film rdfs:subClassOf dbo:Work .

    dbr:Boeing_747 a dbo:Aircraft . dbr:Airbus_A380 a dbo:Aircraft . dbr:Paris a dbo:City . dbr:Zqville a dbo:City .
    dbr:Turkey a dbo:Country . dbr:Red_Hot_Chili_Peppers a dbo:Band . dbr:Ayn_Rand a dbo:Writer .
    dbr:Take a dbo:Film . dbr:Gherkin a dbo:Building . dbr:Bagel a dbo:Food . dbr:Zqcake a dbo:Food .
    dbr:Hammer a dbo:Device . dbr:Zqdriver a dbo:Device . dbr:Zqgizmo a dbo:Device .
"""
CONCEPTNET = (
    "apple,computer_brand\npear,fruit\nzqfruit,fruit\nzqdriver,tool\nhammer,tool\nbagel,food\ntoast,food"
)
ALL = ["conceptnet", "dbpedia", "wordnet"]


@pytest.fixture
def build(cache):
    cache.options["offline"] = True
    cache.add("dbpedia", PREFIXES + DBPEDIA)
    cache.add("conceptnet", CONCEPTNET)
    return cache.build


@pytest.mark.parametrize("order", [ALL, ALL[::-1], ALL[::2], ALL[1:]])
def test_names_that_wordnet_knows_give_wordnets_tree(build, order):
    assert build(objects=THINGS, source=order).id == build(objects=THINGS).id


@pytest.mark.parametrize("order", [ALL, ALL[::-1]])
def test_names_that_wordnet_lacks_join_its_classes(build, order):
    tree = build(objects=[*THINGS, "zqfruit", "zqcake", "zqdriver", "zqgizmo", "Boeing 747"], source=order)
    check_rules(tree)
    assert not tree.coverage.unknown and len(tree.licences) == 3
    assert labels(tree, "zqfruit")[1:] == labels(tree, "pear")[1:]
    assert "food" in labels(tree, "zqcake") and "vehicle" in labels(tree, "Boeing 747")
    # DBpedia knows both only as devices. That stands where no other source has more to say.
    assert "tool" in labels(tree, "zqdriver") and tree.listed["zqgizmo"].concept == "dbr:Zqgizmo"


def test_capitals_mark_proper_names_unless_every_object_has_one(build):
    names = ["Turkey", "Red Hot Chili Peppers", "Apple", "Pear"]
    mixed = build(objects=[*names, "bagel"], source=ALL).listed
    assert [mixed[name].concept for name in ("turkey", "red hot chili peppers")] == [
        "dbr:Turkey",
        "dbr:Red_Hot_Chili_Peppers",
    ]
    assert build(objects=names, source=ALL).listed["turkey"].concept.startswith("wn:turkey")


def test_another_source_settles_a_close_call_between_senses(build, cache, monkeypatch):
    cache.add("conceptnet", "crane,bird\nmouse,artifact")
    alone = build(objects=["crane", "mouse"]).objects
    monkeypatch.setattr(mining, "_RIVAL", 0)  # so that every call is close
    crane, mouse = build(objects=["crane", "mouse"], source=ALL).objects
    assert "wn:bird.n.01" in ENGLISH.wordnet.ancestors(crane.concept)
    assert "wn:artifact.n.01" in ENGLISH.wordnet.ancestors(mouse.concept)
    assert [crane.concept, mouse.concept] != [entry.concept for entry in alone]


def test_a_joint_tree_is_extended_in_place(build):
    base = build(objects=THINGS, source=ALL)
    tree = build(base, objects=["zqfruit"])
    assert (
        places(tree, base.listed) == places(base) and labels(tree, "zqfruit")[1:] == labels(tree, "pear")[1:]
    )


def test_without_wordnet_a_vague_class_yields_and_namesakes_are_one_class(build):
    tree = build(objects=["hammer", "zqdriver", "zqcake", "toast"], source=["dbpedia", "conceptnet"])
    check_rules(tree)
    assert labels(tree, "hammer")[0] == "tool"
    assert ids(tree, "toast")[0] == ids(tree, "zqcake")[0] == "dbo:Food"


def test_instances_and_plain_classes_share_a_tree(build):
    tree = build(objects=["Food", "Person", "Bagel", "Ayn Rand", "Paris", "gherkin"], source="dbpedia")
    assert [tree.listed[name].concept for name in ("food", "person")] == ["dbo:Food", "dbo:Person"]
    assert labels(tree, "Food") == labels(tree, "Bagel")
    assert labels(tree, "Ayn Rand")[-2] == labels(tree, "Person")[-2] == "person"
    assert tree.coverage.unknown == ("gherkin",)  # not the building


def test_texts_that_name_instances_abstract_by_their_types(build, cache, monkeypatch):
    monkeypatch.setenv("KGCACHE_OFFLINE", "1")
    kg, text = KGCache(cache.home), "Take the Boeing 747 to Paris."
    kg.build("travel", texts=[text, "Zqville's Airbus A380 is late"], source="dbpedia")
    assert {"boeing 747", "paris", "zqville", "airbus a380"} <= kg.tree("travel").listed.keys()
    assert "take" not in kg.tree("travel").listed
    assert kg.abstract(text, "travel")["phi"][0] == "Take the aircraft to city."

    cache.add("cells", CELLS)
    kg.build("lab", texts=["Ferroptosis, unlike mRNA decay, is fatal."], source="cells")
    assert {"ferroptosis", "mrna decay"} <= kg.tree("lab").listed.keys()

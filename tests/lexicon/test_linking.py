import random

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.senses import PUBLISHED, SLACK, accuracy, linked, read_gold
from kgcache.errors import InvalidInput
from kgcache.lexicon import ENGLISH
from kgcache.lexicon.wordnet import ROOT
from kgcache.progress import silent
from kgcache.sources.wordnet.source import WordNetSource


def mine(*names, senses=None, rule="context"):
    return WordNetSource(rule).mine(names, senses or {}, silent)


def link(name, *company):
    return mine(name, *company).links[name]


@pytest.mark.parametrize(
    ("name", "concept", "guessed"),
    [
        ("Dirty blue socks", "sock.n.01", False),
        ("clean azure dress", "dress.n.01", False),
        ("diced onion", "onion.n.03", False),
        ("Crème_Brûlée", "creme_brulee.n.01", False),
        ("AlarmClock 1", "alarm_clock.n.01", False),
        ("tooth brush", "toothbrush.n.01", False),
        ("old chest of drawers", "chest_of_drawers.n.01", False),
        ("bottle of wine", "wine_bottle.n.01", False),
        ("wet blanket", "blanket.n.01", False),
        ("blue bottle", "bottle.n.01", False),
        ("fried chicken", "chicken.n.01", False),
        ("bat (animal)", "bat.n.01", False),
        ("bat (baseball)", "baseball_bat.n.01", False),
        ("shoe cabinet", "cabinet.n.01", True),
        ("plant pot", "pot.n.04", True),
        ("cheese plate", "plate.n.04", True),
        ("dog toy", "plaything.n.01", True),
        ("oak tree", "oak.n.02", False),
        ("cotton thread", "cotton.n.04", True),
        ("bottle of milk", "milk.n.01", True),
        ("box with a lid", "box.n.01", True),
        ("apple slices", "apple.n.01", True),
        ("shelf b", "shelf.n.01", True),
        ("tomatoe", "tomato.n.01", True),
        ("brocolli", "broccoli.n.02", True),
        ("spacephone", "telephone.n.01", True),
        ("froggy", "frog.n.01", True),
        # Portions
        ("lemon wedge", "lemon.n.01", True),
        ("peach halves", "peach.n.03", True),
        ("head of lettuce", "lettuce.n.03", True),
        ("roll of tape", "tape.n.01", True),
        ("bread roll", "bun.n.01", True),
        # Prepared food
        ("half chicken", "chicken.n.01", True),
        ("canned crab", "crab.n.05", False),
        ("chicken pieces", "chicken.n.01", True),
        ("frozen plate", "plate.n.04", False),
        # Modifiers
        ("table legs", "leg.n.03", True),
        ("crossbow bolt", "quarrel.n.02", True),
        ("car key", "key.n.01", True),
        ("golf shoes", "shoe.n.01", True),
        # The supplement
        ("BBQ", "barbecue.n.03", False),
        ("old coffee machines", "coffee_maker.n.01", False),
        ("hoodie", "sweatshirt.n.01", True),
        ("power bank", "battery.n.02", True),
        ("smartphnoe", "cellular_telephone.n.01", True),
    ],
)
def test_a_name_alone(name, concept, guessed):
    found = link(name)
    assert (found.concept, found.evidence.guessed) == (f"wn:{concept}", guessed)


@pytest.mark.parametrize("name", ["zorkmid", "xyzzy", "()", "the", "冷蔵庫", " "])
def test_a_name_that_resembles_nothing_is_left_out(name):
    assert list(mine(name, "apple").links) == ["apple"]


@pytest.mark.parametrize(
    ("name", "company", "concept"),
    [
        ("bat", "owl", "bat.n.01"),
        ("bat", "gloves helmets", "bat.n.05"),
        ("mouse", "cat dog", "mouse.n.01"),
        ("mouse", "keyboard monitor", "mouse.n.04"),
        ("crane", "heron stork", "crane.n.05"),
        ("crane", "bulldozer truck", "crane.n.04"),
        ("nut", "bolt screw washer", "nut.n.03"),
        ("chicken", "cow pig", "chicken.n.02"),
        ("chicken", "rice onion bread", "chicken.n.01"),
        # A rare sense needs more than company.
        ("frog", "table chair sofa lamp", "frog.n.01"),
        ("dog", "apple bread cheese sausage potato cat", "dog.n.01"),
    ],
)
def test_the_list_decides(name, company, concept):
    assert link(name, *company.split()).concept == f"wn:{concept}"


def test_a_choice_says_why_and_what_else_it_might_be():
    evidence = link("crane", "heron", "stork").evidence
    assert "suits the other objects (bird)" in evidence.reason
    assert evidence.runners_up[0][0] == "wn:crane.n.04"
    assert 1 >= evidence.confidence > evidence.runners_up[0][1]
    assert "model-labelled" in link("plate").evidence.reason
    assert "nearest spelling 'tomato'" in link("tomatoe").evidence.reason
    assert "nearest class (model-labelled)" in link("nightstand").evidence.reason
    assert "synonym (model-labelled)" in link("bbq").evidence.reason


def test_given_senses_are_obeyed_and_vote():
    senses = {"x": "wn:heron.n.02", "y": "wn:stork.n.01"}
    links = mine("crane", "x", "y", senses=senses).links
    assert (links["x"].concept, links["crane"].concept) == ("wn:heron.n.02", "wn:crane.n.05")


def test_a_wrong_given_sense_is_answered_with_the_real_ones():
    with pytest.raises(InvalidInput, match=r"no concept 'wn:plate.n.99'.*wn:plate.n.04"):
        mine("plate", senses={"plate": "wn:plate.n.99"})


def test_the_parent_suits_the_list():
    def parent(*company):
        return next(iter(mine("beer", *company).graph["wn:alcohol.n.01"]))

    assert parent("tea", "juice", "coffee") == "wn:beverage.n.01"
    assert parent("heroin", "cocaine", "aspirin", "morphine") == "wn:drug_of_abuse.n.01"


def test_edges_say_whether_they_are_wordnets():
    graph = mine("shoe").graph
    assert graph.edges["wn:shoe.n.01", "wn:footwear.n.02"]["origin"] == "wordnet"
    assert graph.edges["wn:footwear.n.02", "wn:footwear.n.01"]["origin"] == "mended"


def test_the_papers_rule_makes_the_papers_mistakes():
    mined = mine("peeler", "plate", "tuna", "cutting board", "shoes", rule="paper")
    concepts = [mined.links[name].concept for name in ("peeler", "plate", "tuna", "cutting board")]
    assert concepts == ["wn:stripper.n.03", "wn:home_plate.n.01", "wn:tuna.n.01", "wn:board.n.01"]
    assert {origin for *_, origin in mined.graph.edges(data="origin")} == {"wordnet"}


def test_the_papers_rule_knows_only_wordnets_own_words():
    assert list(mine("smartphone", "phone", rule="paper").links) == ["phone"]


def test_order_changes_nothing():
    rng = random.Random(0)
    names = rng.sample(
        [name for name in ENGLISH.wordnet.object_names() if ENGLISH.wordnet.is_labelled(name)], 300
    )
    first, second = mine(*names), mine(*rng.sample(names, len(names)))
    assert first.links == second.links
    assert list(first.graph.edges) == list(second.graph.edges)


WORDS = st.sampled_from(
    [
        "of",
        "the",
        "with",
        "red",
        "bat",
        "cup",
        "set",
        "slices",
        "milk",
        "1",
        "b",
        "(",
        ")",
        "-",
        "'",
        "tomatoe",
        "glasses",
        "é",
    ]
)


@given(st.lists(st.text(max_size=30) | st.lists(WORDS, max_size=8).map(" ".join), max_size=5))
@pytest.mark.parametrize("rule", ["context", "paper"])
def test_any_names_give_a_rooted_graph(rule, names):
    mined = mine("apple", *names, rule=rule)
    assert nx.is_directed_acyclic_graph(mined.graph)
    assert all(nx.has_path(mined.graph, found.concept, ROOT) for found in mined.links.values())


@pytest.mark.parametrize("title", PUBLISHED)
def test_accuracy_does_not_fall(data, title):
    assert accuracy(linked(read_gold(data)[title], WordNetSource())) >= PUBLISHED[title] - SLACK

"""Linking names to terms, and the paper's sets of superclasses."""

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgcache.errors import InvalidInput
from tests.sources.cache import Cache, assertions, chain, chains


@pytest.fixture
def mine(cache):
    def mine(edges, names, senses=None):
        cache.options["offline"] = True
        cache.add("conceptnet", assertions(edges))
        return cache.mine("conceptnet", names, senses, sets=True)

    return mine


APPLE = [("apple", "computer_brand", 3), ("apple", "fruit", 1), ("pear", "fruit", 1), ("plum", "fruit", 1)]


def test_alone_an_object_follows_the_weights(mine):
    edges = [("spoon", "utensil", 9), ("spoon", "cutlery", 5), ("spoon", "wood", 0.5)]
    assert chain(mine(edges, ["spoon"]), "spoon")[1] == "cn:cutlery|cn:utensil"


def test_agreement_with_other_objects_outweighs_a_heavy_edge(mine):
    assert chain(mine(APPLE, ["apple", "pear", "plum"]), "apple")[1] == "cn:fruit"


def test_a_set_is_the_five_heaviest_with_sorted_labels(mine):
    parents = ["tool", "cutlery", "vessel", "dish", "kitchen_utensil", "toy", "lure"]
    mined = mine([("spoon", parent, 9 - rank) for rank, parent in enumerate(parents)], ["spoon"])
    node = mined.graph.nodes[chain(mined, "spoon")[1]]
    assert node["label"] == "cutlery or dish or kitchen utensil or tool or vessel"
    assert node["members"] == ("cn:cutlery", "cn:dish", "cn:kitchen_utensil", "cn:tool", "cn:vessel")
    assert mined.graph.nodes["cn:spoon"]["gloss"].startswith("spoon is a: tool (9), cutlery (8)")


def test_a_term_with_no_parent_carries_upward(mine):
    edges = [("spoon", "cutlery", 1), ("spoon", "tool", 1), ("tool", "device", 1)]
    assert chain(mine(edges, ["spoon"]), "spoon") == [
        "cn:spoon",
        "cn:cutlery|cn:tool",
        "cn:cutlery|cn:device",
    ]


def test_a_cycle_is_cut_where_it_closes(mine):
    edges = [("pear", "fruit", 1), ("fruit", "food", 1), ("food", "pear", 9), ("food", "food", 9)]
    assert chain(mine(edges, ["pear"]), "pear") == ["cn:pear", "cn:fruit", "cn:food"]


def test_a_kind_of_clothing_is_clothing(mine):
    mined = mine([("hat", "item_of_clothing", 1), ("tie", "clothing", 1)], ["hat", "tie"])
    assert chain(mined, "hat")[1] == chain(mined, "tie")[1] == "cn:clothing"


@pytest.mark.parametrize(
    ("name", "concept", "guessed"),
    [
        ("Frying Pans", "cn:frying_pan", False),
        ("the T-shirt", "cn:t_shirt", False),
        ("glasses", "cn:glasses", False),
        ("Crème Brûlée", "cn:crème_brûlée", False),
        ("café", "cn:cafe", False),
        ("dirty frying pan", "cn:frying_pan", False),
        ("pan 2", "cn:pan", False),
        ("roasting pan", "cn:pan", True),
        ("sauce pan", "cn:pan", True),
        ("tomatoe", "cn:tomato", True),
    ],
)
def test_names_link_to_terms(mine, name, concept, guessed):
    terms = ["frying_pan", "pan", "t_shirt", "glass", "glasses", "crème_brûlée", "cafe", "tomato"]
    link = mine([(term, "thing", 1) for term in terms], [name]).links[name]
    assert (link.concept, link.evidence.guessed) == (concept, guessed)


def test_unknown_names_are_left_out(mine):
    assert list(mine(APPLE, ["apple", "zzyzx", "???"]).links) == ["apple"]


def test_a_given_sense_is_obeyed_or_refused(mine):
    assert mine(APPLE, ["apple"], {"apple": "cn:pear"}).links["apple"].concept == "cn:pear"
    for concept in ["cn:zzyzx", "pear", "cn:"]:
        with pytest.raises(InvalidInput, match="written like cn:"):
            mine(APPLE, ["apple"], {"apple": concept})


TERMS = st.sampled_from([f"t{letter}" for letter in "abcdefghijkl"])


@given(
    st.lists(st.tuples(TERMS, TERMS, st.sampled_from([0.5, 1, 3])), max_size=60), st.sets(TERMS), st.randoms()
)
def test_any_graph_gives_nested_sets_whatever_the_order(tmp_path_factory, edges, names, random):
    edges, names, results = [("ta", "tb", 1), *edges], sorted(names), []
    for _ in range(2):
        cache = Cache(tmp_path_factory.mktemp("sets"))
        cache.options["offline"] = True
        cache.add("conceptnet", assertions(edges))
        results.append(cache.mine("conceptnet", names, sets=True))
        random.shuffle(edges)
        random.shuffle(names)
    graph = results[0].graph
    assert nx.is_directed_acyclic_graph(graph)
    assert chains(results[0]) == chains(results[1])
    assert set(results[0].links) == {child for child, parent, _ in edges if child != parent} & set(names)
    is_a = {(f"cn:{child}", f"cn:{parent}") for child, parent, _ in edges}
    for below, above in graph.edges:
        lower, upper = graph.nodes[below]["members"], graph.nodes[above]["members"]
        assert 1 <= len(upper) <= 5
        assert all(term in lower or any((child, term) in is_a for child in lower) for term in upper)

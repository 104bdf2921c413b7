import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import json

from kgcache import limits
from kgcache.errors import InvalidInput, TooLarge
from kgcache.lexicon import ENGLISH
from kgcache.text.abstractor import Abstractor
from kgcache.text.articles import indefinite
from kgcache.text.wording import reword
from kgcache.trees.tree import Class, Entry, Tree


def layer(*classes):
    return tuple(Class((f"user:{label}",), label, parent) for label, parent in [("entity", 0), *classes])


KITCHEN = Abstractor(
    Tree(
        layers=(
            layer(("fruit", 1), ("appliance", 2), ("dog", 3), ("utensil", 4)),
            layer(("food", 0), ("artifact", 0), ("animal", 0), ("utensil", 0)),
            layer(),
        ),
        objects=(
            Entry("apple", leaf=1),
            Entry("dog", leaf=3),
            Entry("fridge", leaf=2),
            Entry("pear", leaf=1),
            Entry("red box", kept=True),
            Entry("urn", leaf=4),
            Entry("zorb"),
        ),
        anchors={},
        nodes={},
    )
)


def worded(*texts, **options):
    return reword(ENGLISH, KITCHEN.tree, texts, KITCHEN.abstract_batch(texts, only_listed=True), **options)


@pytest.mark.parametrize(
    ("text", "layers", "expected"),
    [
        (
            "Put an apple in the fridge.",
            [1, 2],
            "Put an apple (fruit, food) in the fridge (appliance, artifact).",
        ),
        ("a ripe APPLE", [2], "a ripe APPLE (food)"),
        ("the dogs and an urn", [1, 2, 3], "the dogs (animal) and an urn (utensil)"),
        ("a zorb on the red box", [1, 2, 3], "a zorb on the red box"),
        ("take apple 1 from fridge 12", [1], "take apple 1 (fruit) from fridge 12 (appliance)"),
        ("a fridge 3 steps ahead", [1], "a fridge (appliance) 3 steps ahead"),
        ("an apple 2.5 m away", [1], "an apple (fruit) 2.5 m away"),
        ("the dog's pear", [2], "the dog's (animal) pear (food)"),
    ],
)
def test_names_stay_and_gain_their_classes(text, layers, expected):
    (state,) = worded(text, annotate=layers)["states"]
    assert state == KITCHEN.abstract(text, only_listed=True) | {"annotated": expected}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "an apple in a fridge",
            ["a fruit in an appliance", "a food in an artifact", "an entity in an entity"],
        ),
        ("A dog. An urn.", ["A dog. A utensil.", "An animal. A utensil.", "An entity. An entity."]),
        ("an old pear, a red box", [f"an old {it}, a red box" for it in ("fruit", "food", "entity")]),
        ("an\n  apple", ["a\n  fruit", "a\n  food", "an\n  entity"]),
        ('an "apple"', ['a "fruit"', 'a "food"', 'an "entity"']),
        ("clean apple, extra pear", [f"clean {it}, extra {it}" for it in ("fruit", "food", "entity")]),
    ],
)
def test_articles_suit_each_layers_label(text, expected):
    assert worded(text, articles=True)["states"][0]["phi"] == expected


def test_an_article_goes_by_sound():
    a = ["unit", "user", "European", "ewe", "hat", "one-piece", "USB device", "180", "苹果"]
    an = ["unwelcome person", "unidentified object", "usher", "heirloom", "onion", "éclair", "MP3 player"]
    an += ["X-ray", "8-track", "18-wheeler"]
    assert {noun: indefinite(noun) for noun in a + an} == dict.fromkeys(a, "a") | dict.fromkeys(an, "an")


def test_an_abstract_command_leads_back_to_the_real_ones():
    answer = worded(
        "eat an apple", "look", "eat a pear", "eat a dog", "eat a pear", originals=True, articles=True
    )
    assert answer["originals"][0] == {
        "eat a fruit": ["eat an apple", "eat a pear"],
        "look": ["look"],
        "eat a dog": ["eat a dog"],
    }
    assert answer["originals"][2]["eat an entity"] == ["eat an apple", "eat a pear", "eat a dog"]


@given(st.lists(st.sampled_from(["a", "An", "the", "apple", "dog's", "fridge", "red box", "2", ",", "\n"])))
def test_nothing_else_in_a_text_changes(words):
    text = " ".join(words)
    (state,) = worded(text, annotate=[1, 2], articles=True)["states"]
    assert re.sub(r" \(.*?\)", "", state["annotated"]) == text
    plain = KITCHEN.abstract(text, only_listed=True)["phi"]
    assert len({re.sub(r"\b([aA])n\b", r"\1", "|".join(phi)) for phi in (state["phi"], plain)}) == 1


@pytest.mark.parametrize("layers", [[0], [4], [-1], ["1"], True, 1, "1"])
def test_a_layer_that_the_tree_lacks_is_refused(layers):
    with pytest.raises(InvalidInput, match="from 1 to 3"):
        worded("an apple", annotate=layers)


@pytest.mark.parametrize("options", [{"annotate": [1, 2]}, {"originals": True}, {"articles": True}])
def test_what_is_added_counts_towards_the_limit_of_a_reply(monkeypatch, options):
    texts = [f"a pear, a fridge, a dog, {n}" for n in range(50)]
    states = KITCHEN.abstract_batch(texts)
    size = len(json.encode(reword(ENGLISH, KITCHEN.tree, texts, states, **options)))
    monkeypatch.setattr(limits, "REPLY_BYTES", size + 100)
    reword(ENGLISH, KITCHEN.tree, texts, states, **options)
    monkeypatch.setattr(limits, "REPLY_BYTES", size)
    with pytest.raises(TooLarge, match="bytes in a reply"):
        reword(ENGLISH, KITCHEN.tree, texts, states, **options)

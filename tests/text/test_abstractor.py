import json

import pytest

from kgcache import limits
from kgcache.errors import InvalidInput, TooLarge
from kgcache.text.abstractor import Abstractor
from kgcache.text.mentions.finder import TOTALS
from kgcache.trees.building.build import build_tree
from kgcache.trees.spec import TreeSpec
from kgcache.trees.tree import Entry
from tests.text.trees import listing


def test_a_state_has_a_text_and_classes_for_each_layer():
    assert listing(Entry("sock", "wn:sock.n.01")).abstract("😀 An odd sock!") == {
        "phi": ["😀 An odd class 1!", "😀 An odd entity!"],
        "mentions": [
            {
                "text": "sock",
                "start": 9,
                "end": 13,
                "concept": "wn:sock.n.01",
                "classes": [["user:1"], ["wn:entity.n.01"]],
                "listed": "sock",
            }
        ],
    }


def test_empty_input_has_an_empty_answer():
    abstractor = listing()
    assert abstractor.abstract("") == {"phi": ["", ""], "mentions": []}
    assert abstractor.encode([]) == []
    assert abstractor.entities([]) == {"entities": [], "phi": [{"entities": [], "triples": []}] * 2}


def test_a_listed_name_that_no_source_knows_is_the_root():
    abstractor = Abstractor(build_tree(TreeSpec(objects=["apple", "hammer", "qzxv"])))
    (mention,) = abstractor.abstract("take qzxv")["mentions"]
    assert mention["concept"] is None
    assert mention["classes"] == [list(layer[0].ids) for layer in abstractor.tree.layers]


def test_entities_keep_their_order_duplicates_and_relations():
    abstractor = listing("sock", Entry("box", kept=True), "it")
    answer = abstractor.entities(
        ["dirty socks", "xyzzy", "box", "dirty socks", "it"], [("sock", "sock", "box")]
    )
    assert answer["phi"][0] == {
        "entities": ["dirty class 1", "xyzzy", "box", "dirty class 1", "class 3"],
        "triples": [["class 1", "sock", "box"]],
    }
    assert answer["entities"][:3] == [
        {
            "name": "dirty socks",
            "concept": None,
            "classes": [["user:1"], ["wn:entity.n.01"]],
            "listed": "sock",
        },
        {"name": "xyzzy", "concept": None, "classes": []},
        {"name": "box", "concept": None, "classes": [], "listed": "box", "kept": True},
    ]


def test_an_entity_is_abstracted_as_its_text_would_be(default):
    entities = "saw,can,sink,orange,black pepper,clean pan,can opener,shoe cabinet,alarmclock 1,day, Apples ,"
    answer = default.entities(entities.split(","))
    for number, entity in enumerate(answer["entities"]):
        state = default.abstract(entity["name"])
        assert [layer["entities"][number] for layer in answer["phi"]] == state["phi"]
        assert entity["concept"] == (state["mentions"][0]["concept"] if state["mentions"] else None)


def test_an_entity_is_never_a_command():
    abstractor = listing("cloth", "drop cloth")
    assert abstractor.abstract("drop cloth")["phi"][0] == "drop class 1"
    assert abstractor.entities(["drop cloth"])["phi"][0]["entities"] == ["class 2"]


@pytest.mark.parametrize(
    ("ask", "named"),
    [
        (lambda a: a.abstract("x" * (limits.TEXT_CHARS + 1)), "100,000"),
        (lambda a: a.encode([""] * (limits.TEXTS + 1)), "1,024"),
        (lambda a: a.encode(["ox " * 25_000, "ox " * 25_001]), "50,000 mentions"),
        (lambda a: a.entities(["ox"] * (limits.MENTIONS + 1)), "entities"),
        (lambda a: a.entities([], [("ox", "on", "ox")] * (limits.MENTIONS + 1)), "triples"),
        (lambda a: a.entities(["x" * (limits.NAME_CHARS + 1)]), "characters in a name"),
        (lambda a: a.encode(["x" * limits.TEXT_CHARS] * 9), "bytes in a reply"),
        (lambda a: a.entities([], [("ox", "x" * 200, "ox")] * 5_000), "bytes in a reply"),
    ],
)
def test_each_limit_is_named(ask, named):
    with pytest.raises(TooLarge, match=named):
        ask(listing("ox", depth=20))


def test_the_most_mentions_allowed_are_answered():
    states = listing("ox").encode(["ox " * 25_000] * 2)
    assert sum(len(json.loads(state)["mentions"]) for state in states) == limits.MENTIONS


@pytest.mark.parametrize(
    "ask",
    [
        lambda a: b",".join(a.encode(['take "ox"\x01, crème and box\n' * 40, "é"] * 3)),
        lambda a: json.dumps(
            a.entities(['"ox"', "é", "box"] * 40, [("ox", "\x01", "crème")] * 9),
            separators=",:",
            ensure_ascii=False,
        ).encode(),
    ],
)
def test_the_size_of_a_reply_is_known_before_it_is_built(monkeypatch, ask):
    abstractor = listing("ox", "crème", Entry("box", kept=True), depth=5, label='"é" {}')
    size = len(ask(abstractor))
    monkeypatch.setattr(limits, "REPLY_BYTES", int(size * 1.1) + 200)
    assert len(ask(abstractor)) == size
    monkeypatch.setattr(limits, "REPLY_BYTES", size)
    with pytest.raises(TooLarge, match="bytes in a reply"):
        ask(abstractor)


@pytest.mark.parametrize(
    "ask", [lambda a: a.abstract("an \ud800"), lambda a: a.entities([], [("ox", "\udfff", "ox")])]
)
def test_a_lone_surrogate_is_refused(ask):
    with pytest.raises(InvalidInput, match="lone surrogate"):
        ask(listing())


def test_words_and_unknown_words_are_counted():
    words, unknown = TOTALS.words, TOTALS.unknown_words
    listing("zorkmid").encode(["Take the xyzzy, the zorkmid!", "look"])
    assert (TOTALS.words - words, TOTALS.unknown_words - unknown) == (6, 1)

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from kgcache.policy.embeddings import Embeddings
from kgcache.policy.history.commands import Phrase, parse
from kgcache.policy.history.vocabulary import Vocabulary
from kgcache.text.abstractor import Abstractor
from kgcache.trees.tree import Class, Entry, Tree

ROOT = Class(("kg:entity",), "entity")
TREE = Tree(
    layers=(
        (ROOT, Class(("cn:fruit", "cn:snack"), "fruit or snack", 1), Class(("cn:garment",), "garment", 2)),
        (ROOT, Class(("cn:food",), "food"), Class(("cn:garment",), "garment")),
        (ROOT,),
    ),
    objects=(Entry("apple", "cn:apple", 1), Entry("jack in the box"), Entry("sock", "cn:sock", 2)),
    anchors={},
    nodes={},
)
ABSTRACTOR = Abstractor(TREE)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("look", ("look", "", "")),
        ("go east", ("go", "east", "")),
        ("Put the dirty  sock in the washing machine.", ("put in", "dirty sock", "washing machine")),
        ("pick up apple", ("pick up", "apple", "")),
        ("take apple 2 from countertop 1", ("take from", "apple 2", "countertop 1")),
        ("put jack in the box on shelf", ("put on", "jack in the box", "shelf")),
        ("frob zork with xyzzy", ("frob with", "zork", "xyzzy")),
        ("apple", ("", "apple", "")),
        ("", ("", "", "")),
    ],
)
def test_a_command_is_a_verb_a_thing_and_a_place(text, parts):
    assert tuple(phrase.text for phrase in parse(text, ABSTRACTOR)) == parts


def test_the_head_is_abstracted_and_modifiers_stay():
    classes = ("apple",), ("fruit", "snack"), ("food",), ()
    assert parse("take rotten apple", ABSTRACTOR).thing == Phrase("rotten apple", ("rotten",), classes)
    assert parse("go east", ABSTRACTOR).thing.classes == (("east",),) * 4


def test_a_kept_name_stays_itself():
    tree = structs.replace(TREE, objects=(Entry("apple", kept=True),))
    assert parse("take apple", Abstractor(tree)).thing.classes == (("apple",),) * 4


@given(st.text())
def test_any_text_is_a_command(text):
    assert Vocabulary(Embeddings(4), 4).vectors(parse(text, ABSTRACTOR)).shape == (3, 4, 2, 4)


def test_a_layer_sees_a_set_as_its_mean_and_nothing_from_below():
    embeddings, thing = Embeddings(8), parse("take rotten apple", ABSTRACTOR).thing
    vocabulary = Vocabulary(embeddings, 4)
    assert not vocabulary.vectors([thing]).any()
    vocabulary.meet([thing])
    [vectors] = vocabulary.vectors([thing])
    apple, fruit, snack, food, rotten = map(embeddings.vector, ["apple", "fruit", "snack", "food", "rotten"])
    heads = [apple + (fruit + snack) / 2 + food, (fruit + snack) / 2 + food, food, 0 * food]
    for layer, head in zip(vectors, heads, strict=True):
        assert layer[0] == pytest.approx(head, abs=1e-6)
        assert layer[1] == pytest.approx(rotten)


def test_a_pretrained_word_counts_although_it_was_never_met():
    vector = Embeddings(8).vector("anything")
    vocabulary = Vocabulary(Embeddings(8, table={"sock": vector}), 1)
    assert vocabulary.vectors([parse("take sock", ABSTRACTOR).thing])[0, 0, 0] == pytest.approx(vector)

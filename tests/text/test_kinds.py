"""Words as other games write them: each kind in running text, and as a listed name."""

import textwrap

import pytest

from kgcache import KGCache
from kgcache.lexicon import ENGLISH
from kgcache.text.abstractor import Abstractor
from kgcache.text.harvest import harvest
from kgcache.trees.building.build import build_tree
from kgcache.trees.spec import TreeSpec
from kgcache.trees.tree import Entry
from tests.text.trees import listing, marked, plain


def tree_of(*objects, **spec):
    return build_tree(TreeSpec(objects=list(objects), **spec))


def linked(name, *company):
    return next(entry.concept for entry in tree_of(name, *company).objects if entry.name == name)


def concepts(abstractor, text, **options):
    return [span.entry.concept for span in abstractor.find(text, **options)]


def kinds(concept):
    return set(map(ENGLISH.wordnet.label, ENGLISH.wordnet.ancestors(concept)))


KINDS = {
    "armor": "splint mail, ring mail, banded mail",
    "metallic element": "platinum bar, iron ingot, bar of iron",
    "food": "fig bar, food ration, lemon wedge",
    "electrical device": "wire terminal",
    "material": "wood block, marble slab",
    "meat": "chicken breast, turkey breast, slice of turkey",
    "toilet tissue": "toilet paper roll",
    "natural object": "dove egg, turtle egg",
    "cheese": "block of cheese, wheel of cheese",
    "garlic": "clove of garlic, bulb of garlic",
    "imaginary being": "goblin, ghost, skeleton, imp, orc, harpy",
    "coin": "gold piece",
    "stick": "sceptre",
    "clothesline": "clothes line",
    "jewelry": "amulet",
    "furniture": "kitchen cabinet, kitchen counter, round table",
}


@pytest.mark.parametrize(
    ("kind", "name"), [(kind, name) for kind in KINDS for name in KINDS[kind].split(", ")]
)
def test_a_thing_is_of_its_kind_in_text_and_as_a_name(default, kind, name):
    (mentioned,) = concepts(default, f"You see a {name} here.")
    assert kind in kinds(mentioned)
    assert kind in kinds(linked(name))


@pytest.mark.parametrize("name", ["force bolt", "lightning bolt"])
def test_a_modifier_can_make_a_word_no_object(default, name):
    assert default.find(f"You cast a {name}.") == []
    assert linked(name) == "wn:thunderbolt.n.01"


@pytest.mark.parametrize("name", ["plastic plate", "wool coat", "orange skirt", "dog bed", "steel bolt"])
def test_most_modifiers_leave_the_sense_alone(default, name):
    assert concepts(default, f"take {name}") == concepts(default, f"take {name.split()[1]}")


def test_no_modifier_overrules_what_someone_chose_or_leaves_the_tree():
    moved = tree_of("egg", "rock", "apple", parents={"egg": "user:loot"})
    for tree in (moved, tree_of("egg", "apple", "fork")):
        assert Abstractor(tree).abstract("take dove egg")["mentions"][0]["listed"] == "egg"


def test_only_listed_keeps_the_listed_sense(default):
    assert concepts(default, "take dove egg", only_listed=True) == ["wn:egg.n.02"]


@pytest.mark.parametrize(
    "apart",
    ["soap bar", "paper towel roll", "toilet paper hanger", "hand towel holder", "lemon wedge", "dove egg"],
)
def test_words_run_together_are_read_as_if_apart(default, apart):
    together = apart.replace(" ", "")
    (expected,) = concepts(default, f"take {apart} 1")
    assert concepts(default, f"take {together} 1") == [expected]
    assert default.entities([together])["entities"][0]["concept"] == expected
    assert linked(together) == linked(apart) == expected


@pytest.mark.parametrize(
    ("name", "concept"),
    [
        ("Eggs 12 ct", "egg.n.02"),
        ("Rice 2 lb", "rice.n.01"),
        ("Olive Oil 16.9 fl oz", "olive_oil.n.01"),
        ("Flour 5 lb bag", "flour.n.01"),
        ("3 nails", "nail.n.02"),
        ("cleaver, chopper", "cleaver.n.01"),
        ("chopper; cleaver", "cleaver.n.01"),
        ("pepper, black", "black_pepper.n.02"),
        ("big, red ball", "ball.n.01"),
        ("shelving", "shelf.n.01"),
    ],
)
def test_measures_and_synonyms_in_a_name(name, concept):
    assert linked(name) == f"wn:{concept}"


@pytest.mark.parametrize(
    ("name", "concept"),
    [("crane (machine)", "crane.n.04"), ("bat (sports)", "bat.n.05"), ("seal (stamp)", "seal.n.02")],
)
def test_a_hint_outweighs_the_list(name, concept):
    assert linked(name, "heron", "stork", "owl", "otter") == f"wn:{concept}"


def test_a_capital_tells_two_objects_apart_only_where_wordnet_does():
    tree = tree_of("Cardigan", "cardigan", "Apple", "apple")
    assert len(tree.objects) == 3
    dog, sweater = concepts(Abstractor(tree), "put the Cardigan on the cardigan")
    assert "dog" in kinds(dog) and "sweater" in kinds(sweater)
    assert linked("cardigan", "Cardigan", "Pembroke", "beagle", "poodle", "collie") == sweater


@pytest.mark.parametrize("id", ["n02084071", "02084071-n", "dog.n.01"])
def test_an_id_is_its_synset(default, id):
    assert linked(id) == "wn:dog.n.01"
    for abstractor in (default, Abstractor(tree_of(id, "fork"))):
        answer = abstractor.entities([id])
        assert answer["entities"][0]["concept"] == "wn:dog.n.01"
        assert answer["phi"][-1]["entities"] == ["entity"]


def test_an_unknown_id_is_reported():
    assert tree_of("n02084072", "dog.n.99", "dog").coverage.unknown == ("dog.n.99", "n02084072")


def test_a_close_call_is_flagged():
    tree = tree_of("bat", "screwdriver", "sofa")
    assert [entry.name for entry in tree.objects if entry.evidence.is_close_call] == ["bat"]


PROSE = "You look around the kitchen and see the frying pan. A can opener lies by the chest of drawers, near a cat."


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_wrapped_prose_reads_as_one_line(default, line_end):
    for width in range(40, 90):
        wrapped = line_end.join(textwrap.wrap(PROSE, width))
        assert concepts(default, wrapped) == concepts(default, PROSE), width


def test_a_list_is_not_prose_however_long_its_lines(default):
    text = "a very old and rather battered wooden [table]\n[lamp]\n[key]\n\nThat is all."
    assert marked(default, plain(text)) == text


@pytest.mark.parametrize(
    ("text", "abstracted"),
    [
        ("\x1b[31mapple\x1b[0m", "\x1b[31mclass 1\x1b[0m"),
        ("an \x1b[1ma\x1b[22mpple!", "an \x1b[1mclass 1\x1b[22m!"),
        ("a \x1b[1mfrying\x1b[0m \x1b[4mpan\x1b[0m.", "a \x1b[1mclass 2\x1b[0m\x1b[4m\x1b[0m."),
    ],
)
def test_colour_codes_are_looked_past_and_kept(text, abstracted):
    states = listing("apple", "frying pan").abstract_batch([text, "apple"])
    assert [state["phi"][0] for state in states] == [abstracted, "class 1"]


def test_glasses_are_for_drinking_unless_they_are_worn_or_listed_otherwise(default):
    tumbler, spectacles = ["wn:glass.n.02"], ["wn:spectacles.n.01"]
    assert concepts(default, "Fill the glasses.") == concepts(listing("cup"), "Fill the glasses.") == tumbler
    assert concepts(default, "a pair of glasses") == concepts(default, "put on the glasses") == spectacles
    for name in ("glasses", "spectacles"):
        assert concepts(listing(Entry(name, *spectacles)), "Fill the glasses.") == spectacles


def test_texts_show_a_games_own_objects():
    sights = [f"You see a {name}." for name in ("cow", "tree", "rock", "zombie", "fence", "path", "day")]
    found = harvest([*sights, "take zorkmid", "examine inventory", "inventory", "take thing"])
    assert found.names == ["cow", "fence", "path", "rock", "tree", "zombie", "zorkmid"]


def test_texts_show_senses():
    found = harvest(["eat chicken", "wield pike", "take wire terminal", "take mouse"])
    assert found.senses == {
        "chicken": "wn:chicken.n.01",
        "pike": "wn:pike.n.04",
        "terminal": "wn:terminal.n.02",
    }


def test_a_tree_from_texts_takes_their_objects_and_senses_but_keeps_what_is_settled(tmp_path):
    kg, texts = KGCache(tmp_path), ["wield pike", "eat chicken", "take zorkmid"]

    def built(name, **spec):
        kg.build(name, texts=texts, **spec)
        return {entry.name: entry.concept for entry in kg.tree(name).objects}

    assert built("game") == {"chicken": "wn:chicken.n.01", "pike": "wn:pike.n.04", "zorkmid": None}
    assert kg.build("game", texts=texts)["id"] == kg.tree("game").id
    assert built("fish", senses={"Pike": "wn:pike.n.05"})["pike"] == "wn:pike.n.05"
    assert built("derived", base="fish")["pike"] == "wn:pike.n.05"


def test_the_default_trees_labels_are_english_and_no_layer_is_wasted(default):
    tree = default.tree
    assert [found.label for found in tree.layers[0] if "(" in found.label or ":" in found.label] == []
    assert len(set(default.abstract("put apple in fridge")["phi"])) == tree.depth
    for names in (list(tree.listed)[::20], filter(ENGLISH.wordnet.is_labelled, tree.listed)):
        paths = [tree.classes(tree.listed[name].leaf) for name in names]
        for layer in range(tree.depth - 1):
            assert 2 * sum(path[layer].ids == path[layer + 1].ids for path in paths) < len(paths)

import pytest

from kgcache.errors import InvalidInput
from kgcache.text.abstractor import Abstractor
from kgcache.text.actions import object_and_action
from kgcache.text.analysis import analyze
from kgcache.trees.editing.refinement import refine
from kgcache.trees.formats import document
from kgcache.trees.measuring.diff import diff
from tests.trees.lists import Given, build, labels

CLASSES = {
    "fruit": ("food", "apple pear plum"),
    "dairy": ("food", "milk butter cheese"),
    "staple": ("food", "rice flour pasta sugar oats yeast tofu lard"),
    "hat": ("clothing", "beret fedora bonnet"),
    "shoe": ("clothing", "boot sandal clog"),
}
PLACES = {
    "fridge": "apple pear plum milk butter cheese yeast tofu lard",
    "cupboard": "rice flour pasta sugar oats",
    "rack": "beret fedora bonnet",
    "closet": "boot sandal clog",
}


@pytest.fixture(scope="module")
def house():
    edges = [(name, kind) for kind, (_, names) in CLASSES.items() for name in names.split()]
    edges += [(kind, above) for kind, (above, _) in CLASSES.items()]
    return build(edges=[*edges, ("food", "thing"), ("clothing", "thing")])


def commands(places):
    return [f"put {name} in {place}" for place, names in places.items() for name in names.split()]


def refined(tree, rewarded):
    abstractor = Abstractor(tree)
    return refine(tree, [object_and_action(abstractor, command) for command in rewarded])


def groups(tree):
    leaves = {entry.leaf for entry in tree.objects}
    return {frozenset(entry.name for entry in tree.objects if entry.leaf == leaf) for leaf in leaves}


def test_splits_and_merges_make_the_classes_predict_the_action(house):
    tree, edits, _ = refined(house, commands(PLACES))
    assert groups(tree) == {frozenset(names.split()) for names in PLACES.values()}
    assert [edit.kind for edit in edits] == ["split", "merge", "merge"]
    assert (edits[0].classes, edits[0].objects) == (
        ("staple", "staple to put in fridge"),
        ["lard", "tofu", "yeast"],
    )
    assert {change.name for change in diff(house, tree).changed} == set(PLACES["fridge"].split())
    assert all(labels(tree, name)[1:] == labels(house, name)[1:] for name in house.listed)


def test_the_bits_are_those_of_analyze(house):
    tree, edits, bits = refined(house, commands(PLACES))
    samples = [(name, place) for place, names in PLACES.items() for name in names.split()]
    assert bits == pytest.approx(
        [analyze(each, samples).layers[1].prequential_bits for each in (house, tree)]
    )
    assert bits[0] - bits[1] == pytest.approx(sum(edit.saved_bits for edit in edits))


def test_order_replays_and_an_action_right_for_everything_change_nothing(house):
    takes = [f"take {name}" for name in house.listed]
    assert refined(house, takes + 9 * commands(PLACES)[::-1]) == refined(house, commands(PLACES))


def test_the_result_is_a_tree_like_any_other_and_is_refined_no_further(house):
    tree = refined(house, commands(PLACES)).tree
    assert document.loads(document.dumps(tree)).id == tree.id
    assert groups(tree) < groups(build(base=tree, parents={"zorkmid": "user:coin"}))
    assert refined(tree, commands(PLACES))[:2] == (tree, [])


def test_a_split_by_concept_takes_along_objects_that_were_never_played():
    def finest(tree, name):
        return Abstractor(tree).abstract(f"the {name}")["phi"][0]

    before = build(objects=["apple", "pear", "bread", "shirt", "skirt", "hammer"], depth=2)
    places = {"bowl": "lemon lime grapefruit tangerine", "fridge": "pear plum peach apricot mango"}
    after = refined(before, commands(places)).tree
    assert finest(before, "kumquat") == finest(before, "papaya") == finest(after, "papaya")
    assert finest(after, "kumquat") == finest(after, "lemon") != finest(after, "papaya")


def test_what_cannot_be_refined_is_explained(house):
    with pytest.raises(InvalidInput, match="No rewarded command"):
        refine(house, [])
    with pytest.raises(InvalidInput, match="no layer below its root"):
        refine(build(edges=[("a", "top"), ("b", "top")]), [])
    sets = {"conceptnet": Given("cn", [("a", "p|q"), ("b", "p|q|r")])}
    with pytest.raises(InvalidInput, match="class sets"):
        refine(build(objects=["a", "b"], source="conceptnet", sources=sets), [])

"""Moving classes and releasing kept names, and what a preview says of each."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from kgcache.errors import InvalidInput
from kgcache.trees.editing.effects import preview
from kgcache.trees.spec import TreeSpec
from tests.trees.lists import SHOP, THINGS, build, check_rules, ids, labels, places


@pytest.fixture(scope="module")
def shop():
    return build(edges=SHOP)


def previewed(base, **spec):
    return preview(base, TreeSpec(**spec), build(base, **spec))


def test_a_class_moves_under_a_new_class(shop):
    tree = build(shop, parents={"user:fashion": "user:textiles"})
    check_rules(tree)
    assert labels(tree, "sock") == ["fashion", "textiles", "shop"]
    assert places(tree, ["apple", "chair"]) == places(shop, ["apple", "chair"])


@pytest.mark.parametrize(
    ("parents", "message"),
    [
        ({"user:home": "user:seating"}, "'home' cannot be moved under 'seating', which lies within it"),
        ({"user:home": "user:home"}, "'home' cannot be moved under itself"),
        ({"user:shop": "user:home"}, "'shop' is the root"),
    ],
)
def test_an_impossible_move_is_refused_in_labels(shop, parents, message):
    with pytest.raises(InvalidInput, match=message):
        build(shop, parents=parents)


def test_a_class_and_its_parent_may_change_places(shop):
    tree = build(shop, parents={"user:home": "user:seating", "user:seating": "user:shop"})
    assert "seating" in labels(tree, "wardrobe")


def test_a_released_name_is_abstracted_again():
    base = build(objects=THINGS)
    kept = build(base, keep=["sofa", "mango", "bed"])
    tree = build(kept, release=["Sofa", "mango"])
    assert [entry.name for entry in tree.objects if entry.kept] == ["bed"]
    assert places(tree)["sofa"] == places(base)["sofa"] and "food" in labels(tree, "mango")
    with pytest.raises(InvalidInput, match=r"no kept name 'bad'\. Nearest: bed"):
        build(tree, release=["bad"])


def test_a_preview_gives_each_object_to_the_correction_that_moved_it(shop):
    found = previewed(shop, parents={"user:seating": "user:fashion", "sofa": "user:storage"}, keep=["hat"])
    assert {effect.cause: (effect.names, effect.before, effect.after) for effect in found.effects} == {
        "user:seating": (["chair"], ["seating", "home", "shop"], ["seating", "fashion", "shop"]),
        "sofa": (["sofa"], ["seating", "home", "shop"], ["storage", "home", "shop"]),
        "hat": (["hat"], ["fashion", "fashion", "shop"], []),
    }
    assert found.folded == []


def test_a_preview_tells_of_a_folded_target():
    base = build(edges=SHOP, collapse=[2])
    found = previewed(base, parents={"apple": "user:seating"})
    assert found.folded == [("apple", "seating")]
    assert [effect.after[-2:] for effect in found.effects] == [["home", "shop"]]


def test_a_preview_tells_of_objects_that_no_correction_names():
    flat = build(edges=[("apple", "all"), ("pear", "all")])
    found = previewed(flat, parents={"apple": "user:red"})
    assert {effect.cause: effect.after for effect in found.effects} == {
        "apple": ["red", "all"],
        None: ["all", "all"],
    }


@given(st.data())
def test_moving_a_class_changes_its_own_objects_and_the_preview_names_them_all(data):
    base = build(objects=data.draw(st.lists(st.sampled_from(THINGS), min_size=10, unique=True)))
    classes = sorted(
        {id for name in base.listed for id in ids(base, name)[:-1]} - {base.layers[-1][0].ids[0]}
    )
    assume(classes)
    moved = data.draw(st.sampled_from(classes))
    members = {name for name in base.listed if moved in ids(base, name)}
    outside = {id for name in base.listed.keys() - members for id in ids(base, name)}
    spec = {"parents": {moved: data.draw(st.sampled_from(["user:new", "wn:oboe.n.01", *sorted(outside)]))}}
    tree = build(base, **spec)
    check_rules(tree)
    changed = [name for name in base.listed if labels(base, name) != labels(tree, name)]
    effects = preview(base, TreeSpec(**spec), tree).effects
    assert set(changed) <= members and {effect.cause for effect in effects} <= {moved}
    assert sum(effect.objects for effect in effects) == len(changed)

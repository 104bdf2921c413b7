import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgcache.errors import InvalidInput
from kgcache.trees.measuring.diff import diff
from tests.trees.lists import SHOP, THINGS, build, check_rules, ids, labels, path, places

NEW = ["violin", "cello", "trumpet", "mango", "scarf", "zqxv", "hamster", "kettle", "bat"]


@pytest.fixture(scope="module")
def base():
    return build(objects=THINGS)


def changed(before, after):
    return [change.name for change in diff(before, after).changed]


def test_a_sense_changes_that_object_alone(base):
    tree = build(base, senses={"Lime": "wn:calcium_oxide.n.01"})
    assert tree.listed["lime"].concept == "wn:calcium_oxide.n.01"
    assert changed(base, tree) == ["lime"] and tree.id != base.id
    assert build(base, senses={"lime": "calcium_oxide.n.01"}).id == tree.id


def test_confirming_a_sense_clears_the_doubt_and_changes_no_answer():
    base = build(objects=[*THINGS, "tomatoe"])
    assert base.listed["tomatoe"].evidence.guessed
    tree = build(base, senses={"tomatoe": base.listed["tomatoe"].concept})
    assert not tree.listed["tomatoe"].evidence.guessed and tree.id == base.id


def test_a_name_moves_under_a_class_given_by_label_or_id(base):
    target = path(base, "shirt")[0]
    tree = build(base, parents={"apple": target.label})
    assert places(tree)["apple"] == places(base)["shirt"]
    assert tree.listed["apple"].concept == base.listed["apple"].concept
    assert changed(base, tree) == ["apple"]
    assert build(base, parents={"apple": target.ids[0]}).id == tree.id


def test_a_class_moves_with_all_below_it_and_shows_its_new_parent(base):
    tree = build(base, parents={"wn:animal.n.01": "wn:vehicle.n.01"})
    assert set(changed(base, tree)) == {"wolf", "cat", "horse", "zebra", "sparrow", "owl", "eagle", "lizard"}
    for name in "wolf", "owl", "hamster":
        assert "wn:vehicle.n.01" in ids(tree, name)
    assert tree.nodes["wn:animal.n.01"].origins[0] == "user"


def test_a_new_class_sits_below_its_parent(base):
    tree = build(base, parents={"bagel": "user:Nibbles", "zqxv": "user:Nibbles", "user:Nibbles": "food"})
    assert labels(tree, "bagel") == labels(tree, "zqxv")
    assert labels(tree, "bagel")[0] == "Nibbles" and "food" in labels(tree, "bagel")
    assert tree.coverage.unknown == () and changed(base, tree) == ["bagel"]


def test_edges_extend_a_base(base):
    tree = build(
        base, edges=[("hammer", "heavy things"), ("anvil", "heavy things"), ("heavy things", "entity")]
    )
    assert labels(tree, "anvil") == ["heavy things"] * (tree.depth - 1) + ["entity"]
    assert changed(base, tree) == ["hammer"]


def test_corrections_work_without_a_base_and_outlive_new_cuts():
    tree = build(objects=THINGS, parents={"lime": "user:green", "leek": "user:green"}, keep=["bed"])
    for found in tree, build(tree, depth=3), build(tree, collapse="none"):
        check_rules(found)
        assert labels(found, "lime")[0] == labels(found, "leek")[0] == "green"
        assert found.listed["bed"].kept


def test_new_cuts_need_no_source(base):
    assert build(base, sources={}, depth=3).id == build(objects=THINGS, depth=3).id


def test_new_objects_of_a_new_kind_get_a_class_of_their_own(base):
    tree = build(base, objects=["violin", "cello", "trumpet", "flute", "mango"])
    assert "wn:musical_instrument.n.01" in ids(tree, "violin")
    assert places(tree)["mango"][1:] == places(base)["apple"][1:] and changed(base, tree) == []


def test_a_new_name_takes_its_sense_among_the_base_objects():
    animals = build(objects=["owl", "fox", "badger", "hedgehog", "moth", "squirrel", "deer"])
    sports = build(
        objects=["baseball", "baseball glove", "tennis racket", "hockey stick", "golf club", "football"]
    )
    assert build(animals, objects=["bat"]).listed["bat"].concept == "wn:bat.n.01"
    assert build(sports, objects=["bat"]).listed["bat"].concept != "wn:bat.n.01"


def test_a_kept_name_is_kept_until_it_is_corrected(base):
    tree = build(base, keep=["sofa", "Excalibur"])
    assert tree.listed["sofa"].kept and tree.listed["excalibur"].kept
    assert build(tree, objects=["sofa"]).listed["sofa"].kept
    assert not build(tree, parents={"sofa": "food"}).listed["sofa"].kept


@pytest.mark.parametrize(
    ("parents", "message"),
    [
        ({"apple": "clothng"}, "no class 'clothng'. Nearest: clothing"),
        ({"apple": "wn:nothing.n.77"}, "no class 'wn:nothing.n.77'"),
        ({"wn:nothing.n.77": "food"}, "no class 'wn:nothing.n.77'"),
        ({"apple": "user:"}, "no class 'user:'"),
        ({"entity": "food"}, "is the root"),
        ({"food": "food"}, "cycle"),
        ({"food": "clothing", "clothing": "food"}, "cycle"),
        ({"food": "wn:apple.n.01"}, "cycle"),
    ],
)
def test_impossible_moves_are_named(base, parents, message):
    with pytest.raises(InvalidInput, match=message):
        build(base, parents=parents)


@given(st.data())
def test_untouched_objects_keep_their_classes(data):
    listed = data.draw(st.lists(st.sampled_from(THINGS), min_size=8, unique=True))
    start = data.draw(
        st.sampled_from([{}, {"depth": 3}, {"collapse": "none"}, {"collapse": [2, 3]}, {"edges": SHOP}])
    )
    tree = build(objects=listed, **start)
    for _ in range(2):
        names = st.sampled_from([*tree.listed, *NEW])
        concepts = sorted(id for id, node in tree.nodes.items() if node.parents and id.startswith("wn:"))
        spec = {
            "objects": data.draw(st.lists(st.sampled_from(NEW), max_size=5)),
            "senses": data.draw(
                st.dictionaries(names, st.sampled_from([*concepts, "wn:oboe.n.01"]), max_size=2)
            ),
            "parents": data.draw(
                st.dictionaries(names, st.sampled_from([*concepts, "user:odd"]), max_size=2)
            ),
        }
        spec["keep"] = data.draw(
            st.lists(names.filter(lambda name, spec=spec: name not in spec["parents"]), max_size=2)
        )
        derived = build(tree, **spec)
        check_rules(derived)
        assert set(changed(tree, derived)) <= {*spec["senses"], *spec["parents"], *spec["keep"]}
        assert derived.listed.keys() >= {*tree.listed, *spec["objects"]}
        tree = derived


def test_a_diff_names_what_changed(base):
    assert diff(base, base).changed == [] and diff(base, base).anchors_changed == 0
    tree = build(base, objects=["mango"], parents={"owl": "user:night"}, keep=["bed"], nouns="all")
    found = diff(base, tree)
    assert (found.added, found.removed, found.unchanged) == (["mango"], [], len(THINGS) - 2)
    bed, owl = found.changed
    assert (bed.name, bed.after.kept, bed.after.classes) == ("bed", True, ())
    assert list(owl.before.labels) == labels(base, "owl") and owl.after.classes[0] == ("user:night",)
    assert "user:night" in found.classes_added and found.nouns == ("objects", "all")
    assert diff(tree, base).removed == ["mango"] and diff(tree, base).classes_removed == found.classes_added

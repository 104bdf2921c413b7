import pytest

from kgcache import limits
from kgcache.lexicon import ENGLISH
from kgcache.trees.default import build_default_tree, default_tree
from kgcache.trees.formats.document import dumps
from kgcache.trees.measuring.diff import diff
from tests.trees.lists import build, labels


@pytest.fixture(scope="module")
def default():
    return default_tree()


def test_the_shipped_tree_is_not_stale(default):
    fresh = build_default_tree() == default
    assert fresh, "Run: python scripts/build_default_tree.py"


def test_it_lists_every_object_name_and_can_be_exported(default):
    unlisted = set(ENGLISH.wordnet.object_names()) - default.listed.keys()
    titles = {name for name in unlisted if ENGLISH.titles.is_title([name])}
    assert {"glasses", "wood block"} <= unlisted and len(unlisted - titles) < 100
    assert "skittles" in titles and len(titles) < 50
    assert {"money", "postcard", "milkshake"} <= default.listed.keys()
    assert all(entry.leaf for entry in default.objects)
    assert len(dumps(default)) < 0.75 * limits.TREE_BYTES


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("beer", "drink"),
        ("wine", "food and drink"),
        ("plate", "tableware"),
        ("mug", "tableware"),
        ("peeler", "kitchen utensil"),
        ("tuna", "food"),
        ("table", "furniture"),
        ("hamper", "container"),
        ("washer", "appliance"),
        ("monitor", "electronics"),
        ("speakers", "electronics"),
        ("apple", "fruit"),
        ("sock", "clothing"),
        ("cow", "animal"),
    ],
)
def test_household_things_have_classes_that_a_person_would_name(default, name, kind):
    assert kind in labels(default, name) and name not in labels(default, name)[1:]


def test_a_tree_derived_from_it_changes_only_what_was_asked(default):
    tree = build(
        default, objects=["blue hoodie"], senses={"tuna": "wn:tuna.n.03"}, parents={"tomato": "produce"}
    )
    found = diff(default, tree)
    assert [change.name for change in found.changed] == ["tomato", "tuna"]
    assert (found.added, found.removed, found.classes_removed) == (["blue hoodie"], [], [])
    assert "clothing" in labels(tree, "blue hoodie")

"""The library's views, on a tree small enough to work out by hand."""

import math

import pytest

from kgcache.errors import NotFound
from kgcache.lexicon.links import Evidence
from kgcache.trees.browse.classes import branch, describe_class, list_classes, vocabulary
from kgcache.trees.browse.concepts import describe_node, list_nodes
from kgcache.trees.browse.layers import describe_layers
from kgcache.trees.browse.objects import describe_object, list_objects, review
from kgcache.trees.browse.search import search
from kgcache.trees.tree import Class, Entry, Node, Options, Tree

ALL = Class(("user:all",), "all")
PARENTS = {
    "all": (),
    "thing": ("all",),
    "food": ("thing",),
    "tool": ("thing",),
    "fruit": ("food",),
    "nut": ("food",),
    "apple": ("fruit", "tool"),
    "pear": ("fruit",),
    "almond": ("nut",),
    "saw": ("tool",),
}
FOOD, TOOL = 1, 2
FRUIT, NUT, SAWS = 1, 2, 3
FRUITS = ["Äpple", "pear", "spiced pear", "starfruit"]
TREE = Tree(
    layers=(
        (
            ALL,
            Class(("user:fruit",), "fruit", FOOD),
            Class(("user:nut",), "nut", FOOD),
            Class(("user:tool",), "tool", TOOL),
        ),
        (ALL, Class(("user:food",), "food"), Class(("user:tool",), "tool")),
        (ALL,),
    ),
    objects=(
        Entry(
            "almond", "user:almond", NUT, evidence=Evidence(confidence=0.6, runners_up=(("user:saw", 0.3),))
        ),
        Entry("Äpple", "user:apple", FRUIT, evidence=Evidence("spelt like apple", guessed=True)),
        Entry("key", kept=True),
        Entry("pear", "user:pear", FRUIT, evidence=Evidence(confidence=0.9, runners_up=(("user:saw", 0.1),))),
        Entry("saw", "user:saw", SAWS, evidence=Evidence(confidence=0.5, runners_up=(("user:nut", 0.5),))),
        Entry("spear", "user:saw", SAWS),
        Entry("spiced pear", "user:pear", FRUIT),
        Entry("starfruit", "user:fruit", FRUIT),
        Entry("zorb"),
    ),
    anchors={},
    nodes={
        f"user:{name}": Node(name, tuple(f"user:{p}" for p in parents), ("user",) * len(parents), f"a {name}")
        for name, parents in PARENTS.items()
    },
    options=Options(sources=("user",), collapse=(1, 4)),
    folded=(1, 4),
)


def bits(*sizes):
    return pytest.approx(-sum(size / 8 * math.log2(size / 8) for size in sizes), abs=1e-6)


def labels(page):
    return [item.label for item in page.items]


def names(page):
    return [item.name for item in page.items]


def test_layers_count_classes_and_entropy_without_kept_names():
    found = describe_layers(TREE)
    assert (found.objects, found.entropy) == (9, 3)
    assert [(cut.classes, cut.entropy) for cut in found.layers] == [
        (4, bits(4, 2, 1, 1)),
        (3, bits(5, 2, 1)),
        (1, 0),
    ]
    assert found.layers[1].largest == [("food", 5), ("tool", 2), ("all", 1)]
    assert dict(found.coverage) == {"linked": 4, "contested": 2, "guessed": 1, "unknown": 1, "kept": 1}


def test_a_shallow_concept_stays_itself_until_the_mined_cut_reaches_it():
    assert [(cut.depth, cut.folded, cut.classes, cut.entropy) for cut in describe_layers(TREE).mined] == [
        (4, True, 6, bits(2, 2, 1, 1, 1, 1)),
        (3, False, 4, bits(4, 2, 1, 1)),
        (2, False, 3, bits(5, 2, 1)),
        (1, True, 2, bits(7, 1)),
        (0, False, 1, 0),
    ]


def test_folded_concepts_are_the_inner_ones_that_are_no_class():
    found = describe_layers(TREE)
    assert found.folded_concepts == 1
    assert [(one.label, one.objects, one.into) for one in found.largest_folded] == [("thing", 7, "all")]


def test_conceptnet_sets_climb_by_steps_and_show_each_term_as_a_parent():
    both = "cn:fruit|cn:food"
    sets = Tree(
        layers=((ALL, Class(("cn:fruit", "cn:food"), "food or fruit")), (ALL,)),
        objects=(Entry("apple", "cn:apple", 1), Entry("pear", "cn:pear", 1)),
        anchors={},
        nodes={
            "user:all": Node("all"),
            both: Node("food or fruit", ("user:all",), ("",), members=("cn:fruit", "cn:food")),
            "cn:apple": Node("apple", (both,), ("dump",), members=("cn:apple",)),
            "cn:pear": Node("pear", (both,), ("dump",), members=("cn:pear",)),
        },
        options=Options(sources=("conceptnet",)),
    )
    found = describe_layers(sets)
    assert (found.mined_by, [(cut.depth, cut.classes) for cut in found.mined]) == (
        "step",
        [(0, 2), (1, 1), (2, 1)],
    )
    assert [(p.label, p.followed) for p in describe_node(sets, "cn:apple").parents] == [
        ("fruit", True),
        ("food", True),
    ]
    assert labels(list_nodes(sets, "cn:food")) == ["apple", "pear"]


def test_a_tree_with_no_objects_can_be_viewed():
    bare = Tree(layers=((ALL,),), objects=(), anchors={}, nodes={})
    assert describe_layers(bare).entropy == 0
    assert branch(bare, 1, 0).names == []
    assert search(bare, "all").total == 0


def test_classes_are_listed_largest_first_and_paged():
    assert labels(list_classes(TREE, 1)) == ["fruit", "tool", "all", "nut"]
    assert labels(list_classes(TREE, 1, parent=FOOD)) == ["fruit", "nut"]
    second = list_classes(TREE, 1, offset=1, limit=2)
    assert (second.total, second.offset, labels(second)) == (4, 1, ["tool", "all"])


def test_a_class_has_its_gloss_and_path():
    nut = describe_class(TREE, 1, NUT)
    assert nut.concepts[0].gloss == "a nut"
    assert [(cls.layer, cls.label, cls.objects) for cls in nut.path] == [(2, "food", 5), (3, "all", 8)]


def test_a_branch_leaves_out_what_is_too_small_to_draw():
    food, tool = branch(TREE, 3, 0, resolution=4).children
    assert [(cls.label, cls.names) for cls in food.children] == [("fruit", FRUITS)]
    assert ([cls.label for cls in food.smaller], food.more, tool.smaller) == (["nut"], 0, [])
    assert branch(TREE, 1, FRUIT).names == FRUITS


def test_the_vocabulary_follows_the_tree_s_order():
    found = vocabulary(TREE)
    assert found.tree == TREE.id
    assert [[term.label for term in layer] for layer in found.layers] == [
        ["all", "fruit", "nut", "tool"],
        ["all", "food", "tool"],
        ["all"],
    ]


def test_objects_are_listed_under_any_class():
    assert list_objects(TREE).total == 9
    assert names(list_objects(TREE, 2, FOOD)) == ["almond", "Äpple", "pear", "spiced pear", "starfruit"]
    assert names(list_objects(TREE, 1, 0)) == ["zorb"]


def test_an_object_is_found_by_any_spelling_of_its_name():
    apple = describe_object(TREE, " APPLE ")
    assert (apple.name, apple.status, apple.reason) == ("Äpple", "guessed", "spelt like apple")
    assert [cls.label for cls in apple.classes] == ["fruit", "food", "all"]
    assert describe_object(TREE, "key").classes == []


def test_review_puts_the_worst_doubts_first():
    assert names(review(TREE)) == ["zorb", "Äpple", "saw", "almond"]
    assert names(review(TREE, "kept")) == ["key"]
    almond = review(TREE, "contested", offset=1).items[0]
    assert [(sense.id, sense.kind, sense.confidence) for sense in almond.senses] == [
        ("user:almond", "nut", 0.6),
        ("user:saw", "tool", 0.3),
    ]


def test_a_node_shows_all_its_parents_and_what_was_folded():
    apple = describe_node(TREE, "user:apple")
    assert [(parent.label, parent.origin) for parent in apple.parents] == [
        ("fruit", "user"),
        ("tool", "user"),
    ]
    assert [(above.label, above.layers) for above in apple.path] == [
        ("fruit", [1]),
        ("food", [2]),
        ("thing", []),
        ("all", [1, 2, 3]),
    ]
    assert labels(list_nodes(TREE, "user:tool")) == ["apple", "saw"]
    assert list_nodes(TREE).total == len(PARENTS)


@pytest.mark.parametrize(
    ("query", "kind", "expected"),
    [
        ("PEAR", None, ["pear", "spiced pear", "spear"]),
        ("fruit", None, ["fruit", "starfruit"]),
        ("fruit", "object", ["starfruit"]),
        ("tool", "class", ["tool"]),
        ("apple", None, ["Äpple"]),
        ("almnod", None, ["almond"]),
        ("pears", None, ["pear", "spiced pear"]),
        ("spiced pears", None, ["spiced pear"]),
        ("user:saw", None, ["saw", "spear"]),
        ("user:fruit", "class", ["fruit"]),
        ("cn:starfruit", None, []),
        ("qqqq", None, []),
        (" ", None, []),
    ],
)
def test_search(query, kind, expected):
    assert labels(search(TREE, query, kind)) == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("saws", [("saw", "exact")]),
        ("almo", [("almond", "part")]),
        ("almnod", [("almond", "near")]),
        ("bear", [("bear", "unlisted"), ("pear", "near"), ("spear", "near")]),
    ],
)
def test_a_hit_says_how_it_matches(query, expected):
    assert [(hit.label, hit.match) for hit in search(TREE, query, unlisted=True).items] == expected


@pytest.mark.parametrize(
    ("view", "arguments", "message"),
    [
        (list_classes, (4,), "layers 1 to 3"),
        (list_classes, (1, 9), "Layer 2 has classes 0 to 2"),
        (describe_class, (1, -1), "Layer 1 has classes 0 to 3"),
        (branch, (0, 0), "no layer 0"),
        (list_objects, (2, 3), "no class 3"),
        (describe_object, ("qqqq",), "no object 'qqqq'"),
        (describe_node, ("wn:qqqq.n.01",), "no node"),
        (list_nodes, ("user:qqqq",), "no node"),
    ],
)
def test_what_is_not_there_is_named(view, arguments, message):
    with pytest.raises(NotFound, match=message):
        view(TREE, *arguments)

"""A correction does exactly what the tree shows: the shown objects move, and all others keep their classes."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from kgcache.errors import InvalidInput
from kgcache.sources.wordnet.source import WordNetSource
from kgcache.trees.browse.classes import list_classes
from kgcache.trees.browse.objects import list_objects
from kgcache.trees.default import default_tree
from kgcache.trees.editing.effects import preview
from kgcache.trees.formats import document
from kgcache.trees.measuring.diff import diff
from kgcache.trees.spec import TreeSpec
from tests.trees.lists import SHOP, THINGS, Given, build, check_rules, labels, path, places

FRUIT = "apple pear quince lemon lime orange grapefruit banana mango melon"
HOUSE = sorted({*THINGS[:31], *FRUIT.split(), "mug", "cup", "plate", "zqxv"})
SETS = [
    ("apple", "p|q"),
    ("pear", "p|q|r"),
    ("p|q", "s|t"),
    ("p|q|r", "p|q"),
    ("hat", "u"),
    ("u", "s|t"),
    ("leek", "s|t"),
]
KEEP = "keep"


def id_of(cls):
    return "|".join(cls.ids)


def move(name, layer, to):
    return {"name": name, "layer": layer, "to": to}


def shown(tree, cls):
    """The objects that the browser lists under a class."""
    return {item.name for item in list_objects(tree, cls.layer, cls.index, limit=10**6).items}


def shown_classes(tree):
    return [cls for layer in range(1, tree.depth) for cls in list_classes(tree, layer, limit=10**6).items]


def answers(tree, depth=None):
    """Each name's classes. A tree with the root alone gains a layer for its first class, which is left out here."""
    found = {name: classes[-(depth or tree.depth) :] for name, classes in places(tree).items()}
    return {name: None if tree.listed[name].kept else classes for name, classes in found.items()}


def changed(before, after):
    old, new = answers(before), answers(after, before.depth)
    return {name for name in old if old[name] != new[name]}


def notes(base, **spec):
    return [(note.kind, note.text) for note in preview(base, TreeSpec(**spec), build(base, **spec)).notes]


@st.composite
def trees(draw):
    kind = draw(st.sampled_from(["wordnet", "wordnet", "own", "ontology", "sets"]))
    cut = draw(st.sampled_from([{}, {}, {"depth": 3}, {"collapse": "none"}, {"collapse": [2, 3]}]))
    if kind == "wordnet":
        return build(objects=draw(st.lists(st.sampled_from(HOUSE), min_size=20, unique=True)), **cut)
    if kind == "sets":
        sources = {"conceptnet": Given("cn", SETS), "wordnet": WordNetSource()}
        names = ["apple", "pear", "hat", "leek", "zqxv"]
        return build(objects=names, source="conceptnet", sets=True, sources=sources)
    draws = draw(st.lists(st.integers(0, 1_000), min_size=8, max_size=40))
    edges = [(f"n{child}", f"n{number % child}") for child, number in enumerate(draws, 1)]
    if kind == "own":
        return build(edges=edges, **cut)
    names = [child for child, _ in edges]
    return build(objects=names, source="dbpedia", sources={"dbpedia": Given("dbr", edges)}, **cut)


@st.composite
def corrections(draw, tree):
    """Some shown classes and objects, each with a target that stays where it is. An object may go back, or be kept."""
    classes = shown_classes(tree)
    chosen = draw(st.lists(st.sampled_from(classes), max_size=3, unique_by=id_of)) if classes else []
    names = draw(st.lists(st.sampled_from(sorted(tree.listed)), max_size=3, unique=True))
    affected = {id_of(found) for cls in chosen for name in shown(tree, cls) for found in path(tree, name)}
    still = {id_of(cls) for cls in classes if cls.index} - affected
    targets = st.sampled_from([f"user:new_{len(tree.nodes)}", *sorted(still)])
    return [(cls, draw(targets)) for cls in chosen], {
        n: draw(targets | st.sampled_from([None, KEEP])) for n in names
    }


@settings(max_examples=100, phases=[Phase.generate])  # shrinking would take minutes
@given(trees(), st.data())
def test_exactly_the_shown_objects_move_and_all_others_keep_their_classes(tree, data):
    for _ in range(3):
        classes, own = data.draw(corrections(tree))
        moves = [move(id_of(cls), cls.layer, target) for cls, target in classes]
        moves += [move(name, 0, target) for name, target in own.items() if target != KEEP]
        spec = {
            "moves": data.draw(st.permutations(moves)),
            "keep": [name for name in own if own[name] == KEEP],
        }
        after = build(tree, {}, **spec)
        check_rules(after)
        assert document.loads(document.dumps(after)).id == after.id
        found = preview(tree, TreeSpec(**spec), after)
        dissolved = " ".join(note.text for note in found.notes if note.kind == "dissolved")

        # The narrowest correction that covers an object decides, so none of them cancels another.
        decided = dict(own)
        for cls, target in sorted(classes, key=lambda pair: pair[0].layer):
            went = shown(tree, cls) - decided.keys()
            decided |= dict.fromkeys(went, target)
            if cls.index and any(cls.label not in labels(after, name) for name in went):
                assert repr(cls.label) in dissolved
        assert changed(tree, after) <= decided.keys()
        for name, target in decided.items():
            assert after.listed[name].kept == (target == KEEP)
            assert target in (None, KEEP, *map(id_of, path(after, name)))

        told = [each for each in found.effects if each.cause and each.before != each.after[-tree.depth :]]
        assert sum(effect.objects for effect in told) == len(changed(tree, after))
        tree = after


@pytest.mark.parametrize("spec", [{"moves": [move("fruit", 1, "wear")]}, {"parents": {"fruit": "wear"}}])
def test_a_class_leaves_behind_the_classes_that_stand_beside_it(spec):
    fruit = [
        ("lemon", "citrus"),
        ("lime", "citrus"),
        ("citrus", "fruit"),
        ("fig", "fruit"),
        ("fruit", "food"),
    ]
    deep = build(edges=[*fruit, ("food", "all"), ("hat", "wear"), ("wear", "all")])
    tops = {"user:all": 3, "user:food": 2, "user:wear": 2, "user:fruit": 1, "user:citrus": 1}
    tree = build(
        replace(
            deep,
            layers=deep.layers[1:],
            nodes={id: replace(node, top=tops.get(id, 0)) for id, node in deep.nodes.items()},
        )
    )
    after = build(tree, **spec)
    assert changed(tree, after) == {"fig"} and labels(after, "fig") == ["fruit", "wear", "all"]
    assert labels(build(tree, parents={"fruit": "citrus"}), "fig") == labels(tree, "lemon")


def test_in_the_default_tree_garment_moves_with_the_objects_that_it_shows():
    tree = default_tree()
    (garment,) = (cls for cls in list_classes(tree, 1, limit=10**6).items if cls.label == "garment")
    after = build(tree, moves=[move("garment", 1, "food")])
    assert {change.name for change in diff(tree, after).changed} == shown(tree, garment)


@pytest.fixture(scope="module")
def shop():
    return build(edges=[*SHOP, *((name, "home") for name in ["mug", "cup", "vase"])])


def test_moving_a_remainder_cancels_no_correction_of_its_objects(shop):
    spec = {"keep": ["mug"], "moves": [move("cup", 0, "seating"), move("home", 1, "fashion")]}
    tree = build(shop, **spec)
    assert tree.listed["mug"].kept and changed(shop, tree) == {"mug", "cup", "vase"}
    assert (labels(tree, "cup")[0], labels(tree, "vase")[0]) == ("seating", "fashion")
    assert notes(shop, **spec) == [
        ("dissolved", "This dissolves the rest of 'home' into 'fashion'."),
        ("excepted", "Other corrections decide the place of 'cup', 'mug'."),
    ]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"keep": ["Mug"], "parents": {"mug": "fashion"}}, "'mug' is both kept as it is and moved"),
        ({"parents": {"mug": "fashion", "Mug": "seating"}}, "is moved to two different places"),
        ({"moves": [move("fashion", 1, "home"), move("fashion", 2, "seating")]}, "two different places"),
        ({"senses": {"mug": "wn:mug.n.04", "MUG": "wn:chump.n.01"}}, "is given two senses"),
        ({"moves": [move("home", 1, "home")]}, "'home' cannot be moved under itself"),
        ({"moves": [move("home", 1, None)]}, "Only an object can go back"),
        ({"moves": [move("seating", 2, "home")]}, "no class at layer 2 named 'seating'"),
        ({"moves": [move("seating", 7, "home")]}, "This tree has layers 1 to 3"),
        ({"moves": [move("shop", 3, "home")]}, "'shop' is the root"),
    ],
)
def test_corrections_that_contradict_each_other_or_the_tree_are_refused(shop, spec, message):
    with pytest.raises(InvalidInput, match=message):
        build(shop, **spec)


def test_a_mistyped_name_does_not_go_back_as_a_new_object(shop):
    with pytest.raises(InvalidInput, match=r"no moved object 'mugg'\. Nearest: mug\."):
        build(build(shop, parents={"mug": "fashion"}), moves=[move("mugg", 0, None)])


def test_a_moved_name_that_may_be_mistyped_is_named(shop):
    assert notes(shop, parents={"seatin": "fashion", "mug": "fashion"}) == [
        ("added", "This adds what the tree had as neither object nor class: 'seatin'.")
    ]
    assert notes(shop, objects=["stool"], parents={"stool": "fashion"}) == []


def test_a_correction_that_ends_a_saved_one_says_so():
    tree = build(build(objects=HOUSE), keep=["mug"], parents={"lime": "clothing"})
    assert notes(tree, parents={"mug": "food"}, senses={"lime": "wn:calcium_oxide.n.01"}) == [
        ("replaced", "'lime' follows its new sense, which ends its move under 'clothing'."),
        ("replaced", "'mug' is no longer kept as it is."),
    ]
    assert notes(tree, release=["mug"]) == []


def test_new_cuts_do_not_undo_a_later_correction(shop):
    tree = build(build(shop, parents={"mug": "fashion"}), keep=["mug"])
    assert build(tree, depth=2).listed["mug"].kept


def test_a_move_that_dissolves_classes_names_them_and_compare_sees_it(shop):
    assert notes(shop, parents={"seating": "storage"}) == [
        ("dissolved", "This dissolves 'seating' into 'storage'.")
    ]
    assert notes(shop, parents={"home": "fashion"}) == [
        ("dissolved", "This dissolves 'seating', 'storage' into 'home'.")
    ]
    assert notes(shop, parents={"seating": "fashion"}) == []
    first, second = diff(shop, build(shop, parents={"home": "fashion"})).layers
    assert [(match.before, match.after) for match in (first, second)] == [(1, 1), (2, 2)]
    assert first.regrouped == ["chair", "cupboard", "sofa", "wardrobe"]
    assert second.regrouped == sorted([*first.regrouped, "cup", "mug", "vase"])


@pytest.mark.parametrize(
    ("start", "name"),
    [
        ({"objects": HOUSE}, "mug"),
        ({"objects": HOUSE}, "zqxv"),
        ({"edges": SHOP}, "sofa"),
        ({"edges": SHOP, "senses": {"sofa": "wn:sofa.n.01"}}, "sofa"),
        ({"edges": SHOP, "objects": ["pear"]}, "pear"),
    ],
)
def test_a_moved_object_can_go_back(start, name):
    tree = build(**start)
    moved = build(tree, moves=[move(name, 0, labels(tree, "shirt")[0])])
    back = build(moved, moves=[move(name, 0, None)])
    assert changed(tree, moved) == {name}
    assert (back.id, back.listed[name], back.options) == (tree.id, tree.listed[name], tree.options)

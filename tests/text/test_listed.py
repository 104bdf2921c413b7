"""Listed names: how they match, and what stays of them."""

import unicodedata

import pytest

from kgcache.trees.tree import Entry
from tests.text.trees import listing, marked, names, plain


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("sock", "take the [Socks]"),
        ("socks", "take a [sock]"),
        ("knife", "two [knives]"),
        ("mice", "a [mouse]"),
        ("berries", "a [berry]"),
        ("zorkmid", "nine [zorkmids]"),
        ("zorkmids", "one [zorkmid]"),
        ("chest of drawers", "two [chests of drawers]"),
        ("T-shirt", "a [t shirt], two [T‑SHIRTS] and a [tshirt]"),
        ("dining_table", "the [dining table] and the [dining-table] and the [diningtable]"),
        ("toothbrush", "a [tooth brush]"),
        ("crème brûlée", "a [Creme Brulee]"),
        ("creme brulee", unicodedata.normalize("NFD", "a [crème brûlée]!")),
        (unicodedata.normalize("NFD", "jalapeño"), "two [jalapeños]"),
        ("Zorb's blaz", "take [Zorb’s blaz]"),
        ("R2-D2", "You see [R2-D2] and R2-D3."),
        ("WD-40", "take [WD-40], not WD-400"),
        ("C++", "I like [C++]."),
        ("Dr. Zorb", "drink the [Dr. Zorb]"),
        ("zib & zab", "some [zib & zab]"),
        ("Zorb™", "a [Zorb™]"),
        ("zip - zap", "a [zip - zap] and a [zip zap]"),
        ("#zorb", "take [#zorb]"),
        ("3zorb", "take [3zorb]"),
        ("42", "take [42] from 420"),
        ("яблоко", "возьми [Яблоко] со стола"),
        ("苹果", "我吃[苹果]了"),
        ("りんご", "赤い[りんご]を食べる"),
        ("사과", unicodedata.normalize("NFD", "빨간 [사과] 하나")),
        ("किताब", "यह [किताब] है, किताबें नहीं"),
        ("🍎", "take [🍎] from 🧺"),
        ("Straße", "the [STRASSE]"),
        ("energy", "You feel the [energy]."),
        ("can", "You can see a [can]."),
        ("north", "go north to the [north]"),
        ("inside", "look inside, for the [inside] is dark"),
        ("shoe", "The shoe cabinet holds a [shoe]."),
        ("app", "an apple"),
    ],
)
def test_a_listed_name_is_found_however_it_is_written(name, text):
    assert marked(listing(name), plain(text), only_listed=True) == text


@pytest.mark.parametrize(
    ("name", "concept", "shown"),
    [
        ("dirty socks", "wn:sock.n.01", "dirty [socks]"),
        ("dirty socks", "user:laundry", "dirty [socks]"),
        ("shoe cabinet", "wn:cabinet.n.01", "shoe [cabinet]"),
        ("old washing machine", "wn:washer.n.03", "old [washing machine]"),
        ("old washing machine", "cn:washing_machine", "old [washing machine]"),
        ("block of cheese", "wn:cheese.n.01", "block of [cheese]"),
        ("picture of a cat", "wn:picture.n.01", "[picture] of a cat"),
        ("cabinet 12", "wn:cabinet.n.01", "[cabinet] 12"),
        ("alarmclock 1", "wn:alarm_clock.n.01", "[alarmclock] 1"),
        ("apple_1", "wn:apple.n.01", "[apple]_1"),
        ("bat (animal)", "wn:bat.n.01", "[bat] (animal)"),
        ("the one ring", "wn:ring.n.08", "the one [ring]"),
        ("rusty zorb blaz", None, "rusty [zorb blaz]"),
    ],
)
def test_modifiers_and_labels_stay(name, concept, shown):
    abstractor = listing(Entry(name, concept))
    assert marked(abstractor, f"take {name} now") == f"take {shown} now"
    assert names(abstractor, f"take {name} now") == [name]


def test_the_longest_listed_name_decides():
    abstractor = listing("socks", "dirty socks", "clean socks")
    state = abstractor.abstract("put dirty socks, clean socks and wet socks away")
    assert state["phi"][0] == "put dirty class 2, clean class 3 and wet class 1 away"
    assert names(abstractor, "clean socks") == ["clean socks"]


def test_a_name_within_another_is_no_mention_of_its_own():
    assert marked(listing("果", "zorb 果", "zorb"), "take zorb 果") == "take [zorb 果]"


def test_a_written_form_keeps_its_own_sense():
    spectacles, tumbler = Entry("glasses", "wn:spectacles.n.01"), Entry("glass", "wn:glass.n.02")
    assert names(listing(spectacles, tumbler), "take glasses and glass") == ["glasses", "glass"]
    assert listing(spectacles).find("take glass", only_listed=True) == []


def test_a_listed_head_decides_for_its_own_kinds_only():
    abstractor = listing(Entry("table", "wn:table.n.02"), Entry("dog", "wn:dog.n.01"))
    assert marked(abstractor, "a coffee table and a hot dog") == "a coffee [table] and a [hot dog]"
    assert names(abstractor, "a coffee table and a hot dog") == ["table", "hot dog"]


def test_a_kept_name_stays_at_every_layer():
    state = listing(Entry("red box", "wn:box.n.01", kept=True), "key").abstract("put key in Red Boxes")
    assert state["phi"] == ["put class 2 in Red Boxes", "put entity in Red Boxes"]
    key, box = state["mentions"]
    assert "kept" not in key
    assert box == {
        "text": "Red Boxes",
        "start": 11,
        "end": 20,
        "concept": "wn:box.n.01",
        "classes": [],
        "listed": "red box",
        "kept": True,
    }


def test_an_unlisted_object_takes_the_nearest_class():
    abstractor = listing(Entry("apple", "wn:apple.n.01"), anchors={"wn:edible_fruit.n.01": 1})
    text = "put the apple and the pear by the hammer and the xyzzy"
    assert (
        abstractor.abstract(text)["phi"][0] == "put the class 1 and the class 1 by the entity and the xyzzy"
    )
    only_listed = abstractor.abstract(text, only_listed=True)
    assert only_listed["phi"][0] == "put the class 1 and the pear by the hammer and the xyzzy"


def test_a_mention_names_the_listed_name_that_it_matched():
    socks, pear = listing("Dirty_Socks").abstract("put a dirty sock by the pear")["mentions"]
    assert socks["listed"] == "Dirty_Socks"
    assert "listed" not in pear


@pytest.mark.parametrize(
    ("text", "abstracted"),
    [
        ("You see a goblin corpse.", "You see a class 1 entity."),
        ("take giant ant egg bag", "take giant class 2 class 3 entity"),
        ("goblin egg egg", "class 1 class 3 class 3"),
        ("a brass key", "a brass entity"),
        ("a goblin attack", "a class 1 attack"),
        ("egg the goblin", "egg the class 1"),
        ("take block of cheese", "take block of class 5"),
    ],
)
def test_listed_modifiers_are_abstracted_on_request(text, abstracted):
    abstractor = listing("goblin", "giant ant", "egg", "block", Entry("block of cheese", "wn:cheese.n.01"))
    assert abstractor.abstract(text, modifiers=True)["phi"][0] == abstracted


def test_an_entity_is_still_its_head_when_its_modifiers_are_abstracted():
    answer = listing("dove", "egg").entities(["dove egg"], modifiers=True)
    assert answer["phi"][0]["entities"] == ["class 1 class 2"]
    assert answer["entities"][0]["listed"] == "egg"

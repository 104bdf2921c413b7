"""Files as people type, paste and join them: asides, headings among the data, and classes joined by "&"."""

import json

import pytest

from kgcache.errors import InvalidInput
from kgcache.files.tables import write_csv
from tests.files.reading import asked, parsed, read

NAMES = ["apple", "pear", "saw"]
CLASSES = {"apple": "fruit", "pear": "fruit", "saw": "tool"}
MEMBERS = {"fruit": ["apple", "pear"], "tool": ["saw"]}


def classes(content, **options):
    """The class of each name. No other object may be there."""
    parents = {child.lower(): parent.lower() for child, parent in parsed("edges", content, **options)}
    return {child: parent for child, parent in parents.items() if child not in parents.values()}


@pytest.mark.parametrize(
    "text",
    [
        "apple # red, round\npear // green\nsaw",
        "2x apple\n3 x pear\nsaw",
        "apple x2\npear (×3)\nsaw",
        "apple, pear, saw, etc.",
        "1. apple\n2. pear\n3. saw\n4. etc.",
        "apple\npear\nsaw\n…",
        "1. apple\n2. pear\n   (a ripe one)\n3. saw",
        "# Bag\n## Food\n- apple\n- pear\n## Gear\n- saw\n\nDon't forget the tickets!",
        "🍎 apple\n👉🏽 pear\n1️⃣ saw",
        "- **apple**\n- [pear](https://example.org/pear)\n- `saw`",
        "Fruit:\n- 2x apple\n- 🍐 pear\nTools:\n- saw\n- etc.",
        "Here is the list that you asked for.\n\n1. apple\n2. pear\n3. saw\n\nLet me know if you need more!",
    ],
)
def test_asides_are_left_out_and_reported(text):
    found = read("objects", text)
    assert found.parsed["objects"] == NAMES and found.notes[0].startswith("Left out")


@pytest.mark.parametrize(
    "text",
    [
        "> apple\n> pear\n> saw",
        "apple\n> pear\n-> saw",
        "•\tapple\n•\tpear\n•\tsaw",
        "1.\tapple\n2.\tpear\n3.\tsaw",
        "A. apple\nB. pear\nC. saw",
        "[ ] apple\n[x] pear\n---\n[ ] saw",
        "apple - 3\npear - 2\nsaw - 1",
        "apple\u200b\u2028pear\nsaw",
        "\x1b[32mapple\x1b[0m\npear\nsaw",
        'const items = ["apple", "pear", "saw"];',
    ],
)
def test_other_bullets_and_gaps(text):
    assert parsed("objects", text) == NAMES


@pytest.mark.parametrize(
    "title", ["Shopping list\n", "Wish list\n", "My things\n\n", "Stuff:\n", "# Lists\n## Today\n", ""]
)
@pytest.mark.parametrize(
    "text",
    [
        "milk\n- hammer\n- sofa\nbread\n* kettle\n• sock",
        "- milk\n- hammer\nsofa\n- bread\n- kettle\n- sock",
        "  milk\n  - hammer\n  sofa\n  - bread\n  - kettle\n  - sock",
        "milk\nhammer\n- sofa\n- bread\n1. kettle\n2. sock",
    ],
)
def test_a_plain_line_above_a_bullet_is_a_name_or_asked_about(title, text):
    answers = {}
    while (found := read("objects", title + text, **answers)).question:
        option = found.choices[-1].option
        answers[option] = {"form": "list", "header": "yes"}[option]
    assert found.parsed["objects"] == ["milk", "hammer", "sofa", "bread", "kettle", "sock"]


@pytest.mark.parametrize(
    "text",
    [
        "Kitchen\n- apple\n- pear\nShed\n- saw",
        "fruit\n- apple\n- pear\ntools\n- saw",
        "Aisle 1\n- apple\n- pear\nAisle 2\n- saw",
        "Rooms\n\nhome\n  apple\n  pear\n  saw",
        "Produce\n- apple\nSnacks\n- pear\nHardware\n- saw",
        "basket\n- apple\n- pear\n\ncrate\n- saw",
        "basket:\n- apple\n- pear\ncrate:\n* saw",
        "basket\n  - apple\n  - pear\ncrate\n  - saw",
    ],
)
def test_a_line_that_is_shown_to_head_bullets_raises_no_question(text):
    assert parsed("objects", text) == NAMES


def test_a_name_that_is_no_thing_is_not_lost_above_a_bullet():
    assert "'insurance' could be" in read("objects", "Trip\n- map\n- hat\ninsurance\n* sock\n* pen").question


def test_a_first_line_with_a_bullet_is_no_heading():
    assert parsed("objects", "- Banana\n- hammer\n- sock") == ["Banana", "hammer", "sock"]


def test_a_stray_indent_under_a_title_is_asked_about():
    assert asked("objects", "Shopping\n- apple\n  - pear\n- saw") == "form"


def test_a_title_beside_an_outlines_classes_is_asked_about():
    text = "Camping\nfruit\n- apple\n- pear\ntool\n- saw"
    assert asked("objects", text) == asked("edges", text) == "header"
    assert classes(text, header="yes") == CLASSES


def test_a_thing_above_bullets_is_a_class_if_the_user_says_so_or_wants_classes():
    text = "basket\n- apple\n- pear\ncrate\n- saw"
    assert "'basket', 'crate' could be names" in read("objects", text).question
    assert parsed("objects", text, form="outline") == NAMES
    assert classes(text) == {"apple": "basket", "pear": "basket", "saw": "crate"}


@pytest.mark.parametrize("pattern", ["{0} -> {1}\n", "{1} → {0}\n"])
@pytest.mark.parametrize("more", [{}, {"fruit": "goods", "tool": "goods"}])
def test_the_objects_of_arrows_may_stand_at_either_end(pattern, more):
    assert parsed("objects", "".join(pattern.format(*pair) for pair in (CLASSES | more).items())) == NAMES


def test_an_amount_with_a_unit_is_no_id():
    names = ["2 lbs chicken", "1 dozen eggs", "3 kg flour"]
    assert parsed("objects", "\n".join(names)) == names


def test_a_name_keeps_what_only_looks_like_an_aside():
    names = ["2x4 plank", "C# book", "bmw x5", "room # 5", "E. coli", "cup (large, red)", "salt & pepper"]
    assert parsed("objects", "\n".join(names)) == names
    marked = ["2x zoom", "🍎 pie", "cup # red", "etc.", "**star**"]
    assert parsed("objects", marked) == marked
    assert list(classes(write_csv([("child", "parent"), *((name, "all") for name in marked)]))) == marked


def test_names_with_a_dash_and_a_description_are_asked_about():
    text = "1. **apple** - a fruit\n2. **pear** - a fruit\n3. **saw** - a tool"
    assert asked("objects", text) == "form"
    assert parsed("objects", text, form="pairs") == NAMES


@pytest.mark.parametrize("heading", ["hardware", "tools", "Tavara", "物品"])
def test_a_collective_or_foreign_word_above_things_is_asked_about(heading):
    assert asked("objects", f"{heading}\nApple\nShirt\nKettle\n") == "header"


@pytest.mark.parametrize("heading", ["Gegenstand", "artículo", "Название"])
def test_the_word_for_a_name_is_known_in_other_languages(heading):
    assert parsed("objects", f"{heading}\nApfel\nHemd\n") == ["Apfel", "Hemd"]


@pytest.mark.parametrize("first", ["person", "toy", "meat", "AlarmClock", "Zorkmid, Key"])
def test_a_broad_or_unknown_first_name_is_data(first):
    assert parsed("objects", f"{first}\nApple\nShirt\nKettle\n")[0] == first.partition(",")[0]


@pytest.mark.parametrize(
    "text",
    [
        "Product\napple\npear\n\nProduct\nsaw",
        "id,name\n1,apple\n2,pear\n\ufeffID,Name\n3,saw",
        "Stock\nid,name\n1,apple\n2,pear\n\nStock\nid,name\n3,saw",
    ],
)
def test_a_repeated_heading_is_left_out_and_reported(text):
    found = read("objects", text)
    assert found.parsed["objects"] == NAMES and any("repeated headings" in note for note in found.notes)


def test_a_name_that_is_spelt_like_the_heading_is_asked_about():
    assert asked("objects", "name\napple\nname\nsaw") == "sections"
    assert parsed("objects", "name\napple\nname\nsaw", sections="no") == ["apple", "name", "saw"]


@pytest.mark.parametrize(
    "text",
    [
        "item,qty\nFRUIT,\napple,2\npear,3\nTOOL,\nsaw,1",
        "item,qty\nfruit\napple,2\npear,3\ntool\nsaw,1",
        "| item | n |\n|---|---|\n| **Fruit** | |\n| apple | 1 |\n| pear | 2 |\n| **Tool** | |\n| saw | 1 |",
        "fruit\napple\npear\n\ntool\nsaw",
        "Fruit\n-----\napple\npear\n\nTool\n----\nsaw",
    ],
)
def test_rows_that_may_head_sections_are_asked_about_and_give_classes(text):
    assert asked("objects", text) == asked("edges", text) == "sections"
    assert parsed("objects", text, sections="yes") == NAMES
    assert classes(text, sections="yes") == CLASSES


@pytest.mark.parametrize(
    "text",
    [
        "item,note\napple,\npear,green\nfig,\nplum,blue",
        "child,parent\nfruit,\napple,fruit\ntool,\nsaw,tool",
        "category,item,qty\nfruit,,\n,apple,1\ntool,,\n,saw,1",
    ],
)
def test_rows_with_gaps_head_no_sections(text):
    assert "apple" in parsed("objects", text, form="table")


@pytest.mark.parametrize(
    "content",
    [
        "[fruit]\napple\npear\n\n[tool]\nsaw",
        "item,qty\n== fruit ==,\napple,2\npear,3\n== tool ==,\nsaw,1",
        "fruit\n> apple\n> pear\ntool\n> saw",
        "I. Fruit\n   A. apple\n   B. pear\nII. Tool\n   A. saw",
        "1. Fruit\na. apple\nb. pear\n2. Tool\na. saw",
        "● Fruit\n○ apple\n○ pear\n● Tool\n○ saw",
        "## Fruit\n\nThings to eat, mostly sweet ones.\n\n- apple\n- pear\n\n## Tool\n\n- saw",
        "- **Fruit**: apple, pear\n- **Tool**: saw",
        "child,parent\napple,fruit # red\npear,fruit\nsaw,tool",
        {"_comment": "my things", "$schema": "https://example.org/s", **MEMBERS},
        {"status": "ok", "results": [{"name": name, "category": kind} for name, kind in CLASSES.items()]},
        {"name": dict(enumerate(CLASSES)), "category": dict(enumerate(CLASSES.values()))},
        [{"id": f"rec{name}", "fields": {"Name": name, "Category": kind}} for name, kind in CLASSES.items()],
        [{"title": name, "owner": {"name": "Ada"}, "category": kind} for name, kind in CLASSES.items()],
        [{"group": kind, "objects": names} for kind, names in MEMBERS.items()],
        [
            {"name": {"en": k}, "children": [{"name": {"en": n}} for n in names]}
            for k, names in MEMBERS.items()
        ],
        {kind: {name: {"weight": 1, "edible": True} for name in names} for kind, names in MEMBERS.items()},
    ],
)
def test_other_ways_to_give_classes(content):
    assert classes(content) == CLASSES
    assert parsed("objects", content) == NAMES


def test_a_text_under_a_thing_may_only_describe_it():
    assert parsed("objects", {"fruit": {"apple": "red", "date": "brown"}}) == ["apple", "date"]
    assert parsed("objects", {"fruit": {"citrus": "orange", "pome": "apple"}}) == ["orange", "apple"]
    places = {"fruit": {"apple": "fridge", "pear": "bowl"}}
    assert asked("objects", places) == "members"
    assert parsed("objects", places, members="no") == ["apple", "pear"]


def test_one_line_of_things_with_only_spaces_is_asked_about():
    assert asked("objects", "apple pear saw\n") == "form"
    assert parsed("objects", "apple pear saw\n", form="cells") == NAMES
    assert parsed("objects", "chicken noodle soup", form="list") == ["chicken noodle soup"]


def test_a_line_without_its_arrow_does_not_turn_samples_round():
    assert parsed("samples", "apple -> fruit\npear → fruit\nsaw: tool") == list(CLASSES.items())
    with pytest.raises(InvalidInput, match=r"Line 3 .* has no label"):
        read("samples", "apple -> fruit\npear -> fruit\nsaw")


def test_keys_that_recur_may_be_things():
    rooms = {"kitchen": {"apple": 1, "pear": 2}, "shed": {"apple": 3, "pear": 1}}
    assert asked("objects", rooms) == "members"
    assert set(parsed("objects", rooms, members="yes")) == {"apple", "pear"}


@pytest.mark.parametrize("word", [" & ", " and ", " + ", " or "])
def test_a_word_joins_two_parents_if_the_file_has_both(word):
    text = f"child,parent\naxe,tool{word}weapon\nsaw,tool\n"
    assert classes(text + "sword,weapon\n") == {"axe": "tool", "saw": "tool", "sword": "weapon"}
    assert asked("edges", text) == "parents"
    assert classes(text, parents="one")["axe"] == f"tool{word}weapon"


def test_a_department_stays_one_class():
    text = "child,parent\nHome,Home & Garden\nGarden,Home & Garden\nrake,Garden\nsofa,Home\n"
    assert dict(parsed("edges", text))["Garden"] == "Home & Garden"
    assert classes("name,category\nsofa,Home & Garden\nrake,Garden\n")["sofa"] == "home & garden"


def test_amounts_are_no_classes():
    with pytest.raises(InvalidInput, match="No row has a parent"):
        read("edges", "item,qty\napple,2\npear,2\nsaw,1\n")


@pytest.mark.parametrize(
    "log",
    [
        'Step 1\n{\n  "obs": "You see:\\nan apple"\n}\n',
        '{"obs": "You see:\\nan apple"}, (done)',
        'step,obs\n1,"You see:\\nan apple"',
        "You see:\nan \x1b[32mapple\x1b[0m",
        json.dumps({"line": json.dumps({"obs": "You see:\nan apple"})}),
    ],
)
def test_a_logs_escapes_spoil_no_word(log):
    assert "You see:\nan apple" in parsed("texts", log)[0]


TURTLE = """@prefix : <http://x.example/> . @prefix r: <http://www.w3.org/2000/01/rdf-schema#> .
:pear r:subClassOf :fruit . :saw r:subClassOf :tool . :ada a <http://xmlns.com/foaf/0.1/Person> .
"""
OBO = "[Term] ! fruit\nid: X:1\nname: fruit\n\n[Term]\nid: X:2\nname: apple\nrelationship: is_a X:1\n"


@pytest.mark.parametrize(
    "statements",
    [
        ":apple a :fruit .",
        ":apple <http://www.wikidata.org/prop/direct/P279> :fruit .",
        ":C001 <https://schema.org/name> 'apple'; r:subClassOf :fruit .",
        ":apple r:subClassOf :obst . :fruit r:label 'fruit'; <http://www.w3.org/2002/07/owl#sameAs> :obst .",
    ],
)
def test_other_ways_in_which_turtle_places_a_term(statements):
    assert classes(TURTLE + statements) == CLASSES


def test_an_individuals_class_need_not_be_declared():
    assert classes(TURTLE + ":rex a :dog .")["rex"] == "dog"


@pytest.mark.parametrize("end", ["\n", "\r"])
def test_obo_with_remarks_and_old_line_ends(end):
    assert classes(OBO.replace("\n", end)) == {"apple": "fruit"}

"""Every value of a file is used or reported, and names are left out only if the file or the user says so."""

import json

import pytest

from kgcache.files.account import Ambiguous, Options, Reading
from tests.files.reading import asked, parsed, read


def test_a_name_that_a_reader_forgets_becomes_a_question():
    def closed(**options):
        reading = Reading(Options(**options))
        reading.expect(["apple", "7", "a > pear"])
        reading.choose("form", ["list", "table"], "list")
        reading.use(["apple", reading.divide("a > pear", ["a", "pear"])[0]])
        reading.close()
        return reading.notes

    with pytest.raises(Ambiguous, match=r"With form 'list', names would be left out \(1\): 'pear'"):
        closed()
    assert closed(form="list") == ["Left out other values (2): '7', 'pear'."]


@pytest.mark.parametrize("key", ["children", "kids", "items", "subclasses", "name", "label", "id", "parent"])
def test_a_class_named_like_a_field_does_not_switch_the_reading(key):
    document = {"clothes": {key: ["bib"], "men": ["tie"]}, "toys": {"dolls": ["rag doll"]}}
    assert parsed("objects", document) == ["bib", "tie", "rag doll"]
    assert dict(parsed("edges", document))["bib"] == key


@pytest.mark.parametrize(
    "document",
    [
        {"food": {"name": "Food", "fruit": ["apple", "pear"]}},
        {"food": {"name": "Food", "fruit": {"apple": 1, "pear": 2}}},
        {"food": {"name": "Food", "fruit": {"name": "Fruit", "pome": ["apple", "pear"]}}},
        {"name": "Food", "fruit": ["apple", "pear"]},
        {"name": "Food", "fruit": ["apple"], "pome": ["pear"]},
        [{"name": "fruit", "sorts": ["apple"]}, {"name": "pome", "sorts": ["pear"]}],
    ],
)
def test_names_under_an_unknown_key_of_a_record_are_asked_about(document):
    assert asked("objects", document) == "members"
    assert parsed("objects", document, form="nested") == ["apple", "pear"]
    assert "apple" in read("objects", document, form="records").notes[0]
    assert asked("edges", document) == "members"
    assert {"apple", "pear"} <= dict(parsed("edges", document, members="yes")).keys()


@pytest.mark.parametrize("key", ["instances", "members", "examples", "Objects", "leaves", "items"])
@pytest.mark.parametrize("member", ["apple", {"name": "apple"}])
def test_the_members_of_a_class_are_its_objects(key, member):
    document = {"name": "food", "subclasses": [{"name": "fruit", key: [member], "synonyms": ["produce"]}]}
    assert parsed("edges", document) == [("fruit", "food"), ("apple", "fruit")]
    assert parsed("objects", document) == ["apple"]
    assert "produce" in " ".join(read("objects", document).notes)


def test_a_key_is_not_a_detail_because_it_has_a_details_word_in_it():
    assert asked("objects", {"name": "toys", "action figures": ["robot"]}) == "members"
    assert asked("objects", {"items": ["apple"], "materials": ["wood"]}) == "column"


def test_labels_that_differ_only_in_their_spelling_are_one():
    samples = parsed("samples", "object,label\napple,fridge\nmilk,Fridge.\nhat,A\ncap,A-")
    assert [label for _, label in samples] == ["fridge", "fridge", "A", "A-"]


def test_a_level_labels_the_leaves_of_a_table_of_pairs():
    text = "child,parent\napple,fruit\nfruit,food\nfood,all\nsaw,tool\ntool,all\n"
    assert parsed("samples", text, label_column="level 1") == [("apple", "food"), ("saw", "tool")]


def test_a_root_may_lack_its_name():
    document = {"name": None, "children": [{"name": "fruit", "children": [{"name": "apple"}]}]}
    assert parsed("edges", document) == [("apple", "fruit")]


def test_a_list_of_qualities_raises_no_question():
    records = [
        {"name": "knife", "adjs": ["sharp"], "verbs": ["sharpen"]},
        {"name": "apple", "tags": ["fruit"]},
    ]
    assert parsed("objects", records) == ["knife", "apple"]


@pytest.mark.parametrize("arrow", ["→", "->", "=>"])
def test_an_arrow_may_lead_from_a_sample_to_its_label(arrow):
    assert parsed("samples", f"banana {arrow} coffee table\nsock {arrow} drawer")[0] == (
        "banana",
        "coffee table",
    )


def test_a_list_beside_the_one_that_is_read_is_asked_about():
    document = {"objects": ["apple"], "furniture": ["sofa"], "version": 2}
    assert asked("objects", document) == "column"
    assert parsed("objects", document, key="furniture") == ["sofa"]
    assert asked("objects", {"items": [{"name": "apple"}], "more": [{"name": "saw"}]}) == "key"
    assert asked("objects", {"version": 2, "tool": "saw", "fruit": ["apple"]}) == "key"


@pytest.mark.parametrize("heading", ["key", "code", "Ding", "slug"])
def test_the_categories_are_not_the_objects(heading):
    text = f"id,{heading},category\n1,apple,fruit\n2,saw,tool\n"
    found = read("objects", text)
    assert found.parsed["objects"] == ["apple", "saw"] and "category: fruit" in found.notes[-1]


@pytest.mark.parametrize(
    "text",
    [
        "category,Ding,Farbe\nfruit,apple,red\ntool,saw,grey\n",
        "id,name,category\n1,,fruit\n2,,fruit\n",
        "id,entity_id,category\n1,apple,fruit\n2,saw,tool\n",
        "Name,Item\nAda,apple\nBo,saw\n",
        "category,subcategory,Ding,Ort\nfood,fruit,apple,bowl\ngear,tool,saw,shed\n",
    ],
)
def test_a_column_that_could_as_well_hold_the_names_is_asked_about(text):
    assert asked("objects", text) == "column"


@pytest.mark.parametrize(
    "heading",
    ["Product", "product", "Things", "Groceries", "Inventory", "INGREDIENT", "fruit", "Obst", "Stock\n"],
)
def test_a_lists_heading_is_never_an_object(heading):
    text = f"{heading}\napple\npear\nplum\n"
    assert read("objects", text).question or parsed("objects", text) == ["apple", "pear", "plum"]
    assert parsed("objects", text, header="yes") == ["apple", "pear", "plum"]
    assert parsed("objects", text, header="no")[0] == heading.strip()


@pytest.mark.parametrize(
    "text",
    [
        "Thing,Belongs in\napple,fridge\nshirt,wardrobe\n",
        "What,Where\napple,fridge\nshirt,wardrobe\n",
        "Ding,Ort\napple,fridge\nshirt,wardrobe\n",
        "Possession,Destination\nApple,Fridge\nShirt,Wardrobe\n",
        "stuff,goes to\napple,fridge\nshirt,wardrobe\nmilk,fridge\ncoat,wardrobe\n",
    ],
)
@pytest.mark.parametrize("kind", ["samples", "edges"])
def test_a_tables_heading_is_never_a_row(kind, text):
    found = read(kind, text)
    assert found.choices[-1].option == "header" if found.question else found.rows[0][0].lower() == "apple"


@pytest.mark.parametrize(
    "names",
    [
        ["Apple", "pear", "sock"],
        ["Sock", "Apple", "Saw"],
        ["zorkmid", "lamp", "sword"],
        ["TV", "sofa", "bed"],
    ],
)
def test_an_ordinary_first_name_raises_no_question(names):
    assert parsed("objects", "\n".join(names)) == names


@pytest.mark.parametrize(
    "last", ["Total,5", "TOTAL,", "Grand total,5", "Total:,5 items", "Sum,5", ",\nTotal (2),5"]
)
def test_a_total_is_left_out_and_reported(last):
    found = read("objects", f"name,count\napple,2\npear,3\n{last}\n")
    assert found.parsed["objects"] == ["apple", "pear"] and any("as a total" in note for note in found.notes)


def test_a_total_is_no_sample_but_a_name_may_begin_with_the_word():
    assert parsed("samples", "object,label\napple,a\npear,b\nTotal,2\n") == [("apple", "a"), ("pear", "b")]
    assert parsed("objects", "apple\npear\nTotal\n") == ["apple", "pear"]
    assert parsed("objects", "name,n\nsaw,2\ntotal station,1") == ["saw", "total station"]


def test_the_preview_shows_the_last_rows_too():
    found = read("objects", "\n".join(f"box {letter}" for letter in "abcdefghijklmnopq"))
    assert (len(found.rows), found.last_rows) == (10, [["box o"], ["box p"], ["box q"]])
    assert read("objects", "apple\npear").last_rows == []


@pytest.mark.parametrize(
    "text",
    [
        "apple\n  pear\nfig\ntin opener",
        "apple\n\tpear\nfig\ntin opener",
        "apple\npear\nfig\n    tin opener",
        "  apple\npear\nfig\ntin opener",
        "apple\n- pear\nfig\ntin opener",
        "apple\n- pear\n- fig\ntin opener",
        "apple\n- pear\n- fig\n- tin opener",
        "- apple\npear\n• fig\n1. tin opener",
        "1. apple\n2. pear\n3. fig\ntin opener",
        "- apple\n  - pear\n- fig\n- tin opener",
        "apple, pear\nfig\ntin opener",
        "apple, pear\nfig, tin opener",
        "apple, pear, fig,\ntin opener",
        "apple,pear,fig\ntin opener",
        "apple\n-pear\n-fig\ntin opener",
        "fruit:\n- apple\n- pear\nfig\ntin opener",
        "Fruit:\napple, pear, fig\nTools:\ntin opener",
        "apple; pear\nfig; tin opener",
        "apple\npear\tfig\ntin opener",
        "- apple, pear\n- fig\n- tin opener",
        "apple, pear, fig, and tin opener",
        "apple, pear\n- fig\n  tin opener",
    ],
)
def test_a_pasted_list_gives_every_name_clean(text):
    assert parsed("objects", text) == ["apple", "pear", "fig", "tin opener"]


def test_even_rows_of_like_things_are_names_and_others_are_asked_about():
    assert parsed("objects", "apple,pear\ncat,dog") == ["apple", "pear", "cat", "dog"]
    assert "'cells'" in read("objects", "apple,shelf\nsaw,shed").question
    assert asked("objects", "tench, Tinca tinca\ngoldfish, Carassius auratus") == "form"


@pytest.mark.parametrize("header", ["", "child,parent\n", "name,category\n"])
@pytest.mark.parametrize(
    "cell", ["tool|weapon", "tool | weapon", "tool;weapon", '"tool, weapon"', "tool/weapon"]
)
def test_a_cell_may_name_two_parents_and_the_deeper_is_kept(header, cell):
    found = read("edges", f"{header}axe,{cell}\nsaw,tool\nweapon,gear\nsword,weapon\n")
    assert dict(found.parsed["edges"]) == {
        "axe": "weapon",
        "saw": "tool",
        "weapon": "gear",
        "sword": "weapon",
        "tool": "entity",
        "gear": "entity",
    }
    assert any("axe under weapon, not tool" in note for note in found.notes)


def test_of_two_classes_at_one_level_the_first_is_kept():
    assert dict(parsed("edges", "category,subcategory,name\ngear,tool|weapon,axe\n"))["axe"] == "tool"


def test_bars_are_a_path_only_if_the_steps_narrow_down():
    assert dict(parsed("edges", "axe,tool|weapon\nknife,tool|weapon\n"))["axe"] == "tool"
    assert dict(parsed("edges", "apple,food|fruit\nleek,food|vegetable\n"))["fruit"] == "food"
    assert dict(parsed("edges", 'child,parent\ntea,"Food, Beverages"\n')) == {"tea": "Food, Beverages"}


def test_a_json_log_reads_as_its_plain_text_does():
    steps = ['You see:\nan apple\na "magic" lamp', "take crème brûlée"]
    records = [{"step": n, "observation": text, "won": False} for n, text in enumerate(steps)]
    for log in ("\n".join(map(json.dumps, records)), json.dumps({"steps": records}), json.dumps(steps)):
        assert parsed("texts", log) == ["\n".join(steps)]
    assert parsed("texts", "[Kitchen]\nYou see an apple.") == ["[Kitchen]\nYou see an apple."]

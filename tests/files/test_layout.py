"""Headings and totals that no list of words knows, and cells that hold several names."""

import pytest

from tests.files.reading import asked, parsed, read, workbook


@pytest.mark.parametrize("heading", ["merchandise", "equipment", "wares"])
def test_a_collective_word_above_things_is_asked_about(heading):
    assert asked("objects", f"{heading}\napple\nshirt\nkettle\n") == "header"


@pytest.mark.parametrize("first", ["rice", "cake", "glove", "celery", "dog", "fish", "scissors", "shorts"])
def test_an_everyday_first_name_is_data(first):
    found = read("objects", f"{first}\nhammer\nsofa\nkettle\n")
    assert (found.count, found.notes) == (4, [])


def test_a_first_row_that_cannot_be_judged_is_named():
    assert "'Tavara'" in read("objects", "Tavara\nOmena\nPaita\n").notes[0]
    assert read("objects", "Birne\nApfel\nHemd\n", header="no").notes == []
    assert asked("edges", "Unterbegriff,Oberbegriff\nApfel,Obst\nBirne,Obst\nObst,Essen\n") == "header"


@pytest.mark.parametrize("kind", ["objects", "samples", "edges"])
@pytest.mark.parametrize("header", ["gadget,home", "toy,box", "garment,closet"])
def test_a_first_row_with_a_label_of_its_own_is_asked_about(kind, header):
    text = f"{header}\nlamp,furniture\nsofa,furniture\napple,food\npear,food\nsaw,hardware\n"
    assert asked(kind, text) == "header"
    assert read(kind, text, header="yes").rows[0][0] == "lamp"


@pytest.mark.parametrize(
    "text",
    [
        "apple,fridge\nshirt,wardrobe\nsock,wardrobe\n",
        "zorkmid,purse\nshirt,wardrobe\nsock,wardrobe\n",
        "gadget,home\nlamp,desk\napple,bowl\n",
    ],
)
def test_a_first_row_that_nothing_else_sets_apart_is_data_and_said_to_be(text):
    found = read("samples", text)
    assert found.count == 3 and "first row was read as data" in found.notes[0]
    assert read("samples", text, header="no").notes == []


def test_a_first_row_that_is_true_or_whose_label_recurs_needs_no_note():
    assert parsed("samples", text := "bread,food\nshirt,clothing\nsock,clothing\n")[0] == ("bread", "food")
    assert read("samples", text).notes == []
    assert read("samples", "gadget,desk\nlamp,desk\napple,bowl\npear,bowl\n").notes == []


@pytest.mark.parametrize(
    ("kind", "content", "empty"),
    [
        ("objects", "name,category\n,fruit\n,tool\n", "name"),
        ("objects", "id,item,room\n1,,kitchen\n2,,garage\n", "item"),
        ("objects", "category,product\nfruit\ntool\n", "product"),
        ("objects", "Nr,Omschrijving,Kamer\n1,,kitchen\n2,,garage\n", "Omschrijving"),
        ("objects", "Item,Supplier name\n,Acme\n,Bosch\n", "Item"),
        ("objects", [{"name": "", "category": "fruit"}, {"name": None, "category": "tool"}], "name"),
        ("objects", workbook(Sheet=[["Item", "Category"], [None, "fruit"], [None, "tool"]]), "Item"),
        ("samples", "object,label,owner\n,fridge,Ann\n,wardrobe,Bo\n", "object"),
        ("samples", "object,label,colour\napple,,red\nsock,,blue\n", "label"),
        ("edges", "child,parent\n,fruit\n,tool\n", "child"),
        ("edges", "child,parent,colour\napple,,red\nsock,,red\n", "parent"),
    ],
    ids=range(11),
)
def test_no_other_column_stands_in_for_an_empty_one(kind, content, empty):
    assert f"Column {empty!r} is empty" in read(kind, content).question


def test_an_empty_column_is_passed_over_if_it_is_not_needed():
    text = "name,display name,category,notes\napple,,fruit,\nsaw,,tool,\n"
    assert parsed("samples", text) == [("apple", "fruit"), ("saw", "tool")]
    assert parsed("objects", "id,label,owner\n1,apple,\n2,saw,\n") == ["apple", "saw"]
    assert parsed("edges", "Level 1,Level 2,Owner\nfruit,apple,\nfruit,pear,\n")[0] == ("apple", "fruit")
    assert parsed("edges", "id,name,parent_id,parent_name\n1,home,,\n2,pan,1,\n") == [("pan", "home")]
    assert "'notes' is empty" in read("objects", text, column="notes").question
    assert parsed("objects", "name,category\n,fruit\n,tool\n", column="category") == ["fruit", "tool"]


def test_a_last_row_that_counts_the_others_is_asked_about():
    text = "object,label\napple,fridge\nmilk,fridge\nsock,drawer\nAnzahl,3\n"
    assert asked("samples", text) == "total"
    assert len(parsed("samples", text, total="yes")) == 3


def test_a_total_with_a_remark_is_asked_about():
    text = "item,n,remark\napple,2,\nFruit total,2,checked\nsaw,1,\nTotal,3,checked\n"
    assert asked("objects", text) == "total"
    assert parsed("objects", text, total="yes") == ["apple", "saw"]


def test_levels_are_headings_whatever_stands_under_them():
    assert parsed("edges", "Level 1,Level 2\nsize > 3,boot\n") == [("boot", "size > 3")]


def test_headings_may_look_like_ids():
    assert parsed("objects", ",0\n0,apple\n1,pear\n") == ["apple", "pear"]
    assert parsed("edges", "L1,L2,L3\nfood,fruit,apple\n") == [("fruit", "food"), ("apple", "fruit")]


@pytest.mark.parametrize(
    "content",
    [
        "item;price\napple;1.000,50\nshirt;12,25\nsaw;1\nGesamt;1.013,75\n",
        'item,price\napple,"$1,000"\nshirt,$2.50\nsaw,$1\nOverall,"$1,003.50"\n',
        "item,place\napple,fridge\nshirt,wardrobe\nsaw,shed\nAll items,3\n",
        "item,n\nTotal,7\napple,4\nshirt,2\nsaw,1\n",
        "| item | n |\n|---|---|\n| apple | 4 |\n| shirt | 2 |\n| saw | 1 |\n| **Total** | **7** |\n",
        {"apple": 4, "shirt": 2, "saw": 1, "total": 7},
        "apple\nshirt\nsaw\n3 items\n",
        workbook(Stock=[["Item", "Qty"], ["apple", 30], ["shirt", 40], ["saw", 50], ["Summe", 120]]),
    ],
    ids=range(8),
)
def test_a_total_is_left_out_unless_the_user_keeps_it(content):
    assert parsed("objects", content) == ["apple", "shirt", "saw"]
    assert len(parsed("objects", content, total="no")) == 4


@pytest.mark.parametrize(
    "text",
    [
        "Tuote;Kpl\nomena;3\npaita;2\nYhteensä;5\n",
        "item,count\napple,3\nshirt,2\nAltogether,5\n",
        "item,count\napple,1\nshirt,1\nKindle,2\n",
    ],
)
def test_a_total_that_may_be_chance_is_asked_about(text):
    assert asked("objects", text) == "total"
    assert len(parsed("objects", text, total="yes")) == 2


@pytest.mark.parametrize(
    "text",
    [
        "item,count\napple,3\nshirt,2\nkettle,5\n",
        "id,item\n1,apple\n2,shirt\n3,zorkmid\n",
        "id,item\n0,apple\n1,shirt\n2,zorkmid\n",
        "item,label\napple,0\nshirt,1\nzorkmid,1\n",
        "apple\nshirt\n2 eggs\n",
        "item,label\napple,2\nshirt,1\nKindle,3\n",
        "name,id\napple,10\nshirt,20\nKindle,30\n",
        '{"0": "add", "1": "divide", "2": "sum"}',
    ],
)
def test_a_figure_that_adds_up_does_not_make_every_row_a_total(text):
    assert len(parsed("objects", text)) == 3


@pytest.mark.parametrize(
    "text",
    [
        "apple, pear and tin opener.",
        "apple; pear\ntin opener",
        "a) apple\nb) pear\n(c) tin opener",
        "☐ apple\n✓ pear\n➤ tin opener",
        "apple • pear • tin opener",
        "apple    pear\ntin opener",
        "Fruit:\n- apple\n- pear\n\nTools:\n- tin opener\n",
        "apple,fruit\npear,fruit\ntin opener,tool\n",
    ],
)
def test_a_typed_list_gives_every_name(text):
    assert parsed("objects", text) == ["apple", "pear", "tin opener"]


@pytest.mark.parametrize("text", ["Kitchen\npan\npot\n\nShed\nsaw\n", "KITCHEN\npan\npot\nSHED\nsaw\n"])
def test_lines_that_may_head_sections_are_asked_about(text):
    assert asked("objects", text) == "sections"
    assert parsed("objects", text, sections="yes") == ["pan", "pot", "saw"]
    assert dict(parsed("edges", text, sections="yes"))["saw"].lower() == "shed"
    assert len(parsed("objects", text, sections="no")) == 5


def test_a_second_list_beside_the_first_is_asked_about():
    assert asked("objects", "Item,Qty,,Item,Qty\napple,1,,saw,2\npear,2,,hammer,5\n") == "column"


def test_lines_may_differ_in_their_separator():
    assert parsed("objects", "apple; pear\nplum, kettle\n") == ["apple", "pear", "plum", "kettle"]
    assert parsed("objects", "apple; pear\nplum; fig\nsalt, coarse\n")[-1] == "salt, coarse"


def test_a_cell_may_list_parents_members_or_labels():
    saved_by_pandas = "name,parents\naxe,\"['tool', 'weapon']\"\nsaw,['tool']\ntool,[]\n"
    assert dict(parsed("edges", saved_by_pandas))["axe"] == "tool"
    assert ("saw", "tool") in parsed("edges", "class,members\ntool,axe|saw\nweapon,sword|bow\n")
    samples = parsed("samples", "object,place\napple,fridge|bowl\npear,fridge\nplum,bowl\n")
    assert samples[:2] == [("apple", "fridge"), ("apple", "bowl")]
    assert parsed("objects", 'name,looks\napple,"red, round"\nsaw,"grey, flat"\n') == ["apple", "saw"]


def test_things_in_one_text_of_a_record_are_asked_about():
    document = {"name": "Food", "fruit": "apple, pear"}
    assert asked("objects", document) == "members"
    assert parsed("objects", document, form="nested") == ["apple", "pear"]


def test_a_class_with_one_member_does_not_make_the_classes_the_objects():
    assert parsed("objects", "Fruit: apple, pear\nTools: saw\nToys: doll") == ["apple", "pear", "saw", "doll"]
    assert parsed("objects", {"fruit": "apple", "tool": "saw"}) == ["apple", "saw"]
    assert asked("objects", "Kitchen: pan, pot\nGarage: saw\nHall: coat") == "members"


def test_what_only_describes_the_names_raises_no_question():
    assert parsed("objects", "id,label,habitat\n1,otter,river\n2,camel,desert\n") == ["otter", "camel"]
    assert asked("objects", "id,label,Ding\n1,fruit,apple\n2,tool,saw\n") == "column"
    found = read("objects", [{"name": "apple", "stores": ["Aldi"]}, {"name": "pear", "stores": ["Lidl"]}])
    assert found.parsed["objects"] == ["apple", "pear"] and "stores: Aldi" in found.notes[0]
    boxes = [{"name": "basket", "holds": ["apple"]}, {"name": "drawer", "holds": ["sock"]}]
    assert asked("objects", boxes) == "members"


@pytest.mark.parametrize("key", ["kinds", "sub", "Unterklassen"])
def test_a_key_that_only_leads_to_subclasses_is_no_class(key):
    document = {"name": "food", key: [{"name": "fruit", "leaves": ["apple"]}]}
    assert parsed("edges", document) == [("fruit", "food"), ("apple", "fruit")]


def test_a_single_chain_may_run_from_its_root_down():
    assert dict(parsed("edges", "food,fruit\nfruit,apple\n")) == {"fruit": "food", "apple": "fruit"}


@pytest.mark.parametrize(
    ("log", "text"),
    [
        ('Episode 1\n12:00 {"obs": "You see:\\nan apple"}\n', "Episode 1\n12:00 You see:\nan apple\n"),
        ('{"obs": "You see:\\nan apple"}\n{"obs": "a ke', 'You see:\nan apple\n{"obs": "a ke'),
        ("{'obs': 'You see:\\nan apple', 'step': 1}", "You see:\nan apple"),
        ('{"step": 1, "inventory": {"apple": 2, "kettle": 1}, "info": {"won": false}}', "apple\nkettle"),
    ],
)
def test_a_log_need_not_be_json_throughout(log, text):
    assert parsed("texts", log) == [text]


@pytest.mark.parametrize(
    "content",
    [
        "@prefix : <http://x.example/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .\n"
        ":fruit owl:equivalentClass [ owl:oneOf (:apple) ] .",
        {
            "@context": {"skos": "http://www.w3.org/2004/02/skos/core#"},
            "@graph": [{"@id": "http://x.example/apple", "skos:broader": "http://x.example/fruit"}],
        },
        {
            "nodes": [{"id": "X:1", "lbl": "apple"}, {"id": "X:2", "lbl": "fruit"}],
            "edges": [{"sub": "X:1", "pred": "rdfs:subClassOf", "obj": "X:2"}],
        },
    ],
)
def test_other_ways_in_which_an_ontology_gives_a_parent(content):
    assert parsed("edges", content) == [("apple", "fruit")]

import json
from itertools import pairwise

import pytest
import yaml

from kgcache.files import read_edges, read_samples
from kgcache.files.account import Ambiguous, Options, Reading
from kgcache.files.loading import load
from kgcache.files.results import tree_of
from kgcache.files.tables import write_csv

PATHS = [
    ("home", "kitchen", "kettle"),
    ("home", "kitchen", "pan"),
    ("home", "bedroom", "bed"),
    ("home", "bedroom", "lamp"),
]
TREE = {child: parent for path in PATHS for parent, child in pairwise(path)}
NODES = ["home", "kitchen", "kettle", "pan", "bedroom", "bed", "lamp"]
NUMBER = {name: n for n, name in enumerate(NODES, 1)}
BELOW = {name: [child for child in TREE if TREE[child] == name] for name in NODES}
MAPPING = {"home": {"kitchen": ["kettle", "pan"], "bedroom": ["bed", "lamp"]}}


def pairs(pattern):
    return "".join(pattern.format(c=c, p=p, ci=NUMBER[c], pi=NUMBER[p]) + "\n" for c, p in TREE.items())


def paths(joint, before=""):
    return "".join(before.format(n=n) + joint.join(path) + "\n" for n, path in enumerate(PATHS, 1))


def outline(root, one, two):
    return f"{root}home\n{one}kitchen\n{two}kettle\n{two}pan\n{one}bedroom\n{two}bed\n{two}lamp\n"


def nodes(name="home", label="name", children="children"):
    below = [nodes(child, label, children) for child in BELOW[name]]
    return {label: name} | ({children: below} if below else {"value": 3})


def read(text, names=None, **options):
    reading = Reading(Options(**options))
    return dict(
        tree_of(load(text.encode(), reading, pairs=True), reading, names and names.encode()).edges()
    ), reading


FORMS = [
    *(
        pairs(f"{{c}}{gap}{{p}}")
        for gap in (",", ", ", ";", "\t", "|", " ", "   ", " -> ", ": ", " is a ", " - ", ",IsA,")
    ),
    *(pairs(f"{{p}}{gap}{{c}}") for gap in (",", " ", "\t", " -> ", " > ")),
    "child,parent\nhome,\n" + pairs("{c},{p}"),
    "My tree\nPARENT;CHILD\n" + pairs("{p};{c}"),
    "note|child|parent\n" + pairs("|{c}|{p}"),
    "source,target\n" + pairs("{p},{c}"),
    "source,target,weight\n" + pairs("{c},{p},0.5"),
    "parent child\n" + pairs("{p} {c}"),
    "name,category\n" + pairs("{c},{p}"),
    "class,superclass\nhome,home\n" + pairs("{c},{p}"),
    "| Child | Parent |\n|---|---|\n" + pairs("| {c} | {p} |"),
    *(
        f"id,name,parent_id\n1,home,{none}\n" + pairs("{ci},{c},{pi}")
        for none in ("", "0", "-1", "NULL", "1")
    ),
    "CategoryID,Title,ParentID\n1,home,\n" + pairs("{ci},{c},{pi}.0"),
    "parent_name,parent_id,id,node_name\n,,1,home\n" + pairs("{p},{pi},{ci},{c}"),
    "item,itemLabel,parent,parentLabel\n" + pairs("Q{ci},{c},Q{pi},{p}"),
    "id,value\nhome,\nhome.kitchen,\n" + paths(".").replace("\n", ",3\n"),
    "Class Name,Family Name,Commodity Name\n" + "".join(f"{b},{a},{c}\n" for a, b, c in PATHS),
    "1,home,\n" + pairs("{ci},{c},{pi}"),
    *(paths(joint) for joint in (" > ", ">", "/", " / ", "::", " -> ", "\\", ",", "\t", "; ", "|")),
    "# Taxonomy_Version: 2021\nhome\nhome > kitchen\n" + paths(" > "),
    "Rooms\n\n" + paths(" > "),
    "path\n" + paths("/", "/"),
    paths(" > ", "{n}0 - "),
    paths(" > ", "gid://shop/Category/hg-{n}   : "),
    "id,path\n" + paths(" > ", "{n},"),
    paths(",", "{n},"),
    "Level 1,Level 2,Level 3\n" + paths(","),
    "category,subcategory,product name\n" + paths(","),
    "category,subcategory,item\nhome,kitchen,kettle\n,,pan\n,bedroom,bed\n,,lamp\n",
    "name,layer 1,layer 2,layer 3\n" + "".join(f"{c},{b},{b},{a}\n" for a, b, c in PATHS),
    outline("", ",", ",,"),
    outline("", "  ", "    "),
    outline("", " ", "  "),
    outline("", "\t", "\t\t"),
    outline("", "-- ", "---- "),
    outline("", "-", "--"),
    outline("- ", "  - ", "    - "),
    outline("", "* ", "** "),
    outline("# ", "## ", "- "),
    outline("1. ", "   1. ", "      - "),
    "# a remark\nRooms\n\n" + outline("", "    ", "        "),
    "1 home\n1.1 kitchen\n1.1.1 kettle\n1.1.2 pan\n1.2 bedroom\n1.2.1 bed\n1.2.2 lamp\n",
    "home:\n  kitchen:\n    kettle\n    pan\n  bedroom:\n    bed\n    lamp\n",
    "home/\n├── kitchen\n│\xa0\xa0 ├── kettle\n│\xa0\xa0 └── pan\n"
    "└── bedroom\n    ├── bed\n    └── lamp\n\n2 directories, 4 files\n",
    ".\n`-- home\n    |-- kitchen\n    |   |-- kettle\n    |   `-- pan\n"
    "    `-- bedroom\n        |-- bed\n        `-- lamp\n",
    *(
        dump(value)
        for dump in (json.dumps, yaml.safe_dump, repr)
        for value in (
            TREE | {"home": None},
            [list(pair) for pair in TREE.items()],
            [list(path) for path in PATHS],
            [" > ".join(path) for path in PATHS],
            {"edges": [{"parent": parent, "child": child} for child, parent in TREE.items()]},
            [{"id": NUMBER[n], "name": n, "parent": NUMBER.get(TREE.get(n))} for n in NODES],
            [{"name": n, "parents": [TREE[n]] if n in TREE else []} for n in NODES],
            {name: {"parent": TREE.get(name)} for name in NODES},
            nodes(),
            [nodes()],
            {"version": 2, "taxonomy": nodes()},
            nodes(label="LabelName", children="Subcategory"),
            nodes(label="title", children="rooms"),
            [
                {"id": f"/m/0{NUMBER[n]}", "name": n, "child_ids": [f"/m/0{NUMBER[c]}" for c in BELOW[n]]}
                for n in NODES
            ],
            [{"name": n, "children": BELOW[n]} for n in NODES if BELOW[n]],
            {n: {"children": BELOW[n]} for n in NODES},
            BELOW,
            [{"alias": n[::-1], "title": n, "parents": [TREE[n][::-1]] if n in TREE else []} for n in NODES],
            {
                "nodes": [{"id": NUMBER[n], "name": n} for n in NODES],
                "links": [{"source": NUMBER[p], "target": NUMBER[c]} for c, p in TREE.items()],
            },
            [{"name": c, "category": {"id": NUMBER[p], "name": p}} for c, p in TREE.items()],
            MAPPING,
            {"home": {room: dict.fromkeys(things) for room, things in MAPPING["home"].items()}},
            {"home": [{room: things} for room, things in MAPPING["home"].items()]},
            [
                {"name": c, "supercategory": "x", "kingdom": a, "genus": b, "common_name": "y"}
                for a, b, c in PATHS
            ],
        )
    ),
    "Superclass\tClasses\nhome\tkitchen, bedroom\nkitchen\tkettle, pan\nbedroom\tbed, lamp\n",
    "home: kitchen, bedroom\nkitchen: kettle, pan\nbedroom: bed, lamp\n",
]


@pytest.mark.parametrize("text", FORMS)
def test_a_hierarchy_reads_alike_in_every_form(text):
    assert dict(read_edges(text.encode())) == TREE


@pytest.mark.parametrize("text", FORMS)
def test_as_labels_a_hierarchy_gives_each_leaf_its_class(text):
    try:
        labels = dict(read_samples(text.encode()))
    except Ambiguous:
        return
    assert all(labels[leaf] in ("x", root, room) for root, room, leaf in PATHS)


@pytest.mark.parametrize(
    "rows",
    [
        [("apple", "fruit"), ("fruit", "object"), ("object", "entity")],
        [("object", "entity"), ("fruit", "object")],
        [("apple", "item"), ("pear", "item")],
        [("apple", "fridge"), ("item", "shelf"), ("coat", "hook")],
        [("apple", "fruit"), ("pear", "fruit"), ("word", "category")],
        [("apple", "object")],
    ],
)
def test_pairs_with_no_header_keep_words_that_could_be_headings(rows):
    assert read_edges(write_csv(rows))[: len(rows)] == read_samples(write_csv(rows)) == rows


def test_a_title_may_hold_the_separator():
    assert read_edges(b"Fruit, revised\nchild,parent\napple,fruit\n") == [("apple", "fruit")]


def test_the_direction_is_reported_and_asked_where_the_pairs_do_not_show_it():
    assert read(pairs("{p} {c}"))[1].choices["direction"].taken == "parent-first"
    with pytest.raises(Ambiguous, match="Does the child come first"):
        read("fruit apple\n")
    with pytest.raises(Ambiguous, match="Does the child come first"):
        read('{"hat": ["wardrobe", "hook"], "coat": ["wardrobe"]}')
    assert read("fruit apple\n", direction="parent-first")[0] == {"apple": "fruit"}


def test_columns_that_no_heading_explains_are_asked_for():
    text = "id,Ding,Raum,Haus\n1,pan,kitchen,home\n2,bed,bedroom,home\n"
    with pytest.raises(Ambiguous, match="Which column holds the parents"):
        read(text)
    assert read(text, parent_column="Haus,Raum")[0] == {
        k: TREE[k] for k in ("pan", "bed", "kitchen", "bedroom")
    }


@pytest.mark.parametrize(
    "names",
    [
        "".join(f"{n} {name}\n" for name, n in NUMBER.items()),
        "name,id\n" + "".join(f"{name},{n}\n" for name, n in NUMBER.items()),
        json.dumps(NUMBER),
        "\n".join(NODES),
    ],
)
def test_numbered_nodes_take_their_names_from_a_second_file(names):
    assert read(pairs("{pi} {ci}"), names)[0] == TREE


def test_numbered_nodes_without_names_stay_numbers_and_say_so():
    edges, reading = read(pairs("{pi} {ci}"))
    assert edges["3"] == "2"
    assert "second file of names" in reading.notes[0]


def test_a_class_named_like_a_wrapper_is_one_among_others():
    assert read('{"trees": ["oak"], "animals": {"pets": ["cat"]}}')[0].keys() >= {"oak", "cat"}
    assert read('{"object": {"tools": ["saw"]}}')[0] == {"tools": "object", "saw": "tools"}


def test_a_node_with_no_name_is_passed_over():
    edges, reading = read(
        '{"name": "a", "children": [{"name": null, "size": 3}, {"children": [{"name": "b"}]}]}'
    )
    assert edges == {"b": "a"} and "size: 3" in reading.notes[0]


def test_a_class_spelt_in_two_ways_is_one():
    edges, reading = read(pairs("{c},{p}").replace("kettle,kitchen", "kettle,KITCHEN."))
    assert edges == TREE and "'KITCHEN.'" in reading.notes[0]


def test_several_roots_get_a_common_one():
    edges, reading = read("apple,fruit\npear,fruit\nsaw,tool\n")
    assert edges["fruit"] == edges["tool"] == "entity"
    assert "(2): 'fruit', 'tool'" in reading.notes[0]
    assert read("apple,fruit\npear,fruit\nsaw,entity\n")[0]["entity"] == "root"


def test_a_redundant_edge_is_dropped_and_the_first_of_equal_parents_kept():
    edges, reading = read("child,parent\npan,home\n" + pairs("{c},{p}") + "lamp,kitchen\n")
    assert edges == TREE
    assert "'pan under kitchen, not home', 'lamp under bedroom, not kitchen'" in reading.notes[-1]


def test_a_class_that_loses_its_only_child_does_not_become_an_object():
    edges, _ = read("child,parent\ntomato,fruit\ntomato,salad\nfruit,food\nsalad,food\n")
    assert edges == {"tomato": "fruit", "fruit": "food", "salad (layer 1)": "food"}


def test_namesakes_in_different_places_stay_apart():
    edges, reading = read("a > men > shoes > other\na > women > shoes > other\n")
    assert (edges["other"], edges["other (shoes)"]) == ("shoes", "shoes (women)")
    assert reading.notes == ["Namesakes were told apart (2): 'other (shoes)', 'shoes (women)'."]


def test_an_object_may_be_named_like_its_class():
    rows = [("person", "person"), ("bus", "vehicle"), ("ball", "toy"), ("football", "ball")]
    edges, _ = read(json.dumps([{"id": n, "name": a, "supercategory": b} for n, (a, b) in enumerate(rows)]))
    assert edges.keys() - edges.values() == {"person", "bus", "ball", "football"}
    assert edges["person"] == "person (layer 1)"


def test_one_id_in_two_places_is_one_node_and_parts_are_not_subclasses():
    def node(id, *below, **more):
        return {"LabelName": f"/m/0{id}"} | ({"Subcategory": below} if below else {}) | more

    text = json.dumps(node(0, node(1, node(3), node(4, Part=[node(5)])), node(2, node(3), node(6))))
    edges, reading = read(
        text, "/m/00,Entity\n/m/01,Fruit\n/m/02,Salad\n/m/03,Tomato\n/m/04,Fig\n/m/06,Leek\n"
    )
    assert edges == {"Fruit": "Entity", "Tomato": "Fruit", "Fig": "Fruit", "Salad": "Entity", "Leek": "Salad"}
    assert "'Part: /m/05'" in reading.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "category,name\nfruit,apple\n,pear\ntools,saw\n",
        "fruit\tapple\n\tpear\ntools\tsaw\n",
        '{"name": ["apple", "pear", "saw"], "category": ["fruit", "fruit", "tools"]}',
        "Fruit:\napple\npear\n\nTools:\nsaw\n",
        "# fruit\n- apple\n- pear\n# tools\n- saw\n",
        '{"fruit": ["apple", "pear"], "tools": ["saw"]}',
        "apple,fruit\npear,fruit\nsaw,tools\n",
        "# by me\n# in May\n## fruit\n- apple\n- pear\n## tools\n- saw\n",
        "fruit apple\n fruit pear\ntools saw\n",
        "object\troom\napple\tfruit\npear\tfruit\nsaw\ttools\n",
        '"apple" fruit\npear fruit\nsaw tools\n',
        "n00000001,apple,fruit\nn00000002,pear,fruit\nn00000003,saw,tools\n",
    ],
)
def test_classes_of_one_level(text):
    assert {c: p.lower() for c, p in read_edges(text.encode()) if c in ("apple", "pear", "saw")} == {
        "apple": "fruit",
        "pear": "fruit",
        "saw": "tools",
    }


@pytest.mark.parametrize(
    "text",
    [
        "sample,label\nred apple,1\nYou see a pear.,1\n",
        "label,text\n1,red apple\n1,You see a pear.\n",
        "red apple\t1\nYou see a pear.\t1\n",
        '{"text": "red apple", "label": 1}\n{"text": "You see a pear.", "label": 1}\n',
        '{"red apple": 1, "You see a pear.": 1}',
        '{"1": ["red apple", "You see a pear."]}',
    ],
)
def test_samples_read_alike_however_saved(text):
    assert read_samples(text.encode()) == [("red apple", "1"), ("You see a pear.", "1")]

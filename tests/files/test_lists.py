import json

import pytest

from kgcache.errors import InvalidInput
from kgcache.files import read_columns, read_names
from kgcache.files.account import Ambiguous, Options, Reading
from kgcache.files.loading import load
from kgcache.files.results import objects_of

NAMES = ["apple", "tin opener", "crème fraîche"]
INDEXED = dict(enumerate(NAMES))


def lines(pattern, start=0):
    return "".join(pattern.format(n=n, name=name) + "\n" for n, name in enumerate(NAMES, start))


def read(text, **options):
    reading = Reading(Options(**options))
    return objects_of(load(text.encode(), reading, pairs=False), reading), reading


@pytest.mark.parametrize(
    "text",
    [
        "apple\ntin opener\ncrème fraîche",
        "\ufeffapple\r\n\r\n  tin opener \r\ncrème fraîche\r\n",
        "apple\rtin opener\rcrème fraîche\r",
        "# my pantry\n" + lines("{name}"),
        "Pantry:\n" + lines("{name}"),
        "apple, tin opener, crème fraîche\n",
        "Name\n" + lines("{name}"),
        "class_name\n" + lines('"{name}"'),
        "Pantry\n\nOBJECTS\n" + lines("{name}"),
        *(
            lines(mark + "{name}")
            for mark in ("{n} ", "{n}: ", "{n}\t", "{n},", "{n} - ", "- ", "* ", "• ", "- [ ] ")
        ),
        *(
            lines(mark + "{name}", 1)
            for mark in ("{n}. ", "{n}) ", "1. ", "{n} 00{n}.", "   {n}\t", "n0000000{n} {n} ")
        ),
        "Shopping\n\n" + lines("{n}. {name}", 1),
        "Shopping\n" + lines("- {name}"),
        "id name\n" + lines("{n} {name}"),
        lines("{name} {n}"),
        lines("'{name}',"),
        lines("/m/01{n}k07,{name}"),
        "LabelName,DisplayName\n" + lines("/m/01{n}k07,{name}"),
        "index,mid,display_name\n" + lines('{n},/m/0{n}x0r,"{name}"'),
        ",Ding\n" + lines("{n},{name}"),
        'id,name,note\n1,apple,"red, round"\n2,tin opener,\n,,\n3,crème fraîche,x\n',
        "sep=;\nPantry, 2nd shelf;;\n;;\nId;Object name;Price\n1;apple;1,5\n2;tin opener;2\n3;crème fraîche;3,25\n",
        "\tName\tRoom\n\tapple\ta\n\ttin opener\tb\n\tName\tRoom\n\tcrème fraîche\tc\n",
        "name,room\n" + lines("{name},hall") + "\nExported on Monday\n",
        "Our things:\n\n| # | Name |\n|--:|:-----|\n" + lines("| {n} | **{name}** |"),
        "| Ding |\n| --- |\n" + lines("| {name} |"),
        lines("Food, Beverages & Tobacco > Pantry > {name}"),
        json.dumps(NAMES),
        repr(NAMES),
        f"CLASSES = {tuple(NAMES)}",
        repr(INDEXED),
        "[apple, tin opener, crème fraîche,]",
        f"```json\n// my pantry\n{json.dumps(NAMES)}\n```\n",
        json.dumps(INDEXED),
        json.dumps(INDEXED | {"remarks": "checked"}),
        "category_name,product_name\n" + lines("pantry,{name}"),
        json.dumps({name: n for n, name in INDEXED.items()}),
        json.dumps({n: [f"n0000000{n}", name] for n, name in INDEXED.items()}),
        json.dumps({"architectures": ["ViT"], "id2label": INDEXED, "label2id": {"apple": 0}, "name": "vit"}),
        json.dumps({"Objects": NAMES, "title": "pantry"}),
        json.dumps([{"id": 1, "Name": name} for name in NAMES]),
        json.dumps({name: {"locations": ["shelf"]} for name in NAMES}),
        json.dumps(dict.fromkeys(NAMES, "pantry")),
        json.dumps(
            {
                "info": {"year": 2017},
                "images": [{"file_name": "a.jpg", "id": 1}],
                "categories": [
                    {"id": n, "name": v, "synonyms": [v], "def": "a thing"} for n, v in INDEXED.items()
                ],
            }
        ),
        "\n".join(json.dumps({"name": name}) for name in NAMES),
        f"train: ../train/images\nnc: 3\nnames: {NAMES}\nroboflow:\n  workspace: mine\n",
        "names: {0: apple, 1: tin opener, 2: crème fraîche}",
        "path: ../data # root\ntest:\nnames:\n"
        + lines("  {n}: {name}")
        + "download: |\n  # fetch\n  get()\n",
        lines("item {{\n  name: \"/m/0{n}g\"\n  id: {n}\n  display_name: '{name}'\n}}"),
        "---\n" + lines("- {name}"),
    ],
)
def test_names_read_alike_however_saved(text):
    assert read_names(text.encode()) == NAMES


@pytest.mark.parametrize(
    "names",
    [
        ["apple", "fig", "object", "pear"],
        ["apple", "child", "pear"],
        ["apple", "object", "pear"],
        ["child", "adult"],
        ["very old wooden toy horse", "object", "pear"],
        ["7 up", "8 ball"],
        ["apple 1", "apple 2", "pear 1"],
        ["salt/pepper", "AC/DC"],
        ["Star Wars: A New Hope", "Alien", "Up"],
        ["[redacted] file", "no", "007"],
        ["#2 pencil", '12" pizza'],
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_plain_list_keeps_every_name_whole(names, gap):
    assert read_names(gap.join(names).encode()) == names


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ('{"name": "apple", "colour": "red", "id": 1}\n', ["apple"]),
        ('{"object": "apple"}', ["apple"]),
        ('{"apple": 0, "name": 1}', ["apple", "name"]),
        ("names:\n  0: no\n  1: on\n  2: 007", ["no", "on", "007"]),
        ("sample,label\napple,fridge\n", ["apple"]),
        ('name,note\n"a\n# b\nc",x\n', ["a\n# b\nc"]),
        ("n01440764 tench, Tinca tinca\nn01498041 stingray\n", ["tench", "stingray"]),
        ("{0: 'tench, Tinca tinca',\n 1: \"potter's wheel, wheel\"}", ["tench", "potter's wheel"]),
        ('name\n"salt, coarse"\n"sugar, brown"\n', ["salt, coarse", "sugar, brown"]),
        ("- salt, coarse\n- sugar\n", ["salt, coarse", "sugar"]),
        ("/a/airfield 0\n/b/bar 1\n/b/barn/door 2\n", ["airfield", "bar", "barn/door"]),
        ("n01440764\nn01443537\n", ["n01440764", "n01443537"]),
        ("child,parent\napple,fruit\nfruit,thing\n", ["apple"]),
        ("fruit\n  apple\n  pear\ntools\n  saw\n", ["apple", "pear", "saw"]),
    ],
)
def test_lists_of_other_shapes(text, names):
    assert read_names(text.encode()) == names


@pytest.mark.parametrize(
    ("text", "option", "answer", "names"),
    [
        ("apple,shelf\npear,bowl\n", "column", "2", ["shelf", "bowl"]),
        ("id,Ding,Ort\n1,apple,shelf\n", "column", "ding", ["apple"]),
        ('{"bowl": ["apple"]}', "column", "values", ["apple"]),
        ('[{"colour": "red", "size": "big"}]', "column", "size", ["big"]),
        ('[{"name": "apple", "bins": [{"name": "bowl"}]}]', "members", "no", ["apple"]),
        ("Pantry\nname\napple\n", "header", "yes", ["apple"]),
        ("Pantry\nname\napple\n", "header", "no", ["Pantry", "name", "apple"]),
        ("salt, coarse\nfig\npear\n", "form", "list", ["salt, coarse", "fig", "pear"]),
        ("salt, coarse\nfig\n", "form", "cells", ["salt", "coarse", "fig"]),
        ('{"men": {"shoes": ["boot"]}, "women": {"shoes": ["clog"]}}', "members", "yes", ["boot", "clog"]),
    ],
)
def test_where_two_readings_are_plausible_the_user_chooses(text, option, answer, names):
    with pytest.raises(Ambiguous) as asked:
        read(text)
    assert asked.value.choice.option == option
    assert read(text, **{option: answer})[0] == names


def test_a_choice_that_was_made_can_be_undone():
    assert read("0 apple\n1 pear\n", form="list")[0] == ["0 apple", "1 pear"]
    assert read("object\napple\n", header="no")[0] == ["object", "apple"]
    assert read("a/b\na/c\n", paths="no")[0] == ["a/b", "a/c"]
    assert read("n01440764 tench, Tinca tinca\n", synonyms="whole")[0] == ["tench, Tinca tinca"]
    assert read('{"names": ["a"], "spare": ["b"]}', key="spare")[0] == ["b"]


def test_whatever_is_left_out_or_merged_is_noted():
    _, reading = read("Pantry\n\nid,name\n1,T-shirt\n2,\n3,t shirt\n")
    assert reading.notes == [
        "Left out as a title (1): 'Pantry'.",
        "Left out as headings (2): 'id', 'name'.",
        "Left out these columns (1): 'id: 1'.",
        "Left out rows with no name (1): 'Line 5'.",
        "Listed more than once, and one object each (1): 't shirt'.",
    ]


def test_columns_are_found_by_heading_or_place():
    wanted = [("name", "object"), ("place",)]
    assert read_columns(b"Place;id;Object\nshelf;1;hat\n", wanted) == [("hat", "shelf")]
    assert read_columns(b"hat,shelf\n", wanted) == [("hat", "shelf")]
    with pytest.raises(InvalidInput, match="Give every column a heading"):
        read_columns(b"hat,shelf,top\n", wanted)

import csv
import io
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgcache import limits
from kgcache.errors import InvalidInput, TooLarge
from kgcache.tables import READERS, read_edges, read_names, read_samples, read_texts, write_csv

NAMES = ["apple", "tin opener", "crème fraîche"]
EDGES = [("apple", "fruit"), ("fruit", "thing")]


@pytest.mark.parametrize(
    "text",
    [
        "apple\ntin opener\ncrème fraîche",
        "\ufeffapple\r\n\r\n  tin opener \r\ncrème fraîche\r\n",
        "apple\rtin opener\rcrème fraîche\r",
        "# my pantry\napple\ntin opener\ncrème fraîche\n",
        "apple, tin opener, crème fraîche\n",
        "Name\napple\ntin opener\ncrème fraîche\n",
        "Pantry\n\nOBJECTS\napple\ntin opener\ncrème fraîche\n",
        'id,name,note\n1,apple,"red, round"\n2,tin opener,\n,,\n3,crème fraîche,x\n',
        "sep=;\nPantry, 2nd shelf;;\n;;\nId;Object name;Price\n1;apple;1,5\n2;tin opener;2\n3;crème fraîche;3,25\n",
        "\tName\tRoom\n\tapple\ta\n\ttin opener\tb\n\tName\tRoom\n\tcrème fraîche\tc\n",
        json.dumps(NAMES),
        f"```json\n// my pantry\n{json.dumps(NAMES)}\n```\n",
        json.dumps({"Objects": NAMES, "title": "pantry"}),
        json.dumps([{"id": 1, "Name": name} for name in NAMES]),
        json.dumps({name: {"locations": ["shelf"]} for name in NAMES}),
        "\n".join(json.dumps({"name": name}) for name in NAMES),
    ],
)
def test_names_read_alike_however_saved(text):
    assert read_names(text.encode()) == NAMES


def test_a_name_that_could_be_a_heading_loses_nothing_above_it():
    assert read_names(b"apple\nfig\nobject\npear\n") == ["apple", "fig", "object", "pear"]


def test_a_column_can_be_chosen():
    assert read_names(b"Ding,Ort\napple,shelf\n", "ding") == ["apple"]
    with pytest.raises(InvalidInput, match="No column is headed 'sache'"):
        read_names(b"Ding,Ort\napple,shelf\n", "Sache")


@pytest.mark.parametrize(
    "text",
    [
        "apple,fruit\nfruit,thing\n",
        "child,parent\napple,fruit\nfruit,thing\nthing,\n",
        "My tree\nPARENT;CHILD\nfruit;apple\n;\nthing;fruit\n",
        "note|child|parent\n|apple|fruit\nx|fruit|thing\n",
        json.dumps(EDGES),
        json.dumps(dict(EDGES) | {"thing": None}),
        json.dumps({"edges": [{"parent": parent, "child": child} for child, parent in EDGES]}),
    ],
)
def test_edges_read_alike_however_saved(text):
    assert read_edges(text.encode()) == EDGES


@pytest.mark.parametrize(
    "pairs",
    [
        [("apple", "fruit"), ("fruit", "object"), ("object", "entity")],
        [("object", "entity"), ("fruit", "object")],
        [("apple", "item"), ("pear", "item")],
        [("apple", "fridge"), ("item", "shelf"), ("coat", "hook")],
        [("apple", "fruit"), ("pear", "fruit"), ("word", "category")],
        [("apple", "object")],
    ],
)
def test_pairs_with_no_header_keep_words_that_could_be_headings(pairs):
    assert read_edges(write_csv(pairs)) == read_samples(write_csv(pairs)) == pairs


def test_a_title_may_hold_the_separator():
    assert read_edges(b"Fruit, revised\nchild,parent\napple,fruit\n") == [("apple", "fruit")]


def test_samples_take_any_heading_for_their_one_label_column():
    assert read_samples(b"object\troom\napple\tkitchen\n") == [("apple", "kitchen")]


@pytest.mark.parametrize(
    ("reader", "data", "message"),
    [
        (read_names, b"", "lists nothing"),
        (read_names, b"id,name,room\n", "only headings"),
        (read_names, b"apple, item, pear\n", "as 'item' is one"),
        (read_names, b'apple\n"pear\nfig\n', "Line 2 opens a quote"),
        (read_edges, b'apple,fruit\r"pear,fruit\r', "Line 2 opens a quote"),
        (read_names, rb'["\ud800"]', "not valid JSON"),
        (read_names, b"Pantry\nname\napple\n", "could be a heading or a name"),
        (read_edges, b"food\nclothing\n", "No row has a parent"),
        (read_names, "apple\n".encode("utf-16"), "Save it as UTF-8"),
        (read_names, "crème".encode("cp1252"), "Save it as UTF-8"),
        (read_names, b"apple,shelf\npear,bowl\n", "Line 1 has 2 cells"),
        (read_names, b'["apple", ', "not valid JSON"),
        (read_names, b"[" * 100_000, "not valid JSON"),
        (read_names, b'[{"colour": "red", "size": 2}]', "Item 1"),
        (read_names, b'{"fruit": ["apple"]}', "either could be the names"),
        (read_edges, b"child,parent\n,fruit\n", "Line 2 has no child"),
        (read_edges, b"child,parent\nsalt, coarse,food\n", "Line 2 has 3 cells"),
        (read_samples, b"apple,fridge\npear\n", "Line 2 has no label"),
    ],
)
def test_an_unclear_file_is_refused_with_its_cause(reader, data, message):
    with pytest.raises(InvalidInput, match=message):
        reader(data)


def test_a_file_past_the_limit_is_refused():
    with pytest.raises(TooLarge):
        read_names(b"a\n" * limits.TREE_BYTES)


def test_long_game_text_is_cut_at_line_ends():
    text = "You see an apple.\n" * 20_000
    texts = read_texts(text.encode())
    assert "".join(texts) == text
    assert all(len(part) <= limits.TEXT_CHARS and part.endswith("\n") for part in texts)


def test_names_that_look_like_remarks_are_read_back():
    names = ["# tag", "// path", "```", "sep=;"]
    assert read_names(write_csv([["name"], *([name] for name in names)])) == names


def test_formulas_are_written_as_text_and_read_back():
    names = ["=1+1", "+a", "-b", "@c", "'=d"]
    data = write_csv([["name"], *([name] for name in names)])
    assert all(row[0][0] not in "=+-@" for row in csv.reader(io.StringIO(data.decode())))
    assert read_names(data) == names


PIECES = st.sampled_from(
    [*'\n\r\t,;|"[]{}:# a\ufeff', "name", "child", "parent", "null", "1", '"objects"', "\\ud800"]
)


@settings(max_examples=400)
@given(st.lists(PIECES, max_size=25).map("".join).map(str.encode) | st.binary(max_size=30))
def test_any_bytes_give_rows_or_a_clear_error(data):
    for reader in READERS.values():
        with suppress(InvalidInput):
            rows = reader(data)
            assert all(rows)
            json.dumps(rows, ensure_ascii=False).encode()

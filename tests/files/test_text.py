import csv
import gzip
import io
import json
import tracemalloc
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgcache import limits
from kgcache.errors import InvalidInput, TooLarge
from kgcache.files import read_edges, read_names, read_samples
from kgcache.files.decoding import decode
from kgcache.files.loading import read_texts
from kgcache.files.tables import write_csv

READERS = (read_names, read_edges, read_samples, read_texts)


@pytest.mark.parametrize(
    ("reader", "data", "message"),
    [
        (read_names, b"", "lists nothing"),
        (read_names, b"id,name,room\n", "only headings"),
        (read_names, b'apple\n"pear\nfig\n', "Line 2 opens a quote"),
        (read_edges, b'apple,fruit\r"pear,fruit\r', "Line 2 opens a quote"),
        (read_names, rb'["\ud800"]', "not valid JSON"),
        (read_names, b'["apple", ', "not valid JSON"),
        (read_names, b"nc: 2\nnames:\n\t0: apple\n\t1: pear\n", "not valid YAML"),
        (read_edges, b'{"fruit": ["apple"], "fruit": ["pear"]}', "'fruit' comes twice"),
        (read_names, "apple\n".encode("utf-16"), "not UTF-8"),
        (read_names, "apple\n".encode("utf-16-le"), "not UTF-8"),
        (read_names, "crème".encode("cp1252"), "not UTF-8"),
        (read_names, b"\x07apple", "no control codes"),
        (read_texts, b"PK\x03\x04", "workbook"),
        (read_names, gzip.compress(b"apple")[:-9], "damaged"),
        (read_names, b"<!DOCTYPE html>\n<html>", "web page"),
        (read_names, b"0 a\n1 b\n2 c\n3\n4 e\n5 f\n", "Line 4"),
        (read_edges, b"food\nclothing\n", "No row has a parent"),
        (read_edges, b"0 apple\n1 pear\n", "No row has a parent"),
        (read_edges, b"child,parent\n,fruit\npear,fruit\n", "Line 2 .* has no child"),
        (read_edges, b"child,parent\nsalt, coarse,food\n", "Line 2 .* has 3 cells"),
        (read_edges, b"tool saw\ntool drill\ntool tin opener\n", "Line 3 .* has 3 words"),
        (read_edges, b"child,parent\negg,hen\nhen,egg\n", "cycle: 'egg' → 'hen' → 'egg'"),
        (read_edges, b"food\n    apple\n  pear\n", "Line 3 .* is indented less"),
        (read_samples, b"apple,fridge\npear\n", "Line 2 .* has no label"),
        (read_samples, b"0 apple\n1 pear\n", "no labels"),
    ],
)
def test_an_unclear_file_is_refused_with_its_cause(reader, data, message):
    with pytest.raises(InvalidInput, match=message):
        reader(data)


def test_another_encoding_is_read_only_when_named():
    assert (
        decode("crème".encode("cp1252"), "Windows-1252")
        == decode("crème".encode("utf-16"), "utf-16")
        == "crème"
    )
    for name in ("klingon", "base64", "punycode", "a\0"):
        with pytest.raises(InvalidInput, match="no text encoding"):
            decode(b"apple", name)


def test_a_gzipped_file_is_unpacked():
    assert read_names(gzip.compress(b"apple\npear\n")) == ["apple", "pear"]


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
ECHO = f"a: &a {'x' * 100_000}\nb: [{'*a,' * 1000}]"
TOWER = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(300))


@pytest.mark.parametrize(
    ("head", "piece"),
    [
        ("", "a\n"),
        ("", "a,"),
        ("", "a,b\n"),
        ("", "["),
        ("[", "[],"),
        ("", "{}\n"),
        ("a: ", "[\n"),
        (LAUGHS, ""),
        (TOWER, ""),
        (ECHO, ""),
    ],
    ids=lambda text: text[:12],
)
def test_a_file_past_a_limit_is_refused_in_memory_near_its_size(head, piece):
    data = (head + piece * (6 * limits.MIB // max(len(piece), 1))).encode()
    tracemalloc.start()
    try:
        with pytest.raises(TooLarge):
            read_names(data)
        assert tracemalloc.get_traced_memory()[1] < 8 * len(data) + 8 * limits.MIB
    finally:
        tracemalloc.stop()


def test_a_value_that_stands_in_many_rows_counts_in_each():
    with pytest.raises(TooLarge, match="characters"):
        read_edges(json.dumps({"x" * 100_000: ["apple"] * 1000}).encode())


def test_a_file_is_measured_unpacked():
    with pytest.raises(TooLarge, match="Unpacked"):
        read_texts(gzip.compress(b" " * (limits.TREE_BYTES + 1), 1))


def test_long_game_text_is_cut_at_line_ends():
    text = "You see an apple.\n" * 20_000
    texts = read_texts(text.encode())
    assert "".join(texts) == text
    assert all(len(part) <= limits.TEXT_CHARS and part.endswith("\n") for part in texts)


def test_names_that_look_like_remarks_are_read_back():
    names = ["# tag", "// path", "```", "sep=;"]
    assert read_names(write_csv([["name"], *([name] for name in names)])) == names


@pytest.mark.parametrize("separator", ",;\t")
def test_no_spreadsheet_finds_a_formula_and_the_names_are_read_back(separator):
    names = ["=1+1", "+a", "-b", "@c", "'=d", "a;=2+2", 'a;"=2', "a; =2", "a\t=2", "a\n=2", "a;'=2"]
    data = write_csv([["id", "name"], *([str(n), name] for n, name in enumerate(names))])
    cells = [
        cell.strip() for row in csv.reader(io.StringIO(data.decode()), delimiter=separator) for cell in row
    ]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    assert read_names(data) == names


PIECES = st.sampled_from(
    [
        *"\n\n\r\t,;|\"'[]{}:# a-\ufeff",
        "name",
        "child",
        "parent",
        "null",
        "1",
        "0 ",
        '"objects"',
        "\\ud800",
        ": ",
        " > ",
        "|--|\n",
    ]
)
WORDS = st.sampled_from(
    ["", "a", "b", "0", "1", "name", "id", "parent", "children", "names", "label", "a > b"]
)
VALUES = st.recursive(
    WORDS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3)
)
TABLES = st.lists(st.lists(WORDS, min_size=1, max_size=4), max_size=5).map(write_csv)


@settings(max_examples=500)
@given(
    (st.lists(PIECES, max_size=25).map("".join) | VALUES.map(json.dumps)).map(str.encode)
    | TABLES
    | st.binary(max_size=30)
)
def test_any_bytes_give_rows_or_a_clear_error(data):
    for reader in READERS:
        with suppress(InvalidInput):
            rows = reader(data)
            assert all(row and all(row) for row in rows)
            json.dumps(rows, ensure_ascii=False).encode()

import io
import json
import re
from contextlib import suppress

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from kgcache.errors import InvalidInput
from kgcache.files import read_edges, read_names
from kgcache.names import escape
from kgcache.trees.building.build import build_tree
from kgcache.trees.formats import document
from kgcache.trees.formats.exports import FORMATS
from kgcache.trees.spec import TreeSpec
from kgcache.trees.tree import Class, Entry, Node
from tests.trees.lists import SHOP, THINGS

NAMES = ["apple", "pear", "fruit", "shirt", "coat", "hammer", "saw", '=HYPERLINK("x")', 'a "b" \\ <c> \x0b&']


@pytest.fixture(scope="module")
def tree():
    return build_tree(TreeSpec(objects=NAMES))


def test_json_round_trips_whole(tree):
    again = document.loads(b"\xef\xbb\xbf" + json.dumps(json.loads(document.dumps(tree)), indent=2).encode())
    assert again == tree
    assert again.id == tree.id


def shape(tree):
    """Each layer's classes with their parents, and each object's classes."""
    above = [*tree.layers[1:], tree.layers[-1]]
    layers = [
        {(c.label, up[c.parent].label) for c in layer} for layer, up in zip(tree.layers, above, strict=True)
    ]
    return layers, {entry.name: [c.label for c in tree.classes(entry.leaf)] for entry in tree.objects}


@pytest.mark.parametrize(
    "spec",
    [
        {"objects": [escape(name) for name in NAMES]},
        {"objects": THINGS},
        {"objects": THINGS, "collapse": "none"},
        {"objects": THINGS, "depth": 3, "parents": {"apple": "tool", "owl": "user:pets"}},
        {"edges": SHOP, "parents": {"chair": "storage", "sofa": "storage"}},
    ],
)
def test_csv_imports_again_as_the_same_tree(spec):
    tree = build_tree(TreeSpec(**spec))
    assert shape(build_tree(TreeSpec(edges=read_edges(FORMATS["csv"].write(tree))))) == shape(tree)


def test_a_class_added_to_an_export_raises_the_layers_above_it():
    edges = b"child,parent\ngala,apple\napple,fruit (layer 1)\nfruit (layer 1),food (layer 2)\n"
    assert shape(build_tree(TreeSpec(edges=read_edges(edges))))[1] == {"gala": ["apple", "fruit", "food"]}


def test_a_class_named_like_an_object_keeps_its_label_through_csv():
    tree = build_tree(TreeSpec(objects=["apple", "pear", "fruit", "shirt", "clothing"], depth=2))
    exported = FORMATS["csv"].write(tree)
    again = build_tree(TreeSpec(edges=read_edges(exported)))
    assert b"clothing (layer 1)" in exported
    assert again.classes(again.listed["shirt"].leaf)[0].label == "clothing"


def test_the_table_lists_every_object_as_text(tree):
    data = FORMATS["table"].write(tree)
    assert sorted(read_names(data)) == sorted(map(escape, NAMES))
    assert b"'=HYPERLINK" in data


def test_graphml_is_one_tree_that_holds_every_object(tree):
    graph = nx.read_graphml(io.BytesIO(FORMATS["graphml"].write(tree)))
    assert nx.is_arborescence(graph.reverse())
    assert sum(layer == 0 for _, layer in graph.nodes(data="layer")) == len(NAMES)


def test_names_stay_inside_their_quotes_in_dot(tree):
    statement = r'  (n\d+ \[label="([^"\\]|\\.)*", shape=\w+\]|n\d+ -> n\d+|rankdir=RL);'
    lines = FORMATS["dot"].write(tree).decode().splitlines()
    assert all(re.fullmatch(statement, line) for line in lines[1:-1])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"layers": ()}, "one root"),
        ({"layers": ((Class(("a",), "a"), Class(("b",), "b", 7)), (Class(("a",), "a"),))}, "no parent"),
        ({"objects": (Entry("apple", leaf=-1),)}, "no class"),
        ({"objects": (Entry("apple"), Entry("Apple"))}, "listed twice"),
        ({"nodes": {"a": Node("a", ("b",)), "b": Node("b", ("a",))}}, "own ancestor"),
    ],
)
def test_a_tree_that_could_not_be_served_is_refused(tree, change, message):
    with pytest.raises(InvalidInput, match=message):
        document.loads(document.dumps(replace(tree, **change)))


def test_an_edited_or_newer_export_says_so(tree):
    with pytest.raises(InvalidInput, match="no longer matches its id"):
        document.loads(document.dumps(tree).replace(b'"name":"pear"', b'"name":"plum"'))
    with pytest.raises(InvalidInput, match="newer kgcache"):
        document.loads(b'{"format": "kgcache-tree", "version": 3, "id": "x", "tree": "unheard of"}')


@settings(max_examples=300)
@given(st.data())
def test_a_damaged_export_is_refused_or_answers_alike(tree, data):
    text = document.dumps(tree)
    at = data.draw(st.integers(0, len(text) - 1))
    damaged = text[:at] + data.draw(st.binary(max_size=2)) + text[at + data.draw(st.integers(0, 3)) :]
    with suppress(InvalidInput):
        assert document.loads(damaged).layers == tree.layers

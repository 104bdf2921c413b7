"""A label or a name with control characters is spelt out in every export, and lost from none."""

import unicodedata
from xml.etree import ElementTree

import pytest

from kgcache.trees.formats import document
from kgcache.trees.formats.exports import FORMATS
from tests.trees.lists import CONTROLS, with_controls


@pytest.mark.parametrize("name", FORMATS)
def test_an_export_holds_no_control_character(name):
    tree = with_controls()
    exported = FORMATS[name].write(tree)
    text = exported.decode()
    assert {c for c in text if unicodedata.category(c) in ("Cc", "Cf")} <= set("\t\r\n")
    assert all(text.count(f"u{ord(c):04x}") >= 2 for c in CONTROLS)
    if name == "json":
        assert document.loads(exported) == tree
    if name == "graphml":
        assert ElementTree.fromstring(exported).tag.endswith("graphml")

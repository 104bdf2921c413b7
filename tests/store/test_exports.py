"""An export imports as it was written, or not at all."""

import json
from pathlib import Path

import pytest

from kgcache import KGCache
from kgcache.errors import InvalidInput
from kgcache.store.trees import pack
from kgcache.trees.formats import document

FIRST_FORMAT = (Path(__file__).parents[1] / "released/7ac3047/tree.json").read_bytes()
CHECKSUM = "e47059312b96017bb8b74d605733cc04c2967c49744bc01dbc00154c463d30e8"


def a_class(tree):
    return tree["nodes"][tree["layers"][0][-1]["ids"][0]]


EDITS = {
    "no licence": lambda tree: tree.update(licences=[]),
    "another licence": lambda tree: tree["licences"].append("Public domain."),
    "a node's label": lambda tree: a_class(tree).update(label="edited"),
    "a node's layer": lambda tree: a_class(tree).update(top=len(tree["layers"])),
    "no nodes": lambda tree: tree.update(nodes={}),
}
ONLY_BY_CHECKSUM = {
    "a gloss": lambda tree: a_class(tree).update(gloss="edited"),
    "evidence": lambda tree: tree["objects"][0].update(evidence={"reason": "edited"}),
    "a spelling": lambda tree: tree["objects"][0].update(name=tree["objects"][0]["name"].upper()),
    "options": lambda tree: tree["options"].update(depth=19),
}


@pytest.fixture(scope="module")
def export():
    return document.dumps(document.loads(FIRST_FORMAT))


def edited(data, edit):
    content = json.loads(data)
    edit(content["tree"])
    return json.dumps(content).encode()


@pytest.mark.parametrize("edit", EDITS | ONLY_BY_CHECKSUM)
def test_an_edited_export_is_refused(export, edit):
    with pytest.raises(InvalidInput, match="was changed"):
        document.loads(edited(export, (EDITS | ONLY_BY_CHECKSUM)[edit]))


@pytest.mark.parametrize("edit", EDITS)
def test_so_is_one_from_before_exports_had_a_checksum(edit):
    with pytest.raises(InvalidInput, match="was changed"):
        document.loads(edited(FIRST_FORMAT, EDITS[edit]))


def test_the_checksum_cannot_be_left_out_and_survives_reformatting(export):
    content = json.loads(export)
    assert content["checksum"] == CHECKSUM, "exports that users hold would no longer import"
    assert document.loads(json.dumps(content, indent=2, sort_keys=True).encode()) == document.loads(export)
    del content["checksum"]
    with pytest.raises(InvalidInput, match="was changed"):
        document.loads(json.dumps(content).encode())


def test_a_tree_stored_in_the_first_format_is_the_same_edition_in_the_second(home, export):
    trees, tree = KGCache(home).trees, document.loads(export)
    trees.write(tree.id, tree.id, pack(FIRST_FORMAT), {})
    assert trees.put("again", tree)["edition"] == tree.id

"""One correction gives one result over HTTP, from the client, from `KGCache` and at the command line."""

import json

import pytest
from typer.testing import CliRunner

from kgcache import KGCache
from kgclient import Client
from kgservice.cli import app
from tests.trees.lists import SHOP, labels

EDGES = [*SHOP, *((name, "home") for name in ["mug", "cup", "vase"])]
CORRECTIONS = {
    "keep": ["mug"],
    "moves": [{"name": "cup", "to": "seating"}, {"name": "home", "layer": 1, "to": "fashion"}],
}
FLAGS = "--keep mug --parent cup=seating --move home@1=fashion"
NOTES = [
    "This dissolves the rest of 'home' into 'fashion'.",
    "Other corrections decide the place of 'cup', 'mug'.",
]


@pytest.fixture(scope="module")
def kg():
    cache = KGCache()
    cache.build("everywhere", edges=EDGES)
    return cache


def run(line):
    return CliRunner().invoke(app, line, catch_exceptions=False).stdout


def test_every_interface_previews_and_makes_the_same_correction(kg, server):
    client = Client(server.url)
    client.build("everywhere", edges=EDGES)
    previews = [each.preview("everywhere", **CORRECTIONS) for each in (kg, client)]
    assert previews == 2 * [json.loads(run(f"trees edit everywhere {FLAGS} --preview --json"))]
    assert [note["text"] for note in previews[0]["notes"]] == NOTES
    assert run(f"trees edit everywhere {FLAGS} --preview").splitlines()[-2:] == NOTES

    built = [each.build("everywhere-2", base="everywhere", **CORRECTIONS) for each in (kg, client)]
    built.append(json.loads(run(f"trees edit everywhere --name everywhere-3 {FLAGS} --json")))
    assert [(each["id"], each["notes"]) for each in built] == 3 * [(built[0]["id"], NOTES)]
    assert labels(kg.tree("everywhere-3"), "vase")[0] == "fashion"

    run("trees edit everywhere-3 --move-back cup --move-back vase --release mug")
    assert kg.tree("everywhere-3").id == kg.tree("everywhere").id


def test_two_flags_that_move_one_name_are_both_seen(kg):
    done = CliRunner().invoke(app, "trees edit everywhere --parent cup=seating --parent cup=storage")
    assert "'cup' is moved to two different places" in str(done.exception) + done.output


def test_a_name_that_is_also_a_class_says_which_was_moved(kg):
    kg.build("namesakes", base="everywhere", moves=[{"name": "storage", "layer": 0, "to": "storage"}])
    (note,) = kg.build("namesakes-2", base="namesakes", parents={"storage": "fashion"})["notes"]
    assert note.startswith("Only the object 'storage' moves")
    assert labels(kg.tree("namesakes-2"), "wardrobe") == ["storage", "home", "shop"]


def test_a_copy_does_not_rename_the_original(kg):
    summary = kg.trees.put("a copy", kg.tree("everywhere"))
    assert kg.trees.summary(summary["id"])["name"] == "everywhere"

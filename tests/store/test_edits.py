"""A write never undoes another one unseen, and nothing deleted is served again."""

import json
import subprocess

import pytest
from typer.testing import CliRunner

from benchmarks.server import KGCACHE
from kgcache import KGCache
from kgcache.errors import Conflict, InvalidInput, NotFound
from kgcache.policy.refining import refine_by_reward
from kgcache.policy.transcripts import Move, Transcript, write_transcripts
from kgcache.store.receipts import Receipts
from kgcache.trees.browse.objects import list_objects
from kgservice.cli import app


@pytest.fixture
def cache(home):
    return KGCache(home)


def meanwhile(action):
    """A progress callback that runs `action` once, in the middle of a build."""
    pending = [action]
    return lambda *_: pending and pending.pop()()


def add(cache, name, base="kitchen", **options):
    return cache.build("kitchen", base=base, objects=[name], replace=True, **options)


def test_an_edit_is_made_again_on_the_one_that_overtook_it(cache, home):
    add(cache, "sock", progress=meanwhile(lambda: add(KGCache(home), "hammer")))
    assert {"sock", "hammer", "apple"} <= cache.tree("kitchen").listed.keys()


def test_a_pin_that_keeps_the_id_is_not_lost_either(cache):
    before, pin = cache.tree("kitchen"), {"apple": cache.tree("kitchen").listed["apple"].concept}

    def confirm():
        assert cache.build("kitchen", base="kitchen", senses=pin, replace=True)["id"] == before.id

    add(cache, "sock", progress=meanwhile(confirm))
    assert cache.tree("kitchen").options.senses == pin


def test_an_edit_does_not_bring_back_a_name_that_was_deleted_meanwhile(cache):
    with pytest.raises(NotFound):
        add(cache, "sock", progress=meanwhile(lambda: cache.trees.delete("kitchen")))
    assert not cache.trees.find("kitchen")


@pytest.mark.parametrize("digits", [32, 8])
def test_an_edit_of_a_tree_that_has_lost_the_name_is_a_conflict(cache, digits):
    first = cache.tree("kitchen").id
    edited = add(cache, "hammer", first[:digits])
    with pytest.raises(Conflict, match="has been changed since"):
        add(cache, "sock", first[:digits])
    with pytest.raises(Conflict):  # this edit happens to change nothing, but it is no request to go back
        add(cache, "apple", first[:digits])
    assert cache.tree("kitchen").id == edited["id"] == add(cache, "hammer", first)["id"]
    assert cache.build("kitchen", base=first, replace=True)["id"] == first  # a rollback
    assert add(cache, "sock", cache.tree("hall").id)["objects"] == 4  # an unrelated base


def test_the_command_line_can_go_back_to_an_earlier_id(cache, home, monkeypatch):
    monkeypatch.setenv("KGCACHE_HOME", str(home))
    first = cache.tree("kitchen").id
    add(cache, "hammer")
    assert CliRunner().invoke(app, ["trees", "edit", first, "--name", "kitchen", "--replace"]).exit_code == 0
    assert cache.tree("kitchen").id == first


@pytest.mark.parametrize("by", ["name", "id"])
def test_refining_does_not_undo_an_edit_that_overtook_it(cache, home, tmp_path, monkeypatch, by):
    monkeypatch.setenv("KGCACHE_HOME", str(home))
    move = Move("", "", "", ("take apple",), "take apple", 1)
    write_transcripts(played := tmp_path / "played.jsonl", [Transcript("game", "", "", 1, True, [move])])
    overtake = meanwhile(lambda: add(cache, "hammer"))
    monkeypatch.setattr(
        "kgcache.policy.refining.refine_by_reward", lambda *given: (overtake(), refine_by_reward(*given))[1]
    )
    base = "kitchen" if by == "name" else cache.tree("kitchen").id
    result = CliRunner().invoke(app, ["trees", "refine", base, "kitchen", str(played), "--replace"])
    assert result.exit_code == 0 if by == "name" else isinstance(result.exception, Conflict)
    assert "hammer" in cache.tree("kitchen").listed


def test_commands_that_edit_at_once_keep_every_object(home):
    added = ["sock", "hammer", "spoon"]
    command = [*KGCACHE, "--home", home, "trees", "edit", "kitchen", "--add"]
    editors = [subprocess.Popen([*command, name], stdout=subprocess.DEVNULL) for name in added]
    assert [editor.wait() for editor in editors] == [0] * 3
    assert set(added) <= KGCache(home).tree("kitchen").listed.keys()


def test_a_tree_that_is_deleted_and_built_again_is_the_new_one_in_every_process(cache, home):
    def seen(ref):
        (mention,) = cache.abstract("take t shirts", ref)["mentions"]
        return json.dumps([mention, list_objects(cache.tree(ref)).model_dump()])

    other = KGCache(home)
    id = other.build("again", objects=["t-shirt", "bat"])["id"]
    assert "t-shirt" in seen("again") and seen(id) == seen("again")
    pin = {"bat": cache.tree("again").listed["bat"].concept}
    other.trees.delete("again")
    assert other.build("again", objects=["T Shirt", "bat"], senses=pin)["id"] == id
    assert "t-shirt" not in seen("again") and seen(id) == seen("again")
    cache.build("derived", base="again", objects=["sock"])
    assert cache.tree("derived").options.senses == pin


def test_the_start_of_an_id_stands_for_it(cache):
    replaced, policy = cache.tree("kitchen").id, cache.policies.resolve("mine")
    add(cache, "sock")
    assert cache.tree(replaced[:8]).id == cache.trees.summary(replaced[:8])["id"] == replaced
    assert cache.policies.continuing(policy[:8], policy) == policy
    with pytest.raises(NotFound):
        cache.tree(replaced[:7])
    with cache.database.write() as db:
        db.execute("INSERT INTO trees (id) VALUES (?)", [replaced[:8] + "x"])
    with pytest.raises(InvalidInput, match=replaced):
        cache.tree(replaced[:8])
    cache.policies.delete(policy[:8])
    assert not cache.policies.find("mine")


def test_a_write_and_its_receipt_are_stored_together_or_not_at_all(cache):
    receipts, bundle = Receipts(cache.database), cache.policies.path("mine")
    with pytest.raises(ZeroDivisionError):
        receipts.once("key", lambda: (cache.policies.delete("mine"), 1 / 0))
    assert cache.policies.find("mine") and bundle.exists() and not receipts.find("key")
    for _ in range(2):
        receipts.once("key", lambda: cache.policies.delete("mine"))
    assert not bundle.exists()

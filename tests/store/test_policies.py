import shutil

import pytest

from benchmarks.harness import another_policy
from kgcache import KGCache
from kgcache.errors import Conflict, DamagedStore, NotFound, StoreError
from kgcache.policy.bundle import TIDY
from kgcache.store.database import Database
from kgcache.store.policies import PolicyStore
from kgcache.store.schema import MIGRATIONS
from tests.store.damage import overwrite, tamper

LOSSES = {"moved": lambda db: db.rename(db.with_name("aside.db")), "emptied": lambda db: db.write_bytes(b"")}


@pytest.mark.parametrize("lose", LOSSES.values(), ids=LOSSES)
def test_a_fresh_database_deletes_no_bundle_that_it_does_not_know(home, tmp_path, lose):
    before = {file: file.read_bytes() for file in (home / "policies").iterdir()}
    lose(home / "kgcache.db")
    cache = KGCache(home)
    added = cache.policies.path(cache.policies.put("new", another_policy(tmp_path, 1))["id"])
    cache.policies.delete("new")
    assert {file: file.read_bytes() for file in (home / "policies").iterdir()} == before
    assert not added.exists()


@pytest.mark.parametrize("lose", LOSSES.values(), ids=LOSSES)
def test_nothing_is_acknowledged_into_a_database_that_was_lost_while_open(home, mine, lose):
    cache = KGCache(home)
    lose(home / "kgcache.db")
    with pytest.raises(StoreError, match="Start kgcache again"):
        cache.policies.put("again", mine)


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.unlink(),
        lambda path: overwrite(path, 5000, b"junk"),
        lambda path: shutil.copy(TIDY, path),
    ],
    ids=["missing", "changed", "swapped"],
)
def test_storing_a_policy_again_mends_its_file(home, mine, damage):
    policies = KGCache(home).policies
    before = policies.summary("mine")
    damage(policies.path("mine"))
    for read in (policies.bundle, policies.open):
        with pytest.raises(DamagedStore, match="import it again"):
            read(before["id"])
    assert policies.put("mine", mine) == before
    assert policies.bundle(before["id"]).manifest.id == before["id"]


@pytest.mark.parametrize("value", ["'{'", "'[]'", "'{}'", "NULL", "7", "CAST(x'ff' AS TEXT)"])
def test_a_damaged_summary_is_named_and_storing_again_mends_it(home, mine, value):
    cache = KGCache(home)
    kitchen = cache.tree("kitchen")
    for shelf, table, name, thing in [
        (cache.trees, "trees", "kitchen", kitchen),
        (cache.policies, "policies", "mine", mine),
    ]:
        before = shelf.page()
        tamper(home, f"UPDATE {table} SET summary = {value} WHERE id = ?", shelf.resolve(name))
        for read in (shelf.page, lambda shelf=shelf, name=name: shelf.summary(name)):
            with pytest.raises(DamagedStore, match=f"{shelf.resolve(name)}.*kgcache check"):
                read()
        shelf.put(name, thing)
        assert shelf.page() == before


def test_a_policy_deleted_while_it_is_read_is_not_found_or_read_whole(home, mine):
    policies = KGCache(home).policies
    id = policies.resolve("mine")
    with policies.open("mine") as file:
        policies.delete("mine")
        assert file.read() == mine.read_bytes()
    with pytest.raises(NotFound):
        policies.bundle(id)


def test_an_episode_goes_on_only_under_its_id_or_a_name_that_pointed_at_it(home, tmp_path):
    policies = KGCache(home).policies
    began = policies.resolve("mine")
    later = policies.put("mine", another_policy(tmp_path, 1), replace=True)["id"]
    assert policies.continuing("mine", began) == policies.continuing(began, began) == began
    for other in ("tidy", later):
        with pytest.raises(Conflict, match="never stood for"):
            policies.continuing(other, began)
    with pytest.raises(NotFound):
        policies.continuing("absent", began)
    policies.delete(began)
    with pytest.raises(Conflict, match="no longer here"):
        policies.continuing("mine", began)
    policies.delete("mine")
    with pytest.raises(NotFound):
        policies.continuing("mine", later)


def test_episodes_from_before_names_had_a_history_go_on(tmp_path):
    with Database(tmp_path / "kgcache.db", MIGRATIONS[:1]).write() as db:
        db["policies"].insert_all({"id": id} for id in ("shipped", "replaced", "latest"))
        db["policy_names"].insert_all([{"name": "tidy", "id": "shipped"}, {"name": "mine", "id": "latest"}])
    policies = PolicyStore(Database(tmp_path / "kgcache.db", MIGRATIONS))
    for name, id in [("tidy", "shipped"), ("mine", "latest"), ("mine", "replaced")]:
        assert policies.continuing(name, id) == id
    for name, id in [("tidy", "replaced"), ("tidy", "latest"), ("mine", "shipped")]:
        with pytest.raises(Conflict):
            policies.continuing(name, id)


def test_a_tree_lists_the_policies_that_use_it(home):
    cache = KGCache(home)
    assert {"mine", "errands"} <= set(cache.trees.summary(cache.policies.summary("mine")["tree"])["policies"])
    assert cache.trees.summary("kitchen")["policies"] == []

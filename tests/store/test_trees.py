import pytest

from kgcache import KGCache
from kgcache.errors import Conflict, InvalidInput, NotFound, StoreError


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return KGCache(tmp_path_factory.mktemp("store"))


def test_a_tree_opens_whole_by_name_or_id(cache):
    built = cache.build("whole", objects=["apple", "shirt", "zzxqj"])
    again = KGCache(cache.settings.home)
    assert again.tree("whole") == again.tree(built["id"]) == cache.tree("whole")
    assert again.trees.summary("whole") == built
    assert built["coverage"] == {"placed": 2, "guessed": 0, "unknown": 1, "unknown_names": ["zzxqj"]}


def test_a_name_moves_only_when_asked_and_the_old_tree_stays(cache):
    old = cache.build("moving", objects=["apple"])
    assert cache.build("moving", objects=["apple"]) == old
    with pytest.raises(Conflict, match="replace"):
        cache.build("moving", objects=["pear"])
    new = cache.build("moving", objects=["pear"], replace=True)
    assert cache.tree("moving").id == new["id"] != old["id"]
    assert cache.trees.summary(old["id"])["names"] == []


def test_a_tree_goes_with_its_last_name_or_by_id(cache):
    (id,) = {cache.build(name, objects=["fig"])["id"] for name in ("one", "two", "three")}
    cache.trees.delete("one")
    assert cache.trees.summary(id)["names"] == ["three", "two"]
    cache.trees.delete(id)
    assert cache.trees.find("two") is None
    cache.build("one", objects=["fig"])
    cache.trees.delete("one")
    with pytest.raises(NotFound):
        cache.abstract("fig", id)


def test_the_default_tree_cannot_be_deleted(cache):
    for ref in ("default", cache.tree().id):
        with pytest.raises(Conflict):
            cache.trees.delete(ref)
    assert cache.trees.find("default")


@pytest.mark.parametrize("name", ["", "a/b", "..", "-x", "a\n", "x" * 201, "0123456789abcdef" * 2, "\ud800"])
def test_a_name_that_would_mislead_is_refused(cache, name):
    with pytest.raises(InvalidInput):
        cache.build(name, objects=["apple"])


def test_a_mistyped_option_lists_the_real_ones(cache):
    with pytest.raises(InvalidInput, match=r"Unknown field 'object'.* objects, texts"):
        cache.build("typo", object=["apple"])


def test_a_damaged_tree_is_reported_rather_than_served(cache):
    id = cache.build("damaged", objects=["plum"])["id"]
    with cache.database.write() as db:
        db.execute("UPDATE trees SET body = substr(body, 1, 100) WHERE id = ?", [id])
    with pytest.raises(StoreError, match="damaged"):
        cache.tree("damaged")

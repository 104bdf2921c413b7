import copy

import pytest

from kgcache import KGCache
from kgcache.errors import Conflict, InvalidInput, NotFound, StoreError
from kgcache.settings import Settings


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
    with pytest.raises(InvalidInput, match=r"Unknown field 'object'.* objects, .*texts"):
        cache.build("typo", object=["apple"])


def test_a_damaged_tree_is_reported_rather_than_served(cache):
    id = cache.build("damaged", objects=["plum"])["id"]
    with cache.database.write() as db:
        db.execute("UPDATE trees SET body = substr(body, 1, 100) WHERE id = ?", [id])
    with pytest.raises(StoreError, match="damaged"):
        cache.tree("damaged")


def test_each_name_keeps_its_own_evidence_and_options(cache):
    guess = cache.build("guess", objects=["tomatoe", "shirt"])
    concept = cache.tree("guess").listed["tomatoe"].concept
    sure = cache.build("sure", base="guess", senses={"tomatoe": concept})
    assert sure["id"] == guess["id"] == guess["edition"] != sure["edition"]
    assert [cache.trees.summary(name)["coverage"]["guessed"] for name in ("guess", "sure")] == [1, 0]
    assert cache.tree("guess").options.senses == {}
    assert cache.tree("sure").options.senses == cache.tree(sure["edition"]).options.senses != {}

    cache.build("sure", objects=["tomatoe", "shirt"])
    assert cache.tree("sure") == cache.tree("guess")
    cache.trees.delete(guess["id"])
    with pytest.raises(NotFound):
        cache.tree(sure["edition"])


def test_a_later_correction_wins_however_its_name_is_spelt(cache):
    cache.build("first", objects=["apple", "shirt", "saw"], parents={"apple": "user:snack"})
    cache.build("second", base="first", parents={"Apple": "user:gift"})
    cache.build("third", base="second", collapse="none")
    assert cache.tree("third").options.parents == {"apple": "user:gift"}


@pytest.mark.parametrize(
    "call",
    [
        lambda cache: cache.abstract(None),
        lambda cache: cache.abstract(b"apple"),
        lambda cache: cache.abstract("apple", tree=None),
        lambda cache: cache.abstract_batch("apple"),
        lambda cache: cache.abstract_batch(["apple", 1]),
        lambda cache: cache.abstract_entities("apple"),
        lambda cache: cache.abstract_entities(["apple"], [("apple", "in")]),
        lambda cache: cache.abstract_entities(["apple"], ("pan", "top", "hob")),
        lambda cache: cache.abstract_entities(["apple"], [("apple", None, "pan")]),
    ],
)
def test_a_wrong_type_is_named(cache, call):
    with pytest.raises(InvalidInput, match="must be"):
        call(cache)


def test_a_copy_opens_the_same_folder(cache):
    assert copy.deepcopy(cache).settings.home == cache.settings.home


def test_a_home_may_start_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("KGCACHE_HOME", "~/kg")
    assert Settings().home == tmp_path / "kg"


def test_a_damaged_tree_is_mended_by_building_it_again(cache):
    built = cache.build("mended", objects=["quince"])
    with cache.database.write() as db:
        db.execute("UPDATE trees SET body = NULL WHERE id = ?", [built["id"]])
    assert cache.build("mended", objects=["quince"]) == built
    assert cache.trees.get("mended").id == built["id"]


SPECS = [
    {"objects": ["apple", "shirt"]},
    {"objects": ["apple", "shirt", "saw"], "keep": ["player"], "parents": {"plum": "user:snack"}},
    {"objects": ["apple", "shirt"], "nouns": "all"},
    {"texts": ["You see a hammer and two knives."]},
    {"edges": [["Apple", "food"], ["shirt", "wear"], ["hat", "wear"], ["food", "all"], ["wear", "all"]]},
    {"edges": [["Apple", "food"], ["shirt", "wear"], ["food", "all"], ["wear", "all"]]},
]


@pytest.mark.parametrize("spec", SPECS)
def test_a_taken_name_is_refused_before_the_build_unless_the_request_is_repeated(cache, spec):
    built = cache.build("taken", replace=True, **spec)
    assert cache.build("taken", **spec) == built
    for other in [{"objects": ["apple"]}, {"objects": ["apple", "shirt"], "source": "dbpedia"}, *SPECS[1:]]:
        if other != spec:
            with pytest.raises(Conflict, match="replace"):
                cache.build("taken", progress=lambda *_: pytest.fail("the build began"), **other)

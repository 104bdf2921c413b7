"""The result cache changes no answer and no refusal, and stays within its budget."""

import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgcache import KGCache, limits
from kgcache.errors import InvalidInput, TooLarge
from kgcache.lexicon import ENGLISH
from kgcache.text.abstractor import Abstractor
from kgcache.text.results import CachingAbstractor, result_cache
from tests.trees.lists import build

TREES = {"farm": build(objects=["dove", "egg", "apple"]), "shed": build(objects=["saw", "hammer", "apple"])}
TEXTS = ["take dove egg", "You see an apple and a plum.", "drop hammer", "", "a saw\nan egg"]
requests = st.tuples(
    st.sampled_from(list(TREES)), st.lists(st.sampled_from(TEXTS)), st.booleans(), st.booleans()
)


def caching(results, name="farm"):
    return CachingAbstractor(TREES[name], ENGLISH, results, name)


@given(st.sampled_from([0, 3_000, limits.MIB]), st.lists(requests, max_size=8))
def test_answers_do_not_depend_on_what_was_asked_before(budget, asked):
    results = result_cache(budget)
    for name, texts, only_listed, modifiers in asked:
        plain = Abstractor(TREES[name]).encode(texts, only_listed, modifiers=modifiers)
        assert caching(results, name).encode(texts, only_listed, modifiers=modifiers) == plain


def test_a_text_in_use_outlives_many_others():
    abstractor = caching(result_cache(20_000))
    (first,) = abstractor.encode(["take apple"])
    for number in range(200):
        assert abstractor.encode([f"take egg {number}", "take apple"])[1] is first


def test_it_holds_no_more_than_its_budget():
    results, budget = result_cache(200_000), 200_000
    tracemalloc.start()
    for number in range(5_000):
        results["tree", f"🍎 {number}" * 20] = b"%d" % number * 50
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert budget / 4 < peak < budget * 1.05


def test_known_texts_are_refused_past_a_limit_too(monkeypatch):
    abstractor = caching(result_cache(limits.MIB))
    abstractor.encode(["egg, " * 6])
    with pytest.raises(TooLarge, match="texts"):
        abstractor.encode(["egg, " * 6] * (limits.TEXTS + 1))
    monkeypatch.setattr(limits, "REPLY_BYTES", 1_000)
    monkeypatch.setattr("kgcache.text.results._WITHIN_LIMITS", 500)
    with pytest.raises(TooLarge, match="bytes in a reply"):
        abstractor.encode(["egg, " * 6] * 10)


@pytest.mark.parametrize("texts", ["take apple", ["take apple", 3], [["apple"]], [b"apple"], ["\ud800"]])
def test_what_is_no_list_of_texts_is_refused(texts):
    with pytest.raises(InvalidInput):
        caching(result_cache(limits.MIB)).encode(texts)


def test_a_name_that_moves_to_another_tree_answers_by_that_one(tmp_path):
    kg = KGCache(tmp_path)
    for tree in TREES.values():
        kg.trees.put("mine", tree, replace=True)
        assert kg.abstract("take apple", "mine")["phi"] == Abstractor(tree).abstract("take apple")["phi"]

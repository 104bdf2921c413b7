"""What is remembered about words and names stays within one budget of bytes."""

import gc
import tracemalloc
import weakref

import pytest

from benchmarks.harness import made_up_word
from kgcache import caching
from kgcache.lexicon import ENGLISH
from kgcache.text.prediction import predict
from tests.text.trees import listing

BUDGET = 100_000
NOUNS = ENGLISH.wordnet.object_names("s")
NAMES = {
    "numbers": str,
    "made-up words": made_up_word,
    "nouns": lambda number: NOUNS[number * 7],
    "long words": lambda number: made_up_word(number) * 28,
    "punctuation": lambda number: f"{number}{'!?' * 18}",
    "letters that expand": lambda number: f"{number}{'ﷺ' * 30}",
}


def abstract(abstractor, names):
    abstractor.encode(names)


def label(abstractor, names):
    predict(abstractor, [(names[0], "here")], names)


@pytest.mark.parametrize("kind", NAMES)
@pytest.mark.parametrize("work", [abstract, label])
def test_the_caches_of_all_trees_together_keep_to_the_budget(monkeypatch, work, kind):
    abstractors = [listing(f"apple {number}") for number in range(4)]
    batches = [list(map(NAMES[kind], range(start, start + 10))) for start in range(0, 300, 10)]
    for names in batches:  # The lexicon's tables are loaded on first use.
        work(abstractors[0], names)
    caching.clear_all()
    monkeypatch.setattr(caching, "BUDGET", BUDGET)
    held = []
    gc.freeze()  # This makes the collections below quick.
    tracemalloc.start()
    for number, names in enumerate(batches):
        work(abstractors[number % 4], names)
        gc.collect()  # It also empties Python's lists of free objects.
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    gc.unfreeze()
    assert BUDGET / 4 < max(held) < 1.5 * BUDGET


def test_the_budget_does_not_keep_a_tree_alive():
    abstractor = listing("apple")
    abstractor.abstract("take apple")
    occupied = weakref.ref(abstractor.tree.occupied)
    del abstractor
    gc.collect()
    assert occupied() is None

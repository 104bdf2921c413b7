import random
from collections import Counter, defaultdict
from contextvars import copy_context
from itertools import combinations, pairwise
from math import log2

import pytest
from pytest import approx

from kgcache.errors import InvalidInput
from kgcache.pacing import PACER
from kgcache.text.analysis import analyze
from kgcache.trees.measuring import bits
from kgcache.trees.measuring.scores import leave_one_out, pair_f1
from tests.trees.lists import CATEGORIES, SHOP, THINGS, Given, build, labels

ROOMS = {"groceries": "kitchen", "fashion": "bedroom", "seating": "lounge", "storage": "lounge"}
SAMPLES = [(child, ROOMS[parent]) for child, parent in SHOP if parent in ROOMS]


@pytest.mark.parametrize(("exceptions", "length", "bound"), [(10, 119.7, 0.086), (100, 1016.6, 0.708)])
def test_occam_bounds_of_a_20_bit_rule(exceptions, length, bound):
    rule = bits.rule_bits(20, exceptions, samples=1000, labels=2)
    assert round(rule, 1) == length
    assert round(bits.occam_bound(rule, 1000, 0.05), 3) == bound


def test_samples_for_a_10_percent_guarantee():
    assert [bits.samples_needed(length, 0.1, 0.05) for length in (20, 100, 1000)] == [169, 724, 6962]


def test_an_exception_names_its_label_when_there_are_more_than_two():
    assert bits.rule_bits(0, 1, samples=8, labels=5) == 3 + 2


@pytest.mark.parametrize(("error", "k"), [(0.1, 2), (0.3, 3), (0.5, 22), (0.01, 5)])
def test_the_fano_floor_meets_the_inequality_exactly(error, k):
    uncertainty = -error * log2(error) - (1 - error) * log2(1 - error) + error * log2(k - 1)
    assert bits.fano_floor(uncertainty, k) == approx(error)


def test_the_prequential_code_is_that_of_a_plain_loop():
    draws = random.Random(0)
    seen, total = defaultdict(Counter), 0
    for _ in range(200):
        found, label = draws.randrange(7), draws.choice("aaabc")
        total -= log2((seen[found][label] + 1 / 3) / (seen[found].total() + 1))
        seen[found][label] += 1
    assert bits.prequential_bits([counts.values() for counts in seen.values()], 3) == approx(total)


def test_each_layer_of_a_small_tree():
    found = analyze(build(edges=SHOP), SAMPLES)
    whole = bits.entropy([4, 3, 4])
    assert [row.classes for row in found.layers] == [11, 4, 3, 1]
    assert [row.entropy for row in found.layers] == approx([log2(11), bits.entropy([4, 3, 2, 2]), whole, 0])
    assert [row.mutual_information for row in found.layers] == approx([whole, whole, whole, 0])
    assert [row.exceptions for row in found.layers] == [0, 0, 0, 7]
    assert found.layers[2].rule_bits == approx(3 * log2(3))
    assert found.layers[3].entropy_drop == approx(whole)
    assert (found.best_layer, found.disagreements, found.baseline_error) == (2, [], approx(7 / 11))
    assert [row.vacuous for row in found.layers] == [True, True, False, True]


def test_the_odd_one_out_and_the_unknown_are_named():
    samples = [*SAMPLES, ("pear", "kitchen"), ("plum", "kitchen"), ("lemon", "bedroom"), ("zqxv", "lounge")]
    found = analyze(build(edges=SHOP), samples)
    assert [(d.sample, d.label, d.phi, d.expected) for d in found.disagreements] == [
        ("lemon", "bedroom", "groceries", "kitchen")
    ]
    assert found.unabstracted == ["zqxv"]
    assert analyze(build(edges=SHOP), samples[::-1]) == found


@pytest.mark.parametrize("typed", ["Kitchen", " kitchen.", "ｋｉｔｃｈｅｎ"])
def test_a_label_typed_another_way_is_the_same_label(typed):
    tree = build(edges=SHOP)
    assert analyze(tree, [("pear", typed), *SAMPLES]) == analyze(tree, [("pear", "kitchen"), *SAMPLES])


def test_a_sign_tells_labels_apart():
    assert analyze(build(edges=SHOP), [("apple", "1"), ("hat", "-1")]).labels == 2


def test_states_keep_their_modifiers():
    samples = [
        (f"You see a {state} {name}.", state) for state in ("dirty", "clean") for name in ("shirt", "apple")
    ]
    top = analyze(build(edges=SHOP), samples).layers[-1]
    assert (top.classes, top.mutual_information) == (2, approx(1))


def test_unlisted_names_count_as_their_classes():
    tree, fruit = build(objects=THINGS), ["Quince", "quince", "ripe quince", "fresh papaya"]
    found = analyze(tree, [(name, "x") for name in [*fruit, "saw", "can", "dirty cardigan"]])
    assert (found.layers[0].classes, found.layers[-1].classes, found.unabstracted) == (6, 1, [])


def test_commands_keep_their_verbs():
    samples = [(f"{verb} {name}", verb) for verb in ("take", "eat", "clean") for name in ("pear", "apple")]
    assert analyze(build(edges=SHOP), samples).layers[-1].classes == 3


def test_a_long_analysis_can_be_paused_at_every_sample():
    pauses, context = [], copy_context()
    context.run(PACER.set, lambda items: (pauses.append(x) or x for x in items))
    context.run(analyze, build(edges=SHOP), SAMPLES)
    assert len(pauses) >= 4 * len(SAMPLES)


def test_information_only_falls_and_no_rule_beats_the_floor():
    draws = random.Random(1)
    samples = [(name, draws.choice([kind, kind, "other"])) for name, kind in list(CATEGORIES.items()) * 4]
    found = analyze(build(objects=THINGS), samples)
    for below, above in pairwise(found.layers):
        assert above.mutual_information <= below.mutual_information + 1e-9 and above.entropy_drop >= 0
    assert all(row.fano_floor <= row.exceptions / found.samples + 1e-9 for row in found.layers)
    assert 0 < found.best_layer < len(found.layers) - 1


def test_one_label_and_no_samples():
    found = analyze(build(edges=SHOP), [("apple", "x"), ("hat", "x")])
    assert {(row.fano_floor, row.prequential_bits, row.rule_bits) for row in found.layers} == {(0, 0, 0)}
    with pytest.raises(InvalidInput, match="nothing to analyse"):
        analyze(build(edges=SHOP), [])


def test_leave_one_out_counts_a_tie_in_part():
    tree = build(edges=[("a", "x"), ("b", "x"), ("c", "x"), ("d", "y"), ("x", "top"), ("y", "top")])
    # a and b each see a tie, c is outvoted, and d goes up to the root and is right.
    assert leave_one_out(tree, {"a": "1", "b": "1", "c": "2", "d": "1"}) == (0.5 + 0.5 + 0 + 1) / 4


def test_each_shared_member_of_a_set_is_a_vote():
    sources = {"conceptnet": Given("cn", [("a", "p|q"), ("b", "p|q|r"), ("c", "q|s")])}
    tree = build(objects=["a", "b", "c"], source="conceptnet", sources=sources)
    assert leave_one_out(tree, {"a": "1", "b": "1", "c": "2"}) == approx(2 / 3)


def test_pair_f1_is_that_of_a_loop_over_pairs():
    tree = build(objects=THINGS, collapse=[2, 3])
    paths, scores = {name: labels(tree, name) for name in THINGS}, []
    for layer in range(tree.depth):
        pairs = [
            (paths[a][layer] == paths[b][layer], CATEGORIES[a] == CATEGORIES[b])
            for a, b in combinations(THINGS, 2)
        ]
        scores.append(2 * pairs.count((True, True)) / sum(map(sum, pairs)))
    assert pair_f1(tree, CATEGORIES) == approx(max(scores))

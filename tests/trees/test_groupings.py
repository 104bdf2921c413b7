"""Two trees compared by which objects they put together."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgcache.trees.measuring.diff import diff
from tests.trees.lists import Given, build

NAMES = ["apple", "pear", "plum", "shirt", "coat", "saw"]


def of_source(classes):
    """A tree of another source, whose `classes[i]` holds `NAMES[i]`."""
    edges = [*zip(NAMES, classes, strict=True), *((cls, "top") for cls in set(classes))]
    sources = {"dbpedia": Given("dbr", edges)}
    return build(sources=sources, objects=NAMES, source="dbpedia", collapse="none")


def own(classes):
    return build(edges=[*zip(NAMES, classes, strict=True), *((cls, "all") for cls in set(classes))])


def test_trees_of_two_sources_that_group_alike_do_not_differ():
    found = diff(own("aaabbc"), of_source("xxxyyz"))
    assert (found.changed, found.unchanged) == ([], 6)
    assert [(match.agreement, match.regrouped) for match in found.layers] == [(1, [])]


def test_only_the_object_that_left_its_group_differs():
    found = diff(own("aaabbc"), of_source("xxyyyz"))
    assert [change.name for change in found.changed] == ["plum"]
    assert found.layers[0].agreement == 0.5  # of 4 pairs in each, apple-pear and shirt-coat are in both


def test_renamed_classes_change_answers_but_no_grouping():
    found = diff(own("aaabbc"), own("bbbaac"))
    assert len(found.changed) == 5 and found.layers[0].regrouped == []


def test_the_objects_that_moved_differ_though_they_are_most_of_their_class():
    base = own("aaabbc")
    found = diff(base, build(base, parents={"apple": "user:new", "pear": "user:new"}))
    assert found.layers[0].regrouped == ["apple", "pear"]


def test_a_layer_is_compared_with_the_one_most_like_it():
    edges = [
        *zip(NAMES, "ppqrrs", strict=True),
        *zip("pqrs", "aabc", strict=True),
        *((c, "all") for c in "abc"),
    ]
    (match,) = diff(build(edges=edges), own("xxxyyz")).layers
    assert (match.before, match.after, match.agreement) == (2, 1, 1)


@given(*[st.text("abc", min_size=6, max_size=6)] * 2)
def test_agreement_is_the_f1_of_pairs_and_the_rest_are_grouped_alike(first, second):
    def pairs(classes, among=range(6)):
        return {(i, j) for i, j in combinations(among, 2) if classes[i] == classes[j]}

    (match,) = diff(own(first), own(second)).layers
    old, new = pairs(first), pairs(second)
    assert match.agreement == pytest.approx(2 * len(old & new) / (len(old) + len(new)))
    rest = [i for i, name in enumerate(NAMES) if name not in match.regrouped]
    assert rest and pairs(first, rest) == pairs(second, rest)

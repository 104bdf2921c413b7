"""How well a tree's classes agree with people's categories."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from math import comb
from statistics import fmean

from kgcache.names import normalize
from kgcache.trees.tree import Class, Tree

Votes = dict[tuple[int, str], Counter[str]]
"""The categories of the objects in each class, by layer and id."""


def leave_one_out(tree: Tree, categories: Mapping[str, str]) -> float:
    """The share of objects whose category is the commonest among the others of their lowest shared class.

    A tie counts in part. Where classes are sets, each shared member is a vote.
    """
    paths = _paths(tree, categories)
    votes = _votes(paths, categories)
    return fmean(_credit(path, categories[name], votes, voted=True) for name, path in paths.items())


def accuracy(tree: Tree, listed: Mapping[str, str], placed: Iterable[tuple[int, str]]) -> float:
    """Like `leave_one_out`, for unlisted objects, each given as its first-layer class and category. `listed` vote."""
    votes = _votes(_paths(tree, listed), listed)
    return fmean(_credit(tree.classes(leaf), category, votes, voted=False) for leaf, category in placed)


def pair_f1(tree: Tree, categories: Mapping[str, str]) -> float:
    """Over all pairs of objects, the F1 of "same class" against "same category", at the best layer."""
    best = 0.0
    for layer in zip(*_paths(tree, categories).values(), strict=True):
        both = _pairs(zip(layer, categories.values(), strict=True))
        best = max(best, 2 * both / (_pairs(layer) + _pairs(categories.values()) or 1))
    return best


def _paths(tree: Tree, names: Iterable[str]) -> dict[str, list[Class]]:
    return {name: tree.classes(tree.listed[normalize(name)].leaf) for name in names}


def _pairs(groups: Iterable[object]) -> int:
    return sum(comb(size, 2) for size in Counter(groups).values())


def _votes(paths: Mapping[str, list[Class]], categories: Mapping[str, str]) -> Votes:
    votes: Votes = defaultdict(Counter)
    for name, path in paths.items():
        for layer, found in enumerate(path):
            for member in found.ids:
                votes[layer, member][categories[name]] += 1
    return votes


def _credit(path: list[Class], category: str, votes: Votes, voted: bool) -> float:
    """The credit for one object. If it is among the voters, its own votes are taken out first."""
    for layer, found in enumerate(path):
        others = sum((votes[layer, member] for member in found.ids), Counter[str]())
        others[category] -= voted * len(found.ids)
        if most := max(others.values()):
            return (others[category] == most) / list(others.values()).count(most)
    return 0.0

"""How well a tree's classes agree with people's categories."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from math import comb

from kgcache.names import fold
from kgcache.trees.tree import Class, Tree


def leave_one_out(tree: Tree, categories: Mapping[str, str]) -> float:
    """The share of objects whose category is the commonest among the others of their lowest shared class.

    A tie counts in part. Where classes are sets, each shared member is a vote.
    """
    paths = _paths(tree, categories)
    votes: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
    for name, path in paths.items():
        for layer, found in enumerate(path):
            for member in found.ids:
                votes[layer, member][categories[name]] += 1

    right = 0.0
    for name, path in paths.items():
        for layer, found in enumerate(path):
            others = sum((votes[layer, member] for member in found.ids), Counter[str]())
            others[categories[name]] -= len(found.ids)
            if most := max(others.values()):
                winners = [category for category, count in others.items() if count == most]
                right += (categories[name] in winners) / len(winners)
                break
    return right / len(paths)


def pair_f1(tree: Tree, categories: Mapping[str, str]) -> float:
    """Over all pairs of objects, the F1 of "same class" against "same category", at the best layer."""
    best = 0.0
    for layer in zip(*_paths(tree, categories).values(), strict=True):
        both = _pairs(zip(layer, categories.values(), strict=True))
        best = max(best, 2 * both / (_pairs(layer) + _pairs(categories.values()) or 1))
    return best


def _paths(tree: Tree, names: Iterable[str]) -> dict[str, list[Class]]:
    return {name: tree.classes(tree.listed[fold(name)].leaf) for name in names}


def _pairs(groups: Iterable[object]) -> int:
    return sum(comb(size, 2) for size in Counter(groups).values())

"""Classes as clusters of objects with similar profiles, each named by the term that best describes its members.

The basic level, of food, clothing and vehicles, is named first, so that it gets the plainest words.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from kgcache.progress import Progress
from kgcache.sources.conceptnet.linkage import Group, Vector, mean, merge
from kgcache.sources.conceptnet.profiles import Profile
from kgcache.sources.source import BASIC

_COSINES = {1: 0.65, 2: 0.4, BASIC: 0.16, 4: 0.04}  # the least mean cosine within a class of each level
_POWER = 0.6  # Weights are raised to this power, so that far ancestors count too.
_RARITY = 0.3  # The power of a term's inverse frequency. In a list of foods, "food" tells little.
_UNSHARED = 0.3  # How much a term that no other object has counts towards a vector's length.
_FULL = 0.4  # From this weight on, an object counts as a full member of a term's class.
_MOST = 0.7  # The share of a class's members that must have an ancestor for it to become the class's parent.
_LEAST_FIT = 0.25  # An optional class is made only if some name fits it this well.


@dataclass
class Clusters:
    """Classes are identified by their terms. If an object's term also names a class, the two are one node."""

    parents: dict[str, str] = field(default_factory=dict)
    levels: dict[str, int] = field(default_factory=dict)
    members: dict[str, Group] = field(default_factory=dict)


def cluster(
    profiles: Mapping[str, Profile], readability: Callable[[str], float], progress: Progress
) -> Clusters:
    """`readability` gives, from 0 to 1, how well a term reads as the name of a class."""
    vectors, tree, names = _vectors(profiles), Clusters(), _Names(profiles, readability)
    levels = [[[term] for term in profiles]]
    for level in range(1, BASIC + 1):
        progress("Clustering", level, len(_COSINES))
        levels.append(_joined(levels[-1], merge(levels[-1], vectors, _COSINES[level])))

    homes: dict[str, str] = {}
    for group in levels[BASIC]:  # Clusters that get the same name become one class.
        if name := names.best(group, least=0):
            tree.levels[name] = BASIC
            tree.members.setdefault(name, []).extend(group)
            homes |= dict.fromkeys(group, name)
    basic = sorted(tree.members)

    for level in range(BASIC - 1, 0, -1):
        for group in sorted(levels[level], key=len, reverse=True):
            home = homes.get(group[0])
            if home and 1 < len(group) < len(tree.members[home]):
                name = names.best(group, lambda term: tree.parents.get(term, term) == home, tree)  # noqa: B023
                if name and name != home:
                    tree.parents[name], tree.levels[name] = home, level
                    tree.members.setdefault(name, []).extend(group)
                    homes |= dict.fromkeys(group, name)

    groups = [tree.members[name] for name in basic]
    for some in merge(groups, vectors, _COSINES[BASIC + 1]):
        below, group = {basic[at] for at in some}, [term for at in some for term in groups[at]]
        name = names.best(group, below.__contains__, tree) if len(below) > 1 else None
        tree.levels |= dict.fromkeys(below, BASIC + 1)
        # Plants are like food, but not all are food: only a class that the name is true of goes under it.
        if name and (kinds := [k for k in sorted(below - {name}) if names.is_true(name, tree.members[k])]):
            tree.members[name] = [term for kind in [*kinds, name] for term in tree.members.get(kind, ())]
            tree.levels |= dict.fromkeys(kinds, BASIC) | {name: BASIC + 1}
            tree.parents |= dict.fromkeys(kinds, name)
    tree.parents |= {term: home for term, home in homes.items() if term not in tree.levels}
    return tree


def _joined(groups: Sequence[Group], joins: list[list[int]]) -> list[Group]:
    return [[term for at in some for term in groups[at]] for some in joins]


def _vectors(profiles: Mapping[str, Profile]) -> dict[str, Vector]:
    holders = Counter(term for profile in profiles.values() for term in profile)
    mass = mean(list(profiles), _memberships(profiles))
    rarity = {term: math.log(1 + 1 / max(mass[term], 1 / len(profiles))) ** _RARITY for term in holders}
    vectors: dict[str, Vector] = {}
    for own, profile in profiles.items():
        values = {term: weight**_POWER * rarity[term] for term, weight in profile.items()}
        length = math.hypot(*(v if holders[term] > 1 else v * _UNSHARED for term, v in values.items()))
        vectors[own] = {term: value / length for term, value in values.items() if holders[term] > 1}
    return vectors


def _memberships(profiles: Mapping[str, Profile]) -> dict[str, Profile]:
    return {own: {t: min(w / _FULL, 1) for t, w in profile.items()} for own, profile in profiles.items()}


class _Names:
    def __init__(self, profiles: Mapping[str, Profile], readability: Callable[[str], float]) -> None:
        self._readability, self._memberships = readability, _memberships(profiles)
        self._mass = mean(list(profiles), self._memberships)

    def is_true(self, name: str, group: Group) -> bool:
        """Is it among the ancestors of most of the group?"""
        return sum(name in self._memberships[term] for term in group) >= _MOST * len(group)

    def best(
        self,
        group: Group,
        reusable: Callable[[str], bool] = lambda _: True,
        taken: Clusters | None = None,
        least: float = _LEAST_FIT,
    ) -> str | None:
        """The term that describes most of the group and few others. Ties go to the commonest, then the nearest.

        A term that already names a class in `taken` is considered only if it is `reusable`.
        """
        holders = Counter(term for member in group for term in self._memberships[member])
        # A member's own term can name the class only if another member is of that kind.
        holders.subtract(group)
        fits: dict[str, float] = {}
        for term, share in mean(group, self._memberships).items():
            if holders[term] and (not taken or term not in taken.levels or reusable(term)):
                precision = share * len(group) / (self._mass[term] * len(self._memberships))
                fits[term] = share * (precision**0.3 if len(group) > 1 else 1) * self._readability(term)
        name = min(fits, key=lambda term: (-round(fits[term], 9), -round(self._mass[term], 9)), default=None)
        return name if name and fits[name] >= least else None

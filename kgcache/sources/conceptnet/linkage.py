"""Average-linkage clustering of sparse vectors by cosine, in time linear in their number."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

Vector = Mapping[str, float]
Group = list[str]

BLOCK = 1_500
"""The most groups that are all compared. More are first sorted by their main features, and split into blocks."""


def merge(groups: Sequence[Group], vectors: Mapping[str, Vector], least: float) -> list[list[int]]:
    """Join groups while the mean cosine between two groups' members is at least `least`, and return their indices.

    `vectors` are of unit length, so that mean is the dot product of the groups' means.
    """
    means = [mean(group, vectors) for group in groups]
    order = list(range(len(groups)))
    if len(order) > BLOCK:
        holders = Counter(feature for vector in means for feature in vector)
        order.sort(key=lambda at: sorted(means[at], key=lambda f: -means[at][f] * holders[f] ** 0.5)[:3])
    joined = []
    for block in np.array_split(order, -(-len(order) // BLOCK)) if order else ():
        sizes = [len(groups[at]) for at in block]
        found = _agglomerate(_similarities([means[at] for at in block]), sizes, least)
        joined += [sorted(block[some].tolist()) for some in found]
    return sorted(joined)


def mean(group: Group, vectors: Mapping[str, Vector]) -> Vector:
    total: dict[str, float] = defaultdict(float)
    for member in group:
        for feature, value in vectors[member].items():
            total[feature] += value / len(group)
    return total


def _similarities(vectors: Sequence[Vector]) -> NDArray[np.float64]:
    """Add one feature at a time. A matrix product would round differently on other machines, and change ties."""
    holders = defaultdict(list)
    for at, vector in enumerate(vectors):
        for feature in vector:
            holders[feature].append(at)
    table = np.zeros((len(vectors), len(vectors)))
    for feature, rows in holders.items():
        if len(rows) > 1:
            values = [vectors[at][feature] for at in rows]
            table[np.ix_(rows, rows)] += np.outer(values, values)
    np.fill_diagonal(table, -np.inf)
    return table


def _agglomerate(table: NDArray[np.float64], sizes: list[int], least: float) -> list[list[int]]:
    """The nearest-neighbour chain algorithm: follow nearest neighbours to a mutual pair, and join it."""
    active = {at: [at] for at in range(len(sizes))}
    done, chain = [], list[int]()
    while active:
        chain = chain or [next(iter(active))]
        last = chain[-1]
        nearest = int(table[last].argmax())
        if table[last, nearest] < least:  # Later joins only average cosines, so none can come nearer.
            done.append(active.pop(chain.pop()))
        elif len(chain) > 1 and table[last, chain[-2]] >= table[last, nearest]:
            other, chain = chain[-2], chain[:-2]
            size = sizes[last] + sizes[other]
            table[other] = table[:, other] = (sizes[last] * table[last] + sizes[other] * table[other]) / size
            sizes[other] = size
            active[other] += active.pop(last)
        else:
            chain.append(nearest)
            continue
        table[:, last] = -np.inf
    return done

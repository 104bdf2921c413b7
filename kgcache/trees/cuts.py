"""Nested cuts, chosen by information."""

from heapq import heapify, heappop, heappush
from math import log2

from kgcache.trees.draft import Draft


def informative_cuts(draft: Draft, homes: dict[str, int], most: int) -> dict[str, int]:
    sizes = draft.sizes(homes)
    total = sizes[draft.root]
    if not total or most == 1:
        return {draft.root: 1}
    value = {id: log2((total + 1) / size) for id, size in sizes.items()}
    free, chosen = dict(sizes), {draft.root}

    def above(id: str) -> str:
        return next(node for node in draft.path(id) if node in chosen)

    def gain(id: str) -> float:
        return free[id] * (value[id] - value[above(id)])

    def mass(n: int) -> float:
        return n * log2(n) if n else 0.0

    heap = [(-gain(id), id) for id in sizes if id != draft.root]
    heapify(heap)
    order, entropy = [], 0.0
    while heap:
        stale, id = heappop(heap)
        now = gain(id)
        if now <= 0:
            continue
        if now < -stale:
            heappush(heap, (-now, id))
            continue
        up = above(id)
        entropy += (mass(free[up]) - mass(free[id]) - mass(free[up] - free[id])) / total
        for node in draft.path(draft.parent(id)):
            free[node] -= free[id]
            if node == up:
                break
        chosen.add(id)
        order.append((id, entropy))
    raw = {id: most - 1 - int(h / (entropy + 1e-9) * most) for id, h in order}
    levels = sorted({top for top in raw.values() if top > 0})
    return {id: levels.index(top) + 1 for id, top in raw.items() if top > 0} | {draft.root: len(levels) + 1}

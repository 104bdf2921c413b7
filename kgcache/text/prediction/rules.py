"""Stating in words the rule that the examples follow: "dirty clothing → hamper; food → fridge".

Rules are compared by the code length that the analysis uses: log₂ K bits for each clause, and for each
exception the bits that say which sample it is and which label it has.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import log2

from msgspec import Struct

from kgcache.pacing import paced
from kgcache.text.prediction.examples import Labelled
from kgcache.text.prediction.reader import Reading
from kgcache.trees.measuring.bits import rule_bits

_SHOWN = 50  # clauses, and as many exceptions
_ANYTHING = "anything else"


class Rule(Struct):
    """Clauses, of which the first that fits an object decides, and the samples that they get wrong."""

    text: str
    bits: float
    clauses: int
    exceptions: int
    layer: int | None = None
    """Set if the rule is a table of one layer's classes. Otherwise it draws on all layers, and on words."""


class _Clause(Struct, gc=False):
    condition: str
    label: int
    names: list[int]
    """The positions of the names that it decides."""


def find_rules(labelled: Labelled, names: Sequence[Reading], depth: int) -> list[Rule]:
    """The rule that a search finds and, if it makes exceptions, each layer's table. The shortest is first."""
    clauses: list[_Clause] = []
    undecided = list(range(len(names)))
    while undecided:
        found, undecided = _search(labelled, names, undecided, depth)
        clauses += found
    rules = [_rule(labelled, clauses)]
    if rules[0].exceptions:
        rules += [_rule(labelled, _table(labelled, names, layer), layer) for layer in range(1, depth + 1)]
    distinct = {rule.text: rule for rule in rules}
    return sorted(distinct.values(), key=lambda rule: rule.bits)


def _search(
    labelled: Labelled, names: Sequence[Reading], positions: list[int], depth: int
) -> tuple[list[_Clause], list[int]]:
    """Clauses for the names at `positions`, and the names that none of them fits.

    It keeps putting in front the clause that corrects the most samples, until none corrects any.
    """
    # There are so many words that one of them would fit any few exceptions by chance.
    least = max(2.0, log2(len(names)) / 2)
    heap, previous = [], None
    for (word, layer, condition), members in paced(_conditions(names, positions, depth, least).items()):
        if members != previous:  # A class often has the same members as the one below it.
            previous, (label, count, total) = members, _commonest(labelled, members)
        # Of equal gains, the clause with fewer errors wins, then one without a word, then the narrower.
        heap.append((-count, total - count, word, layer, condition, label, count, members))
    heapq.heapify(heap)

    right = dict.fromkeys(positions, 0)  # How many of each name's samples the rule gets right so far.
    deciding = dict.fromkeys(positions, -1)
    chosen: list[tuple[str, int]] = []
    while heap:
        promised, errors, word, layer, condition, label, count, members = heapq.heappop(heap)
        gain = count - sum(map(right.__getitem__, members))
        if gain < (least if word else 1):
            continue
        if gain < -promised:
            heapq.heappush(heap, (-gain, errors, word, layer, condition, label, count, members))
            continue
        for position in members:
            right[position], deciding[position] = labelled.tallies[position].get(label, 0), len(chosen)
        chosen.append((condition, label))

    decided = defaultdict(list)
    for position, clause in deciding.items():
        decided[clause].append(position)
    undecided = decided.pop(-1, [])
    return [_Clause(*chosen[clause], decided[clause]) for clause in sorted(decided, reverse=True)], undecided


def _conditions(
    names: Sequence[Reading], positions: list[int], depth: int, least: float
) -> dict[tuple[bool, int, str], list[int]]:
    """The names that meet each condition, by whether it needs a word, its class's layer, and its wording."""
    members, holders = defaultdict(list, {(False, depth, _ANYTHING): positions}), defaultdict(list)
    for position in paced(positions):
        name = names[position]
        for layer, class_ in enumerate(name.classes.labels, 1):
            members[False, layer, class_].append(position)
        for word in name.words:
            holders[word].append(position)
    for word, holding in paced(holders.items()):
        if len(holding) < least:
            continue
        for position in holding:
            if word == names[position].words[-1]:
                members[True, 0, word].append(position)
                continue
            members[True, depth, f"{word} things"].append(position)
            for layer, class_ in enumerate(names[position].classes.labels, 1):
                members[True, layer, f"{word} {class_}"].append(position)
    return members


def _table(labelled: Labelled, names: Sequence[Reading], layer: int) -> list[_Clause]:
    members = defaultdict(list)
    for position, name in enumerate(paced(names)):
        classes = name.classes.labels
        members[classes[layer - 1] if layer <= len(classes) else _ANYTHING].append(position)
    ordered = sorted(members, key=lambda class_: (class_ == _ANYTHING, -len(members[class_]), class_))
    return [_Clause(class_, _commonest(labelled, members[class_])[0], members[class_]) for class_ in ordered]


def _commonest(labelled: Labelled, positions: Iterable[int]) -> tuple[int, int, int]:
    """The commonest label of some names, the number of their samples that have it, and the number of all."""
    counts: dict[int, int] = {}
    best = most = total = 0
    for position in positions:
        for label, count in labelled.tallies[position].items():
            total += count
            counts[label] = count = counts.get(label, 0) + count
            if count > most:
                best, most = label, count
    return best, most, total


def _rule(labelled: Labelled, clauses: Sequence[_Clause], layer: int | None = None) -> Rule:
    labels = labelled.labels
    wrong = {
        f"{labelled.names[position]} → {labels[label]}": count
        for clause in clauses
        for position in clause.names
        for label, count in labelled.tallies[position].items()
        if label != clause.label
    }
    text = _listed([f"{clause.condition} → {labels[clause.label]}" for clause in clauses], "; ")
    if exceptions := sum(wrong.values()):
        text += f"; except {_listed(sorted(wrong), ', ')}"
    bits = rule_bits(len(clauses) * log2(len(labels)), exceptions, labelled.samples, len(labels))
    return Rule(text, round(bits, 6), len(clauses), exceptions, layer)


def _listed(items: Sequence[str], separator: str) -> str:
    more = [f"and {len(items) - _SHOWN:,} more"] if len(items) > _SHOWN else []
    return separator.join([*items[:_SHOWN], *more])

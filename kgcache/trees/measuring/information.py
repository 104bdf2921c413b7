"""What each layer is worth, in bits, for predicting the labels of some samples."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from math import log2

from msgspec import Struct

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.pacing import paced
from kgcache.trees.measuring import bits
from kgcache.trees.tree import Tree

DELTA = 0.05
"""Occam bounds hold with probability 1 − DELTA."""


class LayerAnalysis(Struct, frozen=True):
    layer: int
    """0 is the samples themselves."""
    classes: int
    """How many classes the samples fall into."""
    entropy: float
    entropy_drop: float
    """The bits that this layer abstracts away from the one below."""
    mutual_information: float
    fano_floor: float
    prequential_bits: float
    exceptions: int
    """Samples whose label is not the commonest of their class."""
    rule_bits: float
    occam_bound: float
    vacuous: bool
    """The bound is no better than always guessing the commonest label."""
    samples_for_10_percent: int
    """How many samples a rule of this length must fit for a bound of 10%."""


class Disagreement(Struct, frozen=True):
    """A sample whose label is not the commonest of its class, at the layer to use."""

    sample: str
    label: str
    phi: str
    expected: str
    count: int


class Analysis(Struct, frozen=True):
    tree: str
    samples: int
    labels: int
    label_entropy: float
    baseline_error: float
    """The error of always guessing the commonest label."""
    delta: float
    layers: list[LayerAnalysis]
    best_layer: int
    """The layer to use. It has the shortest prequential code, and a tie goes to the higher layer."""
    disagreements: list[Disagreement]
    unabstracted: list[str]
    """Samples in which the tree finds no object, so that no layer changes them."""


def judge_layers(
    tree: Tree,
    samples: Sequence[tuple[str, str]],
    views_of: Callable[[Sequence[str]], dict[str, list[str]]],
) -> Analysis:
    """Judge each layer on (object or state, label) samples. `views_of` gives s₀, φ₁ … φₙ of each."""
    if not samples:
        raise InvalidInput("There is nothing to analyse: give at least one [object or state, label] pair.")
    limits.check(len(samples), limits.MENTIONS, "samples")
    samples = merge_label_spellings(samples)
    ordered = sorted(Counter(samples).items())
    views = views_of(sorted({text for text, _ in samples}))
    labels = Counter(label for _, label in samples)

    tables: list[dict[str, Counter[str]]] = []
    layers: list[LayerAnalysis] = []
    for layer in range(tree.depth + 1):
        tables.append(defaultdict(Counter))
        for (text, label), count in paced(ordered):
            tables[layer][views[text][layer]][label] += count
        layers.append(_judge(list(tables[layer].values()), labels, layers[-1] if layers else None))

    best = min(layers, key=lambda row: (round(row.prequential_bits, 6), -row.layer)).layer
    rule = {phi: min(seen, key=lambda y: (-seen[y], -labels[y], y)) for phi, seen in tables[best].items()}
    return Analysis(
        tree=tree.id,
        samples=len(samples),
        labels=len(labels),
        label_entropy=bits.entropy(sorted(labels.values())),
        baseline_error=1 - max(labels.values()) / len(samples),
        delta=DELTA,
        layers=layers,
        best_layer=best,
        disagreements=[
            Disagreement(text, label, views[text][best], rule[views[text][best]], count)
            for (text, label), count in ordered
            if label != rule[views[text][best]]
        ],
        unabstracted=[text for text, view in views.items() if len(set(view)) == 1],
    )


def merge_label_spellings(samples: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Give labels such as "Fridge." and "fridge" their commonest spelling. `normalize` would also merge -1 and 1."""
    counts = Counter(label for _, label in samples)
    keys = {
        label: " ".join(unicodedata.normalize("NFKC", label).casefold().split()).removesuffix(".")
        for label in counts
    }
    commonest = {keys[label]: label for label in sorted(counts, key=lambda label: (counts[label], label))}
    return [(text, commonest[keys[label]]) for text, label in samples]


def _judge(
    classes: Sequence[Counter[str]], labels: Counter[str], below: LayerAnalysis | None
) -> LayerAnalysis:
    n, k = labels.total(), len(labels)
    entropy = bits.entropy([seen.total() for seen in classes])
    uncertainty = sum(seen.total() / n * bits.entropy(seen.values()) for seen in classes)
    exceptions = n - sum(max(seen.values()) for seen in classes)
    rule = bits.rule_bits(len(classes) * log2(k), exceptions, n, k)
    bound = bits.occam_bound(rule, n, DELTA)
    return LayerAnalysis(
        layer=below.layer + 1 if below else 0,
        classes=len(classes),
        entropy=entropy,
        entropy_drop=below.entropy - entropy if below else 0.0,
        mutual_information=max(bits.entropy(sorted(labels.values())) - uncertainty, 0.0),
        fano_floor=bits.fano_floor(uncertainty, k),
        prequential_bits=bits.prequential_bits((seen.values() for seen in classes), k),
        exceptions=exceptions,
        rule_bits=rule,
        occam_bound=bound,
        vacuous=bound >= 1 - max(labels.values()) / n,
        samples_for_10_percent=bits.samples_needed(rule, 0.1, DELTA),
    )

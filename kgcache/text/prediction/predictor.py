"""Putting the parts together: read the names, fit, calibrate, and explain each answer."""

from collections.abc import Iterator, Sequence

import numpy as np

from kgcache.lexicon import Lexicon
from kgcache.pacing import paced
from kgcache.sources.encoder.model import Encoder, Vectors
from kgcache.text.abstractor import Abstractor
from kgcache.text.prediction import calibration
from kgcache.text.prediction.answers import Prediction, Reason, Support
from kgcache.text.prediction.examples import Labelled, Neighbours
from kgcache.text.prediction.features import GROUPS, Reading, read_names
from kgcache.text.prediction.regression import ENCODED, PLAIN, Fit, Floats, Indices, Weights, similarities

EXACT = 256
"""Up to this many distinct examples, all are used at once. Past it, each object is fitted on its neighbours."""

_BATCH = 128  # objects in one fit
_HELD_OUT = 256  # examples that calibrate the fits on neighbours
_NAMED_LABELS = 100  # With more labels than this, their own names are not read.
_SUPPORTS = 3
_NOVEL = {False: 0.1, True: 0.2}  # The least resemblance that is not novel, without and with the encoder.
_WORDS = GROUPS.index("words")  # The groups before this one are WordNet's.


class Predictor:
    """What has been learned from some samples. An object's answer does not depend on the other objects."""

    def __init__(
        self,
        abstractor: Abstractor,
        lexicon: Lexicon,
        labelled: Labelled,
        encoder: Encoder | None,
        weights: Weights | None = None,
    ) -> None:
        self._abstractor, self._lexicon, self._labelled, self._encoder = (
            abstractor,
            lexicon,
            labelled,
            encoder,
        )
        self._weights = weights or (ENCODED if encoder else PLAIN)
        self._layers = abstractor.tree.depth - 1
        self._is_exact = max(len(labelled.names), len(labelled.labels)) <= EXACT
        is_named = self._is_exact and len(labelled.labels) <= _NAMED_LABELS
        self.examples = self._read(labelled.names)
        self._label_names = self._read(labelled.labels) if is_named else []
        self._vectors = self._encode(self.examples)
        self._neighbours = Neighbours(self.examples, self._vectors)
        self._sharpness: float | None = None

    def predict(self, objects: Sequence[str], listed: int) -> Iterator[Prediction]:
        """Each object's answer, with the probabilities of the `listed` likeliest labels."""
        readings, size = self._read(objects), _BATCH if self._is_exact else 1
        for start in paced(range(0, len(objects), size)):
            yield from self._answers(objects[start : start + size], readings[start : start + size], listed)

    def _read(self, names: Sequence[str]) -> list[Reading]:
        return read_names(self._abstractor, self._lexicon, names)

    def _encode(self, names: Sequence[Reading]) -> Vectors | None:
        return self._encoder.encode([name.description for name in names]) if self._encoder else None

    def _fit(self, objects: Sequence[Reading], without: int | None = None) -> "_Scored":
        """The regression on all examples, or else on the neighbours of the one object."""
        others = [*objects, *self._label_names]
        vectors = self._encode(others)
        if self._is_exact:
            positions = list(range(len(self.examples)))
        else:
            positions = self._neighbours.of(objects[0], None if vectors is None else vectors[0], without)
        if vectors is not None and self._vectors is not None:
            vectors = np.concatenate([self._vectors[positions], vectors])
        shared = similarities([*map(self.examples.__getitem__, positions), *others], self._layers, vectors)
        return _Scored(self._labelled, positions, shared, len(objects), self._weights)

    def _held_out(self, exact: "_Scored") -> Iterator[tuple[Floats, Floats]]:
        """For some examples, what the others add to the base rates, and their true labels."""
        labelled, count = self._labelled, len(self.examples)
        if self._is_exact:
            # Without an example its own label is rarer, which is no evidence against that label.
            yield exact.fit.leave_one_out() + exact.fit.targets / max(count - 1, 1), exact.shares
            return
        for position in paced(range(min(count, _HELD_OUT) if count > 1 else 0)):
            numbers, shares = labelled.shares([position])
            truth = np.zeros((1, len(labelled.labels)))
            truth[:, numbers] = shares
            yield self._fit([self.examples[position]], without=position).additions, truth

    def _probabilities(self, scored: "_Scored", readings: Sequence[Reading], resemblance: Floats) -> Floats:
        labelled, rates = self._labelled, self._labelled.base_rates
        if self._sharpness is None:
            self._sharpness = calibration.sharpness(rates, self._held_out(scored), len(self.examples))
        # The less a novel object resembles any example, the less the examples count.
        trust = np.minimum(resemblance / _NOVEL[bool(self._encoder)], 1)[:, None]
        additions = trust * (scored.additions - scored.named) + scored.named
        found = calibration.probabilities(rates, self._sharpness * calibration.evidence(rates, additions))
        for row, reading in enumerate(readings):
            if (position := labelled.positions.get(reading.key)) is not None:
                # The model's probabilities count as one more sample of an object that has been seen.
                tally = labelled.tallies[position]
                found[row, list(tally)] += list(tally.values())
                found[row] /= found[row].sum()
        return found.round(9)  # so that a tie is not broken by rounding error

    def _answers(
        self, objects: Sequence[str], readings: Sequence[Reading], listed: int
    ) -> Iterator[Prediction]:
        labelled, scored, rows = self._labelled, self._fit(readings), np.arange(len(objects))
        resemblance = scored.fit.likeness.max(axis=1).clip(0, 1)
        probabilities = self._probabilities(scored, readings, resemblance)
        ranked = (-probabilities).argsort(axis=1, kind="stable")[:, :listed]
        likeliest = probabilities[rows[:, None], ranked].tolist()
        reasons = scored.reasons(ranked[:, 0], self._layers, readings)
        least = _NOVEL[bool(self._encoder)]
        for name, reading, numbers, chances, likeness, reason in zip(
            objects, readings, ranked.tolist(), likeliest, resemblance.round(6).tolist(), reasons, strict=True
        ):
            labels = list(map(labelled.labels.__getitem__, numbers))
            classes = [class_.label for class_ in reading.classes]
            by_label = dict(zip(labels, chances, strict=True))
            yield Prediction(name, labels[0], by_label, likeness < least, likeness, classes, reason)


class _Scored:
    """A fit on the examples at `positions`, which may have only some of the labels, with scores for all labels."""

    def __init__(
        self, labelled: Labelled, positions: list[int], shared: Floats, objects: int, weights: Weights
    ) -> None:
        self._labelled, self._positions, rates = labelled, positions, labelled.base_rates
        self._numbers, self.shares = labelled.shares(positions)
        self.fit = Fit(shared, self.shares - rates[self._numbers], objects, weights)
        learned, self.named = self.fit.scores()
        self.additions: Floats = learned + self.named
        """(object, label). What the fit adds to each base rate."""
        if len(self._numbers) < len(rates):  # Every neighbour counts against a label that none of them has.
            self.additions = -self.fit.influence.sum(axis=1, keepdims=True) * rates
            self.additions[:, self._numbers] = learned
            self.named = np.zeros_like(self.additions)

    def reasons(self, labels: Indices, layers: int, readings: Sequence[Reading]) -> Iterator[Reason]:
        """Why each object scores as it does for its one of `labels`."""
        labelled, rows, rates = self._labelled, np.arange(len(labels)), self._labelled.base_rates[labels]
        shares = self.shares @ np.equal.outer(self._numbers, labels)
        parts, named = self.fit.parts(shares - rates), self.named[rows, labels]
        scores = rates + self.additions[rows, labels]
        table = np.column_stack([scores, scores - named - parts.sum(axis=1), named, parts]).round(9).tolist()
        support = (self.fit.influence * (self.fit.likeness > 0) * (shares - rates).clip(0).T).round(9)
        strongest = (-support).argsort(axis=1, kind="stable")[:, :_SUPPORTS]
        names = [labelled.names[position] for position in self._positions]
        for reading, (score, baseline, label_name, *part), examples, weights in zip(
            readings, table, strongest.tolist(), support[rows[:, None], strongest].tolist(), strict=True
        ):
            position = labelled.positions.get(reading.key)
            yield Reason(
                score,
                baseline,
                part[len(GROUPS) : len(GROUPS) + layers],
                sum(part[:_WORDS]),
                sum(part[_WORDS : len(GROUPS)]),
                sum(part[len(GROUPS) + layers :], 0.0),
                label_name,
                [
                    Support(names[at], weight)
                    for at, weight in zip(examples, weights, strict=True)
                    if weight > 0
                ],
                0 if position is None else sum(labelled.tallies[position].values()),
            )

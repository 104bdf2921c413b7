"""Putting the parts together: fit, calibrate, and explain each answer."""

from collections.abc import Iterator, Sequence

import numpy as np

from kgcache.pacing import paced
from kgcache.sources.encoder.model import Encoder, Vectors
from kgcache.text.prediction import calibration
from kgcache.text.prediction.answers import Prediction
from kgcache.text.prediction.examples import Labelled, Neighbours
from kgcache.text.prediction.reader import Reading, embed
from kgcache.text.prediction.regression import ENCODED, PLAIN, Floats, similarities
from kgcache.text.prediction.scores import Scores

EXACT = 256
"""Up to this many distinct examples, all are used at once. Past it, each object is fitted on its neighbours."""

_BATCH = 128  # objects in one fit
_HELD_OUT = 256  # examples that calibrate the fits on neighbours
_NAMED_LABELS = 100  # With more labels than this, their own names are not read.
_NOVEL = {False: 0.18, True: 0.23}  # The least resemblance that is not novel, without and with the encoder.


def labels_to_read(labelled: Labelled) -> list[str]:
    """The labels whose own names count as evidence. They are all of them, or in a large request none."""
    return labelled.labels if len(labelled.names) <= EXACT and len(labelled.labels) <= _NAMED_LABELS else []


class Predictor:
    """What has been learned from some samples. An object's answer does not depend on the other objects.

    `examples` are the readings of `labelled.names`, and `label_names` those of `labels_to_read`.
    """

    def __init__(
        self,
        labelled: Labelled,
        examples: Sequence[Reading],
        label_names: Sequence[Reading],
        layers: int,
        encoder: Encoder | None,
    ) -> None:
        self._labelled, self._examples, self._label_names = labelled, examples, label_names
        self._layers, self._encoder, self._weights = layers, encoder, ENCODED if encoder else PLAIN
        self._is_exact = max(len(labelled.names), len(labelled.labels)) <= EXACT
        self._vectors = self._encode(examples)
        self._neighbours = Neighbours(examples, self._vectors)
        self._sharpness: float | None = None  # It is found with the first fit.

    def predict(
        self, objects: Sequence[str], readings: Sequence[Reading], listed: int
    ) -> Iterator[Prediction]:
        """Each object's answer, with the probabilities of the `listed` likeliest labels."""
        size = _BATCH if self._is_exact else 1
        for start in paced(range(0, len(objects), size)):
            yield from self._answers(objects[start : start + size], readings[start : start + size], listed)

    def _encode(self, names: Sequence[Reading]) -> Vectors | None:
        return embed(self._encoder, names) if self._encoder else None

    def _fit(self, objects: Sequence[Reading], without: int | None = None) -> Scores:
        """The regression on all examples, or else on the neighbours of the one object."""
        others = [*objects, *self._label_names]
        vectors = self._encode(others)
        if self._is_exact:
            positions = list(range(len(self._examples)))
        else:
            positions = self._neighbours.of(objects[0], None if vectors is None else vectors[0], without)
        if vectors is not None and self._vectors is not None:
            vectors = np.concatenate([self._vectors[positions], vectors])
        shared = similarities([*map(self._examples.__getitem__, positions), *others], self._layers, vectors)
        return Scores(self._labelled, positions, shared, len(objects), self._weights)

    def _held_out(self, exact: Scores) -> Iterator[tuple[Floats, Floats]]:
        """For some examples, what the others add to the base rates, and their true labels."""
        labelled, count = self._labelled, len(self._examples)
        if self._is_exact:
            # Without an example its own label is rarer, which is no evidence against that label.
            yield exact.fit.leave_one_out() + exact.fit.targets / max(count - 1, 1), exact.shares
            return
        for position in paced(range(min(count, _HELD_OUT) if count > 1 else 0)):
            numbers, shares = labelled.shares([position])
            truth = np.zeros((1, len(labelled.labels)))
            truth[:, numbers] = shares
            yield self._fit([self._examples[position]], without=position).additions, truth

    def _probabilities(self, scores: Scores, readings: Sequence[Reading], resemblance: Floats) -> Floats:
        labelled, rates = self._labelled, self._labelled.base_rates
        if self._sharpness is None:
            self._sharpness = calibration.sharpness(rates, self._held_out(scores), len(self._examples))
        # The examples count less and less for an object that is far from resembling any of them.
        trust = np.minimum(2 * resemblance / _NOVEL[bool(self._encoder)], 1)[:, None]
        additions = trust * (scores.additions - scores.named) + scores.named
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
        labels, scores, least = self._labelled.labels, self._fit(readings), _NOVEL[bool(self._encoder)]
        resemblance = np.minimum(scores.fit.likeness.max(axis=1, initial=0), 1)
        probabilities = self._probabilities(scores, readings, resemblance)
        ranked = (-probabilities).argsort(axis=1, kind="stable")[:, :listed]
        reasons = scores.reasons(ranked[:, 0], self._layers, readings)
        rows = zip(ranked.tolist(), probabilities.tolist(), resemblance.round(6).tolist(), strict=True)
        for name, reading, reason, (numbers, chances, likeness) in zip(
            objects, readings, reasons, rows, strict=True
        ):
            by_label = {labels[number]: chances[number] for number in numbers}
            classes = [*reading.classes.labels]
            yield Prediction(name, labels[numbers[0]], by_label, likeness < least, likeness, classes, reason)

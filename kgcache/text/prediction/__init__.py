"""Predicting the labels of objects from a few labelled examples.

`reader` and `features` turn a name into a sparse vector. `regression` scores the labels, `calibration` turns the
scores into probabilities, and `scores` explains them. `predictor` joins these, and `rules` sums up the examples.
"""

from collections.abc import Sequence

from msgspec import json

from kgcache import limits
from kgcache.lexicon import ENGLISH, Lexicon
from kgcache.sources.encoder.model import Encoder
from kgcache.text.abstractor import Abstractor
from kgcache.text.prediction.answers import Prediction, Predictions
from kgcache.text.prediction.examples import Labelled
from kgcache.text.prediction.predictor import Predictor, labels_to_read
from kgcache.text.prediction.reader import read_names
from kgcache.text.prediction.rules import find_rules
from kgcache.trees.measuring.information import merge_label_spellings


def predict(
    abstractor: Abstractor,
    samples: Sequence[tuple[str, str]],
    objects: Sequence[str],
    encoder: Encoder | None = None,
    lexicon: Lexicon = ENGLISH,
) -> Predictions:
    """Learn from (object, label) samples, and label each of `objects`. `Question` checks a user's input."""
    tree, labelled = abstractor.tree, Labelled(merge_label_spellings(samples))
    asked = list(dict.fromkeys(objects))
    # Names are read fastest all together.
    readings = read_names(abstractor, lexicon, [*labelled.names, *asked, *labels_to_read(labelled)])
    examples, others = readings[: len(labelled.names)], readings[len(labelled.names) :]

    # Half of a reply may be probabilities, each of which takes its label's bytes in JSON and up to 14 more.
    longest = max(map(len, map(json.encode, labelled.labels))) + 14
    listed = max(1, min(len(labelled.labels), limits.REPLY_BYTES // 2 // longest // max(len(objects), 1)))
    answers: dict[str, Prediction] = {}
    if asked:  # The rule alone needs no fit, and nothing encoded.
        predictor = Predictor(labelled, examples, others[len(asked) :], tree.depth - 1, encoder)
        answers.update(zip(asked, predictor.predict(asked, others[: len(asked)], listed), strict=True))
    return Predictions(
        tree=tree.id,
        linker=lexicon.version,
        encoder=encoder is not None,
        labels=len(labelled.labels),
        labels_listed=listed,
        predictions=[answers[name] for name in objects],
        rules=find_rules(labelled, examples, tree.depth),
    )

"""Predicting the labels of objects from a few labelled examples."""

from collections.abc import Sequence

from kgcache import limits
from kgcache.lexicon import ENGLISH, Lexicon
from kgcache.sources.encoder.model import Encoder
from kgcache.text.abstractor import Abstractor
from kgcache.text.prediction.answers import Predictions
from kgcache.text.prediction.examples import Labelled
from kgcache.text.prediction.predictor import Predictor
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
    labelled = Labelled(merge_label_spellings(samples))
    predictor, distinct = Predictor(abstractor, lexicon, labelled, encoder), list(dict.fromkeys(objects))
    # A label takes its own bytes and up to 16 more, for its probability.
    longest = max(len(label.encode()) for label in labelled.labels) + 16
    listed = max(1, min(len(labelled.labels), limits.REPLY_BYTES // 2 // longest // max(len(objects), 1)))
    answers = dict(zip(distinct, predictor.predict(distinct, listed), strict=True))
    return Predictions(
        tree=abstractor.tree.id,
        linker=lexicon.version,
        encoder=encoder is not None,
        labels=len(labelled.labels),
        labels_listed=listed,
        predictions=[answers[name] for name in objects],
        rules=find_rules(labelled, predictor.examples, abstractor.tree.depth),
    )

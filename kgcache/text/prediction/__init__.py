"""Predicting the labels of objects from a few labelled examples."""

from collections.abc import Sequence
from threading import Lock

from cachetools import LRUCache

from kgcache import limits
from kgcache.lexicon import ENGLISH, Lexicon
from kgcache.sources.encoder.model import Encoder
from kgcache.text.abstractor import Abstractor
from kgcache.text.prediction.answers import Prediction, Predictions
from kgcache.text.prediction.features import read_names
from kgcache.text.prediction.predictor import Predictor

# An agent sends the same few examples at every step, so what was learned from them is kept, with its last answers.
_FEW = 64  # samples, or objects
_kept = LRUCache[object, tuple[Predictor, dict[str, Prediction]]](maxsize=64)  # Each takes less than 1 MB.
_lock = Lock()


def predict(
    abstractor: Abstractor,
    samples: Sequence[tuple[str, str]],
    objects: Sequence[str],
    encoder: Encoder | None = None,
    lexicon: Lexicon = ENGLISH,
) -> Predictions:
    """Learn from (object, label) samples, and label each of `objects`. `Question` checks a user's input."""
    key = (abstractor.tree.id, encoder, *samples) if max(len(samples), len(objects)) <= _FEW else None
    with _lock:
        kept = _kept.get(key)
    predictor, earlier = kept or (Predictor(abstractor, lexicon, samples, encoder), {})

    # Half of a reply may be probabilities, each of which takes its label's bytes and up to 16 more.
    longest = max(len(label.encode()) for label in predictor.labels) + 16
    listed = max(1, min(len(predictor.labels), limits.REPLY_BYTES // 2 // longest // max(len(objects), 1)))
    answers = {name: earlier[name] for name in objects if name in earlier}
    new = [name for name in dict.fromkeys(objects) if name not in answers]
    answers.update(
        zip(new, predictor.predict(new, read_names(abstractor, lexicon, new), listed), strict=True)
    )
    if key:
        with _lock:
            _kept[key] = predictor, answers
    return Predictions(
        tree=abstractor.tree.id,
        linker=lexicon.version,
        encoder=encoder is not None,
        labels=len(predictor.labels),
        labels_listed=listed,
        predictions=[answers[name] for name in objects],
        rules=predictor.rules,
    )

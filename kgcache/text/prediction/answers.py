"""What a prediction returns."""

from msgspec import Struct

from kgcache.text.prediction.rules import Rule


class Support(Struct, gc=False):
    """An example that has the predicted label."""

    object: str
    weight: float
    """What it adds to the label's score."""


class Reason(Struct, gc=False):
    """The predicted label's score, and the parts that add up to it: `baseline` to `label_name`."""

    score: float
    baseline: float
    """What the label would score for an object that shares nothing with any example."""
    layers: list[float]
    """The share of the object's class at each layer below the root."""
    wordnet: float
    """The share of WordNet's ancestors and definitions."""
    words: float
    """The share of the name's own words and spelling."""
    encoder: float
    label_name: float
    """The share of the likeness between the object and the label's own name, as with "fruit bowl"."""
    examples: list[Support]
    """Those that the score leans on most."""
    times_seen: int
    """How many samples are of this very object. Their labels outweigh the score."""


class Prediction(Struct, gc=False):
    object: str
    label: str
    probabilities: dict[str, float]
    """By label, the likeliest first."""
    novel: bool
    """The object resembles no example, so its label is little more than a guess."""
    resemblance: float
    """To the example that is most like it, from 0 to 1."""
    classes: list[str]
    """The object's class at each layer, as far as it is not the root."""
    reason: Reason


class Predictions(Struct):
    tree: str
    linker: int
    encoder: bool
    labels: int
    labels_listed: int
    """How many are in each `probabilities`. It is all of them, unless the reply would then be too large."""
    predictions: list[Prediction]
    """In the order of the objects."""
    rules: list[Rule]
    """Summaries of the samples, shortest first. Predictions come from the scores, which see more than a rule."""

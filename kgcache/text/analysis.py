"""What each layer is worth for labelled objects, or for labelled texts as a policy would see them."""

from collections.abc import Mapping, Sequence
from functools import partial

from kgcache import limits
from kgcache.lexicon import ENGLISH, Lexicon
from kgcache.names import normalize
from kgcache.text.abstractor import Abstractor
from kgcache.trees.information import Analysis, judge_layers
from kgcache.trees.scores import accuracy
from kgcache.trees.tree import ROOT, Tree

__all__ = ["Analysis", "analyze", "held_out"]


def analyze(tree: Tree, samples: Sequence[tuple[str, str]], lexicon: Lexicon = ENGLISH) -> Analysis:
    """Judge each layer on (object or state, label) samples."""
    return judge_layers(tree, samples, partial(_views, Abstractor(tree, lexicon)))


def held_out(tree: Tree, listed: Mapping[str, str], unlisted: Mapping[str, str]) -> float:
    """The share of `unlisted` objects that join `listed` ones of their category when placed on the fly."""
    abstractor = Abstractor(tree)
    found = ((abstractor.find(f"the {name}"), category) for name, category in unlisted.items())
    return accuracy(tree, listed, ((spans[0].entry.leaf if spans else ROOT, y) for spans, y in found))


def _views(abstractor: Abstractor, texts: Sequence[str]) -> dict[str, list[str]]:
    """s₀, φ₁ … φₙ of each sample: an object's classes, or a state's text as a policy would see it."""
    tree, views, size = abstractor.tree, {}, 0
    for text in texts:
        entry = tree.listed.get(normalize(text))
        if entry and not entry.kept:
            views[text] = [normalize(text), *(found.label for found in tree.classes(entry.leaf))]
        else:
            views[text] = [text, *abstractor.abstract(text)["phi"]]
        size += sum(map(len, views[text]))
        limits.check(size, 4 * limits.REPLY_BYTES, "characters of abstracted samples")
    return views

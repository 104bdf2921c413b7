"""What each layer is worth for labelled objects, or for labelled texts as a policy would see them."""

from collections.abc import Mapping, Sequence
from functools import partial

from kgcache import limits
from kgcache.lexicon import ENGLISH, Lexicon
from kgcache.names import normalize
from kgcache.pacing import paced
from kgcache.text.abstractor import Abstractor
from kgcache.trees.measuring.information import Analysis, judge_layers
from kgcache.trees.measuring.scores import accuracy
from kgcache.trees.tree import ROOT, Tree

_NAME_WORDS = 5


def analyze(tree: Tree, samples: Sequence[tuple[str, str]], lexicon: Lexicon = ENGLISH) -> Analysis:
    """Judge each layer on (object or state, label) samples."""
    return judge_layers(tree, samples, partial(_views, Abstractor(tree, lexicon), lexicon))


def held_out(tree: Tree, listed: Mapping[str, str], unlisted: Mapping[str, str]) -> float:
    """The share of `unlisted` objects that join `listed` ones of their category when placed on the fly."""
    abstractor = Abstractor(tree)
    found = ((abstractor.find(f"the {name}"), category) for name, category in unlisted.items())
    return accuracy(tree, listed, ((spans[0].entry.leaf if spans else ROOT, y) for spans, y in found))


def _views(abstractor: Abstractor, lexicon: Lexicon, texts: Sequence[str]) -> dict[str, list[str]]:
    """s₀, φ₁ … φₙ of each sample: an object's classes, or a state's text as a policy would see it."""
    tree, views, size = abstractor.tree, {}, 0
    leaves = {found.ids: leaf for leaf, found in enumerate(tree.layers[0])}
    # "Clean mug" may be a name or a command, so the other samples decide.
    are_names = 2 * sum(_looks_like_name(abstractor, lexicon, text) for text in paced(texts)) > len(texts)
    for text in paced(texts):
        leaf = None
        if (entry := tree.listed.get(normalize(text))) and not entry.kept:
            leaf = entry.leaf
        elif are_names and (classes := _as_name(abstractor, text)):
            leaf = leaves[tuple(classes[0])]
        if leaf is None:
            views[text] = [text, *abstractor.abstract(text)["phi"]]
        else:
            views[text] = [normalize(text), *(found.label for found in tree.classes(leaf))]
        size += sum(map(len, views[text]))
        limits.check(size, 4 * limits.REPLY_BYTES, "characters of abstracted samples")
    return views


def _looks_like_name(abstractor: Abstractor, lexicon: Lexicon, text: str) -> bool:
    """Whether the text is a listed name, or a few words of which the first is an object or an adjective."""
    if normalize(text) in abstractor.tree.listed:
        return True
    first = normalize(text).partition(" ")[0]
    return _is_short(text) and (lexicon.word_classes.is_adjective(first) or bool(_as_name(abstractor, first)))


def _as_name(abstractor: Abstractor, text: str) -> list[list[str]]:
    """The ids of the text's classes, when it is read as a noun phrase."""
    return abstractor.entities([text])["entities"][0]["classes"] if _is_short(text) else []


def _is_short(text: str) -> bool:
    return (
        len(text) <= limits.NAME_CHARS
        and len(text.split()) <= _NAME_WORDS
        and not text.endswith((".", "!", "?"))
    )

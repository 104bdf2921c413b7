"""Reading names: finding their words, their concepts in WordNet and their classes in a tree."""

import re
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from kgcache.caching import Cache
from kgcache.lexicon import Lexicon
from kgcache.lexicon.wordnet import WordNet
from kgcache.names import normalize
from kgcache.pacing import paced
from kgcache.sources.encoder.model import Encoder, Vectors
from kgcache.text.abstractor import Abstractor
from kgcache.text.prediction.features import WORD, Features, Featurizer, class_features, featurizer, joined
from kgcache.trees.placement import anchored
from kgcache.trees.tree import ROOT, Entry, Tree

_OWN_CLASS = 3.0  # The value of a class that WordNet would not have given, which no other feature repeats.
_FIRST_CLAUSE = re.compile('[;"]')
_DEFINITION_WORDS = 14
# How much a whole description, the name in it and the name's modifiers each count when vectors are compared.
_POOLING = np.sqrt(np.array([[0.6], [0.2], [0.2]], np.float32))


class Classes(Struct, gc=False):
    """An object's classes in a tree, from the first layer up to, but without, the root."""

    labels: tuple[str, ...]
    ids: tuple[str, ...]
    """Of all layers together."""
    features: Features


class Reading(Struct, gc=False):
    """How a name is understood. Requests share it, so it must not be changed."""

    featurizer: Featurizer
    key: str
    """The normalized name."""
    head: str
    """The noun or compound that names the thing."""
    words: tuple[str, ...]
    """Each in its singular. The head noun is last."""
    concept: str | None
    """In WordNet, if it has one for the name."""
    classes: Classes
    _features: Features | None = None

    @property
    def categories(self) -> tuple[str, ...]:
        return self.featurizer.categories[self.concept]

    def description(self) -> tuple[str, str, str]:
        """The text that the encoder reads, and its two prefixes: the name, and the name without its last word.

        The class and the definition settle the sense, as in "tuna (seafood): important warm-water fatty fish".
        """
        index = self.featurizer.wordnet
        kinds = self.classes.labels or list(map(index.label, self.categories))
        text = f"{self.key} ({kinds[0]})" if kinds else self.key
        if self.concept:
            definition = _FIRST_CLAUSE.split(index.gloss(self.concept))[0]
            text += f": {' '.join(definition.split()[:_DEFINITION_WORDS])}"
        return text, self.key, self.key.rpartition(" ")[0]

    def features(self) -> Features:
        """They are made on first use, since most examples of a large request are never compared with an object."""
        if self._features is None:
            groups = self.featurizer.features(self.key, self.words, self.head, self.concept)
            self._features = joined([*groups, self.classes.features])
        return self._features


def read_names(abstractor: Abstractor, lexicon: Lexicon, names: Sequence[str]) -> list[Reading]:
    """Read each name as a noun phrase. No name's reading depends on the others."""
    tree = abstractor.tree
    found = {name: reading for name in names if (reading := _readings.get((tree.id, name)))}
    if new := [name for name in dict.fromkeys(names) if name not in found]:
        unlisted = abstractor.entries([name for name in new if name not in tree.listed])
        for name in paced(new):
            entry = tree.listed.get(name) or next(unlisted)
            found[name] = _readings.keep((tree.id, name), _read(tree, lexicon, name, entry))
    return [found[name] for name in names]


def embed(encoder: Encoder, names: Sequence[Reading]) -> Vectors:
    """One vector for each of the names, of which there is at least one."""
    found = np.empty((len(names), *encoder.pool(*names[0].description()).shape), np.float32)
    for row, name in enumerate(paced(names)):
        found[row] = encoder.pool(*name.description())
    found *= _POOLING
    return found.reshape(len(names), -1)


def _read(tree: Tree, lexicon: Lexicon, name: str, entry: Entry | None) -> Reading:
    """`entry` is the object that abstraction takes the name for. Where it has none, the name's head decides."""
    index, key = lexicon.wordnet, normalize(name)
    words, phrase = WORD.findall(key), lexicon.phrases.parse(name)
    noun = phrase.head.rpartition(" ")[2] if phrase else ""
    # A head that is not written in the name is only the nearest spelling, which is too weak to go by.
    head = phrase.head if phrase and (not phrase.guessed or noun in words) else ""
    concept = entry.concept if entry else None
    if concept is None or concept not in index:
        concept = index.everyday_sense(head)

    if noun in words:
        words = [*filter(noun.__ne__, words), noun]
    shared = featurizer(index)
    singulars = tuple(dict.fromkeys(map(shared.singulars.__getitem__, words)))
    return Reading(shared, key, head, singulars, concept, _classes_of(tree, index, concept, entry))


def _classes_of(tree: Tree, index: WordNet, concept: str | None, entry: Entry | None) -> Classes:
    by_wordnet = anchored(index, tree, concept) if concept else ROOT
    leaf = by_wordnet if entry is None else ROOT if entry.kept else entry.leaf
    if found := _classes.get(place := (tree.id, leaf, leaf == by_wordnet)):
        return found
    classes = [class_ for class_ in tree.classes(leaf) if class_.ids != tree.layers[-1][ROOT].ids]
    # A user's tree or a correction may give another class than WordNet would.
    is_own = bool(classes) and (leaf != by_wordnet or classes[0].ids[0] not in index)
    ids = [class_.ids for class_ in classes]
    features = class_features(ids, tree.depth - 1, _OWN_CLASS if is_own else 1.0)
    return _classes.keep(place, Classes(tuple(class_.label for class_ in classes), sum(ids, ()), features))


# A tree's id is a hash of its content, so a tree that is built anew gets its own entries.
_readings = Cache[tuple[str, str], Reading](lambda reading: 1_200 + 60 * len(reading.key))
_classes = Cache[tuple[str, int, bool], Classes](lambda classes: 300 + 40 * len(classes.ids))

"""Placing names with the sentence encoder, where the knowledge graphs lack them or only guess.

The encoder is easily misled by spelling: to it, "Cheetos" is near "cheek". So a name is compared with the mean
of each class's known objects, in which their spellings cancel out, and classes that the list already uses are
preferred. The classes then vote, and the name goes to the narrowest one that has enough of the votes.
"""

import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from kgcache.lexicon.links import Evidence
from kgcache.lexicon.wordnet import WordNet
from kgcache.progress import Progress
from kgcache.sources.encoder.model import Encoder, Vectors
from kgcache.trees.building.draft import Draft
from kgcache.trees.building.merging import add_from_wordnet
from kgcache.trees.tree import Entry

# In a sentence, the encoder reads a brand as a name and less as syllables.
_QUERY = "I bought {} at the store."
_KNOWN = 4_000  # A sample of a longer list stands for it.
_SHIPPED = 8  # How many of the lexicon's own names stand for each class.
_SHIPPED_WEIGHT = 6  # How many listed objects those names count as, together.
_BROADEST = 3_000  # A WordNet class with more concepts, such as "artifact", is too vague to place anything.
_CENTRING = 0.7  # How much of the known objects' mean vector is taken off every vector.

# Votes are a softmax over cosines.
_TEMPERATURE = 0.04
_UNUSED = 0.1  # What a class loses if no listed object is in it.
_GUESS = 0.15  # What another source's guess gains.
_ABSTENTION = 0.12  # The cosine with which "none of these" votes.
_ENOUGH = 0.45  # The share of the votes that a class needs.


class _Known(NamedTuple):
    name: str
    class_: str
    is_listed: bool


def place_doubtful(draft: Draft, keys: Collection[str], encoder: Encoder, progress: Progress) -> bool:
    """Place those of the objects `keys` that are unknown or guessed. Returns whether any was placed."""
    doubtful = sorted(key for key in keys if _is_doubtful(draft, draft.objects[key]))
    known = _known(draft, set(keys)) if doubtful else []
    if not known:
        return False
    progress("encoding known objects", 0, None)
    voter, placed = _Voter(draft, known, encoder), False
    for done, key in enumerate(doubtful):
        if done % 100 == 0:
            progress("placing names with the encoder", done, len(doubtful))
        before = draft.objects[key]
        entry = draft.objects[key] = voter.place(key, before)
        if entry.concept and entry.concept != before.concept:
            placed = True
            if entry.concept not in draft.nodes:
                add_from_wordnet(draft, entry.concept)
    return placed


def _is_doubtful(draft: Draft, entry: Entry) -> bool:
    """Whether a name is unknown or guessed. The lexicon's own table is trusted, though it marks some as guesses."""
    if entry.concept is None or not entry.evidence.guessed:
        return entry.concept is None
    phrase = draft.lexicon.phrases.parse(entry.name)
    return not (phrase and draft.lexicon.wordnet.is_approximate(phrase.head))


def _known(draft: Draft, new: Collection[str]) -> list[_Known]:
    """The listed objects whose place is sure, the new ones first, and in WordNet's hierarchy some shipped ones."""
    known = []
    for key in sorted(draft.objects, key=lambda key: (key not in new, zlib.crc32(key.encode()), key)):
        entry = draft.objects[key]
        if (entry.under or not _is_doubtful(draft, entry)) and not entry.kept:
            path = _path(draft, draft.home(entry))
            # An object's own concept is no class, unless it is a category.
            is_own = not entry.under and path[0] not in draft.lexicon.wordnet
            if class_ := _class_of(draft, path[is_own:]):
                known.append(_Known(entry.name, class_, is_listed=True))
        if len(known) == _KNOWN:
            break
    return known + (_shipped(draft.lexicon.wordnet) if draft.root in draft.lexicon.wordnet else [])


@cache
def _shipped(index: WordNet) -> list[_Known]:
    """A few everyday names for each category, with today's names first."""
    names = [name for name in index.object_names() if index.is_supplied(name) or index.is_labelled(name)]
    members = defaultdict(list)
    for name in sorted(names, key=lambda name: (not index.is_supplied(name), zlib.crc32(name.encode()))):
        above = _preferred_path(index, index.everyday_sense(name) or "")
        if (class_ := next(filter(index.is_category, above), None)) and index.breadth(class_) < _BROADEST:
            members[class_].append(_Known(name, class_, is_listed=False))
    return [known for some in members.values() for known in some[:_SHIPPED]]


def _path(draft: Draft, id: str) -> list[str]:
    """A concept of the draft or of WordNet, and all above it."""
    return list(draft.path(id) if id in draft.nodes else _preferred_path(draft.lexicon.wordnet, id))


def _preferred_path(index: WordNet, id: str) -> Iterator[str]:
    while id:
        yield id
        id = next(iter(index.parents(id)), "")


def _class_of(draft: Draft, path: Sequence[str]) -> str | None:
    """The first class on a path, unless it is too vague. Of WordNet's concepts, only categories are classes."""
    index = draft.lexicon.wordnet
    found = next((id for id in path if id not in index or index.is_category(id)), draft.root)
    return None if found == draft.root or (found in index and index.breadth(found) >= _BROADEST) else found


class _Voter:
    def __init__(self, draft: Draft, known: Sequence[_Known], encoder: Encoder) -> None:
        self._draft, self._known, self._encoder = draft, known, encoder
        vectors = encoder.encode([self._described(each.name, each.class_) for each in known])
        self._is_listed = np.array([each.is_listed for each in known])
        typical = vectors[self._is_listed] if self._is_listed.any() else vectors
        self._centre = _CENTRING * typical.mean(axis=0)
        self._vectors = _unit(vectors - self._centre)

        self._classes = sorted({each.class_ for each in known})
        self._paths = [_path(draft, class_) for class_ in self._classes]
        self._numbers = np.searchsorted(self._classes, [each.class_ for each in known])
        shipped = np.bincount(self._numbers, ~self._is_listed)[self._numbers].clip(1)
        weights = np.where(self._is_listed, 1, _SHIPPED_WEIGHT / shipped)
        sums = np.zeros((len(self._classes), vectors.shape[1]), np.float32)
        np.add.at(sums, self._numbers, weights[:, None] * self._vectors)
        self._means = _unit(sums)
        self._is_used = np.bincount(self._numbers, self._is_listed) > 0

    def place(self, key: str, entry: Entry) -> Entry:
        """The entry in the class that wins the vote. If none does, or its guess is borne out, it stays."""
        draft, vector = self._draft, self._vector(_QUERY.format(key))
        likeness = self._vectors @ vector
        guess = _path(draft, entry.concept) if entry.concept else []
        shares = self._shares(vector, likeness, guess)
        # The classes with enough votes lie on at most two paths, and on each the lowest has the longest.
        enough = (_path(draft, id) for id, share in shares.items() if share >= _ENOUGH)
        winner = _class_of(draft, max(enough, key=len, default=[]))
        if winner is None or winner in guess:
            nearest = self._nearest(likeness, draft.root)
            unsure = Evidence(f"the encoder is unsure; its nearest known objects: {nearest}")
            return entry if entry.concept else replace(entry, evidence=unsure)

        rivals = [entry.concept] if entry.concept else []
        rivals += sorted(set(self._classes) - set(_path(draft, winner)), key=lambda id: (-shares[id], id))[:2]
        runners_up = tuple((id, round(shares[id], 2)) for id in rivals if id != winner)
        reason = f"the encoder's nearest known objects: {self._nearest(likeness, winner)}"
        return Entry(
            entry.name, winner, evidence=Evidence(reason, True, round(shares[winner], 2), runners_up)
        )

    def _shares(self, vector: Vectors, likeness: Vectors, guess: list[str]) -> dict[str, float]:
        """Each class's share of the votes, with those of the classes below it."""
        # A class's cosine is mostly that of its mean, and in part that of its nearest listed object.
        cosines, nearest = self._means @ vector, np.full(len(self._classes), -1.0)
        np.maximum.at(nearest, self._numbers[self._is_listed], likeness[self._is_listed])
        cosines = np.where(
            self._is_used, (2 * cosines + nearest) / 3, cosines - _UNUSED * self._is_used.any()
        )
        votes = [*zip(self._paths, cosines.tolist(), strict=True), ([], _ABSTENTION)]
        if class_ := _class_of(self._draft, guess):
            own = float(vector @ self._vector(self._described(self._label(guess[0]), class_)))
            of_class = float(cosines[self._classes.index(class_)]) if class_ in self._classes else own
            votes.append((guess, (own + of_class) / 2 + _GUESS))
        weights = np.exp(np.array([cosine for _, cosine in votes]) / _TEMPERATURE)
        shares: dict[str, float] = defaultdict(float)
        for (path, _), weight in zip(votes, (weights / weights.sum()).tolist(), strict=True):
            for id in path:
                shares[id] += weight
        return shares

    def _nearest(self, likeness: Vectors, class_: str) -> str:
        """The three known objects in a class that are most like the name, with a preference for listed ones."""
        within = np.array([class_ in path for path in self._paths])[self._numbers]
        ranked = np.argsort(-(likeness + _UNUSED * self._is_listed), kind="stable")
        return ", ".join(list(dict.fromkeys(self._known[at].name for at in ranked[within[ranked]][:6]))[:3])

    def _described(self, name: str, class_: str) -> str:
        return f"{name} ({self._label(class_)})"

    def _label(self, id: str) -> str:
        nodes = self._draft.nodes
        return nodes[id].label if id in nodes else self._draft.lexicon.wordnet.label(id)

    def _vector(self, text: str) -> Vectors:
        return _unit(self._encoder.encode([text])[0] - self._centre)


def _unit(vectors: Vectors) -> Vectors:
    found: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return found

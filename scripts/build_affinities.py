"""Work out with a sentence encoder which modifiers turn a word from its everyday sense: a table leg.

Run `python -m scripts.build_affinities` after `scripts.build_wordnet`. It needs sentence-transformers.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from math import log

import numpy as np
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer

from kgcache.lexicon import ENGLISH
from kgcache.lexicon.wordnet import AFFINITIES
from scripts.build_wordnet import write
from scripts.wordnet.hierarchy import PERSON

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
WEIGHT = 18.0
"""Log odds for each unit of cosine, fitted to WordNet's own compounds."""
RELATED = 0.3
"""A lower cosine is mostly noise."""
VARIED = 0.5
"""Log odds for each log of the everyday sense's breadth: with so many kinds of shoe, a golf shoe is one more."""
FEWEST_GLOSSES = 2
ANYTHING = {"wn:color.n.01", "wn:fabric.n.01", "wn:matter.n.03"}

Vectors = NDArray[np.float32]


def rivals() -> dict[str, list[str]]:
    """The common ambiguous objects, each with its everyday sense and then its other things."""
    index, found = ENGLISH.wordnet, {}
    for head in filter(index.is_labelled, index.object_names()):
        odds = index.odds(head)
        everyday, *others = sorted(odds, key=odds.__getitem__, reverse=True)
        if things := [s for s in others if index.is_tangible(s) and PERSON not in index.ancestors(s)]:
            found[head] = [everyday, *things]
    return found


def modifiers() -> list[str]:
    """The nouns with which WordNet describes objects, bar those that suit anything: a green cup is not for golf."""
    index = ENGLISH.wordnet
    senses = {sense for name in index.object_names() if (sense := index.everyday_sense(name))}
    uses = Counter(word for sense in senses for word in set(re.findall("[a-z]{3,}", index.gloss(sense))))
    common = (word for word, count in uses.items() if count >= FEWEST_GLOSSES)
    nouns = (word for word in common if index.senses(word) and not index.is_adjective(word))
    return sorted(
        word for word in nouns if ANYTHING.isdisjoint(index.ancestors(index.everyday_sense(word) or ""))
    )


def describe(sense: str) -> str:
    index = ENGLISH.wordnet
    return f"{index.label(sense)}, {index.label(index.parents(sense)[0])}: {index.gloss(sense)}"


def rows(head: str, senses: list[str], cosines: Mapping[str, Vectors], words: list[str]) -> Iterator[str]:
    index = ENGLISH.wordnet
    odds = [VARIED * log(index.breadth(senses[0]) or 1), *map(index.odds(head).__getitem__, senses[1:])]
    near = np.stack([cosines[sense] for sense in senses])
    scores = np.array(odds)[:, None] + WEIGHT * near
    scores[1:][near[1:] < RELATED] = -np.inf
    winners = scores.argmax(axis=0)
    for at, sense in enumerate(senses[1:], 1):
        if won := [words[word] for word in np.flatnonzero(winners == at) if words[word] != head]:
            yield f"{head}\t{sense}\t{' '.join(won)}"


def main() -> None:
    heads, words, encoder = rivals(), modifiers(), SentenceTransformer(ENCODER)
    senses = sorted({sense for several in heads.values() for sense in several})
    sense_vectors = encoder.encode(list(map(describe, senses)), normalize_embeddings=True)
    word_vectors = encoder.encode(words, normalize_embeddings=True)
    cosines = dict(zip(senses, sense_vectors @ word_vectors.T, strict=True))
    lines = sorted(line for head, several in heads.items() for line in rows(head, several, cosines, words))
    write(AFFINITIES, {"affinities.tsv": "\n".join(lines).encode()})
    print(f"{len(heads):,} heads, {len(words):,} modifiers, {AFFINITIES.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()

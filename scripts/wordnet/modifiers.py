"""What a word says about the noun that it modifies."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from kgcache.lexicon.wordnet import singulars
from kgcache.names import normalize
from scripts.wordnet.everyday import Everyday
from scripts.wordnet.hierarchy import ARTIFACT, FOOD, PERSON, Hierarchy
from scripts.wordnet.nouns import Nouns

_WORD = re.compile(r"[a-z]{3,}")
FEWEST_GLOSSES = 6
SHARE = 0.7
PHENOMENON = "wn:natural_phenomenon.n.01"


def cues(hierarchy: Hierarchy) -> dict[str, str]:
    """For each word, the narrowest category of food or artifact whose glosses hold most of its uses.

    For "fried", that is food.
    """
    glosses: Counter[str] = Counter()
    within: dict[str, Counter[str]] = defaultdict(Counter)
    for concept, gloss in hierarchy.glosses.items():
        if kind := hierarchy.kind(concept):
            words = set(_WORD.findall(gloss.lower()))
            glosses.update(words)
            if kind in (FOOD, ARTIFACT):
                for word in words:
                    within[word].update(hierarchy.categories.intersection(hierarchy.paths[concept]))
    found = {}
    for word, counts in within.items():
        mostly = [category for category, count in counts.items() if count >= SHARE * glosses[word]]
        if mostly and glosses[word] >= FEWEST_GLOSSES:
            found[word] = max(mostly, key=lambda category: len(hierarchy.paths[category]))
    return found


class Associates:
    """The concepts that go with each sense of an ambiguous noun, in its gloss and in WordNet's compounds."""

    def __init__(self, nouns: Nouns, hierarchy: Hierarchy, everyday: Everyday) -> None:
        self._nouns, self._hierarchy, self._everyday = nouns, hierarchy, everyday
        self._modifiers: dict[tuple[str, str], set[str]] = defaultdict(set)
        for lemma, senses in nouns.senses.items():
            modifier, _, head = lemma.rpartition(" ")
            if head in nouns.senses and (meaning := self._meaning(modifier.removesuffix("'s"))):
                for sense in senses:
                    above = {*hierarchy.paths[sense], *nouns.synsets[sense].hypernyms}
                    for kind in above.intersection(nouns.senses[head]):
                        self._modifiers[head, kind].add(meaning)

    def __iter__(self) -> Iterator[tuple[str, str, str, str]]:
        for lemma in self._nouns.senses:
            odds = self._everyday.odds(lemma)
            if len(senses := [sense for sense in odds if odds[sense] == 0 or self._is_rival(sense)]) > 1:
                for sense in senses:
                    modifiers = self._modifiers[lemma, sense]
                    yield lemma, sense, " ".join(sorted(self._named(sense))), " ".join(sorted(modifiers))

    def _is_rival(self, sense: str) -> bool:
        """Whether a modifier may choose this sense. It never turns a thing into a person, but a bolt may be
        lightning.
        """
        kind, synset = self._hierarchy.kind(sense), self._nouns.synsets.get(sense)
        is_physical = kind is not None or PHENOMENON in self._hierarchy.paths[sense]
        return is_physical and kind != PERSON and not (synset and (synset.named or synset.slang))

    def _named(self, sense: str) -> set[str]:
        """The things that a sense's gloss names and the wholes that it is a part of, without its own classes."""
        synset = self._nouns.synsets.get(sense)
        words = _WORD.findall(self._hierarchy.glosses[sense].lower())
        phrases = {*words, *map(" ".join, pairwise(words))} - set(
            map(normalize, synset.words if synset else ())
        )
        named = {*filter(None, map(self._meaning, phrases)), *(synset.wholes if synset else ())}
        return {concept for concept in named if self._hierarchy.kind(concept)} - set(
            self._hierarchy.paths[sense]
        )

    def _meaning(self, word: str) -> str | None:
        lemma = next((form for form in (*singulars(word), word) if form in self._nouns.senses), None)
        if lemma is None or word in self._nouns.adjectives:
            return None
        return (
            self._everyday.sense(lemma) if self._everyday.is_object(lemma) else self._nouns.senses[lemma][0]
        )

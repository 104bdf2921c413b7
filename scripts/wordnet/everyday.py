"""Each lemma's odds of meaning each sense with no context, and whether it names an object."""

import re
from functools import cache
from math import log
from pathlib import Path

from kgcache.lexicon.wordnet import CLOTHING, PAIRS, singulars
from kgcache.names import normalize
from scripts.wordnet.hierarchy import (
    ANIMAL,
    ARTIFACT,
    BODY_PART,
    FOOD,
    IMAGINARY,
    PERSON,
    PLANT,
    Hierarchy,
    concept_id,
)
from scripts.wordnet.nouns import Nouns
from scripts.wordnet.supplement import supplied

ELEMENT, SPIRIT = "wn:chemical_element.n.01", "wn:spiritual_being.n.01"
MEAT, SEAFOOD, SAUSAGE = "wn:meat.n.01", "wn:seafood.n.01", "wn:sausage.n.01"

# Log odds
KINDS = {
    FOOD: 1.3,
    ARTIFACT: 1.0,
    ANIMAL: 1.0,
    IMAGINARY: 1.0,
    BODY_PART: 0.5,
    PLANT: 0.3,
    PERSON: -0.7,
    None: -2.5,
}
OTHER_KINDS = 0.3
CLOSE_RIVAL = -1.0
"""The odds of a sense that only context tells from the everyday one, such as a salmon and its flesh."""
ESTABLISHED_RIVAL = -2.0
"""The odds of a tangible sense that SemCor uses or that has kinds of its own, such as the bat for ball games."""
NEW_RIVAL, WORDNETS_OWN = -1.5, -0.3
"""The odds of a sense from the supplement, and those of WordNet's own sense where the supplied one is usual."""
RARE_RIVAL = -3.0
BY_NAME = -2.0
"""What a rare sense loses if it usually goes by another name, like "dog" for a frankfurter."""

OBJECT_SHARE = 0.5
SINGULAR_USES = 3
"""How many times as often as a plural its singular must be used, to be what the plural usually means."""
ABSTRACT_SHARE, ABSTRACT_USES = 0.15, 50


class Everyday:
    def __init__(self, nouns: Nouns, hierarchy: Hierarchy) -> None:
        self._nouns, self._hierarchy = nouns, hierarchy
        self._objects = {word: verdict == "object" for word, verdict in _rows("objects.tsv")}
        self.odds, self.is_object = cache(self._odds), cache(self._is_object)
        self.modern = supplied("everyday", hierarchy)
        self._new_senses = supplied("senses", hierarchy) | self.modern
        self.labelled = {
            word: concept_id(sense) for word, sense in _rows("senses.tsv") if not self._is_abstract(word)
        } | self.modern

    def _odds(self, lemma: str) -> dict[str, float]:
        """The log odds of each sense against the everyday one. A plural also has the senses of its singular."""
        scores = {sense: self._score(lemma, sense) for sense in self._nouns.senses[lemma]}
        for singular in self._singulars(lemma):
            for sense in self._nouns.senses[singular]:
                scores.setdefault(sense, self._score(singular, sense) - 1)
        usual = self.labelled.get(lemma) or max(scores, key=scores.__getitem__)
        usual = self._namesake_in_myth(lemma, usual) or usual
        best = max(scores.values())
        odds = {sense: score - best for sense, score in scores.items()}
        if lemma in self.labelled and usual in odds:
            odds = {sense: self._rival(lemma, sense, score) for sense, score in odds.items()}
        if self._hierarchy.kind(usual) == ANIMAL:
            odds |= self._flesh_rival(list(odds))
        if new := self._new_senses.get(lemma):
            odds[new] = NEW_RIVAL
        if usual == new:
            odds = {sense: min(score, ESTABLISHED_RIVAL) for sense, score in odds.items()}
            if own := next(filter(self._is_thing, self._nouns.senses[lemma]), None):
                odds[own] = CLOSE_RIVAL if lemma in self.modern else WORDNETS_OWN
        elif self._hierarchy.kind(usual) == IMAGINARY:
            odds = {sense: min(score, CLOSE_RIVAL) for sense, score in odds.items()}
        return odds | {usual: 0.0}

    def _is_object(self, lemma: str) -> bool:
        """Whether the noun is mostly used for a kind of tangible thing."""
        if lemma in self._objects:
            return self._objects[lemma]
        sense = self.sense(lemma)
        if sense == self._new_senses.get(lemma):
            return True
        if sense not in self._nouns.senses[lemma]:
            return any(
                self.is_object(base) for base in self._singulars(lemma) if sense in self._nouns.senses[base]
            )
        if lemma in self._nouns.adjectives and self._hierarchy.kind(sense) == PERSON:  # "a great"
            return False
        short = len(lemma) < 3 or all(word.isupper() for word in self._spellings(lemma, sense))
        is_kind = self._is_thing(sense) and not (short or self._is_named(lemma, sense))
        first = next((each for each in self._nouns.senses[lemma] if not self._is_named(lemma, each)), None)
        is_creature = sense == first and self._hierarchy.kind(sense) == IMAGINARY
        return is_kind and (is_creature or self._tangible_share(lemma) >= OBJECT_SHARE)

    def is_plain_plural(self, lemma: str) -> bool:
        """Whether a lemma is more often the plural of another object, as "glasses" and "chains" are."""
        uses = sum(self._nouns.counts[lemma, sense] for sense in self._nouns.senses[lemma])
        return any(
            self.is_object(base)
            and self.sense(base) != self.sense(lemma)
            and self._nouns.counts[base, self.sense(base)] >= max(SINGULAR_USES * uses, 2)
            for base in self._singulars(lemma)
            if lemma.startswith(base)
        )

    def plurals(self) -> dict[str, dict[str, float]]:
        """The odds of the plurals that name an object which their singular does not: "overalls", "trainers".

        Besides the supplement's, they are those of a word that is no object, but whose everyday sense is worn in
        pairs or is marked by WordNet as usually plural.
        """
        usual = {}
        for lemma in self._nouns.senses:
            sense = self.sense(lemma)
            is_singular = lemma.isalpha() and not lemma.endswith("s")
            if is_singular and self._is_worn_in_the_plural(sense) and not self.is_object(lemma):
                usual[lemma + "s"] = sense
        usual |= supplied("plurals", self._hierarchy)
        return {
            plural: {sense: 0.0}
            | {
                other: odds + CLOSE_RIVAL
                for other, odds in self.odds(self._singulars(plural)[0]).items()
                if other != sense
            }
            for plural, sense in usual.items()
            if plural not in self._nouns.senses
        }

    def familiar(self) -> set[str]:
        """The everyday senses of common words, which are what a list of objects is expected to hold."""
        lemmas = {lemma for (lemma, _), count in self._nouns.counts.items() if count} | set(self.labelled)
        return {self.sense(lemma) for lemma in lemmas if self.is_object(lemma)}

    def sense(self, lemma: str) -> str:
        odds = self.odds(lemma)
        return max(odds, key=odds.__getitem__)

    def _namesake_in_myth(self, lemma: str, usual: str) -> str | None:
        """The mythical creature that a person, an animal or a plant is named after, such as an imp or a hydra."""
        kind, senses = self._hierarchy.kind(usual), self._nouns.senses[lemma]
        myths = (sense for sense in senses if self._hierarchy.kind(sense) == IMAGINARY)
        myth = next((sense for sense in myths if not self._is_named(lemma, sense)), None)
        if myth is None or usual not in senses or kind not in (PERSON, ANIMAL, PLANT):
            return None
        is_figure = (
            kind == PERSON and self._nouns.counts[lemma, usual] < 4 and self._lower_case(lemma, myth) == 1
        )
        return myth if is_figure or senses.index(myth) < senses.index(usual) else None

    def _score(self, lemma: str, sense: str) -> float:
        synset, path = self._nouns.synsets[sense], self._hierarchy.paths[sense]
        score = 0.0 if self._is_abstract(lemma) else KINDS.get(self._hierarchy.kind(sense), OTHER_KINDS)
        score += 0.3 * log(1 + self._nouns.counts[lemma, sense])
        score -= 0.6 * log(1 + self._nouns.senses[lemma].index(sense))
        score += log(self._lower_case(lemma, sense))
        score += 0.3 * (normalize(synset.words[0]) == lemma)  # The word is this thing's usual name.
        score -= 1.0 * self._is_flesh(sense)  # An animal is likelier than its meat.
        score -= 1.0 * (len(lemma) < 3 and ELEMENT in path)  # A CD is likelier than cadmium.
        return score - 3.0 * synset.named - 1.5 * synset.slang

    def _rival(self, lemma: str, sense: str, odds: float) -> float:
        """The odds of `sense` against the labelled one. Its unlabelled `odds` keep rivals in order."""
        used = self._nouns.counts[lemma, sense] > 0
        by_name = normalize(self._nouns.synsets[sense].words[0]) not in (lemma, *self._singulars(lemma))
        established = used or (self._hierarchy.breadth[sense] > 2 and not by_name)
        if established and self._is_thing(sense) and self._hierarchy.kind(sense) != PERSON:
            return ESTABLISHED_RIVAL + odds / 5
        return min(odds, RARE_RIVAL + odds / 5 + BY_NAME * by_name)

    def _is_abstract(self, lemma: str) -> bool:
        """Whether a noun is so plainly abstract, like "number" or "way", that it is no thing even in a list."""
        regular = (form for form in singulars(lemma) if form in self._nouns.senses and form in lemma)
        if lemma not in self._objects and any(map(self._is_abstract, regular)):
            return True
        uses = sum(self._nouns.counts[lemma, sense] for sense in self._nouns.senses[lemma])
        return (
            uses >= ABSTRACT_USES
            and self._tangible_share(lemma) < ABSTRACT_SHARE
            and not self._objects.get(lemma)
        )

    def _tangible_share(self, lemma: str) -> float:
        uses = {
            sense: self._nouns.counts[lemma, sense] + self._lower_case(lemma, sense) / rank
            for rank, sense in enumerate(self._nouns.senses[lemma], 1)
        }
        tangible = (use for sense, use in uses.items() if self._is_thing(sense) or self._is_symbolized(sense))
        return sum(tangible) / sum(uses.values())

    def _is_symbolized(self, sense: str) -> bool:
        """Whether a sense is what a thing stands for, as a sceptre stands for power. The word then mainly names
        the thing.
        """
        return bool(re.search("symbolized by|as (?:a|the) symbol of", self._nouns.synsets[sense].gloss))

    def _singulars(self, lemma: str) -> list[str]:
        forms = [*self._nouns.irregular.get(lemma, ()), *singulars(lemma)]
        return [form for form in forms if form != lemma and form in self._nouns.senses]

    def _is_worn_in_the_plural(self, sense: str) -> bool:
        path = self._hierarchy.paths[sense]
        return CLOTHING in path and (not PAIRS.isdisjoint(path) or self._nouns.synsets[sense].plural)

    def _is_thing(self, sense: str) -> bool:
        return bool(self._hierarchy.kind(sense)) and not self._nouns.synsets[sense].named

    def _is_named(self, lemma: str, sense: str) -> bool:
        """Whether a sense is an individual. WordNet marks most of them, but many gods and angels only have a
        capital.
        """
        is_god = SPIRIT in self._hierarchy.paths[sense] and self._lower_case(lemma, sense) < 1
        return is_god or self._nouns.synsets[sense].named

    def _is_flesh(self, sense: str) -> bool:
        path = self._hierarchy.paths[sense]
        return (MEAT in path or SEAFOOD in path) and SAUSAGE not in path

    def _flesh_rival(self, senses: list[str]) -> dict[str, float]:
        if not (flesh := next(filter(self._is_flesh, senses), None)):
            return {}
        eaten = flesh == senses[0] or SEAFOOD in self._hierarchy.paths[flesh]
        return {flesh: CLOSE_RIVAL if eaten else ESTABLISHED_RIVAL}

    def _lower_case(self, lemma: str, sense: str) -> float:
        """A lower weight for senses that WordNet capitalises, since a name in lower case seldom means one."""
        return 1.0 if any(word.islower() for word in self._spellings(lemma, sense)) else 0.3

    def _spellings(self, lemma: str, sense: str) -> list[str]:
        return [word for word in self._nouns.synsets[sense].words if normalize(word) == lemma]


def _rows(name: str) -> list[list[str]]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]

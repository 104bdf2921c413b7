"""Each lemma's odds of meaning each sense with no context, and whether it names an object."""

from math import log
from pathlib import Path

from kgcache.lexicon.wordnet import singulars
from kgcache.names import normalize
from scripts.wordnet.hierarchy import ANIMAL, ARTIFACT, BODY_PART, FOOD, PERSON, PLANT, Hierarchy
from scripts.wordnet.lexicon import Lexicon

ELEMENT = "wn:chemical_element.n.01"
MEAT, SEAFOOD, SAUSAGE = "wn:meat.n.01", "wn:seafood.n.01", "wn:sausage.n.01"

# Log odds
KINDS = {FOOD: 1.3, ARTIFACT: 1.0, ANIMAL: 1.0, BODY_PART: 0.5, PLANT: 0.3, PERSON: -0.7, None: -2.5}
OTHER_KINDS = 0.3
FLESH_RIVAL = -1.0
"""Against the animal: little but the list tells a salmon or a chicken from its flesh."""
ESTABLISHED_RIVAL = -2.0
"""Against a labelled sense, a tangible one that SemCor uses or that has kinds of its own: the bat for ball games."""
RARE_RIVAL = -3.0
BY_NAME = -2.0
"""A rare rival that usually goes by another name: "dog" for a frankfurter."""

OBJECT_SHARE = 0.5
ABSTRACT_SHARE, ABSTRACT_USES = 0.15, 50


class Everyday:
    def __init__(self, lexicon: Lexicon, hierarchy: Hierarchy) -> None:
        self._lexicon, self._hierarchy = lexicon, hierarchy
        self._objects = {word: verdict == "object" for word, verdict in _rows("objects.tsv")}
        self.labelled = {
            word: f"wn:{sense}" for word, sense in _rows("senses.tsv") if not self._is_abstract(word)
        }

    def odds(self, lemma: str) -> dict[str, float]:
        """Log odds against the best sense: the lemma's own senses, then its singular's ("shoes")."""
        scores = {sense: self._score(lemma, sense) for sense in self._lexicon.senses[lemma]}
        for singular in self._singulars(lemma):
            for sense in self._lexicon.senses[singular]:
                scores.setdefault(sense, self._score(singular, sense) - 1)
        usual = self.labelled.get(lemma) or max(scores, key=scores.__getitem__)
        best = max(scores.values())
        odds = {sense: score - best for sense, score in scores.items()}
        if lemma in self.labelled:
            odds = {sense: self._rival(lemma, sense, score) for sense, score in odds.items()}
        if self._hierarchy.kind(usual) == ANIMAL:
            odds |= self._flesh_rival(list(odds))
        return odds | {usual: 0.0}

    def is_object(self, lemma: str) -> bool:
        """Is the noun mostly used for a kind of tangible thing?"""
        if lemma in self._objects:
            return self._objects[lemma]
        sense = self._sense(lemma)
        if sense not in self._lexicon.senses[lemma]:
            return any(
                self.is_object(base) for base in self._singulars(lemma) if sense in self._lexicon.senses[base]
            )
        if lemma in self._lexicon.adjectives and self._hierarchy.kind(sense) == PERSON:  # "a great"
            return False
        short = len(lemma) < 3 or all(word.isupper() for word in self._spellings(lemma, sense))
        return not short and self._is_thing(sense) and self._tangible_share(lemma) >= OBJECT_SHARE

    def familiar(self) -> set[str]:
        """The everyday senses of words in common use: what a list of objects is expected to hold."""
        lemmas = {lemma for (lemma, _), count in self._lexicon.counts.items() if count} | set(self.labelled)
        return {self._sense(lemma) for lemma in lemmas if self.is_object(lemma)}

    def _sense(self, lemma: str) -> str:
        odds = self.odds(lemma)
        return max(odds, key=odds.__getitem__)

    def _score(self, lemma: str, sense: str) -> float:
        synset, path = self._lexicon.synsets[sense], self._hierarchy.paths[sense]
        score = 0.0 if self._is_abstract(lemma) else KINDS.get(self._hierarchy.kind(sense), OTHER_KINDS)
        score += 0.3 * log(1 + self._lexicon.counts[lemma, sense])
        score -= 0.6 * log(1 + self._lexicon.senses[lemma].index(sense))
        score += log(self._lower_case(lemma, sense))
        score += 0.3 * (normalize(synset.words[0]) == lemma)  # the thing's usual name, not a by-name
        score -= 1.0 * self._is_flesh(sense)  # the animal before its meat
        score -= 1.0 * (len(lemma) < 3 and ELEMENT in path)  # CD before cadmium
        return score - 3.0 * synset.named - 1.5 * synset.slang

    def _rival(self, lemma: str, sense: str, odds: float) -> float:
        """The odds of `sense` against the labelled one. Its unlabelled `odds` keep rivals in order."""
        used = self._lexicon.counts[lemma, sense] > 0
        by_name = normalize(self._lexicon.synsets[sense].words[0]) not in (lemma, *self._singulars(lemma))
        established = used or (self._hierarchy.breadth[sense] > 2 and not by_name)
        if established and self._is_thing(sense) and self._hierarchy.kind(sense) != PERSON:
            return ESTABLISHED_RIVAL + odds / 5
        return min(odds, RARE_RIVAL + odds / 5 + BY_NAME * by_name)

    def _is_abstract(self, lemma: str) -> bool:
        """Is it so plainly abstract ("number", "way") that even in a list it should not be a thing?"""
        regular = (form for form in singulars(lemma) if form in self._lexicon.senses and form in lemma)
        if lemma not in self._objects and any(map(self._is_abstract, regular)):
            return True
        uses = sum(self._lexicon.counts[lemma, sense] for sense in self._lexicon.senses[lemma])
        return (
            uses >= ABSTRACT_USES
            and self._tangible_share(lemma) < ABSTRACT_SHARE
            and not self._objects.get(lemma)
        )

    def _tangible_share(self, lemma: str) -> float:
        uses = {
            sense: self._lexicon.counts[lemma, sense] + self._lower_case(lemma, sense) / rank
            for rank, sense in enumerate(self._lexicon.senses[lemma], 1)
        }
        return sum(use for sense, use in uses.items() if self._is_thing(sense)) / sum(uses.values())

    def _singulars(self, lemma: str) -> list[str]:
        forms = [*self._lexicon.irregular.get(lemma, ()), *singulars(lemma)]
        return [form for form in forms if form != lemma and form in self._lexicon.senses]

    def _is_thing(self, sense: str) -> bool:
        return bool(self._hierarchy.kind(sense)) and not self._lexicon.synsets[sense].named

    def _is_flesh(self, sense: str) -> bool:
        path = self._hierarchy.paths[sense]
        return (MEAT in path or SEAFOOD in path) and SAUSAGE not in path

    def _flesh_rival(self, senses: list[str]) -> dict[str, float]:
        if not (flesh := next(filter(self._is_flesh, senses), None)):
            return {}
        eaten = flesh == senses[0] or SEAFOOD in self._hierarchy.paths[flesh]
        return {flesh: FLESH_RIVAL if eaten else ESTABLISHED_RIVAL}

    def _lower_case(self, lemma: str, sense: str) -> float:
        """A weight: a capitalised word is seldom what a name in lower case means."""
        return 1.0 if any(word.islower() for word in self._spellings(lemma, sense)) else 0.3

    def _spellings(self, lemma: str, sense: str) -> list[str]:
        return [word for word in self._lexicon.synsets[sense].words if normalize(word) == lemma]


def _rows(name: str) -> list[list[str]]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]

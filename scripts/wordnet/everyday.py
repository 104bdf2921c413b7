"""Each lemma's odds of meaning each sense with no context, and whether it names an object."""

from math import log
from pathlib import Path

from kgcache.names import fold
from kgcache.sources.wordnet.index import singulars
from scripts.wordnet.hierarchy import ANIMAL, ARTIFACT, BODY_PART, FOOD, PERSON, PLANT, Hierarchy
from scripts.wordnet.lexicon import Lexicon

# All weights are log odds.
KINDS = {FOOD: 1.3, ARTIFACT: 1.0, ANIMAL: 1.0, BODY_PART: 0.5, PLANT: 0.3, PERSON: -0.7, None: -2.5}
FLESH = {"wn:meat.n.01", "wn:seafood.n.01"}
LABELLED_LEAD = 1.5
OBJECT_SHARE = 0.5


class Everyday:
    def __init__(self, lexicon: Lexicon, hierarchy: Hierarchy) -> None:
        self._lexicon, self._hierarchy = lexicon, hierarchy
        self.labelled = {word: f"wn:{sense}" for word, sense in _rows("senses.tsv")}
        self._objects = {word: verdict == "object" for word, verdict in _rows("objects.tsv")}

    def odds(self, lemma: str) -> dict[str, float]:
        """Log odds against the best sense: the lemma's own senses, then its singular's ("shoes")."""
        odds = {sense: self._score(lemma, sense) for sense in self._lexicon.senses[lemma]}
        for singular in self._singulars(lemma):
            for sense in self._lexicon.senses[singular]:
                odds.setdefault(sense, self._score(singular, sense) - 1)
        if label := self.labelled.get(lemma):
            rivals = (score + LABELLED_LEAD for sense, score in odds.items() if sense != label)
            odds[label] = max(odds[label], *rivals)
        best = max(odds.values())
        return {sense: score - best for sense, score in odds.items()}

    def is_object(self, lemma: str) -> bool:
        """Is the noun mostly used for a kind of tangible thing?"""
        if lemma in self._objects:
            return self._objects[lemma]
        odds = self.odds(lemma)
        best = max(odds, key=odds.__getitem__)
        if best not in self._lexicon.senses[lemma] and (bases := self._singulars(lemma)):
            return self.is_object(bases[0])
        if len(lemma) < 3 or not lemma[0].isalpha() or not self._is_thing(best):
            return False
        if all(word.isupper() for word in self._spellings(lemma, best)):
            return False
        uses = {
            sense: self._lexicon.counts[lemma, sense] + self._spelling(lemma, sense) / rank
            for rank, sense in enumerate(self._lexicon.senses[lemma], 1)
        }
        return sum(use for sense, use in uses.items() if self._is_thing(sense)) >= OBJECT_SHARE * sum(uses.values())

    def familiar(self) -> set[str]:
        """The everyday senses of words in common use: what a list of objects is expected to hold."""
        lemmas = {lemma for (lemma, _), count in self._lexicon.counts.items() if count} | set(self.labelled)
        return {max(odds, key=odds.__getitem__) for odds in map(self.odds, filter(self.is_object, lemmas))}

    def _singulars(self, lemma: str) -> list[str]:
        forms = [*self._lexicon.irregular.get(lemma, ()), *singulars(lemma)]
        return [form for form in forms if form != lemma and form in self._lexicon.senses]

    def _is_thing(self, sense: str) -> bool:
        return bool(self._hierarchy.kind(sense)) and not self._lexicon.synsets[sense].named

    def _spelling(self, lemma: str, sense: str) -> float:
        """A capitalised word is seldom what a name in lower case means."""
        return 1.0 if any(word.islower() for word in self._spellings(lemma, sense)) else 0.3

    def _spellings(self, lemma: str, sense: str) -> list[str]:
        return [word for word in self._lexicon.synsets[sense].words if fold(word) == lemma]

    def _score(self, lemma: str, sense: str) -> float:
        synset = self._lexicon.synsets[sense]
        score = KINDS.get(self._hierarchy.kind(sense), 0.3)
        score += 0.3 * log(1 + self._lexicon.counts[lemma, sense])
        score -= 0.6 * log(1 + self._lexicon.senses[lemma].index(sense))
        score += log(self._spelling(lemma, sense))
        score += 0.3 * (fold(synset.words[0]) == lemma)  # the thing's usual name, not a by-name
        score -= 1.0 * bool(FLESH.intersection(self._hierarchy.paths[sense]))  # the animal before its meat
        return score - 3.0 * synset.named - 1.5 * synset.slang


def _rows(name: str) -> list[list[str]]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]

"""Brands and titles, whose words do not say what the thing is: a Game Boy is no person.

Capitals alone prove nothing, since games and shops write "Rusty Sword" and "Olive Oil". A capitalised name is
taken for a title only when its words also make no plain description of a thing.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from kgcache.lexicon.wordnet import ARTIFACT, BEINGS, CLOTHING, FOOD, PERSON, PLAUSIBLE, WordNet
from kgcache.lexicon.words.function_words import FUNCTION_WORDS, RELATING
from kgcache.lexicon.words.word_classes import WordClasses
from kgcache.names import normalize

JOINERS = frozenset({"a", "an", "and", "&", "n", "the", "of", "'s", "."})
"""The tokens that may stand in lower case between the capitalised words of a title."""
HONORIFICS = {"aunt", "captain", "doctor", "dr", "miss", "mr", "mrs", "ms", "sir", "uncle"}
_BRAND = re.compile(r"[A-Z][\w'’.-]* (?:(?:of|the|and|&|in|on|[A-Z][\w'’.-]*) )*[A-Z][\w'’.-]* (?=([a-z]+))")
_AFTER_VERB = {"a", "an", "the", "me", "my", "it", "your", "n", "and", "&"}
_PLANT = "wn:plant.n.02"
_FOR_FOOD = {FOOD, _PLANT, "kg:kitchenware", "wn:container.n.01", "wn:appliance.n.02", "wn:furniture.n.01"}
_FOR_FOOD |= {
    "wn:tool.n.01",
    "wn:structure.n.01",
    "wn:furnishing.n.02",
    "kg:printed_matter",
    "wn:matter.n.03",
}
_FOR_FOOD |= {
    "wn:device.n.01",
    "wn:toiletry.n.01",
    "kg:cleaning_supplies",
    "wn:body_part.n.01",
    CLOTHING,
    *BEINGS,
}
"""What the name of a food may plainly describe: a bread bin, an apple tree, a fruit fly."""
_FOR_PEOPLE = {*BEINGS, "wn:structure.n.01", "wn:location.n.01", "wn:weapon.n.01", "wn:armor.n.01"}
_FOR_PEOPLE |= {"wn:natural_object.n.01", "wn:social_group.n.01", "wn:vehicle.n.01"}
"""What may plainly describe a person: a goblin king, a castle guard, a bus driver."""
_SELDOM_SOLD = {PERSON, "wn:sports_equipment.n.01", "wn:decoration.n.01", "wn:natural_object.n.01"}
_ADJECTIVE_ENDINGS = ("an", "ed", "en", "ese", "ic", "ing", "ish")
_RARE = 2  # uses, as `WordClasses` counts them
_FEW = 0.25  # of a list


def brand_length(name: str) -> int:
    """How many characters the capitalised words take that lead a name whose head is in lower case.

    >>> [name[: brand_length(name)] for name in ("Chicken of the Sea tuna", "Old Box of nails", "Red apple")]
    ['Chicken of the Sea ', '', '']
    """
    brand = _BRAND.match(name)
    return brand.end() if brand and brand[1] not in FUNCTION_WORDS and brand[1] not in RELATING else 0


class Titles:
    def __init__(self, wordnet: WordNet, word_classes: WordClasses) -> None:
        self._wordnet, self._word_classes = wordnet, word_classes

    def is_title(self, words: Sequence[str]) -> bool:
        """Whether a capitalised name, given as its normalized words, is a title.

        >>> from kgcache.lexicon import ENGLISH
        >>> names = "game boy", "etch a sketch", "skittles", "castle guard", "rusty sword"
        >>> [ENGLISH.titles.is_title(name.split()) for name in names]
        [True, True, True, False, False]
        """
        index = self._wordnet
        *before, head = (word for word in words if word != ".")
        if not before:
            return self._is_rare_plural(head)
        if index.is_object(" ".join(words)):
            return False
        if before[0] in HONORIFICS:
            return not index.means(head, {PERSON})
        if len(before) > 1 and before[1] in _AFTER_VERB and self._is_verb(before[0]):
            return True
        if len(set(before)) < len(before) and JOINERS.isdisjoint(before):  # "Hungry Hungry Hippos"
            return True
        if before[1:] in (["and"], ["&"]):
            return self._are_unrelated(before[0], head)
        if not JOINERS.isdisjoint(before) or index.is_object(f"{before[-1]} {head}"):
            return False
        if index.means(head, {PERSON}):
            return not all(map(self._describes_a_person, before))
        is_after_food = index.is_object(before[-1]) and index.means(before[-1], {FOOD})
        is_plural = head not in index.lemmas(head)[-1:]
        return is_after_food and is_plural and not index.may_be(head, _FOR_FOOD, PLAUSIBLE)

    def doubtful(self, concepts: Mapping[str, str]) -> set[str]:
        """The names in a list that may be brands, given the concept that their words would have.

        These have a capital that WordNet does not give them. Besides, either most of the list is in lower case,
        or the concept is of a kind that the list has little of: a Dove among groceries. A proper name that is
        no object is doubted for the second reason alone: a Milky Way among groceries.
        """
        index = self._wordnet
        if not (capitalised := [name for name in concepts if name.rpartition(" ")[2].istitle()]):
            return set()
        own = {name for name in capitalised if self._has_own_capital(name, concepts[name])}
        intangible = {name for name in capitalised if not index.is_tangible(concepts[name])}
        kinds = {name: self._kind(concept) for name, concept in concepts.items()}
        counts = Counter(kinds.values())
        few = {kind for kind in counts if kind != "goods" and counts[kind] <= max(1, _FEW * len(concepts))}
        rare = {name for name in own | intangible if kinds[name] in few}
        is_lower_case = 2 * sum(map(str.islower, concepts)) >= len(concepts)
        return rare | (own if is_lower_case else own & intangible)

    def _has_own_capital(self, name: str, concept: str) -> bool:
        spellings = (word for word in self._wordnet.words(concept) if not word.islower())
        return set(map(normalize, spellings)).isdisjoint(self._wordnet.lemmas(normalize(name)))

    def _kind(self, concept: str) -> str:
        above = self._wordnet.ancestors(concept)
        if (FOOD in above or ARTIFACT in above) and "wn:decoration.n.01" not in above:
            return "goods"
        return next((kind for kind in above if kind in BEINGS), "other")

    def _is_rare_plural(self, word: str) -> bool:
        """Whether it is the plural of a rare word for something that usually has another name."""
        index = self._wordnet
        singular, sense = next(iter(index.lemmas(word)[::-1]), word), index.everyday_sense(word)
        if singular == word or sense is None or not index.means(word, _SELDOM_SOLD):
            return False
        return self._word_classes.counts(singular).noun <= _RARE and singular not in index.label(sense)

    def _is_verb(self, word: str) -> bool:
        counts = self._word_classes.counts(word)
        return not self._wordnet.is_object(word) and counts.verb > counts.adjective + counts.noun / 2

    def _are_unrelated(self, first: str, second: str) -> bool:
        """Pots and pans are one lot of things, while chutes and ladders are not, nor a head and shoulders."""
        index = self._wordnet
        ours, theirs = (
            {
                above
                for sense in index.odds(word)
                for above in index.ancestors(sense)
                if index.is_category(above)
            }
            for word in (first, second)
        )
        return ours & theirs <= {ARTIFACT, "wn:organism.n.01", "wn:body_part.n.01"}

    def _describes_a_person(self, word: str) -> bool:
        """An adjective does, even one that WordNet lacks: an orcish captain."""
        index = self._wordnet
        is_adjective = index.is_adjective(word) or (
            not index.lemmas(word) and word.endswith(_ADJECTIVE_ENDINGS)
        )
        return is_adjective or index.means(word, _FOR_PEOPLE)

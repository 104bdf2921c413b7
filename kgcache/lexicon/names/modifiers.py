"""What a noun says about the sense of the noun after it: a table leg, a turkey leg, a spider leg.

Weights are log odds. They were set on WordNet's own compounds and on model-labelled pairs.
"""

from collections.abc import Iterable, Set
from math import log

from kgcache.lexicon.names.portions import AMOUNTS, CUTS
from kgcache.lexicon.wordnet import ARTIFACT, FOOD, PLAUSIBLE, ROOT, WordNet
from kgcache.lexicon.words.verbs import CLEANING, WETTING

Scores = dict[str, float]

# Each of the next three weights is multiplied by how specific, in nats, a class that holds the modifier is.
GLOSSED = 1.1
"""The sense's gloss names that class. One pot is "a container in which plants are cultivated"."""
ANALOGY = 0.9
"""The class also holds a modifier that the sense takes in WordNet. A clarinet reed is like an oboe reed."""
KINSHIP = 0.9
"""The class also holds the sense itself. A wire is an electrical device, and so is one kind of terminal."""
VAGUE, MOST = 3.0, 4.0
"""A class as broad as "animal" has `VAGUE` nats and counts for nothing. At most `MOST` further nats count."""

RELATED = 6.5
"""What a sense gains when it is the kind of thing that the modifier usually describes."""
MADE = 1.2
"""What a sense gains when it and the modifier are both solid goods. Splint mail is armour, and not letters."""
MARGIN = 0.5
"""How far a sense must lead the everyday one in running text, where no one reviews the choice."""

CLEANER = "kg:cleaning_supplies"
_PURPOSES = {verb for verb in WETTING if verb.endswith("ing")}
_ROOM = "wn:room.n.01"
_PHENOMENON = {"wn:natural_phenomenon.n.01"}
_FLESH = {"wn:meat.n.01", "wn:seafood.n.01"}
_MATERIALS = {"wn:material.n.01", "wn:metallic_element.n.01", "wn:alloy.n.01", "wn:plastic.n.01"}
_MATERIALS |= {"wn:glass.n.01"}
_GOODS = "solid goods"  # This stands for every artifact outside the classes below.
_NO_GOODS = {"kg:printed_matter", "wn:drug.n.01", "wn:building.n.01", "wn:facility.n.01", _ROOM}
_RELATIONS = [
    ({"wn:paper.n.01"}, {ARTIFACT}),
    ({*_MATERIALS, "wn:fabric.n.01"}, {_GOODS}),
    ({"wn:animal.n.01", "wn:imaginary_being.n.01"}, {"wn:body_part.n.01", "wn:covering.n.01", "wn:egg.n.01"}),
    ({"wn:plant.n.02", "wn:produce.n.01", "wn:flavorer.n.01"}, {"wn:plant_part.n.01", "wn:covering.n.01"}),
    ({*_PHENOMENON, "wn:fire.n.03", "wn:ice.n.01"}, _PHENOMENON),
]
"""Pairs of a modifier's classes and its head's. The head is made of the modifier, or is a part or a form of it."""
_STATES = """baked barbecued boiled boneless braised breaded canned chopped cooked cubed cured diced dried
    filleted fried frozen grilled leftover marinated minced peeled pickled poached raw roast roasted
    salted sauteed shredded sliced smoked steamed stewed thawed tinned uncooked"""
_PREPARED = {*_STATES.split(), *AMOUNTS, *CUTS} - {"ball"}
_UNCLEAN = {"dirty", "filthy", "muddy", "murky", "polluted", "soapy", "stagnant"}
_MACHINERY = {"wn:machine.n.01", "wn:vehicle.n.01", "kg:vehicle_part", "wn:hardware.n.02", "wn:weapon.n.01"}
_IMPLIED = [
    ({"machine", "maker", "warmer"}, {FOOD}, "wn:kitchen_appliance.n.01"),
    ({"kit", "set"}, {"wn:athletic_game.n.01", "wn:sport.n.01"}, "wn:sports_equipment.n.01"),
    ({"kit", "set"}, {"wn:game.n.01", "wn:natural_science.n.01"}, "wn:plaything.n.01"),
    ({"game"}, {"wn:plaything.n.01"}, "wn:game.n.09"),
]
"""Heads, the classes of their modifiers, and what the two name together: a croquet set, a dice game."""
_FAR_FETCHED = -4.5
_CONCEPTS = 82_000


class Modifiers:
    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet

    def sense(self, modifier: str, head: str) -> str | None:
        """The sense that `modifier` gives `head`, if it is clearly not the everyday one.

        >>> modifiers = Modifiers(WordNet())
        >>> modifiers.sense("table", "legs"), modifiers.sense("kitchen", "table")
        ('wn:leg.n.03', None)
        """
        if not (evidence := self.evidence(modifier, head)):
            return None
        odds = self._wordnet.odds(head)
        scores = {sense: odds[sense] + evidence.get(sense, 0) for sense in odds}
        best, everyday = max(scores, key=scores.__getitem__), max(odds, key=odds.__getitem__)
        return best if scores[best] > scores[everyday] + MARGIN else None

    def implied(self, modifier: str, head: str) -> str | None:
        """The concept that two words name together, where it is no sense of the head.

        >>> Modifiers(WordNet()).implied("pasta", "maker")
        'wn:kitchen_appliance.n.01'
        """
        index = self._wordnet
        if modifier in _PURPOSES and modifier in CLEANING and self.as_cleaner(head) == CLEANER:
            return CLEANER
        for heads, classes, concept in _IMPLIED:
            if not heads.isdisjoint(index.lemmas(head)) and index.may_be(modifier, classes, PLAUSIBLE):
                return concept if index.is_object(modifier) or FOOD not in classes else None
        return None

    def may_become_object(self, word: str) -> bool:
        """Whether a noun that is no object alone may be one after a modifier."""
        if not (lemmas := self._wordnet.lemmas(word)):
            return False
        is_implying = any(not heads.isdisjoint(lemmas) for heads, _, _ in _IMPLIED)
        return is_implying or self._wordnet.may_be(word, {FOOD}, _FAR_FETCHED + 1)

    def as_object(self, modifier: str, head: str) -> str | None:
        """The food that such a noun names after a food.

        >>> modifiers = Modifiers(WordNet())
        >>> modifiers.as_object("fish", "stock"), modifiers.as_object("company", "stock")
        ('wn:broth.n.01', None)
        """
        index, odds = self._wordnet, self._wordnet.odds(head)
        foods = [sense for sense in odds if FOOD in index.ancestors(sense)] if self._is_food(modifier) else []
        return max(foods, key=odds.__getitem__, default=None)

    def substance(self, name: str) -> str | None:
        """What a food or drink is when no one is to take it, if it has such a sense: water, oil, alcohol."""
        index = self._wordnet
        if len(index.odds(name)) < 2 or not index.means(name, {FOOD}):
            return None
        above = {sense: index.ancestors(sense) for sense in self._meanings(name)}
        return next((it for it in above if "wn:matter.n.03" in above[it] and FOOD not in above[it]), None)

    def as_cleaner(self, name: str) -> str | None:
        """What a food or drink is when someone cleans with it. WordNet has no such sense for vinegar."""
        return self.substance(name) or (CLEANER if self._wordnet.means(name, {"wn:condiment.n.01"}) else None)

    def is_informative(self, word: str) -> bool:
        """Whether a word might decide the sense of a noun after it. Most adjectives never do."""
        index = self._wordnet
        is_noun = index.is_object(word) or (bool(index.lemmas(word)) and not index.is_adjective(word))
        is_state = word in _PREPARED or word in _UNCLEAN or word in _PURPOSES
        return is_noun or is_state or self._is_made_with(word) or index.cue(word) is not None

    def evidence(self, modifier: str, head: str) -> Scores:
        """The log odds that `modifier` adds to those senses of `head` that it suits."""
        index = self._wordnet
        if not (rows := index.associates(head)):
            return {}
        if not _PREPARED.isdisjoint(forms := [modifier, *index.lemmas(modifier)]):
            return self._as_food(head) or ({} if AMOUNTS.isdisjoint(forms) else self._as_matter(head))
        is_inedible = modifier in _UNCLEAN or modifier in _PURPOSES or index.means(modifier, _MACHINERY)
        if is_inedible and (matter := self.substance(head)):
            return {matter: RELATED}
        everyday = index.everyday_sense(head) or ROOT
        # In "orange skirt", orange is a colour.
        if index.may_be(modifier, {"wn:color.n.01"}) and _GOODS in self._classes(everyday):
            return {}
        if not (meanings := self._meanings(modifier)):
            return self._by_adjective(modifier, [sense for sense, _, _ in rows])
        usual, plausible = self._above(meanings[:1]), self._above(meanings)
        plausible.discard(_ROOM)  # Nearly anything may stand in a room, so a room in a gloss is no evidence.
        related, is_solid = self._related(modifier, meanings), _GOODS in self._classes(meanings[0])
        scores: Scores = {}
        if related & self._classes(everyday):
            # The everyday sense suits already. A plastic plate is a dish, although other plates are plastic
            # too.
            return scores
        odds = index.odds(head)
        for sense, glossed, modifiers in rows:
            above = self._above([sense])
            if odds[sense] < _FAR_FETCHED and "wn:body_part.n.01" in above:
                continue  # Slang has many names for parts of the body, but a bull can is a can.
            scores[sense] = (
                GLOSSED * (MOST if meanings[0] in glossed else self._specificity(plausible & set(glossed)))
                + ANALOGY * self._specificity(usual & self._above(modifiers))
                # The head is not the modifier.
                + KINSHIP * self._specificity(plausible & above) * (sense not in plausible)
                + RELATED * bool(related & self._classes(sense))
                + MADE * (is_solid and _GOODS in self._classes(sense))
            )
        return scores

    def closeness(self, word: str, sense: str) -> float:
        """The information, in nats, of the most specific class that holds both a word and a sense."""
        return max(
            map(self._information, self._above(self._meanings(word)) & self._above([sense])), default=0
        )

    def _by_adjective(self, word: str, senses: list[str]) -> Scores:
        """The evidence of an adjective that glosses mostly use for one category, or that is made from a noun.

        "Fried" is of the first kind. "Banded", in "banded mail", is of the second.
        """
        index = self._wordnet
        if self._is_made_with(word):
            return {sense: MADE for sense in senses if _GOODS in self._classes(sense)}
        cue = index.cue(word)
        return {sense: RELATED / 2 for sense in senses if cue in index.ancestors(sense)}

    def _is_food(self, word: str) -> bool:
        return self._wordnet.is_object(word) and self._wordnet.may_be(word, {FOOD}, PLAUSIBLE)

    def _is_made_with(self, word: str) -> bool:
        return word.endswith("ed") and self._wordnet.means(word.removesuffix("ed"), {ARTIFACT})

    def _as_food(self, head: str) -> Scores:
        """A living thing that has been cut, cooked or preserved is food: "half chicken", "canned crab"."""
        index = self._wordnet
        if not index.means(head, {"wn:organism.n.01", "wn:body_part.n.01"}):
            return {}
        return {sense: RELATED for sense in index.odds(head) if FOOD in index.ancestors(sense)}

    def _as_matter(self, head: str) -> Scores:
        """Favour the senses that are materials. A bar of iron is the metal, and not the appliance."""
        senses = self._meanings(head)
        return {sense: RELATED for sense in senses if not _MATERIALS.isdisjoint(self._above([sense]))}

    def _meanings(self, word: str) -> list[str]:
        """The plausible senses of a modifier, the likeliest first. A noun that is no object has WordNet's first
        two.
        """
        index = self._wordnet
        if not index.is_object(word):
            lemmas = [] if index.is_adjective(word) else index.lemmas(word)[:1]
            return [sense for lemma in lemmas for sense in index.senses(lemma)[:2]]
        odds = index.odds(word)
        likely = (sense for sense in odds if odds[sense] >= PLAUSIBLE and index.is_tangible(sense))
        return sorted(likely, key=lambda sense: -odds[sense])

    def _related(self, modifier: str, meanings: list[str]) -> Set[str]:
        """The classes that `modifier` is said of."""
        index = self._wordnet
        if not index.is_object(modifier):
            return _PHENOMENON if _PHENOMENON & self._above(meanings) else {index.cue(modifier) or ""}
        # Any sense counts whose usual name is this word. Iron is a metal and duck is a meat, but the meat of a
        # dove is called squab.
        named = self._above(sense for sense in meanings if index.label(sense) in index.lemmas(modifier))
        if named & _FLESH:
            return {FOOD}
        kinds = self._above(meanings[:1]) | (named & {*_MATERIALS, "wn:tree.n.01"})
        return set().union(*(heads for modifiers, heads in _RELATIONS if modifiers & kinds))

    def _classes(self, concept: str) -> set[str]:
        above = self._above([concept])
        return above | {_GOODS} if ARTIFACT in above and above.isdisjoint(_NO_GOODS) else above

    def _above(self, concepts: Iterable[str]) -> set[str]:
        return set().union(*map(self._wordnet.ancestors, concepts))

    def _specificity(self, classes: set[str]) -> float:
        return min(MOST, max(0, max(map(self._information, classes), default=0) - VAGUE))

    def _information(self, concept: str) -> float:
        """In nats: the fewer concepts a class holds, the more it says that two things share it."""
        return log(_CONCEPTS / (self._wordnet.breadth(concept) + 1))

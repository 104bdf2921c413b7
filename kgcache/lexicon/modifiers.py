"""What a noun says about the sense of the noun after it: a table leg, a turkey leg, a spider leg.

Weights are log odds. They were set on WordNet's own compounds and on model-labelled pairs.
"""

from collections.abc import Iterable, Set
from math import log

from kgcache.lexicon.portions import AMOUNTS, CUTS
from kgcache.lexicon.wordnet import ARTIFACT, FOOD, ROOT, WordNet

Scores = dict[str, float]

# These weigh each nat by which a class that holds the modifier is specific.
GLOSSED = 1.1
"""The sense's gloss names the class: one pot is "a container in which plants are cultivated"."""
ANALOGY = 0.9
"""It also holds a modifier that the sense takes in WordNet: a clarinet reed is like an oboe reed."""
KINSHIP = 0.9
"""It also holds the sense: one terminal is an electrical device, as a wire is."""
VAGUE, MOST = 3.0, 4.0
"""The nats of a class as broad as animal, which says nothing, and the most that count beyond those."""

RELATED = 6.5
"""The sense is what such a modifier is usually said of."""
MADE = 1.2
"""Both are solid goods, as one is usually a part of the other: splint mail is no post."""
MARGIN = 0.5
"""How far a sense must lead the everyday one in running text, where no one reviews the choice."""

_ROOM = "wn:room.n.01"
_PHENOMENON = {"wn:natural_phenomenon.n.01"}
_FLESH = {"wn:meat.n.01", "wn:seafood.n.01"}
_MATERIALS = {"wn:material.n.01", "wn:metallic_element.n.01", "wn:alloy.n.01", "wn:plastic.n.01"}
_MATERIALS |= {"wn:glass.n.01"}
_GOODS = "solid goods"  # the artifacts outside these classes:
_NO_GOODS = {"kg:printed_matter", "wn:drug.n.01", "wn:building.n.01", "wn:facility.n.01", _ROOM}
_RELATIONS = [
    ({"wn:paper.n.01"}, {ARTIFACT}),
    ({*_MATERIALS, "wn:fabric.n.01"}, {_GOODS}),
    ({"wn:animal.n.01", "wn:imaginary_being.n.01"}, {"wn:body_part.n.01", "wn:covering.n.01", "wn:egg.n.01"}),
    ({"wn:plant.n.02", "wn:produce.n.01", "wn:flavorer.n.01"}, {"wn:plant_part.n.01", "wn:covering.n.01"}),
    ({*_PHENOMENON, "wn:fire.n.03", "wn:ice.n.01"}, _PHENOMENON),
]
"""What a modifier is, and so what its head is: a thing made of it, a part of it, or a form of it."""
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
_PLAUSIBLE, _FAR_FETCHED = -2.6, -4.5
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
        for heads, classes, concept in _IMPLIED:
            if not heads.isdisjoint(index.lemmas(head)) and index.may_be(modifier, classes, _PLAUSIBLE):
                return concept if index.is_object(modifier) or FOOD not in classes else None
        return None

    def may_become_object(self, word: str) -> bool:
        """Whether a noun that is no object alone may be one after a modifier."""
        lemmas = self._wordnet.lemmas(word)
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
        if not index.means(name, {FOOD}):
            return None
        above = {sense: index.ancestors(sense) for sense in self._meanings(name)}
        return next((it for it in above if "wn:matter.n.03" in above[it] and FOOD not in above[it]), None)

    def is_telling(self, word: str) -> bool:
        """Might it decide the sense of a noun after it? Most adjectives never do."""
        index = self._wordnet
        is_noun = index.is_object(word) or (bool(index.lemmas(word)) and not index.is_adjective(word))
        is_state = word in _PREPARED or word in _UNCLEAN
        return is_noun or is_state or self._is_made_with(word) or index.cue(word) is not None

    def evidence(self, modifier: str, head: str) -> Scores:
        """The log odds that `modifier` adds to those senses of `head` that it suits."""
        index = self._wordnet
        if not (rows := index.associates(head)):
            return {}
        if not _PREPARED.isdisjoint(forms := [modifier, *index.lemmas(modifier)]):
            return self._as_food(head) or ({} if AMOUNTS.isdisjoint(forms) else self._as_matter(head))
        if (modifier in _UNCLEAN or index.means(modifier, _MACHINERY)) and (matter := self.substance(head)):
            return {matter: RELATED}
        everyday = index.everyday_sense(head) or ROOT
        if index.may_be(modifier, {"wn:color.n.01"}) and _GOODS in self._classes(everyday):  # an orange skirt
            return {}
        if not (meanings := self._meanings(modifier)):
            return self._by_adjective(modifier, [sense for sense, _, _ in rows])
        usual, plausible = self._above(meanings[:1]), self._above(meanings)
        plausible.discard(_ROOM)  # a buffet stands in one, but a kitchen counter is no buffet
        related, is_solid = self._related(modifier, meanings), _GOODS in self._classes(meanings[0])
        scores: Scores = {}
        if related & self._classes(everyday):
            return scores  # it suits already: a plastic plate is a dish, though other plates are plastic too
        odds = index.odds(head)
        for sense, glossed, modifiers in rows:
            above = self._above([sense])
            if odds[sense] < _FAR_FETCHED and "wn:body_part.n.01" in above:
                continue  # Slang has many names for parts of the body, but a bull can is a can.
            scores[sense] = (
                GLOSSED * (MOST if meanings[0] in glossed else self._specificity(plausible & set(glossed)))
                + ANALOGY * self._specificity(usual & self._above(modifiers))
                + KINSHIP * self._specificity(plausible & above) * (sense not in plausible)  # no dog is a toy
                + RELATED * bool(related & self._classes(sense))
                + MADE * (is_solid and _GOODS in self._classes(sense))
            )
        return scores

    def closeness(self, word: str, sense: str) -> float:
        """In nats, how specific a class holds both: a crane that lifts is a device, as a machine is."""
        return max(
            map(self._information, self._above(self._meanings(word)) & self._above([sense])), default=0
        )

    def _by_adjective(self, word: str, senses: list[str]) -> Scores:
        """One that glosses mostly say of one category, or one made from a thing, as in "banded mail"."""
        index = self._wordnet
        if self._is_made_with(word):
            return {sense: MADE for sense in senses if _GOODS in self._classes(sense)}
        cue = index.cue(word)
        return {sense: RELATED / 2 for sense in senses if cue in index.ancestors(sense)}

    def _is_food(self, word: str) -> bool:
        return self._wordnet.is_object(word) and self._wordnet.may_be(word, {FOOD}, _PLAUSIBLE)

    def _is_made_with(self, word: str) -> bool:
        return word.endswith("ed") and self._wordnet.means(word.removesuffix("ed"), {ARTIFACT})

    def _as_food(self, head: str) -> Scores:
        """A living thing that has been cut, cooked or preserved is food: "half chicken", "canned crab"."""
        index = self._wordnet
        if not index.means(head, {"wn:organism.n.01", "wn:body_part.n.01"}):
            return {}
        return {sense: RELATED for sense in index.odds(head) if FOOD in index.ancestors(sense)}

    def _as_matter(self, head: str) -> Scores:
        """There are slabs of marble and bars of iron, but not of the toy or the appliance."""
        senses = self._meanings(head)
        return {sense: RELATED for sense in senses if not _MATERIALS.isdisjoint(self._above([sense]))}

    def _meanings(self, word: str) -> list[str]:
        """The likeliest first. What is no object means what WordNet puts first, however abstract."""
        index = self._wordnet
        if not index.is_object(word):
            lemmas = [] if index.is_adjective(word) else index.lemmas(word)[:1]
            return [sense for lemma in lemmas for sense in index.senses(lemma)[:2]]
        odds = index.odds(word)
        likely = (sense for sense in odds if odds[sense] >= _PLAUSIBLE and index.is_tangible(sense))
        return sorted(likely, key=lambda sense: -odds[sense])

    def _related(self, modifier: str, meanings: list[str]) -> Set[str]:
        """The classes that `modifier` is said of."""
        index = self._wordnet
        if not index.is_object(modifier):
            return _PHENOMENON if _PHENOMENON & self._above(meanings) else {index.cue(modifier) or ""}
        # Any sense counts that goes by the word: iron is a metal and duck a meat, but dove is eaten as squab.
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

"""Words that only say how much there is of something: a clove of garlic, a platinum bar, 2 lb."""

from collections.abc import Set

from kgcache.lexicon.wordnet import ARTIFACT, FOOD, PLAUSIBLE, WordNet

_AMOUNTS = """bale bar blob block bundle chunk clump coil cube dollop fragment heap hunk ingot length lump nugget
    piece pile puddle roll scrap shard shred slab slice sliver splinter spool stack strip wad"""
AMOUNTS = frozenset(_AMOUNTS.split())
"""These are portions both before "of" and after the material: a slab of marble, a marble slab."""
_CUTS = "ball clove crumb flake floret half head paste powder quarter segment sprig square stalk stick wedge"
CUTS = frozenset(_CUTS.split())
"""These are portions only of a food. A lemon wedge is lemon, while a rubber wedge is a wedge."""
_FRAGMENTS = frozenset({"chip", "clipping", "flake", "offcut", "shaving"})
"""These are portions of a material, but not of a food. A wood chip is wood, while a potato chip is a snack."""
_SHAPES = "bolt bouquet cake loaf pad pool reel sheet tablespoon teaspoon"
SHAPES = frozenset(_SHAPES.split())
"""These are portions only before "of". A sheet of cotton is cotton, while a cotton sheet is a sheet."""
SETS = frozenset({"assortment", "collection", "kit", "set"})
"""After a thing, these are several of it: a drum kit."""
SOME = {"few", "many", "several"}
DISTANCES = {"feet", "foot", "meter", "meters", "step", "steps", "yard", "yards"}
"""Objects that are also units of length."""
GRID = {f"{unit}{s}" for unit in ("block", "cell", "room", "space", "square", "tile") for s in ("", "s")}
"""Objects that are units of length only on a game's map."""

_FORMS = AMOUNTS | CUTS | SETS | _FRAGMENTS
_STUFF = {FOOD, "wn:matter.n.03", "wn:fabric.n.01", "wn:building_material.n.01", "wn:line.n.18"}
_STUFF |= {"wn:wire.n.01", "wn:tape.n.01", "wn:ice.n.01", "wn:snow.n.02", "wn:rock.n.01"}
_STUFF |= {"wn:sheet_metal.n.01"}
_PLIABLE = {"wn:paper.n.01", "wn:foil.n.01", "wn:cord.n.01", "wn:fiber.n.01"}
"""What is crumpled or wound into a ball. A rubber ball is made to be one."""
_CONTAINERS = {"wn:container.n.01", "kg:kitchenware"}
_WHOLES = {*_CONTAINERS, FOOD, "wn:furnishing.n.02", "wn:appliance.n.02", "wn:vehicle.n.01"}
_WHOLES |= {"wn:structure.n.01", "wn:organism.n.01", "wn:creation.n.02", "kg:printed_matter"}
_PLANT, _PLANT_PART, _DRINK = "wn:plant.n.02", "wn:plant_part.n.01", "wn:beverage.n.01"
_UNITS = {"wn:unit_of_measurement.n.01", "wn:indefinite_quantity.n.01"}
_FAR_FETCHED = -3.0  # log odds


class Portions:
    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet

    def before_of(self, portion: str, thing: str) -> bool:
        """Whether "`portion` of `thing`" is just some of the thing. A jar of honey is still a jar.

        >>> portions = Portions(WordNet())
        >>> [portions.before_of(word, "corn") for word in ("ear", "slices", "jar", "picture")]
        [True, True, False, False]
        """
        index = self._wordnet
        if not index.is_thing(thing):
            return False
        if self._is_among(portion, AMOUNTS | SHAPES):
            return True
        if self._is_among(portion, CUTS):
            return self._is_stuff(thing) or self._may_be(thing, {_PLANT})
        if index.may_be(portion, {_PLANT_PART}) and self._may_be(thing, {_PLANT, "wn:flavorer.n.01"}):
            return not index.means(portion, _CONTAINERS)  # a blade of grass
        # Utensils are not made of food, so a noun that neither holds nor depicts a food is a piece of it: a
        # wheel of cheese.
        is_whole = index.means(portion, _WHOLES) or index.may_be(portion, {"wn:containerful.n.01"})
        return index.means(thing, {FOOD}) and not index.means(thing, {_DRINK}) and not is_whole

    def after(self, thing: str, portion: str) -> bool:
        """Whether "`thing` `portion`" is just some of the thing.

        >>> portions = Portions(WordNet())
        >>> portions.after("platinum", "bar"), portions.after("window", "bar"), portions.after("bread", "roll")
        (True, False, False)
        """
        index = self._wordnet
        if self._is_among(portion, SETS):
            return index.is_thing(thing) and index.means(thing, {ARTIFACT}) and not self._is_stuff(thing)
        if self._is_among(portion, _FRAGMENTS) and not self._may_be(thing, {FOOD}):
            return index.is_thing(thing) and self._is_stuff(thing)
        if self._is_among(portion, {"ball"}) and index.may_be(thing, _PLIABLE, PLAUSIBLE):
            return index.is_thing(thing)
        is_amount = self._is_among(portion, AMOUNTS)
        if not (is_amount or self._is_among(portion, CUTS)) or not index.is_object(thing):
            return False
        if self._is_among(portion, {"head"}) and not index.means(thing, {_PLANT, "wn:produce.n.01"}):
            return False
        if self._is_among(portion, {"roll"}):  # After a food, a roll is a bun.
            return index.is_thing(thing) and not self._may_be(thing, {FOOD})
        if self._may_be(thing, {FOOD}) and not index.means(thing, {ARTIFACT, "wn:body_part.n.01"}):
            return not index.means(thing, {_DRINK})  # A juice bar is a shop.
        return is_amount and self._is_stuff(thing)

    def form(self, word: str) -> str | None:
        """The singular of a word that may be a portion of the word before it, and otherwise None."""
        return next((lemma for lemma in self._wordnet.lemmas(word) if lemma in _FORMS), None)

    def is_unit(self, word: str) -> bool:
        """Whether a word after a number may be its unit, such as "oz", "ct" or "pack"."""
        return not self._wordnet.is_object(word) or len(word) < 3 or self._wordnet.may_be(word, _UNITS)

    def _is_among(self, noun: str, lemmas: Set[str]) -> bool:
        return not lemmas.isdisjoint(self._wordnet.lemmas(noun))

    def _is_stuff(self, noun: str) -> bool:
        """Whether a noun is a material.

        WordNet's own hierarchy counts too, because it files soap and paper by what they are and not by their
        use.
        """
        index = self._wordnet
        if self._may_be(noun, {"wn:metallic_element.n.01", "wn:rock.n.02", "wn:glass.n.01"}):  # iron, marble
            return True
        above = [sense] if (sense := index.everyday_sense(noun)) else []
        for concept in above:
            above += [up for up in (*index.parents(concept), *index.hypernyms(concept)) if up not in above]
        return not _STUFF.isdisjoint(above)

    def _may_be(self, noun: str, classes: set[str]) -> bool:
        return self._wordnet.may_be(noun, classes, _FAR_FETCHED)

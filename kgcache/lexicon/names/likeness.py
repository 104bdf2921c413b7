"""Modifiers that make a likeness of a thing: a toy truck is no vehicle, and a china dog no animal."""

from collections.abc import Sequence

from kgcache.lexicon.wordnet import ANIMAL, ARTIFACT, BEINGS, CLOTHING, FOOD, IMAGINARY, PLAUSIBLE, WordNet

TOY = "wn:plaything.n.01"
_FIGURINE, _DECORATION, _CANDY = "wn:figurine.n.01", "wn:decoration.n.01", "wn:candy.n.01"
_VEHICLE, _PRODUCE, _PLANT = "wn:vehicle.n.01", "wn:produce.n.01", "wn:plant.n.02"
_CREATURES = {ANIMAL, IMAGINARY}
_STORAGE = {"wn:container.n.01", "wn:furniture.n.01", "wn:room.n.01", "wn:mercantile_establishment.n.01"}
_STORAGE |= {"wn:facility.n.01", "wn:storage_space.n.01"}
_MOTORISED = {"wn:self-propelled_vehicle.n.01", "wn:public_transport.n.01", "wn:aircraft.n.01"}
_MOTORISED |= {"wn:rocket.n.01"}
_FOR_RESTING = {"wn:bed.n.01", "wn:baby_bed.n.01", "wn:seat.n.03"}
_EATEN_WHOLE = {"wn:poultry.n.02", "wn:seafood.n.01"}

_ALWAYS = {"toy", "pretend", "lego", "duplo", "playmobil"}
_BY_CLASS = [
    ("plush plushie cuddly squishy", {*BEINGS, _VEHICLE, _PRODUCE}, TOY),
    ("stuffed teddy", _CREATURES, TOY),
    ("windup clockwork squeaky inflatable origami", {ANIMAL}, TOY),
    ("model rc diecast windup clockwork miniature origami paper", {_VEHICLE}, TOY),
    ("doll doll's dolls barbie", {_VEHICLE, CLOTHING, "kg:kitchenware", *_FOR_RESTING}, TOY),
    ("model", _CREATURES, TOY),
    ("play plastic wooden felt", {_PRODUCE}, TOY),
    ("fake artificial faux plastic silk wax paper", {_PLANT, _PRODUCE}, _DECORATION),
    ("fake paper", {ANIMAL}, TOY),
    ("fake foam play rubber", {"wn:gun.n.01", "wn:sword.n.01"}, TOY),
    ("plastic tin", {"wn:serviceman.n.01"}, TOY),
    ("chocolate gummy gummi candy marzipan gingerbread", {ANIMAL, "wn:coin.n.01"}, _CANDY),
]
"""Modifiers, the classes of the heads that they make a likeness of, and what the likeness is."""
_BY_MATERIAL = [
    ("plastic rubber wooden foam paper cardboard tin felt cloth wool knit knitted crochet crocheted", TOY),
    (
        "ceramic porcelain china clay terracotta glass crystal marble stone concrete brass bronze pewter "
        "plaster resin wax carved",
        _FIGURINE,
    ),
]
"""No real animal is made of any of these, and no real motor vehicle of those that make a toy. Imaginary beings are
left out, since a clay golem is a golem.
"""
_PHRASES = {"wind up": "windup", "die cast": "diecast", "remote control": "rc", "remote controlled": "rc"}
_PHRASES |= {"radio controlled": "rc", "radio control": "rc"}
_RULES = [(set(words.split()), heads, concept) for words, heads, concept in _BY_CLASS]
_MATERIALS = {word: concept for words, concept in _BY_MATERIAL for word in words.split()}
_FAR_FETCHED = -3.0  # log odds
_MANY_BREEDS = 60

WORDS = frozenset(
    _ALWAYS.union(_MATERIALS, *(words for words, _, _ in _RULES), (phrase.split()[0] for phrase in _PHRASES))
)
"""No name is a likeness unless it holds one of these."""


def likeness(wordnet: WordNet, modifiers: Sequence[str], head: str) -> tuple[str, str] | None:
    """The modifier that makes `head` a likeness, if there is one, and the concept of that likeness.

    >>> likeness(WordNet(), ["stuffed", "brown"], "horse")
    ('stuffed', 'wn:plaything.n.01')
    >>> likeness(WordNet(), ["stuffed"], "turkey"), likeness(WordNet(), ["toy"], "box")
    (None, None)
    """
    if WORDS.isdisjoint([*modifiers, head]) or wordnet.means(head, {TOY}):
        return None
    if head == "plush" and modifiers and wordnet.means(modifiers[-1], BEINGS):  # "zebra plush"
        return modifiers[-1], TOY
    for at, word in enumerate(modifiers):
        phrase = " ".join(modifiers[at : at + 2])
        written = phrase if phrase in _PHRASES else word
        if concept := _concept(wordnet, _PHRASES.get(phrase, word), head, is_next=at == len(modifiers) - 1):
            return written, concept
    return None


def _concept(wordnet: WordNet, word: str, head: str, is_next: bool) -> str | None:
    if word in _ALWAYS:
        # A toy box holds toys, and a toy maker makes them. A dog toy basket is a basket as well.
        is_for_toys = wordnet.means(head, _STORAGE) and not wordnet.means(head, {_VEHICLE, *_FOR_RESTING})
        is_for_toys |= is_next and head.endswith(("maker", "seller", "keeper", "organizer", "collector"))
        return None if is_for_toys or not _is_imitable(wordnet, head) else TOY
    if word == "stuffed" and _is_eaten_whole(wordnet, head):
        return None
    for words, heads, concept in _RULES:
        if word in words and (
            wordnet.means(head, heads) or (ANIMAL in heads and _names_an_animal(wordnet, head))
        ):
            return concept
    if _MATERIALS.get(word) == TOY and _is_plainly_motorised(wordnet, head):
        return TOY
    return _MATERIALS.get(word) if _is_plainly_animal(wordnet, head) else None


def _is_imitable(wordnet: WordNet, head: str) -> bool:
    """A toy company is no toy, and a toy ball has a sense of its own."""
    return (wordnet.is_object(head) or head in ("set", "sets")) and not wordnet.may_be(head, {TOY}, PLAUSIBLE)


def _is_eaten_whole(wordnet: WordNet, head: str) -> bool:
    """A stuffed turkey is a dish. A stuffed dolphin is not, since the food goes by another name first."""
    senses = (sense for sense in wordnet.odds(head) if wordnet.label(sense) in wordnet.lemmas(head))
    return any(_EATEN_WHOLE.intersection(wordnet.ancestors(sense)) for sense in senses)


def _names_an_animal(wordnet: WordNet, head: str) -> bool:
    """Whether it is some animal's usual name, whatever else it more often means. A paper crane is a bird.

    A noun in -er rather acts on its modifier: a paper roller.
    """
    odds = {} if head.endswith(("er", "ers")) else wordnet.odds(head)
    return any(
        odds[sense] >= _FAR_FETCHED and ANIMAL in wordnet.ancestors(sense)
        for sense in odds
        if wordnet.label(sense) in wordnet.lemmas(head)
    )


def _is_plainly_motorised(wordnet: WordNet, head: str) -> bool:
    """A wooden train is a toy, but a plastic tank may hold water."""
    odds = wordnet.odds(head)
    kinds = [wordnet.ancestors(sense) for sense in odds if odds[sense] >= PLAUSIBLE]
    return wordnet.means(head, _MOTORISED) and all(_VEHICLE in above for above in kinds if ARTIFACT in above)


def _is_plainly_animal(wordnet: WordNet, head: str) -> bool:
    """A wooden bat and a rubber seal are artifacts already, but a wooden horse or a rubber chicken is not."""
    if not wordnet.means(head, {ANIMAL}):
        return wordnet.means(head, {FOOD}) and wordnet.may_be(head, {ANIMAL}, PLAUSIBLE)
    is_familiar = wordnet.breadth(wordnet.everyday_sense(head) or ANIMAL) > _MANY_BREEDS
    return is_familiar or not wordnet.may_be(head, {ARTIFACT}, PLAUSIBLE)

"""WordNet's nouns, read from the index that `scripts/build_wordnet.py` makes.

Concepts are ids such as `wn:apple.n.01` or `kg:kitchenware`; names are normalized (`kgcache.names.normalize`).
The index is a zip of sorted tables:

    concepts    id, flags (tangible, category), label if unusual, parents, breadth, familiarity
    lemmas      lemma, flags (object, labelled, supplied, approximate, plain plural), how many senses are
                its own, senses, their odds in tenths
    plurals     irregular plural, singulars
    adjectives  word
    cues        word, the category that it is mostly said of
    associates  ambiguous lemma, a sense, the concepts in its gloss, those that modify it in compounds
    glosses     id, gloss
    words       id, the numbers in its sense keys, the synset's words as WordNet spells them
    offsets     offset in `data.noun`, id
    unmended    id, WordNet's own parents, where they differ from the mended ones
"""

from collections.abc import Mapping, Set
from math import inf
from types import MappingProxyType

from msgspec import Struct

from kgcache.caching import Memoized, cached_property
from kgcache.lexicon.table import Table

ROOT = "wn:entity.n.01"
ARTIFACT, FOOD, PERSON = "wn:artifact.n.01", "wn:food.n.01", "wn:person.n.01"
ANIMAL, IMAGINARY, CLOTHING = "wn:animal.n.01", "wn:imaginary_being.n.01", "wn:clothing.n.01"
BEINGS = frozenset({PERSON, ANIMAL, IMAGINARY})
PAIRS = frozenset({"wn:footwear.n.01", "wn:trouser.n.01", "wn:handwear.n.01"})
"""The classes whose things come in pairs, and so are usually named in the plural."""
PLAUSIBLE = -2.6
"""The least log odds, against a name's everyday sense, at which another of its senses is still to be expected."""

_ENDINGS = [("s", ""), ("ies", "y"), ("ses", "s"), ("xes", "x"), ("zes", "z"), ("ches", "ch")]
_ENDINGS += [("shes", "sh"), ("oes", "o"), ("ves", "f"), ("ves", "fe"), ("men", "man")]
_PLURAL_ENDINGS = tuple(end for end, _ in _ENDINGS)


def singulars(written: str) -> list[str]:
    """The words of which `written` could be the regular plural. Short words such as "us" and "was" have none."""
    if len(written) < 4 or written.endswith("ss") or not written.endswith(_PLURAL_ENDINGS):
        return []
    return [written.removesuffix(end) + base for end, base in _ENDINGS if written.endswith(end)]


def default_label(concept: str) -> str:
    return concept[3:].rsplit(".", 2)[0].replace("_", " ")


def _table(name: str) -> cached_property[Table]:
    """A table that is read on first use, since finding mentions needs only a few of them."""
    return cached_property(lambda _: Table(name))


class _Entry(Struct, gc=False):
    """What the index says about one written form."""

    lemmas: tuple[str, ...] = ()
    flags: str = ""
    odds: Mapping[str, float] = MappingProxyType({})
    everyday: str | None = None


class _Concept(Struct, gc=False):
    flags: str
    label: str
    parents: str
    breadth: str
    familiarity: str


_UNKNOWN = _Entry()


class WordNet:
    """Methods that take a concept raise `KeyError` for one that is not `in` the index."""

    _concept_rows = _table("concepts")
    _lemmas = _table("lemmas")
    _unmended = _table("unmended")
    _associates = _table("associates")
    _cues = _table("cues")
    _glosses = _table("glosses")
    _words = _table("words")
    _offsets = _table("offsets")

    def __init__(self) -> None:
        self._entries = Memoized(self._look_up, lambda entry: len(entry.odds) and 400 + 120 * len(entry.odds))
        self._concepts = Memoized[str, _Concept](lambda id: _Concept(*self._concept_rows[id]), 250)
        self._lineages = Memoized(self._climb, 150)

    # Names

    def nouns(self) -> list[str]:
        return [row[0] for row in self._lemmas]

    def object_names(self, prefix: str = "") -> list[str]:
        """The lemmas whose everyday use is a tangible thing."""
        return [row[0] for row in self._lemmas.between(prefix, prefix + "~") if "o" in row[1]]

    def compounds(self, word: str, objects_only: bool = False) -> list[str]:
        """The lemmas that go on from `word` with something other than a letter: "can opener", "chef's knife"."""
        rows = self._lemmas.between(word + " ", word + "a")
        return [row[0] for row in rows if not objects_only or "o" in row[1]]

    def lemmas(self, written: str) -> list[str]:
        """The lemmas that `written` may be a form of: itself, then its singulars, objects first."""
        return list(self._entries[written].lemmas)

    @cached_property
    def irregular_plurals(self) -> Mapping[str, list[str]]:
        """Each irregular plural with its singulars."""
        return {written: bases for written, *bases in Table("plurals")}

    def senses(self, lemma: str) -> list[str]:
        """The lemma's senses in WordNet's order, or none if it is not a lemma."""
        row = self._lemmas.get(lemma)
        return row[2].split()[: int(row[1])] if row else []

    def odds(self, name: str) -> dict[str, float]:
        """What `name` may mean, with each sense's log odds against the everyday one."""
        return dict(self._entries[name].odds)

    def everyday_sense(self, name: str) -> str | None:
        """The sense that `name` takes with no context."""
        return self._entries[name].everyday

    def is_object(self, name: str) -> bool:
        """Whether the noun usually names a tangible thing. "Day", "kind" and "thing" do not."""
        return "o" in self._entries[name].flags

    def is_thing(self, name: str) -> bool:
        """Whether it is an object and not a person."""
        return self.is_object(name) and not self.means(name, {PERSON})

    def means(self, name: str, classes: Set[str]) -> bool:
        """Whether its everyday sense is in one of `classes`."""
        return self.may_be(name, classes, least_odds=0)

    def may_be(self, name: str, classes: Set[str], least_odds: float = -inf) -> bool:
        """Whether any sense with at least the given log odds is in one of `classes`."""
        for sense, odds in self._entries[name].odds.items():
            if odds >= least_odds and not classes.isdisjoint(self._lineages[sense]):
                return True
        return False

    def is_labelled(self, name: str) -> bool:
        """Whether its everyday sense comes from a model-labelled table."""
        return "l" in self._entries[name].flags

    def is_supplied(self, name: str) -> bool:
        """Whether it comes from the model-labelled supplement of names that WordNet lacks."""
        return "s" in self._entries[name].flags

    def is_approximate(self, name: str) -> bool:
        """Whether its sense is only the nearest class that WordNet has, as "table" is for a nightstand."""
        return "a" in self._entries[name].flags

    def is_plain_plural(self, lemma: str) -> bool:
        """Whether it is more often the plural of another object than a word of its own, as "glasses" is."""
        return "p" in self._entries[lemma].flags

    def is_adjective(self, word: str) -> bool:
        """Whether it is more often an adjective than a noun."""
        return word in self._adjectives

    def cue(self, word: str) -> str | None:
        """The category that a modifier is mostly said of: food, for "fried"."""
        row = self._cues.get(word)
        return row[0] if row else None

    def associates(self, name: str) -> list[tuple[str, list[str], list[str]]]:
        """The senses among which a modifier may choose.

        Each comes with the concepts that its gloss names, and those that modify it in WordNet's compounds.
        """
        lemmas = self.lemmas(name)
        rows = (row for lemma in lemmas for row in self._associates.between(lemma + "\t", lemma + "\n"))
        senses = self.odds(name)
        return [(sense, named.split(), known.split()) for _, sense, named, known in rows if sense in senses]

    @cached_property
    def _adjectives(self) -> frozenset[str]:
        return frozenset([word for word, _ in Table("adjectives")])

    def _look_up(self, written: str) -> _Entry:
        rows = {}
        for form in (written, *self.irregular_plurals.get(written, ()), *singulars(written)):
            if row := self._lemmas.get(form):
                rows[form] = row
        if not rows:
            return _UNKNOWN
        lemmas = [*rows]
        if len(lemmas) > 1:
            lemmas.sort(key=lambda form: (form != written, "o" not in rows[form][0]))
        flags, _, senses, tenths = rows[lemmas[0]]
        odds = {sense: -int(tenth) / 10 for sense, tenth in zip(senses.split(), tenths.split(), strict=True)}
        return _Entry(tuple(lemmas), flags, odds, max(odds, key=odds.__getitem__))

    # Concepts

    def __contains__(self, concept: str) -> bool:
        return concept in self._concepts or self._concept_rows.get(concept) is not None

    def by_offset(self, offset: int) -> str | None:
        """The synset at an offset in WordNet 3.0's `data.noun`."""
        row = self._offsets.get(f"{offset:08}")
        return row[0] if row else None

    def by_rank(self, rank: int) -> str | None:
        """The synset that has `rank` others before it in `data.noun`."""
        return self._offsets.row(rank)[1] if 0 <= rank < len(self._offsets) else None

    def is_tangible(self, concept: str) -> bool:
        return "t" in self._concepts[concept].flags

    def is_category(self, concept: str) -> bool:
        """Whether people sort things into it. They do into fruit and tools, but not into chordates."""
        return "c" in self._concepts[concept].flags

    def label(self, concept: str) -> str:
        return self._concepts[concept].label or default_label(concept)

    def gloss(self, concept: str) -> str:
        return self._glosses[concept][0]

    def words(self, concept: str) -> list[str]:
        """Its synonyms as WordNet spells them, capitals included. A `kg:` class has none."""
        return (self._words.get(concept) or [])[1:]

    def sense_keys(self, concept: str) -> list[str]:
        """WordNet's own key for each of its words.

        >>> WordNet().sense_keys("wn:mouse.n.04")
        ['mouse%1:06:00::', 'computer_mouse%1:06:00::']
        """
        numbers, *words = self._words.get(concept) or [""]
        return [
            f"{word.lower().replace(' ', '_')}%1:{numbers[:2]}:{int(lex_id, 16):02}::"
            for word, lex_id in zip(words, numbers[2:], strict=True)
        ]

    def parents(self, concept: str) -> list[str]:
        """The mended parents, the preferred one first."""
        return self._concepts[concept].parents.split()

    def hypernyms(self, concept: str) -> list[str]:
        """WordNet's own parents, in alphabetical order. A `kg:` class has none."""
        if concept.startswith("kg:"):
            return []
        row = self._unmended.get(concept)
        return row[0].split() if row else self.parents(concept)

    def ancestors(self, concept: str) -> list[str]:
        """The concept itself and all above it, nearest first."""
        return list(self._lineages[concept])

    def breadth(self, concept: str) -> int:
        """The number of concepts at or below it, by preferred parents. Named places and people are not counted."""
        return int(self._concepts[concept].breadth)

    def familiarity(self, concept: str) -> int:
        """The number of concepts at or below it that are the everyday sense of a common word."""
        return int(self._concepts[concept].familiarity)

    def _climb(self, concept: str) -> tuple[str, ...]:
        if len(parents := self.parents(concept)) == 1:  # as for most
            return concept, *self._lineages[parents[0]]
        found = [concept]
        for below in found:
            found += [parent for parent in self.parents(below) if parent not in found]
        return tuple(found)

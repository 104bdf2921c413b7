"""The names that can be mentioned, a tree's own and WordNet's, however they are inflected or spelt."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from itertools import chain

from msgspec import Struct

from kgcache.caching import Memoized
from kgcache.lexicon import Lexicon
from kgcache.lexicon.names.portions import SOME
from kgcache.lexicon.wordnet import ARTIFACT, PERSON
from kgcache.lexicon.words.tags import Tag, tags_named
from kgcache.text.mentions.lookup import SHORTEST_PART, Lookup, Segmented
from kgcache.text.mentions.tokens import key, split_name
from kgcache.trees.tree import Entry

_FIRST_PARTS = tags_named("noun noun_or_verb plural plural_or_verb")
_MODIFIERS, _COUNTING = tags_named("open_class"), tags_named("number of")
_LIVING, _LIFELESS = {"wn:organism.n.01"}, {ARTIFACT, "wn:body_part.n.01"}


class Branch(Struct, gc=False):
    """A node in a trie of names, word by word."""

    name: str | None = None
    """The normalized name that ends here."""
    longer: "dict[str, Branch]" = {}
    is_verb: bool = False
    """The words up to here may be a verb and its particle: "switch off"."""


_NO_NAMES: dict[str, Branch] = {}  # Most words begin no name, and all of those share this.


class Hints(Struct, gc=False):
    """What a few words need recorded besides their name."""

    modifier: str | None = None
    """If the word runs several together, the one before its name: "soap" in "soapbar"."""
    portion: str | None = None
    """Its singular, if it may be a portion of a word beside it."""
    worn: bool = False
    """The word is read as a plural, but it also names something to wear: "glasses"."""
    noun: str | None = None
    """Its singular, if it is no object by itself but a modifier may make it one: "stock"."""
    substance: str | None = None
    """Its concept when it is not for eating or drinking: water to wash with."""


NO_HINTS = Hints()


class Word(Struct, gc=False):
    tag: str
    name: str | None
    """The name that it is by itself."""
    longer: dict[str, Branch]
    """The names that it begins, by their next word."""
    hints: Hints | None
    is_informative: bool
    """It may decide how the noun after it is read."""


class Glossary:
    """Looks up words. The names that a word begins are gathered when it is first met, so a large tree loads
    quickly.
    """

    def __init__(self, lexicon: Lexicon, listed: Mapping[str, Entry], all_nouns: bool) -> None:
        self._wordnet, self._inflection = lexicon.wordnet, lexicon.inflection
        self._word_classes, self._portions = lexicon.word_classes, lexicon.portions
        self._listed, self._modifiers = listed, lexicon.modifiers
        self._lookup = Lookup(lexicon, listed, all_nouns)
        self._sorted = sorted(listed)
        # Outside ASCII the normalized name does not show where its first word ends, so bisection would miss it.
        self._by_first_word: dict[str, list[str]] = {}
        for name, entry in listed.items():
            if not entry.name.isascii():
                for written, _ in split_name(entry.name)[:1]:
                    self._by_first_word.setdefault(key(written), []).append(name)
        self.words = Memoized(self._word, _word_bytes)

    def capitalized(self, written: str) -> str | None:
        """The listed name that stands for this very spelling: "Cardigan (corgi)", beside "cardigan"."""
        word = key(written)
        twins = self._between(word + " (", word + " )") if word in self._listed else []
        concepts = {name: self._listed[name].concept or "" for name in twins}
        return next((name for name in twins if written in self._wordnet.words(concepts[name])), None)

    def _word(self, word: str) -> Word:
        tag, root = self._word_classes.tag(word, is_name=False), Branch()
        apart = self._written_apart(word) if tag in _FIRST_PARTS else ()
        for words, name in chain(self._spellings(word), apart):
            if words[:1] == [word]:
                branch = root
                for following in words[1:]:
                    branch = branch.longer.setdefault(following, Branch())
                branch.name = branch.name or name
        is_new = tag == Tag.UNKNOWN or (tag == Tag.PARTICIPLE and not self._word_classes.is_common(word))
        if is_new and not root.name:
            root.name = self._run_together(word)
        parts = self._lookup.segmented(word) if is_new and not root.name else Segmented()
        if alone := root.name or parts.name or self._lookup.unlisted(word):
            root.longer.setdefault(word, Branch())  # This makes the tagger notice a repeated noun.
            tag = self._word_classes.tag(word, is_name=True)
            for particle in self._word_classes.particles(word):
                root.longer.setdefault(particle, Branch()).is_verb = True
        worn = alone not in (None, word) and self._wordnet.is_plain_plural(word)
        hints = Hints(parts.modifier, self._portions.form(parts.last or word), worn)
        if alone:
            hints.substance = self._modifiers.as_cleaner(word)
        elif tag in _MODIFIERS and self._modifiers.may_become_object(word):
            hints.noun = self._wordnet.lemmas(word)[-1]
            tag = Tag.VERB_OR_FOOD if tag == Tag.VERB else tag
        is_informative = (
            tag in _COUNTING or word in SOME or (tag in _MODIFIERS and self._modifiers.is_informative(word))
        )
        return Word(
            str(tag), alone, root.longer or _NO_NAMES, hints if hints != NO_HINTS else None, is_informative
        )

    def _spellings(self, word: str) -> Iterator[tuple[list[str], str]]:
        """The names that may begin with `word`, each as a list of words.

        Earlier ones take precedence: listed names as written, listed names in another number, and then
        WordNet's.
        """
        firsts = [word, *self._inflection.singulars(word), *self._inflection.plurals(word)] if word else []

        written = [(_words(self._listed[name].name), name) for first in firsts for name in self._from(first)]
        written += [(_without_apostrophes(words), name) for words, name in written if "'s" in words]
        listed = [(words, name) for words, name in written if _may_begin(word, words)]
        yield from listed
        for words, name in listed:
            if not all(words):  # A dash that stands alone normalizes to nothing, and may be left out.
                yield [word for word in words if word], name
            for form in self._inflect(words, self._lookup.has_singular(name)):
                yield form, name
        written = [
            (_words(name), name) for first in firsts for name in self._lookup.unlisted_compounds(first)
        ]
        spelt = [(words, name) for words, name in written if _may_begin(word, words)]
        yield from spelt
        for words, name in spelt:
            for form in self._inflect(words, singular=False):
                yield form, name

    def _written_apart(self, first: str) -> Iterator[tuple[list[str], str]]:
        """The one-word names that people also write as two nouns, such as "pork chop" for "porkchop"."""
        index, listed = self._wordnet, self._between(first + "a", first + "{")
        for name in (
            dict.fromkeys([*listed, *index.object_names(first)]) if len(first) >= SHORTEST_PART else ()
        ):
            last = name[len(first) :]
            if len(last) < SHORTEST_PART or not (
                last.isalpha() and self._word_classes.is_common(last) and index.senses(last)
            ):
                continue
            # A paper hanger is not a paperhanger, and a dragon head is not a flower.
            is_figure = index.means(last, _LIFELESS) and index.means(name, _LIVING)
            if not is_figure and (name in self._listed or not self._lookup.defers_to_head(name, last)):
                yield from (([first, form], name) for form in (last, *self._inflection.plurals(last)))

    def _run_together(self, word: str) -> str | None:
        """The listed name of several words that has these letters: `deep pan base` for "DeepPanBase"."""
        names = []
        for cut in range(1, len(word)):
            first = word[:cut]
            at = bisect_left(self._sorted, first)
            if at == len(self._sorted) or not self._sorted[at].startswith(first):
                break
            names += self._between(first + " ", first + "(")  # A space or an apostrophe follows.
        if not names:
            return None
        forms = {word, *self._inflection.singulars(word), *self._inflection.plurals(word)}
        same = (name for name in names if name.replace(" ", "").replace("'", "") in forms)
        return next((name for name in same if not self._wordnet.means(name, {PERSON})), None)

    def _from(self, word: str) -> list[str]:
        """The listed names whose first token may be `word`."""
        if word[-1].isalpha():  # The next character of the name is then no letter.
            names = self._between(word, word + "a") + self._between(word + "{", word + "\x80")
        else:
            names = self._between(word, word + "\x80")
        return names + self._by_first_word.get(word, [])

    def _between(self, low: str, high: str) -> list[str]:
        return self._sorted[bisect_left(self._sorted, low) : bisect_left(self._sorted, high)]

    def _inflect(self, words: list[str], singular: bool) -> Iterator[list[str]]:
        """The words of a name in the plural, and also in the singular if `singular` is set."""
        for at, word in enumerate(words):
            if _inflects(words, at):
                for form in (
                    *self._inflection.plurals(word),
                    *(self._inflection.singulars(word) if singular else ()),
                ):
                    yield [*words[:at], form, *words[at + 1 :]]


def _word_bytes(word: Word) -> int:
    """The names that a word begins are counted only up to a point, since the tree and WordNet bound them."""
    return 250 + 300 * min(len(word.longer), 40)


def _may_begin(word: str, words: list[str]) -> bool:
    """Whether some form of a name, given as its words, may begin with `word`."""
    return words[0] == word or not all(words) or _inflects(words, 0)


def _inflects(words: list[str], at: int) -> bool:
    """Whether this is the word of a name that takes the plural ending: "tea cups", "chests of drawers", "cups 2"."""
    is_last = at == len(words) - 1
    return words[at].isalpha() and (
        is_last or words[at + 1] in ("of", "in", "with") or words[at + 1].isdecimal()
    )


def _without_apostrophes(words: list[str]) -> list[str]:
    """The words of "chefs knife" for those of "chef's knife"."""
    return " ".join(words).replace(" 's", "s").split(" ")


def _words(name: str) -> list[str]:
    if name.isascii() and name.replace(" ", "").isalpha():  # as most are
        return name.lower().split()
    return [key(written) for written, _ in split_name(name)]

"""The names that can be mentioned, a tree's own and WordNet's, however they are inflected or spelt."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from itertools import chain

from msgspec import Struct

from kgcache.lexicon import Lexicon
from kgcache.lexicon.tags import Tag, tags_named
from kgcache.lexicon.wordnet import ARTIFACT
from kgcache.text.memo import Memo
from kgcache.text.tokens import key, split_name
from kgcache.trees.tree import Entry

_FIRST_PARTS = tags_named("noun noun_or_verb plural plural_or_verb")
_LIVING, _LIFELESS = {"wn:organism.n.01"}, {ARTIFACT, "wn:body_part.n.01"}
_SHORTEST_PART = 3
_LONGEST_RUN_TOGETHER = 30
_DIMINUTIVE = re.compile(r"(.{3,}?)(?:(?<=(.))\2)?ies?")  # hoodie, doggies


class Branch(Struct, gc=False):
    """A node in a trie of names, word by word."""

    name: str | None = None
    """The normalized name that ends here."""
    longer: "dict[str, Branch]" = {}


_NO_NAMES: dict[str, Branch] = {}  # shared, since most words begin none


class Hints(Struct, gc=False):
    """What a few words bring to their reading, besides their name."""

    modifier: str | None = None
    """What comes before its name, if it runs words together: "soap" in "soapbar"."""
    portion: str | None = None
    """Its singular, if it may be a portion of a word beside it."""
    worn: bool = False
    """It is read as a plural, but is also the name of something to wear: "glasses"."""


class Word(Struct, gc=False):
    tag: str
    name: str | None
    """The name that it is by itself."""
    longer: dict[str, Branch]
    """The names that it begins, by their next word."""
    hints: Hints | None


class Glossary:
    """Each first word's names are gathered when it is met, so a glossary of any size is quick to make."""

    def __init__(self, lexicon: Lexicon, listed: Mapping[str, Entry], all_nouns: bool) -> None:
        self._wordnet, self._inflection = lexicon.wordnet, lexicon.inflection
        self._word_classes, self._lexicon = lexicon.word_classes, lexicon
        self._listed = listed
        self._all_nouns = all_nouns
        self._sorted = sorted(listed)
        # Outside ASCII the normalized name does not show where its first word ends, so bisection would miss it.
        self._by_first_word: dict[str, list[str]] = {}
        for name, entry in listed.items():
            if not entry.name.isascii():
                for written, _ in split_name(entry.name)[:1]:
                    self._by_first_word.setdefault(key(written), []).append(name)
        self.words = Memo(self._word, size=4096)

    def capitalized(self, written: str) -> str | None:
        """The listed name that stands for this very spelling: "Cardigan (corgi)", beside "cardigan"."""
        word = key(written)
        twins = self._between(word + " (", word + " )") if word in self._listed else []
        concepts = {name: self._listed[name].concept or "" for name in twins}
        return next((name for name in twins if written in self._wordnet.words(concepts[name])), None)

    def _word(self, word: str) -> Word:
        tag, root = self._word_classes.tag(word, is_name=False), Branch()
        for words, name in chain(
            self._spellings(word), self._written_apart(word) if tag in _FIRST_PARTS else ()
        ):
            if words[:1] == [word]:
                branch = root
                for following in words[1:]:
                    branch = branch.longer.setdefault(following, Branch())
                branch.name = branch.name or name
        alone, modifier = root.name, None
        if not alone:
            is_coined = tag == Tag.UNKNOWN or (
                tag == Tag.PARTICIPLE and not self._word_classes.is_common(word)
            )
            alone, modifier = self._coined(word) if is_coined else (self._unlisted(word), None)
        if alone:
            root.longer.setdefault(word, Branch())  # so that a repeated noun is noticed
            tag = self._word_classes.tag(word, is_name=True)
        worn = alone not in (None, word) and self._wordnet.is_plain_plural(word)
        hints = Hints(modifier, self._lexicon.portions.form(word), worn)
        return Word(tag.value, alone, root.longer or _NO_NAMES, hints if hints != Hints() else None)

    def _spellings(self, word: str) -> Iterator[tuple[list[str], str]]:
        """Names as words, best claim first: listed as written, listed in another form, then WordNet's."""
        firsts = [word, *self._inflection.singulars(word), *self._inflection.plurals(word)] if word else []
        listed = [(_words(self._listed[name].name), name) for first in firsts for name in self._from(first)]
        yield from listed
        for words, name in listed:
            yield [word for word in words if word], name  # without loose dashes, which fold to nothing
            yield from ((form, name) for form in self._inflect(words, singular=self._has_singular(name)))
        lexical = chain.from_iterable(map(self._wordnet.compounds, firsts))
        spelt = [(_words(name), name) for name in lexical if self._takes_compound(name)]
        yield from spelt
        for words, name in spelt:
            yield from ((form, name) for form in self._inflect(words, singular=False))

    def _written_apart(self, first: str) -> Iterator[tuple[list[str], str]]:
        """Names of one word that two nouns spell: "pork chop" for "porkchop". But a blue bottle is no fly."""
        if len(first) < _SHORTEST_PART:
            return
        listed = self._between(first + "a", first + "{")
        for name in dict.fromkeys([*listed, *self._wordnet.object_names(first)]):
            last = name[len(first) :]
            if len(last) < _SHORTEST_PART or not (
                self._word_classes.is_common(last) and self._wordnet.senses(last)
            ):
                continue
            # A paper hanger is no paperhanger, nor a dragon head a flower.
            is_figure = self._wordnet.means(name, _LIVING) and self._wordnet.means(last, _LIFELESS)
            if not is_figure and (name in self._listed or not self._yields(name, last)):
                yield from (([first, form], name) for form in (last, *self._inflection.plurals(last)))

    def _from(self, word: str) -> list[str]:
        """The listed names whose first token may be `word`."""
        if word[-1].isalpha():  # then no letter comes next
            names = self._between(word, word + "a") + self._between(word + "{", word + "\x80")
        else:
            names = self._between(word, word + "\x80")
        return names + self._by_first_word.get(word, [])

    def _between(self, low: str, high: str) -> list[str]:
        return self._sorted[bisect_left(self._sorted, low) : bisect_left(self._sorted, high)]

    def _has_singular(self, name: str) -> bool:
        """A listed "socks" also covers a sock, but "glasses" for the eyes does not cover a glass."""
        forms = self._inflection.singulars(name)
        concept, senses = self._listed[name].concept, self._wordnet.senses
        return not forms or concept not in senses(name) or any(concept in senses(form) for form in forms)

    def _admits(self, noun: str) -> bool:
        """Is it a mention, although the tree does not list it?"""
        is_object = self._wordnet.is_object
        modifiers, _, head = noun.rpartition(" ")
        if is_object(noun):
            return not (modifiers and self._lexicon.phrases.is_figurative(noun))
        # "an open door" is a door, whatever else WordNet says it is.
        return self._all_nouns and not (modifiers and is_object(head))

    def _takes_compound(self, name: str) -> bool:
        head = name.rpartition(" ")[2]
        return name not in self._listed and self._admits(name) and not self._yields(name, head)

    def _yields(self, compound: str, head: str) -> bool:
        """Is it a kind of its listed head? If so the tree's word decides: "red onion", but not "hot dog"."""
        index = self._wordnet
        if not any(
            form in self._listed
            for form in (head, *self._inflection.plurals(head), *self._inflection.singulars(head))
        ):
            return False
        sense = index.everyday_sense(compound)
        kinds = {kind for lemma in index.lemmas(head) for kind in index.senses(lemma)}
        return sense is not None and not kinds.isdisjoint(index.ancestors(sense))

    def _unlisted(self, word: str) -> str | None:
        """Its base form, unless the plural mostly has a sense of its own, or the tree lists that sense."""
        index = self._wordnet
        if not (lemmas := index.lemmas(word)) or not self._admits(word):
            return None
        sense = index.everyday_sense(word)
        is_plural = index.is_plain_plural(word) and not any(e.concept == sense for e in self._listed.values())
        bases = (
            base for base in lemmas if base != word and (is_plural or index.everyday_sense(base) == sense)
        )
        return next(bases, lemmas[0])

    def _coined(self, word: str) -> tuple[str | None, str | None]:
        """The name in a word that WordNet lacks, a diminutive or words run together, and the name before it."""
        if len(word) > _LONGEST_RUN_TOGETHER:
            return None, None
        if (match := _DIMINUTIVE.fullmatch(word)) and self._word_classes.is_common(match[1]):
            return self._known(match[1]), None
        for cut in range(1, len(word) - _SHORTEST_PART + 1):  # alarmclock
            if self._word_classes.is_common(word[:cut]) and (
                name := self._known(f"{word[:cut]} {word[cut:]}")
            ):
                return name, None
        parts = self._lexicon.spelling.parted(word, self._known)
        if parts and self._word_classes.tag(parts[-1], is_name=False) == Tag.PARTICIPLE:  # applesliced
            parts.pop()
        name, before = self._ending(parts)
        return name, self._ending(before)[0] or "".join(before[-1:]) or None

    def _ending(self, words: list[str]) -> tuple[str | None, list[str]]:
        """The longest name that ends `words`, and the words before it."""
        for start in range(len(words)):
            if name := self._known(" ".join(words[start:])):
                return name, words[:start]
        return None, words

    def _known(self, written: str) -> str | None:
        for form in (written, *self._inflection.singulars(written), *self._inflection.plurals(written)):
            if form in self._listed and (len(form) <= len(written) or self._has_singular(form)):
                return form
        return self._unlisted(written)

    def _plurals(self, word: str) -> list[str]:
        """Without the foreign ones that are English words of their own: a dive is no divas."""
        index = self._wordnet
        return [
            form
            for form in self._inflection.plurals(word)
            if form.endswith("s")
            or not index.senses(form)
            or index.everyday_sense(word) in index.senses(form)
            or index.means(form, index.odds(word).keys())
        ]

    def _inflect(self, words: list[str], singular: bool) -> Iterator[list[str]]:
        """A name in the plural, and perhaps the singular: "tea cups", "chests of drawers", "cups 2"."""
        for at, word in enumerate(words):
            after = "".join(words[at + 1 : at + 2])
            if word.isalpha() and (
                at == len(words) - 1 or after in ("of", "in", "with") or after.isdecimal()
            ):
                for form in (
                    *self._plurals(word),
                    *(self._inflection.singulars(word) if singular else ()),
                ):
                    yield [*words[:at], form, *words[at + 1 :]]


def _words(name: str) -> list[str]:
    return [key(written) for written, _ in split_name(name)]

"""Which words of a name say what the thing is: "socks" in "dirty blue socks"."""

import re
from collections import Counter
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from kgcache.caching import Memoized
from kgcache.lexicon.names.portions import Portions
from kgcache.lexicon.names.titles import JOINERS, Titles, brand_length
from kgcache.lexicon.wordnet import ARTIFACT, BEINGS, IMAGINARY, PERSON, PLAUSIBLE, WordNet
from kgcache.lexicon.words.function_words import RELATING
from kgcache.lexicon.words.spelling import Spelling
from kgcache.names import normalize

ASIDE = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
SEPARATOR = re.compile(r"[,;|/](?!\d)|:(?<!\d:)| or | [-–—] ")
_CAPITAL_WITHIN = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_TOKEN = re.compile(r"[^\W_]+|['’]s\b|\S")
_CODE = re.compile(r"(?<![^\W_])[^\W\d_]{1,2}(?=\d{2})")
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
_MEASURE = re.compile(r"(?<![^\W\d])\d[\d.,/]*((?: ?[^\W\d_]+\.?){0,3})")
_ONLINE = re.compile(r"://|\bwww\.|\w@\w")
_ARTICLES = {"a", "an", "the", "some"}
_PREPOSITIONS = {"of", "with", "without", "for", "in", "on", "from", "to", "at", "under", "that", *RELATING}
_LONGEST_COMPOUND = 4
_COLOURS = {"wn:color.n.01"}
_CONTAINERS = {"wn:container.n.01", "wn:indefinite_quantity.n.01", "wn:helping.n.01"}
_GROUPS = {"wn:collection.n.01", "wn:indefinite_quantity.n.01", "wn:helping.n.01", "wn:part.n.02"}


class NounPhrase(Struct, frozen=True, gc=False):
    head: str
    """The noun or compound that names the thing, as the index knows it."""
    reason: str
    guessed: bool = False
    modifiers: tuple[str, ...] = ()
    """The name's other words."""
    hints: tuple[str, ...] = ()
    """Words in brackets, which are there to tell senses apart: "bat (animal)"."""
    senses: tuple[str, ...] = ()
    """If this is not empty, the head may have only these senses, such as those that "cleaver, chopper" share."""
    attributes: tuple[str, ...] = ()
    """Those modifiers that are said of the head itself, which "toy" in "box with a toy" is not."""


def spaced(name: str) -> str:
    """The name with a space wherever a capital begins a word within it.

    >>> spaced("DeepPanBase"), spaced("TVStand"), spaced("iPhone")
    ('Deep Pan Base', 'TV Stand', 'iPhone')
    """
    return _CAPITAL_WITHIN.sub(" ", name)


class PhraseParser:
    def __init__(self, wordnet: WordNet, spelling: Spelling, portions: Portions, titles: Titles) -> None:
        self._wordnet, self._spelling, self._portions, self._titles = wordnet, spelling, portions, titles
        self._lemmas = Memoized(self._look_up, 60)

    def parse(self, name: str) -> NounPhrase | None:
        """Find the head of a name, or None if it is a title or an address, or no word of it resembles a noun.

        >>> from kgcache.lexicon import Lexicon
        >>> names = "Dirty blue socks", "slice of bread", "AlarmClock 1", "tomatoe", "Rice 2 lb"
        >>> [phrase.head for phrase in map(Lexicon().phrases.parse, names)]
        ['socks', 'bread', 'alarm clock', 'tomato', 'rice']
        """
        if self.is_title(name) or _ONLINE.search(name):
            return None
        if self._wordnet.lemmas(whole := normalize(name)) and (head := self._known(whole.split())):
            return NounPhrase(head, "the whole name")
        if not _PREPOSITIONS.isdisjoint(name[: (brand := brand_length(name))].split()):
            phrase = self.parse(name[brand:])
            return phrase and replace(phrase, guessed=True)
        name = _CODE.sub("", normalize(spaced(name).replace(" - ", " – ")))
        hints = _WORD.findall(" ".join(ASIDE.findall(name)))
        bare = ASIDE.sub(" ", name)
        phrase = self._alternatives(bare)
        if phrase and hints and (head := self._known([*hints, phrase.head])):
            return replace(phrase, head=head, reason=f"the compound {head!r}", senses=())
        return replace(phrase, hints=tuple(hints) or phrase.hints) if phrase else self._phrase(hints)

    def is_figurative(self, compound: str) -> bool:
        """Whether WordNet's sense of a compound is a figure of speech, while its words plainly name a thing.

        WordNet's kitchen cabinet is a group of advisers, and its wood block is a print.
        """
        index = self._wordnet
        modifier, _, head = compound.rpartition(" ")
        if compound.count(" ") != 1 or index.is_supplied(compound) or not index.is_thing(head):
            return False
        if index.is_thing(compound):
            is_odd = self._portions.after(modifier, head) and index.means(modifier, {"wn:matter.n.03"})
        elif index.means(compound, {PERSON}):
            is_odd = not index.may_be(head, {PERSON})
        else:
            is_odd = not index.means(compound, {"wn:communication.n.02"})  # Signs and signals are filed here.
        return is_odd and not index.may_be(compound, index.odds(head).keys())

    def is_title(self, name: str) -> bool:
        """Whether it is a brand or a title, whose words do not say what the thing is."""
        if name.islower() or name.isupper():
            return False
        words = [word for word in _TOKEN.findall(name) if word not in "-_" and not word.isdecimal()]
        is_capitalised = all(word[0].isupper() or normalize(word) in JOINERS for word in words)
        if not (words and is_capitalised and words[0][0].isupper() and words[-1][0].isupper()):
            return False
        return self._titles.is_title(list(map(normalize, words)))

    def shared_senses(self, name: str) -> tuple[str, ...]:
        """What the parts of a name have in common, if they are synonyms.

        WordNet files many everyday synonyms one below the other, so "tap, faucet" means the narrower. A colon marks
        a class and its member instead: "fruit:apple".
        """
        index, parts = self._wordnet, SEPARATOR.split(name)
        shared = Counter(sense for part in dict.fromkeys(map(normalize, parts)) for sense in index.odds(part))
        if (most := max(shared.values(), default=0)) > 1:
            return tuple(sense for sense in shared if shared[sense] == most)
        wider = {sense for sense in shared if not index.is_category(sense) and ":" not in name}
        return tuple(sense for sense in shared if not wider.isdisjoint(index.parents(sense)))

    def _alternatives(self, name: str) -> NounPhrase | None:
        """Synonyms mean what they share. Otherwise the later parts describe the first: "knife:bread".

        In a path, the first part may be the class or the place of the last instead: "tool:hammer".
        """
        index, parts = self._wordnet, SEPARATOR.split(name)
        if len(parts) > 1:
            if senses := self.shared_senses(name):
                synonym = next(part for part in map(normalize, parts) if senses[0] in index.odds(part))
                return NounPhrase(synonym, "its synonyms", senses=senses)
            first, rest = self._words(parts[0]), self._words(" ".join(parts[1:]))
            if head := self._known([*rest, *first]):
                return NounPhrase(head, f"the compound {head!r}")
            is_attribute = len(first) == 1 and rest and self._describes(first[0]) and index.is_thing(rest[-1])
            phrase, last = self._phrase(first), self._phrase(self._words(parts[-1]))
            may_be_path = not any(map(name.count, ",;"))
            if phrase and last and may_be_path and self._holds(phrase.head, last.head):
                hints = (phrase.head,) if index.may_be(last.head, index.odds(phrase.head).keys()) else ()
                return replace(last, guessed=True, modifiers=(phrase.head, *last.modifiers), hints=hints)
            if not is_attribute and phrase and self._may_lead(phrase.head, last):
                modifiers, attributes = (*rest, *phrase.modifiers), (*rest, *phrase.attributes)
                guessed = phrase.guessed or bool(rest)
                return replace(phrase, guessed=guessed, modifiers=modifiers, attributes=attributes)
        return self._phrase(self._words(" ".join(parts)))

    def _holds(self, first: str, last: str) -> bool:
        """Whether `first` is a class that `last` is in, or a place where it is kept."""
        index = self._wordnet
        is_place = index.means(first, {"wn:structure.n.01"}) and not index.means(first, {"kg:building_part"})
        return index.is_thing(last) and (is_place or index.may_be(last, index.odds(first).keys(), PLAUSIBLE))

    def _may_lead(self, head: str, last: NounPhrase | None) -> bool:
        """Whether the first part names the thing. A brand or a namespace does not: "Nike - shoes"."""
        index = self._wordnet
        if index.means(head, {IMAGINARY}) and last and self._is_artifact(last.head):
            return False
        return index.is_object(head) or head.endswith(("er", "ers")) or self._is_tangible(head)

    def _words(self, text: str) -> list[str]:
        """The words of a name, without measures such as "12 ct". A last word that runs several together is split."""

        def unmeasured(measure: re.Match[str]) -> str:
            words = _WORD.findall(measure[1])
            units = list(takewhile(self._portions.is_unit, words))
            is_named = bool(units) and any(
                map(self._wordnet.is_thing, _WORD.findall(text[: measure.start()]) + words[len(units) :])
            )
            return " ".join(["", *words[len(units) * is_named :], ""])

        words = _WORD.findall(_MEASURE.sub(unmeasured, text))
        return [*words[:-1], *self._parts(words[-1])] if words else []

    def _parts(self, word: str) -> list[str]:
        index, spelling = self._wordnet, self._spelling
        if index.is_adjective(word) or self._known([word]) or spelling.nearest(word, 1):
            return [word]
        return spelling.segment(word, lambda last: index.is_object(last) or self._portions.form(last)) or [
            word
        ]

    def _phrase(self, words: list[str]) -> NounPhrase | None:
        """Find the head, which comes before the first preposition unless it only measures out what follows "of"."""
        if len(words) > 1 and words[0] in _ARTICLES:
            words = words[1:]
        if head := self._known(words):
            return NounPhrase(head, "the whole name")
        at = next((at for at, word in enumerate(words[1:-1], 1) if word in _PREPOSITIONS), None)
        whole = self._head_noun(words)
        if at is None or (whole and words[at] in whole.head.split()):  # "old chest of drawers"
            return whole
        before = self._head_noun(words[:at])
        after = self._head_noun(list(takewhile(lambda word: word not in _PREPOSITIONS, words[at + 1 :])))
        if before and after and words[at] == "of":
            is_portion = self._portions.before_of(before.head, after.head)
            # "bottle of wine" is a wine bottle.
            if not is_portion and (head := self._known([after.head, before.head])):
                modifiers = before.modifiers + after.modifiers
                return NounPhrase(head, f"the compound {head!r}", modifiers=modifiers)
            if is_portion or (self._is_quantity(before.head) and self._is_tangible(after.head)):
                before = None
        if not (phrase := before or after):
            return None
        others = tuple(word for word in words if word not in {*phrase.head.split(), *_PREPOSITIONS})
        return replace(phrase, guessed=True, modifiers=others)

    def _head_noun(self, words: list[str]) -> NounPhrase | None:
        """The last noun, unless it is only a portion or a group of the noun before it: "apple slices", "tool set"."""
        index, end, last = self._wordnet, len(words), None
        while end and not last:
            last, end = self._ending(words, end), end - 1
        if last is None or not last.modifiers:
            return last
        is_group = not index.is_object(last.head) and index.may_be(last.head, _GROUPS)
        if not (is_group or self._portions.form(last.head)):
            return last
        if not (earlier := next(filter(None, (self._ending(words, at) for at in range(end, 0, -1))), None)):
            return last
        is_member = self._is_tangible(earlier.head) and not index.may_be(
            earlier.head, {"wn:natural_science.n.01"}
        )
        if (is_group and is_member) or self._portions.after(earlier.head, last.head):
            return replace(earlier, guessed=True)
        return last

    def _ending(self, words: list[str], end: int) -> NounPhrase | None:
        """The longest known compound that ends at `end`, or else a guess at the word there."""
        index, last = self._wordnet, words[end - 1]
        # A letter or an adjective after a noun only tells it from others of its kind: "shelf b", "door left".
        is_label = end > 1 and (len(last) == 1 or index.is_adjective(last)) and not index.is_object(last)
        for start in range(max(0, end - _LONGEST_COMPOUND), end - is_label):
            if head := self._known(words[start:end]):
                others = (*words[:start], *words[end:])
                guessed = not all(map(self._describes, others))
                return NounPhrase(
                    head, f"the head noun {head!r}", guessed, others, attributes=tuple(words[:start])
                )
        if is_label or not (guess := self._spelling.guess(last)):
            return None
        head, how = guess
        head = (end > 1 and self._known([words[end - 2], head])) or head
        before = tuple(words[: end - 1])
        return NounPhrase(head, f"its {how} {head!r}", True, (*before, *words[end:]), attributes=before)

    def _known(self, words: list[str]) -> str | None:
        """The lemma, or plural of one, that `words` spell."""
        # One parse asks for the same words several times, and many names end in the same noun.
        return self._lemmas[tuple(words)]

    def _look_up(self, words: tuple[str, ...]) -> str | None:
        index, phrase = self._wordnet, " ".join(words)
        plural = phrase + "s"
        if (
            len(phrase) > 4
            and index.senses(plural)
            and index.is_thing(plural)
            and not self._is_tangible(phrase)
        ):
            return plural  # WordNet has "pliers" and "scrambled eggs" in the plural only
        head = phrase if index.lemmas(phrase) else self._spelling.respaced(phrase)
        if len(words) != 2:
            return head
        if head is None:  # "light fixture", "fry pan"
            return next(
                filter(index.is_thing, (f"{form} {words[1]}" for form in _other_forms(words[0]))), None
            )
        if head == phrase:
            # A round table is a table.
            is_plain = index.is_adjective(words[0]) and self._is_artifact(words[1])
            is_literal = self.is_figurative(phrase) or (is_plain and not index.is_thing(phrase))
        else:  # A blue bottle is not a bluebottle, and a paper hanger is not a paperhanger.
            is_literal = self._is_artifact(words[1]) and (
                index.means(head, BEINGS) or (index.is_adjective(words[0]) and not self._is_artifact(head))
            )
        return None if is_literal else head

    def _describes(self, word: str) -> bool:
        """Whether a word leaves the noun the same kind of thing, as adjectives, participles and colours do."""
        participle = word.endswith("ed") and not self._wordnet.lemmas(word)
        return participle or self._wordnet.is_adjective(word) or self._wordnet.may_be(word, _COLOURS)

    def _is_quantity(self, noun: str) -> bool:
        """Whether a noun before "of" only holds or measures the object. A listed "jar of honey" stands for honey."""
        return not self._wordnet.is_object(noun) or self._wordnet.may_be(noun, _CONTAINERS)

    def _is_tangible(self, noun: str) -> bool:
        """Whether its everyday sense is a thing and no person, even if the word is mostly used in other ways."""
        index = self._wordnet
        sense = index.everyday_sense(noun)
        return sense is not None and index.is_tangible(sense) and not index.means(noun, {PERSON})

    def _is_artifact(self, noun: str) -> bool:
        return self._wordnet.is_object(noun) and self._wordnet.means(noun, {ARTIFACT})


def _other_forms(modifier: str) -> list[str]:
    """Other forms of a compound's first word, which people write with or without -ing or a possessive."""
    stem = modifier.removesuffix("e")
    return [f"{stem}ing", f"{modifier}{modifier[-1]}ing", f"{modifier}'s"] if len(modifier) > 2 else []

"""Other ways to write a tree's listed names: "the sofa" for `sofa, couch, lounge`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import pairwise

from kgcache.lexicon import Lexicon
from kgcache.lexicon.ids import is_synset_id
from kgcache.lexicon.names.phrases import ASIDE, SEPARATOR, spaced
from kgcache.lexicon.words.function_words import FUNCTION_WORDS
from kgcache.names import normalize
from kgcache.trees.tree import Entry

_MARK = re.compile(r"[,;|/:(\[]| (?:or|[-–—]) |\w[A-Z]|\d{3}|[.#%]\d")
"""A separator, an inner capital or a part of an id."""
_INTERCHANGEABLE = [
    (re.compile(r" ?& ?| (?:and|\+|'?n'?) "), (" and ", " & ", " + ", " n ", " 'n' ")),
    (re.compile(r"'s\b|s(?<=[^s ]s)'?(?= )"), ("'s", "s'", "s")),
    (re.compile(r"\.(?!\d)"), ("",)),
    (re.compile(r"^(dr|mr|mrs|ms|st) "), (r"\1. ",)),
]
"""What people write in several ways, with those ways."""


def find_aliases(lexicon: Lexicon, listed: Mapping[str, Entry]) -> dict[str, str]:
    """The listed name that each other spelling stands for. Both are normalized.

    A spelling that is listed itself is no alias. One that several names share goes to the name that begins with
    it, and then to the one that has its everyday sense. If that leaves a tie, it goes to none.

    >>> from kgcache.lexicon import ENGLISH
    >>> find_aliases(ENGLISH, {normalize(name): Entry(name) for name in ("sofa, couch", "DeepPan")})
    {'couch sofa': 'sofa, couch', 'sofa': 'sofa, couch', 'couch': 'sofa, couch', 'deep pan': 'deeppan'}
    """
    index, spellings = lexicon.wordnet, _Spellings(lexicon)
    claims: dict[str, dict[str, Entry]] = defaultdict(dict)
    for name, entry in listed.items():
        # The glossary finds a plain word, and WordNet's own compounds, without help.
        if entry.name == name and (name.isalpha() or (" and " not in name and index.senses(name))):
            continue
        for alias in spellings.of(name, entry):
            if alias not in listed and alias not in FUNCTION_WORDS and len(alias) > 1:
                claims[alias][name] = entry
    aliases = {}
    for alias, entries in claims.items():
        everyday = index.everyday_sense(alias) if len(entries) > 1 else None
        ranks = {name: (name.startswith(alias), entry.concept == everyday) for name, entry in entries.items()}
        first = max(ranks.values())
        if len(best := [name for name in ranks if ranks[name] == first]) == 1:
            aliases[alias] = best[0]
    return aliases


class _Spellings:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._wordnet = lexicon, lexicon.wordnet
        self._halves = cache(lexicon.spelling.halves)

    def of(self, name: str, entry: Entry) -> Iterator[str]:
        for wording in dict.fromkeys(self._wordings(entry)) if _MARK.search(entry.name) else [name]:
            yield wording
            yield from _punctuated(wording)
            yield from self._respaced(wording, entry.concept)

    def _wordings(self, entry: Entry) -> Iterator[str]:
        """The plain names that an id, a list of synonyms or a name whose head comes first stands for."""
        index, name = self._wordnet, entry.name
        if entry.concept and entry.concept in index and is_synset_id(name):
            yield from map(normalize, index.words(entry.concept)[:1])
            return
        yield normalize(bare := spaced(ASIDE.sub(" ", name)))
        parts = [part for part in map(normalize, SEPARATOR.split(bare)) if part]
        # A later part may name the thing by itself: "cheese, cheddar" or "eggplant (aubergine)".
        later = [*parts[1:], *map(normalize, ASIDE.findall(name))]
        yield from (part for part in later if entry.concept and entry.concept == index.everyday_sense(part))
        if len(parts) < 2:
            return
        yield " ".join(reversed(parts))  # The head may come first: "knife, bread".
        head = parts[0].rpartition(" ")[2]
        if self._lexicon.phrases.shared_senses(bare):
            yield from parts
        elif not index.is_adjective(head):
            yield from (part for part in parts if part.rpartition(" ")[2] == head)

    def _respaced(self, name: str, concept: str | None) -> Iterator[str]:
        """The name with one space more or less: "wineglass rack" and "wine glass rack"."""
        index, words = self._wordnet, name.split()
        if len(words) == 2:  # A black bird is no blackbird.
            yield from (word for word in ["".join(words)] if concept in index.odds(word))
        for at, (first, second) in enumerate(pairwise(words)) if len(words) > 2 else ():
            if not index.is_adjective(first) or index.senses(first + second):
                yield " ".join([*words[:at], first + second, *words[at + 2 :]])
        for at, word in enumerate(words) if len(words) > 1 else ():
            yield from (" ".join([*words[:at], *two, *words[at + 1 :]]) for two in self._halves(word))


def _punctuated(name: str) -> list[str]:
    """The name's other spellings, which differ in "and", an apostrophe or a full stop.

    >>> _punctuated("dr pepper"), _punctuated("kids' shoes")
    (['dr. pepper'], ["kid's shoes", 'kids shoes'])
    """
    forms = [name]
    for written, ways in _INTERCHANGEABLE:
        if written.search(name):
            forms += [written.sub(way, form).strip() for form in forms for way in ways]
    return list(dict.fromkeys(forms))[1:]

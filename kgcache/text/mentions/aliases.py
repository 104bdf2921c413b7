"""Other ways to write a tree's listed names: "the sofa" for `sofa, couch, lounge`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import compress
from string import ascii_lowercase

from kgcache.lexicon import Lexicon
from kgcache.lexicon.ids import is_synset_id
from kgcache.lexicon.names.phrases import ASIDE, SEPARATOR, spaced
from kgcache.lexicon.words.function_words import FUNCTION_WORDS
from kgcache.names import normalize
from kgcache.trees.tree import Entry

_PLAIN = str.maketrans("", "", ascii_lowercase + " '")
_MARK = re.compile(r"[,;|/:(\[&]| (?:or|and|[-–—]) |\w[A-Z]|\d{3}|[.#%]\d")
"""A name has no other spelling unless it holds one of these: a separator, an inner capital or a part of an id."""


def find_aliases(lexicon: Lexicon, listed: Mapping[str, Entry]) -> dict[str, str]:
    """The listed name that each other spelling stands for. Both are normalized.

    A spelling that is listed itself is no alias. One that several names share goes to the name that begins with
    it, and then to the one that has its everyday sense. If that leaves a tie, it goes to none.

    >>> from kgcache.lexicon import ENGLISH
    >>> find_aliases(ENGLISH, {normalize(name): Entry(name) for name in ("sofa, couch", "DeepPan")})
    {'sofa': 'sofa, couch', 'couch': 'sofa, couch', 'deep pan': 'deeppan'}
    """
    claims: dict[str, dict[str, tuple[bool, bool]]] = defaultdict(dict)
    for name in _not_plain(listed):
        entry = listed[name]
        # WordNet's own spellings are found without help.
        if not _MARK.search(entry.name) or (entry.name == name and lexicon.wordnet.senses(name)):
            continue
        for alias in map(normalize, _spellings(lexicon, entry)):
            if alias not in listed and alias not in FUNCTION_WORDS and len(alias) > 1:
                is_everyday = entry.concept == lexicon.wordnet.everyday_sense(alias)
                claims[alias][name] = name.startswith(alias), is_everyday
    aliases = {}
    for alias, ranks in claims.items():
        best = [name for name in ranks if ranks[name] == max(ranks.values())]
        if len(best) == 1:
            aliases[alias] = best[0]
    return aliases


def _not_plain(listed: Mapping[str, Entry]) -> list[str]:
    """The names that hold more than words in lower case. A long list is sifted as one string, for speed."""
    written = "\0".join([entry.name for entry in listed.values()]).replace(" or ", "/").replace(" and ", "&")
    remainders = written.translate(_PLAIN).split("\0")
    return list(compress(listed, remainders) if len(remainders) == len(listed) else listed)


def _spellings(lexicon: Lexicon, entry: Entry) -> Iterator[str]:
    index, name = lexicon.wordnet, entry.name
    if entry.concept and entry.concept in index and is_synset_id(name):
        yield from index.words(entry.concept)[:1]
        return
    bare = spaced(ASIDE.sub(" ", name))
    yield from (bare, bare.replace("&", " and "), bare.replace(" and ", " & "))
    parts = [part for part in map(normalize, SEPARATOR.split(bare)) if part]
    if len(parts) < 2:
        return
    senses = [sense for part in set(parts) for sense in index.odds(part)]
    if len(set(senses)) < len(senses):  # Two of them share a sense, so this is a list of synonyms.
        yield from parts
    else:  # The head comes first: "knife, bread".
        yield " ".join(reversed(parts))
        head = parts[0].rpartition(" ")[2]
        yield from (
            part for part in parts if part.rpartition(" ")[2] == head and not index.is_adjective(head)
        )

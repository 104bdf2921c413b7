"""Number in English nouns, known or not. Both directions give every form that could be right."""

import re
from functools import cache

from kgcache.sources.wordnet.index import Table

_ENDINGS = [
    ("[^s]", "", "s"),
    ("(s|x|z|ch|sh|o)", "", "es"),
    ("[^aeiou]", "y", "ies"),
    ("(l|ea|oa|ar)", "f", "ves"),
    ("i", "fe", "ves"),
    ("", "man", "men"),
]
_TO_PLURAL = [(re.compile(f"{stem}{one}$"), len(one), many) for stem, one, many in _ENDINGS]
_TO_SINGULAR = [(re.compile(f"{stem}{many}$"), len(many), one) for stem, one, many in _ENDINGS]


@cache
def _irregular() -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    singular: dict[str, list[str]] = {}
    plural: dict[str, list[str]] = {}
    for written, *bases in Table("plurals"):
        singular[written] = bases
        for base in bases:
            plural.setdefault(base, []).append(written)
    return singular, plural


def _regular(word: str, rules: list[tuple[re.Pattern[str], int, str]]) -> list[str]:
    tail = word[-5:]
    return [word[: len(word) - cut] + ending for pattern, cut, ending in rules if pattern.search(tail)]


def singulars(word: str) -> list[str]:
    """
    >>> singulars("boxes"), singulars("mice"), singulars("glass")
    (['boxe', 'box'], ['mouse'], [])
    """
    return [*_irregular()[0].get(word, ()), *(_regular(word, _TO_SINGULAR) if len(word) > 2 else ())]


def plurals(word: str) -> list[str]:
    """
    >>> plurals("berry"), plurals("zorkmid")
    (['berrys', 'berries'], ['zorkmids'])
    """
    return [*_irregular()[1].get(word, ()), *(_regular(word, _TO_PLURAL) if len(word) > 1 else ())]

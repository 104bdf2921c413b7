"""Number in English nouns, known or not. Both directions give every form that could be right."""

from functools import cache
from string import ascii_lowercase

from kgcache.sources.wordnet.index import Table

_Rule = tuple[tuple[str, ...], str, str]
"""How a stem may end, and the ending to swap for another."""

_TO_PLURAL: list[_Rule] = [
    (tuple(ascii_lowercase.replace("s", "")), "", "s"),
    (("s", "x", "z", "ch", "sh", "o"), "", "es"),
    (tuple("bcdfghjklmnprstvwxz"), "y", "ies"),
    (("l", "ea", "oa", "ar"), "f", "ves"),
    (("i",), "fe", "ves"),
    (("",), "man", "men"),
]
_TO_SINGULAR = [(stems, many, one) for stems, one, many in _TO_PLURAL]


@cache
def _irregular() -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    singular: dict[str, list[str]] = {}
    plural: dict[str, list[str]] = {}
    for written, *bases in Table("plurals"):
        singular[written] = bases
        for base in bases:
            plural.setdefault(base, []).append(written)
    return singular, plural


def _regular(word: str, rules: list[_Rule]) -> list[str]:
    return [
        word.removesuffix(old) + new
        for stems, old, new in rules
        if word.endswith(old) and word.removesuffix(old).endswith(stems)
    ]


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

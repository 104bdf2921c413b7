"""Number in English nouns, known or not. Both directions give every form that could be right."""

from functools import cached_property
from string import ascii_lowercase

from kgcache.lexicon.wordnet import WordNet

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


class Inflection:
    """
    >>> inflection = Inflection(WordNet())
    >>> inflection.singulars("boxes"), inflection.singulars("mice"), inflection.singulars("glass")
    (['boxe', 'box'], ['mouse'], [])
    >>> inflection.plurals("berry"), inflection.plurals("zorkmid")
    (['berrys', 'berries'], ['zorkmids'])
    """

    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet

    def singulars(self, word: str) -> list[str]:
        return [*self._singulars.get(word, ()), *(_regular(word, _TO_SINGULAR) if len(word) > 2 else ())]

    def plurals(self, word: str) -> list[str]:
        return [*self._plurals.get(word, ()), *(_regular(word, _TO_PLURAL) if len(word) > 1 else ())]

    @cached_property
    def _singulars(self) -> dict[str, list[str]]:
        return self._wordnet.irregular_plurals()

    @cached_property
    def _plurals(self) -> dict[str, list[str]]:
        plurals: dict[str, list[str]] = {}
        for written, bases in self._singulars.items():
            for base in bases:
                plurals.setdefault(base, []).append(written)
        return plurals


def _regular(word: str, rules: list[_Rule]) -> list[str]:
    return [
        word.removesuffix(old) + new
        for stems, old, new in rules
        if word.endswith(old) and word.removesuffix(old).endswith(stems)
    ]

"""The singulars and plurals of nouns, including nouns that WordNet lacks.

Both directions return every form that could be right, and the caller keeps those that it knows.
"""

from string import ascii_lowercase

from kgcache.caching import cached_property
from kgcache.lexicon.wordnet import WordNet

_Rule = tuple[tuple[str, ...], str, str]
"""The endings that a rule applies to, the letters that it removes, and the letters that it adds."""

_STEMS = [
    (tuple(ascii_lowercase.replace("s", "")), "", "s"),
    (("s", "x", "z", "ch", "sh", "o"), "", "es"),
    (tuple("bcdfghjklmnprstvwxz"), "y", "ies"),
    (("l", "ea", "oa", "ar"), "f", "ves"),
    (("i",), "fe", "ves"),
    (("",), "man", "men"),
]


def _by_last_letter(rules: list[_Rule]) -> dict[str, list[_Rule]]:
    return {
        letter: [
            (own, old, new) for ends, old, new in rules if (own := tuple(e for e in ends if e[-1] == letter))
        ]
        for letter in ascii_lowercase
    }


_TO_PLURAL = _by_last_letter(
    [(tuple(stem + one for stem in stems), one, many) for stems, one, many in _STEMS]
)
_TO_SINGULAR = _by_last_letter(
    [(tuple(stem + many for stem in stems), many, one) for stems, one, many in _STEMS]
)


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
        irregular = self._wordnet.irregular_plurals.get(word, ())
        may_be_regular = len(word) > 2 and word.endswith(("s", "men"))
        return [*irregular, *(_regular(word, _TO_SINGULAR) if may_be_regular else ())]

    def plurals(self, word: str) -> list[str]:
        regular = _regular(word, _TO_PLURAL) if len(word) > 1 else []
        if word not in self._plurals:
            return regular
        return [form for form in self._plurals[word] if not self._is_own_word(form, word)] + regular

    @cached_property
    def _plurals(self) -> dict[str, list[str]]:
        plurals: dict[str, list[str]] = {}
        for written, bases in self._wordnet.irregular_plurals.items():
            for base in bases:
                plurals.setdefault(base, []).append(written)
        return plurals

    def _is_own_word(self, form: str, singular: str) -> bool:
        """Whether a foreign plural is also an unrelated English word. WordNet gives "dive" as a plural of "diva"."""
        index = self._wordnet
        return (
            not form.endswith("s")
            and bool(index.senses(form))
            and not any(
                set(index.ancestors(sense)) & index.odds(singular).keys() for sense in index.senses(form)
            )
        )


def _regular(word: str, rules: dict[str, list[_Rule]]) -> list[str]:
    return [
        word.removesuffix(old) + new
        for endings, old, new in rules.get(word[-1], ())
        if word.endswith(endings)
    ]

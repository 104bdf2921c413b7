"""The indefinite article, which goes by the sound of the next word."""

import re
from collections.abc import Sequence

from kgcache.names import normalize

_REACH = 40  # characters from an article to its noun, with room for a wrapped line's indent
_ARTICLE = re.compile(
    r"""
    (?<![\w'’.-]) (an?) \s+
    (?: ["'“‘*_`] | \x1b\[[\d;]*m )* \Z  # quotes, emphasis and terminal colours are not heard
    """,
    re.VERBOSE | re.IGNORECASE,
)
_VOWEL_SOUND = re.compile(
    r"""
    (?! eu | ewe | onc?e\b | u[bcfgkrstv][aeiou] | uni(?![mn]|de) | unani | ukr ) [aeiou]
    | heir | hono | honest | hour
    | 8 | 1[18](?!\d)
    """,
    re.VERBOSE,
)
_SPELLED = re.compile(r"(?:[A-Z]{2,3}s?|[B-DF-HJ-NP-TV-XZ]+|[A-Za-z])(?![^\W\d])")  # LED, HTML, x-ray
_VOWEL_LETTERS = "aefhilmnorsx"  # The names of these letters begin with a vowel sound.


def indefinite(noun: str) -> str:
    """
    >>> [indefinite(noun) for noun in ("fruit", "artifact", "utensil", "hourglass", "LED", "U-boat")]
    ['a', 'an', 'a', 'an', 'an', 'a']
    """
    vowel = noun[0].lower() in _VOWEL_LETTERS if _SPELLED.match(noun) else _VOWEL_SOUND.match(normalize(noun))
    return "an" if vowel else "a"


def agreeing(before: str, nouns: Sequence[str]) -> list[str]:
    """Append each of `nouns` to `before`. If `before` ends in "a" or "an", that is made to suit the noun.

    >>> agreeing("An ", ["fruit", "entity"]), agreeing("an old ", ["tool"])
    (['A fruit', 'An entity'], ['an old tool'])
    """
    found = _ARTICLE.search(before, max(0, len(before) - _REACH))
    if not found:
        return [before + noun for noun in nouns]
    head, gap = before[: found.start() + 1], before[found.end(1) :]
    endings = {"a": "", "an": found[1][1:] or "n"}
    return [head + endings[indefinite(noun)] + gap + noun for noun in nouns]

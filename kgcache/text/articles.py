"""The indefinite article, which goes by the sound of the next word."""

import re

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
_VOWEL_LETTERS = "aefhilmnorsx"  # as their names are said


def indefinite(noun: str) -> str:
    """
    >>> [indefinite(noun) for noun in ("fruit", "artifact", "utensil", "hourglass", "LED", "U-boat")]
    ['a', 'an', 'a', 'an', 'an', 'a']
    """
    vowel = noun[0].lower() in _VOWEL_LETTERS if _SPELLED.match(noun) else _VOWEL_SOUND.match(normalize(noun))
    return "an" if vowel else "a"


def agreeing(before: str, noun: str) -> str:
    """`before`, with an article at its end made to suit `noun`.

    >>> agreeing("You eat. An ", "fruit"), agreeing("an old ", "tool")
    ('You eat. A ', 'an old ')
    """
    found = _ARTICLE.search(before, max(0, len(before) - _REACH))
    if not found or len(found[1]) == len(article := indefinite(noun)):
        return before
    return before[: found.start() + 1] + article[1:] + before[found.end(1) :]

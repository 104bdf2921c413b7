"""Which of the mentions in an entity's name says what the entity is."""

import re
from collections.abc import Sequence
from typing import TypeVar

from kgcache.lexicon.names.titles import brand_length
from kgcache.lexicon.words.function_words import FUNCTION_WORDS, RELATING
from kgcache.lexicon.words.tags import tags_named

T = TypeVar("T")

_PREPOSITIONS = [word for word, tag in FUNCTION_WORDS.items() if tag in tags_named("preposition to")]
_ENDINGS = "|".join(sorted([*_PREPOSITIONS, *RELATING, "that", "which"]))
_BREAK = re.compile(rf"(?<=\w) +(?:(?P<ending>{_ENDINGS})|of|or) |[,;:|/(\[\n]", re.IGNORECASE)
_POSSESSIVE = re.compile(r"['’]s +\w")


def without_brand(name: str, spans: list[tuple[int, int, T]]) -> list[tuple[int, int, T]]:
    """The mentions, less those in the capitalised words that lead "Chicken of the Sea tuna"."""
    brand = brand_length(name) if len(spans) > 1 else 0
    return [span for span in spans if span[1] > brand] or spans if brand else spans


def head(name: str, spans: Sequence[tuple[int, int, T]]) -> T | None:
    """The last mention of the first phrase that has one.

    What follows "of" counts when no object comes before it, as in "a pair of socks". What follows another
    preposition never does: a recipe for pie is no pie.

    >>> head("cook's hat with a band", [(0, 4, "cook"), (7, 10, "hat"), (18, 22, "band")])
    'hat'
    """
    found, at = None, min(brand_length(name), spans[0][0]) if spans else 0
    for start, end, meaning in spans:
        breaks = list(_BREAK.finditer(name, max(at - 1, 0), start))
        if breaks and (found is not None or any(it["ending"] for it in breaks)):
            break
        if not _POSSESSIVE.match(name, end):
            found = meaning
        at = end
    return found

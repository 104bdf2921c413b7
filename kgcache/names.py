"""When two spellings are one name."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")
_GAPS = re.compile(r"[\s_\-\u2010\u2011]+")


def fold(name: str) -> str:
    """The key of a name: no capitals, accents, curly apostrophes, hyphens or underscores.

    >>> fold(" Crème_Brûlée "), fold("T-shirt"), fold("chef’s  knife")
    ('creme brulee', 't shirt', "chef's knife")
    """
    if not name.isascii():
        name = _ACCENTS.sub("", unicodedata.normalize("NFKD", name)).replace("’", "'")
    return _GAPS.sub(" ", name.casefold()).strip()

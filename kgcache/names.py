"""When two spellings are one name."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")


def normalize(name: str) -> str:
    """The key of a name: no capitals, accents, curly apostrophes, hyphens or underscores.

    >>> normalize(" Crème_Brûlée "), normalize("T-shirt"), normalize("chef’s  knife")
    ('creme brulee', 't shirt', "chef's knife")
    """
    if not name.isascii():
        name = _ACCENTS.sub("", unicodedata.normalize("NFKD", name)).replace("’", "'").replace("\u2010", " ")
    return " ".join(name.casefold().replace("_", " ").replace("-", " ").split())

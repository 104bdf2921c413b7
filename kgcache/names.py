"""When two spellings are one name, and how a name is shown safely."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")
# Every control character but tabs and line ends, the marks that reorder the text around them, and what XML forbids.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]|\r(?!\n)")


def normalize(name: str) -> str:
    """The key of a name: no capitals, accents, curly apostrophes, hyphens or underscores.

    >>> normalize(" Crème_Brûlée "), normalize("T-shirt"), normalize("chef’s  knife")
    ('creme brulee', 't shirt', "chef's knife")
    """
    if not name.isascii():
        name = _ACCENTS.sub("", unicodedata.normalize("NFKD", name)).replace("’", "'").replace("\u2010", " ")
    return " ".join(name.casefold().replace("_", " ").replace("-", " ").split())


def escape(text: str) -> str:
    r"""Spell out control characters as JSON does, so that printed JSON keeps its meaning.

    >>> print(escape("red\x1b[2J"))
    red\u001b[2J
    """
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)

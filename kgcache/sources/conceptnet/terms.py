"""ConceptNet's terms, and the ids that trees give them."""

import re
import unicodedata

PREFIX = "cn:"
IS_A = "IsA"

_WORD = re.compile(r"[^\W_]+(?:['.][^\W_]+)*")
_ARTICLES = {"a", "an", "the"}


def term(name: str) -> str:
    """A name as ConceptNet writes it; empty if it has no word.

    >>> term("A Chef’s T-shirt"), term("salt/pepper {?}"), term("A")
    ("chef's_t_shirt", 'salt_pepper', 'a')
    """
    words = _WORD.findall(unicodedata.normalize("NFKC", name).lower().replace("’", "'"))
    return "_".join([word for word in words if word not in _ARTICLES] or words)


def noun(node: str) -> str | None:
    """The term of a node that is English and not marked as another part of speech.

    >>> noun("/c/en/apple/n/wn/food"), noun("/c/en/apple"), noun("/c/en/dress/v"), noun("/c/de/apfel")
    ('apple', 'apple', None, None)
    """
    if not node.startswith("/c/en/"):
        return None
    name, _, sense = node.removeprefix("/c/en/").partition("/")
    return name if name and sense.partition("/")[0] in ("", "n") else None

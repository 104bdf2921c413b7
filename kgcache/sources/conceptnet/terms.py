"""ConceptNet's terms and senses, and the ids that trees give them."""

import re
import unicodedata
from typing import NamedTuple

from kgcache.sources.cache.edge_files import Row

PREFIX = "cn:"

_IS_A = "IsA"
_WORD = re.compile(r"[^\W_]+(?:['.][^\W_]+)*")
_ARTICLES = {"a", "an", "the"}


class Sense(NamedTuple):
    term: str
    tag: str = ""
    """Which of the term's meanings it is, such as `wn/food` or `wp/album`. Empty for any of them."""


def term(name: str) -> str:
    """A name as ConceptNet writes it. It is empty if the name has no word.

    >>> term("A Chef’s T-shirt"), term("salt/pepper {?}"), term("A")
    ("chef's_t_shirt", 'salt_pepper', 'a')
    """
    words = _WORD.findall(unicodedata.normalize("NFKC", name).lower().replace("’", "'"))
    return "_".join([word for word in words if word not in _ARTICLES] or words)


def label(term: str) -> str:
    return term.replace("_", " ")


def noun(node: str) -> Sense | None:
    """The sense of a node that is English and not marked as another part of speech.

    >>> noun("/c/en/apple/n/wn/food"), noun("/c/en/apple"), noun("/c/en/dress/v"), noun("/c/de/apfel")
    (Sense(term='apple', tag='wn/food'), Sense(term='apple', tag=''), None, None)
    """
    if not node.startswith("/c/en/"):
        return None
    name, _, rest = node.removeprefix("/c/en/").partition("/")
    part, _, tag = rest.rstrip("/").partition("/")
    return Sense(name, tag if "/" in tag else "") if name and part in ("", "n") else None


def to_row(child: Sense | None, parent: Sense | None, weight: float) -> Row | None:
    """A row is looked up by its bare term, so the two sense tags are stored in its relation."""
    if not (child and parent and child.term and parent.term) or child.term == parent.term or weight <= 0:
        return None
    return child.term, f"{_IS_A}\t{child.tag}\t{parent.tag}".rstrip(), parent.term, weight


def tags(relation: str) -> tuple[str, str]:
    """The sense tags of a row's child and parent."""
    _, child, parent, *_ = *relation.split("\t"), "", ""
    return child, parent

"""What columns and fields are called, the likeliest first."""

import re
from collections.abc import Sequence

from kgcache.names import normalize

NAME = (
    "name",
    "object",
    "display name",
    "entity",
    "item",
    "noun",
    "word",
    "term",
    "child",
    "lemma",
    "synonym",
)
CHILD = ("child", "subclass", "hyponym", "narrower", "fine", *NAME)
SAMPLE = ("state", "text", "sample", "observation", "sentence", "input", *NAME)
TITLE = ("label", "title", "concept", "class", "category", "node", "path")
"""These head the names only where nothing else does."""

PARENT = ("parent", "superclass", "super class", "hypernym", "broader", "subclass of", "is a", "coarse")
RANKS = ("domain", "kingdom", "phylum", "class", "order", "family", "genus", "species")
GROUPS = ("supercategory", "super category", "department", "group", "category", "class", "type")
GROUPS += ("subcategory", "sub category", "subgroup", "subclass", "subtype")
"""Like `RANKS`, from the widest to the narrowest."""
LEVEL = re.compile(r"(?:level|layer|tier|depth|l|lvl|cat|category|category level) ?(\d{1,2})")
LABEL = ("label", "category", "location", "place", "action", "goal", "class", "target", *GROUPS[:2], *PARENT)

ID = ("id", "index", "idx", "key", "code", "no", "number", "wnid", "synset", "offset", "mid", "uri", "iri")
SUBCLASSES = ("children", "child id", "subcategory", "sub category", "subclass", "hyponym", "narrower", "kid")
CHILDREN = (*SUBCLASSES, "node", "item", "member", "category", "object", "content")

_ROLES = {
    **dict.fromkeys((*PARENT, *RANKS, *GROUPS, *LABEL, "to", "end", "dst", "y"), "class"),
    **dict.fromkeys(
        (*CHILD, *SAMPLE, "title", "node", "path", "source", "from", "start", "src", "x"), "name"
    ),
    **dict.fromkeys(ID, "id"),
}
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_PLURAL = re.compile(r"(?<=[^si])s$|(?<=ss)es$|(?<=[rt]i)es$")


def key(heading: str) -> str:
    """A heading as it is listed here.

    >>> key("DisplayName"), key("#Categories:"), key("child_ids"), key("classes")
    ('display name', 'category', 'child id', 'class')
    """
    words = normalize(_HUMP.sub(" ", heading[:60])).strip("#*@: ")
    return words if words in _ROLES else re.sub("(?<=[rt])i$", "y", _PLURAL.sub("", words))


def find(headings: Sequence[str], words: Sequence[str], partly: bool = True) -> int | None:
    """Where the likeliest of `words` is: as a whole heading or, failing that, as its first or last word.

    >>> find(["id", "Product name", "parent_id"], NAME), find(["id", "Product name", "parent_id"], PARENT)
    (1, 2)
    """
    keys = [key(heading) for heading in headings]
    whole = (keys.index(word) for word in words if word in keys)
    parts = (
        at
        for word in words
        for at, k in enumerate(keys)
        if k.startswith(f"{word} ") or k.endswith(f" {word}")
    )
    return next(whole, next(parts, None) if partly else None)


def role(cell: str) -> str | None:
    """What a column headed `cell` would hold: a name, a class or an id. None for a word that heads nothing.

    >>> role("Sample"), role("parent_id"), role("Level 2"), role("product name"), role("apple")
    ('name', 'class', 'class', 'name', None)
    """
    word = key(cell)
    if LEVEL.fullmatch(word) or word.startswith("parent "):
        return "class"
    last = word.rpartition(" ")[2]
    return _ROLES.get(word) or (_ROLES[last] if last in ("name", "id", "label") else None)

"""What columns and fields are called, the likeliest first."""

import re
from collections.abc import Sequence
from functools import lru_cache

from kgcache.names import normalize


def words(listed: str) -> tuple[str, ...]:
    return tuple(listed.split(", "))


NAME = words("name, object, display name, entity, item, noun, word, term, child, lemma, synonym")
CHILD = words("child, subclass, hyponym, narrower, fine") + NAME
SAMPLE = words("state, text, sample, observation, sentence, input") + NAME
TITLE = words("label, title, concept, class, category, node, path")
"""These head the names only where nothing else does."""

PARENT = words("parent, superclass, super class, hypernym, broader, subclass of, is a, coarse")
SUPERCATEGORY = words("supercategory, super category")
LABEL = words("label, category, location, place, action, goal, class, target") + SUPERCATEGORY + PARENT
RANKS = words("domain, kingdom, segment, phylum, class, order, family, genus, species")
GROUPS = SUPERCATEGORY + words(
    "department, group, category, class, type, subcategory, sub category, subclass"
)
"""Like `RANKS`, from the widest to the narrowest."""
LEVEL = re.compile(r"(?:level|layer|tier|depth|l|lvl|cat|category|category level) ?(\d{1,2})")

ID = words("id, index, idx, key, code, no, number, wnid, synset, offset, mid, uri, iri")
CHILDREN = words("children, child id, subcategory, sub category, subclass, hyponym, narrower, kid")
MEMBERS = words("node, item, member, object, content")
"""Keys that hold a node's children, or else just a record's details."""

_ROLES = {
    **dict.fromkeys(RANKS + GROUPS + LABEL + words("to, end, dst, y"), "class"),
    **dict.fromkeys(CHILD + SAMPLE + words("title, node, path, source, from, start, src, x"), "name"),
    **dict.fromkeys(ID, "id"),
}
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_PLURAL = re.compile(r"(?<=[^si])s$|(?<=ss)es$|(?<=[rt]i)es$")


@lru_cache(maxsize=1024)
def _key(heading: str) -> str:
    spelt = normalize(_HUMP.sub(" ", heading)).strip("#*@: ")
    return spelt if spelt in _ROLES else re.sub("(?<=[rt])i$", "y", _PLURAL.sub("", spelt))


def key(heading: str) -> str:
    """A heading as it is listed here.

    >>> key("DisplayName"), key("#Categories:"), key("child_ids"), key("classes")
    ('display name', 'category', 'child id', 'class')
    """
    return _key(heading[:60])


def is_plural(heading: str) -> bool:
    return normalize(heading[:60]).rstrip(":").endswith("s") and not key(heading).endswith("s")


def find(headings: Sequence[str], wanted: Sequence[str], partly: bool = True) -> int | None:
    """Where the likeliest of `wanted` is: as a whole heading or, failing that, as its first or last word.

    >>> find(["id", "Product name", "parent_id"], NAME), find(["id", "Product name", "parent_id"], PARENT)
    (1, 2)
    """
    keys = [key(heading) for heading in headings]
    whole = (keys.index(word) for word in wanted if word in keys)
    parts = (
        at
        for word in wanted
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
    stem, _, last = word.rpartition(" ")
    if word in _ROLES or last not in ("name", "id", "label"):
        return _ROLES.get(word)
    return "class" if last == "name" and _ROLES.get(stem) == "class" else _ROLES[last]

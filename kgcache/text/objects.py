"""The object that a name or a mention stands for, under a name by which it can be corrected."""

import re
from collections.abc import Iterator

from kgcache import limits
from kgcache.lexicon import Lexicon
from kgcache.names import normalize
from kgcache.text.abstractor import Abstractor
from kgcache.trees.placement import anchored
from kgcache.trees.tree import Entry

_NEIGHBOURS = 3  # the most words on each side of a mention that may be needed to give it its sense
_PHRASE_END = re.compile(r"[^\w '’-]")


def object_named(abstractor: Abstractor, name: str) -> Entry | None:
    """The object that `name` means when it stands alone, or None if it means none.

    That is a listed object if the name is one, or is a form of one, as "bath tubs" is of "bathtub".
    """
    tree = abstractor.tree
    if listed := tree.listed.get(normalize(name)):
        return listed
    (entity,) = abstractor.entities([name])["entities"]
    if "listed" in entity:
        return tree.listed[normalize(entity["listed"])]
    if not entity["classes"]:
        return None
    return Entry(name, entity["concept"], tree.leaves[tuple(entity["classes"][0])])


def object_mentioned(
    abstractor: Abstractor, lexicon: Lexicon, text: str, concept: str, before: str = "", after: str = ""
) -> Entry | None:
    """The object of a mention that matched no listed name, given its `concept` and the text around it.

    It is named by the fewest words that have that sense alone. So the egg of "a dove egg" is "dove egg", and a
    correction of it leaves the listed "egg" as it is.
    """
    tree = abstractor.tree
    names = [name for name in _names(lexicon, text, before, after) if len(name) <= limits.NAME_CHARS]
    unlisted = [name for name in names if name not in tree.listed]
    for name in unlisted:
        entry = object_named(abstractor, name)
        if entry and (entry.name, entry.concept) == (name, concept):
            return entry
    # Words further away gave it its sense, so no name has that sense until a correction pins it.
    whole = [name for name in unlisted if normalize(text) in name]
    if whole and concept in lexicon.wordnet:
        return Entry(whole[0], concept, anchored(lexicon.wordnet, tree, concept))
    return object_named(abstractor, text)


def _names(lexicon: Lexicon, text: str, before: str, after: str) -> Iterator[str]:
    """The mention with more and more of the words of its phrase, each time in the singular first."""
    *start, last = normalize(text).split() or [""]
    left = normalize(_PHRASE_END.split(before)[-1]).split()[-_NEIGHBOURS:]
    right = normalize(_PHRASE_END.split(after)[0]).split()[:_NEIGHBOURS]
    widths = [(i, j) for j in range(len(right) + 1) for i in range(len(left) + 1)]
    for i, j in sorted(widths, key=sum):
        for word in (*lexicon.inflection.singulars(last), last):
            yield " ".join([*left[len(left) - i :], *start, word, *right[:j]])

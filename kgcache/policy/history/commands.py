"""Read a text command as a verb and up to two noun phrases, each with its class at every layer."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kgcache.names import normalize
from kgcache.policy.reader.commands import LINKS
from kgcache.text.abstractor import Abstractor
from kgcache.trees.tree import ROOT, Entry, Tree

Words = tuple[str, ...]

PHRASE_BYTES = 8_192
"""A generous estimate of the memory that a phrase or a whole command takes, for sizing caches."""

_WORD = re.compile(r"\w+(?:['’]\w+)?|[^\w\s.,;:!]")
_ARTICLES = frozenset({"a", "an", "the"})


class Phrase(NamedTuple):
    text: str = ""
    modifiers: Words = ()
    classes: tuple[Words, ...] = ()
    """The words for its head at each layer: the head itself, and then each class's members. The root has none."""


class PhrasedCommand(NamedTuple):
    """For "put the wet sock on the rack": the verb "put on", the thing "wet sock" and the place "rack"."""

    verb: Phrase
    """The verb's words are held as modifiers, so that every layer sees them."""
    thing: Phrase
    place: Phrase


class _Token(NamedTuple):
    text: str
    entry: Entry | None = None


def parse(text: str, abstractor: Abstractor) -> PhrasedCommand:
    """Any text can be parsed. A word that is not a mention stays the same at every layer, as it does under φ."""
    verb: list[str] = []
    thing: list[_Token] = []
    place: list[_Token] = []
    linked = False
    for i, token in enumerate(_tokens(text, abstractor)):
        if token.entry is None and (i == 0 or token.text in LINKS):
            verb.append(token.text)
            linked = bool(thing)
        elif token.entry or token.text not in _ARTICLES:
            # Two mentions in a row are two phrases: "give troll apple".
            second = linked or place or (thing and thing[-1].entry and token.entry)
            (place if second else thing).append(token)
    tree = abstractor.tree
    return PhrasedCommand(Phrase(" ".join(verb), tuple(verb)), _phrase(thing, tree), _phrase(place, tree))


def words(text: str) -> list[str]:
    return _WORD.findall(normalize(text))


def _tokens(text: str, abstractor: Abstractor) -> list[_Token]:
    tokens: list[_Token] = []
    done = 0
    for start, end, entry in abstractor.find(text):
        tokens += map(_Token, words(text[done:start]))
        tokens.append(_Token(" ".join(words(text[start:end])), entry))
        done = end
    return [*tokens, *map(_Token, words(text[done:]))]


def _phrase(tokens: Sequence[_Token], tree: Tree) -> Phrase:
    if not tokens:
        return Phrase()
    head = next((token for token in reversed(tokens) if token.entry), tokens[-1])
    modifiers = tuple(token.text for token in tokens if token is not head)
    return Phrase(" ".join(token.text for token in tokens), modifiers, ((head.text,), *_classes(head, tree)))


def _classes(head: _Token, tree: Tree) -> list[Words]:
    if head.entry is None or head.entry.kept:
        return [(head.text,)] * tree.depth
    return [
        () if node is layer[ROOT] else members(node.label, len(node.ids))
        for layer, node in zip(tree.layers, tree.classes(head.entry.leaf), strict=True)
    ]


def members(label: str, count: int) -> Words:
    """The normalized terms in the label of a class that has `count` ids.

    >>> members("Fruit or snack food", 2), members("flora or fauna", 1)
    (('fruit', 'snack food'), ('flora or fauna',))
    """
    return tuple(map(normalize, label.split(" or ", count - 1)))

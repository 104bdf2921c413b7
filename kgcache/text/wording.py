"""Options that make an abstraction readable by a language model.

They put classes beside names, make "a" and "an" agree with classes, and map φ back to the original texts.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NotRequired

from msgspec import json
from typing_extensions import TypedDict

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.lexicon import Lexicon
from kgcache.lexicon.words.function_words import FUNCTION_WORDS
from kgcache.names import normalize
from kgcache.text.articles import agreeing
from kgcache.text.states import Mention, State
from kgcache.trees.tree import Class, Tree

_ENVELOPE_BYTES = 100  # the tree's id, the linker version and the keys

# A name may go on with a possessive, or with a number that tells "cabinet 4" from "cabinet 5".
_POSSESSIVE = re.compile(r"['’]s\b")
_NUMBER = re.compile(r" \d+\b(?![.,:/-]\d|%)(?= *([^\W\d]*))")

_Classed = list[tuple[Mention, list[Class]]]


class WordedState(State):
    annotated: NotRequired[str]


class Worded(TypedDict):
    states: list[WordedState]
    originals: NotRequired[list[dict[str, list[str]]]]


def reword(
    lexicon: Lexicon,
    tree: Tree,
    texts: Sequence[str],
    states: Iterable[State],
    annotate: Sequence[int] = (),
    articles: bool = False,
    originals: bool = False,
) -> Worded:
    """Add what the options ask for to `states`, the abstractions of `texts`. `annotate` counts layers from 1."""
    _check_layers(annotate, tree.depth)
    answer, size = Worded(states=[]), _ENVELOPE_BYTES
    for text, state in zip(texts, states, strict=True):
        worded = WordedState(phi=state["phi"], mentions=state["mentions"])
        classed = _classed(tree, state["mentions"])
        if articles and classed:
            worded["phi"] = _phi(text, classed)
        if annotate:
            worded["annotated"] = _annotated(lexicon, text, classed, annotate)
        size += len(json.encode(worded)) + len(",")
        limits.check(size, limits.REPLY_BYTES, "bytes in a reply")
        answer["states"].append(worded)
    if originals:
        answer["originals"] = _originals(texts, answer["states"], tree.depth)
        size += sum(len(json.encode(layer)) + len(",") for layer in answer["originals"])
        limits.check(size, limits.REPLY_BYTES, "bytes in a reply")
    return answer


def _check_layers(layers: Sequence[int], depth: int) -> None:
    if not isinstance(layers, Sequence) or not all(type(it) is int and 1 <= it <= depth for it in layers):
        raise InvalidInput(f"`annotate` must be a list of this tree's layers, from 1 to {depth}.")


def _classed(tree: Tree, mentions: list[Mention]) -> _Classed:
    """Each mention that φ replaces, with its class at every layer."""
    return [(it, tree.classes(tree.leaves[tuple(it["classes"][0])])) for it in mentions if it["classes"]]


def _phi(text: str, classed: _Classed) -> list[str]:
    pieces, at = [], 0
    for mention, path in classed:
        pieces.append(agreeing(text[at : mention["start"]], [class_.label for class_ in path]))
        at = mention["end"]
    return ["".join(layer) + text[at:] for layer in zip(*pieces, strict=True)]


def _annotated(lexicon: Lexicon, text: str, classed: _Classed, layers: Sequence[int]) -> str:
    """The text with classes in brackets after each name.

    The root, a repeated label and the name itself are left out, since they would tell the reader nothing.
    """
    pieces: list[str] = []
    at = 0
    for mention, path in classed:
        name = normalize(mention["text"])
        known = {name, *lexicon.inflection.singulars(name), normalize(path[-1].label)}
        labels = dict.fromkeys(path[layer - 1].label for layer in layers)
        if said := [label for label in labels if normalize(label) not in known]:
            end = _end_of_name(text, mention["end"])
            pieces += text[at:end], f" ({', '.join(said)})"
            at = end
    return "".join([*pieces, text[at:]])


def _end_of_name(text: str, end: int) -> int:
    """Where a name ends, with its number or possessive. The 3 in "a wall 3 steps ahead" is not the wall's."""
    number = _NUMBER.match(text, end)
    if number and (not number[1] or number[1].lower() in FUNCTION_WORDS):
        return number.end()
    possessive = _POSSESSIVE.match(text, end)
    return possessive.end() if possessive else end


def _originals(texts: Sequence[str], states: Sequence[State], depth: int) -> list[dict[str, list[str]]]:
    layers: list[dict[str, list[str]]] = [{} for _ in range(depth)]
    for text, state in dict(zip(texts, states, strict=True)).items():
        for layer, phi in zip(layers, state["phi"], strict=True):
            layer.setdefault(phi, []).append(text)
    return layers

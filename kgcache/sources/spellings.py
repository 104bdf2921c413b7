"""The spellings under which to look a name up in a source that matches only whole terms or titles."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from kgcache.lexicon import Lexicon
from kgcache.lexicon.links import Evidence, Link
from kgcache.names import normalize

_GUESS = 0.6
_LONGEST_COMPOUND = 3


class Spelling(NamedTuple):
    text: str
    evidence: Evidence


def first_known(
    lexicon: Lexicon, names: Sequence[str], link: Callable[[Sequence[str]], Mapping[str, Link]]
) -> dict[str, Link]:
    """Link each name by the first of its spellings that `link` knows.

    Spellings are tried in rounds, so that a live service is asked in batches and no more than needed.
    """
    links: dict[str, Link] = {}
    left = {name: spellings(lexicon, name) for name in sorted(names)}
    while tried := {name: turn for name in left if name not in links and (turn := next(left[name], None))}:
        known = link(sorted({spelling.text for spelling in tried.values()}))
        for name, (text, how) in tried.items():
            if text in known:
                why = known[text].evidence
                reason = "; ".join(filter(None, [how.reason, why.reason]))
                evidence = replace(
                    why, reason=reason, guessed=how.guessed, confidence=how.confidence * why.confidence
                )
                links[name] = Link(known[text].concept, evidence)
    return links


def spellings(lexicon: Lexicon, name: str) -> Iterator[Spelling]:
    """The likeliest come first: the name, then ever shorter endings down to its head noun, then guesses.

    >>> [spelling.text for spelling in spellings(Lexicon(), "Old iron frying pan")]
    ['Old iron frying pan', 'old iron frying pan', 'iron frying pan', 'frying pan', 'pan']
    >>> "dog" in [spelling.text for spelling in spellings(Lexicon(), "prairie dog")]
    False
    """
    seen = {""}
    for written, reason, guessed in chain([(name, "its name", False)], _shorter(lexicon, name)):
        for text in _forms(lexicon, written):
            if text not in seen:
                seen.add(text)
                yield Spelling(text, Evidence(reason, guessed, confidence=_GUESS if guessed else 1.0))


def plurals(lexicon: Lexicon, name: str) -> list[str]:
    """
    >>> plurals(Lexicon(), "Cardboard box")
    ['cardboard boxs', 'cardboard boxes']
    """
    modifiers, space, head = name.lower().rpartition(" ")
    return [modifiers + space + plural for plural in lexicon.inflection.plurals(head)]


def _shorter(lexicon: Lexicon, name: str) -> Iterator[tuple[str, str, bool]]:
    """Other texts for a name, each with its reason and whether it is a guess."""
    index, phrase, words = lexicon.wordnet, lexicon.phrases.parse(name), normalize(name).split()
    head = phrase.head if phrase else ""
    for start in range(max(1, len(words) - _LONGEST_COMPOUND), len(words)):
        # A source may know a compound that WordNet does not.
        if (ending := " ".join(words[start:])).endswith(head) and ending != head:
            yield ending, f"its ending {ending!r}", not head
    if phrase is None:
        return
    yield head, phrase.reason, phrase.guessed
    if sense := index.everyday_sense(head):
        if (synonym := index.label(sense)).islower() and index.everyday_sense(normalize(synonym)) == sense:
            relation = "nearest class" if index.is_approximate(head) else "synonym"
            yield synonym, f"its {relation} {synonym!r}", True
        last = head.rpartition(" ")[2]
        # A frying pan is a pan, but a prairie dog is no dog.
        if any(
            kind in index.ancestors(sense) for lemma in index.lemmas(last) for kind in index.senses(lemma)
        ):
            yield last, f"the head noun {last!r}", True


def _forms(lexicon: Lexicon, name: str) -> list[str]:
    """The singular goes first, unless the plural is a word of its own ("glasses") or a proper name ("Eagles")."""
    folded = normalize(name)
    modifiers, space, head = folded.rpartition(" ")
    lemmas = lexicon.wordnet.lemmas(head)
    singulars = [modifiers + space + lemma for lemma in lemmas if lemma != head][:1]
    return [name, folded, *singulars] if head in lemmas or not name.islower() else [*singulars, name, folded]

"""What to look a name up as, in a source that holds whole terms or titles only."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from kgcache.lexicon import ENGLISH
from kgcache.lexicon.links import Evidence, Link
from kgcache.names import normalize

_GUESS = 0.6
_LONGEST_COMPOUND = 3


class Spelling(NamedTuple):
    text: str
    evidence: Evidence


def first_known(names: Sequence[str], link: Callable[[Sequence[str]], Mapping[str, Link]]) -> dict[str, Link]:
    """Link each name by the first of its spellings that `link` knows.

    Spellings are tried in rounds, so that a live service is asked in batches and no more than needed.
    """
    links: dict[str, Link] = {}
    left = {name: spellings(name) for name in sorted(names)}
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


def spellings(name: str) -> Iterator[Spelling]:
    """The likeliest first: the name, ever shorter down to its head, then guesses from that.

    >>> [spelling.text for spelling in spellings("Old iron frying pan")]
    ['Old iron frying pan', 'old iron frying pan', 'iron frying pan', 'frying pan', 'pan']
    >>> "dog" in [spelling.text for spelling in spellings("prairie dog")]
    False
    """
    seen = {""}
    for written, reason, guessed in chain([(name, "its name", False)], _shorter(name)):
        for text in _forms(written):
            if text not in seen:
                seen.add(text)
                yield Spelling(text, Evidence(reason, guessed, confidence=_GUESS if guessed else 1.0))


def _shorter(name: str) -> Iterator[tuple[str, str, bool]]:
    """Other texts for a name, each with its reason and whether it is a guess."""
    index, phrase, words = ENGLISH.wordnet, ENGLISH.phrases.parse(name), normalize(name).split()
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


def _forms(name: str) -> list[str]:
    """The singular goes first, unless the plural is a word of its own ("glasses")."""
    folded = normalize(name)
    modifiers, space, head = folded.rpartition(" ")
    lemmas = ENGLISH.wordnet.lemmas(head)
    singulars = [modifiers + space + lemma for lemma in lemmas if lemma != head][:1]
    return [name, folded, *singulars] if head in lemmas else [*singulars, name, folded]

"""What to look a name up as, in a source that holds whole terms or titles only."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from kgcache.names import fold
from kgcache.sources.source import Evidence, Link
from kgcache.sources.wordnet.index import wordnet

_QUALIFIER = re.compile(r"\s*\(.*|\s+#?\d+$|\s+(?:with|for|in|on|from)\s.*")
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
    while left := {name: rest for name, rest in left.items() if rest and name not in links}:
        tried = {name: rest.pop(0) for name, rest in left.items()}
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


def spellings(name: str) -> list[Spelling]:
    """The likeliest first: the name itself, then guesses from its head.

    >>> [spelling.text for spelling in spellings("Red apples 2")]
    ['Red apples 2', 'red apples 2', 'red apple', 'red apples', 'apple', 'apples']
    """
    found = {text: Evidence("its name") for text in _forms(name)}
    words = _QUALIFIER.sub("", fold(name)).split()
    for start in range(max(0, len(words) - _LONGEST_COMPOUND), len(words)):
        for text in _forms(" ".join(words[start:])):
            found.setdefault(text, Evidence(f"its head, {text!r}", guessed=True, confidence=0.6))
    return [Spelling(*item) for item in found.items() if item[0]]


def _forms(name: str) -> list[str]:
    """The singular goes first, unless the plural is a word of its own ("glasses")."""
    folded = fold(name)
    modifiers, space, head = folded.rpartition(" ")
    lemmas = wordnet().lemmas(head)
    singulars = [modifiers + space + lemma for lemma in lemmas if lemma != head][:1]
    return [name, folded, *singulars] if head in lemmas else [*singulars, name, folded]

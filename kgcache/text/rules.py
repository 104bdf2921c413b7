"""Grammar rules, written in words and run as regular expressions over a string of tags.

A context is a row of slots, such as "article attribute? noun/plural". A slot names tags or groups of
`kgcache.lexicon.tags`, "/" between them, and "?" makes it optional. Contexts are bounded, so time is linear.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import product

from kgcache.lexicon.tags import Tag, tags_named

Contexts = str | Sequence[str]
"""A context, or several of which any will do."""


def slot(names: str) -> str:
    """A regular expression for one token."""
    return f"[{tags_named(names.replace('/', ' '))}]"


def pattern(
    word: str,
    after: Contexts = (),
    before: Contexts = (),
    unless_after: Contexts = (),
    unless_before: Contexts = (),
) -> str:
    """A regular expression for a token of the slot `word`, in some contexts and not in others."""
    # The word comes first and its left context is a look-behind, so that `re` can skip to the next candidate.
    found = slot(word)
    if before:
        found += f"(?={'|'.join(map(''.join, _rows(before)))})"
    if unless_before:
        found += f"(?!{'|'.join(map(''.join, _rows(unless_before)))})"
    if after:
        found += f"(?:{'|'.join(f'(?<={row}.)' for row in map(''.join, _rows(after)))})"
    return found + "".join(f"(?<!{row}.)" for row in map("".join, _rows(unless_after)))


class Rule:
    """A token of the slot `word` takes the tag `becomes`, in the contexts that `pattern` takes."""

    def __init__(self, word: str, becomes: Tag, **contexts: Contexts) -> None:
        self.sub = re.compile(pattern(word, **contexts)).sub
        self.becomes = becomes.value


def apply(rules: Iterable[Rule], tags: str) -> str:
    for rule in rules:
        tags = rule.sub(rule.becomes, tags)
    return tags


def _rows(contexts: Contexts) -> list[tuple[str, ...]]:
    """Each way to fill the slots, since a look-behind must have a fixed width."""
    rows = []
    for context in [contexts] if isinstance(contexts, str) else contexts:
        slots = [[slot(name[:-1]), ""] if name.endswith("?") else [slot(name)] for name in context.split()]
        rows += [tuple(filter(None, choice)) for choice in product(*slots)]
    return list(dict.fromkeys(rows))

"""Grammar rules, written in words and run as regular expressions over a string of tags.

A context is a row of slots, such as "article attribute? noun/plural". A slot names tags or groups of
`kgcache.lexicon.words.tags`, "/" between them, and "?" makes it optional. Contexts are bounded, so time is linear.
"""

import re
from collections.abc import Sequence
from functools import partial
from itertools import product

from kgcache.lexicon.words.tags import Tag, tags_named

Contexts = str | Sequence[str]
"""One context, or several of which any may match."""

_STOP, _BREAK, _CUT = Tag.FULL_STOP.value, Tag.LINE_BREAK.value, "|"
_STOP_CUT, _BREAK_CUT = _STOP + _CUT + _STOP, _BREAK + _CUT + _BREAK
_SENTENCES, _LONGEST = 4096, 60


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
    """A regular expression for a token that fits the slot `word`.

    It must come `after` and `before` one of the given contexts, and after or before none of the `unless_` ones.
    """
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
    """Gives the tag `becomes` to each token that fits the slot `word` and the contexts, as in `pattern`."""

    def __init__(self, word: str, becomes: Tag, **contexts: Contexts) -> None:
        self.apply = partial(re.compile(pattern(word, **contexts)).sub, becomes.value)


class Rules:
    """Applies rules in order, and remembers the outcome for each sentence's tags.

    Games have few shapes of sentence, even where the words are new. No context may look past a sentence's edge.
    """

    def __init__(self, *rules: Rule) -> None:
        self._rules = rules
        self._settled: dict[str, str] = {}

    def __call__(self, tags: str) -> str:
        sentences = tags.replace(_STOP, _STOP_CUT).replace(_BREAK, _BREAK_CUT).split(_CUT)
        known = self._settled  # Keep a reference, since another thread may replace the table.
        if new := [sentence for sentence in sentences if sentence not in known]:
            return tags[:1] + self._with_new(sentences, list(dict.fromkeys(new)), known)
        return tags[:1] + "".join(map(known.__getitem__, sentences))

    def _with_new(self, sentences: list[str], new: list[str], known: dict[str, str]) -> str:
        tags = _CUT.join(new)
        for rule in self._rules:
            tags = rule.apply(tags)
        # Each sentence begins with the last tag of the one before it, which is dropped here.
        settled = {sentence: outcome[1:] for sentence, outcome in zip(new, tags.split(_CUT), strict=True)}
        if len(known) < _SENTENCES:
            known.update((sentence, settled[sentence]) for sentence in new if len(sentence) <= _LONGEST)
        else:
            self._settled = {}
        return "".join(
            [settled[sentence] if sentence in settled else known[sentence] for sentence in sentences]
        )


def _rows(contexts: Contexts) -> list[tuple[str, ...]]:
    """Every way to include or omit the optional slots, because a look-behind must have a fixed width."""
    rows = []
    for context in [contexts] if isinstance(contexts, str) else contexts:
        slots = [[slot(name[:-1]), ""] if name.endswith("?") else [slot(name)] for name in context.split()]
        rows += [tuple(filter(None, choice)) for choice in product(*slots)]
    return list(dict.fromkeys(rows))

"""Where texts mention a name."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Literal, TypeVar

from msgspec import Struct

from kgcache.lexicon import ENGLISH, Lexicon
from kgcache.text import grammar
from kgcache.text.compounds import describe, find_compounds
from kgcache.text.glossary import Glossary
from kgcache.text.memo import Memo
from kgcache.text.tagger import Tagger
from kgcache.trees.tree import Entry

T = TypeVar("T")

# Short texts are read together, as lines of one text, which spreads the fixed cost of the grammar's rules.
_GROUP_CHARS = 10_000
_JOINT = " \n \n "  # one line break ends a text, and another begins the next
_OPENING = _JOINT.lstrip(" ")


class Totals(Struct):
    words: int = 0
    unknown_words: int = 0


TOTALS = Totals()
"""What this process has read, for metrics."""


class Finder:
    """Finds a tree's listed names, and WordNet's other objects or nouns. Threads may share one."""

    def __init__(
        self, lexicon: Lexicon, listed: Mapping[str, Entry], nouns: Literal["objects", "all"]
    ) -> None:
        self._tagger = Tagger(Glossary(lexicon, listed, all_nouns=nouns == "all"))
        self._compounds = Memo(partial(describe, lexicon, listed), size=2048)

    def find(
        self,
        texts: Sequence[str],
        meanings: Mapping[str, T | None],
        modifiers: Mapping[str, T | None] | None = None,
        noun_phrases: bool = False,
    ) -> Iterator[list[tuple[int, int, T]]]:
        """Each text's mentions: start, end, and what `meanings` has for the normalized name, unless that is None.

        `modifiers` has the same for names that modify another noun.
        """
        for group in _groups(texts):
            yield from self._find(group, meanings, modifiers, noun_phrases)

    def _find(
        self,
        texts: Sequence[str],
        meanings: Mapping[str, T | None],
        modifiers: Mapping[str, T | None] | None,
        noun_phrases: bool,
    ) -> list[list[tuple[int, int, T]]]:
        tagged = self._tagger.tag(f"{_OPENING}{_JOINT.join(texts)} \n")
        tokens, tags, offsets = tagged.tokens, tagged.tags, tagged.offsets
        TOTALS.words += len(tags) - sum(map(tags.count, "$.,"))
        TOTALS.unknown_words += tags.count("U")

        tags = grammar.find_verbs(grammar.as_noun_phrases(tags) if noun_phrases else tags)
        tags, compounds = find_compounds(tagged, tags, self._compounds)

        found: list[list[tuple[int, int, T]]] = [[] for _ in texts]
        number, base = 0, len(_OPENING)
        limit = base + len(texts[0])
        tags, mentions = grammar.find_nouns(tags), []
        for head in grammar.find_heads(tags):
            first, last, name = compounds.get(head) or (head, head, tokens[head].name)
            if name is not None and (meaning := meanings[name]) is not None:
                mentions.append((first, last, meaning))
            while modifiers is not None and grammar.is_noun_modifier(tags, tagged.tags, first - 1):
                first, last, name = compounds.get(first - 1) or (first - 1, first - 1, tokens[first - 1].name)
                if name is not None and (meaning := modifiers[name]) is not None:
                    mentions.append((first, last, meaning))
        for first, last, meaning in mentions if modifiers is None else sorted(mentions, key=lambda m: m[0]):
            while offsets[first] >= limit:
                number, base = number + 1, limit + len(_JOINT)
                limit = base + len(texts[number])
            found[number].append((offsets[first] - base, offsets[last] + tokens[last].size - base, meaning))
        return found


def _groups(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    start = characters = 0
    for end, text in enumerate(texts, 1):
        characters += len(text) + len(_JOINT)
        if characters > _GROUP_CHARS or end == len(texts):
            yield texts[start:end]
            start, characters = end, 0


def object_names(
    texts: Iterable[str], nouns: Literal["objects", "all"] = "objects", lexicon: Lexicon = ENGLISH
) -> list[str]:
    """The names that `texts` mention, in their base form and sorted.

    >>> object_names(["Put the dirty socks in the washing machine.", "What a day!"])
    ['sock', 'washing machine']
    """
    themselves = Memo[str, str](str, size=1024)
    found = Finder(lexicon, {}, nouns).find(list(texts), themselves)
    return sorted({name for mentions in found for _, _, name in mentions})

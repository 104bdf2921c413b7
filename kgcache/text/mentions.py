"""Where texts mention a name."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain, compress, count, islice
from operator import contains
from typing import Literal

from msgspec import Struct

from kgcache.names import fold
from kgcache.sources.wordnet.index import wordnet
from kgcache.text import grammar, lexicon
from kgcache.text.english import PARTITIVES
from kgcache.text.glossary import Branch, Glossary
from kgcache.text.heads import head_of
from kgcache.text.memo import Memo
from kgcache.text.tokens import split
from kgcache.trees.tree import Entry

MEMO_SIZE = 4096
_GROUP_CHARS = 10_000

_LAST_SPACE = re.compile(" (?! )")
_AS_NOUN = str.maketrans("NVpAGqZzxc", "nnnnnnsssn")
_OPEN = grammar.NOUNS + "auegh"


class Totals(Struct):
    words: int = 0
    unknown_words: int = 0


TOTALS = Totals()
"""What this process has read, for metrics."""


class Token(Struct, gc=False):
    word: str
    tag: str
    size: int
    width: int
    """Its size with the gap after it."""
    name: str | None
    longer: dict[str, Branch]


class Finder:
    """Finds the listed names, and WordNet's other objects or nouns. Threads may share one."""

    def __init__(self, listed: Mapping[str, Entry], nouns: Literal["objects", "all"]) -> None:
        self._glossary = Glossary(listed, all_nouns=nouns == "all")
        self._chunks = Memo(self._tokenize, MEMO_SIZE)
        self._compounds = Memo(self._describe, MEMO_SIZE)

    def find(self, texts: Sequence[str], noun_phrases: bool = False) -> Iterator[list[tuple[int, int, str]]]:
        """The start, end and folded name of each mention in each text."""
        opening = "the " if noun_phrases else ""
        joint = " \n " + opening
        groups = [texts] if sum(map(len, texts)) < _GROUP_CHARS else [[text] for text in texts]
        for group in groups:
            found = self._scan(opening + joint.join(group))
            base, at = len(opening), 0
            for text in group:
                spans = []
                limit = base + len(text)
                while at < len(found) and found[at][0] < limit:
                    start, end, name = found[at]
                    spans.append((max(start - base, 0), end - base, name))
                    at += 1
                yield spans
                base = limit + len(joint)

    def _scan(self, text: str) -> list[tuple[int, int, str]]:
        chunks = _LAST_SPACE.split(text) if "  " in text else text.split(" ")
        tokens = list(chain.from_iterable(map(self._chunks.__getitem__, chunks)))
        tags = "." + "".join([token.tag for token in tokens]) + "."
        TOTALS.words += len(tags) - tags.count(".") - tags.count(",")
        TOTALS.unknown_words += tags.count("U")
        tags = grammar.find_verbs(tags)
        words = [token.word for token in tokens]
        compounds: dict[int, tuple[int, str]] = {}
        marked = list(tags)
        for first in compress(
            count(), map(contains, [token.longer for token in tokens], islice(words, 1, None))
        ):
            longer = tokens[first].longer
            for last in range(first + 1, len(words)):
                if (branch := longer.get(words[last])) is None:
                    break
                longer = branch.longer
                if branch.name and last not in compounds:
                    lexical = self._compounds[branch.name][0]
                    if lexical and not (
                        tags[first + 1] in _OPEN and tags[last + 1] in _OPEN + "v" or tags[first] in "1Da"
                    ):
                        continue
                    compounds[last] = first, branch.name
                    marked[first + 1 : last + 1] = "n" * (last - first)
                    marked[last + 1] = {"z": "z", "Z": "s", "s": "s"}.get(tags[last + 1], "n")
        starts = [0, *accumulate([token.width for token in tokens])]
        found = []
        for head in grammar.find_heads("".join(marked)):
            first = last = head - 1
            name = tokens[last].name
            if last in compounds:
                first, name = compounds[last]
                _, before, after = self._compounds[name]
                first, last = first + before, last - after
            if name:
                found.append((starts[first], starts[last] + tokens[last].size, name))
        return found

    def _describe(self, name: str) -> tuple[bool, int, int]:
        entry = self._glossary.listed.get(name)
        return (bool(wordnet().lemmas(name)), *(head_of(entry) if entry else (0, 0)))

    def _tokenize(self, chunk: str) -> list[Token]:
        tokens = []
        joined = False
        for written, gap in split(chunk + " "):
            word = fold(written)
            branch = self._glossary.starting[word]
            tag = lexicon.closed_tag(word) or lexicon.open_tag(word, branch.name is not None)
            if word in PARTITIVES:
                tag = "q"
            if gap.strip():
                tag = "h"
            elif joined:
                tag = tag.translate(_AS_NOUN) if tag in grammar.NOUNS + "c" else "a"
            joined = bool(gap.strip())
            tokens.append(Token(word, tag, len(written), len(written) + len(gap), branch.name, branch.longer))
        return tokens


def object_names(texts: Iterable[str], nouns: Literal["objects", "all"] = "objects") -> list[str]:
    """The names that `texts` mention, in their base form and sorted.

    >>> object_names(["Put the dirty socks in the washing machine.", "What a day!"])
    ['sock', 'washing machine']
    """
    return sorted({name for spans in Finder({}, nouns).find(list(texts)) for _, _, name in spans})

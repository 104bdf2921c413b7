"""Names in texts that only a source can tell from other words: "Boeing 747", "cell division"."""

import re
from collections.abc import Collection, Iterator, Sequence

from kgcache import limits
from kgcache.lexicon import Lexicon
from kgcache.lexicon.function_words import FUNCTION_WORDS
from kgcache.progress import Progress
from kgcache.sources.source import Gazetteer, Source

_BREAK = re.compile(r"[.!?:;,](?!\S)|['’]s\b|[\n\"“”()\[\]>]")
_WORD = re.compile(r"\w+(?:[-'’./&]\w+)*")
_LONGEST = 6  # words


def known_names(
    texts: Sequence[str], sources: Collection[Source], lexicon: Lexicon, progress: Progress
) -> list[str]:
    """From left to right, the longest phrases that any of `sources` has as a name."""
    gazetteers = [source for source in sources if isinstance(source, Gazetteer)]
    if not gazetteers:
        return []
    clauses = {tuple(_WORD.findall(clause)) for text in texts for clause in _BREAK.split(text)}
    phrases = {p for words in clauses for at in range(len(words)) for p in _phrases(lexicon, words, at)}
    known = {phrase for source in gazetteers for phrase in source.known(phrases, progress)}
    found = set()
    for words in clauses:
        at = 0
        while at < len(words):
            if name := next((phrase for phrase in _phrases(lexicon, words, at) if phrase in known), ""):
                found.add(name)
            at += name.count(" ") + 1
    return sorted(found)


def _phrases(lexicon: Lexicon, words: Sequence[str], start: int) -> Iterator[str]:
    """Those that begin at a word and could be names, the longest first."""
    first = words[start].lower()
    for end in range(min(start + _LONGEST, len(words)), start, -1):
        phrase = " ".join(words[start:end])
        if len(phrase) > limits.NAME_CHARS or words[end - 1].lower() in FUNCTION_WORDS:
            continue
        if words[start] in FUNCTION_WORDS or phrase.isdecimal():
            continue
        # A clause's first word has its capital for no reason, and in a game it is mostly a verb: "Take".
        if end == 1 and lexicon.word_classes.is_common(first) and not _is_name(lexicon, first):
            continue
        yield phrase


def _is_name(lexicon: Lexicon, word: str) -> bool:
    sense = lexicon.wordnet.everyday_sense(word)
    return sense is not None and lexicon.wordnet.label(sense)[0].isupper()

"""Where texts mention a name."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from operator import itemgetter
from typing import Literal, TypeVar

from msgspec import Struct

from kgcache.caching import Memoized
from kgcache.lexicon import ENGLISH, Lexicon
from kgcache.lexicon.words.tags import Tag, tags_named
from kgcache.text.mentions import grammar
from kgcache.text.mentions.compounds import Heads, describe, find_compounds
from kgcache.text.mentions.cues import Cues
from kgcache.text.mentions.glossary import Glossary
from kgcache.text.mentions.layout import ESCAPE, Uncoloured, unwrapped
from kgcache.text.mentions.noun_phrases import as_noun_phrases
from kgcache.text.mentions.readings import Meaning, Readings
from kgcache.text.mentions.tagger import Tagged, Tagger
from kgcache.trees.tree import Entry

T = TypeVar("T")
Meanings = Mapping[Meaning, T | None]
"""Maps a normalized name, or a name in a particular sense, to what is reported for it. None means no mention."""

# Short texts are read together, as lines of one text, which spreads the fixed cost of the grammar's rules.
_GROUP_CHARS = 10_000
_JOINT = " \n \n "  # One line break ends a text, and another begins the next.
_OPENING = _JOINT.lstrip(" ")
_NO_WORDS = tags_named("stop comma").encode()
_OF, _VERB, _UNKNOWN = Tag.OF.value, Tag.VERB.value, Tag.UNKNOWN.value


class Totals(Struct):
    words: int = 0
    unknown_words: int = 0


TOTALS = Totals()
"""Counts of the words that this process has read, for the service's metrics."""


class Finder:
    """Finds a tree's listed names, and WordNet's other objects or nouns. Threads may share one."""

    def __init__(
        self, lexicon: Lexicon, listed: Mapping[str, Entry], nouns: Literal["objects", "all"]
    ) -> None:
        self._tagger = Tagger(Glossary(lexicon, listed, all_nouns=nouns == "all"))
        self._compounds = Memoized(partial(describe, lexicon, listed), 70)
        self._readings = Readings(lexicon, listed)
        self._cues = Cues(lexicon, listed)

    def find(
        self,
        texts: Sequence[str],
        meanings: Meanings[T],
        modifiers: Meanings[T] | None = None,
        noun_phrases: bool = False,
    ) -> Iterator[list[tuple[int, int, T]]]:
        """Yield each text's mentions as start, end and meaning.

        If `modifiers` is given, names that stand before another noun are looked up in it and reported too.
        """
        for group in _groups(texts):
            if ESCAPE not in (joined := _JOINT.join(group)):
                yield from self._find(joined, group, meanings, modifiers, noun_phrases)
                continue
            uncoloured = list(map(Uncoloured, group))
            plain = [text.text for text in uncoloured]
            found = self._find(_JOINT.join(plain), plain, meanings, modifiers, noun_phrases)
            for text, mentions in zip(uncoloured, found, strict=True):
                yield [(*text.span(start, end), meaning) for start, end, meaning in mentions]

    def parse(self, text: str, noun_phrases: bool = False) -> tuple[Tagged, str, Heads]:
        """Parse a text that has no colour codes into its tokens, their final tags and its names of several tokens."""
        tagged = self._tagger.tag(unwrapped(f"{_OPENING}{text} \n"))
        tags = grammar.find_verbs(as_noun_phrases(tagged) if noun_phrases else tagged.tags)
        tags, compounds = find_compounds(tagged, tags, self._compounds)
        if tagged.cues:
            tags = self._readings.with_recipients(tagged, tags, compounds)
        return tagged, grammar.find_nouns(tags), compounds

    def _find(
        self,
        joined: str,
        texts: Sequence[str],
        meanings: Meanings[T],
        modifiers: Meanings[T] | None,
        noun_phrases: bool,
    ) -> list[list[tuple[int, int, T]]]:
        tagged, tags, compounds = self.parse(joined, noun_phrases)
        tokens, offsets = tagged.tokens, tagged.offsets
        TOTALS.words += len(tagged.tags.encode().translate(None, _NO_WORDS))
        TOTALS.unknown_words += tagged.tags.count(_UNKNOWN)

        found: list[list[tuple[int, int, T]]] = [[] for _ in texts]
        number, base = 0, len(_OPENING)
        limit = base + len(texts[0])
        name: Meaning | None
        has_of = _OF in tags
        decided = self._cues.overrule(tagged, tags, compounds) if tagged.cues else compounds
        for head in grammar.find_heads(tags):
            while offsets[head] >= limit:
                number, base = number + 1, limit + len(_JOINT)
                limit = base + len(texts[number])
            first = last = head
            token = tokens[head]
            name = token.name
            if head in decided:
                first, last, name = decided[head]
            elif token.hints or (
                name
                and (
                    (has_of and _OF in tags[head - 2 : head + 2])
                    or (tokens[head - 1].is_informative and tags[head - 1] != _VERB)
                )
            ):
                first, name = self._readings.read(tokens, tags, compounds, head)
            # A noun just before this tag is a head itself, and has been reported already.
            if modifiers is not None and tags[first] != Tag.HEAD:
                found[number] += sorted(
                    _modifiers(tagged, tags, compounds, first, modifiers, base), key=itemgetter(0)
                )
            if name is not None and (meaning := meanings[name]) is not None:
                found[number].append(
                    (offsets[first] - base, offsets[last] + tokens[last].size - base, meaning)
                )
        return found


def _modifiers(
    tagged: Tagged, tags: str, compounds: Heads, first: int, meanings: Meanings[T], base: int
) -> Iterator[tuple[int, int, T]]:
    """The names among the nouns just before `first`. The "of" inside a name ends them, although it is tagged as
    a noun.
    """
    while tags[at := first - 1] in grammar.NOUNS and tagged.tags[at] in grammar.NOUNS:
        first, last, name = compounds.get(at) or (at, at, tagged.tokens[at].name)
        if name is not None and (meaning := meanings[name]) is not None:
            yield (
                tagged.offsets[first] - base,
                tagged.offsets[last] + tagged.tokens[last].size - base,
                meaning,
            )


def _groups(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    if sum(map(len, texts)) + len(_JOINT) * len(texts) <= _GROUP_CHARS:
        yield from [texts] if texts else []
        return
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
    names = Memoized[Meaning, str](lambda it: it if isinstance(it, str) else it.phrase, value_bytes=0)
    found = Finder(lexicon, {}, nouns).find(list(texts), names)
    return sorted({name for mentions in found for _, _, name in mentions})

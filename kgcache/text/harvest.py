"""What a game's texts tell about its objects: which words name one, and in which sense."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from kgcache.caching import Memoized
from kgcache.lexicon import ENGLISH, Lexicon
from kgcache.lexicon.wordnet import FOOD
from kgcache.lexicon.words.function_words import FUNCTION_WORDS
from kgcache.lexicon.words.tags import Tag, tags_named
from kgcache.limits import NAME_CHARS
from kgcache.names import normalize
from kgcache.progress import Progress
from kgcache.sources.source import Gazetteer, Source
from kgcache.text.mentions import grammar
from kgcache.text.mentions.finder import Finder
from kgcache.text.mentions.layout import Uncoloured
from kgcache.text.mentions.readings import Meaning, Sense
from kgcache.trees.spec import TreeSpec
from kgcache.trees.tree import Options, Tree

_ACTS_ON = {
    "eat drink cook fry grill roast": {FOOD},
    "wear don": {"wn:clothing.n.01", "wn:armor.n.01"},
    "wield": {"wn:weapon.n.01"},
    "attack kill feed pet": {"wn:animal.n.01", "wn:imaginary_being.n.01"},
    "take get drop put examine open close throw give use read": set(),
}
_VERBS = {verb: classes for verbs, classes in _ACTS_ON.items() for verb in verbs.split()}
"""The verbs that act on objects in any game, each with the classes that its object must be in."""

_COMMAND = re.compile(r"[^\n.!?:]{1,80}")
_BEFORE_HEAD = tags_named("any_noun any_adjective gerund prefix article number")
_PRESENTING = tags_named("verb present participle boundary")
_LIST_ITEM = Tag.LINE_BREAK, Tag.INDEFINITE
_FEWEST_OBJECTS, _OBJECT_SHARE = 3, 0.7
# A word with more concepts than this under it, such as "substance", names no particular object.
_BROADEST = 100

_BREAK = re.compile(r"[.!?:;,](?!\S)|['’]s\b|[\n\"“”()\[\]>]")
_WORD = re.compile(r"\w+(?:[-'’./&]\w+)*")
_LONGEST = 6  # words


class Harvest(NamedTuple):
    names: list[str]
    senses: dict[str, str]
    """The senses of those names that the texts use in other than their everyday sense."""


class _Use(NamedTuple):
    name: str
    slot: str
    """The verb or mark before its phrase: "see" in "You see a lamp", "-" in a list."""
    commanded: bool


def harvested(
    spec: TreeSpec,
    options: Options,
    base: Tree | None,
    sources: Mapping[str, Source],
    lexicon: Lexicon,
    progress: Progress,
) -> TreeSpec:
    """Add to `spec` the objects and senses that its texts show. Choices made by the user or in the base stay."""
    found = harvest(spec.texts, options.nouns, lexicon)
    asked = [sources[source] for source in options.sources if source in sources]
    objects = [*spec.objects, *found.names, *_known_names(spec.texts, asked, lexicon, progress)]
    settled = {*map(normalize, (*spec.senses, *spec.keep, *(child for child, _ in spec.edges)))}
    settled.update(base.listed if base else ())
    senses = {name: sense for name, sense in found.senses.items() if name not in settled}
    has_wordnet = options.sources[0] == "wordnet"  # These senses would overrule another source.
    return spec.model_copy(
        update={"objects": objects, "senses": (senses if has_wordnet else {}) | spec.senses}
    )


def harvest(
    texts: Sequence[str], nouns: Literal["objects", "all"] = "objects", lexicon: Lexicon = ENGLISH
) -> Harvest:
    """Find the objects in a game's texts.

    Besides WordNet's objects, it finds the words that commands act on and the words that stand where objects
    do.

    >>> harvest(["take zorkmid", "wield mace", "You see a dove egg. What a day!"])
    Harvest(names=['dove egg', 'egg', 'mace', 'zorkmid'], senses={'egg': 'wn:egg.n.01', 'mace': 'wn:mace.n.04'})
    """
    index, distinct = lexicon.wordnet, list(dict.fromkeys(texts))
    found = Finder(lexicon, {}, nouns).find(
        distinct, Memoized[Meaning, Meaning](lambda it: it, value_bytes=0)
    )
    mentions = Counter(meaning for spans in found for _, _, meaning in spans)
    phrases = {it for it in mentions if isinstance(it, Sense) and index.is_tangible(it.concept)}
    names = {it for it in mentions if isinstance(it, str)} | {
        word for it in phrases for word in (it.name, it.phrase)
    }

    uses = set(_uses(lexicon, distinct))
    names |= _own_objects(lexicon, uses, names) - {text.strip().lower() for text in distinct}  # "inventory"
    senses = {
        it.name: it.concept
        for it in sorted(phrases, key=lambda it: (mentions[it], it))
        if mentions[it] > mentions[it.name]
    }
    senses |= {name: sense for name, sense in _senses_by_verb(lexicon, uses) if name in names}
    return Harvest(sorted(names), dict(sorted(senses.items())))


def _uses(lexicon: Lexicon, texts: Sequence[str]) -> Iterator[_Use]:
    """Each noun, or unknown word, that heads a phrase."""
    finder = Finder(lexicon, {}, "all")
    for text in (Uncoloured(text).text for text in texts):
        tagged, tags, compounds = finder.parse(text)
        tokens, start = tagged.tokens, len(tags) - len(tags.lstrip(Tag.LINE_BREAK))
        is_command = start < len(tags) and tokens[start].word in _VERBS and _COMMAND.fullmatch(text.strip())
        for head in grammar.find_heads(tags):
            name = compounds[head][2] if head in compounds else tokens[head].name or tokens[head].word
            before = len(tags[max(0, head - 8) : head].rstrip(_BEFORE_HEAD)) + max(0, head - 8) - 1
            if (
                head == start
                or not (name[:1].isalpha() and 2 < len(name) <= NAME_CHARS)
                or tags[head + 1] == Tag.OF
            ):
                continue
            if is_command and before <= start:
                yield _Use(name, tokens[start].word, commanded=True)
            elif tags[before] in _PRESENTING or (tags[before], tags[before + 1]) == _LIST_ITEM:
                yield _Use(name, tokens[before].word, commanded=False)


def _own_objects(lexicon: Lexicon, uses: set[_Use], objects: set[str]) -> set[str]:
    """The further words that a command acts on, or that could be things and stand where most words are objects."""
    index = lexicon.wordnet
    fillers: dict[str, set[str]] = defaultdict(set)
    for use in uses:
        fillers[use.slot].add(use.name)

    slots = set()
    for slot, names in fillers.items():
        if len(known := names & objects) >= _FEWEST_OBJECTS and len(known) >= _OBJECT_SHARE * len(names):
            slots.add(slot)

    def may_be_thing(name: str) -> bool:
        sense = index.everyday_sense(name)
        return sense is None or (index.is_tangible(sense) and not index.is_adjective(name))

    found = {use.name for use in uses if use.commanded or (use.slot in slots and may_be_thing(use.name))}
    return {name for name in found if all(index.breadth(sense) < _BROADEST for sense in index.odds(name))}


def _senses_by_verb(lexicon: Lexicon, uses: set[_Use]) -> Iterator[tuple[str, str]]:
    """Choose senses by verbs. What is eaten is food and what is wielded is a weapon, if the word has such a sense."""
    index = lexicon.wordnet
    for name, verb, _ in sorted(uses):
        if (classes := _VERBS.get(verb)) and not index.means(name, classes):
            odds = index.odds(name)
            if suited := [sense for sense in odds if not classes.isdisjoint(index.ancestors(sense))]:
                yield name, max(suited, key=odds.__getitem__)


def _known_names(
    texts: Sequence[str], sources: Collection[Source], lexicon: Lexicon, progress: Progress
) -> list[str]:
    """The longest phrases in `texts` that one of the `sources` has as a name, taken from left to right.

    English alone would not find such names as "Boeing 747" or "cell division".
    """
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
    """The phrases that begin at `start` and could be names, the longest first."""
    first = words[start].lower()
    for end in range(min(start + _LONGEST, len(words)), start, -1):
        phrase = " ".join(words[start:end])
        if len(phrase) > NAME_CHARS or words[end - 1].lower() in FUNCTION_WORDS:
            continue
        if words[start] in FUNCTION_WORDS or phrase.isdecimal():
            continue
        # The first word of a clause has a capital anyway, and in a game it is usually a verb such as "Take".
        if end == 1 and lexicon.word_classes.is_common(first) and not _is_name(lexicon, first):
            continue
        yield phrase


def _is_name(lexicon: Lexicon, word: str) -> bool:
    sense = lexicon.wordnet.everyday_sense(word)
    return sense is not None and lexicon.wordnet.label(sense)[0].isupper()

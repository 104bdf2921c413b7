"""Names of several tokens: where they occur, and which part of each its class replaces."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from kgcache.lexicon import Lexicon
from kgcache.lexicon.ids import is_synset_id
from kgcache.lexicon.words.tags import Tag, tags_named
from kgcache.names import normalize
from kgcache.text.mentions import grammar
from kgcache.text.mentions.rules import pattern
from kgcache.text.mentions.tagger import Tagged
from kgcache.text.mentions.tokens import key, split_name
from kgcache.trees.tree import Entry

_LONGEST_LEMMA = 6  # in tokens
_MAY_END = tags_named("open_class present direction adverb_or_noun number")
_MAY_BEGIN = tags_named("open_class adverb direction adverb_or_noun number")
_BEFORE_NOUN = tags_named("article adjective")
_BEFORE_OBJECT = tags_named("article adjective participle adjective_or_verb verb any_preposition")
_WORDS = tags_named("open_class present modal_or_noun adverb_or_noun")
_OBJECTS = tags_named("object")
_PREPOSITIONS = tags_named("any_preposition")
# The tag that a name's last word takes. A word ending in -s may yet prove to be a verb, as in "a dog runs", so
# it keeps that possibility.
_ENDING = {Tag.VERB_OR_PLURAL: Tag.PLURAL_OR_VERB, Tag.PLURAL_OR_VERB: Tag.PLURAL, Tag.PLURAL: Tag.PLURAL}
_AS_LAST = {tag.value: _ENDING.get(tag, Tag.NOUN).encode() for tag in Tag}
_NOUN, _VERB, _HEAD = Tag.NOUN.encode(), Tag.VERB.value, Tag.HEAD.value
_ADDRESS = Tag.ADDRESS.value
_COMMAND = re.compile(
    pattern("may_be_verb", after=["clause adverb?", "stop noun/noun_or_verb/unknown", "to"])
)
"""A word where a command may begin: at the start of a clause, or after the name of whoever is addressed."""

Heads = dict[int, tuple[int, int, str]]
"""Maps the last token of a name to the first and last token of its head, and to the name itself."""


class Compound(NamedTuple):
    lexical: bool
    """The name is one of WordNet's. Its words may then also meet by chance: "a battery", "in basket", "drop
    cloth".
    """
    before: int
    after: int
    """How many of the name's tokens stay in φ, before and after its head."""


def find_compounds(tagged: Tagged, tags: str, known: Mapping[str, Compound]) -> tuple[str, Heads]:
    """Find the longest names of several tokens and tag their words as nouns. Also tag verbs that have a particle."""
    tokens, marked = tagged.tokens, bytearray(tags, "ascii")
    found, reach = {}, 0
    for first in tagged.beginnings:
        last, longer = first + 1, tokens[first].longer
        if first > reach and tokens[first].word == tokens[last].word and _is_repeated(tagged, tags, first):
            marked[first] = ord(_HEAD)
        while branch := longer.get(tokens[last].word):
            if branch.is_verb and first > reach and _COMMAND.match(tags, first):
                marked[first] = ord(_VERB)
            if branch.name and last > reach and not tags[last] == tags[last + 1] == _ADDRESS:
                lexical, before, after = known[branch.name]
                if not lexical or _reads_as_noun(tags, first, last):
                    marked[first : last + 1] = _as_nouns(last - first, tags[last])
                    found[last] = first + before, last - after, branch.name
                    reach = last
            last, longer = last + 1, branch.longer
    return marked.decode(), found


def _is_repeated(tagged: Tagged, tags: str, first: int) -> bool:
    """No noun modifies itself, so "ox ox" is two oxen. But both words modify the last in "baby baby wolf"."""
    is_followed = (
        tags[first + 2] in grammar.NOUNS and tagged.tokens[first + 2].word != tagged.tokens[first].word
    )
    return tags[first] in grammar.NOUNS and not is_followed


def _as_nouns(modifiers: int, head: str) -> bytes:
    if head == _HEAD:
        return (Tag.PREFIX * modifiers + head).encode()
    return _NOUN * modifiers + _AS_LAST[head]


def _reads_as_noun(tags: str, first: int, last: int) -> bool:
    """Whether the words of a WordNet compound form a noun here.

    They do in "take drop cloth", but not in "the hanger on the wall", "take a battery" or the command "drop
    cloth".
    """
    if tags[last] not in _MAY_END or (tags[last] == _VERB and tags[last + 1] in _OBJECTS):
        return False
    if tags[first] == _VERB:
        return tags[first - 1] in _BEFORE_OBJECT
    return tags[first] in _MAY_BEGIN or tags[first - 1] in _BEFORE_NOUN


def describe(lexicon: Lexicon, listed: Mapping[str, Entry], name: str) -> Compound:
    """
    >>> name = "dirty tea cup 2"
    >>> describe(Lexicon(), {name: Entry(name, "wn:cup.n.01")}, name)
    Compound(lexical=False, before=2, after=1)
    """
    lexical = bool(lexicon.wordnet.lemmas(name))
    tokens = split_name(listed[name].name) if name in listed and not listed[name].kept else []
    # A text may leave out a dash that stands alone in a name, so the tokens of such a name cannot be counted.
    if len(tokens) < 2 or not all(key(written) for written, _ in tokens) or _is_title(lexicon, listed[name]):
        return Compound(lexical, 0, 0)
    start, end = _head(lexicon, tokens, listed[name].concept)
    return Compound(lexical, start, len(tokens) - end)


def _is_title(lexicon: Lexicon, entry: Entry) -> bool:
    """Whether the whole name is its head.

    That holds for an id, and for a name from DBpedia or an ontology ("Boeing 747") unless an adjective leads
    it.
    """
    prefix, _, title = (entry.concept or "user:").partition(":")
    if prefix in ("wn", "kg", "cn", "user"):
        return is_synset_id(entry.name)
    first = entry.name.split()[0]
    own = normalize(title).replace(" ", "").startswith(normalize(first))
    return own or not (first.islower() and lexicon.wordnet.is_adjective(first))


def _head(lexicon: Lexicon, tokens: list[tuple[str, str]], concept: str | None) -> tuple[int, int]:
    """The head noun or lexical compound of a listed name, as a range of its tokens."""
    index, words = lexicon.wordnet, lexicon.word_classes
    tags = [words.tag(key(written), is_name=False) for written, _ in tokens]
    is_word = [tag in _WORDS for tag in tags]

    # A head ends the name, or comes before a preposition, a label or a bracket.
    ends = [
        end
        for end in range(1, len(tags))
        if is_word[end - 1] and not is_word[end] and tags[end] != Tag.APOSTROPHE_S
    ]
    nouns: dict[tuple[int, int], list[str]] = {}
    for end in (len(tokens), *ends):
        for start in range(max(0, end - _LONGEST_LEMMA), end if is_word[end - 1] else end - 1):
            written = normalize("".join(token + gap for token, gap in tokens[start:end]))
            if lemmas := index.lemmas(written):
                nouns[start, end] = [sense for lemma in lemmas for sense in index.senses(lemma)]
    for span, senses in nouns.items():
        if concept in senses:
            is_portion = span[1] == len(tokens) - 1 and lexicon.portions.after(
                key(tokens[-2][0]), key(tokens[-1][0])
            )
            return (span[0], len(tokens)) if is_portion else span
    if (0, len(tokens)) in nouns:
        return 0, len(tokens)

    # No part of the name has the concept as a sense, so grammar decides.
    labelled = [
        end
        for end in ends
        if tags[end] in _PREPOSITIONS or (tags[end:] == [Tag.NUMBER] and tokens[end - 1][1].isspace())
    ]
    end = labelled[0] if labelled else len(tokens)
    for start, stop in nouns:
        if stop == end and (start == 0 or tokens[start - 1][1].isspace()):
            return start, end
    start = 0  # A name that WordNet lacks is replaced whole, except for the adjectives that lead it.
    while start < end - 1 and tokens[start][1].isspace() and words.is_adjective(key(tokens[start][0])):
        start += 1
    return start, end

"""WordNet's synsets under the ids that data sets give them."""

import re

from kgcache.lexicon.wordnet import WordNet
from kgcache.names import normalize

_OFFSET = re.compile(r"(?:wn: ?)?(?:(?P<part>[nvasr])#?(\d{8})|(\d{8})[ .]?(?P<suffix>[nvasr]))", re.ASCII)
_SENSE = re.compile(r"(?:wn: ?)?(.+)\.([nvasr])\.(\d{1,2})", re.ASCII)


def is_synset_id(name: str) -> bool:
    """Is it written like one, whether or not WordNet has it?"""
    name = normalize(name)
    return bool(_OFFSET.fullmatch(name) or _SENSE.fullmatch(name))


def synset(wordnet: WordNet, name: str) -> str | None:
    """The concept that an id stands for, if it is that of a noun in WordNet 3.0.

    >>> {synset(WordNet(), id) for id in ("n02084071", "02084071-n", "dog.n.01", "wn:domestic_dog.n.01")}
    {'wn:dog.n.01'}
    >>> synset(WordNet(), "n02084072"), synset(WordNet(), "dog.v.01"), synset(WordNet(), "dog")
    (None, None, None)
    """
    if (concept := f"wn:{name.strip().lower().removeprefix('wn:')}") in wordnet:
        return concept
    name = normalize(name)
    if match := _OFFSET.fullmatch(name):
        is_noun = (match["part"] or match["suffix"]) == "n"
        return wordnet.by_offset(int(match[2] or match[3])) if is_noun else None
    if not (match := _SENSE.fullmatch(name)) or match[2] != "n":
        return None
    lemma, number = match[1], int(match[3])
    senses = [] if wordnet.is_supplied(lemma) else wordnet.senses(lemma)
    return senses[number - 1] if 0 < number <= len(senses) else None

"""WordNet's synsets under the ids that data sets and libraries give them."""

import re

from kgcache.lexicon.wordnet import WordNet
from kgcache.names import normalize

# These match a normalized name, in which hyphens and underscores have become spaces.
_WRAPPED = re.compile(
    r"""(?:synset|lemma)\(['"](.+)['"]\)|<?https?://\S*(?:wordnet|/ili/).*?([^/]+/[^/]+?)/?>?"""
)
_OFFSET = re.compile(
    r"""(?: (?P<scheme> [a-z][a-z0-9. :/]{0,30}? ) [ :/]* )??
    (?: (?P<before> [nvasr] ) \#? (?P<first> \d{8} )        # n02084071
    |   (?P<second> \d{8} ) [ .#]? (?P<after> [nvasr] )     # 02084071-n
    |   (?P<digit> [1-4] ) (?P<third> \d{8} ) (?:\ n)? )    # 102084071, in the Prolog files and in YAGO
    """,
    re.ASCII | re.VERBOSE,
)
_VERSION_30 = re.compile(r"(?:wn|pwn|wordnet|omw en|eng?|wn30/eng|omw en30)[ :/]*(?:3\.?0)?|", re.ASCII)
_YAGO = re.compile(r"<?(?:wordnet |yago:).+?1(\d{8})>?", re.ASCII)
_SENSE = re.compile(r"(?:wn: ?)?(.+?)[.#]([nvasr])[.#](\d{1,2})(?:\.[^.]+)?", re.ASCII)
_SENSE_KEY = re.compile(r"(?:wn: ?)?((.+)%[1-5]:\d\d:\d\d)(?::[^:]*:\d*)?", re.ASCII)
_ILI = re.compile(r"(?:c?ili[:/] ?)?i(\d{3,6})", re.ASCII)
_NUMBERED = re.compile(r"\d{8}|[.#%]\d|i\d{3}")  # Every id holds one of these, and few other names do.
_FIRST_NOUN_ILI = 35_545
"""The Interlingual Index numbers the synsets of WordNet 3.0 in order, and the nouns come last."""


def is_synset_id(name: str) -> bool:
    """Whether it is written like an id, even if WordNet 3.0 has no such noun."""
    if not any(map(str.isdigit, name)) or not _NUMBERED.search(name := _bare(name)):
        return False
    return bool(_offset(name)) or any(form.fullmatch(name) for form in (_YAGO, _SENSE, _SENSE_KEY, _ILI))


def synset(wordnet: WordNet, name: str) -> str | None:
    """The concept that an id stands for, if it is that of a noun in WordNet 3.0.

    >>> ids = "n02084071", "omw-en-02084071-n", "dog.n.01", "wn:domestic_dog.n.01", "dog%1:05:00::", "i46360"
    >>> {synset(WordNet(), id) for id in ids}
    {'wn:dog.n.01'}

    Other versions of WordNet give the same offsets to other synsets, so their ids are unknown.

    >>> {synset(WordNet(), id) for id in ("n02084072", "dog.v.01", "oewn-02084071-n", "dog")}
    {None}
    """
    if (concept := f"wn:{name.strip().lower().removeprefix('wn:')}") in wordnet:
        return concept
    name = _bare(name)
    if match := _YAGO.fullmatch(name):
        return wordnet.by_offset(int(match[1]))
    if match := _offset(name):
        is_noun = (match["before"] or match["after"] or match["digit"]) in ("n", "1")
        offset = int(match["first"] or match["second"] or match["third"])
        return wordnet.by_offset(offset) if is_noun and _VERSION_30.fullmatch(match["scheme"] or "") else None
    if match := _ILI.fullmatch(name):
        return wordnet.by_rank(int(match[1]) - _FIRST_NOUN_ILI)
    if match := _SENSE_KEY.fullmatch(name):
        senses = wordnet.senses(match[2])
        return next((it for it in senses if f"{match[1]}::" in map(normalize, wordnet.sense_keys(it))), None)
    if not (match := _SENSE.fullmatch(name)) or match[2] != "n":
        return None
    lemma, number = match[1], int(match[3])
    senses = [] if wordnet.is_supplied(lemma) else wordnet.senses(lemma)
    return senses[number - 1] if 0 < number <= len(senses) else None


def _bare(name: str) -> str:
    """The normalized id, without the `Synset('…')` that NLTK prints or the start of a URL."""
    name = normalize(name)
    return match[1] or match[2] if (match := _WRAPPED.fullmatch(name)) else name


def _offset(name: str) -> re.Match[str] | None:
    """Nine digits after any other word are a product's number: "hammer 100012345"."""
    match = _OFFSET.fullmatch(name)
    is_number = match and match["digit"] and not _VERSION_30.fullmatch(match["scheme"] or "-")
    return None if is_number else match

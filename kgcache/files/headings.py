"""Telling a file's words apart: headings, ids and numbers, and names."""

import re
from collections.abc import Sequence
from functools import lru_cache

from kgcache.lexicon import Lexicon
from kgcache.lexicon.wordnet import WordNet
from kgcache.names import normalize

OFFSET = re.compile(r"n\d{8}|\d{8}-n")
WORDNET_ID = re.compile(rf"{OFFSET.pattern}|(?:wn:)?[^\s.]{{1,80}}\.n\.\d\d")
_PREFIXED = r"[A-Za-z]{1,9}[:_]?\d{3,}|[A-Z]{1,5}-?\d+|/[a-z]/[a-z]*\d\w*|\w{2,9}://\S+"
IDENTIFIER = re.compile(rf"\d+|{WORDNET_ID.pattern}|{_PREFIXED}")
CODE = re.compile(rf"{IDENTIFIER.pattern}|[-+.$€£]?\d[\d.,:/%-]*(?:[eE][-+]?\d+)?|(?i:true|false)")
"""Ids, numbers and flags."""


def words(listed: str) -> tuple[str, ...]:
    return tuple(listed.split(", "))


# What columns and fields are called, in the singular. In each list the likeliest comes first.
THING = words("object, entity, item, product, thing, article, noun")
NAME = ("name", "object", "display name", *THING, *words("word, term, child, lemma, synonym"))
CHILD = words("child, subclass, hyponym, narrower, fine") + NAME
SAMPLE = words("state, text, sample, observation, sentence, input") + NAME
TITLE = words("label, title, concept, class, category, node, path")  # names, if no other column is
PARENT = words("parent, superclass, hypernym, broader, subclass of, is a, coarse")
LABEL = words("label, category, location, place, action, goal, class, target, supercategory") + PARENT
RANKS = words("domain, kingdom, segment, phylum, class, order, family, genus, species")
GROUPS = words("supercategory, department, group, category, class, type, subcategory, subclass")
LEVEL = re.compile(r"(?:level|layer|tier|depth|l|lvl|cat|category|category level) ?(\d{1,2})")
MEMBERS = THING + words("node, member, content, instance, example, individual, leave, element, entry")
ID = words("id, index, idx, key, code, no, number, wnid, synset, offset, mid, uri, iri")
ABOUT = words("description, note, comment, remark, info, about, readme, meta, metadata, licence, license")
ABOUT += words("author, version, date, url, image, annotation, tag, keyword")
"""What a file says about itself."""
DETAIL = ABOUT + words("definition, def, gloss, synonym, alias, aliase, alt label, lemma, colour, color")
DETAIL += words("size, value, weight, price, count, location, place, part, material, attribute, property")
DETAIL += words("feature, action, affordance, keypoint, icon, ancestor")
"""What a file says about its names, as opposed to further names."""

_ROLES = {
    **dict.fromkeys(RANKS + GROUPS + LABEL + words("to, end, dst, y, where"), "class"),
    **dict.fromkeys(CHILD + SAMPLE + words("title, node, path, source, from, start, src, x, what"), "name"),
    **dict.fromkeys(ID, "id"),
}
_NEAR_TOP = 5  # levels
_BROAD = 100  # the number of concepts under one that is more likely a class than an object
_GAP = re.compile(r"(?<=[a-z])(?=[A-Z])|[][()]")
_PLURAL = re.compile(r"(?<=[^si])s$|(?<=ss)es$|(?<=[rt]i)es$")
_FEW_WORDS = re.compile(r"(?=.*[^\W\d])(?!.*\.\w*$)(?=.{1,100}$)\S+(?: \S+){0,5}")


def stem(heading: str) -> str:
    """A heading as it is listed here.

    >>> stem("DisplayName"), stem("#Categories:"), stem("child_ids"), stem("subClassOf [ID]")
    ('display name', 'category', 'child id', 'subclass of id')
    """
    return _stem(heading[:60])  # a key of any length may be asked about, and the cache must stay small


@lru_cache(maxsize=1024)
def _stem(heading: str) -> str:
    spelt = normalize(_GAP.sub(" ", heading)).strip("#*@: ").replace("sub ", "sub").replace("super ", "super")
    return spelt if spelt in _ROLES else re.sub("(?<=[rt])i$", "y", _PLURAL.sub("", spelt))


def find(headings: Sequence[str], wanted: Sequence[str], partly: bool = True) -> int | None:
    """Where the likeliest of `wanted` is: as a whole heading or, failing that, as its first or last word.

    >>> find(["id", "Product name", "parent_id"], NAME), find(["id", "Product name", "parent_id"], PARENT)
    (1, 2)
    """
    keys = [stem(heading) for heading in headings]
    whole = (keys.index(word) for word in wanted if word in keys)
    parts = (at for w in wanted for at, k in enumerate(keys) if k.startswith(f"{w} ") or k.endswith(f" {w}"))
    return next(whole, next(parts, None) if partly else None)


def is_among(heading: str, wanted: Sequence[str]) -> bool:
    """Whether a heading is one of `wanted`, or begins or ends with one."""
    parts = stem(heading).split()
    return any(" ".join(parts[:n]) in wanted or " ".join(parts[-n:]) in wanted for n in (1, 2))


def role(heading: str) -> str | None:
    """What a column with this heading holds: a name, a class or an id. None for any other word.

    >>> role("Sample"), role("parent_id"), role("Level 2"), role("product name"), role("apple")
    ('name', 'class', 'class', 'name', None)
    """
    word = stem(heading)
    if LEVEL.fullmatch(word) or word.startswith("parent "):
        return "class"
    first, _, last = word.rpartition(" ")
    if word in _ROLES or last not in ("name", "id", "label"):
        return _ROLES.get(word)
    return "class" if last == "name" and _ROLES.get(first) == "class" else _ROLES[last]


def could_be_name(value: str) -> bool:
    """Whether it is a few words, and no id, number, file name or sentence."""
    return bool(_FEW_WORDS.fullmatch(value[:101])) and not CODE.fullmatch(value)


def is_capitalised(word: str) -> bool:
    return bool(re.match(r"[A-ZÀ-Þ](?:[a-z]|[A-Z]{3})", word))


def may_head(wordnet: WordNet, word: str, names: Sequence[str]) -> bool:
    """Whether an unknown word is more general than the names under it."""
    if len(names) < 2:
        return False
    sense = wordnet.everyday_sense(noun(wordnet, word))
    abstract = sense and not (is_thing(wordnet, word) if is_capitalised(word) else wordnet.is_tangible(sense))
    collective = _is_collective(wordnet, word) and not any(_is_collective(wordnet, n) for n in names[:5])
    return bool((abstract or collective) and are_things(wordnet, names)) or is_class_of(wordnet, word, names)


def _is_collective(wordnet: WordNet, word: str) -> bool:
    """Whether it is a word near WordNet's top that covers unlike things, and is no category of its own.

    Such a word has many kinds, as "equipment" does, or is defined by a plural: "merchandise" is "commodities".
    """
    sense = wordnet.everyday_sense(normalize(word[:100]))
    if not sense or wordnet.is_category(sense) or len(wordnet.ancestors(sense)) > _NEAR_TOP:
        return False
    gloss = re.sub(r"^\(.*?\) ", "", wordnet.gloss(sense))
    opening = [] if re.match("(an?|any|the) ", gloss) else gloss.split()[:2]
    return wordnet.breadth(sense) >= _BROAD or any(_is_plural(wordnet, word) for word in opening)


def _is_plural(wordnet: WordNet, word: str) -> bool:
    return word.endswith("s") and any(lemma != word for lemma in wordnet.lemmas(word))


def is_peer(wordnet: WordNet, word: str, names: Sequence[str]) -> bool:
    """Whether `word` is a thing of the same category as one of `names`, as an apple is beside a pear."""
    senses = filter(None, (wordnet.everyday_sense(noun(wordnet, name)) for name in names))
    categories = {next(filter(wordnet.is_category, wordnet.ancestors(sense)[1:]), "") for sense in senses}
    is_general = _is_collective(wordnet, word) or is_class_of(wordnet, word, names)
    return wordnet.means(noun(wordnet, word), categories) and not is_general


def is_class_of(wordnet: WordNet, word: str, names: Sequence[str]) -> bool:
    """Whether most of `names` are kinds of `word`, as apples and pears are fruit."""
    senses, nouns = set(wordnet.odds(noun(wordnet, word))), [noun(wordnet, name) for name in names]
    return 2 * sum(wordnet.means(n, senses) for n in nouns if n != noun(wordnet, word)) > len(names)


def describes(lexicon: Lexicon, word: str) -> bool:
    """Whether it is an adjective or a verb, such as "sharp" or "eat", and so names nothing."""
    is_noun = lexicon.wordnet.odds(word := normalize(word)) and not lexicon.wordnet.is_adjective(word)
    return not is_noun and lexicon.word_classes.is_common(word)


def is_thing(wordnet: WordNet, name: str) -> bool:
    return wordnet.is_object(noun(wordnet, name))


def are_things(wordnet: WordNet, names: Sequence[str]) -> bool:
    """Whether most of them are, going by the first thirty."""
    return sum(is_thing(wordnet, name) for name in names[:30]) > 0.7 * len(names[:30])


def is_particular(wordnet: WordNet, name: str) -> bool:
    """Whether it is a thing such as an apple, and not a broad class of things such as fruit."""
    sense = wordnet.everyday_sense(noun(wordnet, name))
    return sense is not None and is_thing(wordnet, name) and wordnet.breadth(sense) < _BROAD


def noun(wordnet: WordNet, name: str) -> str:
    """The name if WordNet has it, or else its last word."""
    name = normalize(name[:100])
    return name if wordnet.odds(name) else name.rpartition(" ")[2]

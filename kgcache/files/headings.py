"""Telling a file's words apart: headings, ids and numbers by their spelling, and names with WordNet's help."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from kgcache.lexicon import ENGLISH, Lexicon
from kgcache.names import normalize

OFFSET = re.compile(r"n\d{8}|\d{8}-n")
WORDNET_ID = re.compile(rf"{OFFSET.pattern}|(?:wn:)?[^\s.]{{1,80}}\.n\.\d\d")
IDENTIFIER = re.compile(
    rf"\d+|{WORDNET_ID.pattern}"
    r"|[A-Za-z]{1,9}[:_]?\d{3,}|[A-Z]{1,5}-?\d+"  # ENVO:0001, AB-1
    r"|/[a-z]/[a-z]*\d\w*|\w{2,9}://\S+"  # /m/01k07, URLs
)
_NUMBER = r"[-+.$€£]?\d[\d.,:/%-]*(?:[eE][-+]?\d+)?"  # with prices, dates and times
CODE = re.compile(rf"{IDENTIFIER.pattern}|{_NUMBER}|(?i:true|false)")
"""Ids, numbers and flags."""


def share(test: Callable[[str], object], texts: Sequence[str]) -> float:
    return sum(bool(test(text)) for text in texts) / (len(texts) or 1)


def words(listed: str) -> tuple[str, ...]:
    return tuple(listed.split(", "))


# What columns and fields are called, in the singular. In each list the likeliest comes first.
THING = words("object, entity, item, product, thing, article, noun")
NAME = ("name", "object", "display name", *THING, *words("word, term, child, lemma, synonym"))
CHILD = words("child, subclass, hyponym, narrower, fine") + NAME
SAMPLE = words("state, text, sample, observation, sentence, input") + NAME
TITLE = words("label, title, concept, class, category, node, path")  # names, if no other column is
PARENT = words("parent, superclass, hypernym, broader, subclass of, is a, coarse")
LABEL = words("supercategory, label, category, location, place, action, goal, class, target") + PARENT
RANKS = words("domain, kingdom, segment, phylum, class, order, family, genus, species")
GROUPS = words("supercategory, department, group, category, class, type, subcategory, subclass")
LEVEL = re.compile(r"(?:level|layer|tier|depth|l|lvl|cat|category|category level) ?(\d{1,2})")
MEMBERS = THING + words("node, member, content, instance, example, individual, leave, element, entry, data")
ID = words("id, index, idx, key, code, no, number, wnid, synset, offset, mid, uri, iri")
# What a file says about itself, and what it says about its names, as opposed to further names.
ABOUT = words("description, note, comment, remark, info, about, readme, meta, metadata, licence, license")
ABOUT += words("author, version, schema, date, url, image, annotation, tag, keyword")
DETAIL = ABOUT + words("definition, def, gloss, synonym, alias, aliase, alt label, lemma, colour, color")
DETAIL += words("size, value, weight, price, count, location, place, part, material, attribute, property")
DETAIL += words("feature, action, affordance, keypoint, icon, ancestor")

_FOREIGN = words("gegenstand, objekt, artikel, produkt, bezeichnung, objet, produit, nom, objeto, articulo")
_FOREIGN += words("producto, nombre, oggetto, prodotto, nome, naam, navn, nazwa, название, 名称, 名前")
_OTHER_NAMES = words("title, node, member, path, source, from, start, src, x, what")
_ROLES = {
    **dict.fromkeys(RANKS + GROUPS + LABEL + words("to, end, dst, y, where, section heading"), "class"),
    **dict.fromkeys(CHILD + SAMPLE + _OTHER_NAMES, "name"),
    **dict.fromkeys(ID, "id"),
}
_GAP = re.compile(r"(?<=[a-z])(?=[A-Z])|[][()]")
_PLURAL = re.compile(r"(?<=[^si])s$|(?<=ss)es$|(?<=[rt]i)es$")
_FEW_WORDS = re.compile(
    r"(?=.*[^\W\d])"  # a letter
    r"(?!.*\.\w*$)"  # no last full stop or file extension
    r"(?=.{1,100}$)\S+(?: \S+){0,5}"
)
_PLACES = {"wn:area.n.05", "wn:building.n.01", "wn:location.n.01", "wn:establishment.n.04", "wn:way.n.06"}
_SAMPLE = 30  # how many names speak for a longer list
_NEAR_TOP = 5  # levels
_VAST = 1_000  # the number of concepts under one such as "device"
_BROAD = 100  # the number of concepts under one that is more likely a class than an object


def stem(heading: str) -> str:
    """A heading as it is listed here: "#Categories:" is "category", and "DisplayName" is "display name"."""
    return _stem(heading[:60])  # a key of any length may be asked about, and the cache must stay small


@lru_cache(maxsize=1024)
def _stem(heading: str) -> str:
    spelt = re.sub("(sub|super) ", r"\1", normalize(_GAP.sub(" ", heading)).strip("#*@$: "))
    singular = spelt if spelt in _ROLES else re.sub("(?<=[rt])i$", "y", _PLURAL.sub("", spelt))
    return "name" if singular in _FOREIGN else singular


def is_among(heading: str, wanted: Sequence[str]) -> bool:
    """Whether a heading is one of `wanted`, or begins or ends with one."""
    parts = stem(heading).split()
    return any(" ".join(parts[:n]) in wanted or " ".join(parts[-n:]) in wanted for n in (1, 2))


def role(heading: str) -> str | None:
    """What a column with this heading holds: "name", "class" or "id". None for any other word."""
    first, _, last = (word := stem(heading)).rpartition(" ")
    if LEVEL.fullmatch(word) or word.startswith("parent ") or (last, _ROLES.get(first)) == ("name", "class"):
        return "class"
    return _ROLES.get(word) or (_ROLES[last] if last in ("name", "id", "label") else None)


def roles(cells: Iterable[str]) -> set[str]:
    return set(filter(None, map(role, cells)))


def could_be_name(value: str) -> bool:
    """Whether it is a few words, and no id, number, file name or sentence."""
    return bool(_FEW_WORDS.fullmatch(value[:101])) and not CODE.fullmatch(value)


class Nouns:
    """What WordNet can tell about a file's words, where the file's own form leaves doubt."""

    def __init__(self, lexicon: Lexicon = ENGLISH) -> None:
        self.wordnet, self._word_classes = lexicon.wordnet, lexicon.word_classes

    def noun(self, name: str) -> str:
        """The name if WordNet has it, or else its last word."""
        name = normalize(name[:100])
        return name if self.wordnet.odds(name) else name.rpartition(" ")[2]

    def senses(self, name: str) -> set[str]:
        return set(self.wordnet.odds(self.noun(name)))

    def is_thing(self, name: str) -> bool:
        return self.wordnet.is_object(self.noun(name))

    def things_among(self, names: Sequence[str]) -> float:
        return share(self.is_thing, names[:_SAMPLE])

    def are_things(self, names: Sequence[str]) -> bool:
        return self.things_among(names) > 0.7

    def is_particular(self, name: str) -> bool:
        """Whether it is a thing such as an apple, and not a broad class of things such as fruit."""
        sense = self.wordnet.everyday_sense(self.noun(name))
        return sense is not None and self.is_thing(name) and self.wordnet.breadth(sense) < _BROAD

    def is_general(self, name: str) -> bool:
        """Whether it is general enough for a heading. "Gadget" means nearly any device, but a kettle is specific."""
        if name.count(" ") > 1 or not (sense := self.wordnet.everyday_sense(self.noun(name))):
            return False
        above = self.wordnet.parents(sense)[:1]
        return not self.is_particular(name) or any(self.wordnet.breadth(parent) >= _VAST for parent in above)

    def is_quality(self, word: str) -> bool:
        """Whether it is an adjective or a verb, such as "sharp" or "eat", and so names nothing."""
        is_noun = self.wordnet.odds(word := normalize(word)) and not self.wordnet.is_adjective(word)
        return not is_noun and self._word_classes.is_common(word)

    def are_kinds(self, names: Sequence[str], classes: Sequence[str]) -> bool:
        """Whether most of `names` are kinds of the class in the same place, as an apple is a fruit."""
        pairs = list(zip(map(self.noun, names[:_SAMPLE]), map(self.noun, classes), strict=False))
        return 2 * sum(a != b and self.wordnet.means(a, self.senses(b)) for a, b in pairs) > len(pairs)

    def is_collective(self, word: str) -> bool:
        """Whether it is near WordNet's top, and has many kinds or is defined by a plural, as "hardware" is."""
        sense = self.wordnet.everyday_sense(word := normalize(word[:100]))
        if not sense or len(self.wordnet.ancestors(sense)) > _NEAR_TOP:
            return False
        # A category such as "toy" is also a name in many lists, so that must itself be plural.
        signs = self.wordnet.gloss(sense).split()[:2] + ([] if self.is_particular(word) else [word])
        is_plural = any(w.endswith("s") and self.wordnet.lemmas(w) not in ([], [w]) for w in signs)
        return is_plural or not (self.is_particular(word) or self.wordnet.is_category(sense))

    def may_head(self, word: str, names: Sequence[str]) -> bool:
        """Whether it is the class of `names`, or stands above things and is abstract, collective or foreign."""
        if sense := self.wordnet.everyday_sense(self.noun(word)):
            is_unlike = not (self.wordnet.is_tangible(sense) if word.islower() else self.is_thing(word))
            is_unlike |= self.is_collective(word) and not any(map(self.is_collective, names[:5]))
        else:
            is_unlike = word.isalpha() and word == word.capitalize() and all(map(self.senses, names))
        is_title = stem(word.partition(" ")[0]) in THING or word.lower().endswith(" list")
        is_class = self.are_kinds(names, [word] * _SAMPLE)
        return is_title or is_class or (is_unlike and self.are_things(names))

    def may_head_section(self, word: str, names: Sequence[str]) -> bool:
        """Whether it may head `names`, or is English and names no thing, as "Frozen" and "To buy" are."""
        is_english = all(map(self._word_classes.is_common, re.findall(r"[^\W\d]+", normalize(word[:100]))))
        return (is_english and not self.is_thing(word)) or self.may_head(word, names)

    def is_place(self, name: str) -> bool:
        return self.wordnet.means(self.noun(name), _PLACES)

    def is_peer(self, word: str, names: Sequence[str]) -> bool:
        """Whether it is a thing of the same category as one of `names`, as an apple is beside a pear."""
        senses = filter(None, (self.wordnet.everyday_sense(self.noun(name)) for name in names[:_SAMPLE]))
        above = {next(filter(self.wordnet.is_category, self.wordnet.ancestors(s)[1:]), "") for s in senses}
        is_class = self.is_collective(word) or self.are_kinds(names, [word] * _SAMPLE)
        return self.wordnet.means(self.noun(word), above) and not is_class

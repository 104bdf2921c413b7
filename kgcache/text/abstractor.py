"""φ: texts and entities with each object replaced by its class, at every layer of a tree."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, repeat
from typing import NamedTuple

from msgspec import Raw, Struct, json, structs

from kgcache import limits
from kgcache.caching import Memoized
from kgcache.errors import InvalidInput, TooLarge
from kgcache.lexicon import ENGLISH, Lexicon
from kgcache.lexicon.ids import is_synset_id, synset
from kgcache.names import normalize
from kgcache.pacing import paced
from kgcache.text.entities import head, without_brand
from kgcache.text.mentions.aliases import find_aliases
from kgcache.text.mentions.finder import Finder
from kgcache.text.mentions.layout import ESCAPE, codes
from kgcache.text.mentions.readings import Meaning, Sense
from kgcache.text.states import Entities, Entity, EntityLayer, State
from kgcache.trees.placement import place, place_sense
from kgcache.trees.tree import Entry, Tree

__all__ = ["Abstractor", "Entities", "Span", "State"]

_HEAD_FIRST = re.compile(r"[^\W\d_][\w '-]*(?:(?:[:,|(]| [-–—] ) ?[^\W\d_][\w ']*\)?){1,3}")

_ENVELOPE_BYTES = 100  # the tree's id and the linker version
_ESCAPE_BYTES = len(r"\u0000")  # the most that a character takes in JSON
_OFFSET_BYTES = 2 * len(str(limits.TEXT_CHARS))
_STATE_BYTES = len('{"phi":[],"mentions":[]},')
_LAYER_BYTES = len('{"entities":[],"triples":[]},')
_OBJECT_BYTES = 600  # what an `_Object` takes in memory
_BARE_BYTES = len('{"name":"","concept":null,"classes":[]},')


class Span(NamedTuple):
    start: int
    end: int
    entry: Entry


class _Object(Struct, gc=False):
    """What every mention of one name has in common."""

    entry: Entry
    listed: str | None
    labels: tuple[str, ...]
    classes: Raw
    size: int
    """The bytes of a mention in JSON, less its text and offsets."""
    labels_size: int


class _Mention(Struct, omit_defaults=True, gc=False):
    text: str
    start: int
    end: int
    concept: str | None
    classes: Raw
    listed: str | None = None
    kept: bool = False


class _State(Struct, gc=False):
    phi: list[str]
    mentions: list[_Mention]


_Found = list[tuple[int, int, _Object]]


def _describe(
    lexicon: Lexicon, tree: Tree, aliases: dict[str, str], meaning: Meaning, only_listed: bool
) -> _Object | None:
    name = meaning if isinstance(meaning, str) else meaning.name
    name = aliases.get(name, name)
    entry = own = tree.listed.get(name)
    if not only_listed and isinstance(meaning, Sense):
        entry = place_sense(lexicon.wordnet, tree, name, meaning.concept)
    elif not only_listed:
        entry = own or place(lexicon.wordnet, tree, name)
    if entry is None:
        return None
    path = [] if entry.kept else tree.classes(entry.leaf)
    labels = tuple(class_.label for class_ in path)
    classes = Raw(json.encode([class_.ids for class_ in path]))
    listed = entry.name if entry is own else None
    bare = json.encode(_Mention("", 0, 0, entry.concept, classes, listed, entry.kept))
    return _Object(entry, listed, labels, classes, len(bare) - len("00") + len(","), _size("".join(labels)))


def _size(text: str) -> int:
    """The bytes that a text takes inside a JSON string."""
    return len(json.encode(text)) - len('""')


def _check_strings(texts: Sequence[str], what: str) -> None:
    if isinstance(texts, str):
        raise InvalidInput(f"{what} must be a list of strings, not one string.")
    try:
        "".join(texts).encode()
    except TypeError as error:
        raise InvalidInput(f"{what} must be strings: {error}.") from None
    except UnicodeEncodeError as error:
        surrogate = ord(error.object[error.start])
        raise InvalidInput(f"A text holds the lone surrogate U+{surrogate:X}. Send valid Unicode.") from None


def _codes_within(text: str, spans: _Found) -> list[str]:
    return [codes(text[start:end]) for start, end, it in spans if it.labels]


def _entity(name: str, it: _Object | None) -> Entity:
    if it is None:
        return Entity(name=name, concept=None, classes=[])
    entity = Entity(name=name, concept=it.entry.concept, classes=json.decode(it.classes))
    if it.listed:
        entity["listed"] = it.listed
    if it.entry.kept:
        entity["kept"] = True
    return entity


class Abstractor:
    """Abstracts texts with one tree. Its answers depend on nothing else, and threads may share it.

    With `only_listed`, objects that the tree does not list are not mentions. With `modifiers`, a listed name is
    also a mention where it modifies another noun, like the goblin in "goblin corpse".
    """

    def __init__(self, tree: Tree, lexicon: Lexicon = ENGLISH) -> None:
        self.tree, self._depth, self._lexicon = tree, tree.depth, lexicon
        aliases = find_aliases(lexicon, tree.listed)
        others = {alias: structs.replace(tree.listed[name], name=alias) for alias, name in aliases.items()}
        self._finder = Finder(lexicon, tree.listed | others if others else tree.listed, tree.options.nouns)
        self._objects = Memoized(partial(_describe, lexicon, tree, aliases, only_listed=False), _OBJECT_BYTES)
        self._listed = Memoized(partial(_describe, lexicon, tree, aliases, only_listed=True), _OBJECT_BYTES)

    def find(self, text: str, only_listed: bool = False, *, modifiers: bool = False) -> list[Span]:
        """Find the mentions without computing φ."""
        (found,) = self._find([text], only_listed, modifiers)
        return [Span(start, end, it.entry) for start, end, it in found]

    def abstract(self, text: str, only_listed: bool = False, *, modifiers: bool = False) -> State:
        return self.abstract_batch([text], only_listed, modifiers=modifiers)[0]

    def abstract_batch(
        self, texts: Sequence[str], only_listed: bool = False, *, modifiers: bool = False
    ) -> list[State]:
        return [json.decode(state) for state in self.encode(texts, only_listed, modifiers=modifiers)]

    def encode(
        self, texts: Sequence[str], only_listed: bool = False, *, modifiers: bool = False
    ) -> list[bytes]:
        """Each text's `State` as JSON."""
        _check_strings(texts, "Texts")
        limits.check(len(texts), limits.TEXTS, "texts")
        limits.check(max(map(len, texts), default=0), limits.TEXT_CHARS, "characters in a text")
        found = self._find(texts, only_listed, modifiers)
        self._check_reply(texts, found)
        states = []
        for text, spans in paced(zip(texts, found, strict=True)):
            mentions = [
                _Mention(text[start:end], start, end, it.entry.concept, it.classes, it.listed, it.entry.kept)
                for start, end, it in spans
            ]
            states.append(json.encode(_State(self._phi(text, spans), mentions)))
        return states

    def entities(
        self,
        entities: Sequence[str],
        triples: Sequence[Sequence[str]] = (),
        *,
        modifiers: bool = False,
    ) -> Entities:
        """φ of a set, sequence or graph. Each entity is read as a noun phrase, never as a command."""
        _check_strings(entities, "Entities")
        limits.check(len(entities), limits.MENTIONS, "entities")
        limits.check(len(triples), limits.MENTIONS, "triples")
        if any(isinstance(triple, str) or len(triple) != 3 for triple in triples):
            raise InvalidInput("Each triple must be (head, relation, tail).")
        _check_strings(list(chain.from_iterable(triples)), "A triple's parts")
        uses = Counter(chain(entities, *((head, tail) for head, _, tail in triples)))
        relations = [relation for _, relation, _ in triples]
        limits.check(max(map(len, [*uses, *relations]), default=0), limits.NAME_CHARS, "characters in a name")
        phrases = paced(self._finder.find(list(uses), self._objects, noun_phrases=True))
        found = {name: self._of_entity(name, spans) for name, spans in zip(uses, phrases, strict=True)}
        heads = {name: self._head(name, found[name]) for name in dict.fromkeys(entities)}
        if modifiers:
            phrases = paced(self._finder.find(list(uses), self._objects, self._listed, noun_phrases=True))
            found = {name: self._of_entity(name, spans) for name, spans in zip(uses, phrases, strict=True)}

        size = sum(times * self._phi_size(name, found[name]) for name, times in uses.items())
        size += self.tree.depth * (_size("".join(relations)) + len('[,""],') * len(triples) + _LAYER_BYTES)
        size += sum(_size(name) + (it.size if (it := heads[name]) else _BARE_BYTES) for name in entities)
        limits.check(_ENVELOPE_BYTES + size, limits.REPLY_BYTES, "bytes in a reply")

        phi = {name: self._phi(name, spans) for name, spans in paced(found.items())}
        return Entities(
            entities=[_entity(name, heads[name]) for name in entities],
            phi=[
                EntityLayer(
                    entities=[phi[name][layer] for name in entities],
                    triples=[
                        [phi[head][layer], relation, phi[tail][layer]] for head, relation, tail in triples
                    ],
                )
                for layer in range(self.tree.depth)
            ],
        )

    def entries(self, names: Sequence[str]) -> Iterator[Entry | None]:
        """The object that each name stands for, as in `entities`, but without φ. It is None for an unknown name."""
        for name, spans in zip(
            names, self._finder.find(names, self._objects, noun_phrases=True), strict=True
        ):
            it = self._head(name, self._of_entity(name, spans))
            yield it.entry if it else None

    def _find(self, texts: Sequence[str], only_listed: bool, modifiers: bool) -> list[_Found]:
        found, mentions = [], 0
        heads = self._listed if only_listed else self._objects
        for spans in paced(self._finder.find(texts, heads, self._listed if modifiers else None)):
            found.append(spans)
            if (mentions := mentions + len(spans)) > limits.MENTIONS:
                raise TooLarge(f"This is past the limit of {limits.MENTIONS:,} mentions. Send less at once.")
        return found

    def _of_entity(self, name: str, spans: _Found) -> _Found:
        """The mentions in an entity, corrected where its name must be read as a whole.

        That is so for a WordNet id, a title, a name whose head comes first, and a listed name such as "it".
        """
        bare = name.replace(" ", "")
        if spans and bare.islower() and (bare.isalpha() or (bare.isalnum() and not is_synset_id(name))):
            return spans  # as for most
        key, whole = normalize(name), (len(name) - len(name.lstrip()), len(name.rstrip()))
        it = self._listed[key]
        if is_synset_id(name):
            if it is None and (concept := synset(self._lexicon.wordnet, name)):
                it = self._objects[Sense(key, concept, key)]
            return [(*whole, it)] if it else []
        if it is None and spans and spans[0][:2] != whole and self._lexicon.phrases.is_title(name):
            return []
        if it is None and _HEAD_FIRST.fullmatch(name):
            it = self._head_first(name)
            if it and not (spans and spans[0][2].entry == it.entry):
                return [(*whole, it)]
        return without_brand(name, spans) or ([(*whole, it)] if it else [])

    def _head_first(self, name: str) -> _Object | None:
        """The object that a name such as "maker:waffle" is, when it is written in the usual order."""
        if not (phrase := self._lexicon.phrases.parse(name)):
            return None
        usual = " ".join([*phrase.attributes, phrase.head])
        (spans,) = self._finder.find([usual], self._objects, noun_phrases=True)
        return head(usual, spans)

    def _head(self, name: str, spans: _Found) -> _Object | None:
        # Most entities are one mention with at most one word before it, which leaves nothing to choose.
        if len(spans) == 1 and spans[0][1] == len(name) and name.count(" ", 0, spans[0][0]) < 2:
            return spans[0][2]
        return (spans and self._listed[normalize(name)]) or head(name, spans)

    def _phi(self, text: str, spans: _Found) -> list[str]:
        pieces: list[str] = []
        labels = []
        at = 0
        for start, end, it in spans:
            if it.labels:
                pieces += text[at:start], ""
                labels.append(it.labels)
                at = end
        if not labels:
            return [text] * self._depth
        pieces.append(text[at:])
        if ESCAPE in text:  # Colour codes from inside a mention go after its class.
            within = _codes_within(text, spans)
            pieces[2::2] = map(str.__add__, within, pieces[2::2])
        if len(labels) == 1:  # as in most commands
            return [*map(str.join, labels[0], repeat(pieces[::2]))]
        phi = []
        for layer in zip(*labels):  # noqa: B905 (`strict` would double its cost)
            pieces[1::2] = layer
            phi.append("".join(pieces))
        return phi

    def _phi_size(self, text: str, spans: _Found) -> int:
        replaced = "".join(text[start:end] for start, end, it in spans if it.labels)
        untouched = _size(text) - _size(replaced) + _size(codes(replaced)) + len('"",')
        return self.tree.depth * untouched + sum(it.labels_size for _, _, it in spans)

    def _check_reply(self, texts: Sequence[str], found: list[_Found]) -> None:
        sizes = [it.size + it.labels_size for spans in found for _, _, it in spans]
        frames = _ENVELOPE_BYTES + _STATE_BYTES * len(texts)
        characters = (sum(map(len, texts)) + len(texts)) * (self.tree.depth + 1)
        at_most = frames + _ESCAPE_BYTES * characters + sum(sizes) + _OFFSET_BYTES * len(sizes)
        if at_most <= limits.REPLY_BYTES:  # This bound spares most requests the exact count.
            return
        size = frames
        for text, spans in zip(texts, found, strict=True):
            size += self._phi_size(text, spans)
            size += sum(it.size + _size(f"{text[start:end]}{start}{end}") for start, end, it in spans)
        limits.check(size, limits.REPLY_BYTES, "bytes in a reply")

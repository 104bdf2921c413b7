"""What an ontology says about its classes, whichever format it came in."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from urllib.parse import unquote

from kgcache import limits
from kgcache.names import normalize

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z]|[A-Z]{2})|(?<=[A-Z0-9][A-Z])(?=[A-Z][a-z]{2})|_+")
_CODE = re.compile(r"\d{3}|^[\W\d_]*$|^[A-Za-z]{1,2}_?\d+$")
_GLOSS_CHARS = 300


class Standing(IntEnum):
    """How good a name is as its term's label. The best comes last."""

    FOREIGN_SYNONYM = 1
    SYNONYM = 2
    CODE = 3
    """The end of an IRI that is no word, such as GO_0008150."""
    FOREIGN = 4
    IRI = 5
    UNTAGGED = 6
    ENGLISH = 7
    PREFERRED = 8


@dataclass(slots=True)
class Term:
    """A class, a concept or an individual."""

    names: dict[str, Standing] = field(default_factory=dict)
    parents: list[str] = field(default_factory=list)
    """Their IRIs, the preferred one first."""
    gloss: str = ""
    individual: bool = False

    @property
    def label(self) -> str:
        return min(self.names, key=lambda name: (-self.names[name], name))

    def call(self, name: str, standing: Standing) -> None:
        name = " ".join(name.split())[: limits.NAME_CHARS]
        if normalize(name):
            self.names[name] = max(standing, self.names.get(name, standing))

    def define(self, text: str) -> None:
        text = " ".join(text.split())
        self.gloss = text if len(text) <= _GLOSS_CHARS else text[: _GLOSS_CHARS - 1] + "…"


@dataclass(frozen=True)
class Ontology:
    terms: dict[str, Term]
    """By IRI, or by OBO id. Their parents are among them, and form no cycle."""
    licence: str = ""
    skipped: int = 0
    """The statements that say nothing about classes, restrictions among them."""

    @classmethod
    def of(cls, terms: Mapping[str, Term], licence: str, skipped: int) -> "Ontology":
        """Give each term a label, and put its parents in order: the file's own first, then the narrowest."""
        own = {iri for iri, term in terms.items() if term.names}
        for iri, term in terms.items():
            _name(iri, term)
            term.parents = sorted(parent for parent in set(term.parents) if parent in terms)
        depths = cut_cycles({iri: term.parents for iri, term in terms.items()})
        for term in terms.values():
            term.parents.sort(key=lambda parent: (parent not in own, -depths[parent]))
        return cls(dict(sorted(terms.items())), licence, skipped)

    def short_names(self) -> dict[str, str]:
        """The end of each IRI. Where several end alike, all but the main namespace's add a checksum."""
        spaces = Counter(iri.removesuffix(local_name(iri)) for iri in self.terms)
        sharers = defaultdict(list)
        for iri in sorted(self.terms, key=lambda iri: -spaces[iri.removesuffix(local_name(iri))]):
            sharers[re.sub(r"[\s|]", "_", local_name(iri))[:100]].append(iri)
        return {
            iri: f"{short}~{zlib.crc32(iri.encode()):x}" if rank else short
            for short, iris in sharers.items()
            for rank, iri in enumerate(iris)
        }


def local_name(iri: str) -> str:
    """An OBO id is written as in its IRI.

    >>> local_name("http://example.org/pizza.owl#Rosa"), local_name("GO:0008150"), local_name("urn:x:a/")
    ('Rosa', 'GO_0008150', 'a')
    """
    if iri.count(":") == 1 and not {"/", "#"} & set(iri):
        return iri.replace(":", "_")
    return unquote(re.split("[/#:]", iri.rstrip("/#"))[-1]) or iri


def words(identifier: str) -> str:
    """
    >>> [words(name) for name in ("FoodEstablishment", "TVSeries", "olive_oil", "pH", "cDNAs")]
    ['Food Establishment', 'TV Series', 'olive oil', 'pH', 'cDNAs']
    """
    if " " in identifier or not (
        "_" in identifier or re.search("[a-z]{2}[A-Z]|[A-Z]{2}[a-z]{2}", identifier)
    ):
        return identifier
    return _HUMP.sub(" ", identifier).strip() or identifier


def cut_cycles(parents: Mapping[str, list[str]]) -> dict[str, int]:
    """Remove each edge that closes a cycle, in place. Returns the length of each node's longest way up."""
    depths: dict[str, int] = {}
    for start in sorted(parents):
        path: dict[str, Iterable[str]] = {} if start in depths else {start: iter(parents[start].copy())}
        while path:
            node = next(reversed(path))
            for parent in path[node]:
                if parent in path:
                    parents[node].remove(parent)
                elif parent not in depths:
                    path[parent] = iter(parents[parent].copy())
                    break
            else:
                depths[node] = 1 + max((depths[parent] for parent in parents[node]), default=0)
                path.popitem()
    return depths


def _name(iri: str, term: Term) -> None:
    """A class's identifier becomes lower-case words, to stand in a sentence. Other labels stay as written."""
    local, given, term.names = local_name(iri), term.names, {}
    if _CODE.search(local) or not normalize(local):
        term.call(local if normalize(local) else repr(iri), Standing.CODE)
    else:
        given = {local: Standing.IRI} | {
            n: max(s, Standing.IRI) if n == local else s for n, s in given.items()
        }
    for name, standing in given.items():
        if standing != Standing.PREFERRED and not term.individual and (name == local or words(name) != name):
            name = " ".join(word.lower() if word.istitle() else word for word in words(name).split())
        term.call(words(name) if name == local and standing != Standing.PREFERRED else name, standing)

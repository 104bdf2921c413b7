"""What an ontology says about its classes, whichever format it came in."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import islice
from urllib.parse import unquote

import networkx as nx

from kgcache import limits
from kgcache.names import escape, normalize

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z]|[A-Z]{2})|(?<=[A-Z0-9][A-Z])(?=[A-Z][a-z]{2})|_+")
_CODE = re.compile(r"\d{3}|^[\W\d_]*$|^[A-Za-z]{1,2}_?\d+$")
_GLOSS_CHARS = 300
_CYCLE_TERMS = 10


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
    aliases: list[str] = field(default_factory=list)
    """The IRIs of the equivalent classes and alternative ids that were merged into it."""

    @property
    def label(self) -> str:
        return min(self.names, key=lambda name: (-self.names[name], name))

    def add_name(self, name: str, standing: Standing) -> None:
        if normalize(name := plain_text(name)[: limits.NAME_CHARS]):
            self.names[name] = max(standing, self.names.get(name, standing))

    def define(self, text: str) -> None:
        text = plain_text(text)
        self.gloss = text if len(text) <= _GLOSS_CHARS else text[: _GLOSS_CHARS - 1] + "…"


@dataclass
class Ontology:
    terms: dict[str, Term]
    """By IRI. After `finish`, each has a label, and their parents are among them and form no cycle."""
    licence: str = ""
    skipped: int = 0
    """The number of statements that say nothing about the hierarchy, such as restrictions."""
    obsolete: list[str] = field(default_factory=list)
    """The labels of the terms that were dropped."""
    merged: list[str] = field(default_factory=list)
    """The labels that gave way to that of an equivalent class, as in "couch = sofa"."""
    cycles: list[str] = field(default_factory=list)
    """Each cycle that was cut, as in "egg → hen → egg". Its last edge was dropped."""

    def merge(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Make one term of those that are equivalent. The one that the file says most about stands for them."""
        terms, same = self.terms, dict[str, str]()
        children = Counter(parent for term in terms.values() for parent in term.parents)
        for group in nx.connected_components(nx.Graph(list(pairs))):
            members = [iri for iri in sorted(group) if iri in terms]
            members.sort(key=lambda iri: (not terms[iri].names, not terms[iri].parents, -children[iri]))
            if not members:
                continue
            term = terms[members[0]]
            term.aliases = sorted(group - {members[0]})
            same |= dict.fromkeys(term.aliases, members[0])
            own = labelled(members[0], term).label
            for iri in members[1:]:
                other = terms.pop(iri)
                if other.names or not term.names:
                    self.merged.append(f"{labelled(iri, other).label} = {own}")
                term.parents += other.parents
                term.gloss = term.gloss or other.gloss
                for name, standing in labelled(iri, other).names.items():
                    term.add_name(name, min(standing, Standing.SYNONYM))
        for term in terms.values():
            term.parents = [same.get(parent, parent) for parent in term.parents]

    def finish(self) -> None:
        """Give each term a label, and put its parents in order: the file's own first, then the narrowest."""
        own = {iri for iri, term in self.terms.items() if term.names}
        self.terms = terms = {iri: labelled(iri, term) for iri, term in sorted(self.terms.items())}
        for iri, term in terms.items():
            term.parents = sorted(parent for parent in set(term.parents) if parent in terms and parent != iri)
        depths, cycles = cut_cycles({iri: term.parents for iri, term in terms.items()})
        self.cycles = [" → ".join(terms[iri].label if iri else "…" for iri in cycle) for cycle in cycles]
        for term in terms.values():
            term.parents.sort(key=lambda parent: (parent not in own, -depths[parent]))


def plain_text(text: str) -> str:
    """On one line, and with control characters spelt out, so that it can drive no terminal."""
    return escape(" ".join(text.split()))


def local_name(iri: str) -> str:
    """The end of an IRI.

    >>> local_name("http://example.org/pizza.owl#Rosa"), local_name("urn:x:a/")
    ('Rosa', 'a')
    """
    if iri.count(":") == 1 and not {"/", "#"} & set(iri):
        return iri.replace(":", "_")
    return unquote(re.split("[/#:]", iri.rstrip("/#"))[-1]) or iri


def namespace(iri: str) -> str:
    return iri.removesuffix(local_name(iri))


def words(identifier: str) -> str:
    """An identifier as separate words.

    >>> [words(name) for name in ("FoodEstablishment", "TVSeries", "olive_oil", "pH", "cDNAs")]
    ['Food Establishment', 'TV Series', 'olive oil', 'pH', 'cDNAs']
    """
    if " " in identifier or not (
        "_" in identifier or re.search("[a-z]{2}[A-Z]|[A-Z]{2}[a-z]{2}", identifier)
    ):
        return identifier
    return _HUMP.sub(" ", identifier).strip() or identifier


def cut_cycles(parents: Mapping[str, list[str]]) -> tuple[dict[str, int], list[list[str]]]:
    """Remove each edge that closes a cycle, in place.

    Returns the length of each node's longest way up, and the cycles. A long one has "" for its middle.
    """
    depths: dict[str, int] = {}
    cycles = []
    for start in sorted(parents):
        path: dict[str, Iterator[str]] = {} if start in depths else {start: iter(parents[start])}
        while path:
            node = next(reversed(path))
            for parent in path[node]:
                if parent in path:
                    last = list(islice(reversed(path), _CYCLE_TERMS))[::-1]
                    cycles.append(
                        [*(last[last.index(parent) :] if parent in last else [parent, "", *last]), parent]
                    )
                elif parent not in depths:
                    path[parent] = iter(parents[parent])
                    break
            else:
                parents[node][:] = [parent for parent in parents[node] if parent not in path]
                depths[node] = 1 + max((depths[parent] for parent in parents[node]), default=0)
                path.popitem()
    return depths, cycles


def labelled(iri: str, term: Term) -> Term:
    """The term with the end of its IRI among its names. A class's identifier becomes lower-case words."""
    local, given, term = local_name(iri), term.names, replace(term, names={})
    if _CODE.search(local) or not normalize(local):
        term.add_name(local if normalize(local) else repr(iri), Standing.CODE)
    else:
        given = given | {local: max(given.get(local, Standing.IRI), Standing.IRI)}
    for name, standing in given.items():
        if standing != Standing.PREFERRED and not term.individual and (name == local or words(name) != name):
            name = " ".join(word.lower() if word.istitle() else word for word in words(name).split())
        term.add_name(words(name) if name == local and standing != Standing.PREFERRED else name, standing)
    return term

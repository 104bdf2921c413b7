"""WordNet as a source of trees."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import networkx as nx

from kgcache.errors import InvalidInput
from kgcache.names import fold
from kgcache.progress import Progress
from kgcache.sources.source import Evidence, Link, Mined
from kgcache.sources.wordnet.choice import choose
from kgcache.sources.wordnet.company import suit_parents
from kgcache.sources.wordnet.index import wordnet
from kgcache.sources.wordnet.reading import read


@dataclass(frozen=True)
class WordNetSource:
    rule: Literal["context", "paper"] = "context"
    """`paper` is the baseline: the first sense of a name's last word, in WordNet's unmended hierarchy."""

    @property
    def licence(self) -> str:
        return "WordNet 3.0 Copyright 2006 by Princeton University. All rights reserved. WordNet licence."

    def mine(self, names: Sequence[str], senses: Mapping[str, str], progress: Progress) -> Mined:
        ordered = sorted(set(names))
        given = {name: _checked(name, senses[name]) for name in ordered if name in senses}
        links = {name: Link(concept, Evidence("given")) for name, concept in given.items()}
        rest = [name for name in ordered if name not in given]
        if self.rule == "paper":
            links |= {name: link for name in rest if (link := _first_sense(name))}
            parents = _climb(links, _unmended)
        else:
            readings = {}
            for done, name in enumerate(rest):
                if done % 1000 == 0:
                    progress("linking", done, len(rest))
                if reading := read(name):
                    readings[name] = reading
            links |= choose(readings, given.values())
            parents = suit_parents(
                (link.concept for link in links.values()), _climb(links, wordnet().parents)
            )
        progress("linking", len(rest), len(rest))
        return Mined(links, _graph(parents))


def _checked(name: str, concept: str) -> str:
    index = wordnet()
    if concept in index:
        return concept
    reading = read(name)
    known = f" The senses of {reading.head!r}: {', '.join(index.odds(reading.head))}." if reading else ""
    raise InvalidInput(f"WordNet has no concept {concept!r}, the sense given for {name!r}.{known}")


def _first_sense(name: str) -> Link | None:
    index = wordnet()
    lemmas = [lemma for lemma in index.lemmas(fold(name).rpartition(" ")[2]) if not index.is_supplied(lemma)]
    return Link(index.senses(lemmas[0])[0], Evidence("the first sense of its last word")) if lemmas else None


def _unmended(concept: str) -> list[str]:
    """A `kg:` class, which only a given sense can name, has no parents but the mended ones."""
    return wordnet().parents(concept) if concept.startswith("kg:") else wordnet().hypernyms(concept)


def _climb(links: Mapping[str, Link], parents_of: Callable[[str], list[str]]) -> dict[str, list[str]]:
    """The parents of the linked concepts, and of all above them."""
    parents: dict[str, list[str]] = {}
    waiting = [link.concept for link in links.values()]
    while waiting:
        if (concept := waiting.pop()) not in parents:
            parents[concept] = parents_of(concept)
            waiting += parents[concept]
    return parents


def _graph(parents: Mapping[str, list[str]]) -> "nx.DiGraph[str]":
    index = wordnet()
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from((concept, {"label": index.label(concept)}) for concept in sorted(parents))
    for concept in sorted(parents):
        own = index.hypernyms(concept)
        for parent in parents[concept]:
            graph.add_edge(concept, parent, origin="wordnet" if parent in own else "mended")
    return graph

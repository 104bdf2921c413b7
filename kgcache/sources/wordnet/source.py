"""WordNet as a source of trees."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import networkx as nx
from msgspec import structs

from kgcache.errors import InvalidInput
from kgcache.lexicon import ENGLISH, Lexicon
from kgcache.lexicon.ids import is_synset_id, synset
from kgcache.lexicon.links import Evidence, Link
from kgcache.lexicon.senses.choice import choose
from kgcache.lexicon.senses.context import suit_parents
from kgcache.lexicon.wordnet import WordNet
from kgcache.names import normalize
from kgcache.progress import Progress
from kgcache.sources.source import Mined


@dataclass(frozen=True)
class WordNetSource:
    rule: Literal["context", "paper"] = "context"
    """With `paper`, a name takes the first sense of its last word in WordNet's own hierarchy, as a baseline."""
    lexicon: Lexicon = ENGLISH

    @property
    def licence(self) -> str:
        return "WordNet 3.0 Copyright 2006 by Princeton University. All rights reserved. WordNet licence."

    def mine(self, names: Sequence[str], senses: Mapping[str, str], progress: Progress) -> Mined:
        index, ordered = self.lexicon.wordnet, sorted(set(names))
        given = {name: _checked(self.lexicon, name, senses[name]) for name in ordered if name in senses}
        links = {name: Link(concept, Evidence("given")) for name, concept in given.items()}
        ids = {name: synset(index, name) for name in ordered if name not in given and is_synset_id(name)}
        links |= {name: Link(concept, Evidence("its id")) for name, concept in ids.items() if concept}
        rest = [name for name in ordered if name not in given and name not in ids]
        if self.rule == "paper":
            links |= {name: link for name in rest if (link := _first_sense(index, name))}
            parents = _climb(links, partial(_unmended, index))
        else:
            phrases = {}
            for done, name in enumerate(rest):
                if done % 1000 == 0:
                    progress("linking", done, len(rest))
                if phrase := self.lexicon.phrases.parse(name):
                    phrases[name] = phrase
            chosen = choose(index, phrases, [link.concept for link in links.values()])
            for name in self.lexicon.titles.doubtful({name: link.concept for name, link in chosen.items()}):
                chosen[name] = _as_possible_brand(chosen[name])
            links |= chosen
            parents = suit_parents(
                index, (link.concept for link in links.values()), _climb(links, index.parents)
            )
        progress("linking", len(rest), len(rest))
        return Mined(links, _graph(index, parents))


def _checked(lexicon: Lexicon, name: str, concept: str) -> str:
    index = lexicon.wordnet
    if concept in index:
        return concept
    phrase = lexicon.phrases.parse(name)
    known = f" The senses of {phrase.head!r}: {', '.join(index.odds(phrase.head))}." if phrase else ""
    raise InvalidInput(f"WordNet has no concept {concept!r}, the sense given for {name!r}.{known}")


def _as_possible_brand(link: Link) -> Link:
    reason = f"{link.evidence.reason}, though its capital may mark a brand"
    return Link(link.concept, structs.replace(link.evidence, reason=reason, guessed=True))


def _first_sense(index: WordNet, name: str) -> Link | None:
    lemmas = [
        lemma for lemma in index.lemmas(normalize(name).rpartition(" ")[2]) if not index.is_supplied(lemma)
    ]
    return Link(index.senses(lemmas[0])[0], Evidence("the first sense of its last word")) if lemmas else None


def _unmended(index: WordNet, concept: str) -> list[str]:
    """WordNet's own parents of a concept. A `kg:` class, which a user may give as a sense, keeps its mended ones."""
    return index.parents(concept) if concept.startswith("kg:") else index.hypernyms(concept)


def _climb(links: Mapping[str, Link], parents_of: Callable[[str], list[str]]) -> dict[str, list[str]]:
    """The parents of the linked concepts, and of all above them."""
    parents: dict[str, list[str]] = {}
    waiting = [link.concept for link in links.values()]
    while waiting:
        if (concept := waiting.pop()) not in parents:
            parents[concept] = parents_of(concept)
            waiting += parents[concept]
    return parents


def _graph(index: WordNet, parents: Mapping[str, list[str]]) -> "nx.DiGraph[str]":
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from((concept, {"label": index.label(concept)}) for concept in sorted(parents))
    for concept in sorted(parents):
        own = index.hypernyms(concept)
        for parent in parents[concept]:
            graph.add_edge(concept, parent, origin="wordnet" if parent in own else "mended")
    return graph

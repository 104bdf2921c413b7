"""ConceptNet's edges as one build reads them. Plurals are merged with singulars, and senses are kept apart."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from kgcache.lexicon import Lexicon
from kgcache.sources.cache.edges import Edge, distinct
from kgcache.sources.cache.lookup import Lookup
from kgcache.sources.conceptnet.terms import Sense, label, tags
from kgcache.sources.conceptnet.terms import term as to_term
from kgcache.sources.spellings import plurals

# Factors on the weights of edges.
_UNTAGGED = 0.3  # An edge without a sense tag, when a tagged sense is followed.
_OTHER_SENSE = 0.05  # An edge of another sense, when the followed sense has no edges of its own.
_COMPOUND = 0.25  # The head noun of a compound that WordNet has, relative to the sum of the compound's edges.
_SYNONYM = 0.3  # The term's usual synonym, relative to the same sum.
_INTANGIBLE = 0.4  # A parent that is no thing. ConceptNet has edges such as fruit → "also".

_TANGIBLE = {f"wn/{kind}" for kind in ("animal", "artifact", "body", "food", "object", "plant", "substance")}
_KIND_OF = re.compile(r"^(?:kind|type|sort|form|piece|item|article)s?_of_")
_AFTER_HEAD = re.compile(r"_(?:of|for|in|on|to|with|that)_.*")


class Graph:
    def __init__(self, lookup: Lookup, lexicon: Lexicon) -> None:
        self._lookup, self._lexicon, self._index = lookup, lexicon, lexicon.wordnet
        self._edges: dict[str, list[Edge]] = {}
        self.singular = cache(self._singular)
        self.parents = cache(self._parents)
        self.can_be_tangible = cache(self._can_be_tangible)

    def __getitem__(self, term: str) -> list[Edge]:
        """The edges of a loaded term and of its plural, heaviest first, with "kinds of X" read as X."""
        return self._edges[term]

    def untagged(self, term: str) -> list[Edge]:
        """A term's heaviest edge to each parent, with senses ignored."""
        return distinct([edge._replace(relation="") for edge in self[term]])

    def load(self, terms: Iterable[str]) -> None:
        new = {term for term in terms if term not in self._edges}
        self._lookup.load(new)
        # A plural seldom adds much, so no service is asked for one.
        forms = {form.replace(" ", "_") for term in new for form in plurals(self._lexicon, label(term))}
        found = {term: list(self._lookup[term]) for term in new}
        for plural, edges in self._lookup.imported(forms).items():
            if (singular := self.singular(plural)) != plural and singular in found:
                found[singular] += edges
        for term, edges in found.items():
            plain = (edge._replace(target=self.singular(_KIND_OF.sub("", edge.target))) for edge in edges)
            self._edges[term] = distinct([edge for edge in plain if edge.target not in ("", term)])

    def _singular(self, term: str) -> str:
        """The term in the singular, unless its plural is an object of its own, as "glasses" is."""
        modifiers, gap, head = term.rpartition("_")
        lemmas = self._index.lemmas(head)
        if len(lemmas) > 1 and lemmas[0] == head and not self._index.is_object(head):
            return modifiers + gap + lemmas[1] if self._index.is_object(lemmas[1]) else term
        return modifiers + gap + lemmas[0] if lemmas and not self._index.senses(label(term)) else term

    def _parents(self, sense: Sense) -> dict[Sense, float]:
        """The parents of one sense of a loaded term, each with its weight."""
        edges = [(*tags(edge.relation), edge) for edge in self[sense.term]]
        tagged = {edge.target for own, _, edge in edges if own}
        foreign = 0 if any(own == sense.tag for own, _, _ in edges) else _OTHER_SENSE

        weights: dict[Sense, float] = defaultdict(float)
        for own, tag, edge in edges:
            if own or edge.target not in tagged:  # An import without tags may repeat the tagged edges.
                weight = edge.weight**0.5
                if sense.tag and own != sense.tag:
                    weight *= foreign if own else _UNTAGGED
                tangible = tag in _TANGIBLE if tag.startswith("wn/") else self.can_be_tangible(edge.target)
                weight *= 1 if tangible and not own.startswith("wp/") else _INTANGIBLE
                weights[Sense(edge.target, tag)] += weight
        if head := self._head(sense.term):
            # Healthy food is food. But a fixed compound, such as "hot dog", may be no kind of its head.
            trust = _COMPOUND if self._index.lemmas(label(sense.term)) else 1
            weights[Sense(head)] += trust * (sum(weights.values()) or 1)
        if not sense.tag and (synonym := self._synonym(sense.term)) != sense.term:
            weights[Sense(synonym)] += _SYNONYM * (sum(weights.values()) or 1)
        return {parent: weight for parent, weight in sorted(weights.items()) if weight}

    def _synonym(self, word: str) -> str:
        """The usual word for its everyday sense, under which ConceptNet may know more: "bicycle" for "bike"."""
        sense = self._index.everyday_sense(label(word))
        usual = sense and not self._index.is_approximate(label(word)) and to_term(self._index.label(sense))
        return usual or word

    def _head(self, term: str) -> str:
        """The term without its first word or its final phrase. It is empty for a single word."""
        shorter = _AFTER_HEAD.sub("", term)
        return self.singular(shorter if shorter != term else term.partition("_")[2])

    def _can_be_tangible(self, term: str) -> bool:
        index, head = self._index, _AFTER_HEAD.sub("", term).rpartition("_")[2]
        lemmas = index.lemmas(label(term)) or index.lemmas(head)
        return any(index.is_tangible(sense) for lemma in lemmas for sense in index.senses(lemma)[:3])

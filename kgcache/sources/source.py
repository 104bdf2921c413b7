"""What a knowledge graph must provide for trees to be mined from it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from kgcache.lexicon.links import Link
from kgcache.progress import Progress

if TYPE_CHECKING:
    import networkx as nx

BASIC = 3
"""The level of the clusters that people sort things by: food, clothing, vehicles."""


@dataclass(frozen=True)
class Mined:
    links: dict[str, Link]
    """By name; a name that the source does not know is left out."""
    graph: "nx.DiGraph[str]"
    """The linked concepts and all above them, acyclic, with edges from child to parent, the preferred one first.

    Edges have an `origin` and may have a `weight`. Nodes have a `label`, and may have:

        gloss
        members     the ids of the terms of a ConceptNet set
        level       how coarse a cluster it is, from 1
        kinds       the words for what a concept is, the likeliest first, where the graph shows only a choice
    """
    vague: Collection[str] = ()
    """The linked concepts whose class says next to nothing, so that another source should be asked."""


class Source(Protocol):
    @property
    def licence(self) -> str:
        """The credit and terms that a tree mined from this source carries."""

    def mine(self, names: Sequence[str], senses: Mapping[str, str], progress: Progress) -> Mined:
        """Link `names`, obeying `senses` (name → concept), with a result that their order does not affect."""


@runtime_checkable
class Gazetteer(Protocol):
    """A source with names of its own, which English alone would not find in a text."""

    def known(self, phrases: Collection[str], progress: Progress) -> set[str]:
        """Those of `phrases` that are whole names of things in it."""

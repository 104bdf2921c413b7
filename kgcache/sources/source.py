"""What a knowledge graph must provide for trees to be mined from it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from kgcache.lexicon.links import Link
from kgcache.progress import Progress

if TYPE_CHECKING:
    import networkx as nx

BASIC = 3
"""The basic level of clusters, at which people sort things: food, clothing, vehicles."""


@dataclass(frozen=True)
class Mined:
    links: dict[str, Link]
    """Each name's concept. A name that the source does not know is left out."""
    graph: "nx.DiGraph[str]"
    """The linked concepts and their ancestors, without cycles. Edges lead to parents, the preferred one first.

    Edges have an `origin` and may have a `weight`. Nodes have a `label`, and may have:

        gloss
        members     the ids of the terms of a ConceptNet set
        level       how coarse a cluster it is, from 1
        kinds       words for all that a concept may be, the likeliest first, if its edges show only one of them
    """
    vague: Collection[str] = ()
    """The linked concepts whose class says next to nothing, so that another source should be asked."""


class Source(Protocol):
    @property
    def licence(self) -> str:
        """The credit and terms that a tree mined from this source carries."""

    def mine(self, names: Sequence[str], senses: Mapping[str, str], progress: Progress) -> Mined:
        """Link `names` to concepts. `senses` fixes the concept of some. The order of the names has no effect."""


@runtime_checkable
class Gazetteer(Protocol):
    """A source with names of its own, which English alone would not find in a text."""

    def known(self, phrases: Collection[str], progress: Progress) -> set[str]:
        """Return those of `phrases` that are the whole name of something in the source."""

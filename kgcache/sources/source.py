"""What a knowledge graph must provide for trees to be mined from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from kgcache.lexicon.links import Link
from kgcache.progress import Progress

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True)
class Mined:
    links: dict[str, Link]
    """By name; a name that the source does not know is left out."""
    graph: "nx.DiGraph[str]"
    """The linked concepts and all above them, acyclic, with edges from child to parent.

    Nodes have a `label` and may have a `gloss`; edges have an `origin` and may have a `weight`.
    A node that stands for a set of terms lists their ids as `members`.
    """


class Source(Protocol):
    @property
    def licence(self) -> str:
        """The credit and terms that a tree mined from this source carries."""

    def mine(self, names: Sequence[str], senses: Mapping[str, str], progress: Progress) -> Mined:
        """Link `names`, obeying `senses` (name → concept), with a result that their order does not affect."""

"""The encoder as a tree's last source."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from kgcache.errors import InvalidInput
from kgcache.progress import Progress
from kgcache.sources.encoder.importing import LICENCE
from kgcache.sources.encoder.stored import StoredEncoder
from kgcache.sources.source import Mined

NOT_LAST = "The encoder only places the names that other sources lack, so it must follow them, as in: wordnet, encoder."


@dataclass(frozen=True)
class EncoderSource:
    """It has no concepts of its own. `kgcache.trees.building.guessing` places names among the others' with it."""

    stored: StoredEncoder
    licence: str = LICENCE

    def mine(self, names: Sequence[str], senses: Mapping[str, str], progress: Progress) -> Mined:
        raise InvalidInput(NOT_LAST)

"""The paper's two baselines, which give one network knowledge of objects but abstract nothing."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from kgcache import tables
from kgcache.names import fold
from kgcache.policy.commands import Command
from kgcache.policy.lexicon import SLOTS, Lexicon
from kgcache.policy.scorer import Scorer
from kgcache.sources.wordnet.index import wordnet

T = TypeVar("T")

THING, PLACE = 1, 3
"""Among the lexicon's slots."""


class HyperbolicScorer(Scorer):
    """Base-H: each noun's vector gains a learned image of its concept's point in the Poincaré ball."""

    def __init__(
        self, points: Mapping[str, Tensor], lexicon: Lexicon, hidden: int, generator: torch.Generator
    ) -> None:
        super().__init__(lexicon, hidden, generator)
        centre = torch.zeros_like(next(iter(points.values())))
        self.image = nn.Parameter(torch.randn(len(centre), lexicon.embeddings.size, generator=generator))

        @cache
        def point(phrase: str) -> Tensor:
            found = _by_head(phrase, lambda name: points.get(wordnet().everyday_sense(name) or ""))
            return centre if found is None else found

        self._point = point

    def embed(self, commands: Sequence[Command]) -> Tensor:
        things = torch.stack([self._point(command.thing.text) for command in commands])
        places = torch.stack([self._point(command.place.text) for command in commands])
        return (
            super().embed(commands)
            + _in_slot(THING, things @ self.image)
            + _in_slot(PLACE, places @ self.image)
        )


class LocationScorer(Scorer):
    """Base-L: a thing's vector gains an attention-weighted sum over its neighbours along location edges.

    The query holds the command's place too, so that attention can find that place among the neighbours.
    """

    def __init__(
        self,
        locations: Mapping[str, Sequence[str]],
        lexicon: Lexicon,
        hidden: int,
        generator: torch.Generator,
    ) -> None:
        super().__init__(lexicon, hidden, generator)
        size = lexicon.embeddings.size
        self.query = nn.Parameter(torch.cat([torch.zeros(size, size), torch.eye(size)]))
        self.message = nn.Parameter(torch.randn(size, size, generator=generator) * size**-0.5)

        @cache
        def neighbours(phrase: str) -> Tensor:
            # The zero vector first: attention needs somewhere to go when no neighbour matters.
            names = _by_head(phrase, lambda name: _singular_or_plural(name, locations)) or ()
            return torch.from_numpy(
                np.stack([np.zeros(size, np.float32), *map(lexicon.embeddings.phrase, names)])
            )

        self._neighbours = neighbours

    def embed(self, commands: Sequence[Command]) -> Tensor:
        vectors = super().embed(commands)
        neighbours = [self._neighbours(command.thing.text) for command in commands]
        keys = nn.utils.rnn.pad_sequence(neighbours, batch_first=True)
        real = torch.arange(keys.shape[1]) < torch.tensor([[len(some)] for some in neighbours])
        queries = vectors[0, :, [THING, PLACE]].flatten(1) @ self.query
        attended = nn.functional.scaled_dot_product_attention(queries[:, None], keys, keys, real[:, None])
        return vectors + _in_slot(THING, attended[:, 0] @ self.message)


def read_locations(path: Path) -> dict[str, list[str]]:
    """Object → places, from rows of object, relation and place."""
    locations: dict[str, list[str]] = {}
    for name, _, place in tables.read_columns(path.read_bytes(), [("start",), ("relation",), ("end",)]):
        locations.setdefault(fold(name), []).append(fold(place))
    return locations


def _in_slot(slot: int, vectors: Tensor) -> Tensor:
    """[commands, size] → [commands, SLOTS, size], zero in every other slot."""
    return nn.functional.pad(vectors[:, None], (0, 0, slot, SLOTS - 1 - slot))


def _by_head(phrase: str, look_up: Callable[[str], T | None]) -> T | None:
    """What is known of the longest ending of `phrase`: "red bell pepper", "bell pepper" or "pepper"."""
    words = phrase.split()
    endings = (look_up(" ".join(words[start:])) for start in range(len(words)))
    return next((found for found in endings if found is not None), None)


def _singular_or_plural(name: str, table: Mapping[str, T]) -> T | None:
    return next((table[form] for form in (name, *wordnet().lemmas(name)) if form in table), None)

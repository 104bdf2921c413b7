"""The paper's two baselines, which give one network knowledge of objects but abstract nothing.

Both look a noun up by its text, so that their knowledge stays when dropout hides the word itself.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from kgcache import files
from kgcache.lexicon import ENGLISH
from kgcache.names import normalize
from kgcache.policy.history.commands import Phrase
from kgcache.policy.history.network import HistoryNetwork
from kgcache.policy.history.vocabulary import Vocabulary


class HyperbolicScorer(HistoryNetwork):
    """Base-H: a noun's vector gains a learned linear image of its concept's point in the Poincaré ball."""

    def __init__(
        self, points: Mapping[str, Tensor], vocabulary: Vocabulary, hidden: int, generator: torch.Generator
    ) -> None:
        super().__init__(vocabulary, hidden, generator)
        centre = torch.zeros_like(next(iter(points.values())))
        self.image = nn.Parameter(torch.randn(len(centre), vocabulary.embeddings.size, generator=generator))

        @cache
        def point(phrase: Phrase) -> Tensor:
            senses = map(ENGLISH.wordnet.everyday_sense, _heads(phrase))
            return next((points[sense] for sense in senses if sense and sense in points), centre)

        self._point = point

    def embed(self, phrases: Sequence[Phrase]) -> Tensor:
        points = torch.stack([self._point(phrase) for phrase in phrases])
        return _add_to_heads(super().embed(phrases), points @ self.image)


class LocationScorer(HistoryNetwork):
    """Base-L: a noun's vector gains one round of graph attention over the places where it is found."""

    def __init__(
        self,
        locations: Mapping[str, Sequence[str]],
        vocabulary: Vocabulary,
        hidden: int,
        generator: torch.Generator,
    ) -> None:
        super().__init__(vocabulary, hidden, generator)
        size = vocabulary.embeddings.size
        # The query starts at zero, so that attention starts even. For an unknown word it is the bias alone.
        self.query = nn.Parameter(torch.zeros(size, size))
        self.query_bias = nn.Parameter(torch.zeros(size))
        self.message = nn.Parameter(torch.randn(size, size, generator=generator) * size**-0.5)

        @cache
        def neighbours(phrase: Phrase) -> Tensor:
            forms = (form for head in _heads(phrase) for form in (head, *ENGLISH.wordnet.lemmas(head)))
            places = next((locations[form] for form in forms if form in locations), ())
            # A zero vector comes first, so that attention has somewhere to go when no neighbour matters.
            return torch.from_numpy(
                np.stack([np.zeros(size, np.float32), *map(vocabulary.embeddings.phrase, places)])
            )

        self._neighbours = neighbours

    def embed(self, phrases: Sequence[Phrase]) -> Tensor:
        vectors = super().embed(phrases)
        neighbours = [self._neighbours(phrase) for phrase in phrases]
        keys = nn.utils.rnn.pad_sequence(neighbours, batch_first=True)
        real = torch.arange(keys.shape[1]) < torch.tensor([[len(some)] for some in neighbours])
        queries = vectors[0, :, :1] @ self.query + self.query_bias
        attended = nn.functional.scaled_dot_product_attention(queries, keys, keys, real[:, None])
        return _add_to_heads(vectors, attended[:, 0] @ self.message)


def read_locations(path: Path) -> dict[str, list[str]]:
    """Read each object's places from rows of object, relation and place."""
    locations: dict[str, list[str]] = {}
    for name, _, place in files.read_columns(path.read_bytes(), [("start",), ("relation",), ("end",)]):
        locations.setdefault(normalize(name), []).append(normalize(place))
    return locations


def _heads(phrase: Phrase) -> Iterator[str]:
    """A noun phrase's endings, longest first: "red bell pepper", "bell pepper", "pepper". A verb has none."""
    words = phrase.text.split() if phrase.classes else []
    return (" ".join(words[start:]) for start in range(len(words)))


def _add_to_heads(vectors: Tensor, extra: Tensor) -> Tensor:
    return vectors + torch.stack([extra, torch.zeros_like(extra)], dim=1)

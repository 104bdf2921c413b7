"""The reader's networks in torch."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from kgcache.policy.network import LayeredLinear
from kgcache.policy.reader.batches import Bags, Batch, Packed
from kgcache.policy.reader.features import View
from kgcache.policy.reader.scorer import Floats
from kgcache.policy.reader.texts import top_layer

INITIAL_SCALE = 0.03


class Network(nn.Module):
    """NNₖ for every layer k. For a network of your own, replace `body` or `head`, or override `hidden`."""

    visible: Tensor

    def __init__(self, features: int, layers: int, hidden: int) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.randn(features, layers, hidden) * INITIAL_SCALE)
        self.body: nn.Module = LayeredLinear(layers, hidden, hidden)
        self.head: nn.Module = LayeredLinear(layers, hidden, 2, gain=0.1)
        self.register_buffer("visible", torch.ones(features, layers, 1), persistent=False)

    def name(self, features: Sequence[str]) -> None:
        """Say what the table's rows stand for, so that each layer sees only what φ leaves it."""
        layers = self.table.shape[1]
        tops = torch.tensor([layers if (top := top_layer(name)) is None else top for name in features])
        self.visible = (torch.arange(layers) <= tops[:, None]).unsqueeze(-1).to(self.table)

    def hidden(self, rows: Tensor) -> Tensor:
        """[layers, rows, hidden], from each row's sum of features. No layer may look at another's."""
        hidden: Tensor = self.body(rows.relu()).relu()
        return hidden

    def forward(self, batch: Batch, head: bool = True, vectors: Tensor | None = None) -> Tensor:
        """[layers, steps, most commands, 2]: logits and Q-values, each the best of its command's rows.

        `vectors` are the table's rows for `batch.features`, if the caller has already looked them up.
        """
        device, (steps, most) = self.table.device, batch.admissible.shape
        features, cells = (torch.from_numpy(a).to(device, torch.long) for a in (batch.features, batch.cells))
        vectors = self.table.index_select(0, features) if vectors is None else vectors
        parts = _sums(batch.parts, (vectors * self.visible[features]).flatten(1))
        rows = _sums(batch.rows, parts) + _sums(batch.states, parts).index_select(0, cells // most)
        outputs = self.hidden(rows.view(len(rows), *self.table.shape[1:]).transpose(0, 1))
        outputs = self.head(outputs) if head else outputs
        padded = outputs.new_zeros(len(outputs), steps * most, outputs.shape[-1])
        best = padded.scatter_reduce(
            1, cells[:, None].expand_as(outputs), outputs, "amax", include_self=False
        )
        return best.view(len(best), steps, most, -1)


def _sums(bags: Bags, vectors: Tensor) -> Tensor:
    items, starts = (torch.from_numpy(a).to(vectors.device, torch.long) for a in (bags.items, bags.starts))
    return embedding_bag(items, vectors, starts, mode="sum")


class TorchScorer:
    """Acts with any `Network` in torch, as `Scorer` does with the built-in one in numpy."""

    def __init__(self, features: Sequence[str], network: Network) -> None:
        self._ids, self._network = {name: id for id, name in enumerate(features)}, network

    def score(self, view: View) -> Floats:
        return self._run(view, head=True)

    def hidden(self, view: View) -> Floats:
        return self._run(view, head=False)

    @torch.inference_mode()
    def _run(self, view: View, head: bool) -> Floats:
        batch = Packed.of([view], [[0] * len(view.starts)], lambda _: self._ids).batch(np.zeros(1, np.int64))
        outputs: Floats = self._network(batch, head)[:, 0].cpu().numpy()
        return outputs

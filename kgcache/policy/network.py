"""One network for each layer of a tree, all run as one batched product."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn


class LayeredEmbedding(nn.Module):
    """A vector for each class of each layer: indices […, layers] → [layers, …, size]. Padding, −1, gives zeros.

    >>> LayeredEmbedding([40, 6, 1], 16)(torch.tensor([[39, 5, 0], [-1, -1, -1]])).shape
    torch.Size([3, 2, 16])
    """

    def __init__(self, classes: Sequence[int], size: int, std: float = 0.1) -> None:
        """`classes` counts each layer's. With a small `std`, a class that training never met has little effect."""
        super().__init__()
        self.tables = nn.ParameterList(torch.randn(count, size) * std for count in classes)

    def forward(self, indices: Tensor) -> Tensor:
        layers = zip(self.tables, indices.long().unbind(-1), strict=True)
        return torch.stack(
            [nn.functional.embedding(i.clamp(min=0), table) * (i >= 0).unsqueeze(-1) for table, i in layers]
        )


class LayeredLinear(nn.Module):
    """`layers` affine maps that share no weight: [layers, rows, inputs] → [layers, rows, outputs]."""

    def __init__(
        self,
        layers: int,
        inputs: int,
        outputs: int,
        generator: torch.Generator | None = None,
        gain: float = 1.0,
    ) -> None:
        super().__init__()
        self.weight = nn.Parameter(
            torch.randn(layers, inputs, outputs, generator=generator) * inputs**-0.5 * gain
        )
        self.bias = nn.Parameter(torch.zeros(layers, 1, outputs))

    def forward(self, x: Tensor) -> Tensor:
        return torch.baddbmm(self.bias, x, self.weight)


class LayeredMLP(nn.Module):
    """`layers` ReLU networks of the same `sizes` that share no weight: NNₖ maps `x[k]` to `output[k]`.

    >>> LayeredMLP(7, [16, 32, 5])(torch.zeros(7, 10, 16)).shape
    torch.Size([7, 10, 5])
    """

    def __init__(
        self, layers: int, sizes: Sequence[int], generator: torch.Generator | None = None, gain: float = 0.1
    ) -> None:
        """A small `gain` on the last weights starts the policy near uniform, however many layers add up."""
        super().__init__()
        self.maps = nn.ModuleList(
            LayeredLinear(layers, m, n, generator, gain if i == len(sizes) - 2 else 1.0)
            for i, (m, n) in enumerate(pairwise(sizes))
        )

    def forward(self, x: Tensor) -> Tensor:
        """[layers, …, sizes[0]] → [layers, …, sizes[-1]]."""
        h = x.reshape(len(x), -1, x.shape[-1])
        for i, affine in enumerate(self.maps):
            h = affine(h.relu() if i else h)
        return h.reshape(*x.shape[:-1], -1)

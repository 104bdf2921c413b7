"""One network for each layer of a tree, all run as one batched product."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn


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
        weights = [torch.randn(layers, m, n, generator=generator) * m**-0.5 for m, n in pairwise(sizes)]
        weights[-1] *= gain
        self.weights = nn.ParameterList(weights)
        self.biases = nn.ParameterList(torch.zeros(layers, 1, n) for n in sizes[1:])

    def forward(self, x: Tensor) -> Tensor:
        """[layers, …, sizes[0]] → [layers, …, sizes[-1]]."""
        h = x.reshape(len(x), -1, x.shape[-1])
        for i, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            h = torch.baddbmm(bias, h.relu() if i else h, weight)
        return h.reshape(*x.shape[:-1], -1)

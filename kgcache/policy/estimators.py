"""Bounds on the mutual information I(X; Z) between continuous variables, from samples. All are in bits."""

from collections.abc import Sequence
from math import log, log2
from typing import NamedTuple

import torch
from torch import Tensor, nn

from kgcache.policy.network import LayeredMLP

CANDIDATES = 128
"""The size of a batch. It is also K, the number of candidates among which InfoNCE picks the true partner."""
_WIDTH = 32
_RATE = 5e-3
_CHECKS = 10


class Samples(NamedTuple):
    x: Tensor
    """[samples, size], in random order."""
    z: Tensor
    """[layers, samples, size]: several variables, each estimated by networks of its own."""

    def take(self, rows: Tensor | slice) -> "Samples":
        return Samples(self.x[rows], self.z[:, rows])


class Estimator(nn.Module):
    """Calling one on samples gives its bound for each layer, in nats."""

    def fit(self, samples: Samples) -> Tensor:
        """The objective that training maximises. By default it is the bound itself."""
        bound: Tensor = self(samples)
        return bound


class _Critic(Estimator):
    """T(x, z) = f(x) · g(z), which scores every pairing in one product."""

    def __init__(self, layers: int, x: int, z: int) -> None:
        super().__init__()
        self.f, self.g = (LayeredMLP(layers, [size, 2 * _WIDTH, _WIDTH], gain=0.3) for size in (x, z))

    def scores(self, samples: Samples) -> Tensor:
        """[layers, each z, each x]: the true pairs are on the diagonal."""
        x, z = samples
        return torch.bmm(self.g(z), self.f(x.expand(len(z), -1, -1)).mT)


class InfoNCE(_Critic):
    """A lower bound (van den Oord et al. 2018): log K less the loss of picking the true partner among K."""

    def forward(self, samples: Samples) -> Tensor:
        k = min(CANDIDATES, len(samples.x))
        batches = (samples.take(slice(end - k, end)) for end in range(k, len(samples.x) + 1, k))
        picks = [_diagonal(self.scores(batch).log_softmax(-1)) for batch in batches]
        return log(k) + torch.cat(picks, -1).mean(-1)


class MINE(_Critic):
    """A lower bound (Belghazi et al. 2018): E_joint[T] − log E_marginals[e^T]."""

    def forward(self, samples: Samples) -> Tensor:
        # The true pairs count among the marginals, as they do in chance pairings. That keeps it finite.
        scores = self.scores(samples)
        return _diagonal(scores).mean(-1) - scores.logsumexp((1, 2)) + 2 * log(len(samples.x))


class CLUB(Estimator):
    """An upper bound (Cheng et al. 2020), as far as a Gaussian q fits: E_joint − E_marginals of log q(z | x)."""

    def __init__(self, layers: int, x: int, z: int) -> None:
        super().__init__()
        self.q = LayeredMLP(layers, [x, 2 * _WIDTH, 2 * z])

    def forward(self, samples: Samples) -> Tensor:
        z, (mean, log_variance) = samples.z, self._q(samples)
        # The mean of (z′ − mean)² over every z′, without forming the pairs.
        apart = z.var(1, keepdim=True, correction=0) + (z.mean(1, keepdim=True) - mean).square()
        return ((apart - (z - mean).square()) / log_variance.exp()).sum(-1).mean(-1) / 2

    def fit(self, samples: Samples) -> Tensor:
        """The likelihood of q."""
        mean, log_variance = self._q(samples)
        return -((samples.z - mean).square() / log_variance.exp() + log_variance).sum(-1).mean(-1) / 2

    def _q(self, samples: Samples) -> tuple[Tensor, Tensor]:
        mean, spread = self.q(samples.x.expand(len(samples.z), -1, -1)).chunk(2, -1)
        return mean, 4 * (
            spread / 4
        ).tanh()  # It is bounded, because a unit may be 0 for all samples of some x.


def estimate(
    kind: type[InfoNCE | MINE | CLUB], parts: Sequence[Samples], steps: int = 300, seed: int = 0
) -> list[float]:
    """I(X; Z) for each layer. The three `parts` are for fitting, for early stopping and for measuring."""
    mean, deviation = parts[0].z.mean(1, keepdim=True), parts[0].z.std(1, keepdim=True)
    scale = torch.where(deviation > 1e-6, 1 / deviation, 0)
    train, stop, test = (Samples(x, (z - mean) * scale) for x, z in parts)
    layers, count, size = train.z.shape
    best, bound = torch.full((layers,), -torch.inf), torch.zeros(layers)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        estimator = kind(layers, train.x.shape[-1], size)
        optimiser = torch.optim.Adam(estimator.parameters(), fused=True)
        for check in range(_CHECKS):
            optimiser.param_groups[0]["lr"] = _RATE * (1 - check / _CHECKS)
            for _ in range(steps // _CHECKS):
                optimiser.zero_grad()
                torch.autograd.backward(-estimator.fit(train.take(torch.randperm(count)[:CANDIDATES])).sum())
                optimiser.step()
            with torch.no_grad():
                fit = estimator.fit(stop)
                best, bound = best.fmax(fit), torch.where(fit > best, estimator(test), bound)
    return (bound / log(2)).tolist()


def ceiling(samples: int) -> float:
    """The most that InfoNCE can report on so many held-out samples: log K."""
    return log2(min(CANDIDATES, samples))


def _diagonal(scores: Tensor) -> Tensor:
    return scores.diagonal(dim1=1, dim2=2)

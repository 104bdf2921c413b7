"""Decide which facts have a row in the reader's table of vectors, and train those rows."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from kgcache.policy.reader.batches import Ints
from kgcache.policy.reader.network import INITIAL_SCALE, Network
from kgcache.policy.reader.texts import top_layer

_BETA, _EPSILON = 0.99, 1e-8
_INCUMBENCY = 2
"""A fact takes another's row only once it is this many times as common, so that rows seldom change hands."""


class FeatureTable:
    """Every fact is numbered and counted over the whole run, and the commonest `capacity` of them have a row.

    A gradient step reads and writes only the rows that its batch uses, so a large table costs no more time than a
    small one. Rows are trained by RMSprop with one second moment for each row and layer.
    """

    def __init__(self, network: Network, capacity: int, classes: bool) -> None:
        self._network, self._capacity, self._classes = network, capacity, classes
        self._ids: dict[str, int] = {}
        self._counts = np.zeros(0, np.int64)
        self._owners = np.zeros(0, np.int64)
        """The fact that has each row."""
        self._moments = network.table.new_zeros(0, network.table.shape[1], 1)
        self._updates = 0
        self._arrange(0)

    @property
    def names(self) -> list[str]:
        """The name of each row's fact."""
        facts = list(self._ids)
        return [facts[id] for id in self._owners.tolist()]

    def count(self, counts: Counter[str]) -> dict[str, int]:
        """Add to the facts' counts, and return every fact's number."""
        for name in sorted(counts.keys() - self._ids.keys()):
            if self._classes or not top_layer(name):
                self._ids[name] = len(self._ids)
        self._counts = np.pad(self._counts, (0, len(self._ids) - len(self._counts)))
        known = counts.keys() & self._ids.keys()
        self._counts[[self._ids[name] for name in known]] += np.array(
            [counts[name] for name in known], np.int64
        )
        return self._ids

    def admit(self, rng: np.random.Generator) -> None:
        """Give rows to the commonest facts. A row that changes hands starts afresh."""
        priority = self._counts.copy()
        priority[self._owners] *= _INCUMBENCY
        winners = np.argsort(-priority, kind="stable")[: self._capacity]
        newcomers, before = np.setdiff1d(winners, self._owners), len(self._owners)
        vacant = np.flatnonzero(~np.isin(self._owners, winners))
        vacant = np.concatenate([vacant, np.arange(before, len(winners))])
        self._owners = np.pad(self._owners, (0, len(winners) - before))
        self._owners[vacant] = newcomers
        self._arrange(len(winners))
        table = self._network.table.data
        fresh = rng.standard_normal((len(vacant), *table.shape[1:]), np.float32) * INITIAL_SCALE
        table[vacant] = torch.from_numpy(fresh).to(table) * self._network.visible[vacant]
        self._moments[vacant] = 0

    def inherit(self, names: Sequence[str]) -> None:
        """Start from the rows of an earlier policy. Its facts count as common, and the table grows to hold them."""
        self._capacity = max(self._capacity, len(names))
        self._ids = {name: id for id, name in enumerate(names)}
        self._counts, self._owners = np.full(len(names), 10, np.int64), np.arange(len(names))
        self._arrange(len(names))

    def look_up(self, rows: Ints) -> Tensor:
        """A copy of some rows, to take a gradient for."""
        table = self._network.table.data
        return table.index_select(0, torch.from_numpy(rows).to(table.device, torch.long)).requires_grad_()

    @torch.no_grad()
    def descend(self, rows: Ints, vectors: Tensor, rate: float, weight_decay: float) -> None:
        """Take a gradient step on the `vectors` that `look_up` gave for `rows`."""
        if (gradient := vectors.grad) is None:
            return
        index = torch.from_numpy(rows).to(vectors.device, torch.long)
        self._updates += 1
        self._moments.mul_(_BETA).index_add_(
            0, index, gradient.square().mean(-1, keepdim=True), alpha=1 - _BETA
        )
        scale = (self._moments[index] / (1 - _BETA**self._updates)).sqrt_().add_(_EPSILON)
        vectors.mul_(1 - rate * weight_decay).addcdiv_(gradient, scale, value=-rate)
        self._network.table.data.index_copy_(0, index, vectors)

    def dump(self) -> dict[str, np.ndarray]:
        """Its state for a checkpoint, less the vectors, which are among the network's weights."""
        return {
            "facts": np.frombuffer("\n".join(self._ids).encode(), np.uint8),
            "counts": self._counts,
            "owners": self._owners,
            "moments": self._moments.cpu().numpy(),
            "updates": np.array([self._updates]),
        }

    def restore(self, arrays: dict[str, np.ndarray]) -> None:
        facts = arrays["facts"].tobytes().decode()
        self._ids = {name: id for id, name in enumerate(facts.split("\n") if facts else ())}
        self._counts, self._owners = arrays["counts"].copy(), arrays["owners"].copy()
        self._moments = torch.tensor(arrays["moments"]).to(self._moments)
        self._updates = int(arrays["updates"][0])
        self._arrange(len(self._owners))

    def _arrange(self, size: int) -> None:
        """Bring the network's table to `size` rows, and tell it what they stand for."""
        table = self._network.table
        table.data, self._moments = _resized(table.data, size), _resized(self._moments, size)
        self._network.name(self.names)
        self.rows: Ints = np.full(len(self._ids), -1)
        """Each fact's row, or −1 if it has none."""
        self.rows[self._owners] = np.arange(size)


def _resized(tensor: Tensor, size: int) -> Tensor:
    if size <= len(tensor):
        return tensor[:size]
    return torch.cat([tensor, tensor.new_zeros(size - len(tensor), *tensor.shape[1:])])

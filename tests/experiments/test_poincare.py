from math import log

import pytest
import torch

from kgcache.experiments.paper.poincare import distance, embed


def test_distance_from_the_centre_is_twice_the_inverse_tanh():
    assert float(distance(torch.zeros(2), torch.tensor([0.3, 0.4]))) == pytest.approx(log(3))


def test_siblings_lie_together_and_leaves_further_out_than_their_classes():
    classes, leaves = torch.arange(1, 9), torch.arange(9, 89)
    parents = classes.repeat_interleave(10)
    pairs = [(node, 0) for node in range(1, 89)] + list(zip(leaves.tolist(), parents.tolist(), strict=True))
    points = embed(pairs, size=5, epochs=150)
    apart = distance(points[leaves, None], points[leaves]).fill_diagonal_(torch.inf)
    assert (parents[apart.argmin(1)] == parents).float().mean() > 0.95
    norms = points.norm(dim=1)
    assert norms[0] < norms[classes].mean() < norms[leaves].mean() < 1

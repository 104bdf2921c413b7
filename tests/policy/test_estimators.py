from functools import cache
from math import log, log2

import pytest
import torch

from kgcache.policy.estimators import CLUB, MINE, InfoNCE, Samples, ceiling, estimate

PAIRS = 3
CORRELATIONS = (0, 0.5, 0.8, 0.999)
TRUTH = [-PAIRS / 2 * log2(1 - rho**2) for rho in CORRELATIONS]


def parts(x, z):
    return [Samples(*each) for each in zip(x.chunk(3), z.chunk(3, 1), strict=True)]


@cache
def on_gaussians(kind):
    torch.manual_seed(0)
    x, rho = torch.randn(4500, PAIRS), torch.tensor(CORRELATIONS)[:, None, None]
    return estimate(kind, parts(x, 50 * (rho * x + (1 - rho**2).sqrt() * torch.randn(x.shape)) + 9))


@pytest.mark.parametrize("kind", [InfoNCE, MINE])
def test_the_lower_bounds_come_close_to_the_truth_on_gaussians(kind):
    assert on_gaussians(kind)[:3] == pytest.approx(TRUTH[:3], rel=0.15, abs=0.1)
    assert TRUTH[2] < on_gaussians(kind)[3] < TRUTH[3]


def test_infonce_stops_at_its_ceiling():
    assert ceiling(1500) - 1 < on_gaussians(InfoNCE)[3] <= ceiling(1500) == 7 < TRUTH[3]


def test_club_gives_its_known_value_which_lies_above_the_truth():
    known = [PAIRS * rho**2 / (1 - rho**2) / log(2) for rho in CORRELATIONS]
    assert on_gaussians(CLUB)[:3] == pytest.approx(known[:3], rel=0.15, abs=0.05)
    assert all(bound > truth for bound, truth in zip(on_gaussians(CLUB)[1:], TRUTH[1:], strict=True))


@pytest.mark.parametrize("kind", [InfoNCE, MINE])
def test_what_an_estimator_memorises_does_not_count(kind):
    torch.manual_seed(0)
    assert estimate(kind, parts(torch.randn(180, 20), torch.randn(1, 180, 20)), steps=60)[0] < 0.1

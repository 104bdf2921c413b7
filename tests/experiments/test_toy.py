from statistics import fmean

import pytest
import torch

from kgcache.experiments.paper.toy import grow
from kgcache.experiments.registry import configure
from kgcache.experiments.summary import group
from kgcache.experiments.sweep import Sweep


def test_test_leaves_are_new_and_take_their_parents_action():
    torch.manual_seed(0)
    train, test = grow((7, 10, 8, 8), actions=5, noise=0)
    assert [len(layer.unique()) for layer in train.nodes] == [4480, 560, 70, 7, 1]
    assert len(torch.cat([train.nodes.flatten(), test.nodes[0]]).unique()) == 2 * 4480 + 560 + 70 + 7 + 1
    assert torch.equal(train.nodes[1:], test.nodes[1:])
    assert torch.equal(train.actions, test.actions)
    assert len(torch.stack([test.nodes[1], test.actions]).unique(dim=1).T) == 560


def test_redrawing_half_the_leaves_changes_two_fifths():
    torch.manual_seed(0)
    train, test = grow((7, 10, 8, 8), actions=5, noise=0.5)
    assert float((train.actions != test.actions).float().mean()) == pytest.approx(0.4, abs=0.02)


@pytest.fixture(scope="module")
def mean(tmp_path_factory):
    sweep = Sweep(configure("toy", quick=True, seeds=1), tmp_path_factory.mktemp("toy"))
    sweep.finish(cores=1)
    results = group(sweep.records())
    return lambda task, method, metric: fmean(seed.metrics[metric] for seed in results[task][method].values())


@pytest.mark.parametrize("q", ["", "-q"])
class TestOrderingOfTheQuickExperiment:
    def test_abstraction_matches_the_oracle_where_base_is_slower_and_at_chance(self, mean, q):
        assert mean("basic", f"base{q}", "reward, test") < 0.3
        for method in ("oracle", "sum", "residual"):
            assert mean("basic", method + q, "reward, test") > 0.9
            area = "area under the training curve"
            assert mean("basic", method + q, area) > mean("basic", f"base{q}", area) + 0.05

    def test_noise_caps_the_oracle_in_training_and_the_others_memorise_it(self, mean, q):
        train, test = "reward, train", "reward, test"
        assert mean("noisy", f"oracle{q}", train) < 0.7
        for method in (f"sum{q}", f"residual{q}"):
            assert mean("noisy", method, train) > 0.8
            assert (
                mean("noisy", f"base{q}", test)
                < mean("noisy", method, test)
                < mean("noisy", f"oracle{q}", test)
            )

    def test_residual_beats_sum_when_a_leaf_says_as_much_as_its_parent(self, mean, q):
        base, summed, residual = (
            mean("ambiguous", m + q, "reward, test") for m in ("base", "sum", "residual")
        )
        assert base + 0.2 < summed < residual - 0.03

import pytest
import torch

from kgcache.policy.methods import combine, log_policies, policy_loss, value_loss
from kgcache.policy.network import LayeredMLP

LAYERS, STEPS, ACTIONS = 4, 6, 5


@pytest.fixture
def case():
    generator = torch.Generator().manual_seed(0)
    network = LayeredMLP(LAYERS, [3, 8, ACTIONS], generator, gain=1).double()
    states = torch.randn(LAYERS, STEPS, 3, generator=generator).double()
    actions = torch.randint(ACTIONS, (STEPS,), generator=generator)
    return network, states, actions, torch.randn(STEPS, generator=generator).double()


def plain(network, states, k):
    """NNₖ(sₖ), with no batched product."""
    w1, b1, w2, b2 = network.parameters()
    return (states[k] @ w1[k] + b1[k]).relu() @ w2[k] + b2[k]


def gradients(loss, network):
    return torch.autograd.grad(loss, list(network.parameters()), retain_graph=True)


def test_the_batched_product_is_one_network_for_each_layer(case):
    network, states, *_ = case
    torch.testing.assert_close(
        network(states), torch.stack([plain(network, states, k) for k in range(LAYERS)])
    )


def test_the_residual_gradient_of_layer_i_is_that_of_log_pi_i_alone(case):
    network, states, actions, advantages = case
    batched = gradients(policy_loss(log_policies(network(states), "residual"), actions, advantages), network)
    for i in range(LAYERS):
        log_pi = sum(plain(network, states, k) for k in range(i, LAYERS)).log_softmax(-1)
        looped = gradients(-(log_pi[range(STEPS), actions] * advantages).mean(), network)
        torch.testing.assert_close([g[i] for g in batched], [g[i] for g in looped])


def test_the_sum_gradient_is_that_of_log_pi_0_at_every_layer(case):
    network, states, actions, advantages = case
    batched = gradients(policy_loss(log_policies(network(states), "sum"), actions, advantages), network)
    log_pi = sum(plain(network, states, k) for k in range(LAYERS)).log_softmax(-1)
    torch.testing.assert_close(
        batched, gradients(-(log_pi[range(STEPS), actions] * advantages).mean(), network)
    )


@pytest.mark.parametrize("i", range(LAYERS))
def test_no_gradient_leaks_from_a_layers_policy_into_another_layer(case, i):
    network, states, actions, _ = case
    log_pi = log_policies(network(states), "residual")[i]
    for gradient in gradients(log_pi[range(STEPS), actions].sum(), network):
        assert [bool(layer.any()) for layer in gradient] == [k == i for k in range(LAYERS)]


def test_each_value_layer_regresses_on_what_those_above_leave():
    values = torch.tensor([[1.0], [2.0], [4.0]], requires_grad=True)
    value_loss(values, "residual", torch.tensor([10.0])).backward()
    assert values.grad.flatten().tolist() == [2 * (1 - (10 - 6)), 2 * (2 - (10 - 4)), 2 * (4 - 10)]


def test_every_method_acts_on_the_total(case):
    outputs = case[0](case[1])
    for method in "residual", "sum":
        torch.testing.assert_close(combine(outputs, method)[0], outputs.sum(0))


def test_padding_takes_no_probability_and_no_gradient():
    logits = torch.zeros(2, 1, 3, requires_grad=True)
    log_pi = log_policies(logits, "residual", torch.tensor([[True, True, False]]))
    policy_loss(log_pi, torch.tensor([0]), torch.tensor([1.0]), entropy=0.1).backward()
    assert log_pi.exp().flatten().tolist() == pytest.approx([0.5, 0.5, 0] * 2)
    assert logits.grad.flatten().tolist() == pytest.approx([-0.5, 0.5, 0] * 2)

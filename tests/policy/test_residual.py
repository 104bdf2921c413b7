import pytest
import torch
from torch.distributions import Categorical, kl_divergence

from kgcache.policy.network import LayeredEmbedding, LayeredMLP
from kgcache.policy.residual import ResidualLoss, combine, diagnostics, log_policies, value_loss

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
    batched = gradients(ResidualLoss("residual")(network(states), actions, advantages), network)
    for i in range(LAYERS):
        log_pi = sum(plain(network, states, k) for k in range(i, LAYERS)).log_softmax(-1)
        looped = gradients(-(log_pi[range(STEPS), actions] * advantages).mean(), network)
        torch.testing.assert_close([g[i] for g in batched], [g[i] for g in looped])


def test_the_sum_gradient_is_that_of_log_pi_0_at_every_layer(case):
    network, states, actions, advantages = case
    batched = gradients(ResidualLoss("sum")(network(states), actions, advantages), network)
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
    admissible = torch.tensor([[True, True, False]])
    log_pi = log_policies(logits, "residual", admissible)
    ResidualLoss(entropy=0.1)(logits, torch.tensor([0]), torch.tensor([1.0]), admissible).backward()
    assert log_pi.exp().flatten().tolist() == pytest.approx([0.5, 0.5, 0] * 2)
    assert logits.grad.flatten().tolist() == pytest.approx([-0.5, 0.5, 0] * 2)


def test_the_first_step_on_a_batch_is_the_same_in_ppos_form(case):
    network, states, actions, advantages = case
    loss, logits = ResidualLoss(entropy=0.1, kl=1), network(states)
    torch.testing.assert_close(
        gradients(loss(logits, actions, advantages, old_logits=logits), network),
        gradients(loss(logits, actions, advantages), network),
    )


def test_later_steps_clip_and_charge_each_layers_policy_against_its_old_self(case):
    network, states, actions, advantages = case
    new = network(states)
    old = new + 0.3 * states[..., :1] * torch.arange(ACTIONS)
    looped = 0
    for i in range(LAYERS):
        pi, before = Categorical(logits=new[i:].sum(0)), Categorical(logits=old[i:].sum(0))
        ratio = (pi.log_prob(actions) - before.log_prob(actions)).exp()
        gain = torch.min(ratio * advantages, ratio.clamp(0.8, 1.2) * advantages)
        looped -= (gain + 0.1 * pi.entropy() - 0.5 * kl_divergence(before, pi)).mean()
    loss = ResidualLoss(entropy=0.1, kl=0.5)(new, actions, advantages, old_logits=old)
    torch.testing.assert_close(loss, looped)


@pytest.mark.parametrize("mean", [-1, 0, 2])
def test_on_average_the_rule_is_sums_gradient_and_a_pull_towards_the_acting_policy(case, mean):
    logits = case[0](case[1])[:, 0].detach().requires_grad_()
    pi = log_policies(logits).exp().detach()
    advantages = case[3][:ACTIONS] - pi[0] @ case[3][:ACTIONS] + mean
    residual, summed = (
        -gradient
        for loss in (ResidualLoss("residual"), ResidualLoss("sum"))
        for gradient in torch.autograd.grad(
            sum(pi[0, a] * loss(logits, a, advantages[a]) for a in torch.arange(ACTIONS)), logits
        )
    )
    torch.testing.assert_close(residual, summed + mean * (pi[0] - pi))


def test_diagnostics_describe_the_acting_policy_and_ignore_padding(case):
    new = case[0](case[1]).detach()
    old = new.flip(1)
    pi, before = Categorical(logits=new[..., :3].sum(0)), Categorical(logits=old[..., :3].sum(0))
    logged = diagnostics(new, old, (torch.arange(ACTIONS) < 3).expand(STEPS, -1))
    assert logged == pytest.approx(diagnostics(new[..., :3], old[..., :3]))
    assert logged.pop("kl") == pytest.approx(kl_divergence(before, pi).mean().item())
    assert logged.pop("entropy") == pytest.approx(pi.entropy().mean().item())
    assert sum(logged.values()) == pytest.approx(1)


def test_a_model_made_of_the_modules_acts_rightly_on_objects_that_it_never_met():
    torch.manual_seed(0)
    objects = torch.arange(60)
    kinds = objects % 3
    indices = torch.stack([objects, kinds, 0 * kinds], -1)
    model = torch.nn.Sequential(LayeredEmbedding([60, 3, 1], 8), LayeredMLP(3, [8, 16, 3]))
    optimiser, loss = torch.optim.Adam(model.parameters(), 0.01), ResidualLoss(entropy=0.05)
    for _ in range(100):
        logits = model(indices[:30])
        actions = Categorical(logits=logits.sum(0)).sample()
        optimiser.zero_grad()
        loss(logits, actions, (actions == kinds[:30]).float()).backward()
        optimiser.step()
    assert torch.equal(model(indices[30:]).sum(0).argmax(-1), kinds[30:])
    assert not model[0](torch.full((2, 3), -1)).any()

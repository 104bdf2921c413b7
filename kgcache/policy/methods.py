"""How the layers' outputs add up, and which layer each gradient reaches.

Outputs are stacked along the first axis, from the state itself (k = 0) up to the root (k = n).
"""

from typing import Literal

from torch import Tensor

Method = Literal["residual", "sum", "base"]
"""`base` is `sum` over the single layer k = 0: its caller builds no other."""


def combine(outputs: Tensor, method: Method) -> Tensor:
    """The logits (or Q-values) that `method` trains, one row for each loss term. Row 0 is what the agent acts on.

    `residual` gives Σ_{k=i..n} NNₖ for every i, the layers above i held constant. The others give the total.

    >>> combine(torch.tensor([1.0, 10.0, 100.0]), "residual"), combine(torch.tensor([1.0, 10.0, 100.0]), "sum")
    (tensor([111., 110., 100.]), tensor([111.]))
    """
    if method != "residual":
        return outputs.sum(0, keepdim=True)
    constant = outputs.detach()
    return constant.flip(0).cumsum(0).flip(0) + (outputs - constant)


def log_policies(logits: Tensor, method: Method, admissible: Tensor | None = None) -> Tensor:
    """[layers, …, actions] → log πᵢ for each row of `combine`, over the `admissible` […, actions] alone."""
    combined = combine(logits, method)
    if admissible is not None:
        # Finite, so that p·log p and its gradient are 0 on padding.
        combined = combined.masked_fill(~admissible, -1e9)
    return combined.log_softmax(-1)


def policy_loss(log_pi: Tensor, actions: Tensor, advantages: Tensor, entropy: float = 0.0) -> Tensor:
    """The policy-gradient loss of `log_policies`: every πᵢ takes the same `actions` and `advantages` […]."""
    chosen = log_pi.gather(-1, actions.expand(log_pi.shape[:-1]).unsqueeze(-1)).squeeze(-1)
    objective = chosen * advantages.detach()
    if entropy:
        objective = objective - entropy * (log_pi.exp() * log_pi).sum(-1)
    return -objective.sum(0).mean()


def value_loss(values: Tensor, method: Method, targets: Tensor) -> Tensor:
    """Regress `values` [layers, …] on `targets` […]; under `residual`, each layer on what those above leave."""
    return (combine(values, method) - targets.detach()).square().sum(0).mean()

"""The residual rule of Höpner et al. (2022), for any network that gives one output for each layer of a tree.

    πᵢ(a | s) = softmax( Σ_{k=i..n} NNₖ(sₖ) )      the agent acts with π₀
    residual:   θᵢ follows A ∇ log πᵢ(a | s), the layers above it held constant
    sum:        θᵢ follows A ∇ log π₀(a | s)

Outputs are stacked along the first axis, from the state itself (k = 0) up to the root (k = n).
"""

from typing import Literal

import torch
from torch import Tensor, nn

Method = Literal["residual", "sum", "base"]
"""`base` is the same as `sum`, for a caller that builds only the layer k = 0."""


def combine(outputs: Tensor, method: Method = "residual") -> Tensor:
    """The logits (or Q-values) that `method` trains, one row for each loss term. Row 0 is what the agent acts on.

    `residual` gives Σ_{k=i..n} NNₖ for every i, the layers above i held constant. The others give the total.

    >>> outputs = Tensor([1, 10, 100])
    >>> combine(outputs, "residual"), combine(outputs, "sum")
    (tensor([111., 110., 100.]), tensor([111.]))
    """
    if method != "residual":
        return outputs.sum(0, keepdim=True)
    constant = outputs.detach()
    return constant.flip(0).cumsum(0).flip(0) + (outputs - constant)


def log_policies(logits: Tensor, method: Method = "residual", admissible: Tensor | None = None) -> Tensor:
    """[layers, …, actions] → log πᵢ for each row of `combine`, over the `admissible` […, actions] alone."""
    combined = combine(logits, method)
    if admissible is not None:
        # The mask is finite, so that p·log p and its gradient are 0 on padding.
        combined = combined.masked_fill(~admissible, -1e9)
    return combined.log_softmax(-1)


class ResidualLoss(nn.Module):
    """−Σᵢ [A log πᵢ(a | s) + entropy · H(πᵢ)], averaged over steps. Every layer takes the same a and A.

    With A = 1 it clones a demonstration. Given the logits that sampled the actions, it takes PPO's form, for
    several steps on one batch: each πᵢ is clipped against its own old version, and pays `kl` times its KL from it.

    On average θᵢ follows the gradient of `sum`, plus E[A | s] times a term that pulls πᵢ towards π₀. So the upper
    layers learn most from advantages that are never negative, such as returns. Beware of states where E[A | s] stays
    below 0, as hard states do when a batch's mean reward is the baseline: there πᵢ is pushed away from π₀ without end.

    >>> loss = ResidualLoss()(torch.zeros(3, 10, 2), torch.zeros(10, dtype=torch.long), torch.ones(10))
    >>> round(loss.item(), 2)  # 3 ln 2
    2.08
    """

    def __init__(
        self, method: Method = "residual", entropy: float = 0.0, clip: float = 0.2, kl: float = 0.0
    ) -> None:
        super().__init__()
        self.method, self.entropy, self.clip, self.kl = method, entropy, clip, kl

    def forward(
        self,
        logits: Tensor,
        actions: Tensor,
        advantages: Tensor,
        admissible: Tensor | None = None,
        old_logits: Tensor | None = None,
    ) -> Tensor:
        """Both logits are [layers, …, actions], `admissible` […, actions], and the other two […]."""
        log_pi, advantages = log_policies(logits, self.method, admissible), advantages.detach()
        if old_logits is None:
            objective = advantages * _chosen(log_pi, actions)
        else:
            log_old = log_policies(old_logits.detach(), self.method, admissible)
            # An upper layer did not choose the action, so its ratio could overflow.
            ratio = _chosen(log_pi - log_old, actions).clamp(max=10).exp()
            clipped = ratio.clamp(1 - self.clip, 1 + self.clip)
            objective = torch.min(advantages * ratio, advantages * clipped) - self.kl * _kl(log_old, log_pi)
        return -(objective + self.entropy * _entropy(log_pi)).sum(0).mean()


def value_loss(values: Tensor, method: Method, targets: Tensor) -> Tensor:
    """Regress `values` [layers, …] on `targets` […]; under `residual`, each layer on what those above leave."""
    return (combine(values, method) - targets.detach()).square().sum(0).mean()


@torch.no_grad()
def diagnostics(logits: Tensor, old_logits: Tensor, admissible: Tensor | None = None) -> dict[str, float]:
    """What to log after an update: π₀'s `entropy` and its `kl` from the old π₀, in nats, and `share/k`.

    A layer's share is how far its logits tell a step's actions apart, as a part of all the layers' total.

    >>> logits = Tensor([[[1, -1]], [[0, 6]], [[5, 5]]])
    >>> {name: round(value, 2) for name, value in diagnostics(logits, logits).items()}
    {'kl': 0.0, 'entropy': 0.09, 'share/0': 0.25, 'share/1': 0.75, 'share/2': 0.0}
    """
    log_pi, log_old = (log_policies(each, "sum", admissible) for each in (logits, old_logits))
    real = logits if admissible is None else logits.masked_fill(~admissible, torch.nan)
    spreads = (real - real.nanmean(-1, keepdim=True)).abs().flatten(1).nansum(1)
    shares = nn.functional.normalize(spreads, p=1, dim=0).tolist()
    return {
        "kl": _kl(log_old, log_pi).mean().item(),
        "entropy": _entropy(log_pi).mean().item(),
        **{f"share/{k}": share for k, share in enumerate(shares)},
    }


def _chosen(log_pi: Tensor, actions: Tensor) -> Tensor:
    return log_pi.gather(-1, actions.expand(log_pi.shape[:-1]).unsqueeze(-1)).squeeze(-1)


def _entropy(log_p: Tensor) -> Tensor:
    return -(log_p.exp() * log_p).sum(-1)


def _kl(log_p: Tensor, log_q: Tensor) -> Tensor:
    return (log_p.exp() * (log_p - log_q)).sum(-1)

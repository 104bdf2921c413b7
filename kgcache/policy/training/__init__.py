"""Training a policy. Everything here needs torch.

`trainer` runs the loop. For the reader, `learner` holds the networks, and `dagger` and then `ppo` update them.
`teacher` labels DAgger's steps from what `walkthrough` makes of a game. `history` trains the other architecture.
"""

from kgcache.policy.training.trainer import Trainer

__all__ = ["Trainer"]

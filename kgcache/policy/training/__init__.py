"""Training a policy. Everything here needs torch."""

from kgcache.policy.training.trainer import Trainer

__all__ = ["Trainer"]

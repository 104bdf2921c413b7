"""The HTTP client of a kgcache service, and wrappers that add φ₁…φₙ to a game's steps."""

from kgclient.client import Client
from kgclient.transport import ServiceError
from kgclient.wrappers import AbstractionWrapper

__all__ = ["AbstractionWrapper", "Client", "ServiceError"]

"""A bound on the bytes that requests hold while they arrive, wait and leave."""

from kgcache import limits
from kgcache.errors import Busy


class Budget:
    """Bytes are counted as they arrive, so a slow request holds very little. Use it only on the event loop."""

    def __init__(self, size: int, largest: int) -> None:
        self._size, self._largest = size, largest
        self._held: dict[int, int] = {}
        self._total = 0

    def hold(self, request: int, amount: int) -> None:
        """Add to what a request holds. It must leave as much again free, so that smaller requests still fit."""
        own = self._held.get(request, 0)
        if self._total - own + 2 * min(own + amount, self._largest) > self._size:
            raise Busy(
                f"Large requests fill the {self._size // limits.MIB:,} MiB that they may. Try again shortly."
            )
        self._held[request] = own + amount
        self._total += amount

    def release(self, request: int) -> None:
        self._total -= self._held.pop(request, 0)

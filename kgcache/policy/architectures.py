"""The architectures that a bundle may name. A name can only choose among code that is already installed."""

from collections.abc import Callable
from importlib.metadata import entry_points
from typing import TYPE_CHECKING

from kgcache.errors import InvalidInput

if TYPE_CHECKING:
    from kgcache.policy.reader.network import Network

READER, HISTORY = "reader", "history"
GROUP = "kgcache.architectures"
"""The entry points under which an installed package offers its networks to every process, a server's included."""

Factory = Callable[[int, int, int], "Network"]
"""Makes a network from the numbers of features, layers and hidden units."""

_registered: dict[str, Factory] = {}


def register(name: str, network: Factory) -> None:
    """Let this process train and load the reader with a `Network` of your own, under `name`."""
    if name in (READER, HISTORY):
        raise InvalidInput(f"The architecture {name!r} is built in. Choose another name.")
    _registered[name] = network


def network_of(name: str) -> Factory:
    """The network that is installed under `name`. This imports torch."""
    if name == READER:
        from kgcache.policy.reader.network import Network

        return Network
    if name not in _registered:
        offered = entry_points(group=GROUP)
        if name not in offered.names:
            known = ", ".join(sorted({READER, HISTORY, *_registered, *offered.names}))
            raise InvalidInput(
                f"The architecture {name[:100]!r} is not installed. Install its package, or use one of: {known}."
            )
        register(name, offered[name].load())
    return _registered[name]

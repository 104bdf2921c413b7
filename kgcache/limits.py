"""Every stated limit, in one place."""

from kgcache.errors import TooLarge

MIB = 1 << 20

# A request
BODY_BYTES = 2 * MIB
TEXT_CHARS = 100_000
TEXTS = 1_024
COMMANDS = 2_048
MENTIONS = 50_000  # also entities, and triples
REPLY_BYTES = 16 * MIB
MEMORY_BYTES = 64 * 1024

# A tree
TREE_BYTES = 16 * MIB
OBJECTS = 100_000
LAYERS = 20
NAME_CHARS = 200

# A policy
BUNDLE_BYTES = 256 * MIB

# A server
JOBS = 64  # builds queued or running on one data folder
LARGE_BYTES = 16 * 1024  # a longer body makes a request large
LARGE_REQUESTS = 32  # held at once by one worker


def check(amount: int, limit: int, what: str) -> None:
    """Refuse `amount` of `what` ("characters in a text") when it is past `limit`."""
    if amount > limit:
        raise TooLarge(f"{amount:,} {what} is past the limit of {limit:,}.")

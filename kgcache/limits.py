"""Every stated limit, in one place."""

from kgcache.errors import TooLarge

MIB = 1 << 20

# A request
BODY_BYTES = 2 * MIB
TEXT_CHARS = 100_000
TEXTS = 1_024
COMMANDS = 8_192  # a kitchen in ScienceWorld has about 3,000
MENTIONS = 50_000  # also entities, and triples
PREDICTIONS = 10_000  # objects to predict a label for
REPLY_BYTES = 16 * MIB
GOAL_CHARS = 8_000  # it must fit in a memory, whatever its characters
GAME_TEXT_CHARS = 20_000  # an observation, a description or an inventory
COMMAND_CHARS = 1_000
MEMORY_BYTES = 64 * 1024
HEADER_BYTES = 64 * 1024
CONTAINERS = 300_000  # lists and objects in a JSON body
VALUES = 1_500_000  # and all its values and keys
SLOWEST_BYTES = 16 * 1024  # in a second, on average

# A tree
TREE_BYTES = 16 * MIB
OBJECTS = 100_000
LAYERS = 20
NAME_CHARS = 200

# A user's file, which is at most TREE_BYTES
FILE_LINES = 250_000  # also records
FILE_COLUMNS = 1_000
FILE_VALUES = 2_000_000  # cells of a table, or values in JSON
YAML_VALUES = 400_000  # with aliases written out
NESTING = 100

# A policy
BUNDLE_BYTES = 256 * MIB

# A server
JOBS = 64  # builds queued or running on one data folder
LARGE_BYTES = 16 * 1024  # a longer body makes a request large
LARGE_REQUESTS = 32  # exports, imports, comparisons and analyses waiting in one worker
HELD_BYTES = 96 * MIB  # of large bodies and replies, in one worker's memory
SAVED_BYTES = 8 * BUNDLE_BYTES  # of uploads under way, on one worker's disk


def check(amount: int, limit: int, what: str) -> None:
    """Refuse `amount` of `what` ("characters in a text") when it is past `limit`."""
    if amount > limit:
        raise TooLarge(f"{amount:,} {what} is past the limit of {limit:,}.")

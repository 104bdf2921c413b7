"""What JSON and YAML come to."""

from collections import Counter
from typing import Any, TypeAlias

from kgcache import limits
from kgcache.errors import InvalidInput, TooLarge

Value: TypeAlias = "str | list[Value] | dict[str, Value]"
"""Every scalar is kept as it was written, so that `no` and `007` stay themselves. Null is empty."""


def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Parsers let a repeated key replace the first, which would lose a class in silence."""
    limits.check(len(pairs), limits.FILE_LINES, "keys in a mapping")
    found = {key.strip(): value for key, value in pairs}
    if len(found) < len(pairs):
        ((key, _),) = Counter(key.strip() for key, _ in pairs).most_common(1)
        raise InvalidInput(f"The key {key[:80]!r} comes twice in one mapping. Join its two values.")
    return found


def text_of(value: Value, joint: str | None = None) -> str:
    """A value as one cell: a mapping gives its name, and a list nothing unless it is to be joined."""
    if isinstance(value, list):
        return joint.join(map(text_of, value)) if joint else ""
    return value if isinstance(value, str) else text_of(value.get("name", ""))


def too_deep() -> TooLarge:
    return TooLarge(f"The file nests deeper than the limit of {limits.NESTING}.")
